"""Keys on which the forms of a name, or of a word, agree."""

import re
from typing import NamedTuple

from indexer.language.folding import fold

_UNSPACED = r"\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # scripts in which each character counts as a word
# Unlike in `split_words`, any closing + or # counts: "Disney+" is not "Disney".
_NAME_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W{_UNSPACED}][\u0300-\u036f]*)+[+#]*")
_NUMBER_ENDING = r"(?<=[^aeiou])ies$|(?<=[^aeiou])y$|(?<=[sxh])es$|(?<=[sxh])e$|(?<![su])s$|(?<=ia)ses$"
_STEM_ENDINGS = [
    (re.compile(ending), same)
    for ending, same in (
        (r"(?<=\w{3}en)c$|(?<=\w{5}i)c$|(?<=\w{3}[iu])d$|(?<=\w{3}[ae]n)d$", "s"),
        (r"(?<=\w\w[tb])r$", "er"),
        (r"(?<=\w{3}og)u$|(?<=\w{4}[ts])or$", ""),
    )
]


class NameWord(NamedTuple):
    start: int
    end: int
    key: str  # the same in the singular and the plural


def name_words(text: str) -> list[NameWord]:
    return [NameWord(*word.span(), _without_number(word[0])) for word in _NAME_WORD.finditer(text)]


def name_key(name: str, *, closed_up: bool = False) -> str:
    """The same for "Daily notes", "daily-note" and "Daily Note"; `closed_up`, also for "DailyNote".

    The wiki's ledger holds hashes of it, so its result must not change.
    """
    words = _NAME_WORD.findall(name.replace("_", " "))
    return name_key("".join(words)) if closed_up else " ".join(map(_without_number, words)) or name


def root_of(stem: str) -> str:
    """Joins what the stemmer leaves apart: licence and license, decide and decision, centre and center."""
    for ending, same in _STEM_ENDINGS:
        stem = ending.sub(same, stem)
    return stem


def _without_number(word: str) -> str:
    word = fold(word)
    return re.sub(_NUMBER_ENDING, "", word) if len(word) > 3 and word.isascii() else word

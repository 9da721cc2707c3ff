"""Where words end, and which of them deny."""

import re
from functools import cache

from indexer.language.folding import Memo, classes, fold
from indexer.language.word_lists import word_list

_TERM = r"(?:(?<!\w)-(?=\d))?\w+(?:[.:/'-]\w+)*[+#%]*|[<>=≤≥$€£¥]"

_WORD_OR_MARK = r"'s\b|[^\W_]+(?:[-./_+&@][^\W_]+)*(?:\+\+|#)?|[,;:()—–→/]|->|(?<![^\W\d])-"
_CONTRACTION = (
    r"(?i)\b(?:can't|cannot|won't|(?:it|he|she|there|that)'s)|n't\b|'(?:re|m|ve|ll|d)\b"
    r"|'s(?= (?:an?|the|on|at|in|not|now|been)\b)"
)
_SPELLED_OUT = {"can't": "can not", "cannot": "can not", "won't": "will not", "n't": " not", "'re": " are",
                "'m": " am", "'ve": " have", "'ll": " will", "'d": " would"}  # fmt: skip

_MAY_BE_LETTER = "[^\0-\x7f\u2010-\u2027\u2190-\u21ff\ue000-\ue00f]"  # not a dash, a quote or an arrow
_UNSPACED, _MARK = "Ā", "ā"  # stand for a letter of a script without spaces, and for a mark on one


def split_words(text: str, *, joined_by: str = "", whole_runs: bool = False) -> list[str]:
    """The words of a text, as written. "C++" and "C#" are whole.

    A character of `joined_by` does not part two words: with "./-", "src/app.py" is one. In a script without
    spaces each character is a word or, with `whole_runs`, each unbroken run of them.
    """
    if text.isascii() or not re.search(_MAY_BE_LETTER, text):
        return _pattern(joined_by, whole_runs).findall(text)
    # Each letter beyond ASCII is replaced by its class, since `\w` knows neither marks nor scripts.
    found = _pattern(joined_by, whole_runs).finditer(text.translate(_SHAPES))
    return [text[match.start() : match.end()] for match in found]


def words_and_marks(text: str) -> list[str]:
    """What a grammar reads: words and identifiers, a possessive 's, and the marks that part clauses."""
    return re.findall(_WORD_OR_MARK, text)


def without_contractions(text: str) -> str:
    """With "isn't" as "is not", and "it's" as "it is"."""
    if "'" not in text and "cannot" not in text:
        return text
    return re.sub(
        _CONTRACTION, lambda found: _SPELLED_OUT.get(found[0].lower()) or f"{found[0][:-2]} is", text
    )


def normalised(text: str) -> str:
    """The text without case, accents and punctuation, except where that is part of a word or a number.

    Stored ids of memories are made from it, so its result must not change.
    """
    return " ".join(re.findall(_TERM, fold(text))) or text


def is_negation(word: str) -> bool:
    word = word.lower()
    return word in word_list("negations") or word.endswith(("n't", "n’t"))


def is_negated(text: str) -> bool:
    """Whether the text denies something. Two negations cancel out, but "neither … nor" is one."""
    words = split_words(text.lower(), joined_by="'’-_")
    count = sum(map(is_negation, words)) - ("nor" in words and "neither" in words)
    if not text.isascii():  # a negation of several characters is split into as many words
        count += sum(
            text.count(word) for word in word_list("negations") if len(word) > 1 and not word.isascii()
        )
    return count % 2 == 1


@cache
def _pattern(joined_by: str, whole_runs: bool) -> re.Pattern[str]:
    letter = f"[A-Za-z0-9{_UNSPACED}{_MARK}]" if whole_runs else "[A-Za-z0-9]"
    joints = f"(?:[{re.escape(joined_by)}]{letter}+)*" if joined_by else ""
    return re.compile(rf"{letter}+{joints}(?:(?:\+\+|#)(?!{letter}))?|{_UNSPACED}{_MARK}*")


def _shape(code: int) -> str:
    character = chr(code)
    if character.isascii() or character == "’":
        return character
    return {"w": "a", "u": _UNSPACED, "m": _MARK}.get(classes(character), " ")


_SHAPES = Memo(_shape)

"""A memory's strong keywords: names, code terms and configured phrases, never generic words."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import pairwise

from indexer.language import STOP_WORDS, fold, split_words
from vault_kit.memory.records.model import Memory
from vault_kit.memory.wording.vocabulary import CHINESE_GENERIC, GENERIC, TOOLS
from vault_kit.settings import MemorySettings

_MOST = 10
_HAN = "\u3400-\u9fff"
# A letter of a script that puts spaces between words. "Any letter but Han" takes 4 ms to compile, each time.
_SPACED = r"(?:(?=\w)[0-\u0dff\u1e00-\u1fff])"
_CLITIC = r"(?i)n['’]t\b|['’]\w{1,2}\b"


def words(text: str) -> list[str]:
    """The words that may be keywords: without "'s" or "n't", and Chinese cut at its generic words."""
    runs = re.findall(f"[{_HAN}]+", text) if not text.isascii() and any(map(is_han, text)) else []
    spaced = re.sub(f"[{_HAN}]+", " ", text) if runs else text
    found = split_words(re.sub(_CLITIC, "", spaced), joined_by="./-_", whole_runs=True)
    return found + [part for run in runs for part in re.split(CHINESE_GENERIC, run) if len(part) > 1]


def is_han(character: str) -> bool:
    return _HAN[0] <= character <= _HAN[-1]


def is_generic(word: str, settings: MemorySettings) -> bool:
    word = fold(word)
    stems = {word, *(word.removesuffix(end) + e for end in ("s", "ed", "ing") for e in ("", "e"))}
    return word in STOP_WORDS or not stems.isdisjoint(_generic(settings))


def is_specific(word: str) -> bool:
    """Whether the word looks like a name, a tool or a piece of code."""
    if word.isdigit():
        return len(word) > 3 and not re.fullmatch(r"(?:19|20)\d\d", word)
    return len(word) > 1 and (word != word.lower() or word in TOOLS or bool(re.search(r"[\d_./+#]", word)))


def strong_keywords(text: str, settings: MemorySettings, project: str = "") -> list[str]:
    candidates = [word for word in words(text) if not is_generic(word, settings)]
    # A capital at the start of a sentence does not make a name of "Moved" or "Finally".
    openers = set(re.findall(r"(?:^|[.!?:] )([A-Z][a-z]+(?:ed|ing|ly))\b", text))
    candidates = [word.lower() if word in openers else word for word in candidates]
    found = [phrase for phrase in settings.strong_keywords if occurs(phrase, text)]
    found += [word for word in candidates if is_specific(word) or is_han(word[0])]
    # A statement in plain words has no names, but must still be able to earn its keep.
    found = (
        found or sorted((w for w in candidates if len(w) > 3 and not w.isdigit()), key=len, reverse=True)[:4]
    )
    return _distinct([*found[: _MOST - 1], *([project] if project else [])])


def keywords_of(memory: Memory, settings: MemorySettings) -> list[str]:
    stated = memory.listed("strong_keywords")
    if not stated:
        return strong_keywords(
            memory.text if memory.form == "fact" else f"{memory.title}. {memory.text}", settings
        )
    stated += [phrase for phrase in settings.strong_keywords if occurs(phrase, memory.text)]
    return _distinct(word for word in stated if not is_generic(word, settings))


def occurs(phrase: str, text: str) -> bool:
    """Whether the phrase stands in the text as whole words, give or take a plural."""
    phrase, text = fold(phrase).strip(), fold(text)
    if not phrase or phrase.removesuffix("s") not in text:
        return False
    stem = phrase.removesuffix("s") if len(phrase) > 4 else phrase
    return re.search(phrase_pattern(stem, "(?:e?s)?"), text) is not None


def is_named(keyword: str, query: str) -> bool:
    """A Chinese keyword is a run that may hold several words, so two neighbouring characters will do."""
    if occurs(keyword, query):
        return True
    pairs = map("".join, pairwise(keyword)) if is_han(keyword[0]) else ()
    return any(pair in word for pair in pairs for word in words(query))


def phrase_pattern(phrase: str, ending: str = "") -> str:
    if any(map(is_han, phrase)):
        return re.escape(phrase)
    return f"(?<!{_SPACED})" + r"\s+".join(map(re.escape, phrase.split())) + f"{ending}(?!{_SPACED})"


def _distinct(found: Iterable[str]) -> list[str]:
    return list({fold(word): word for word in found}.values())


@cache
def _generic(settings: MemorySettings) -> frozenset[str]:
    return GENERIC.union(map(fold, settings.generic_words), map(fold, settings.triggers))

"""Where sentences end."""

import re
from itertools import pairwise

from indexer.language.word_lists import word_list

_STOP = re.compile(r"[.!?](?:[\"”’)]|\*\*)?\s+(?=\S)|[。！？](?![」”）])\s*")
_ANY_STOP = re.compile(r"[.!?][*\"”)]*+ ")
_SMALL_WORD = re.compile(r"(?!\w+\.\w)[a-zà-ÿа-я]")  # but a file or a host may start a sentence
_INITIAL = re.compile(r"(?<![\w°])(?<!\d )[A-Zc]$")  # but not the unit of "180 C"
_LAST_WORD = re.compile(r"\b(?:\w\.)?\w+$")
_LOOK_BACK = 10  # characters; more than the longest abbreviation


def sentence_ends(text: str, *, any_case: bool = False) -> list[int]:
    """The offset after each sentence's closing marks and the space that follows them.

    With `any_case`, a sentence may start with a small letter, as it does in chat.
    """
    return [stop.end() for stop in _STOP.finditer(text) if _ends_sentence(text, stop, any_case)]


def split_sentences(text: str, *, any_case: bool = False) -> list[str]:
    """The sentences as written, without the space around them."""
    cuts = pairwise([0, *sentence_ends(text, any_case=any_case), len(text)])
    return [sentence for start, end in cuts if (sentence := text[start:end].strip())]


def rough_sentences(text: str) -> list[str]:
    """For a quick look at much text: it is cut at every stop, even an abbreviation's, and loses them."""
    return _ANY_STOP.split(text)


def _ends_sentence(text: str, stop: re.Match[str], any_case: bool) -> bool:
    if stop[0][0] in "。！？":
        return True
    at, start = stop.start(), max(0, stop.start() - _LOOK_BACK)
    if _SMALL_WORD.match(text, stop.end()) and (not any_case or text.endswith((".", "etc"), 0, at)):
        return False
    if text[at] != "." or not text[at + 1].isspace():
        return True
    word = _LAST_WORD.search(text, start, at)
    return not (word and (word[0] in word_list("abbreviations") or _INITIAL.search(text, start, at)))

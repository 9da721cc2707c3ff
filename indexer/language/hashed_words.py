"""The words of whole notes as bytes, which are cut and hashed several times as fast as text."""

import re
from collections.abc import Iterator
from itertools import chain

from indexer.language.folding import Memo, classes

_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]{2,}")
_TO_SPACES = bytes(byte if byte > 127 or chr(byte).isalnum() else ord(" ") for byte in range(256))


def _spaced(code: int) -> str:
    character = chr(code)
    if _UNSPACED.match(character * 2):
        return f" {character} "  # without a dictionary, each character stands for a word
    return character if classes(character) in "wum" and character != "’" else " "


_SPACED = Memo(_spaced)
_ASCII = bytes(range(128))


def byte_words(text: str) -> list[bytes]:
    """In lower case, and cut at every mark."""
    if not text.isascii():
        text = text.lower()
        others = set(text.encode().translate(None, _ASCII).decode())
        odd = [character for character in others if _SPACED[ord(character)] != character]
        if len(odd) > 30:
            text = text.translate(_SPACED)
        else:  # a few dashes and quotes, which are found faster one by one
            for character in odd:
                text = text.replace(character, _SPACED[ord(character)])
    return text.encode().lower().translate(_TO_SPACES).split()


def character_pairs(text: str) -> Iterator[bytes]:
    """In a script without spaces, two neighbours say more of the subject than one character does."""
    pairs = (map(str.__add__, run, run[1:]) for run in _UNSPACED.findall(text))
    return map(str.encode, chain.from_iterable(pairs))

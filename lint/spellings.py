"""The existing name that a mistyped one most likely meant."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable

from rapidfuzz import process
from rapidfuzz.distance import OSA, Prefix

from indexer.language import singular, split_words

Numbers = tuple[str, ...]
_LONGEST = 200
_FARTHEST = 3  # keystrokes in a whole name: from city to cities


class Spellings:
    """Suggests only what is very close, since a wrong suggestion is worse than none."""

    def __init__(self, names: Iterable[str]) -> None:
        self._spellings: Counter[tuple[str, ...]] = Counter()
        self._exact: dict[tuple[str, Numbers], str] = {}
        # Only names of one shape are compared, so that a large vault costs little more than a small one.
        self._by_shape: dict[tuple[str, int, Numbers], dict[str, str]] = {}
        for name in names:
            words = _words(name)
            key, numbers = "".join(words), _numbers(words)
            self._spellings[key, *numbers] += 1
            self._exact.setdefault((key or name, numbers), name)
            self._by_shape.setdefault((key[:1], len(words), numbers), {}).setdefault(name, key)

    def is_sure(self, name: str) -> bool:
        """Whether just one name has these letters and numbers, with other case, punctuation or accents."""
        words = _words(name)
        return bool(words) and self._spellings["".join(words), *_numbers(words)] == 1

    def nearest(self, name: str, is_word: Callable[[str], bool] = lambda word: False) -> str | None:
        """The name that differs only by case, punctuation, accents, a plural or a slip of the finger.

        `is_word` tells a word in its own right, which is no slip however close it is to another.
        """
        words = _words(name[:_LONGEST])
        key, numbers = "".join(words), _numbers(words)  # issue-12 is no typo for issue-13, nor 1-11 for 11-1
        if same := self._exact.get((key or name, numbers)):
            return same
        for initial in dict.fromkeys(key[:2]):  # the first two letters may have changed places
            alike = self._by_shape.get((initial, len(words), numbers), {})
            for _, _, match in process.extract(key, alike, scorer=OSA.distance, score_cutoff=_FARTHEST):
                if all(
                    one == two or singular(one) == singular(two) or (_is_slip(one, two) and not is_word(one))
                    for one, two in zip(words, _words(match), strict=True)
                ):
                    return match
        return None


def _words(name: str) -> list[str]:
    """Without case, punctuation or Latin accents. C++ and C# stay other words than C."""
    if not name.isascii():
        name = re.sub("(?<=[A-Za-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFKD", name))
        name = unicodedata.normalize("NFC", name)
    return split_words(re.sub("['’]", "", name.casefold()), whole_runs=True)


def _numbers(words: list[str]) -> Numbers:
    return tuple(re.findall(r"\d+", " ".join(words)))


def _is_slip(one: str, other: str) -> bool:
    """Whether one keystroke went wrong.

    Short words, words that start differently and ideographs are one keystroke from many other words.
    """
    if OSA.distance(one, other) != 1:
        return False
    shared, length = Prefix.similarity(one, other), max(len(one), len(other))
    if any(unicodedata.east_asian_width(letter) == "W" for letter in one[shared:][:1] + other[shared:][:1]):
        return False
    if len(one) != len(other):
        return shared >= 1 and length >= 5
    is_swap = sorted(one) == sorted(other)
    return length >= (3 if shared else 5) if is_swap else shared >= 2 and length >= 6

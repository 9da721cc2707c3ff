"""The existing name that a mistyped one most likely meant."""

import re
from collections.abc import Iterable

from rapidfuzz import process
from rapidfuzz.distance import OSA

_LONGEST = 200


def squash(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.lower()) or name


class Names:
    """Suggests only what is very close, since a wrong suggestion is worse than none."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = {squash(name): name for name in reversed(list(names))}
        # Among many names, only those that start or end alike are compared.
        self._by_part: dict[str, list[str]] = {}
        for key in self._names:
            for part in {key[:3], key[-3:]}:
                self._by_part.setdefault(part, []).append(key)

    def nearest(self, name: str) -> str | None:
        key = squash(name[:_LONGEST])
        if key in self._names:
            return self._names[key]
        few = len(self._names) < 500
        candidates = (
            list(self._names) if few else self._by_part.get(key[:3], []) + self._by_part.get(key[-3:], [])
        )
        typos = min(len(key) // 4, 1 + len(key) // 8, 3)
        digits = re.findall(r"\d+", key)  # issue-12 is no typo for issue-13
        close = process.extract(key, candidates, scorer=OSA.distance, score_cutoff=typos, limit=5)
        return next(
            (self._names[match] for match, _, _ in close if re.findall(r"\d+", match) == digits), None
        )

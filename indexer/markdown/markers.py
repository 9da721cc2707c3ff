"""How generated text is marked, so that it can be rewritten and left out of the graph and of lint."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

# A note with this property was written whole by vault-kit; its value says what it is ("lint-report").
GENERATED_PROPERTY = "vk-generated"
_VERSION = 1
_MARKER = r"<!-- vault-kit:(begin|end) ([\w-]+)( [^\n>]*)? -->"


class Marker(NamedTuple):
    """The HTML comment that opens or closes a generated block. `str` gives its line."""

    edge: Literal["begin", "end"]
    name: str
    is_newer: bool = False  # it bears a later version than this program writes

    @classmethod
    def read(cls, line: str) -> "Marker | None":
        """None unless the line is a marker and nothing else."""
        if not (match := re.fullmatch(_MARKER, line.strip())):
            return None
        version = re.search(r" v([0-9]{1,9})(?: |$)", match[3] or "")
        is_newer = version is not None and int(version[1]) > _VERSION
        return cls("begin" if match[1] == "begin" else "end", match[2], is_newer)

    def __str__(self) -> str:
        version = f" v{_VERSION}" if self.edge == "begin" else ""
        return f"<!-- vault-kit:{self.edge} {self.name}{version} -->"


def marked_stretches(markers: Iterable[tuple[int, Marker]]) -> Iterator[tuple[int, int]]:
    """The lines of each begin marker and of its end, given every marker with its line. Blocks do not nest."""
    for (begin, opening), (end, closing) in pairwise(markers):
        if (opening.edge, closing.edge) == ("begin", "end") and opening.name == closing.name:
            yield begin, end

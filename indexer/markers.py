"""How generated text is marked, so that it can be rewritten and left out of the graph and of lint."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

# A note with this property was written whole by vault-kit; its value says what it is ("lint-report").
GENERATED_PROPERTY = "vk-generated"
_MARKER = r"<!-- vault-kit:(begin|end) ([\w-]+)(?: [^\n>]*)? -->"


def begin_marker(name: str) -> str:
    return f"<!-- vault-kit:begin {name} v1 -->"


def end_marker(name: str) -> str:
    return f"<!-- vault-kit:end {name} -->"


def is_generated(properties: dict[str, Any]) -> bool:
    return bool(properties.get(GENERATED_PROPERTY))


def read_marker(line: str) -> tuple[str, str] | None:
    """("begin" or "end", the block's name) when the line is a marker and nothing else."""
    match = re.fullmatch(_MARKER, line.strip())
    return (match[1], match[2]) if match else None


def marked_stretches(markers: Iterable[tuple[int, tuple[str, str]]]) -> Iterator[tuple[int, int]]:
    """The lines of each begin marker and of its end, given every marker with its line. Blocks do not nest."""
    for (begin, opening), (end, closing) in pairwise(markers):
        if opening[0] == "begin" and closing == ("end", opening[1]):
            yield begin, end

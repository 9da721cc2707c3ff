"""Edits as data, and the one function that applies them to a file's decoded text.

The text keeps its own line ends throughout. Edits are written with LF and take on the file's.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from indexer.edit.line_ends import carry_over, line_end_of, narrowed
from indexer.errors import VaultError
from indexer.files import line_starts, readable


class EditError(VaultError):
    """An edit does not fit the text. The message is the reason, without the file's name."""


@dataclass(frozen=True, slots=True)
class Replace:
    """Put `new` in place of `old`, which must stand at that line and column. An empty `old` inserts."""

    line: int
    column: int
    old: str
    new: str


@dataclass(frozen=True, slots=True)
class SetProperty:
    key: str
    value: object


@dataclass(frozen=True, slots=True)
class RemoveProperty:
    key: str


@dataclass(frozen=True, slots=True)
class AddToList:
    """Add an item to a list property, unless it is there. A single value becomes a list."""

    key: str
    item: object


@dataclass(frozen=True, slots=True)
class RemoveFromList:
    key: str
    item: object


@dataclass(frozen=True, slots=True)
class SetBlock:
    """Fill the block that vault-kit marked with this name, adding it at the end if there is none."""

    name: str
    text: str


PropertyEdit = SetProperty | RemoveProperty | AddToList | RemoveFromList
Edit = Replace | PropertyEdit | SetBlock


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Every `Replace` refers to `text` as given; the other edits follow, in order."""
    edits = list(edits)
    text = _replace_all(text, [edit for edit in edits if isinstance(edit, Replace)])
    for edit, *more in _runs(edits):
        if isinstance(edit, SetBlock):
            from indexer.edit.marked_blocks import with_block

            text = with_block(text, edit.name, edit.text)
        elif not isinstance(edit, Replace):
            from indexer.edit.properties import edit_property  # only these edits pay for importing YAML

            text = carry_over(text, edit_property(readable(text), edit, *more))
    return text


def _runs(edits: list[Edit]) -> list[list[Any]]:
    """Each edit alone, but additions to one list together, so that hundreds of them read the YAML once."""
    runs: list[list[Any]] = []
    for before, edit in pairwise([None, *edits]):
        if isinstance(before, AddToList) and isinstance(edit, AddToList) and before.key == edit.key:
            runs[-1].append(edit)
        else:
            runs.append([edit])
    return runs


def _replace_all(text: str, edits: list[Replace]) -> str:
    if not edits:
        return text
    starts, line_end = line_starts(text), line_end_of(text)
    spans = sorted(
        ((*_locate(text, starts, edit), edit) for edit in dict.fromkeys(edits)), key=lambda s: s[:2]
    )
    parts, position = [], 0
    for start, end, edit in spans:
        if start < position:
            raise EditError(f"two edits overlap on line {edit.line}")
        parts += [text[position:start], narrowed(text[start:end], readable(edit.new), line_end)]
        position = end
    return "".join(parts) + text[position:]


def _locate(text: str, starts: list[int], edit: Replace) -> tuple[int, int]:
    *above, last = edit.old.split("\n")
    if edit.line >= 1 and edit.column >= 1 and edit.line + len(above) <= len(starts):
        start = starts[edit.line - 1] + edit.column - 1
        end = (starts[edit.line + len(above) - 1] if above else start) + len(last)
        if start <= _end_of_line(text, starts, edit.line) and readable(text[start:end]) == edit.old:
            return start, end
    raise EditError(f"line {edit.line} has changed since it was read; run the command again")


def _end_of_line(text: str, starts: list[int], line: int) -> int:
    if line == len(starts):
        return len(text)
    return starts[line] - (2 if text.endswith("\r\n", 0, starts[line]) else 1)

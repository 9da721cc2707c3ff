"""Edits as data, and the one function that applies them to a file's decoded text.

The text keeps its own line ends throughout. Edits are written with LF and take on the file's.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from indexer.errors import VaultError
from indexer.markers import begin_marker, end_marker, read_marker
from indexer.text import line_end_of, line_starts, readable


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
class Append:
    """Add whole lines at the end."""

    text: str


@dataclass(frozen=True, slots=True)
class SetBlock:
    """Fill the block that vault-kit marked with this name, adding it at the end if there is none."""

    name: str
    text: str


PropertyEdit = SetProperty | RemoveProperty | AddToList | RemoveFromList
Edit = Replace | PropertyEdit | Append | SetBlock


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Every `Replace` refers to `text` as given; the other edits follow, in order."""
    edits = list(edits)
    text = _replace_all(text, [edit for edit in edits if isinstance(edit, Replace)])
    for edit, *more in _runs(edits):
        if isinstance(edit, Append):
            text += line_break_needed(text) + as_lines(edit.text, line_end_of(text))
        elif isinstance(edit, SetBlock):
            text = _set_block(text, edit)
        elif not isinstance(edit, Replace):
            from indexer.property_edit import edit_property  # appending must not pay for YAML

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


def as_lines(text: str, line_end: str) -> str:
    """`text` as whole lines with the given line end."""
    text = readable(text)
    return (text if text.endswith("\n") or not text else text + "\n").replace("\n", line_end)


def line_break_needed(text: str) -> str:
    """What must come after `text` before a new line can."""
    return line_end_of(text) if text and text[-1] not in "\r\n" else ""


def carry_over(text: str, wanted: str) -> str:
    """`text` changed to read as `wanted` (LF), where lines that stay keep their ends and unreadable bytes."""
    shown = readable(text)
    if shown == text:
        return wanted
    from difflib import SequenceMatcher

    raw, old, new = split_lines(text), split_lines(shown), split_lines(wanted)
    head, tail = _shared_ends(old, new)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    line_end = line_end_of(text)
    parts = raw[:head]
    for kind, i, j, k, m in SequenceMatcher(None, old, new).get_opcodes():
        if kind == "equal" or (kind == "replace" and j - i == m - k):
            pairs = zip(raw[head + i : head + j], new[k:m], strict=True)
            parts += [_narrowed(line, changed, line_end) for line, changed in pairs]
        else:
            parts += [line.replace("\n", line_end) for line in new[k:m]]
    return "".join(parts + raw[len(raw) - tail :])


def split_lines(text: str) -> list[str]:
    """The lines with their ends. Unlike `str.splitlines`, only CR and LF end one."""
    return re.findall(r"[^\r\n]*+(?:\r\n|\r|\n)|[^\r\n]+", text)


def _narrowed(raw: str, new: str, line_end: str) -> str:
    """`new`, with the start and end that it shares with `raw` taken from `raw`."""
    old = readable(raw)
    if old == new:
        return raw
    units = re.findall(r"\r\n|.", raw, re.DOTALL)
    head, tail = _shared_ends(old, new)
    middle = new[head : len(new) - tail].replace("\n", line_end)
    return "".join([*units[:head], middle, *units[len(units) - tail :]])


def _shared_ends(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    """How many items the two have in common at their start and, after those, at their end."""
    most = min(len(old), len(new))
    head = next((n for n in range(most) if old[n] != new[n]), most)
    return head, next((n for n in range(most - head) if old[~n] != new[~n]), most - head)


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
        parts += [text[position:start], _narrowed(text[start:end], readable(edit.new), line_end)]
        position = end
    return "".join(parts) + text[position:]


def _locate(text: str, starts: list[int], edit: Replace) -> tuple[int, int]:
    *above, last = edit.old.split("\n")
    if edit.line >= 1 and edit.column >= 1 and edit.line + len(above) <= len(starts):
        line_start = starts[edit.line - 1]
        start = line_start + edit.column - 1
        end = (starts[edit.line + len(above) - 1] if above else start) + len(last)
        on_the_line = start <= len(text) and not any(text.find(c, line_start, start) >= 0 for c in "\r\n")
        if on_the_line and readable(text[start:end]) == edit.old:
            return start, end
    raise EditError(f"line {edit.line} has changed since it was read; run the command again")


def read_block(text: str, name: str) -> str | None:
    """The lines between the block's markers, or None when the text has no such block."""
    lines = split_lines(readable(text))
    found = _find_block(lines, name)
    return "".join(lines[found[0] + 1 : found[1]]) if found else None


def outside_blocks(text: str) -> list[str]:
    """The lines that are not between a pair of vault-kit's markers."""
    lines = split_lines(text)
    for (start, opening), (end, closing) in reversed(list(pairwise(_markers(lines)))):
        if (opening, closing) == (("begin", opening[1]), ("end", opening[1])):
            del lines[start + 1 : end]
    return lines


def _set_block(text: str, edit: SetBlock) -> str:
    lines = split_lines(readable(text))
    body = as_lines(edit.text, "\n")
    if any(read_marker(line) for line in split_lines(body)):
        body = body.replace("<!-- vault-kit:", "&lt;!-- vault-kit:")
    if found := _find_block(lines, edit.name):
        return carry_over(text, "".join([*lines[: found[0] + 1], body, *lines[found[1] :]]))
    gap = "\n" if lines and lines[-1].strip() else ""
    block = f"{gap}{begin_marker(edit.name)}\n{body}{end_marker(edit.name)}\n"
    return text + line_break_needed(text) + as_lines(block, line_end_of(text))


def _find_block(lines: list[str], name: str) -> tuple[int, int] | None:
    markers = [(index, kind) for index, (kind, found) in _markers(lines) if found == name]
    if not markers:
        return None
    if [kind for _, kind in markers] != ["begin", "end"]:
        raise EditError(
            f"the markers of its '{name}' block (line {markers[0][0] + 1}) are not one begin and one end; "
            "repair or delete them"
        )
    return markers[0][0], markers[1][0]


def _markers(lines: list[str]) -> Iterator[tuple[int, tuple[str, str]]]:
    """The marker lines, leaving out those that a closed code fence shows as an example."""
    fence, inside = "", False
    fenced: list[tuple[int, tuple[str, str]]] = []
    for index, line in enumerate(lines):
        if "<!--" in line and not line.startswith(("    ", "\t")) and (marker := read_marker(line)):
            if fence:
                fenced.append((index, marker))
            else:
                inside = marker[0] == "begin"
                yield index, marker
        elif not inside and (match := re.match(r" {0,3}(`{3,}+(?!.*`)|~{3,}+)(.*)", line)):
            if not fence:
                fence = match[1]
            elif match[1].startswith(fence) and not match[2].strip():
                fence, fenced = "", []
    yield from fenced

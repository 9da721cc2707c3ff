"""A note's lines as a reader sees them, for the files that are read and edited line by line."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from indexer.errors import UnreadableError
from indexer.markdown.code import code_blocks
from indexer.markdown.line_syntax import BULLET
from indexer.markdown.model import BlockKind, Note
from indexer.markdown.plain import COMMENT
from indexer.markdown.properties import read_properties
from indexer.markdown.simple_blocks import leaves

# An escape or inline code is matched first, so that a mark inside one opens no comment.
_COMMENT = rf"(\\.|(`++)[^\n]*?(?<!`)\2(?!`))|{COMMENT}|(?m:^<!--)(?s:.*)"

_STRUCK = r"(\\.|`[^`\n]++`|~{3,})|~~(?=\S)(?:[^~\n]|~(?!~))++(?<=\S)~~|<(del|s)>[^<\n]*+</\2>"
_PARTS = re.compile(rf"(?s)([\s>]*+)({BULLET}(?:\s++|$))?(\[.\]\s++)?(.*)")
_FENCE = r"(?m)^( *)(`{3,})([\w+#-]*)[ \t]*$"


class VisibleLine(NamedTuple):
    number: int
    text: str  # Markdown, with its bullet or quote marks and without comments
    kind: BlockKind  # of its block; only the line with the bullet is an `item`

    @property
    def heading_level(self) -> int:
        """The number of `#` marks that make it a heading; 0 for any other line."""
        marks = self.text.lstrip(" ")
        return len(marks) - len(marks.lstrip("#")) if self.kind == "heading" else 0


def visible_lines(text: str) -> list[VisibleLine]:
    """The lines that are not blank, properties or comments. A text past the parser's limits has none."""
    try:
        body = read_properties(text).body
        blocks = leaves(text[body:].replace("\u00a0", " "))  # pasted lists have one after the dash
    except UnreadableError:
        return []
    first = text.count("\n", 0, body - 1) + 2 if body else 1
    rows = text[body:].split("\n")
    kinds: list[BlockKind] = ["paragraph"] * len(rows)
    for block in blocks:
        end = block.line + 1 if block.kind == "item" else block.end_line
        kinds[block.line : end] = [block.kind] * (end - block.line)
    if "%%" in text or "<!--" in text:
        rows = _without_comments(rows, kinds)
    return [VisibleLine(first + index, row, kinds[index]) for index, row in enumerate(rows) if row.strip()]


def _without_comments(rows: list[str], kinds: list[BlockKind]) -> list[str]:
    prose = "\n".join("" if kind == "code" else row for row, kind in zip(rows, kinds, strict=True))
    kept = re.sub(_COMMENT, lambda found: found[1] or "\n" * found[0].count("\n"), prose).split("\n")
    return [row if kind == "code" else cut for row, cut, kind in zip(rows, kept, kinds, strict=True)]


def without_comments(text: str) -> str:
    """The body with its comments cut, and every line in its place. Properties leave blank lines."""
    shown = {line.number: line.text for line in visible_lines(text)}
    return "\n".join(shown.get(number, "") for number in range(1, text.count("\n") + 2))


def said_lines(note: Note) -> list[str]:
    """Each line in its place, without what its writer does not say: properties, comments and fenced code."""
    rows = [row if number >= note.body_line else "" for number, row in enumerate(note.lines(), 1)]
    for block in (code.block for code in code_blocks(note) if code.column):
        rows[block.line - 1 : block.end] = [""] * len(rows[block.line - 1 : block.end])
    is_commented = "%%" in note.text or "<!--" in note.text
    return _without_comments(rows, ["paragraph"] * len(rows)) if is_commented else rows


def without_struck(note: Note) -> Note:
    """Without the words that are struck out, which their writer no longer says. Code and every line stay."""
    if not any(mark in note.text for mark in ("~~", "</del>", "</s>")):
        return note
    rows = note.lines()
    for block in (block for block in note.blocks if block.kind not in ("code", "math")):
        own = rows[block.line - 1 : block.end]
        rows[block.line - 1 : block.end] = [re.sub(_STRUCK, lambda found: found[1] or "", row) for row in own]
    return note._replace(text="\n".join(rows))


class LineParts(NamedTuple):
    """One line, taken apart. Each part keeps the spaces after it, so together they are the line."""

    margin: str  # its indent and quote marks
    bullet: str
    checkbox: str
    text: str

    @property
    def status(self) -> str:
        """The character in the checkbox; "" without one."""
        return self.checkbox[1:2]

    @property
    def callout(self) -> str:
        """The type of the callout that the line opens, such as "warning"; "" if it opens none."""
        found = re.match(r"\[!([\w-]+)\]", self.text) if ">" in self.margin else None
        return found[1] if found else ""


def line_parts(line: str) -> LineParts:
    found = _PARTS.match(line)
    return LineParts(*found.groups("")) if found else LineParts("", "", "", line)


class Fence(NamedTuple):
    start: int  # offsets in the text, with both fence lines
    end: int
    language: str
    code: str  # without the fence's indent


def closed_fences(text: str) -> Iterator[Fence]:
    """The closed backtick fences of a chat message, found at a fraction of the cost of a parse."""
    opening = None
    for mark in re.finditer(_FENCE, text) if "```" in text else ():
        if opening is None:
            opening = mark
        elif not mark[3] and len(mark[2]) >= len(opening[2]) and len(mark[1]) < len(opening[1]) + 4:
            code = text[opening.end() + 1 : mark.start()]
            if indent := len(opening[1]):
                code = re.sub(rf"(?m)^ {{1,{indent}}}", "", code)
            yield Fence(opening.start(), mark.end(), opening[3], code)
            opening = None

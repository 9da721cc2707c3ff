"""A shortcut through the blocks that most notes are made of, which need no parser to tell where they end.

It takes headings, comments, plain lists and plain paragraphs only where nothing that follows could change
their meaning, and leaves any other block to markdown-it. The tests hold it to markdown-it's result.
"""

import re
from functools import partial
from typing import NamedTuple

from indexer.markdown.model import BlockKind

# A start that opens no other block. A tag that has text after it on its line is inline HTML.
_TEXT = (
    r"(?:[^\s`~*+_>#<$%\[|:=0-9-]|\[(?!\^)|\*\*?[^\s*]|__?[^\s_]|`(?!``)|#[^\s#]|%%(?=[^\n]*%%)"
    r"|~~?[^~\n]|[0-9]++(?![.)])"
    r"|<(?:span|a|b|i|u|img|kbd|sup|small)\b[^<>\n\"']*+(?:\"[^\"\n]*+\"[^<>\n\"']*+)*+>[ \t]*+\S)"
)
_MARKER = r"(?:[-*+]|[0-9]{1,9}\.) {1,3}+"
_HEADING = r"#{1,6}(?![^ \t\n])"
_LINE = r"[^\n]*+(?:\n|\Z)"
_BLANK = r"[ \t]*+(?:\n|\Z)"
# Only a delimiter row after it can make a line the head of a table.
_NO_TABLE = r"(?![^\n]*+\n[ \t]*+[-:|][-:| \t]*+(?:\n|\Z))"
_NEXT_BLOCK = rf"(?:{_HEADING}|<!--){_NO_TABLE}"
_BLOCK = re.compile(
    rf"(?:[ \t]*+\n)*+(?:---\n(?:[ \t]*+\n)++)?+{_NO_TABLE}(?:"
    rf"(?P<heading>{_HEADING}{_LINE})"
    rf"|(?P<html><!(?=--)(?:[^-]++|-(?!->))*+-->{_LINE})"
    rf"|{_MARKER}(?P<item>(?:{_TEXT}{_LINE})++)(?P<sub_items>(?:[ \t]++{_MARKER}{_LINE})++)?+"
    rf"(?=(?:{_MARKER}|(?:[ \t]*+\n)++){_NO_TABLE}(?!\s)|{_NEXT_BLOCK}|\Z)"
    rf"|(?P<paragraph>(?:{_TEXT}{_LINE})++)(?={_BLANK}|[-*+] {{1,3}}+{_TEXT}|{_NEXT_BLOCK})"
    r")"
)
_SUB_ITEM = rf"([ \t]++)({_MARKER})(?=({_TEXT})?).*"


class Leaf(NamedTuple):
    """A block with its offsets in the source. Lines count from 0, and `end_line` is the one after it."""

    kind: BlockKind
    line: int
    end_line: int
    start: int  # after any quote and list markers
    end: int
    quoted: bool
    nested: bool  # inside a quote, a list or a footnote


_new_leaf = partial(tuple.__new__, Leaf)  # in half the time of `Leaf(…)`


def leaves(source: str) -> list[Leaf]:
    """The blocks of a text. markdown-it is loaded only for one that is not simple."""
    found: list[Leaf] = []
    offset, line = add_simple_leaves(found, source, 0, 0)
    if source[offset:].strip(" \t\n"):
        from indexer.markdown.blocks import parsed_leaves

        found += parsed_leaves(source, offset, line, shortcut=True)
    return found


def add_simple_leaves(found: list[Leaf], source: str, offset: int, line: int) -> tuple[int, int]:
    """Add the simple blocks from `offset`, where `line` starts. Gives the offset and the line after them."""
    count = source.count
    while match := _BLOCK.match(source, offset):
        kind, below = match.lastgroup or "", None
        start, after = match.span("item" if kind == "sub_items" else kind)
        end = after - (source[after - 1] == "\n")
        first = line + count("\n", offset, start)
        end_line = first + count("\n", start, end) + 1
        if kind == "sub_items":
            kind, below = "item", _sub_items(source, start, after, match.end(), end_line)
            if not below:
                break
        found.append(_new_leaf((kind, first, end_line, start, end, False, kind == "item")))
        offset, line = match.end(), end_line
        if below:
            found += below
            line += len(below)
    return offset, line


def _sub_items(source: str, parent: int, start: int, end: int, first: int) -> list[Leaf] | None:
    """The indented items under the one whose text is at `parent`. None if any is not a plain item."""
    columns = [0, parent - source.rfind("\n", 0, parent) - 1]  # where the text of each open item starts
    found = []
    for line, item in enumerate(re.compile(_SUB_ITEM).finditer(source, start, end), first):
        indent, marker = len(item[1].expandtabs(4)), item[2]
        if not item[3] or (indent >= columns[-1] and marker[0].isdigit() and not marker.startswith("1.")):
            return None
        while indent < columns[-1]:
            columns.pop()
        if indent >= columns[-1] + 4:
            return None
        columns.append(indent + len(marker))
        found.append(_new_leaf(("item", line, line + 1, item.end(2), item.end(), False, True)))
    return found

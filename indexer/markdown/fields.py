"""Inline `key:: value` fields and list items, as Dataview reads them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from indexer.markdown.line_syntax import BULLET
from indexer.markdown.model import Field, FieldPlace, Note

_LONGEST_LINE = 32_768  # Dataview passes over longer ones
_SIGNS = {"\u2795": "created", "🛫": "start", "✅": "completion"}
_SIGNS |= dict.fromkeys("⏳⌛", "scheduled") | dict.fromkeys("📅📆🗓", "due")
_SIGNED_DATE = re.compile(rf"([{''.join(_SIGNS)}])\ufe0f?\s*+(\d{{4}}-\d\d-\d\d)")
_OPENING = re.compile(r"[\[(]([^\[\]()]*?)::")
_BRACKET = re.compile(r"\\.|[\[\]()]")
EMOJI = "\u200d\u20e3\u2190-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\ufe0f\U0001f000-\U0001faff"
_KEY = rf"\W*+([\w\s/{EMOJI}-]++)[*~`]*+"  # compiled on first use, as most vaults have no fields
_ITEM = re.compile(rf"([ \t>]*+)({BULLET})(?:[ \t]++|$)(?:\[(.)\](?:[ \t]++|$))?(.*)")
_VERBATIM = ("code", "math", "html")


class ListItem(NamedTuple):
    """One item from `line` to `end` inclusive, without the items under it."""

    line: int
    end: int
    symbol: str  # "-", or "1."
    status: str  # the character between a task's brackets; "" for any other item
    text: str
    parent: int | None  # the line of the item that it stands under
    list_line: int  # where the whole list starts

    def fields(self) -> list[Field]:
        """Its bracketed fields and signed dates; without any, the whole of a plain item may be one."""
        text = self.text.replace("\n", " ")
        place: FieldPlace = "task" if self.status else "item"
        found = [Field(key, value, self.line, place) for key, value in _bracketed(text)]
        dates = {_SIGNS[sign]: date for sign, date in reversed(_SIGNED_DATE.findall(text))}
        found += [Field(key, date, self.line, "sign") for key, date in dates.items()]
        return found if found or self.status else [Field(*f, self.line, place) for f in _whole_line(text)]


def list_items(note: Note) -> list[ListItem]:
    """The note's list items, tasks among them, in file order."""
    lines = note.lines()
    items: list[ListItem] = []
    above: list[tuple[int, ListItem]] = []  # the items that the next may stand under, with their indents
    quotes = 0
    open_item = False  # whether more lines can still belong to the last item
    for number, starts_block, may_be_item in _lines_of_blocks(note, lines):
        line = lines[number - 1]
        margin = line[: len(line) - len(line.lstrip(" \t>"))]
        if margin == line:
            continue
        match = _ITEM.match(line) if may_be_item else None
        if match or starts_block:
            outer, mark, inner = margin.rpartition(">")
            if above and margin.count(">") > quotes and not match:
                inner = margin.partition(">")[0]  # a quote within an item
            elif margin.count(">") != quotes:
                above, quotes = [], outer.count(">") + len(mark)
            indent = len(inner.removeprefix(" " if quotes else "").expandtabs(4))
            start = above[0][1].list_line if above else number
            while above and indent < above[-1][0] + 2:
                above.pop()
                open_item = False
            open_item = open_item and bool(above)
        if match:
            parent = above[-1][1].line if above else None
            items.append(ListItem(number, number, match[2], match[3] or "", match[4].strip(), parent, start))
            above.append((indent, items[-1]))
            open_item = True
        elif open_item:
            items[-1] = items[-1]._replace(end=number)
    return [
        item._replace(text="\n".join([item.text, *map(str.strip, lines[item.line : item.end])]))
        if item.end > item.line
        else item
        for item in items
    ]


def _lines_of_blocks(note: Note, lines: list[str]) -> Iterator[tuple[int, bool, bool]]:
    """Each line of the body: its number, whether it starts a block, and whether a bullet there counts."""
    following = note.body_line
    for kind, first, last, _ in note.blocks:
        for number in range(following, first):  # an empty item is in no block, nor is a rule
            yield number, True, len(lines[number - 1].replace(">", "").split()) == 1
        for number in range(first, min(last, len(lines)) + 1):
            yield number, number == first, kind == "item" or (number == first and kind != "code")
        following = last + 1
    for number in range(following, len(lines) + 1):
        yield number, True, len(lines[number - 1].replace(">", "").split()) == 1


def inline_fields(note: Note) -> list[Field]:
    """The fields of the note's lines and items, in file order. A task's signed dates are left to the task."""
    text = note.text
    has_signs = not text.isascii() and any(sign in text for sign in _SIGNS)
    if "::" not in text and not (has_signs and _SIGNED_DATE.search(text)):
        return []
    items = list_items(note)
    found = [f for item in items for f in item.fields() if not (item.status and f.place == "sign")]
    in_items = {number for item in items for number in range(item.line, item.end + 1)}
    verbatim = {
        n for block in note.blocks if block.kind in _VERBATIM for n in range(block.line, block.end + 1)
    }
    for number, line in enumerate(note.lines(), 1):
        if "::" in line and number >= note.body_line and number not in in_items:
            place: FieldPlace = "code" if number in verbatim else "note"
            found += [Field(*pair, number, place) for pair in _bracketed(line) or _whole_line(line)]
    return sorted(found, key=lambda field: field.line)


def _bracketed(line: str) -> list[tuple[str, str]]:
    """Each `[key:: value]` and `(key:: value)`. Brackets of the same kind nest within a value."""
    if "::" not in line or len(line) > _LONGEST_LINE:
        return []
    closes: dict[int, int] = {}
    opened: dict[str, list[int]] = {"]": [], ")": []}
    for bracket in _BRACKET.finditer(line):
        if bracket[0] in "[(":
            opened["]" if bracket[0] == "[" else ")"].append(bracket.start())
        elif waiting := opened.get(bracket[0]):
            closes[waiting.pop()] = bracket.start()
    found = []
    free = {"[": 0, "(": 0}  # where the last field in each kind of bracket ended
    for match in _OPENING.finditer(line):
        start = match.start()
        if start in closes and start >= free[line[start]] and match[1].strip():
            free[line[start]] = closes[start]
            found.append((match[1].strip(), line[match.end() : closes[start]].strip()))
    return found


def _whole_line(line: str) -> list[tuple[str, str]]:
    """The field that the line is, without the Markdown around its key."""
    key, separator, value = line.partition("::")
    match = re.fullmatch(_KEY, key.strip()) if separator and len(line) <= _LONGEST_LINE else None
    return [(match[1], value.strip())] if match else []

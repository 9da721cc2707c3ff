"""Add text to a note, or replace a section, a block or exact words. Each gives the edit that does it."""

import re
from typing import NamedTuple

from indexer.edit.edits import EditError, Replace, apply_edits
from indexer.files import Positions
from indexer.markdown import BULLET, Note, parse_note

_ITEM = rf"[ \t]*{BULLET}(?:[ \t]+|$)"
_BLOCK_ID = r"(?:^|[ \t]+)\^[A-Za-z0-9-]+[ \t]*$"
_KINDS = {
    "free": r"\s*$| {0,3}(?:#{1,6}(?:\s|$)|```|~~~)",  # these neither take in a line nor are taken in
    "rule": r" {0,3}(?:-{2,}|=+)\s*$",
    "item": rf"{_ITEM}|[ \t]+\S",
    "row": r"\|",
    "callout": r"> ?\[!",
    "quote": r">",
    "html": r"<",
}


class NotePart(NamedTuple):
    """Lines of a note, from `first` to `last` inclusive. It is empty when `last` is before `first`."""

    note: Note
    first: int
    last: int

    def insertion(self, text: str, *, at_start: bool) -> Replace:
        """Put `text` before or after what the part says, inside any blank lines around that."""
        _, first, last = self._filled()
        after = first - 1 if at_start else last
        return NotePart(self.note, after + 1, after)._put(text)

    def section_replacement(self, text: str) -> Replace:
        return self._filled()._put(text)

    def block_replacement(self, text: str) -> Replace:
        """The block keeps its id, which ends the part, and a list item its bullet."""
        lines = self.note.lines()
        mark = re.findall(_BLOCK_ID, lines[self.last - 1])[-1]
        text = text.rstrip().removesuffix(mark.strip()).rstrip()
        if not text:
            raise EditError(f"the block {mark.strip()} needs some text to carry its id")
        if mark == lines[self.last - 1] and self.last > self.first:
            return self._replace(last=self.last - 1)._filled()._put(text)
        if bullet := re.match(rf"[> \t]*{_ITEM}(?:\[.\] )?|[> \t]+", lines[self.first - 1]):
            indent = bullet[0][: len(bullet[0]) - len(bullet[0].lstrip("> \t"))]
            text = text if text.startswith(indent) else indent + text
            text = text if re.match(_ITEM, text[len(indent) :]) else bullet[0] + text[len(indent) :]
        old = "\n".join(lines[self.first - 1 : self.last])
        for new in (text + mark, f"{text}\n\n{mark.strip()}"):  # after code or a table, an id stands alone
            edit = Replace(self.first, 1, old, new)
            if (
                mark.strip()[1:].lower()
                in parse_note(self.note.path, apply_edits(self.note.text, [edit])).block_ids
            ):
                _check(self.note, edit)
                return edit
        raise EditError(f"the block would lose its id {mark.strip()}")

    def exact_replacements(self, old: str, new: str, *, every: bool) -> list[Replace]:
        if not old:
            raise EditError("the text to replace is empty")
        positions = Positions(self.note.text)
        places = [positions.at(match.start()) for match in re.finditer(re.escape(old), self.note.text)]
        places = [place for place in places if self.first <= place[0] <= self.last - old.count("\n")]
        if not places:
            loose = re.search(r"\s+".join(map(re.escape, old.split())), self.note.text, re.IGNORECASE)
            near = f"; line {positions.at(loose.start())[0]} has {loose[0][:200]!r}" if loose else ""
            raise EditError(f"the text {old[:80]!r} is not there{near}")
        if len(places) > 1 and not every:
            numbers = ", ".join(str(line) for line, _ in places[:10])
            raise EditError(
                f"{old[:80]!r} stands {len(places)} times (lines {numbers}). "
                "Give more of the text around it, or replace all with --all"
            )
        return [Replace(line, column, old, new) for line, column in places]

    def _filled(self) -> "NotePart":
        """Without the blank lines at its ends. A blank part shrinks to its start."""
        lines = self.note.lines()
        used = [n for n in range(self.first, min(self.last, len(lines)) + 1) if lines[n - 1].strip()]
        return NotePart(self.note, used[0], used[-1]) if used else self._replace(last=self.first - 1)

    def _put(self, text: str) -> Replace:
        lines, (_, first, last) = self.note.lines(), self
        old = "\n".join(lines[first - 1 : last])
        if text and text != old:
            above = lines[first - 2] if first > self.note.body_line else ""
            text = _gap(above, text) + text + _gap(text.rpartition("\n")[2], "".join(lines[last : last + 1]))
        if old and not text and last < len(lines):
            edit = Replace(first, 1, f"{old}\n", "")
        elif old or not text:
            edit = Replace(min(first, len(lines)), 1, old, text)
        elif first <= len(lines):
            edit = Replace(first, 1, "", f"{text}\n")
        else:
            edit = Replace(len(lines), len(lines[-1]) + 1, "", f"\n{text}")
        _check(self.note, edit)
        return edit


def addition(note: Note, text: str) -> str:
    """The lines to append to the file, so that `text` is not read as part of the note's last block."""
    above = note.body().removesuffix("\n").rpartition("\n")[2]
    ending = parse_note(note.path, f"{note.text}\n\nx").blocks[-1]
    if ending.kind != "paragraph":
        raise EditError(f"the {ending.kind} block of line {ending.line} is never closed; close it first")
    return _gap(above, text) + text


def _check(note: Note, edit: Replace) -> None:
    """An edit must not swallow the headings below it."""
    after = parse_note(note.path, apply_edits(note.text, [edit]))
    below = [h.text for h in note.headings if h.line >= edit.line + edit.old.count("\n") + bool(edit.old)]
    below = below if edit.column == 1 else []
    if below and [heading.text for heading in after.headings[-len(below) :]] != below:
        raise EditError(f"'{below[0]}' would stop being a heading. Close the text's code, maths or comment")


def _gap(above: str, below: str) -> str:
    """A blank line, where without one the lower line would join the upper's block or change its meaning."""
    upper, lower = (
        next((kind for kind, start in _KINDS.items() if re.match(start, line)), "prose")
        for line in (above, below.partition("\n")[0])
    )
    if not above.strip() or not below.strip() or (upper != "html" and "free" in (upper, lower)):
        return ""
    if re.search(_BLOCK_ID, above) and upper != "item":
        return "\n"
    goes_on = upper == lower != "callout" or (upper, lower) in (("prose", "item"), ("callout", "quote"))
    return "" if goes_on or upper == "rule" else "\n"

"""A wiki page: what its properties say, and the edits that may be made to it."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from itertools import groupby, takewhile
from typing import Any

from graph import fold_heading
from indexer.edit import AddToList, Edit, RemoveProperty, SetProperty, apply_edits
from indexer.markdown import Note, page_names, parse_note, split_note, table_cells
from indexer.paths import name_of
from vault_kit.review import Quotable
from vault_kit.wiki.statements import LINE_START, MARKER, MARKERS, PageStatement, read_statements, unlinked

Properties = Mapping[str, Any]


def title_of(path: str, properties: Properties) -> str:
    title = properties.get("title") or properties.get("name")
    stated = str(title).strip() if isinstance(title, str | int | float) else ""
    return stated or name_of(path)


def type_of(properties: Properties) -> str:
    return _word(properties.get("type"))


def status_of(properties: Properties) -> str:
    return _word(properties.get("status"))


def stated_confidence(properties: Properties) -> str:
    return _word(properties.get("confidence"))


def is_superseded(properties: Properties) -> bool:
    return bool(page_names(properties.get("superseded_by"))) or status_of(properties) == "superseded"


def is_numbered(label: str) -> bool:
    return label.isdecimal() and len(label) < 10


def _word(value: object) -> str:
    """One word for `Active`, `[active]` and `"[[Active]]"`. Of a list, the first counts."""
    while isinstance(value, list) and value:
        value = value[0]
    word = value.strip() if isinstance(value, str) else ""
    if word.startswith("[["):
        word = name_of(word.strip("[]").partition("|")[0])
    return " ".join(word.lower().split())


KEY_POINTS, MENTIONS, CONFLICTS = "Key points", "Mentions", "Conflicts"
_LAST = (MENTIONS, CONFLICTS, "Related", "Related pages", "See also", "Sources", "References", "Resources")
_DEFINITION = re.compile(f"{MARKER.pattern}: ")


class WikiPage:
    def __init__(self, path: str, text: str, *, is_new: bool = False) -> None:
        self.path = path
        self.text = self._before = text
        self.is_new = is_new  # made in this run
        self.properties: dict[str, Any] = split_note(text).properties
        self.settable: Collection[str] | None = None  # in an adopted wiki, the only properties to write
        self.order: Sequence[str] = ()  # and the usual order of its headings

    @property
    def title(self) -> str:
        return title_of(self.path, self.properties)

    @property
    def type(self) -> str:
        return type_of(self.properties)

    @property
    def changed(self) -> bool:
        return self.text != self._before

    @property
    def has_new_facts(self) -> bool:
        """Whether it says something else now. Links, citations, properties and arrangement do not count."""
        before, now = ({unlinked(s.text) for s in read_statements(t)} for t in (self._before, self.text))
        return before != now

    def may_set(self, key: str) -> bool:
        return self.settable is None or key in self.settable

    def note(self) -> Note:
        return parse_note(self.path, self.text)

    def statements(self) -> list[PageStatement]:
        return read_statements(self.text)

    def lead(self) -> PageStatement | None:
        return next((statement for statement in self.statements() if statement.is_lead), None)

    def is_ours(self, statement: PageStatement) -> bool:
        """Whether the tool may take it away: no person has edited it, or written lines under it."""
        lines = self.text.split("\n")
        depth = _depth(lines[statement.line - 1])
        under = takewhile(lambda n: _depth(lines[n - 1]) > depth, range(statement.end + 1, len(lines) + 1))
        if numbers := set(under):
            numbers -= {n for s in self.statements() if not s.is_edited for n in (s.line, s.end)}
        return not (statement.is_edited or numbers)

    def flags_on(self, claims: Iterable[PageStatement]) -> list[PageStatement]:
        """The tool's flags that dispute one of these claims."""
        said = Quotable("\n\n".join(claim.words for claim in claims))
        return [flag for flag in self.statements() if flag.disputed in said and self.is_ours(flag)]

    def named(self, key: str) -> list[str]:
        return page_names(self.properties.get(key))

    def set(self, key: str, value: object) -> None:
        """None removes the property."""
        if not self.may_set(key):
            return
        if value is None and key in self.properties:
            self.edit(RemoveProperty(key))
        elif value is not None and str(self.properties.get(key)) != str(value):
            self.edit(SetProperty(key, value))

    def add_to(self, key: str, item: str) -> None:
        # An empty list is written `[]`, and would grow along one line.
        if self.may_set(key):
            self.edit(AddToList(key, item) if self.properties.get(key) else SetProperty(key, [item]))

    def edit(self, *edits: Edit) -> None:
        self.text = apply_edits(self.text, edits)
        self.properties = split_note(self.text).properties

    def replace(self, old: PageStatement, new: PageStatement) -> None:
        """Put a lead in the place of another, or give a statement its new citation."""
        if old.label and old.label == new.label and old.text == new.text:
            self._splice(old.footnote_line - 1, old.footnote_line, [new.footnote()])
        elif not old.label:
            self._splice(old.line - 1, old.end, self._lines_of(new))
        else:
            line = self.text.split("\n")[old.line - 1]
            before, after = line[: line.index(old.text, old.column)], line.partition(f"[^{old.label}]")[2]
            self._splice(old.footnote_line - 1, old.footnote_line, [])
            self._splice(old.line - 1, old.line, [before + self._lines_of(new)[0] + after])

    def last_footnote(self) -> int:
        """The highest number that a footnote has; 0 if none has one."""
        return max(map(int, filter(is_numbered, MARKER.findall(self.text))), default=0)

    def cite(self, statement: PageStatement) -> str:
        """Add the statement's footnote at the end of the page, and return its marker."""
        label = self.last_footnote() + 1
        text = self.text.rstrip("\n")
        gap = "\n" if _DEFINITION.match(text.rpartition("\n")[2]) else "\n\n"
        self.text = f"{text}{gap}{statement._replace(label=str(label)).footnote()}\n"
        return f"[^{label}]"

    def _lines_of(self, statement: PageStatement) -> list[str]:
        is_written = statement.is_lead and statement.citation and not statement.basis.by_rules
        return [statement.text + self.cite(statement)] if is_written else statement.lines()

    def add_lead(self, lead: PageStatement, section: str = "", label: str = "") -> bool:
        """Open the page, or its first `section`, with it, unless that opens with text already.

        In a wiki whose leads have a `label`, the other fields of a page of the tool's are no such text.
        """
        note = self.note()
        blocks = [block for block in note.blocks if block.line <= self._end()]
        if blocks and note.headings and note.headings[0].level == 1 and blocks[0].kind == "heading":
            blocks = blocks[1:]
        if section and not blocks:
            self.add_lines(section, self._lines_of(lead))
            return True
        if section and blocks[0].kind == "heading" and note.headings[0].text == section:
            blocks = blocks[1:]
        lacks_field = self.settable and (self.is_new or (label and label.strip() not in self.text))
        if blocks and blocks[0].kind != "heading" and not lacks_field:
            return False
        at = blocks[0].line - 1 if blocks else self._end()
        self._insert(at, self._lines_of(lead))
        return True

    def add_lines(self, section: str, lines: Sequence[str], after: int = 0) -> None:
        """Add to a section: below the block with the line `after`, if that is in it, or else at its end.

        A new section goes before those that close a page; key points go first.
        """
        note, end = self.note(), self._end()
        for found in note.sections():
            if found.heading and fold_heading(found.heading) == fold_heading(section):
                last, written = min(found.end, end), self.text.split("\n")
                below = range(after, last) if found.line < after <= last else ()
                self._insert(next((n for n in below if not written[n].strip()), last), lines)
                return
        first = next((h.line for h in note.headings if h.level == 2), 0)
        if section == KEY_POINTS and any(s.line == first + 2 and not s.is_lead for s in self.statements()):
            self._insert(first - 1, [f"## {section}", "", *lines])
            return
        later: tuple[str, ...] = _LAST[_LAST.index(section) + 1 :] if section in _LAST else _LAST
        later += tuple(self.order[self.order.index(section) + 1 :] if section in self.order else ())
        closing = (h.line - 1 for h in note.headings if h.level == 2 and h.text in later)
        self._insert(next(closing, end), [f"## {section}", "", *lines])

    def add_beside(self, old: PageStatement, lines: Sequence[str]) -> None:
        """Add right after a statement: the first line in its own, unless it is a row, and the rest below."""
        line, (first, *rest) = self.text.split("\n")[old.line - 1], lines
        if old.header or not old.label:
            self._splice(old.end, old.end, lines)
        elif markers := MARKERS.search(line, old.column):
            start = LINE_START.match(first)
            line = f"{line[: markers.end()]} {first[start.end() if start else 0 :]}{line[markers.end() :]}"
            self._splice(old.line - 1, old.line, [line, *rest])

    def in_lasting_blocks(self, section: str, leaving: Sequence[PageStatement]) -> list[PageStatement]:
        """Those in the section whose paragraph, list or table would keep something without them all."""
        lines, gone = self._left_without(leaving)
        note, found = self.note(), list[PageStatement]()
        heads = {n for b in note.blocks if b.kind == "header" for n in (b.line, b.line + 1)}
        for part in (s for s in note.sections() if fold_heading(s.heading) == fold_heading(section)):
            numbers = range(part.line + 1, min(part.end, len(lines)) + 1)
            for _, run in groupby(numbers, lambda n: not lines[n - 1].strip()):
                if (block := set(run)) - gone - heads:
                    found += [statement for statement in leaving if statement.line in block]
        return found

    def _left_without(self, statements: Iterable[PageStatement]) -> tuple[list[str], Set[int]]:
        """The lines without these statements, and the numbers of those that have nothing else."""
        lines, gone = self.text.split("\n"), set[int]()
        for statement in sorted(statements, key=lambda s: (s.line, s.column), reverse=True):
            rest = _without(lines[statement.line - 1], statement) if statement.label else ""
            lines[statement.line - 1] = rest or lines[statement.line - 1]
            gone.update(() if rest else range(statement.line, statement.end + 1))
        return lines, gone

    def _end(self) -> int:
        """How many lines stand above the footnotes that close the page."""
        lines = self.text.split("\n")
        while lines and (not lines[-1].strip() or _DEFINITION.match(lines[-1])):
            lines.pop()
        return len(lines)

    def remove(self, statements: Iterable[PageStatement]) -> None:
        """Take statements out, with any heading or table that they leave empty."""
        if not (leaving := list(statements)):
            return
        note, end = self.note(), self._end()
        lines, emptied = self._left_without(leaving)
        gone = set(emptied)
        kept = set(
            MARKER.findall("\n".join(_DEFINITION.sub("", t) for n, t in enumerate(lines, 1) if n not in gone))
        )
        gone.update(s.footnote_line for s in leaving if s.label and s.label not in kept)
        rows = {block.line for block in note.blocks if block.kind == "row"}
        for header in (block.line for block in note.blocks if block.kind == "header"):
            past = next(n for n in range(header + 2, len(lines) + 2) if n not in rows or n not in gone)
            gone.update((header, header + 1) if past > header + 2 and past not in rows else ())
        for first in sorted(n for n in gone if n - 1 not in gone and not lines[n - 2].strip()):
            past = next(n for n in range(first, len(lines) + 2) if n not in gone)
            if past <= len(lines) and not lines[past - 1].strip():
                gone.add(past)  # a paragraph takes its empty line with it
        sections = note.sections() if self.settable != () else []  # an adopted page keeps its headings
        for section, following in zip(sections, [*sections[1:], None], strict=False):
            last = section.end if following else end
            filled = {n for n in range(section.line + 1, last + 1) if lines[n - 1].strip()}
            has_children = following is not None and section.heading in following.trail
            if filled and filled <= gone and lines[section.line - 1].startswith("## ") and not has_children:
                gone.update(range(section.line, last + 1))
        self.text = "\n".join(line for n, line in enumerate(lines, 1) if n not in gone).rstrip("\n") + "\n"

    def _insert(self, at: int, new: Sequence[str]) -> None:
        """After the last filled line of the first `at`: as more of its list or table, or as a new block."""
        lines = self.text.split("\n")
        while at and not lines[at - 1].strip():
            at -= 1
        continues = bool(at) and new[0].startswith("- ") and lines[at - 1].startswith(("- ", "  "))
        top = next((n for n in range(at, 0, -1) if not lines[n - 1].startswith("|")), 0)
        if top < at and new[0].startswith("|") and table_cells(new[0]) == table_cells(lines[top]):
            continues, new = True, new[2:]
        is_spaced = at < len(lines) and not lines[at].strip()
        self._splice(at, at, [*([] if continues else [""]), *new, *([] if is_spaced else [""])])

    def _splice(self, start: int, stop: int, new: Sequence[str]) -> None:
        lines = self.text.split("\n")
        self.text = "\n".join([*lines[:start], *new, *lines[stop:]])


def _depth(line: str) -> int:
    return len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip()) if line.strip() else 0


def _without(line: str, statement: PageStatement) -> str:
    """The line without the statement's marker, and without its words unless they have another one."""
    before, _, after = line[statement.column :].partition(f"[^{statement.label}]")
    head = line[: statement.column]
    if MARKER.search(before) or MARKER.match(after) or (statement.header and after.strip(" |")):
        return head + before + after
    if LINE_START.fullmatch(head):
        return head + after.lstrip() if after.strip(" |") else ""
    return head + after

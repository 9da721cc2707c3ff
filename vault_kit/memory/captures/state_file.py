"""SESSION-STATE.md as lines: five sections, with a subsection for each project."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from indexer.markdown import VisibleLine, line_parts, visible_lines
from vault_kit.changes import inline, one_line, unescape
from vault_kit.memory.captures import journal
from vault_kit.memory.records.model import identity
from vault_kit.memory.records.projects import same_project

SECTIONS = {
    "task": "Current Task",
    "context": "Key Context",
    "actions": "Pending Actions",
    "decisions": "Recent Decisions",
    "blockers": "Blockers",
}
_EMPTY = re.compile(r"(?i)[\[(_*]*(?:none|none yet|n/a|nothing|-+|无)?[\])_*.]*")


class StateLine(NamedTuple):
    section: str  # "" under any other heading
    project: str
    text: str  # Markdown, without its bullet
    row: int  # counts from 0

    @property
    def id(self) -> str:
        return identity(f"{self.section} {self.project} {self.text}")

    @property
    def label(self) -> str:
        return journal.LABELS.get(self.section, "Context")

    @property
    def shown(self) -> str:
        """All of it, as an item of a list."""
        return journal.line(self.label, self.project, self.text)


class StateFile:
    """The file's lines. Whatever a person or an agent wrote by hand stays where it is."""

    def __init__(self, text: str | None) -> None:
        blank = "# Session State\n\n" + "\n\n".join(f"## {heading}" for heading in SECTIONS.values())
        self.rows = (text if text and text.strip() else blank).rstrip("\n").split("\n")

    @property
    def text(self) -> str:
        return "\n".join(self.rows).rstrip("\n") + "\n"

    def lines(self, project: str | None = None) -> list[StateLine]:
        found = []
        for row, section, owner, line in self._walk():
            if section is None or line.heading_level or line.kind == "code":
                continue
            text = one_line(_unbulleted(line.text))
            if (project is None or same_project(owner, project)) and not _EMPTY.fullmatch(text):
                found.append(StateLine(section, owner, text, row))
        return found

    def add(self, section: str, project: str, text: str) -> None:
        walked = [(row, owner, line.text) for row, within, owner, line in self._walk() if within == section]
        if not walked:
            self.rows += ["", f"## {SECTIONS[section]}"]
            walked = [(len(self.rows) - 1, "", self.rows[-1])]
        own = [row for row, owner, line in walked if line.strip() and same_project(owner, project)]
        last = own[-1] if own else [row for row, _, line in walked if line.strip()][-1]
        is_placeholder = _EMPTY.fullmatch(_unbulleted(self.rows[last]).strip())
        if own and is_placeholder and self.rows[last].strip("-_* "):
            self.rows[last] = f"- {text}"  # in place of a template's "None"
            return
        heading = [] if own else ["", f"### {inline(project)}"]
        gap = [""] if heading or self.rows[last].startswith("#") else []
        after = [""] if self.rows[last + 1 : last + 2] not in ([], [""]) else []
        self.rows[last + 1 : last + 1] = [*heading, *gap, f"- {text}", *after]

    def remove(self, lines: Iterable[StateLine]) -> None:
        gone = {line.row for line in lines}
        touched = {(e.section, e.project) for e in self.lines() if e.row in gone}
        emptied = touched - {(e.section, e.project) for e in self.lines() if e.row not in gone}
        for row, section, owner, line in self._walk():
            is_frame = not line.text or line.heading_level == 3
            if (section, owner) in emptied and owner and is_frame:
                gone.add(row)
        kept: list[str] = []
        for row, text in enumerate(self.rows):
            if row not in gone and not (row - 1 in gone and not text.strip() and kept[-1:] == [""]):
                kept.append(text)
        self.rows = kept

    def _walk(self) -> Iterator[tuple[int, str | None, str, VisibleLine]]:
        """Each row that is visible or blank, with its section and project."""
        names = {heading.lower(): key for key, heading in SECTIONS.items()}
        visible = {line.number - 1: line for line in visible_lines(self.text)}
        section: str | None = None
        project = ""
        for row, written in enumerate(self.rows):
            if row not in visible and written.strip():
                continue
            line = visible.get(row) or VisibleLine(row + 1, "", "paragraph")
            title = line.text.strip()[line.heading_level :].strip()
            if line.heading_level == 2:
                section, project = names.get(re.sub(r"[^a-z ]", "", title.lower()).strip(), ""), ""
            elif line.heading_level == 3:
                project = unescape(title)
            yield row, section, project, line


def _unbulleted(row: str) -> str:
    """Without its bullet and an empty checkbox. A quote stays whole."""
    parts = line_parts(row)
    if not parts.bullet or ">" in parts.margin:
        return row
    return parts.text if parts.status.isspace() else parts.checkbox + parts.text

"""What is known about a note. Lines and columns count from 1; columns are in code points."""

import re
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from indexer.markdown.markers import GENERATED_PROPERTY, Marker, marked_stretches
from indexer.markdown.plain import is_description, only_prose, stated_summary
from indexer.paths import name_of

LinkKind = Literal["link", "embed", "property"]
LinkSyntax = Literal["wiki", "markdown", "card", "unquoted"]
BlockKind = Literal["paragraph", "heading", "item", "row", "header", "code", "math", "html", "comment"]
PROSE_KINDS = ("paragraph", "item", "heading", "header", "row")  # the blocks that can hold links and tags
_DRAWING_PROPERTY = "excalidraw-plugin"
FieldPlace = Literal["note", "item", "task", "code", "sign"]
ProblemKind = Literal["invalid-frontmatter", "legacy-property", "not-utf8", "unreadable-file"]


class Link(NamedTuple):
    """One link to something in the vault, before it is resolved."""

    raw: str  # as typed, with any leading "!"; in a property, the string's value
    path: str  # the file part, decoded and in NFC; "" means the note itself
    subpath: str  # what follows the first "#": "Heading", "A#B" or "^block"; else ""
    display: str  # the text after "|", or between a Markdown link's brackets
    kind: LinkKind
    syntax: LinkSyntax  # card: a Canvas file card; unquoted: `related: [[x]]`
    line: int
    column: int
    key: str = ""  # the top-level property that holds it
    commented: bool = False  # inside %% %%: an edge in Obsidian, but never reported
    generated: bool = False  # inside a block that vault-kit wrote: never counts as inbound

    @property
    def target(self) -> str:
        """The path with any subpath."""
        return f"{self.path}#{self.subpath}" if self.subpath else self.path

    @property
    def label(self) -> str:
        """What a reader sees of it."""
        parts = (self.path, *self.subpath.split("#"))
        return self.display or " › ".join(part for part in parts if part.strip())

    def can_spell(self, path: str) -> bool:
        """Whether a link of this syntax can hold the path."""
        if self.syntax == "card":
            return True
        if self.syntax == "markdown":
            return "#" not in path and (":" not in path or path.startswith(("./", "../")))
        return not re.search(r"[#|]|\[\[|\]\]|\]$|^\[", path)


class Heading(NamedTuple):
    level: int
    text: str
    line: int


class Block(NamedTuple):
    """A leaf of the document, from `line` to `end` inclusive.

    An `item` is the first paragraph of a list item; `header` and `row` are the lines of a table; `comment`
    is a `%%` block over several lines.
    """

    kind: BlockKind
    line: int
    end: int
    quoted: bool = False  # inside a quote or a callout

    @property
    def is_prose(self) -> bool:
        return self.kind in PROSE_KINDS


class Task(NamedTuple):
    status: str  # the character between the brackets; anything but a space is done
    text: str
    line: int


class Field(NamedTuple):
    """An inline `key:: value`, with its value as text.

    One in a `task` belongs to the task, not the note. Dataview alone counts those in `code`, and takes a
    date after a `sign` such as 📅 for one.
    """

    key: str
    value: str
    line: int
    place: FieldPlace = "note"

    @property
    def is_written(self) -> bool:
        """Whether a reader would call it a field."""
        return self.place in ("note", "item", "task")


class Section(NamedTuple):
    """The stretch from one heading to the next of any level, from `line` to `end` inclusive."""

    heading: str  # "" before the first heading
    trail: tuple[str, ...]  # the headings above it, outermost first
    line: int
    end: int


class Problem(NamedTuple):
    """Something wrong with the file itself. Lint reports it under the rule of the same name."""

    kind: ProblemKind
    message: str
    line: int = 1
    column: int = 1

    @property
    def is_damage(self) -> bool:
        """Whether some of the note could not be read."""
        return self.kind in ("invalid-frontmatter", "unreadable-file")


class NoteInfo(NamedTuple):
    """The light part of a note, cheap to load for a whole vault."""

    path: str
    title: str  # the `title` property, else the file's name
    summary: str  # one line of plain text: `summary` or `description`, else the first prose
    properties: dict[str, Any]  # JSON values; dates stay the text that was written
    aliases: list[str]
    tags: list[str]  # without "#", once each, as first spelled
    modified: float  # seconds since the epoch
    digest: str  # of the file's bytes; keys the facts derived from them

    @property
    def description(self) -> str:
        """The summary, unless that is only a task, a field or an address."""
        return self.summary if stated_summary(self.properties) or is_description(self.summary) else ""

    @property
    def is_generated(self) -> bool:
        return bool(self.properties.get(GENERATED_PROPERTY))

    @property
    def is_drawing(self) -> bool:
        return _DRAWING_PROPERTY in self.properties


class Note(NamedTuple):
    """A parsed note or Canvas file.

    `text` is the whole file with LF line ends. For a Canvas it is the JSON with everything but the cards'
    text blanked, each card on its line of the file, so that lines mean the same in both.
    """

    path: str
    title: str
    summary: str
    properties: dict[str, Any]
    aliases: list[str]
    tags: list[str]
    text: str
    body_line: int  # the first line after the properties
    property_lines: dict[str, int]  # the line of each top-level key
    headings: list[Heading]
    blocks: list[Block]
    block_ids: dict[str, int]  # lower-case id, without "^", to its line
    tasks: list[Task]
    links: list[Link]  # in file order
    problems: list[Problem]
    fields: Sequence[Field] = ()

    @property
    def is_generated(self) -> bool:
        """Whether vault-kit wrote all of it."""
        return bool(self.properties.get(GENERATED_PROPERTY))

    @property
    def is_drawing(self) -> bool:
        return _DRAWING_PROPERTY in self.properties

    def lines(self) -> list[str]:
        """The file's lines: line N is at index N - 1."""
        return self.text.split("\n")

    def body(self) -> str:
        """The text after the properties."""
        parts = self.text.split("\n", self.body_line - 1)
        return parts[-1] if len(parts) == self.body_line else ""

    def generated_lines(self) -> set[int]:
        """The lines of the blocks that vault-kit wrote, with their markers."""
        if "<!-- vault-kit:" not in self.text:
            return set()
        lines = self.lines()
        html = ((b.line, lines[b.line - 1]) for b in self.blocks if b.kind == "html" and b.line <= len(lines))
        markers = [(n, marker) for n, line in html if (marker := Marker.read(line[line.find("<") :]))]
        return {line for begin, end in marked_stretches(markers) for line in range(begin, end + 1)}

    def prose(self, limit: int | None = None) -> str:
        """The paragraphs, headings, lists and tables that a person wrote; with `limit`, that many characters.

        Properties, code and all that `only_prose` cuts are left out. So are a drawing's data and a board's
        settings, which are comments.
        """
        lines, generated = self.lines(), self.generated_lines()
        kept: list[str] = []
        for kind, line, end, _ in self.blocks:
            if kind in PROSE_KINDS and line not in generated:
                kept += lines[line - 1 : end]
        return only_prose("\n".join(kept)[:limit])

    def sections(self) -> list[Section]:
        """The body, cut at every heading. A note has at least one section, which may be empty."""
        starts = [heading.line for heading in self.headings] + [self.text.count("\n") + 2]
        sections = []
        if not self.headings or (self.blocks and self.blocks[0].line < starts[0]):
            sections.append(Section("", (), self.body_line, starts[0] - 1))
        levels: list[int] = []
        trail: list[str] = []
        for (level, text, line), following in zip(self.headings, starts[1:], strict=True):
            while levels and levels[-1] >= level:
                del levels[-1], trail[-1]
            sections.append(Section(text, tuple(trail), line, following - 1))
            levels.append(level)
            trail.append(text)
        return sections


def empty_note(path: str, *problems: Problem) -> Note:
    """A note with nothing in it, such as one that could not be read."""
    return Note(path, name_of(path), "", {}, [], [], "", 1, {}, [], [], {}, [], [], list(problems))

"""One note's text in, a `Note` out."""

import re
from collections.abc import Iterable
from functools import partial

from indexer.errors import UnreadableError
from indexer.files import Positions, readable
from indexer.markdown import inline, limits
from indexer.markdown.fields import inline_fields
from indexer.markdown.line_syntax import HEADING_MARKS
from indexer.markdown.markers import Marker, marked_stretches
from indexer.markdown.model import PROSE_KINDS, Block, Heading, Link, Note, Task
from indexer.markdown.plain import found_summary, stated_summary
from indexer.markdown.properties import Properties, no_properties, read_properties
from indexer.markdown.simple_blocks import Leaf, leaves
from indexer.paths import is_canvas, name_of
from indexer.workers import Steps, finished

_MAYBE_TAG = re.compile(r"#[^\s#]")
_MAYBE_LINK = re.compile(r"\]\((?![a-z]++:)")
_CELL = re.compile(r"(?:[^|\\]++|\\.?)++")
_BLOCK_ID = re.compile(r"\^(?<![^\s\]>]\^)([A-Za-z0-9-]++)[ \t]*+$", re.MULTILINE)
_ATX = re.compile(HEADING_MARKS)
_TASK = re.compile(r"\[(.)\](?:[ \t]++(.*)|$)", re.MULTILINE)
_INDENTED_TASK = re.compile(rf"^[ \t>]*+(?:[-*+]|\d++[.)])[ \t]++{_TASK.pattern}", re.MULTILINE)
_new_block = partial(tuple.__new__, Block)  # in half the time of `Block(…)`
_new_link = partial(tuple.__new__, Link)


def parse_note(path: str, text: str) -> Note:
    """Parse a note or a Canvas file. Raises UnreadableError past a limit, or for a damaged Canvas."""
    return finished(parsing_note(path, text))


def parsing_note(path: str, text: str) -> Steps[Note]:
    """As `parse_note`, for one of many."""
    text = readable(text)
    canvas = is_canvas(path)
    if text.count("\n") + (text.count("\\n") if canvas else 0) > limits.NOTE_LINES:
        raise UnreadableError(f"it is over the limit of {limits.NOTE_LINES:,} lines")
    if canvas:
        from indexer.markdown.canvas import parse_canvas

        note = parse_canvas(path, text, lambda card: finished(_note(path, card, no_properties())))
        return note._replace(tags=_once_each(note.tags))
    yield
    properties = read_properties(text)
    yield
    note = yield from _note(path, text, properties)
    return note._replace(fields=fields) if (fields := inline_fields(note)) else note


def _note(path: str, text: str, properties: Properties) -> Steps[Note]:
    first = text.count("\n", 0, properties.body - 1) + 2 if properties.body else 1
    source = text[properties.body :]
    found = leaves(source)
    yield
    generated = _generated_lines(source, found) if "<!-- vault-kit:" in source else set()
    body = _Body(source, first, found, generated)
    yield
    by_a_person = (leaf for leaf in found if leaf.line not in generated)
    summary = stated_summary(properties.values) or found_summary(source, by_a_person)
    yield
    return Note(
        path=path,
        title=properties.title or name_of(path),
        summary=summary,
        properties=properties.values,
        aliases=list(dict.fromkeys(properties.aliases)),
        tags=_once_each(properties.tags + body.tags),
        text=text,
        body_line=first,
        property_lines=properties.lines,
        headings=body.headings,
        blocks=[_new_block((b.kind, b.line + first, b.end_line + first - 1, b.quoted)) for b in found],
        block_ids=body.block_ids,
        tasks=body.tasks,
        links=properties.links + body.links,
        problems=properties.problems,
    )


def _once_each(tags: Iterable[str]) -> list[str]:
    spellings: dict[str, str] = {}
    for tag in tags:
        spellings.setdefault(tag.lower(), tag)
    return list(spellings.values())


def _generated_lines(source: str, found: list[Leaf]) -> set[int]:
    """The lines that stand between a pair of vault-kit's markers."""
    html = (leaf for leaf in found if leaf.kind == "html")
    markers = [(leaf.line, marker) for leaf in html if (marker := Marker.read(source[leaf.start : leaf.end]))]
    return {line for begin, end in marked_stretches(markers) for line in range(begin, end)}


class _Body:
    """What the blocks of a note's body hold."""

    def __init__(self, source: str, first_line: int, found: list[Leaf], generated: set[int]) -> None:
        self.headings: list[Heading] = []
        self.block_ids: dict[str, int] = {}
        self.tasks: list[Task] = []
        self.links: list[Link] = []
        self.tags: list[str] = []
        self._source = source
        self._positions = Positions(source, first_line)
        self._comment_end = -1  # where a comment closes that opened within a line, in an earlier block
        self._generated = generated
        for leaf in found:
            kind, line, _, start, end, _, nested = leaf
            if kind in ("math", "comment"):  # what follows the closing mark on its line is prose
                start = source.index(source[start : start + 2], start + 2) + 2
                leaf = leaf._replace(start=start)
            elif kind not in PROSE_KINDS:
                continue
            text = source[start:end]
            if kind == "heading" and not nested:
                self.headings.append(Heading(*_heading(text), line + first_line))
            elif kind == "item" and "[" in text and _TASK.search(text):
                self._read_tasks(start, text)
            if "^" in text:
                self._read_block_ids(start, text)
            if _may_hold_something(text):
                self._scan(leaf)

    def _read_tasks(self, start: int, text: str) -> None:
        for match in filter(None, [_TASK.match(text), *_INDENTED_TASK.finditer(text)]):
            line, _ = self._positions.at(start + match.start())
            self.tasks.append(Task(match[1], (match[2] or "").strip(), line))

    def _read_block_ids(self, start: int, text: str) -> None:
        for match in _BLOCK_ID.finditer(text):
            at = match.start()
            if text[at - 1 : at] != ">" or inline.follows_quote_marks(text, at):
                self.block_ids.setdefault(match[1].lower(), self._positions.at(start + at)[0])

    def _scan(self, leaf: Leaf) -> None:
        generated = leaf.line in self._generated
        runs: Iterable[tuple[int, int]] = [(leaf.start, leaf.end)]
        if leaf.kind in ("header", "row"):  # a bare `|` ends a cell even inside a link, as in Obsidian
            runs = (cell.span() for cell in _CELL.finditer(self._source, leaf.start, leaf.end))
        for start, end in runs:
            found = inline.scan(self._source, start, end, start <= self._comment_end)
            if found.commented and self._comment_end < end:
                self._comment_end = self._source.find("%%", end)
            self.tags += found.tags
            inline.check_count(len(self.links) + len(found.links))
            for offset, link, commented in found.links:
                line, column = self._positions.at(offset)
                self.links.append(_new_link((*link[:6], line, column, "", commented, generated)))


def _may_hold_something(text: str) -> bool:
    """Whether there could be a link into the vault, a tag or the edge of a comment. Most blocks have none."""
    return (
        "[[" in text
        or ("]" in text and _MAYBE_LINK.search(text) is not None)
        or ("#" in text and _MAYBE_TAG.search(text) is not None)
        or ("%%" in text and text.count("%%") % 2 == 1)
    )


def _heading(text: str) -> tuple[int, str]:
    if atx := _ATX.match(text):
        title = text[atx.end() :].strip()
        unclosed = title.rstrip("#")
        return len(atx[1]), unclosed.strip() if not unclosed or unclosed[-1] in " \t" else title
    title, _, underline = text.rpartition("\n")
    return 1 if "=" in underline else 2, " ".join(title.split())

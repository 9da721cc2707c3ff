"""One note's text in, a `Note` out."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from indexer import inline, limits
from indexer.canvas import parse_canvas
from indexer.errors import UnreadableError
from indexer.markers import read_marker
from indexer.model import PROSE_KINDS, Block, Heading, Link, Note, Task
from indexer.paths import is_canvas, name_of
from indexer.plain import first_sentence, plain_text
from indexer.properties import read_properties
from indexer.simple_blocks import Leaf, leaves
from indexer.text import Positions, readable

_MAY_HOLD_SOMETHING = re.compile(r"\[\[|\]\((?!https?:)|#[^\s#]")  # a link into the vault, or a tag
_CELL = re.compile(r"(?:[^|\\]++|\\.?)++")
_BLOCK_ID = re.compile(r"(?:^|(?<=[\s\]]))\^([A-Za-z0-9-]++)[ \t]*+$", re.MULTILINE)
_ATX = re.compile(r"(#{1,6})(?:[ \t]++|\Z)")
_TASK = re.compile(r"\[(.)\](?:[ \t]++(.*)|$)", re.MULTILINE)
_INDENTED_TASK = re.compile(rf"^[ \t>]*+(?:[-*+]|\d++[.)])[ \t]++{_TASK.pattern}", re.MULTILINE)
_SUMMARY_LABEL = re.compile(r"(?:summary|tl;?dr|description|abstract)\s*:+\s*", re.IGNORECASE)
_ONLY_WEB_LINKS = re.compile(r"(?:<[^<>]*+>|!?\[[^\[\]]*+\]\(http[^()]*+\)|[\s|·]++)*+")  # badges, footers
_FIELD = re.compile(r"[^\W\d][\w -]{0,24}::?(?: |$)|https?://\S+$|#\S+(?: #\S+)*$")


def parse_note(path: str, text: str) -> Note:
    """Parse a note or a Canvas file. Raises UnreadableError past a limit, or for a damaged Canvas."""
    text = readable(text)
    if text.count("\n") > limits.NOTE_LINES:
        raise UnreadableError(f"it is over the limit of {limits.NOTE_LINES:,} lines")
    if is_canvas(path):
        return parse_canvas(path, text, lambda card: _Body(card, 1).as_note(path, card))
    properties = read_properties(text)
    body_line = text.count("\n", 0, properties.body - 1) + 2 if properties.body else 1
    note = _Body(text[properties.body :], body_line).as_note(path, text)
    return note._replace(
        title=properties.title or note.title,
        summary=_stated_summary(properties.values) or note.summary,
        properties=properties.values,
        aliases=list(dict.fromkeys(properties.aliases)),
        tags=_once_each([*properties.tags, *note.tags]),
        property_lines=properties.lines,
        links=properties.links + note.links,
        problems=properties.problems,
    )


def _once_each(tags: Iterable[str]) -> list[str]:
    spellings: dict[str, str] = {}
    for tag in tags:
        spellings.setdefault(tag.lower(), tag)
    return list(spellings.values())


def _stated_summary(properties: dict[str, Any]) -> str:
    stated = (value for key in ("summary", "description") if isinstance(value := properties.get(key), str))
    return next((first_sentence(plain_text(value[:2000])) for value in stated if value.strip()), "")


class _Body:
    """Collects what the blocks of a note's body hold."""

    def __init__(self, source: str, first_line: int) -> None:
        self._source = source
        self._first_line = first_line
        self._positions = Positions(source, first_line)
        self._leaves = leaves(source)
        self._headings: list[Heading] = []
        self._block_ids: dict[str, int] = {}
        self._tasks: list[Task] = []
        self._links: list[Link] = []
        self._tags: list[str] = []
        self._comment_end = -1  # where a comment closes that opened within a line, in an earlier block
        self._generated: set[int] = self._generated_lines() if "<!-- vault-kit:" in source else set()

    def as_note(self, path: str, text: str) -> Note:
        for leaf in self._leaves:
            if leaf.kind in PROSE_KINDS:
                self._read(leaf, self._source[leaf.start : leaf.end])
        first = self._first_line
        blocks = [Block(b.kind, b.line + first, b.end_line + first - 1, b.quoted) for b in self._leaves]
        return Note(
            path, name_of(path), self._summary(), {}, [], self._tags, text, first, {},
            self._headings, blocks, self._block_ids, self._tasks, self._links, [],
        )  # fmt: skip

    def _generated_lines(self) -> set[int]:
        """The first lines of the blocks that stand between a pair of vault-kit's markers."""
        lines: set[int] = set()
        opened: dict[str, int] = {}
        for leaf in self._leaves:
            if leaf.kind == "html" and (marker := read_marker(self._source[leaf.start : leaf.end])):
                edge, name = marker
                if edge == "begin":
                    opened[name] = leaf.line
                else:
                    lines.update(range(opened.pop(name, leaf.line), leaf.line))
        return lines

    def _read(self, leaf: Leaf, text: str) -> None:
        if leaf.kind == "heading" and not leaf.nested:
            self._headings.append(Heading(*_heading(text), leaf.line + self._first_line))
        if "^" in text:
            for match in _BLOCK_ID.finditer(text):
                self._block_ids.setdefault(
                    match[1].lower(), self._positions.at(leaf.start + match.start())[0]
                )
        if leaf.kind == "item" and "[" in text:
            for match in filter(None, [_TASK.match(text), *_INDENTED_TASK.finditer(text)]):
                line = self._positions.at(leaf.start + match.start())[0]
                self._tasks.append(Task(match[1], (match[2] or "").strip(), line))
        if _MAY_HOLD_SOMETHING.search(text) or text.count("%%") % 2:
            self._scan(leaf)

    def _scan(self, leaf: Leaf) -> None:
        generated = leaf.line in self._generated
        for start, end in self._runs(leaf):
            found = inline.scan(self._source, start, end, commented=start <= self._comment_end)
            if found.commented and self._comment_end < end:
                self._comment_end = self._source.find("%%", end)
            self._tags += found.tags
            for offset, link in found.links:
                line, column = self._positions.at(offset)
                self._links.append(Link._make((*link[:6], line, column, "", link.commented, generated)))

    def _runs(self, leaf: Leaf) -> Iterator[tuple[int, int]]:
        """A bare `|` ends a table cell even inside a link, as it does in Obsidian."""
        if leaf.kind in ("header", "row"):
            yield from (cell.span() for cell in _CELL.finditer(self._source, leaf.start, leaf.end))
        else:
            yield leaf.start, leaf.end

    def _summary(self) -> str:
        """The first real sentence; failing that, the first text of any kind."""
        fallback = ""
        prose = (b for b in self._leaves if b.kind in ("paragraph", "item") and b.line not in self._generated)
        for leaf, _ in zip(prose, range(12), strict=False):
            if fallback and leaf.kind == "item":
                continue
            raw = self._source[leaf.start : min(leaf.end, leaf.start + 2000)]
            if _ONLY_WEB_LINKS.fullmatch(raw) or (raw.startswith("%%") and raw.rstrip().endswith("%%")):
                continue
            text = plain_text(raw)
            if label := _SUMMARY_LABEL.match(text):
                return first_sentence(text[label.end() :]) or fallback
            if leaf.kind == "paragraph" and len(text) > 11 and not _FIELD.match(text):
                return first_sentence(text)
            fallback = fallback or first_sentence(text)
        return fallback


def _heading(text: str) -> tuple[int, str]:
    if atx := _ATX.match(text):
        title = text[atx.end() :].strip()
        unclosed = title.rstrip("#")
        return len(atx[1]), unclosed.strip() if not unclosed or unclosed[-1] in " \t" else title
    title, _, underline = text.rpartition("\n")
    return 1 if "=" in underline else 2, " ".join(title.split())

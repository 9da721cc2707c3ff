"""A note as excerpts: the pieces that a reviewer is shown, each made of statements."""

import re
import textwrap
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from indexer.files import digest_of
from indexer.language import split_sentences
from indexer.markdown import COMMENT, LIST_MARKER, Block, BlockKind, Note, plain_text, without_citations
from indexer.paths import name_of
from vault_kit.changes import find_secrets, redact

ExcerptKind = BlockKind | Literal["property"]
_EXCERPT = 420  # characters; a longer block is cut between its sentences
_STATEMENT = 1_200  # characters; a longer sentence or row is cut
_LISTING = 2_000  # characters; more code or HTML than this is data
_FIELD = re.compile(r"[^:.,]{1,40}:[:*]* ")
_MARKER = re.compile(f"^{LIST_MARKER}")


class ExcerptStatement(NamedTuple):
    """A sentence, a field, a property or a table's row."""

    line: int
    written: str  # its Markdown, on one line

    @property
    def quote(self) -> str:
        """What a reader sees."""
        return _as_seen(self.written)

    @property
    def mark(self) -> str:
        """A hash of its words, for a ledger."""
        return _hash(self.quote)


class Excerpt(NamedTuple):
    """A short block, or some sentences of a long one."""

    path: str
    line: int
    kind: ExcerptKind
    statements: tuple[ExcerptStatement, ...]
    heading: str = ""
    lead: str = ""  # what it cannot be read without: a row's header, or the item that it is nested in

    @property
    def text(self) -> str:
        return " ".join(statement.written for statement in self.statements)

    @property
    def mark(self) -> str:
        """A hash of its words and its note's name, for a ledger. It outlasts a move to another folder."""
        return _hash(f"{name_of(self.path)}\n{self.text}")


def excerpts_of(note: Note) -> list[Excerpt]:
    """In the note's order, without secrets, comments, generated blocks and the wiki's citations."""
    lines = _shown_lines(note)
    has_secrets = bool(find_secrets(note.text))

    def read(first: int, last: int) -> list[str]:
        text = "\n".join(lines[first - 1 : last])
        return (redact(text)[0] if has_secrets else text).split("\n")

    found: list[Excerpt] = []
    starts = sorted(note.property_lines.values())
    for line, following in zip(starts, [*starts[1:], note.body_line - 1], strict=False):
        found += _excerpts(
            note.path, "property", [ExcerptStatement(line, _joined(read(line, following - 1)))]
        )
    headings = {heading.line: heading.text for heading in note.headings}
    heading = header = ""
    parents: list[tuple[int, str]] = []
    for block in note.blocks:
        own = read(block.line, block.end)
        is_data = block.kind in ("code", "html", "math") and sum(map(len, own)) > _LISTING
        if block.kind == "comment" or is_data:
            continue
        if block.line in headings:
            heading = _joined(own).lstrip("# ")[:120]
        header = _joined(own)[:200] if block.kind == "header" else header
        indent = len(own[0]) - len(own[0].lstrip())
        parents = [parent for parent in parents if parent[0] < indent]
        lead = header if block.kind == "row" else parents[-1][1] if parents else ""
        if block.kind == "item":
            parents.append((indent, _joined(own)[:80]))
        found += _excerpts(note.path, block.kind, list(_statements(block, own)), heading, lead)
    return found


def _shown_lines(note: Note) -> list[str]:
    """Every line keeps its number."""
    text = without_citations(note.text)
    if "%%" in text or "<!--" in text:
        text = re.sub(COMMENT, lambda found: "\n" * found[0].count("\n"), text)
    generated = note.generated_lines()
    return ["" if number in generated else line for number, line in enumerate(text.split("\n"), 1)]


def _statements(block: Block, lines: list[str]) -> Iterator[ExcerptStatement]:
    if block.kind not in ("paragraph", "item"):
        yield ExcerptStatement(block.line, _joined(lines))
        return
    runs: list[list[ExcerptStatement]] = []
    for number, line in enumerate(lines, block.line):
        if text := _joined([line]):
            if not runs or (_FIELD.match(text) and _FIELD.match(runs[-1][0].written)):
                runs.append([])
            runs[-1].append(ExcerptStatement(number, text))
    for run in runs:
        whole = " ".join(line.written for line in run)
        marker = found[0] if (found := _MARKER.match(whole)) else ""  # "1. " ends no sentence
        at = end = place = 0
        sentences = split_sentences(whole[len(marker) :])
        for sentence in sentences:
            at = whole.find(sentence, at)
            while at >= end + len(run[place].written) + 1:
                end, place = end + len(run[place].written) + 1, place + 1
            yield ExcerptStatement(run[place].line, marker + sentence)
            at, marker = at + len(sentence), ""


def _excerpts(
    path: str, kind: ExcerptKind, statements: list[ExcerptStatement], heading: str = "", lead: str = ""
) -> Iterator[Excerpt]:
    group: list[ExcerptStatement] = []
    size = 0
    for line, written in statements:
        is_long = len(written) > _STATEMENT
        for piece in (
            textwrap.wrap(written, _STATEMENT, break_on_hyphens=False) if is_long else filter(None, [written])
        ):
            if group and size + len(piece) > _EXCERPT:
                yield Excerpt(path, group[0].line, kind, tuple(group), heading, lead)
                group, size = [], 0
            group.append(ExcerptStatement(line, piece))
            size += len(piece)
    if group:
        yield Excerpt(path, group[0].line, kind, tuple(group), heading, lead)


@lru_cache(maxsize=20_000)
def _as_seen(written: str) -> str:
    text = plain_text(_MARKER.sub("", written, 1)).replace("\\", "")
    return " | ".join(map(str.strip, text.strip("|").split("|"))) if text.startswith("|") else text


def _joined(lines: list[str]) -> str:
    return " ".join(word for line in lines for word in line.lstrip(" \t>").split())


def _hash(text: str) -> str:
    return digest_of(text.encode(errors="replace"))[:10]

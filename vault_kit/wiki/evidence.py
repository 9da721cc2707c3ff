"""A source's text: its sentences, whether it holds a quote, and under which heading."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from graph import heading_link_text
from indexer.language import split_sentences, split_words
from indexer.markdown import CALLOUT, Block, Note, code_blocks, plain_heading, plain_text, without_struck
from vault_kit.changes import redact
from vault_kit.review import Quotable
from vault_kit.wiki.statements import BETWEEN_QUOTES, Basis, read_statements

SentenceKind = Literal["paragraph", "item", "step", "aside", "row", "code"]
_SHINGLE = 5  # words


class SourceText:
    def __init__(self, note: Note) -> None:
        self.note = without_struck(note)

    def __contains__(self, quote: str) -> bool:
        return holds(self._whole, quote) or ("REDACTED" in quote and holds(self._redacted, quote))

    @property
    def is_blank(self) -> bool:
        """A source without text is still syncing, or damaged, so no statement is retired because of it."""
        return not self.note.body().strip()

    def heading_of(self, quote: str) -> str:
        """As it is written after `#`; "" where no heading can be linked to."""
        quote = quote.partition(BETWEEN_QUOTES)[0]
        heading = next((heading for heading, text in self._sections if quote in text), "") if quote else ""
        return "" if re.search(r"[\[\]`<]|%%", heading) else heading_link_text(heading)

    @cached_property
    def shingles(self) -> set[int]:
        return _shingles_of(self._whole.shown)

    @cached_property
    def _whole(self) -> Quotable:
        # A wiki page is quoted by what its statements say, without their escapes and citations.
        words = (statement.words for statement in read_statements(self.note.text))
        return Quotable("\n\n".join([self.note.body(), description_of(self.note), *words]))

    @cached_property
    def _redacted(self) -> Quotable:
        return Quotable(redact(self.note.body())[0])

    @cached_property
    def _sections(self) -> list[tuple[str, Quotable]]:
        lines = self.note.lines()
        title = self.note.headings[0] if self.note.headings and self.note.headings[0].level == 1 else None
        return [
            (
                "" if title and s.line == title.line else s.heading,
                Quotable("\n".join(lines[s.line - 1 : s.end])),
            )
            for s in self.note.sections()
        ]


def holds(text: Quotable, quoted: str) -> bool:
    """Whether it has a footnote's quote, or each of them."""
    return all(quote in text for quote in quoted.split(BETWEEN_QUOTES)) or quoted in text


def description_of(note: Note) -> str:
    """What the note's properties say that it is about."""
    stated = (note.properties.get(key) for key in ("summary", "description"))
    return next((plain_text(text[:2000]) for text in stated if isinstance(text, str) and text.strip()), "")


def _shingles_of(text: str) -> set[int]:
    """Runs of words, or of characters in a script without spaces."""
    words = split_words(text.casefold())
    return {hash(tuple(words[at : at + _SHINGLE])) for at in range(max(len(words) - _SHINGLE + 1, 1))}


_STEP = re.compile(r"[ \t>]*\d+[.)] ")
_LONGEST_BLOCK = 20_000  # characters; beyond that it is data, not prose


class Sentence(NamedTuple):
    text: str
    line: int  # where its block starts
    heading: str
    kind: SentenceKind
    place: int  # within its block, from 0
    written: str  # the Markdown of its block
    is_claim: bool = False  # a statement of the wiki, which has nothing to do with its neighbours


def sentences_of(note: Note, first: int = 1, last: int | None = None) -> Iterator[Sentence]:
    """The sentences of the blocks that touch these lines. A wiki statement comes without its citation."""
    lines = without_struck(note).lines()
    claims = read_statements(note.text)
    statements = {n: s for s in claims if not s.label for n in range(s.line, s.end + 1)}
    footnotes = {s.footnote_line for s in claims}
    headings = {heading.line: plain_heading(heading.text) for heading in note.headings}
    codes = {code.block: code.text for code in code_blocks(note)}
    heading = ""
    for block in note.blocks:
        heading = headings.get(block.line, heading)
        if block.end < first or block.line > (last or block.line) or block.line in footnotes:
            continue
        own = lines[block.line - 1 : block.end]
        if statement := statements.get(block.line):
            if statement.line == block.line and statement.citation and statement.basis is not Basis.CONFLICT:
                kind: SentenceKind = "paragraph" if statement.is_lead else "item"
                yield Sentence(statement.words, block.line, heading, kind, 0, own[0], is_claim=True)
        elif block.kind in ("paragraph", "item"):
            skipped = bool(re.match(CALLOUT, own[0]))
            written = "\n".join(own[skipped:])[:_LONGEST_BLOCK]
            for place, text in enumerate(split_sentences(plain_text(written))):
                yield Sentence(text, block.line + skipped, heading, _kind(block, own[0]), place, written)
        elif block.kind == "row":
            cells = plain_text(own[0].replace("\\|", "|")).strip("| ")
            yield Sentence(cells, block.line, heading, "row", 0, own[0])
        elif block.kind == "code":
            yield Sentence(" ".join(codes[block].split()), block.line, heading, "code", 0, "\n".join(own))


def is_paged(note: Note) -> bool:
    """Whether it is the text of a PDF, whose only headings are those of its pages."""
    return bool(note.headings) and all(re.fullmatch(r"Page \d+", heading.text) for heading in note.headings)


def _kind(block: Block, first_line: str) -> SentenceKind:
    if _STEP.match(first_line):
        return "step"
    return "aside" if block.quoted else "item" if block.kind == "item" else "paragraph"

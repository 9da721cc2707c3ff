"""The claims that vault-kit writes in a page. Each has an id that says who wrote it.

    A reviewer's own words, in prose, a list or a table.[^1] The next claim.[^2]

    [^1]: “The quote that supports them.” [[source#Heading|Title]] <!-- vk-s7a8b9c -->

A quote that speaks for itself, and a flag, is a line that ends with an Obsidian block id:

    - “A sentence taken as it stands.” ([[source#Heading|Title]]) ^vk-q4d5e6f
    - Words about a quote. ([[source#Heading|Title]]) ^vk-c7a8b9c
      > The quote.

The id holds a hash of the words. A claim whose words no longer fit its id was edited by a person, and is
theirs from then on.
"""

import re
from collections.abc import Iterator
from enum import StrEnum
from itertools import takewhile
from typing import Literal, NamedTuple, get_args

from indexer.files import digest_of
from indexer.markdown import FOOTNOTE_MARKER, LIST_MARKER, table_cells, wikilink
from vault_kit.changes import unescape

Attribution = Literal["verified", "self-reported", "contextual", "direct", "indirect"]
ATTRIBUTIONS = "|".join(get_args(Attribution))

BETWEEN_QUOTES = "” “"  # in a footnote that has several from one source
FLAG_OPENING, FLAG_CLOSING = "This page says “", "”, but the source disagrees:"


class Basis(StrEnum):
    """What a statement does for its page, and who found so."""

    SUPPORT = "s"  # a reviewer: the source supports the page
    MENTION = "m"  # a reviewer: the source only mentions the subject
    EXTRACT = "q"  # rules: the source is about the subject
    PASSING = "p"  # rules: it names the subject
    CONFLICT = "c"  # it disagrees with what the wiki said

    @property
    def by_rules(self) -> bool:
        return self in (Basis.EXTRACT, Basis.PASSING)

    @property
    def supports(self) -> bool:
        return self in (Basis.SUPPORT, Basis.EXTRACT)

    @property
    def strength(self) -> int:
        return "cpmqs".index(self)


class PageStatement(NamedTuple):
    """`text` and `quote` are Markdown, as they stand in the page."""

    basis: Basis
    text: str
    quote: str = ""  # "" when `text` is itself the quote, and for a lead
    citation: str = ""  # a wikilink
    is_lead: bool = False
    line: int = 0  # counted from 1, once it is read from a page
    written_hash: str = ""
    label: str = ""  # of its footnote, if it has one
    footnote_line: int = 0
    column: int = 0  # where its words start, if it has a footnote
    header: str = ""  # of the table that it is a row of
    attribution: str = ""

    @property
    def hash(self) -> str:
        """Of the words alone, so that it outlasts a new link or a note's move."""
        return digest_of(f"{unlinked(self.text)}\n{self.quote}{self.header}".encode())[:6]

    @property
    def id(self) -> str:
        """What a reviewer calls it."""
        return self.label or self.hash

    @property
    def is_edited(self) -> bool:
        return self.written_hash not in ("", self.hash)

    @property
    def end(self) -> int:
        return self.line + bool(self.quote and not self.label)

    @property
    def words(self) -> str:
        """What it says, as plain text."""
        text = unlinked(self.text)
        if self.header:
            cells = zip(table_cells(unlinked(self.header)), table_cells(text), strict=False)
            text = "; ".join(f"{name}: {cell}".removeprefix(": ") for name, cell in cells if cell)
        return unescape(text[1:-1] if self._is_verbatim else text)

    @property
    def quoted(self) -> str:
        """The source's words, as plain text; "" when it keeps none."""
        return unescape(self.quote) if self.quote else self.words if self._is_verbatim else ""

    @property
    def disputed(self) -> str:
        """Of a flag, what the page said; "" if a person has reworded it."""
        is_whole = self.words.startswith(FLAG_OPENING) and self.words.endswith(FLAG_CLOSING)
        return self.words[len(FLAG_OPENING) : -len(FLAG_CLOSING)] if is_whole else ""

    @property
    def source(self) -> str:
        """The link path of its citation."""
        return wikilink(self.citation).path if self.citation else ""

    def footnote(self) -> str:
        quote = f"“{self.quote}” " if self.quote else ""
        tier = f", {self.attribution}" if self.attribution else ""
        return f"[^{self.label}]: {quote}{self.citation}{tier} <!-- vk-{self.basis}{self.hash} -->"

    def lines(self) -> list[str]:
        cited = f" ({self.citation})" if self.citation else ""
        first = f"{'' if self.is_lead else '- '}{self.text}{cited} ^vk-{self.basis}{self.hash}"
        return [first, f"  > {self.quote}"] if self.quote else [first]

    @property
    def _is_verbatim(self) -> bool:
        return (
            not (self.quote or self.is_lead or self.label)
            and self.text.startswith("“")
            and self.text.endswith("”")
        )


_ID = re.compile(r" \^vk-([smqpc])([0-9a-f]{6})\s*$")
_CITATION = re.compile(r" \((\[\[[^\[\]]+\]\])\)$")
_LINK = re.compile(r"(?<!\\)\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]")
_FOOTNOTE = re.compile(
    rf"\[\^(\d+)\]: (?:“(.*)” )?(\[\[[^\[\]]+\]\])(?:, ({ATTRIBUTIONS}))?"
    rf" <!-- vk-([smqpc])([0-9a-f]{{6}}) -->\s*$"
)
MARKER = re.compile(FOOTNOTE_MARKER)
MARKERS = re.compile(f"(?:{FOOTNOTE_MARKER})+")
_SENTENCE_END = re.compile(r"[.!?…][)\]”’\"'*_=%]*(?=\s)|[。！？][）”」]*")
LINE_START = re.compile(rf"\s*(?:{LIST_MARKER})?")


def read_statements(text: str) -> list[PageStatement]:
    """In the order of the page. Words with two footnotes are two statements."""
    if "vk-" not in text:
        return []
    lines = text.split("\n")
    return sorted([*_with_block_ids(lines), *_with_footnotes(lines)], key=lambda s: (s.line, s.column))


def _with_footnotes(lines: list[str]) -> Iterator[PageStatement]:
    notes = {found[1]: (n, found) for n, line in enumerate(lines, 1) if (found := _FOOTNOTE.match(line))}
    for number, line in enumerate(lines, 1) if notes else ():
        if line.startswith("[^") or "[^" not in line:
            continue
        column = start.end() if (start := LINE_START.match(line)) else 0
        above = takewhile(lambda row: row.startswith("|"), (lines[n] for n in range(number - 1, -1, -1)))
        header = ["", *above][-1]
        for markers in MARKERS.finditer(line):
            words = line[column : markers.start()]
            for at, note in (notes[label] for label in MARKER.findall(markers[0]) if label in notes):
                label, quote, citation, tier, basis, hash = note.groups("")
                statement = PageStatement(
                    Basis(basis), unpadded(words) if header else words.strip(), quote, citation, not quote,
                    number, hash, label, at, column, unpadded(header), tier,
                )  # fmt: skip
                yield statement if header or not statement.is_edited else _past_insertion(statement, words)
            column = markers.end()


def _past_insertion(statement: PageStatement, words: str) -> PageStatement:
    """Whole sentences that a person has put before a claim are no edit of it."""
    starts = (end.end() for end in _SENTENCE_END.finditer(words))
    rests = (statement._replace(text=words[at:].strip(), column=statement.column + at) for at in starts)
    return next((rest for rest in rests if not rest.is_edited), statement)


def unpadded(row: str) -> str:
    """Obsidian pads a table's cells whenever the cursor has been in it, which is no edit."""
    return f"| {' | '.join(table_cells(row))}" if row else ""


def _with_block_ids(lines: list[str]) -> list[PageStatement]:
    statements = []
    for number, line in enumerate(lines, 1):
        if id := _ID.search(line[-40:]):
            words = line[: len(line) - len(id[0])]
            is_item = words.startswith(("- ", "* ", "+ "))
            words = words[2:] if is_item else words
            cited = _CITATION.search(words)
            below = lines[number] if is_item and number < len(lines) else ""
            statements.append(
                PageStatement(
                    basis=Basis(id[1]),
                    text=words[: cited.start()] if cited else words,
                    quote=below[4:].rstrip() if below.startswith("  > ") else "",
                    citation=cited[1] if cited else "",
                    is_lead=not is_item,
                    line=number,
                    written_hash=id[2],
                )
            )
    return statements


def unlinked(text: str) -> str:
    """Each link as its label. Not `plain_text`: the stored ids are hashes of this, so it must not change."""
    return _LINK.sub(r"\1", text)

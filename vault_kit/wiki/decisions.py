"""What a reviewer decides about a source, and how the sections that it writes are read.

Readings last 30 days. {{keeps every reading for 30 days}} A claim of the page, reworded.[^3]
- It has 9,000 users. {{self-reported: we have 9,000 users}}
- The port is 3306. {{against 2: listens on port 3306}}
"""

import re
from itertools import pairwise
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct, field

from indexer.markdown import table_cells
from vault_kit.review import UNLISTED, Decision
from vault_kit.wiki.statements import ATTRIBUTIONS, LINE_START

Title = Annotated[str, Meta(max_length=120)]
Words = Annotated[str, Meta(max_length=600)]
Quote = Annotated[str, Meta(max_length=1000, description="Copied from the evidence, word for word.")]


class DraftSection(Struct, kw_only=True, forbid_unknown_fields=True):
    heading: Title
    text: Annotated[str, Meta(max_length=20_000)]  # in the form shown above


Sections = Annotated[list[DraftSection], Meta(max_length=12)]


class Takeaway(Struct, kw_only=True, forbid_unknown_fields=True):
    """One bullet. This is how `rules` answers, which has no prose to write."""

    quote: Quote
    text: Words = ""  # empty if the quote says it


class PatchClaim(Takeaway, kw_only=True, forbid_unknown_fields=True):
    section: Title = ""
    contradicts: Words = ""  # words on the page that it disagrees with


class Patch(Struct, kw_only=True, forbid_unknown_fields=True):
    title: Title
    path: Annotated[str, Meta(max_length=500), UNLISTED] = ""
    type: Title = "concept"
    summary: Words = ""
    supports: bool = True
    sections: Sections = []
    claims: Annotated[list[PatchClaim], Meta(max_length=20), UNLISTED] = []
    retract: Annotated[list[Title], Meta(max_length=50)] = []
    related: Annotated[list[Words], Meta(max_length=10)] = []  # each as "Title" or "Title — how it relates"
    aliases: Annotated[list[Title], Meta(max_length=5)] = []
    tags: Annotated[list[Title], Meta(max_length=5)] = []
    domain: Annotated[Title, UNLISTED] = ""
    properties: Annotated[list[Title], Meta(max_length=10)] = []  # each as "key: value"


class Compiled(Decision, kw_only=True, forbid_unknown_fields=True):
    summary: Words = ""
    sections: Sections = field(default_factory=list)
    properties: Annotated[list[Title], Meta(max_length=10)] = field(default_factory=list)
    takeaways: Annotated[list[Takeaway], Meta(max_length=7), UNLISTED] = field(default_factory=list)
    pages: Annotated[list[Patch], Meta(max_length=15)] = field(default_factory=list)


_ONE = r"\{\{(.+?)\}\}(?!\})|\[\^(\w+)\]"
_EVIDENCE = re.compile(rf"(?P<all>(?:(?:{_ONE}) ?)+)(?P<stop>[.,;:!?。]*)")
_MARKS = re.compile(rf"\s*(?:against (?:\[?\^?(\w+)\]?|[\"“'](.+?)[\"”']): ?)?(?:({ATTRIBUTIONS}): ?)?(.*)")
_RULE = re.compile(r"\|[-:| ]+$")
_LONGEST_CLAIM, _LONGEST_QUOTE = 700, 1000


class Support(NamedTuple):
    quote: str = ""  # from the source
    held: str = ""  # or the id of a claim on the page, whose quote it takes over
    attribution: str = ""
    against: str = ""  # the id of the claim that it disagrees with,
    disputed: str = ""  # or the words on the page, if they have none


class DraftClaim(NamedTuple):
    text: str
    supports: list[Support]
    introduces: bool = False  # a list or a table, whose first quote it borrows


class DraftLine(NamedTuple):
    """Without claims, it is an empty line or the head of a table."""

    start: str  # a list's marker, or the whole of a line without claims
    claims: list[DraftClaim]
    header: str = ""  # of the table that it is a row of


class ParsedSection(NamedTuple):
    lines: list[DraftLine]
    faults: list[str]

    @property
    def claims(self) -> list[DraftClaim]:
        return [claim for line in self.lines for claim in line.claims]


def read_draft(text: str) -> ParsedSection:
    draft, header = ParsedSection([], []), ""
    lines = [line.rstrip() for line in text.strip("\n").splitlines()]
    for line, below in zip(lines, [*lines[1:], ""], strict=False):
        header = header if line.startswith("|") else ""
        if line.startswith("|") and not header and _RULE.match(below):
            header = line
            draft.lines.extend([DraftLine("", []), DraftLine(line, [], header)])
        elif not line:
            draft.lines.append(DraftLine("", []))
        elif re.match(r"\s*(?:#+ |```|~~~|>)" if header else r"\s*(?:#+ |```|~~~|>|\|)", line):
            draft.faults.append(f'"{line[:60]}": write only prose, lists, and tables with a header')
        elif not header:
            draft.lines.append(_prose(line, draft.faults))
        elif not _RULE.match(line):
            draft.lines.append(_row(line, header, draft.faults))
    claims = draft.claims
    for claim, following in reversed(list(pairwise([*claims, DraftClaim("", [])]))):
        if claim.introduces:
            claim.supports.extend(
                support._replace(against="", disputed="") for support in following.supports[:1]
            )
            if not claim.supports:
                draft.faults.append(f'"{claim.text[:60]}" introduces nothing that has a {{{{quote}}}}')
        if len(claim.text) > _LONGEST_CLAIM or any(len(s.quote) > _LONGEST_QUOTE for s in claim.supports):
            draft.faults.append(f'"{claim.text[:60]}" is too long for one claim or one quote; split it')
    return draft


def _prose(line: str, faults: list[str]) -> DraftLine:
    done = start.end() if (start := LINE_START.match(line)) else 0
    marker = re.sub(r"[*+]", "-", line[:done]) if line[:done].strip() else ""
    claims = []
    for found in _EVIDENCE.finditer(line):
        words = line[done : found.start()].strip()
        claims.append(DraftClaim(words + found["stop"], _supports(found["all"])))
        faults += [] if words else [f'"{found[0][:60]}" follows no words']
        done = found.end()
    if (rest := line[done:].strip()).rstrip("*").endswith((":", "：")):
        claims.append(DraftClaim(rest, [], introduces=True))
    elif rest:
        faults.append(f'"{rest[:60]}" has no {{{{quote}}}} after it')
    return DraftLine(marker, claims)


def _row(line: str, header: str, faults: list[str]) -> DraftLine:
    """A row is one claim, wherever its quotes stand."""
    cells = table_cells(re.sub(_ONE, "", line))
    width = len(table_cells(header))
    if not (supports := _supports(line)):
        faults.append(f'the row "{line[:60]}" has no {{{{quote}}}}')
    if any(cells[width:]):
        faults.append(f'the row "{line[:60]}" has more cells than its header')
    return DraftLine("", [DraftClaim(" | ".join([*cells, *[""] * width][:width]), supports)], header)


def _supports(text: str) -> list[Support]:
    supports = []
    for quote, held in re.findall(_ONE, text):
        marks = _MARKS.match(quote)
        against, disputed, attribution, words = marks.groups("") if marks else ("", "", "", quote)
        supports.append(Support(words.strip(), held, attribution, against, disputed))
    return supports

"""A reviewer's sections: checked against the source and the page, and written with their footnotes."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from indexer.markdown import table_cells
from vault_kit.changes import unescape
from vault_kit.review import Grounding, comparable
from vault_kit.wiki import citations
from vault_kit.wiki.conflicts import flag
from vault_kit.wiki.decisions import DraftClaim, DraftLine, DraftSection, Support, read_draft
from vault_kit.wiki.evidence import SourceText
from vault_kit.wiki.page import WikiPage
from vault_kit.wiki.statements import (
    BETWEEN_QUOTES,
    LINE_START,
    MARKER,
    Basis,
    PageStatement,
    unlinked,
    unpadded,
)
from vault_kit.wiki.workspace import Wiki

Held = Mapping[str, PageStatement]


def claims_of(page: WikiPage) -> dict[str, PageStatement]:
    """The claims that a reviewer may reword or retract, by id: the tool's, as it wrote them."""
    own = (s for s in page.statements() if s.quoted and page.is_ours(s) and s.basis is not Basis.CONFLICT)
    return {statement.id: statement for statement in own}


def shown_to_reviewer(page: WikiPage) -> str:
    """The page's body without quotes and citations. Only the claims that may be changed have a marker."""
    lines, held = list[str | None](page.text.split("\n")), claims_of(page)
    for statement in page.statements():
        if statement.label:
            lines[statement.footnote_line - 1] = None
        else:
            marker = f"[^{statement.id}]" if statement.id in held else ""
            lines[statement.line - 1 : statement.end] = [
                f"{'' if statement.is_lead else '- '}{statement.text}{marker}",
                *[None] * (statement.end - statement.line),
            ]
    body = "\n".join(line for line in lines[page.note().body_line - 1 :] if line is not None)
    body = re.sub(f"(?m)^{MARKER.pattern}: ", "Footnote: ", body)  # a person's
    return unlinked(MARKER.sub(lambda marker: marker[0] if marker[1] in held else "", body)).strip()


def check_sections(
    ground: Grounding,
    field: str,
    sections: Sequence[DraftSection],
    held: Held,
    also: str,
    page: SourceText | None = None,
) -> None:
    for number, section in enumerate(sections):
        where = f"{field}[{number}]"
        ground.prose(f"{where}.heading", section.heading, also=also)
        draft = read_draft(section.text)
        if not section.heading.strip("# "):
            ground.reject(f"{where}.heading", "is empty")
        for fault in draft.faults:
            ground.reject(f"{where}.text", fault)
        for words in (support.disputed for claim in draft.claims for support in claim.supports):
            if words and words not in (page or ()):
                ground.reject(f"{where}.text", f'"{words[:60]}" is not on the page; copy it word for word')
        under = section.heading
        for line in draft.lines:
            ground.prose(f"{where}.text", line.start if line.header else "", also=also)
            for claim in line.claims:
                _check_claim(ground, f"{where}.text", claim, held, also, f"{under}. {line.header}")
                under = f"{section.heading}. {claim.text}" if claim.introduces else under


def _check_claim(ground: Grounding, field: str, claim: DraftClaim, held: Held, also: str, under: str) -> None:
    named = (id for support in claim.supports for id in (support.held, support.against) if id)
    if unknown := [id for id in named if id not in held]:
        ground.reject(field, f"[^{unknown[0]}] marks no claim on this page that may be changed")
        return
    earlier = [held[support.held] for support in claim.supports if support.held]
    quotes = [support.quote for support in claim.supports if not support.held]
    if claim.introduces:  # it speaks for all that follows, and not for the quote that it borrows
        ground.claim(field, claim.text, [], also + "".join(f"\n{s.words}" for s in held.values()))
    elif quotes or all(comparable(claim.text) != comparable(old.words) for old in earlier):
        ground.claim(
            field, claim.text, quotes, also, "\n\n".join(f"{s.words}\n\n{s.quoted}" for s in earlier), under
        )


def write_section(
    wiki: Wiki, page: WikiPage, source: str, basis: Basis, section: DraftSection, held: Held
) -> None:
    """Add the section's text. It replaces the claims whose markers it has; all else stays."""
    draft = read_draft(section.text)
    supports = [support for claim in draft.claims for support in claim.supports]
    replaced = _standing(page, (held[support.held] for support in supports if support.held))
    writer = _Writer(wiki, page, source, basis, held, replaced)
    heading = citations.safe(section.heading.strip("# "))
    places = _places(page, draft.lines, held, page.in_lasting_blocks(heading, replaced))
    for old, drafted in places.items():
        if not (lines := writer.lines(drafted)):
            continue
        if old:
            page.add_beside(_standing(page, [old])[0], lines)
        else:
            near = _standing(page, [s for s in replaced if s not in places] or replaced[-1:])
            page.add_lines(heading, lines, after=near[0].line if near else 0)
    labels = {(statement.label, statement.hash) for statement in replaced}
    page.remove([statement for statement in page.statements() if (statement.label, statement.hash) in labels])
    for support in (support for support in supports if support.against or support.disputed):
        flag(wiki, page, source, support.quote, support.disputed or held[support.against].words)


def _places(
    page: WikiPage, draft: Sequence[DraftLine], held: Held, among_others: Sequence[PageStatement]
) -> dict[PageStatement | None, list[DraftLine]]:
    """The draft's lines by the claim whose place they take; None has those that make blocks of their own.

    A claim that stands among others is reworded where it is, so that no paragraph, list or table is torn.
    """
    written = page.text.split("\n")
    free = {(old.label, old.hash): old for old in among_others}
    places: dict[PageStatement | None, list[DraftLine]] = {}
    place, is_introduced = None, False
    for line in draft:
        if not (line.claims and (line.start or line.header)):  # only a row or an item follows the one above
            place, is_introduced = None, is_introduced and not line.claims
        is_introduced = is_introduced or any(claim.introduces for claim in line.claims)
        named = (held[support.held] for claim in line.claims for support in claim.supports if support.held)
        for old in filter(None, [free.pop((claim.label, claim.hash), None) for claim in named][::-1]):
            if not is_introduced and _form(line.header or line.start) == _form(
                old.header or written[old.line - 1]
            ):
                place = old
        places.setdefault(place, []).append(line)
    return places


def _form(line: str) -> tuple[list[str], bool]:
    """A table's columns, and whether it is an item of a list."""
    start = LINE_START.match(line)
    return _safe_cells(unescape(line)) if line.startswith("|") else [], bool(start and start[0].strip())


def retract(wiki: Wiki, page: WikiPage, claims: Iterable[PageStatement]) -> None:
    gone = _standing(page, claims)
    wiki.take_back(page, [*gone, *page.flags_on(gone)])
    wiki.run.count("claims retracted", len(gone))


def _standing(page: WikiPage, claims: Iterable[PageStatement]) -> list[PageStatement]:
    """These claims where they stand now."""
    wanted = {(claim.label, claim.hash) for claim in claims}
    return [s for s in page.statements() if (s.label, s.hash) in wanted and not s.is_edited]


def _joined(supports: Sequence[Support]) -> Iterator[Support]:
    """Quotes that are known in the same way share a footnote, so that a claim has one marker."""
    for (held, attribution), alike in groupby(supports, key=lambda s: (s.held, s.attribution)):
        yield Support(BETWEEN_QUOTES.join(dict.fromkeys(s.quote for s in alike)), held, attribution)


def _safe_cells(row: str) -> list[str]:
    return [citations.safe(cell).replace("|", "\\|") for cell in table_cells(row)]


class _Writer:
    """Turns a draft's lines into a page's, and adds their footnotes to it."""

    def __init__(
        self, wiki: Wiki, page: WikiPage, source: str, basis: Basis, held: Held, replaced: list[PageStatement]
    ) -> None:
        self._wiki, self._page, self._source, self._basis, self._held = wiki, page, source, basis, held
        standing = [statement for statement in page.statements() if statement not in replaced]
        self._hashes = {statement.hash for statement in standing}
        self._ours = {statement.quoted for statement in page.statements() if not statement.is_edited}
        self._linked = "".join(statement.text for statement in standing)

    def lines(self, draft: Sequence[DraftLine]) -> list[str]:
        lines: list[str] = []
        head: list[str] = []  # of a table, until it has a row
        for line in draft:
            cells = _safe_cells(line.header)
            header = f"| {' | '.join(cells)}" if line.header else ""
            text = " ".join(filter(None, (self._claim(claim, header) for claim in line.claims)))
            if header and not line.claims:
                head = [f"{header} |", "|" + "---|" * len(cells)]
            elif text and header:
                lines, head = [*lines, *head, f"{text} |"], []
            elif text:
                is_apart = lines and lines[-1].startswith(("|", "- ")) and not line.start
                lines += [""] * bool(is_apart) + [line.start + text]
            elif not line.claims and lines and lines[-1]:
                lines.append("")
        return lines[:-1] if lines and not lines[-1] else lines

    def _claim(self, claim: DraftClaim, header: str) -> str:
        wiki, page = self._wiki, self._page
        if header:
            text = "| " + " | ".join(_safe_cells(f"|{claim.text}|"))
        else:
            text = citations.as_prose(citations.linked(wiki, page, claim.text, self._linked))
        markers = ""
        for support in _joined(claim.supports):
            if support.held:
                old = self._held[support.held]
                quote = old.quote or citations.safe(old.quoted, code=False)
                new = PageStatement(old.basis, text, quote, old.citation, attribution=old.attribution)
            elif support.quote in wiki.evidence(self._source):  # it may have changed while the pack waited
                quote, citation = citations.quotation(wiki, self._source, support.quote)
                new = PageStatement(self._basis, text, quote, citation, attribution=support.attribution)
            else:
                continue
            new = new._replace(text=unpadded(text) if header else text, header=header)
            is_theirs = new.quoted not in self._ours and wiki.records.was_written(page, new)
            if support.held or not (is_theirs or new.hash in self._hashes):
                self._ours.add(new.quoted)
                wiki.records.mark(page, new, written=True)
                markers += page.cite(new)
        self._linked += text if markers else ""
        return markers and text + markers

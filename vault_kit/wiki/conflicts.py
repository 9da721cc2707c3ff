"""Claims that disagree with the wiki: flagged on arrival, settled in a dream, and shown with answers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import TYPE_CHECKING

from indexer.markdown import Note, plain_text
from lint.claims import Dispute, Side, compare_statements
from vault_kit.changes import one_line, redact
from vault_kit.checks import check_text, context_of, ranked_pairs, sure_pairs
from vault_kit.review import Candidate, Quotable, comparable
from vault_kit.wiki import citations
from vault_kit.wiki.confidence import is_settled
from vault_kit.wiki.evidence import sentences_of
from vault_kit.wiki.page import CONFLICTS, WikiPage, is_superseded, type_of
from vault_kit.wiki.statements import (
    BETWEEN_QUOTES,
    FLAG_CLOSING,
    FLAG_OPENING,
    Basis,
    PageStatement,
    read_statements,
    unlinked,
)
from vault_kit.wiki.workspace import Wiki, is_linkable

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot

POINTER = "Sources have disagreed: see "
FLAGGED = "flag-"  # opens the id of a candidate that stands for a flag on a page
_MOST_RAISED = 20  # in one dream


def flag(wiki: Wiki, page: WikiPage, source: str, quote: str, disputed: str) -> None:
    """Note on the page that `quote` from the source disagrees with its words `disputed`."""
    text = f"{FLAG_OPENING}{one_line(disputed)}{FLAG_CLOSING}"
    statement = citations.claim(wiki, page, Basis.CONFLICT, source, quote, text)
    if citations.add(wiki, page, [(CONFLICTS, statement)]):
        wiki.list_under(page, "sources", source)
        wiki.run.count("conflicts")
        wiki.run.note(f"conflict in {page.path}: “{one_line(disputed, 80)}” against “{one_line(quote, 80)}”")


def flag_conflicts(wiki: Wiki, source: str, text: str) -> None:
    """Flag what lint is sure that the text contradicts on any page. A suspicion is for a reviewer."""
    directory = wiki.directory
    if not any(path in wiki.infos for path in directory.properties):
        return
    for dispute in check_text(wiki.vault, f"\n{text}", source):
        mine, *theirs = dispute.sides
        on_pages = [side for side in theirs if _makes_claims(wiki, side.path)]
        if dispute.sure and mine.quote in wiki.evidence(source):
            for side in [side for side in on_pages if directory.has_subject(side.path)] or on_pages:
                page = wiki.open(side.path)
                if words := _standing_words(wiki, page, source, side.quote):
                    flag(wiki, page, source, mine.quote, words)


def _makes_claims(wiki: Wiki, path: str) -> bool:
    properties = wiki.directory.properties.get(path)
    return properties is not None and type_of(properties) != "contradiction"


def _standing_words(wiki: Wiki, page: WikiPage, source: str, quote: str) -> str:
    """The page's words, unless they have gone or came from this very source, which has since changed."""
    if statement := _saying(page, quote):
        is_own = wiki.source_of(page, statement) == source
        return "" if is_own or statement.basis is Basis.CONFLICT else statement.words
    return quote if quote in Quotable(page.text) else ""


def _closest(quoted: str, words: str) -> str:
    """Of a footnote's quotes, the one that has most of these words."""
    wanted = set(comparable(words).split())
    return max(quoted.split(BETWEEN_QUOTES), key=lambda quote: len(wanted & set(comparable(quote).split())))


def _saying(page: WikiPage, quote: str) -> PageStatement | None:
    """The statement that holds these words, a claim rather than a flag that repeats it."""
    wanted = comparable(quote)
    for statement in sorted(page.statements(), key=lambda statement: statement.basis is Basis.CONFLICT):
        cells = statement.header and unlinked(statement.text).strip("| ")
        versions = map(comparable, (statement.words, statement.quoted, cells))
        if any(said and (said in wanted or wanted in said) for said in versions):
            return statement
    return None


def open_conflicts(wiki: Wiki) -> list[Candidate]:
    """Flagged claims and what lint finds among the pages, unless a contradiction page has them already."""
    directory = wiki.directory
    pages = [path for path in directory.properties if _makes_claims(wiki, path)]
    written = [wiki.open(path) for path in directory.of_type("contradiction")]
    known = [{comparable(statement.quoted) for statement in page.statements()} for page in written]
    ids = {str(page.properties.get("conflict_id")) for page in written}
    candidates = [candidate for path in pages for candidate in _flagged(wiki, wiki.open(path))]
    if wiki.run.reviewer.name == "rules":
        candidates = [candidate for candidate in candidates if _is_certain(wiki, candidate)]
    schema = wiki.config.paths.wiki_schema
    on_disk = [path for path in pages if path in wiki.infos]
    pairs = sure_pairs if wiki.run.reviewer.name == "rules" else ranked_pairs
    for dispute in pairs(context_of(wiki.vault, on_disk, _MOST_RAISED)) if on_disk else ():
        if not any(s.quote.startswith((FLAG_OPENING, POINTER)) or s.path == schema for s in dispute.sides):
            candidates += _candidate(wiki, dispute)
    fresh = []
    for candidate in candidates:
        quotes = {comparable(quote) for _, quote in sides_of(candidate)}
        if candidate.id not in ids and len(quotes) > 1 and not any(_are_among(quotes, old) for old in known):
            if wiki.run.reviewer.name == "rules":  # which may also be asked to answer another's pack
                candidate.data["certain"] = True
            fresh.append(candidate)
            known.append(quotes)
    return fresh


def _are_among(quotes: set[str], others: set[str]) -> bool:
    """One page may quote a whole sentence, and another only some words of it."""
    return all(any(old and (old in quote or quote in old) for old in others) for quote in quotes)


def _is_certain(wiki: Wiki, flagged: Candidate) -> bool:
    source, quote = sides_of(flagged)[-1]
    disputes = (dispute for dispute in check_text(wiki.vault, f"\n{quote}", source) if dispute.sure)
    return any(side.path in flagged.related for dispute in disputes for side in dispute.sides)


def sides_of(candidate: Candidate) -> list[tuple[str, str]]:
    """The source and the quote of each side."""
    return list(zip(candidate.data["sources"], candidate.text.split("\n"), strict=True))


def dispute_of(candidate: Candidate) -> Dispute:
    """The candidate as lint's dispute, which quotes the pages and not their sources."""
    sides = tuple(Side(*side) for side in candidate.data["on_pages"])
    return Dispute(candidate.id, candidate.title, sides, sure=True, score=1.0)


def _flagged(wiki: Wiki, page: WikiPage) -> Iterator[Candidate]:
    for statement in page.statements():
        source = wiki.source_of(page, statement)
        if statement.basis is Basis.CONFLICT and source and (said := statement.disputed):
            difference = compare_statements(said, statement.quoted).difference or page.title
            sides = (Side(page.path, 1, said, "old", ""), Side(source, 1, statement.quoted, "new", ""))
            yield from _candidate(wiki, Dispute(f"{FLAGGED}{statement.hash}", difference, sides, True, 1.0))


def _at_its_source(wiki: Wiki, side: Side) -> Side | None:
    """A claim of the wiki is quoted from the source that it cites. None if it can be quoted from nowhere."""
    if type_of(wiki.directory.properties.get(side.path, {})) == "contradiction" or not is_linkable(side.path):
        return None
    if side.path in wiki.directory.properties:
        statement = _saying(wiki.open(side.path), side.quote)
        source = statement and wiki.resolve(statement.source, side.path)
        if statement and source and (quote := statement.quoted or statement.words) in wiki.evidence(source):
            return side._replace(path=source, quote=_closest(quote, side.quote))
    return side if side.quote in wiki.evidence(side.path) else None


def _origin(wiki: Wiki, side: Side) -> str:
    """The source that the words rest on, even if they have no quote from it; else their own note."""
    if side.path not in wiki.directory.properties:
        return side.path
    page = wiki.open(side.path)
    statement = _saying(page, side.quote)
    return (statement and not statement.is_edited and wiki.source_of(page, statement)) or side.path


def _candidate(wiki: Wiki, dispute: Dispute) -> list[Candidate]:
    """None, unless each side can be quoted. Two sentences of one source need more than a suspicion."""
    sides = [side for side in (_at_its_source(wiki, side) for side in dispute.sides) if side]
    if len(sides) < len(dispute.sides) or not (dispute.sure or len({_origin(wiki, s) for s in sides}) > 1):
        return []
    subject, has_values, _ = dispute.difference.partition(": ")
    pages = [side.path for side in dispute.sides if side.path in wiki.directory.properties]
    on_pages = [list(side._replace(quote=redact(side.quote)[0])) for side in dispute.sides]
    return [
        Candidate(
            id=dispute.id,
            title=subject if has_values or not pages else wiki.title(pages[0]),
            text="\n".join(one_line(side.quote) for side in sides),
            data={"sources": [side.path for side in sides], "on_pages": on_pages},
            related=list(dict.fromkeys(pages)),
        )
    ]


_CALLOUT = re.compile(r"(?i)[ \t]*>[ \t]*\[!(?:contradiction|conflict)\][+-]?")


def recorded_conflicts(vault: Snapshot, paths: set[str]) -> Iterator[tuple[Side, ...]]:
    """The sides of each verdict, and of the flags and contradiction pages at or beside these notes."""
    yield from (dispute.sides for dispute in context_of(vault).confirmed())
    linking = {edge.source for path in paths for edge in vault.graph.backlinks(path)}
    linked = {edge.target for path in paths for edge in vault.graph.outgoing(path) if edge.target}
    pages = (p for p in linking | linked | paths if vault.config.is_wiki_page(p) and not vault.is_hidden(p))
    for page in vault.catalog.notes(sorted(pages)):
        if is_superseded(page.properties) or (
            type_of(page.properties) == "contradiction" and is_settled(page.properties)
        ):
            continue
        cited = [statement for statement in read_statements(page.text) if statement.citation]
        if type_of(page.properties) == "contradiction":
            yield tuple(_at_source(vault, page, statement) for statement in cited)
        for flag in (statement for statement in cited if statement.basis is Basis.CONFLICT):
            if standing := _sentence_saying(page, flag.disputed):
                yield standing, _at_source(vault, page, flag)


def conflict_callouts(note: Note, line: int) -> Iterator[Side]:
    """Those in the section of this line. A person or an agent wrote both sides into each."""
    lines = note.lines()
    for section in (s for s in note.sections() if s.line <= line <= s.end):
        for at in range(section.line - 1, min(section.end, len(lines))):
            if opening := _CALLOUT.match(lines[at]):
                body = takewhile(lambda text: text.lstrip().startswith(">"), lines[at + 1 :])
                said = [lines[at][opening.end() :], *(text.lstrip("> \t") for text in body)]
                yield Side(note.path, at + 1, "\n".join(filter(None, map(plain_text, said))).strip())


def repeats(text: str, side: Side) -> bool:
    """Whether the text holds the side's words."""
    return bool(words := comparable(side.quote).rstrip(".")) and words in comparable(text)


def _at_source(vault: Snapshot, page: Note, statement: PageStatement) -> Side:
    """Where the source has the quote; else where the page does."""
    quote = statement.quoted or statement.words
    path = vault.graph.resolve(statement.source, page.path)
    source = vault.catalog.note(path) if path and not vault.is_hidden(path) else None
    return (source and _sentence_saying(source, quote)) or Side(page.path, statement.line, quote)


def _sentence_saying(note: Note, quote: str) -> Side | None:
    side = Side(note.path, 0, quote)
    found = (s for s in sentences_of(note) if repeats(s.text, side) or repeats(s.written, side))
    return next((side._replace(line=sentence.line) for sentence in found), None)

"""How far a page can be trusted. It is computed from what the page cites, and no reviewer can state it."""

from __future__ import annotations

import datetime
import re
from typing import TYPE_CHECKING, Any, Literal

from indexer.language import end_of_period, parse_date
from indexer.markdown import is_address, page_names
from vault_kit.review import comparable
from vault_kit.settings import LintSettings
from vault_kit.wiki.page import WikiPage, is_superseded, stated_confidence, status_of, type_of
from vault_kit.wiki.statements import BETWEEN_QUOTES, Basis

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot
    from vault_kit.wiki.workspace import Wiki

Confidence = Literal["low", "medium", "high"]
Mark = Literal["superseded", "stale"]
_COPY = 0.5  # of the shorter source's wording, found in the longer
_ORIGINS = ("source", "sources", "url", "origin")


def is_fresh(vault: Snapshot, properties: dict[str, Any]) -> bool:
    confirmed = parse_date(properties.get("last_confirmed"))
    return confirmed is not None and not is_old(vault, confirmed)


def is_old(vault: Snapshot, day: datetime.date) -> bool:
    return (vault.today - day).days > vault.config.get(LintSettings).confirm_days


def marks_of(vault: Snapshot, path: str, properties: dict[str, object]) -> tuple[Mark, ...]:
    """A page is stale 90 days after it was last confirmed; any note, past its own `staleness`."""
    keys = ("last_confirmed", vault.config.formats.updated, "captured")
    day = next(filter(None, (parse_date(properties.get(key)) for key in keys)), None)
    end = day and end_of_period(day, properties.get("staleness"))
    is_page = vault.config.is_wiki_page(path) or "last_confirmed" in properties
    is_stale = vault.today > end if end else bool(day and is_page and is_old(vault, day))
    marks: dict[Mark, bool] = {"superseded": is_superseded(properties), "stale": is_stale}
    return tuple(mark for mark, applies in marks.items() if applies)


def confidence_of(wiki: Wiki, page: WikiPage) -> Confidence:
    statements = page.statements()
    if status_of(page.properties) == "stub" or is_superseded(page.properties) or _is_disputed(wiki, page):
        return "low"
    cited = {wiki.source_of(page, statement) or statement.source for statement in statements}
    # Sources that someone listed by hand can keep a page's grade, but never raise it to high.
    listed = [wiki.resolve(name, page.path) or name for name in page.named("sources")]
    by_hand = [source for source in listed if source not in cited]
    stated = stated_confidence(page.properties)
    vouching = reviewed_sources(wiki, page) + (by_hand if stated == "high" else [])
    can_be_high = is_fresh(wiki.vault, page.properties) and "question" not in page.properties
    if can_be_high and has_two_independent(wiki, page, vouching):
        return "high"
    if any(statement.basis.supports for statement in statements):
        return "medium"
    is_hand_kept = "reviewer" not in page.properties
    return "medium" if (by_hand or is_hand_kept) and stated != "low" else "low"


def reviewed_sources(wiki: Wiki, page: WikiPage) -> list[str]:
    """The sources that a reviewer found to support the page, other than pages of the wiki."""
    sources = (wiki.source_of(page, s) for s in page.statements() if s.basis is Basis.SUPPORT)
    return [s for s in dict.fromkeys(sources) if s and not wiki.config.is_wiki_page(s)]


def has_two_independent(wiki: Wiki, page: WikiPage, sources: list[str]) -> bool:
    """Sources that are linked by copying or by origin, however indirectly, are one source."""
    if len(sources) < 2:
        return False
    quotes: dict[str | None, set[str]] = {}
    for statement in page.statements():
        if statement.quoted:
            source = wiki.source_of(page, statement)
            quotes.setdefault(source, set()).update(map(comparable, statement.quoted.split(BETWEEN_QUOTES)))
    family, others = sources[:1], sources[1:]
    for member in family:
        mine = quotes.get(member, set())
        for other in list(others):
            theirs = quotes.get(other, set())
            if (mine and theirs and (mine <= theirs or theirs <= mine)) or _are_one(wiki, member, other):
                family.append(other)
                others.remove(other)
    return bool(others)


def _are_one(wiki: Wiki, one: str, other: str) -> bool:
    if _origins(wiki, one) & _origins(wiki, other):
        return True
    if not all(wiki.resolve(path) == path and wiki.evidence(path).note.text for path in (one, other)):
        return False
    mine, theirs = wiki.evidence(one).shingles, wiki.evidence(other).shingles
    return len(mine & theirs) >= _COPY * min(len(mine), len(theirs))


def _origins(wiki: Wiki, source: str) -> set[str]:
    """The source, and whatever it says that it was taken from."""
    if wiki.resolve(source) != source:
        return {_address(source)}
    summary = wiki.directory.properties.get(wiki.source_pages.get(source, ""), {})
    properties = wiki.evidence(source).note.properties
    names = page_names([summary.get("origin"), *(properties.get(key) for key in _ORIGINS)])
    found = (_address(name) if is_address(name) else wiki.resolve(name, source) for name in names)
    return {source, *filter(None, found)}


def _address(url: str) -> str:
    return re.sub(r"^\w+://(?:www\.)?|[?&]utm_[^&#]*|#.*", "", url.lower()).rstrip("/")


def _is_disputed(wiki: Wiki, page: WikiPage) -> bool:
    if page.type == "contradiction" or any(s.basis is Basis.CONFLICT for s in page.statements()):
        return True
    related = (
        wiki.directory.properties.get(p, {}) for p in wiki.targets(page.path, page.properties, "related")
    )
    return any(type_of(other) == "contradiction" and not is_settled(other) for other in related)


def is_settled(contradiction: dict[str, Any]) -> bool:
    return status_of(contradiction) in ("resolved", "archived") or is_superseded(contradiction)

"""Search a vault. The indexer ranks; this adds each result's zone and address."""

from collections.abc import Callable
from typing import TYPE_CHECKING, get_args

from indexer.errors import VaultError
from indexer.files import page_of
from indexer.paths import link_key
from indexer.search import Ranking, Search, Sort
from vault_kit.search.corpus import corpus_of
from vault_kit.search.results import Hit, PassageHit, SearchResults

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot

Within = Callable[[str], bool] | None


def search(
    vault: "Snapshot",
    query: str,
    *,
    limit: int = 10,
    mode: str | None = None,
    plain: bool = False,
    require_all: bool = False,
    explain: bool = False,
    sort: Sort = "relevance",
    within: Within = None,
) -> SearchResults:
    """The best notes for a query, each at its best section."""
    if sort not in get_args(Sort):
        raise VaultError(f"there is no order '{sort}'. Use one of {', '.join(get_args(Sort))}.")
    run = Search(corpus_of(vault, mode), query, plain=plain, require_all=require_all, within=within)
    return _results(vault, query, run.best_notes(limit, explain, sort))


def similar(vault: "Snapshot", path: str, *, limit: int = 10, mode: str | None = None) -> SearchResults:
    """The notes most like the one at `path`."""
    from indexer.search import similar_notes
    from vault_kit.snapshot import INDEX_NAME

    note = vault.catalog.note(path)
    if note is None:
        raise VaultError(f"{path} is not a note, so it has no text to compare. Name a note or a canvas.")
    corpus = corpus_of(vault, mode)
    # An index or a log quotes every page, and so resembles them all.
    indexes = filter(vault.conventions.is_entry_point, corpus.catalog.files_named(link_key(INDEX_NAME)))
    left_out = {path, *indexes, *filter(vault.conventions.is_listing, corpus.ids)}
    left_out.update(filter(vault.conventions.is_template, corpus.ids))
    return _results(vault, path, similar_notes(corpus, note, left_out, limit))


def matching_paths(vault: "Snapshot", query: str) -> set[str]:
    """Every file with all of a query's words that passes its filters, unranked. Notices are warnings."""
    found, notices = Search(corpus_of(vault, "keyword"), query, require_all=True).paths()
    for notice in notices:
        vault.observer.warn(notice)
    return found


def passages(
    vault: "Snapshot",
    question: str,
    *,
    limit: int = 20,
    per_note: int = 3,
    mode: str | None = None,
    within: Within = None,
) -> list[PassageHit]:
    """The best passages for plain text, at most `per_note` from each note."""
    found = Search(corpus_of(vault, mode), question, plain=True, within=within).best_passages(limit, per_note)
    return [PassageHit(*passage, zone=vault.config.zone(passage.path)) for passage in found]


def _results(vault: "Snapshot", query: str, ranking: Ranking) -> SearchResults:
    hits = [
        Hit(
            path=path,
            title=title,
            heading=snippet.heading,
            line=snippet.line,
            score=score,
            snippet=snippet.text,
            zone=vault.config.zone(path),
            uri=vault.uri(path, snippet.heading),
            highlights=snippet.highlights,
            explanation=explanation,
            page=page_of(path, snippet.heading),
        )
        for path, title, score, snippet, explanation in ranking.matches
    ]
    return SearchResults(query, ranking.total, hits, ranking.notices)

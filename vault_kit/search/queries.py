"""Search a vault. The indexer ranks; this gives it the hidden files, priors, zones and links."""

from collections.abc import Callable, Collection
from functools import partial
from typing import TYPE_CHECKING, get_args

from indexer.errors import VaultError
from indexer.files import page_of
from indexer.markdown import NoteInfo
from indexer.paths import is_inside, link_key, normalise
from indexer.search import Corpus, Hybrid, Ranking, Search, Sort
from vault_kit.search.results import Hit, PassageHit, SearchResults
from vault_kit.settings import SearchSettings

if TYPE_CHECKING:
    from indexer.messages import Observer
    from indexer.search import Judge
    from vault_kit.snapshot import Snapshot

_ZONES = ("human", "machine", "evidence")
_CHAT_FOLDERS = ("/conversations/", "/conversation-summaries/")
# What someone wrote or distilled comes before the raw material for it, and before what it replaced.
_EVIDENCE = 0.7
_SUPERSEDED = 0.5


def corpus_of(vault: "Snapshot", mode: str | None) -> Corpus:
    """The vault's notes, for one search. With no `mode`, the vault's setting decides."""
    return Corpus(
        vault.catalog,
        vault.text_index,
        hidden=vault.hidden_paths(),
        priors=partial(_priors, vault),
        is_chat=partial(_is_chat, vault.config.paths.sources),
        supplier=partial(_supply, vault),
        file_of=vault.cache.file_of,
        today=vault.today,
        hybrid=_hybrid(vault, mode),
    )


def _priors(vault: "Snapshot", info: NoteInfo) -> dict[str, float]:
    factors = {"evidence": _EVIDENCE} if vault.config.zone(info.path) == "evidence" else {}
    if info.properties.get("superseded_by") or str(info.properties.get("status")).lower() == "superseded":
        factors["superseded"] = _SUPERSEDED
    return factors


def _is_chat(sources: str, path: str) -> bool:
    return bool(sources) and any(folder in path for folder in _CHAT_FOLDERS) and is_inside(path, sources)


def _supply(vault: "Snapshot", operator: str, argument: str) -> tuple[Collection[str], list[str]]:
    """The paths for `zone:`, `links-to:` or `linked-from:`, and a notice if the argument means nothing."""
    if operator == "zone":
        if argument.lower() not in _ZONES:
            return (), [f"there is no zone '{argument}'; the zones are {', '.join(_ZONES)}"]
        return {path for path in vault.catalog.paths() if vault.config.zone(path) == argument.lower()}, []
    try:
        path = vault.find(argument)
    except VaultError as error:
        unwritten = _linking_to_unwritten(vault, argument) if operator == "links-to" else set()
        return unwritten, [] if unwritten else [f"{operator}: {error}"]
    if operator == "links-to":
        return {edge.source for edge in vault.graph.backlinks(path)}, []
    return {edge.target for edge in vault.graph.outgoing(path) if edge.target and edge.target != path}, []


def _linking_to_unwritten(vault: "Snapshot", name: str) -> set[str]:
    links = vault.catalog.links_named(link_key(normalise(name).removeprefix("[[").removesuffix("]]")))
    return {source for source, link in links if vault.graph.resolve(link.path, source) is None}


def _hybrid(vault: "Snapshot", mode: str | None) -> Hybrid | None:
    if mode not in (None, "keyword", "hybrid"):
        raise VaultError(f"there is no search mode '{mode}'. Use keyword or hybrid.")
    settings = vault.config.get(SearchSettings)
    if (mode or settings.mode) != "hybrid":
        return None
    if not _has_extra():
        from indexer.extras import MissingExtraError

        raise MissingExtraError("Hybrid search", "semantic")
    return Hybrid(settings.model, vault.folder, vault.derived, vault.observer, vault.graph)


def best_mode(vault: "Snapshot") -> str:
    """The mode in the settings; else hybrid, if that needs nothing installed or downloaded."""
    from indexer.search import has_model

    settings = vault.config.get(SearchSettings)
    if settings.mode:
        return settings.mode
    return "hybrid" if has_model(settings.model, vault.folder, vault.derived) and _has_extra() else "keyword"


def judge_for(vault: "Snapshot", text: str) -> "Judge | None":
    """The models that judge answers, if they are there, are wanted, and know the language of the text."""
    from indexer.search import has_judge

    if not (vault.config.get(SearchSettings).judge and has_judge() and _has_extra()):
        return None
    from indexer.search import Judge, is_english

    return Judge() if is_english(text) else None


def lacks_judge(vault: "Snapshot") -> bool:
    """Whether the models that judge answers are wanted, and not there."""
    from indexer.search import has_judge

    return vault.config.get(SearchSettings).judge and not (has_judge() and _has_extra())


def get_judge(observer: "Observer") -> None:
    """Download the models that judge answers."""
    from indexer.extras import MissingExtraError

    if not _has_extra("onnx", "safetensors"):
        raise MissingExtraError("Judging answers with models", "semantic")
    from indexer.search import download_judge

    download_judge(observer)


def _has_extra(*more: str) -> bool:
    from importlib.util import find_spec

    return all(map(find_spec, ("numpy", "onnxruntime", "tokenizers", "huggingface_hub", *more)))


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


def matching_paths(vault: "Snapshot", query: str, warn: Callable[[str], None] | None = None) -> set[str]:
    """Every file with all of a query's words that passes its filters, unranked. Notices are warnings."""
    found, notices = Search(corpus_of(vault, "keyword"), query, require_all=True).paths()
    for notice in notices:
        (warn or vault.observer.warn)(notice)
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

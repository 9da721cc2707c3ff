"""The operations that only read. Each answers from the snapshot as it is, and respects its confinement."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from indexer.errors import VaultError
from indexer.files import kind_of

if TYPE_CHECKING:
    from graph import Measure, Ranked
    from indexer.search import Sort
    from lint.findings import Finding
    from vault_kit.search import SearchResults
    from vault_kit.settings import Mode
    from vault_kit.snapshot import Snapshot
    from vault_kit.views import NoteLinks, NoteView, TagCount


def search_notes(
    vault: Snapshot,
    query: str,
    *,
    limit: int = 10,
    mode: Mode | None = None,
    plain: bool = False,
    require_all: bool = False,
    explain: bool = False,
    sort: Sort = "relevance",
    within: Callable[[str], bool] | None = None,
) -> SearchResults:
    from vault_kit.search import search

    found = search(
        vault,
        query,
        limit=_checked(limit),
        mode=mode,
        plain=plain,
        require_all=require_all,
        explain=explain,
        sort=sort,
        within=within,
    )
    # A notice, such as a corrected spelling, may quote any note of the index.
    return found._replace(notices=([] if vault.outside() else found.notices) + vault.unread_notice())


def similar_notes(vault: Snapshot, note: str, *, limit: int = 10, mode: Mode | None = None) -> SearchResults:
    from vault_kit.search import similar

    return similar(vault, vault.find(note), limit=_checked(limit), mode=mode)


def show_note(vault: Snapshot, note: str, part: str = "") -> NoteView:
    """`part` is a heading or a `^block`, and takes the place of one that follows a `#` in `note`."""
    from vault_kit.views import note_view

    path, subpath = vault.find_part(note)
    if path in vault.cache.waiting and not vault.cache.read_attachments([path]):
        raise VaultError(f"{path} cannot be read now; `vk index` says why")
    if kind_of(path).name == "PDF":
        subpath = subpath.replace("page=", "Page ")
    return note_view(vault.catalog, path, part or subpath)


def links_of(vault: Snapshot, note: str, *, mentions: bool = False) -> NoteLinks:
    from vault_kit.views import unlinked_mentions

    found = links_at(vault, vault.find(note, unread=True))
    if mentions:
        return found._replace(mentions=unlinked_mentions(vault.catalog, found.path, vault.is_hidden))
    return found


def links_at(vault: Snapshot, path: str) -> NoteLinks:
    """As `links_of`, for a path that is known to exist."""
    from vault_kit.views import note_links

    found = note_links(vault.graph, path)
    if not (outside := vault.outside()):
        return found
    return found._replace(
        outgoing=[link._replace(target=None) if link.target in outside else link for link in found.outgoing],
        backlinks=[link for link in found.backlinks if link.path not in outside],
    )


def list_tags(vault: Snapshot) -> list[TagCount]:
    from vault_kit.views import tag_counts

    return tag_counts(info for path, info in vault.catalog.infos().items() if not vault.is_hidden(path))


def rank_notes(vault: Snapshot, *, by: Measure = "inbound", limit: int | None = None) -> list[Ranked]:
    from graph import rank

    if by not in ("inbound", "pagerank"):
        raise VaultError(f"notes cannot be ranked by '{by}'. Use inbound or pagerank.")
    ranked = rank(vault.graph, (path for path in vault.graph.edges if not vault.is_hidden(path)), by)
    return ranked if limit is None else ranked[: _checked(limit)]


def lint_notes(
    vault: Snapshot,
    paths: Iterable[str] = (),
    *,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    limit: int = 50,
) -> list[Finding]:
    from vault_kit.checks import lint

    # Lint must know the names under `exclude`, or it would call the links to them broken.
    checked = vault.with_unread_names() if vault.is_confined and vault.config.exclude else vault
    found = lint(checked, paths, select=select, ignore=ignore, limit=_checked(limit))
    if not vault.is_confined:
        return found
    unnamed = vault.outside() | checked.graph.unread
    return [f for f in found if unnamed.isdisjoint([f.path, *(place.path for place in f.related)])]


def _checked(limit: int) -> int:
    if limit < 0:
        raise VaultError(f"the limit cannot be {limit}. Use 0 or more.")
    return limit

"""`Vault`: the public API."""

from __future__ import annotations

import datetime
import os
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Literal, Self

from indexer.errors import VaultError
from vault_kit.service import (
    links_of,
    lint_notes,
    list_tags,
    rank_notes,
    search_notes,
    show_note,
    similar_notes,
)
from vault_kit.snapshot import Snapshot

if TYPE_CHECKING:
    from pathlib import Path

    from graph import Measure, Ranked
    from graph.queries import Language
    from indexer.cache import Changes
    from indexer.messages import Observer
    from lint.findings import Finding
    from vault_kit.search import SearchResults
    from vault_kit.views import NoteLinks, NoteView, QueryResult, TagCount, TaskState, VaultTask

Named = str | os.PathLike[str]  # a note by its path, link, name or alias


class Vault:
    """A vault. Each method sees its current files. `snapshot` and `observer` are not public.

    `workers=True` parses large changes on every core, which needs the `if __name__ == "__main__"` guard.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        today: datetime.date | str | None = None,
        workers: bool = False,
        observer: Observer | None = None,
    ) -> None:
        self.snapshot = Snapshot(path, today=today, workers=workers, observer=observer)

    def __repr__(self) -> str:
        return f"Vault({self.snapshot.folder!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def root(self) -> Path:
        """The vault's real path."""
        return self.snapshot.root

    def refresh(self, *, rebuild: bool = False) -> Changes:
        """Bring the cache up to date with the files."""
        return self.snapshot.refresh(rebuild=rebuild)

    def read_attachments(self) -> int:
        """Index the text of the attachments that are still unread, and say how many that were."""
        return self._refreshed().cache.read_attachments()

    def close(self) -> None:
        """Let go of the cache's files. The vault opens them again if it is used again."""
        self.snapshot.close()

    def search(
        self,
        query: str,
        *,
        limit: int = 10,
        mode: Literal["keyword", "hybrid"] | None = None,
        plain: bool = False,
        require_all: bool = False,
        explain: bool = False,
        sort: Literal["relevance", "modified", "created", "name"] = "relevance",
        within: Callable[[str], bool] | None = None,
        refresh: bool = True,
    ) -> SearchResults:
        """The best notes for `query`, each with its best section. `within` tests which paths may be found."""
        if refresh:
            self.refresh()
        else:
            self.snapshot.cache.reopen()
        search = partial(
            search_notes,
            self.snapshot,
            query,
            limit=limit,
            mode=mode,
            plain=plain,
            require_all=require_all,
            explain=explain,
            sort=sort,
            within=within,
        )
        found = search()
        return search() if refresh and not found.total and self.snapshot.catch_up() else found

    def similar(
        self, note: Named, *, limit: int = 10, mode: Literal["keyword", "hybrid"] | None = None
    ) -> SearchResults:
        """The notes most like `note`."""
        return similar_notes(self._refreshed(), os.fspath(note), limit=limit, mode=mode)

    def show(self, note: Named, *, render: bool = False) -> NoteView:
        """A note, or with `note#Heading` or `note#^block` one part of it. `render` runs its queries."""
        shown = show_note(self._refreshed(), os.fspath(note))
        if not render:
            return shown
        from vault_kit.service import rendered

        return rendered(self.snapshot, shown)

    def query(
        self, query: Named, *, language: Language | None = None, this: Named = "", view: str = ""
    ) -> QueryResult:
        """The result of a Bases, Dataview or Tasks query, of a `.base` file, or of a note's first query."""
        from graph.queries import QueryFailure, Result
        from vault_kit.service import NoteAnswers, run_text
        from vault_kit.views import QueryResult

        text = os.fspath(query)
        notices: list[str] = []
        found = run_text(
            self._refreshed(), text, language=language, this=os.fspath(this), view=view, warn=notices.append
        )
        blocks = (
            [o for q, o in found.answers if q.form != "inline"] if isinstance(found, NoteAnswers) else [found]
        )
        if blocks and isinstance(blocks[0], Result):
            return QueryResult.of(blocks[0])._replace(notices=tuple(notices))
        if blocks and isinstance(blocks[0], QueryFailure):
            raise blocks[0]
        raise VaultError(f"{text} holds no query. For inline expressions, use show(render=True).")

    def tasks(self, query: str = "", *, due: str = "", state: TaskState = "open") -> list[VaultTask]:
        """The tasks, soonest due first. `query` is any search, and `due` its kind of dates: `<today`."""
        from vault_kit.service import list_tasks

        return list_tasks(self._refreshed(), query, due=due, state=state)

    def links(self, note: Named, *, mentions: bool = False) -> NoteLinks:
        """A note's outgoing links and backlinks, and on request its unlinked mentions."""
        return links_of(self._refreshed(), os.fspath(note), mentions=mentions)

    def tags(self) -> list[TagCount]:
        """Every tag with the number of notes that carry it, most used first."""
        return list_tags(self._refreshed())

    def rank(self, *, by: Measure = "inbound", limit: int | None = None) -> list[Ranked]:
        """The notes, most linked first."""
        return rank_notes(self._refreshed(), by=by, limit=limit)

    def lint(
        self,
        paths: Named | Iterable[Named] = (),
        *,
        select: Iterable[str] = (),
        ignore: Iterable[str] = (),
        limit: int = 50,
    ) -> list[Finding]:
        """What is wrong in these notes and folders, or in all.

        `select` and `ignore` take rules and groups. `limit` caps the ranked `possible-contradiction` list.
        """
        named = [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
        return lint_notes(self._refreshed(), named, select=select, ignore=ignore, limit=limit)

    def _refreshed(self) -> Snapshot:
        self.refresh()
        return self.snapshot

"""What the site may show of one state of the vault, and what it has worked out about that state."""

import os
import secrets
import threading
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any, TypeVar

from graph.network import Network
from indexer.errors import VaultError
from indexer.model import NoteInfo
from indexer.paths import folder_of
from indexer.text import readable
from lint.findings import Finding
from vault_kit import linting, searching
from vault_kit.graphing.selection import Selection, select
from vault_kit.naming import UnknownNoteError
from vault_kit.searching.results import SearchResults
from vault_kit.vault import Vault
from vault_kit.views import NoteLinks, TagCount, note_links, tag_counts

T = TypeVar("T")
_REMEMBERED_SEARCHES = 512


class Site:
    """A new one replaces it after each change, and has a new `version`."""

    def __init__(self, vault: Vault) -> None:
        self.vault = vault
        self.name = readable(vault.root.name)
        self.version = secrets.token_hex(6)
        self.catalog = vault.catalog
        self.hidden = vault.hidden_paths()
        paths = self.catalog.paths()
        # The index follows symbolic links wherever they lead. The site never leaves the vault.
        real_folder = lru_cache(None)(os.path.realpath)
        self.withheld = frozenset(path for path in paths if self._real_file(path, real_folder) is None)
        self.files = frozenset(paths) - self.withheld
        self.search = lru_cache(_REMEMBERED_SEARCHES)(self._search)
        self._kept: dict[str, Any] = {}
        self._slow_work = threading.RLock()

    def real_file(self, path: str) -> str:
        """Where a served file is on disk, checked now: it may have become a link since the last scan."""
        file = self._real_file(path, os.path.realpath) if path in self.files else None
        if file is None or not os.path.isfile(file):
            raise UnknownNoteError(f"there is no file '{path}'")
        return file

    def _real_file(self, path: str, real_folder: Callable[[str], str]) -> str | None:
        folder, name = os.path.split(self.vault.cache.file_of(path))
        file = os.path.join(real_folder(folder), name)
        file = os.path.realpath(file) if os.path.islink(file) else file
        root = os.path.join(self.vault.root, "")
        return file if file.startswith(root) and f"{os.sep}." not in file[len(root) - 1 :] else None

    def find(self, name: str) -> str:
        """The served file that a path, a link's text or an alias means."""
        if name in self.files:
            return name
        path = self.resolve(name, "") if name else None
        if found := path or next((p for p in self.catalog.named(name) if p in self.files), None):
            return found
        raise UnknownNoteError(f"there is no note '{name}'")

    def resolve(self, linkpath: str, source: str) -> str | None:
        target = self.vault.graph.resolve(linkpath, source)
        return target if target in self.files else None

    def links(self, path: str) -> NoteLinks:
        links = note_links(self.vault.graph, path)
        return links._replace(
            outgoing=[
                out if out.target in self.files else out._replace(target=None) for out in links.outgoing
            ],
            backlinks=[link for link in links.backlinks if link.path in self.files],
        )

    def _search(self, query: str, limit: int) -> SearchResults:
        within = self.files.__contains__ if self.withheld else None
        found = searching.search(self.vault, query, limit=limit, mode="keyword", within=within)
        # The index may have taken in a file since this site was made, and a notice may quote any note.
        hits = [hit for hit in found.results if hit.path in self.files]
        return found._replace(results=hits, notices=[] if self.withheld else found.notices)

    @cached_property
    def notes(self) -> dict[str, NoteInfo]:
        """The notes that are listed. Hidden ones are still shown to whoever follows a link to them."""
        unlisted = self.hidden | self.withheld
        return {path: info for path, info in self.catalog.infos().items() if path not in unlisted}

    @cached_property
    def tags(self) -> list[TagCount]:
        return tag_counts(self.notes.values())

    def folder(self, folder: str) -> tuple[dict[str, int], list[str]]:
        """The folders in it, with how many files each holds, and its own files."""
        prefix = f"{folder}/" if folder else ""
        below = sorted((path for path in self.files - self.hidden if path.startswith(prefix)), key=str.lower)
        if folder and not below:
            raise UnknownNoteError(f"there is no folder '{folder}'")
        folders: dict[str, int] = {}
        for path in below:
            name, slash, _ = path[len(prefix) :].partition("/")
            if slash:
                folders[prefix + name] = folders.get(prefix + name, 0) + 1
        return folders, [path for path in below if folder_of(path) == folder]

    def kept(self, name: str, compute: Callable[[], T]) -> T:
        """Work that takes seconds on a large vault is done once, however many ask at the same time."""
        if name not in self._kept:
            with self._slow_work:
                if name not in self._kept:
                    self._kept[name] = compute()
        value: T = self._kept[name]
        return value

    def network(self) -> Network:
        return self.kept("network", lambda: select(self.vault, Selection(), self.withheld))

    def findings(self) -> list[Finding]:
        def shown(finding: Finding) -> bool:
            return self.withheld.isdisjoint([finding.path, *(place.path for place in finding.related)])

        return self.kept("findings", lambda: list(filter(shown, linting.lint(self.vault))))


class LiveSite:
    """Keeps `site` current while the vault changes."""

    def __init__(self, vault: Vault) -> None:
        vault.refresh()
        self.site = Site(vault)
        self._stop = threading.Event()
        self._watcher = threading.Thread(target=self._watch, name="vk-watch", daemon=True)

    def __enter__(self) -> "LiveSite":
        self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._watcher.join()

    def refresh(self) -> None:
        vault = self.site.vault
        vault.refresh()
        if vault.catalog is not self.site.catalog or vault.hidden_paths() != self.site.hidden:
            self.site = Site(vault)

    def _watch(self) -> None:
        from vault_kit.watching import changes_in

        vault = self.site.vault
        while not self._stop.is_set():
            try:
                for _ in changes_in(vault.root, self._stop):
                    self.refresh()
            except (VaultError, OSError) as error:  # a drive that is away for a moment must not end the watch
                vault.observer.warn(f"cannot follow the vault's changes, and will try again: {error}")
                self._stop.wait(5)

"""What the site may show of one state of the vault, and how it follows the next state."""

import os
import re
import secrets
import threading
from collections import Counter
from collections.abc import Callable
from functools import cached_property, lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any, TypeVar

from graph import Network
from indexer.files import file_text, readable
from indexer.markdown import NoteInfo
from indexer.paths import folder_of
from indexer.search import Sort
from lint.findings import Finding
from vault_kit.search import SearchResults
from vault_kit.service import IndexUpdate, Resident, lint_notes, search_notes
from vault_kit.snapshot import Snapshot, UnknownNoteError, vault_path_of
from vault_kit.views import Selection, TagCount, tag_counts

T = TypeVar("T")
_REMEMBERED_SEARCHES = 512


class Site:
    """A new one replaces it after each change, and has a new `version`."""

    def __init__(self, vault: Snapshot) -> None:
        self.vault = vault
        self.name = readable(vault.root.name)
        self.version = secrets.token_hex(6)
        self.catalog = vault.catalog
        self.hidden = vault.hidden_paths()
        self.files = frozenset(self.catalog.paths()) - vault.outside()
        self.search = lru_cache(_REMEMBERED_SEARCHES)(self._search)
        self._kept: dict[str, Any] = {}
        self._slow_work = threading.RLock()

    def real_file(self, path: str) -> str:
        """Where a served file is on disk, checked now: it may have become a link since the last scan."""
        file = os.path.realpath(self.vault.cache.file_of(path)) if path in self.files else ""
        if not os.path.isfile(file) or vault_path_of(self.vault.folder, file) not in self.files:
            raise UnknownNoteError(f"there is no file '{path}'")
        return file

    def source(self, path: str) -> str:
        """The text of a served file as it is on disk."""
        return file_text(Path(self.real_file(path)).read_bytes(), path)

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

    def _search(self, query: str, limit: int, sort: Sort = "relevance") -> SearchResults:
        found = search_notes(self.vault, query, limit=limit, mode="keyword", sort=sort)
        # The index may have taken in a file since this site was made.
        return found._replace(results=[hit for hit in found.results if hit.path in self.files])

    @cached_property
    def notes(self) -> dict[str, NoteInfo]:
        """The notes that are listed. Hidden ones are still shown to whoever follows a link to them."""
        return {path: info for path, info in self.catalog.infos().items() if path not in self.hidden}

    @cached_property
    def tags(self) -> list[TagCount]:
        return tag_counts(self.notes.values())

    @cached_property
    def listed_tags(self) -> list[TagCount]:
        """Each with the length of the list that it opens, which takes in the tags nested under it."""
        counts = Counter(
            name
            for note in self.notes.values()
            for name in {
                parent for tag in note.tags for parent in accumulate(tag.lower().split("/"), "{}/{}".format)
            }
        )
        listed = (TagCount(tag, counts[tag.lower()]) for tag, _ in self.tags)
        return sorted(listed, key=lambda each: (-each.notes, each.tag.lower()))

    def folder(self, folder: str) -> tuple[dict[str, int], list[str]]:
        """The folders in it, with how many files each holds, and its own files."""
        prefix = f"{folder}/" if folder else ""
        below = sorted((path for path in self.files - self.hidden if path.startswith(prefix)), key=_as_listed)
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

    def has_kept(self, name: str) -> bool:
        return name in self._kept

    def network(self) -> Network:
        return self.kept("network", lambda: Selection().network(self.vault))

    def findings(self) -> list[Finding]:
        return self.kept("findings", lambda: lint_notes(self.vault))


def _as_listed(path: str) -> list[list[str | int]]:
    """Obsidian's order: name by name, in any case, and "Week 2" before "Week 10"."""
    names = (re.split(r"([0-9]{1,18})", name) for name in path.lower().removesuffix(".md").split("/"))
    return [[int(part) if n % 2 else part for n, part in enumerate(parts)] for parts in names]


class LiveSite:
    def __init__(self, resident: Resident) -> None:
        self._resident = resident
        self.site = Site(resident.update().vault)
        self._renewing = threading.Lock()
        self._stop = threading.Event()
        self._watcher = threading.Thread(
            target=resident.follow, args=(self._renew, self._stop), name="vk-watch", daemon=True
        )

    def __enter__(self) -> "LiveSite":
        self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._watcher.join()
        self._resident.close()

    @property
    def notice(self) -> str:
        """Why the site is behind the vault, if it is."""
        trouble = self._resident.trouble
        return trouble and f"Edits are not shown until this is put right: {trouble}"

    def refresh(self) -> None:
        self._renew(self._resident.update())

    def _renew(self, update: IndexUpdate) -> None:
        with self._renewing:
            vault = update.vault
            if vault.catalog is not self.site.catalog or vault.hidden_paths() != self.site.hidden:
                self.site = Site(vault)

"""One state of a vault's catalog, graph and index: what every feature takes."""

from __future__ import annotations

import datetime
import os
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Self

from indexer.errors import VaultError
from indexer.files import excluded_files, ignore_filters, is_node, page_of
from indexer.messages import Observer, counted
from indexer.paths import for_system
from vault_kit.settings import CONFIG_NAME, Config

if TYPE_CHECKING:
    from pathlib import Path

    from graph import LinkGraph
    from graph.queries import RowSource
    from indexer.cache import Cache, Changes
    from indexer.search import TextIndex
    from indexer.store import Catalog, Derived
    from vault_kit.snapshot.conventions import Conventions
    from vault_kit.snapshot.privacy import Privacy

_MOMENT = 2.0  # seconds
_ESCAPES = [chr(b) if bytes([b]).isalnum() or b in b"-._~" else f"%{b:02X}" for b in range(256)]


class Snapshot:
    """A vault as its last `refresh` left it.

    A `confined` one is what servers and hooks have. It hides the files that symbolic links bring in from
    outside the vault, knows no name under `exclude`, and cannot be used to write in the human zone.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        today: datetime.date | str | None = None,
        workers: bool = False,
        observer: Observer | None = None,
        config: Config | None = None,
        confined: bool = False,
    ) -> None:
        self.folder = os.path.realpath(os.path.expanduser(for_system(os.fspath(path))))
        if not os.path.isdir(self.folder):
            raise VaultError(f"{os.fspath(path)} is not a folder. Name the vault's folder with --vault PATH.")
        self._settings = _settings_stamp(self.folder)
        self.config = config or Config.load(self.folder)
        self.observer = observer or Observer()
        self.fixed_time = _time(today or os.environ.get("VK_TODAY"))
        self.workers = workers
        self.is_confined = confined
        self._lists_unread = not confined
        self._catalog: Catalog | None = None  # stands in for the cache's, in a derived snapshot
        self._also_hidden: Collection[str] = ()
        self._view: _View | None = None

    @cached_property
    def root(self) -> Path:
        """The vault's real path. A search uses `folder`, the same as text, and saves importing pathlib."""
        from pathlib import Path

        return Path(self.folder)

    def __repr__(self) -> str:
        return f"Snapshot({self.folder!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the cache's files. The vault opens them again if it is used again."""
        if "cache" in vars(self):
            self.cache.close()

    def refresh(self, *, rebuild: bool = False) -> Changes:
        """Bring the cache up to date with the files. A snapshot with a catalog of its own stays as it is."""
        if self._catalog is not None:
            from indexer.cache import Changes

            return Changes()
        vars(self).pop("privacy", None)
        changes = self.cache.refresh(rebuild=rebuild)
        if self._view is not None and self._view.is_outdated():
            self._view = None
        return changes

    def with_current_settings(self) -> Snapshot:
        """Itself or, once vault-kit.toml has changed, the vault opened anew."""
        if _settings_stamp(self.folder) == self._settings:
            return self
        return Snapshot(
            self.folder,
            today=self.fixed_time,
            workers=self.workers,
            observer=self.observer,
            confined=self.is_confined,
        )

    def with_catalog(self, catalog: Catalog, hiding: Collection[str] = ()) -> Snapshot:
        """A snapshot whose notes and graph come from `catalog`, for good. Its search index is this one's."""
        other = self._copy() if catalog is self.catalog and not hiding else self.with_unread_names()
        other._catalog, other._also_hidden = catalog, {*self._also_hidden, *hiding}
        return other

    def with_unread_names(self) -> Snapshot:
        """A snapshot in which links reach the files under `exclude`, even if this one is confined."""
        other = self._copy()
        other._lists_unread, other._view = True, None
        return other

    def _copy(self) -> Snapshot:
        from copy import copy

        other = copy(self)
        other.cache, other.privacy = self.cache, self.privacy
        return other

    @property
    def today(self) -> datetime.date:
        return self.now.date()

    @property
    def now(self) -> datetime.datetime:
        """Local time, without a zone."""
        return self.fixed_time or datetime.datetime.now()

    @cached_property
    def cache(self) -> Cache:
        from indexer.cache import Cache
        from vault_kit.settings import SearchSettings

        stemmer = self.config.get(SearchSettings).stemmer
        return Cache(
            self.folder,
            exclude=self.config.exclude,
            stemmer=stemmer,
            workers=self.workers,
            observer=self.observer,
            ocr=self.ocr,
            filed=self.config.paths.raw,
        )

    @cached_property
    def ocr(self) -> str:
        """The languages in which tesseract reads pictures; empty unless it is asked to, and installed."""
        from vault_kit.settings import SearchSettings

        if not (settings := self.config.get(SearchSettings)).ocr:
            return ""
        from shutil import which

        if not which("tesseract"):
            self.observer.warn("search.ocr is set, but tesseract is not installed, so pictures are not read")
            return ""
        return settings.ocr_languages

    def waiting_attachments(self) -> list[str]:
        """Those that search may show, and whose text is not read yet."""
        return [path for path in self.cache.waiting if not self.is_hidden(path)]

    def unread_notice(self) -> list[str]:
        if not (unread := len(self.waiting_attachments())):
            return []
        return [f"{counted(unread, 'attachment')} still unread, and not searched; `vk index` reads them"]

    def catch_up(self) -> bool:
        """Where the notes have no answer, give the waiting attachments a moment. True if any was read."""
        waiting = self.waiting_attachments() if self._catalog is None else []
        return bool(waiting and self.cache.read_attachments(waiting, seconds=_MOMENT))

    @property
    def catalog(self) -> Catalog:
        return self.cache.catalog if self._catalog is None else self._catalog

    @property
    def text_index(self) -> TextIndex:
        return self.cache.text_index

    @cached_property
    def derived(self) -> Derived:
        from indexer.store import Derived

        return Derived(self.cache.folder)

    @cached_property
    def privacy(self) -> Privacy:
        from vault_kit.snapshot.privacy import Privacy

        return Privacy(self.folder, self.config)

    @property
    def graph(self) -> LinkGraph:
        return self._current().graph

    @property
    def conventions(self) -> Conventions:
        return self._current().conventions

    def row_source(self, host: str = "") -> RowSource:
        """The vault as Bases, Dataview and Tasks queries see it, with `host` as `this`."""
        from graph.queries import RowSource

        return RowSource(
            self.folder,
            self.cache.file_of,
            self.graph,
            self.derived,
            self.now,
            self.hidden_paths(),
            host,
            self.cache.folder,
        )

    def find(self, note: str, *, unread: bool = False) -> str:
        """The path that a path, link, name or alias means. Raises VaultError with the nearest names.

        A file under `exclude` is found only with `unread`, which promises not to open it.
        """
        return self.find_part(note, unread=unread)[0]

    def find_part(self, note: str, *, unread: bool = False) -> tuple[str, str]:
        """As `find`, with the heading or block that follows a `#`."""
        from vault_kit.snapshot.names import find_note

        path, subpath = find_note(self.folder, self.graph, note, unread=unread and not self.is_confined)
        if path in self.outside():
            raise VaultError(f"{path} is a symbolic link that leaves the vault's notes, and is not served.")
        return path, subpath

    def outside(self, exits: list[str] | None = None) -> set[str]:
        """The indexed files that confinement hides: they really lie outside the vault, or in a dot folder.

        A caller that has just listed the vault's `exits` saves a second walk by passing them.
        """
        return self._current().outside(exits) if self.is_confined else set()

    def exits(self) -> list[str]:
        """The symbolic links that lead out of the vault, or into a dot folder, as they are now."""
        from vault_kit.snapshot.symlinks import exits_of

        return exits_of(self.folder)

    def stale_paths(self) -> list[str] | None:
        """The files that a refresh would take in, without doing so. None if there is no whole cache."""
        return self.cache.stale_paths()

    def unread_files(self) -> frozenset[str]:
        """The files under `exclude`, which are link targets by name alone."""
        from indexer.files import unread_files

        return unread_files(self.folder, self.config.exclude) if self._lists_unread else frozenset()

    def is_hidden(self, path: str) -> bool:
        """Obsidian's excluded files and vault-kit's reports are link targets, but leave search and lint."""
        return path in self._current().hidden

    def hidden_paths(self) -> set[str]:
        return self._current().hidden

    def uri(self, path: str, heading: str = "") -> str:
        """The address that opens the note in Obsidian."""
        vault, file = _quoted(os.path.basename(self.folder)), _quoted(path + _anchor(path, heading))
        return f"obsidian://open?vault={vault}&file={file}"

    def wikilink(self, path: str, heading: str = "") -> str:
        """A link that reaches the file from any note."""
        target = self.graph.resolver.link_text(path)
        if any(part in target for part in ("#", "|", "[[", "]]", "\n")) or target.endswith("]"):
            label = "".join(f"\\{c}" if c in "[]\\#|<" else c for c in " ".join(path.split()))
            return f"[{label}]({self.uri(path)})"  # no wikilink can spell this name
        return f"[[{target}{_anchor(path, heading)}]]"

    def _current(self) -> _View:
        catalog, view = self.catalog, self._view
        if view is None or view.catalog is not catalog:
            view = self._view = _View(self, catalog)
        return view


class _View:
    """What is computed from one state of the catalog."""

    def __init__(self, vault: Snapshot, catalog: Catalog) -> None:
        self._root, self._config = vault.folder, vault.config
        self.catalog = catalog
        self.filters = ignore_filters(vault.folder, vault.observer.warn)
        self._list_unread, self._list_exits = vault.unread_files, vault.exits
        self._is_confined, self._also_hidden = vault.is_confined, vault._also_hidden
        self._outside: set[str] | None = None

    def is_outdated(self) -> bool:
        """Whether something has changed that the catalog does not hold."""
        if self.filters != ignore_filters(self._root):
            return True
        return (
            "graph" in vars(self)
            and "unread" in vars(self.graph)
            and self.graph.unread != self._list_unread()
        )

    @cached_property
    def conventions(self) -> Conventions:
        from vault_kit.snapshot.conventions import Conventions

        return Conventions(self._root, self._config, self.catalog)

    @cached_property
    def graph(self) -> LinkGraph:
        from graph import LinkGraph

        return LinkGraph(self.catalog, lambda path: self.conventions.is_listing(path), self._list_unread)

    @cached_property
    def hidden(self) -> set[str]:
        excluded = filter(excluded_files(self.filters), self.catalog.paths()) if self.filters else ()
        outside = self.outside() if self._is_confined else ()
        return {*self.catalog.generated(), *excluded, *outside, *self._also_hidden}

    def outside(self, exits: list[str] | None = None) -> set[str]:
        if self._outside is None:
            links = tuple(f"{link}/" for link in (self._list_exits() if exits is None else exits))
            self._outside = {p for p in self.catalog.paths() if f"{p}/".startswith(links)} if links else set()
        return self._outside


def _settings_stamp(root: str) -> tuple[int, ...]:
    with suppress(OSError):
        status = os.stat(os.path.join(root, CONFIG_NAME))
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return ()


def _anchor(path: str, heading: str) -> str:
    if not is_node(path):  # a link reaches no part of an attachment but a PDF's page
        return f"#page={page}" if (page := page_of(path, heading)) else ""
    text = " ".join(heading.split())
    if text and not text.replace(" ", "").isalnum():  # most headings spare a search this import
        from graph import heading_link_text

        text = heading_link_text(heading)
    return f"#{text}" if text else ""


def _quoted(text: str) -> str:
    """As `urllib.parse.quote(text, safe="")`, whose import is 3% of a search."""
    return text.encode(errors="surrogateescape").decode("latin-1").translate(_ESCAPES)


def _time(value: datetime.date | str | None) -> datetime.datetime | None:
    """A day stands for its first moment."""
    if not value:
        return None
    try:
        time = datetime.datetime.fromisoformat(str(value))
        return (
            time.astimezone().replace(tzinfo=None)
            if time.tzinfo and isinstance(value, str)
            else time.replace(tzinfo=None)
        )
    except (ValueError, OverflowError):
        raise VaultError(
            f"'{value}' is not a date; give --today or VK_TODAY as YYYY-MM-DD, or YYYY-MM-DDTHH:MM:SS"
        ) from None

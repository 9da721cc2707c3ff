"""The vault as a query sees it: its files, their links and times, the clock, and the note that asks."""

import datetime
import os
from collections.abc import Callable, Collection, Iterable, Iterator
from copy import copy
from functools import cached_property
from typing import Any, NamedTuple

from graph.links import Edge, LinkGraph
from graph.queries.limits import QUERY_SECONDS, Budget
from indexer.files import file_text, read_settings
from indexer.language import from_epoch
from indexer.markdown import Field, Note, NoteInfo
from indexer.paths import is_markdown, link_key
from indexer.store import Derived


class FileFacts(NamedTuple):
    size: int
    created: datetime.datetime
    modified: datetime.datetime


class RowSource:
    """Engines read the vault through this alone, so that a `hidden` file is never a row, nor read by a link.

    What it loads is kept, and shared with the copies that `asked_from` makes.
    """

    def __init__(
        self,
        root: str,
        file_of: Callable[[str], str],
        graph: LinkGraph,
        derived: Derived,
        now: datetime.datetime,
        hidden: Collection[str] = (),
        host: str = "",
        cache_folder: str = "",
    ) -> None:
        self.cache_folder = cache_folder  # private to the user; an engine may keep its parser's tables there
        self.root, self.now, self.hidden = root, now, hidden  # `now` is local time, without a zone
        self.host = host  # the file that `this` means; "" for none
        self.derived = derived  # outlives the process
        self.budget = Budget()
        self.kept: dict[str, Any] = {}  # for an engine's own caches, which must not depend on the host
        self._graph, self._catalog = graph, graph.catalog
        self._file_of = file_of  # a name on disk may be spelled otherwise than its path
        self._only: Collection[str] | None = None
        self._all = _Loaded(graph, hidden)

    def asked_from(self, host: str, seconds: float = QUERY_SECONDS) -> "RowSource":
        """The same vault for another query."""
        other = copy(self)
        other.host, other.budget = host, Budget(seconds)
        return other

    def among(self, paths: Collection[str] | None) -> "RowSource":
        """A source whose rows are only these files, or all again. Links still lead to all."""
        other = copy(self)
        other._only, other.kept = paths, {}
        return other

    def files(self) -> list[str]:
        """Every file, attachments too, sorted."""
        return self._all.files if self._only is None else sorted(self._only)

    def note_paths(self) -> list[str]:
        """The Markdown files, sorted."""
        return self._all.note_paths if self._only is None else list(filter(is_markdown, self.files()))

    def has(self, path: str) -> bool:
        return path in self._all.file_set

    def tagged(self, tag: str) -> list[str]:
        """The notes with this tag or one nested under it, in any case."""
        return self._rows_of(self._catalog.tagged(tag))

    def infos(self, paths: Iterable[str] | None = None) -> dict[str, NoteInfo]:
        """The properties and tags of these Markdown files, or of all. Ask for many at once."""
        wanted = self.note_paths() if paths is None else list(filter(is_markdown, self._shown(paths)))
        loaded = self._all.infos
        if missing := [path for path in wanted if path not in loaded]:
            loaded.update(self._catalog.infos(missing))
        return {path: loaded[path] for path in wanted if path in loaded}

    def info(self, path: str) -> NoteInfo | None:
        return self._all.infos.get(path) or self.infos([path]).get(path)

    def notes(self, paths: Iterable[str] | None = None, *, links: bool = True) -> Iterator[Note]:
        """Whole notes, which are slow to load, in no set order."""
        return self._catalog.notes(self.note_paths() if paths is None else self._shown(paths), links=links)

    def note(self, path: str) -> Note | None:
        return next(self.notes([path]), None)

    def fields(self, path: str) -> list[Field]:
        """The note's inline fields."""
        return [] if path in self.hidden else self._all.fields.get(path, [])

    def with_tasks(self) -> list[str]:
        """The notes that have a task, without loading any."""
        return self._rows_of(self._all.with_tasks)

    def resolve(self, linkpath: str, source: str = "") -> str | None:
        """The file that a link reaches. It may be hidden, and then has no facts."""
        return self._graph.resolve(linkpath, source)

    def outgoing(self, path: str) -> list[Edge]:
        """The note's links, in file order."""
        if path not in self._all.outgoing:
            self._all.outgoing[path] = [] if path in self.hidden else self._graph.outgoing(path)
        return self._all.outgoing[path]

    def backlinks(self, path: str) -> list[str]:
        """The other notes that link to the file, once each, sorted."""
        self._all.backlinks_asked += 1
        if self._all.backlinks_asked > 50:  # past this, one pass over all links is cheaper
            return self._all.backlinks.get(path, [])
        return self._shown(dict.fromkeys(edge.source for edge in self._graph.backlinks(path)))

    def linking(self, path: str) -> set[str]:
        """Every note with a link to the file, as Obsidian counts: the file itself and generated text too."""
        named = self._catalog.links_named(link_key(path))
        return set(self._shown(source for source, link in named if self.resolve(link.path, source) == path))

    def links_to_itself(self, path: str) -> bool:
        if "edges" in vars(self._graph):  # all are loaded already
            return any(edge.target == path for edge in self._graph.edges.get(path, ()))
        return any(edge.target == path for edge in self.outgoing(path))

    def naming(self, linkpath: str) -> list[str]:
        """The notes with a link that is spelled so, whether or not it reaches a file."""
        links = self._catalog.links_named(link_key(linkpath))
        return self._rows_of(dict.fromkeys(path for path, link in links if link.path == linkpath))

    def facts(self, path: str) -> FileFacts:
        """Where the system keeps no time of creation, it is the earlier of the two times that it has."""
        try:
            status = os.stat(self._file_of(path))
        except OSError:
            return FileFacts(0, self.now, self.now)
        created = getattr(status, "st_birthtime", min(status.st_ctime, status.st_mtime))
        return FileFacts(status.st_size, from_epoch(created), from_epoch(status.st_mtime))

    def read(self, path: str) -> str | None:
        """The text of a file that is no note, such as a `.base` or a CSV file."""
        if not self.has(path):
            return None
        with open(self._file_of(path), "rb") as stream:
            return file_text(stream.read(), path)

    def settings(self, name: str) -> dict[str, Any]:
        """A file of Obsidian's settings, such as "types.json" or "plugins/dataview/data.json"."""
        if name not in self._all.settings:
            self._all.settings[name] = read_settings(self.root, name)
        return self._all.settings[name]

    def _rows_of(self, paths: Iterable[str]) -> list[str]:
        return [p for p in self._shown(paths) if is_markdown(p) and (self._only is None or p in self._only)]

    def _shown(self, paths: Iterable[str]) -> list[str]:
        return [path for path in paths if path not in self.hidden]


class _Loaded:
    def __init__(self, graph: LinkGraph, hidden: Collection[str]) -> None:
        self._graph, self._hidden = graph, hidden
        self.infos: dict[str, NoteInfo] = {}
        self.outgoing: dict[str, list[Edge]] = {}
        self.settings: dict[str, dict[str, Any]] = {}
        self.backlinks_asked = 0

    @cached_property
    def files(self) -> list[str]:
        return [path for path in self._graph.catalog.paths() if path not in self._hidden]

    @cached_property
    def file_set(self) -> set[str]:
        return set(self.files)

    @cached_property
    def note_paths(self) -> list[str]:
        return list(filter(is_markdown, self.files))

    @cached_property
    def fields(self) -> dict[str, list[Field]]:
        return self._graph.catalog.fields()

    @cached_property
    def with_tasks(self) -> list[str]:
        return self._graph.catalog.with_tasks()

    @cached_property
    def backlinks(self) -> dict[str, list[str]]:
        sources: dict[str, dict[str, None]] = {}
        for source, target, _ in self._graph.all_edges():
            if target and target != source and source not in self._hidden:
                sources.setdefault(target, {})[source] = None
        return {target: list(found) for target, found in sources.items()}

"""What rules look at."""

import datetime
import marshal
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from graph import Edge, LinkGraph
from indexer.markdown import Note, NoteInfo, code_blocks, is_address, page_names
from indexer.messages import Observer
from indexer.paths import folder_of
from indexer.store import Catalog, Derived

if TYPE_CHECKING:
    from graph.queries import RowSource
    from indexer.search import TextIndex
    from lint.claims import Dispute

T = TypeVar("T")
_ALL = "all"
_LISTING = ("base", "dataview", "dataviewjs", "query", "tasks")  # the languages of code that lists notes
_FACTS_FOR_A_NOTE = 1000  # about as many can be stored in the time that one note takes to read


class Roles(Protocol):
    """What a note is for. The application knows; rules only ask."""

    def is_template(self, path: str) -> bool: ...
    def is_archive(self, path: str) -> bool: ...
    def is_daily(self, path: str) -> bool: ...
    def is_memory(self, path: str) -> bool: ...
    def is_evidence(self, path: str) -> bool: ...
    def is_listing(self, path: str) -> bool: ...
    def is_entry_point(self, path: str) -> bool: ...


@dataclass
class Context:
    graph: LinkGraph
    roles: Roles
    derived: Derived
    today: datetime.date
    observer: Observer
    is_hidden: Callable[[str], bool]  # left out of lint altogether
    is_wanted: Callable[[str], bool]  # among the paths that were asked for, and not hidden
    unreadable: Mapping[str, str]  # what could not be read, with the reason
    text_index: Callable[[], "TextIndex"]
    row_source: Callable[[], "RowSource"]
    workers: bool = False  # whether worker processes may be started
    limit: int = 50  # how many findings a rule that ranks them should give
    dismissed: Callable[[], frozenset[str]] = frozenset  # the ids of findings that are known to be fine
    has_layout: bool = False
    selected: frozenset[str] = frozenset()  # the rules and groups that were asked for by name
    is_two_way: Callable[[str], bool] = lambda path: False  # body links must be returned here
    reference: Callable[[str], str] = lambda text: f"[[{text}]]"  # how `related` names a page
    _facts: dict[str, dict[str, Any]] = field(default_factory=dict)
    _tended: dict[str, bool] = field(default_factory=dict)
    _edges: dict[str, list[Edge]] = field(default_factory=dict)
    _queries: dict[str, bool] = field(default_factory=dict)
    _lines: dict[str, dict[str, int]] = field(default_factory=dict)

    @property
    def catalog(self) -> Catalog:
        return self.graph.catalog

    @cached_property
    def infos(self) -> dict[str, NoteInfo]:
        """Every note that lint may speak of."""
        return {path: info for path, info in self.catalog.infos().items() if not self.is_hidden(path)}

    @cached_property
    def notes(self) -> dict[str, NoteInfo]:
        """The notes to check. The runner drops findings in any other, so this only saves work."""
        return {path: info for path, info in self.infos.items() if self.is_wanted(path)}

    @cached_property
    def rows(self) -> "RowSource":
        """The vault as its queries see it."""
        return self.row_source()

    @cached_property
    def bases(self) -> list[str]:
        return [path for path in self.catalog.paths() if path.endswith(".base")]

    @cached_property
    def folders(self) -> set[str]:
        """Those that hold a file, at any depth."""
        holding = set(map(folder_of, self.catalog.paths()))
        return {folder[:at] for folder in holding for at, c in enumerate(f"{folder}/") if c == "/" and at}

    @cached_property
    def unparsed(self) -> set[str]:
        """The notes whose properties are not known: they are invalid, or the note was skipped."""
        return {path for path, problem in self.catalog.problems() if problem.is_damage}

    def confirmed(self) -> "list[Dispute]":
        """The contradictions that a reviewer has confirmed, which only the application knows."""
        return []

    def is_tended(self, path: str) -> bool:
        """Whether the note is living text, and not a template, an archive, a day's record or an index."""
        if path not in self._tended:
            roles = self.roles
            tests = (roles.is_template, roles.is_archive, roles.is_daily, roles.is_entry_point)
            self._tended[path] = path not in self.infos or not any(test(path) for test in tests)
        return self._tended[path]

    def needs_links(self, path: str) -> bool:
        """Whether readers come and go by links. A memory is reached by recall instead."""
        is_memory = "memory_type" in self.infos[path].properties or self.roles.is_memory(path)
        return self.is_tended(path) and not is_memory

    @property
    def is_single(self) -> bool:
        """Whether one note is checked, as on each save. The whole graph is then not worth resolving."""
        return len(self.notes) == 1

    def edges(self, path: str) -> list[Edge]:
        """A note's links, in file order."""
        if not self.is_single or "edges" in vars(self.graph):
            return self.graph.edges.get(path, [])
        if path not in self._edges:
            self._edges[path] = self.graph.outgoing(path)
        return self._edges[path]

    def inbound(self, path: str) -> int:
        """How many other notes link to the file."""
        graph = self.graph
        if not self.is_single or "edges" in vars(graph):
            return graph.inbound[path]
        return sum(map(graph.counts_as_inbound, {edge.source for edge in graph.backlinks(path)}))

    def text(self, path: str) -> str | None:
        return next((text for _, text in self.catalog.texts([path])), None)

    def holds_query(self, path: str) -> bool:
        """Whether the file is or shows a Bases, Dataview or search query: a list of notes, with no links."""
        if path not in self._queries:
            embedded = (link.path for _, _, link in self.edges(path) if link.kind == "embed")
            is_base = any(name.endswith(".base") for name in (path, *embedded))
            codes = (code for note in self.catalog.notes([path], links=False) for code in code_blocks(note))
            self._queries[path] = is_base or any(code.language in _LISTING for code in codes)
        return self._queries[path]

    def line_of(self, path: str, key: str) -> int:
        """The line of a property, or 1 where the note lacks it."""
        if path not in self._lines:
            note = self.catalog.note(path)
            self._lines[path] = note.property_lines if note else {}
        return self._lines[path].get(key, 1)

    def named(self, path: str, key: str) -> dict[str, str | None]:
        """What a property such as `related` names, in any spelling, with the file that each name reaches."""
        properties = self.infos[path].properties if path in self.infos else {}
        names = page_names([value for written, value in properties.items() if written.lower() == key])
        return {name: None if is_address(name) else self.graph.resolve(name, path) for name in names}

    def facts(
        self,
        kind: str,
        compute: Callable[[Note], T | None],
        paths: Iterable[str],
        only_if: Callable[[str], object] | None = None,
    ) -> dict[str, T]:
        """A costly fact about each note that has one, computed once for each content.

        `kind` ends in its version. `only_if` is a quick test of the text, which spares loading most notes.
        """
        digests = {path: self.infos[path].digest for path in paths}
        if not digests:
            return {}
        if kind not in self._facts:
            # One value for the whole vault loads ten times as fast as a row for each note.
            stored = self.derived.get_many(kind, [_ALL]).get(_ALL)
            self._facts[kind] = marshal.loads(stored) if stored else {}
        known = self._facts[kind]
        if missing := [path for path, digest in digests.items() if digest not in known]:
            due = (
                [path for path, text in self.catalog.texts(missing) if only_if(text)] if only_if else missing
            )
            notes = self.observer.track(self.catalog.notes(due), len(due), "Reading for lint")
            found = {note.path: compute(note) for note in notes}
            known.update({digests[path]: found.get(path) or None for path in missing})
            # Reading a note or two again costs less than storing the facts of thousands.
            if len(missing) * _FACTS_FOR_A_NOTE > len(known):
                live = set(self.catalog.digests().values())
                kept = {digest: fact for digest, fact in known.items() if digest in live}
                self.derived.put_many(kind, {_ALL: marshal.dumps(kept)})
        return {path: fact for path, digest in digests.items() if (fact := known[digest])}

    @cached_property
    def written_links(self) -> list[Edge]:
        """The links to check: not those in comments, generated blocks or evidence, or with a placeholder."""
        return [
            edge
            for source in self.notes
            if not self.roles.is_evidence(source)
            for edge in self.edges(source)
            if not (link := edge.link).commented and not link.generated
            if not has_placeholder(link.path + link.subpath)
        ]


def has_placeholder(text: str) -> bool:
    """Whether a template still has to fill in part of the text."""
    return "{{" in text or "<%" in text or "${" in text

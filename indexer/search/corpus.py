"""What a search runs over: the index, and all that the caller knows about the notes beyond their words."""

import datetime
from collections.abc import Callable, Collection, Iterable
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol, TypeVar

from indexer.markdown import Note, NoteInfo
from indexer.search.index import TextIndex
from indexer.search.own_text import as_written

if TYPE_CHECKING:
    from indexer.messages import Observer
    from indexer.store import Catalog, Derived

_KEPT_SIZES = range(20_000, 1_000_000)  # characters
_MOST_KEPT = 64
T = TypeVar("T")

Sort = Literal["relevance", "modified", "created", "name"]
Priors = Callable[[NoteInfo], dict[str, float]]
Supplier = Callable[[str, str], tuple[Collection[str], list[str]]]


class Links(Protocol):
    """What hybrid search needs of the link graph."""

    def resolve(self, linkpath: str, source: str = "") -> str | None: ...

    def counts_as_inbound(self, source: str) -> bool: ...


class Hybrid(NamedTuple):
    """What it takes to rank by meaning and by links, as well as by words."""

    model: str
    folder: str  # the vault's, where a model may lie
    derived: "Derived"
    observer: "Observer"
    links: Links


class Corpus:
    """The notes that one search can find. It also collects that search's notices.

    `hidden` files are never found. `priors` gives the named factors, each below 1, that lower a note's score.
    `is_chat` tells archived chats by their paths. `supplier` gives the paths that pass an operator which the
    index cannot answer, such as `links-to:`, and any notices. `file_of` gives a path's place on disk. Without
    `hybrid`, only words count.
    """

    def __init__(
        self,
        catalog: "Catalog",
        index: TextIndex,
        *,
        hidden: Iterable[str],
        priors: Priors,
        is_chat: Callable[[str], bool],
        supplier: Supplier,
        file_of: Callable[[str], str],
        today: datetime.date,
        hybrid: Hybrid | None,
    ) -> None:
        self.catalog = catalog
        self.index = index
        self.hidden = frozenset(hidden)
        self.priors = priors
        self.is_chat = is_chat
        self.file_of = file_of
        self.today = today
        self.hybrid = hybrid
        self.notices: list[str] = []
        self._supplier = supplier

    def kept(self, name: str, compute: Callable[[], T]) -> T:
        """Obsidian's excluded files can change while the index does not, so they are part of the key."""
        return self.index.kept((name, self.hidden), compute)

    @property
    def ids(self) -> dict[str, int]:
        """Every note that search may return."""
        return self.kept("ids", lambda: {p: n for p, n in self.catalog.ids().items() if p not in self.hidden})

    @property
    def paths(self) -> dict[int, str]:
        return self.kept("paths", lambda: {note: path for path, note in self.ids.items()})

    @property
    def hidden_ids(self) -> list[int]:
        return self.kept("hidden", lambda: list(self.catalog.ids(self.hidden).values()))

    def files(self) -> set[str]:
        """The notes and the attachments."""
        return self.kept("files", lambda: set(self.catalog.paths()) - self.hidden)

    def notes(self, paths: Collection[str]) -> dict[str, Note]:
        """These notes, for snippets. Long ones are kept: they match most queries, and are slow to load."""
        long: dict[str, Note] = self.kept("long notes", dict)
        notes = {path: long[path] for path in paths if path in long}
        for note in map(as_written, self.catalog.notes((p for p in paths if p not in notes), links=False)):
            notes[note.path] = note
            if len(note.text) in _KEPT_SIZES and len(long) < _MOST_KEPT:
                long[note.path] = note
        return notes

    def priors_of(self, path: str) -> dict[str, float]:
        info = self.catalog.info(path)
        return self.priors(info) if info else {}

    def supply(self, operator: str, argument: str) -> Collection[str]:
        paths, notices = self._supplier(operator, argument)
        self.notices += notices
        return paths

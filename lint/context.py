"""What rules look at."""

import datetime
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from graph.links import Edge, LinkGraph
from indexer.catalog import Catalog
from indexer.derived import Derived
from indexer.model import NoteInfo
from indexer.observer import Observer


class Roles(Protocol):
    """What a note is for. The application knows; rules only ask."""

    def is_template(self, path: str) -> bool: ...
    def is_archive(self, path: str) -> bool: ...
    def is_daily(self, path: str) -> bool: ...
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

    def written_links(self) -> Iterator[Edge]:
        """The links to check: not those in comments, in generated blocks, or with a template's placeholder."""
        return iter(self._written_links)

    @cached_property
    def _written_links(self) -> list[Edge]:
        return [
            edge
            for source, edges in self.graph.edges.items()
            if self.is_wanted(source)
            for edge in edges
            if not (
                edge.link.commented
                or edge.link.generated
                or has_placeholder(edge.link.path + edge.link.subpath)
            )
        ]


def has_placeholder(text: str) -> bool:
    """Whether a template still has to fill in part of the text."""
    return "{{" in text or "<%" in text or "${" in text

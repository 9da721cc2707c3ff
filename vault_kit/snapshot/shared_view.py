"""The vault as a file in it, or a service outside it, may know it: more private notes have only a name."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from indexer.files import is_node
from indexer.messages import counted
from indexer.paths import normalise
from indexer.store import Catalog
from vault_kit.snapshot.privacy import Private
from vault_kit.snapshot.snapshot import Snapshot

if TYPE_CHECKING:
    from indexer.markdown import Field, Link, Note, NoteInfo, Problem

T = TypeVar("T")


class SharedView(NamedTuple):
    vault: Snapshot
    missing: dict[str, Private]  # the notes that the person would have seen elsewhere, and so may miss

    def remark(self) -> list[str]:
        """The closing lines of a saved result. They name no note."""
        if not self.missing:
            return []
        notes = counted(len(self.missing), "note")
        return [f"\nLeft out: {notes} that git ignores. To see all, have git ignore this note too."]


def shared_with(vault: Snapshot, *targets: str, but: str = "") -> SharedView:
    """One state of a refreshed vault, for searches and reports whose results are written to `targets`.

    Without targets the results leave the vault. `but` is a note that is asked about, and not quoted.
    A note that comes later was not checked, so the view never refreshes.
    """
    withheld = vault.privacy.withheld(set(vault.catalog.paths()) - {but}, *targets)
    missing = {path: withheld[path] for path in withheld.keys() - vault.hidden_paths() if is_node(path)}
    catalog = _NamesOnly(vault.catalog, withheld) if withheld else vault.catalog
    return SharedView(vault.with_catalog(catalog, hiding=withheld), missing)


class _NamesOnly(Catalog):
    """Withheld notes are listed as attachments are. They keep their ids, by which search leaves them out."""

    def __init__(self, catalog: Catalog, withheld: Collection[str]) -> None:
        super().__init__(catalog)
        self._withheld: set[str] = {
            *withheld,
            *(catalog._withheld if isinstance(catalog, _NamesOnly) else ()),
        }

    def _shown(self, paths: Iterable[str] | None) -> list[str]:
        return [p for p in (super().note_paths() if paths is None else paths) if p not in self._withheld]

    def _shown_pairs(self, pairs: Iterable[tuple[str, T]]) -> list[tuple[str, T]]:
        return [pair for pair in pairs if pair[0] not in self._withheld]

    def note_paths(self) -> list[str]:
        return self._shown(None)

    def named(self, text: str) -> list[str]:
        return self._shown(super().named(text))

    def tagged(self, tag: str) -> list[str]:
        return self._shown(super().tagged(tag))

    def tags(self) -> list[str]:
        return sorted({normalise(tag).lower() for info in self.infos().values() for tag in info.tags})

    def with_tasks(self) -> list[str]:
        return self._shown(super().with_tasks())

    def infos(self, paths: Iterable[str] | None = None) -> dict[str, NoteInfo]:
        return super().infos(self._shown(paths))

    def notes(self, paths: Iterable[str] | None = None, *, links: bool = True) -> Iterator[Note]:
        return super().notes(self._shown(paths), links=links)

    def texts(self, paths: Iterable[str] | None = None) -> Iterator[tuple[str, str]]:
        return super().texts(self._shown(paths))

    def fields(self, paths: Iterable[str] | None = None) -> dict[str, list[Field]]:
        return super().fields(self._shown(paths))

    def links(self, paths: Iterable[str] | None = None) -> dict[str, list[Link]]:
        return super().links(self._shown(paths))

    def links_named(self, key: str) -> list[tuple[str, Link]]:
        return self._shown_pairs(super().links_named(key))

    def problems(self) -> list[tuple[str, Problem]]:
        return self._shown_pairs(super().problems())

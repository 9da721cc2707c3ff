"""The vault as MCP tools and hooks have it: nothing outside it is shown, and the human zone never changes."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from indexer.errors import VaultError
from indexer.paths import is_inside, normalise
from vault_kit.vault import Vault

if TYPE_CHECKING:
    from vault_kit.changes.changeset import Changeset
    from vault_kit.changes.outcome import Applied
    from vault_kit.memory.recall import Recalled


def folders_and_links(folder: str) -> Iterator[tuple[str, bool]]:
    """Each visible folder (False), before it is listed, and each symbolic link (True), not followed."""
    waiting = [folder]
    while waiting:
        yield (folder := waiting.pop()), False
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if entry.is_file(follow_symlinks=False) or entry.name.startswith("."):
                    continue
                if entry.is_symlink() or (os.name == "nt" and os.path.realpath(entry) != entry.path):
                    yield entry.path, True
                elif entry.is_dir():
                    waiting.append(entry.path)


class ConfinedVault(Vault):
    """The index follows symbolic links wherever they lead, and is shared, so such files are hidden here."""

    _hidden: tuple[set[str], set[str], set[str]] | None = None  # Vault's hidden paths, the withheld, both

    def withheld(self) -> set[str]:
        """The indexed files that really lie outside the vault, or in a dot folder."""
        return self._sets()[1]

    def hidden_paths(self) -> set[str]:
        return self._sets()[2]

    def is_hidden(self, path: str) -> bool:
        return path in self.hidden_paths()

    def find(self, note: str) -> str:
        return self.admitted(super().find(note))

    def admitted(self, path: str) -> str:
        if path in self.withheld():
            raise VaultError(f"{path} is a symbolic link that leaves the vault's notes, and is not served.")
        return path

    def require_own_memory(self) -> None:
        """Memory and the wiki read their files directly, so a link among those cannot merely be hidden."""
        config, paths = self.config, self.config.paths
        places = [paths.memory, paths.seed, paths.router, paths.session_state, paths.inbox, paths.wiki_index]
        places += [paths.wiki_schema, *config.folders.memories.values()]
        for link in self._exits():
            overlaps = any(is_inside(link, place) or is_inside(place, link) for place in places if place)
            if overlaps or config.zone(link) == "machine":
                raise VaultError(
                    f"{link} is a symbolic link that leaves the vault's notes, so hooks and MCP tools do not "
                    "use this vault's memory. Put the real file or folder there."
                )

    def recall(self, query: str, limit: int, project: str) -> list[Recalled]:
        from vault_kit.memory.recall import recall

        self.require_own_memory()
        found = recall(self, query, limit=limit, project=project)
        return [
            memory._replace(evidence="") if memory.source in self.withheld() else memory for memory in found
        ]

    def apply(self, changeset: Changeset, *, allow: Iterable[str] = (), dry_run: bool = False) -> Applied:
        """Stricter than the door, which lets a person's command add its output among their notes."""
        if theirs := [path for path in changeset.changed_paths() if self.config.zone(path) == "human"]:
            raise VaultError(
                f"{theirs[0]} is in the human zone, where hooks and MCP tools never write, so nothing was "
                f"written. `vk {changeset.command}` on the command line can do it."
            )
        return super().apply(changeset, dry_run=dry_run)

    def _sets(self) -> tuple[set[str], set[str], set[str]]:
        hidden = super().hidden_paths()  # a new set after each change
        if self._hidden is None or self._hidden[0] is not hidden:
            exits = tuple(f"{link}/" for link in self._exits())
            withheld = {p for p in self.catalog.paths() if f"{p}/".startswith(exits)} if exits else set()
            self._hidden = (hidden, withheld, hidden | withheld)
        return self._hidden

    def _exits(self) -> Iterator[str]:
        root = os.path.join(self.root, "")
        for link in (path for path, is_link in folders_and_links(str(self.root)) if is_link):
            real = os.path.join(os.path.realpath(link), "")
            if not real.startswith(root) or f"{os.sep}." in real[len(root) - 1 :]:
                yield normalise(link[len(root) :].replace(os.sep, "/"))

"""What the operations on memory and the wiki share: the confinement check, the lock, and the write.

An operation that writes hands its changeset to `write`, with which a front end adds a dry run or a prompt.
Without one, the changeset is applied as it is.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from indexer.errors import VaultError
from indexer.paths import is_inside

if TYPE_CHECKING:
    from vault_kit.changes import Applied, Changeset
    from vault_kit.snapshot import Snapshot

Write = Callable[["Changeset"], "Applied"]


def require_own_memory(vault: Snapshot, *, searches: bool = False) -> None:
    """Refuse a confined vault in which a symbolic link leads memory's files out of it.

    Memory and the wiki read their files directly, so such a link cannot merely be hidden.
    """
    if not vault.is_confined:
        return
    config, paths, exits = vault.config, vault.config.paths, vault.exits()
    places = [paths.memory, paths.seed, paths.router, paths.session_state, paths.inbox, paths.wiki_index]
    places += [paths.wiki_schema, *config.folders.memories.values()]
    for link in exits:
        overlaps = any(is_inside(link, place) or is_inside(place, link) for place in places if place)
        if overlaps or config.zone(link) == "machine":
            raise VaultError(
                f"{link} is a symbolic link that leaves the vault's notes, so hooks and MCP tools do not "
                "use this vault's memory. Put the real file or folder there."
            )
    if searches:
        vault.outside(exits)  # or the search would walk the vault for them again


@contextmanager
def turn(vault: Snapshot, command: str, author: str = "") -> Iterator[Changeset]:
    """A changeset to plan and write under one lock, so that parallel agents see each other's changes."""
    from vault_kit.changes import Changeset, recover, vault_lock

    require_own_memory(vault)
    if vault.is_confined:  # a command recovers when it opens the vault; a server has no such moment
        recover(vault.root)
    with vault_lock(vault.root):
        yield Changeset(vault.root, command, author=author)


def written(vault: Snapshot, changes: Changeset, write: Write | None = None) -> Applied:
    from vault_kit.changes import apply_to

    return write(changes) if write else apply_to(vault, changes)

"""Read the journal. Nothing here writes."""

import os
from collections.abc import Iterator
from enum import StrEnum
from itertools import islice
from typing import NamedTuple

from vault_kit.changes.journal import PRIVATE, BusyError, Journal, JournalEntry, has_pending, vault_lock


class Report(StrEnum):
    """The commands that write only a report. A plain `vk undo` passes over them."""

    RESULTS = "obsidian results"
    PALETTE_LINT = "obsidian lint report"
    LINT = "lint --report"


def is_report(entry: JournalEntry) -> bool:
    return entry.command in tuple(Report)


class Recorded(NamedTuple):
    entry: JournalEntry
    undone_by: str | None


def history(root: str | os.PathLike[str], limit: int | None = None) -> list[Recorded]:
    """This device's changesets, newest first."""
    return list(islice(recorded(root), limit))


def recorded(root: str | os.PathLike[str]) -> Iterator[Recorded]:
    undone: dict[str, str] = {}
    for entry in Journal(root).entries() if os.path.isdir(os.path.join(root, PRIVATE)) else ():
        if entry.undoes and entry.id not in undone:  # an undo that was itself undone no longer counts
            undone[entry.undoes] = entry.id
        yield Recorded(entry, undone.get(entry.id))


def interrupted_change(root: str | os.PathLike[str]) -> JournalEntry | None:
    """The changeset that was interrupted and is not yet rolled back. One that is still running is not."""
    if not has_pending(root):
        return None
    try:
        with vault_lock(root, patience=0):
            return Journal(root).pending()
    except BusyError:
        return None

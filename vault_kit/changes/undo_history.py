"""List this device's changes, and take one back. An undo is a changeset too, and can itself be undone."""

import os
import re
from collections.abc import Iterator
from enum import StrEnum
from itertools import islice
from typing import NamedTuple

from indexer.errors import VaultError
from indexer.files import digest_of
from indexer.markdown import GENERATED_PROPERTY
from indexer.paths import is_inside, normalise
from vault_kit.changes.applied import Applied
from vault_kit.changes.changeset import Changeset
from vault_kit.changes.door import commit, preview, recover
from vault_kit.changes.journal import (
    JOURNAL_DAYS,
    VK_FOLDER,
    BusyError,
    Journal,
    JournalEntry,
    has_pending,
    vault_lock,
)
from vault_kit.changes.steps import DiskStep, remove_empty


class ReportCommand(StrEnum):
    """The commands that write only a report. A plain `vk undo` passes over them."""

    RESULTS = "obsidian results"
    PALETTE_LINT = "obsidian lint report"
    LINT = "lint --report"


def is_report(entry: JournalEntry) -> bool:
    return entry.command in tuple(ReportCommand)


class Recorded(NamedTuple):
    """A journal entry, with the id of the undo that took it back."""

    entry: JournalEntry
    undone_by: str | None


def history(root: str | os.PathLike[str], limit: int | None = None) -> list[Recorded]:
    """This device's changesets, newest first."""
    return list(islice(recorded(root), limit))


def recorded(root: str | os.PathLike[str]) -> Iterator[Recorded]:
    undone: dict[str, str] = {}
    for entry in Journal(root).entries() if os.path.isdir(os.path.join(root, VK_FOLDER)) else ():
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


_REPORT = rf"(?m)^{GENERATED_PROPERTY}: (?:results|lint-report)\r?$".encode()


class _Blocked(Exception):
    """Why one step cannot be taken back."""


def undo(root: str | os.PathLike[str], id: str | None = None, *, dry_run: bool = False) -> Applied:
    """Restore what a changeset changed; by default the newest that still stands, reports aside.

    If one was interrupted, that is the newest, and rolling it back is all that is done.
    """
    with vault_lock(root):
        interrupted = interrupted_change(root)
        if interrupted and dry_run:
            raise VaultError(interrupted.notice())
        warnings = recover(root)
        applied = Applied([])
        if id or not interrupted:
            entry, steps = Journal(root).load(_chosen(root, id))
            if not steps:
                raise VaultError(
                    f"change {entry.id} cannot be undone, since `vk memory forget --evidence` cut it."
                )
            changeset = _reversal(root, entry, steps)
            applied = preview(changeset) if dry_run else commit(changeset, undoes=entry.id)
            applied.undid = entry
            if not dry_run:
                remove_empty(changeset.root, entry.folders)
        applied.warnings += warnings
    return applied


def _chosen(root: str | os.PathLike[str], id: str | None) -> str:
    for entry, undone_by in recorded(root):
        if id == entry.id and undone_by:
            raise VaultError(f"change {id} is already undone. `vk undo {undone_by}` brings it back.")
        if id == entry.id or not (id or undone_by or entry.undoes or is_report(entry)):
            return entry.id
    raise VaultError(
        f"there is {f'no change {id}' if id else 'nothing'} to undo. "
        f"`vk history` lists this device's changes of the last {JOURNAL_DAYS} days."
    )


def _reversal(root: str | os.PathLike[str], entry: JournalEntry, steps: list[DiskStep]) -> Changeset:
    changeset = Changeset(root, f"undo {entry.id}")
    changeset.tree.verbatim = True
    blocked = []
    for step in reversed(steps):
        try:
            if step.kind == "move":
                _clear_way(changeset, step, entry.folders)
                _move_back(changeset, step)
            elif is_report(entry) or not _is_overtaken(changeset, step):
                _write_back(changeset, step)
        except _Blocked as reason:
            blocked.append(str(reason))
    if blocked:
        more = f" (and {len(blocked) - 3} more)" if len(blocked) > 3 else ""
        raise VaultError(
            f"cannot undo change {entry.id} (vk {entry.command}) without losing later work: "
            f"{'; '.join(blocked[:3])}{more}. Nothing was changed. Take the later edits back first."
        )
    return changeset


def _clear_way(changeset: Changeset, step: DiskStep, made: list[str]) -> None:
    """Remove the emptied folders that the change made inside a moved one, or where that one had been."""
    for folder in made:
        if is_inside(folder, step.source) or is_inside(folder, step.path):
            node = changeset.tree.find(folder)
            is_empty = node and node.is_folder and not any(changeset.tree.files(node, hidden=True))
            if is_empty and node is not changeset.tree.find(step.path):
                changeset.trash(folder)


def _move_back(changeset: Changeset, step: DiskStep) -> None:
    node = changeset.tree.find(step.path)
    if node is None:
        gone = f"{step.source} is no longer in the trash" if step.path.startswith(f"{VK_FOLDER}/") else ""
        raise _Blocked(gone or f"{normalise(step.path)} has been moved or deleted")
    if step.source.startswith(f"{VK_FOLDER}/"):
        changeset.trash(step.path)
    elif changeset.tree.find(step.source) in (None, node):
        changeset.move(step.path, step.source)
    else:
        raise _Blocked(f"another file is now at {normalise(step.source)}")


def _is_overtaken(changeset: Changeset, step: DiskStep) -> bool:
    """Whether the step wrote in a report that a later one has replaced, which stays and blocks nothing."""
    current = changeset.read_bytes(step.path) or b""
    was_report = step.kind == "create" or re.search(_REPORT, step.saved)
    return bool(was_report and re.search(_REPORT, current) and digest_of(current) != step.digest)


def _write_back(changeset: Changeset, step: DiskStep) -> None:
    current = changeset.read_bytes(step.path)
    if current is None:
        if step.kind == "replace" or step.offset is not None:
            raise _Blocked(f"{normalise(step.path)} has been moved or deleted")
    elif step.kind == "append":
        if step.offset is None and current == step.saved:
            changeset.trash(step.path)
        else:
            changeset.put(step.path, _without_addition(current, step), "edit")
    elif digest_of(current) == step.digest:
        if step.kind == "create":
            changeset.trash(step.path)
        else:
            changeset.put(step.path, step.saved, "edit")
    elif step.kind == "create" or current != step.saved:
        raise _Blocked(f"{normalise(step.path)} has been edited since")


def _without_addition(current: bytes, step: DiskStep) -> bytes:
    """Appended lines can be taken out from among later ones: many changes share a log or a ledger."""
    offset = step.offset or 0
    if current[offset:] == step.saved:
        return current[:offset]
    lines, start = step.saved[step.lead :], offset + step.lead
    if not current.startswith(step.saved, offset):
        start = current.find(lines)
        if start < 0 or current.count(lines) > 1 or current[start - 1 : start] not in b"\r\n\0":
            raise _Blocked(f"{normalise(step.path)} has been edited since")
    return current[:start] + current[start + len(lines) :]

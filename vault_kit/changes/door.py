"""The door: every write in a vault passes through `apply`."""

import datetime
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from indexer.errors import UnwritableError, VaultError
from indexer.files import digest_of
from indexer.paths import is_inside, normalise
from vault_kit.changes.applied import Applied
from vault_kit.changes.changeset import Changeset
from vault_kit.changes.draft import Draft, read_file
from vault_kit.changes.errors import ConflictError
from vault_kit.changes.journal import VK_FOLDER, Journal, JournalEntry, delete, has_pending, vault_lock
from vault_kit.changes.ledger import Claims
from vault_kit.changes.steps import DiskStep
from vault_kit.changes.tree import Tree, TreeNode
from vault_kit.changes.zones import needing_permission, refusal, refuse_exposure, refuse_human_zone
from vault_kit.settings import Config

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot

# Given the changes as a dry run shows them, with the files in question under `needs_allow`.
Confirm = Callable[[Applied], bool]
T = TypeVar("T")
_TOOLS = {  # the MCP tool that does a command's work
    "memory add": "remember", "memory state": "state", "memory forget": "forget", "wiki ingest": "ingest",
    "review": "review", "capture": "capture", "edit": "edit", "move": "move",
}  # fmt: skip
_RETRIES = 5


def apply(
    root: str | os.PathLike[str],
    config: Config,
    changeset: Changeset,
    *,
    allow: Iterable[str] = (),
    dry_run: bool = False,
    confirm: Confirm | None = None,
) -> Applied:
    """Write all of the changeset or none of it.

    The person's files change only if `allow` covers them or `confirm` agrees. Both must come from the person.
    """
    if os.path.realpath(root) != changeset.root:
        raise VaultError(f"the changeset was made for {changeset.root}, not for {root}")
    if changeset.relocations:
        refuse_exposure(config, changeset)
    claims = Claims(root, config)
    claims.record(changeset)
    asked = needing_permission(config, changeset, [allow] if isinstance(allow, str) else allow, claims)
    if dry_run:
        return preview(changeset, asked)
    if asked and confirm is None:
        raise refusal(changeset.root, asked)
    if asked and confirm and not confirm(preview(changeset, asked)):  # before the lock is taken
        raise VaultError("nothing was written, as you chose.")
    return commit(changeset)


def apply_to(
    vault: "Snapshot", changeset: Changeset, *, allow: Iterable[str] = (), dry_run: bool = False
) -> Applied:
    """As `apply`, for a snapshot. A confined one, as servers have, never writes in the human zone."""
    if vault.is_confined:
        refuse_human_zone(vault.config, changeset)
        allow = ()
    return apply(vault.root, vault.config, changeset, allow=allow, dry_run=dry_run)


def retrying(root: str | os.PathLike[str], plan_and_apply: Callable[[], T]) -> T:
    """Plan again if a file changed before the write. Retries hold the lock, so no other vk can interfere."""
    with suppress(ConflictError):
        return plan_and_apply()
    with vault_lock(root):
        for _ in range(_RETRIES - 1):
            with suppress(ConflictError):
                return plan_and_apply()
        return plan_and_apply()


def preview(changeset: Changeset, asked: Iterable[str] = ()) -> Applied:
    steps = _plan(changeset, lambda path: f"{VK_FOLDER}/{path}")
    applied = Applied(steps, redactions=changeset.redactions, dry_run=True)
    applied.warnings += changeset.warnings
    applied.needs_allow = list(asked)
    return applied


def commit(changeset: Changeset, undoes: str | None = None) -> Applied:
    """Write a changeset whose permissions the caller has checked."""
    is_empty = not changeset.changed_paths()
    if is_empty and not os.path.isdir(os.path.join(changeset.root, VK_FOLDER)):
        return Applied([])
    os.makedirs(changeset.root, exist_ok=True)
    if not is_empty and not os.access(changeset.root, os.W_OK):
        tool = next((tool for start, tool in _TOOLS.items() if changeset.command.startswith(start)), "")
        raise UnwritableError(f"{changeset.root} is read-only here, so nothing was written", tool)
    with vault_lock(changeset.root):
        journal = Journal(changeset.root)
        warnings = _recover(journal, changeset)
        id = journal.next_id()
        steps = _plan(changeset, lambda path: journal.trash_path(id, path))
        applied = Applied(steps, redactions=changeset.redactions)
        applied.warnings += warnings + changeset.warnings
        if steps:
            now = datetime.datetime.now().astimezone().isoformat(timespec="seconds")
            author, folders = changeset.author or _login(), changeset.tree.new_folders
            journal.commit(
                JournalEntry(id, now, changeset.command, author, applied.files, folders, undoes), steps
            )
            applied.id = id
            for move, step in zip(changeset.relocations, steps, strict=False):
                if move.purge:
                    delete(Path(changeset.root, step.path))
    return applied


def recover(root: str | os.PathLike[str]) -> list[str]:
    """Roll back an interrupted changeset, if there is one, and say so. Call it before planning a write."""
    if not has_pending(root):
        return []
    with vault_lock(root):
        return _recover(Journal(root))


def _recover(journal: Journal, planned: Changeset | None = None) -> list[str]:
    if (recovered := journal.recover()) is None:
        return []
    entry, rescued = recovered
    if planned:  # what it read of the half-made changes is no longer true
        read = [
            normalise(node.origin) for node, draft in planned.drafts.items() if draft.was_read and node.origin
        ]
        written = {change.path for change in entry.files}
        moved = [change.path for change in entry.files if change.source]
        for path in read:
            if path in written or any(is_inside(path, folder) for folder in moved):
                raise ConflictError(path)
    kept = [
        f"a file was edited meanwhile and stays as it is; its earlier version is {path}" for path in rescued
    ]
    if os.path.isdir(os.path.join(journal.root, written_to := journal.rolled_back_path(entry.id))):
        kept.append(f"what it had written is in {written_to}")
    return [f"rolled back `vk {entry.command}`, which had been interrupted", *kept]


def _plan(changeset: Changeset, trash_path: Callable[[str], str]) -> list[DiskStep]:
    """The steps, checked against the disk as it is now."""
    steps: list[DiskStep] = []
    trashed: set[str] = set()  # two things that lay at one path need two places in the trash
    for move in changeset.relocations:
        again = f"{len(steps)}/" if move.source.lower() in trashed else ""
        steps.append(DiskStep("move", move.target or trash_path(again + move.source), move.source))
        names = move.source.lower().split("/")
        trashed.update("/".join(names[: n + 1]) for n in range(len(names)))
    disk = Tree(changeset.root)
    vacated = [move.source for move in changeset.relocations]
    for node, draft in changeset.drafts.items():
        if draft.changed:
            found = None if node.origin else disk.find(node.path)
            rival = found if found and not any(is_inside(found.path, path) for path in vacated) else None
            steps.append(_write_step(changeset.root, node, draft, rival)._replace(mode=draft.mode))
    return steps


def _write_step(root: str, node: TreeNode, draft: Draft, rival: TreeNode | None) -> DiskStep:
    """`rival` is a file that someone else has made meanwhile, at the path of a new one."""
    path, origin = (rival.path, rival.path) if rival else (node.path, node.origin)
    current = read_file(os.path.join(root, origin)) if origin else None
    if current is not None and not os.access(os.path.join(root, origin or path), os.W_OK):
        raise VaultError(f"{path} is read-only, so nothing was written. Make it writable first.")
    if draft.after is None:
        lead, lines = draft.addition(path, current)
        offset = None if current is None else len(current)
        return DiskStep("append", path, saved=lead + lines, offset=offset, lead=len(lead))
    if rival or current != draft.before:
        raise ConflictError(normalise(path))
    data = draft.data(path) or b""
    if current is None:
        return DiskStep("create", path, digest=digest_of(data), data=data)
    if draft.acts == {"mirror"} and data.startswith(current):  # spares the journal a copy at each refresh
        return DiskStep("append", path, saved=data[len(current) :], offset=len(current))
    return DiskStep("replace", path, saved=current, digest=digest_of(data), data=data)


def _login() -> str:
    import getpass

    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"

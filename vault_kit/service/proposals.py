"""An agent's create, edit or move: made at once in the machine zone, and else left waiting for the person.

What waits is the request. It is planned again when the person applies it, and must change the same lines.
"""

import hashlib
import inspect
import json
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal

import msgspec

from indexer.errors import NewerFormatError, VaultError
from indexer.paths import normalise
from vault_kit.changes import Applied, Changeset, apply, apply_to, device_folder, recover, redact, vault_lock
from vault_kit.service import edits
from vault_kit.snapshot import Snapshot
from vault_kit.system import discard, write_atomically

VERSION = 1
_MOST = 100  # waiting at once
_ID = r"change-[0-9a-f]{8}"
ProposalKind = Literal["create", "move", "append", "prepend", "section", "replace", "set", "unset", "task"]
_OPERATIONS: dict[ProposalKind, Callable[..., dict[str, object]]] = {
    "create": edits.create,
    "move": edits.move,
    "append": edits.edit_append,
    "prepend": edits.edit_prepend,
    "section": edits.edit_section,
    "replace": edits.edit_replace,
    "set": edits.edit_set,
    "unset": edits.edit_unset,
    "task": edits.edit_task,
}


class Proposal(msgspec.Struct):
    version: int
    id: str
    created: str
    author: str
    operation: ProposalKind
    arguments: dict[str, str]
    files: list[str]
    diff: str


def propose(
    vault: Snapshot, operation: ProposalKind, arguments: dict[str, str], author: str
) -> dict[str, Any]:
    """What an agent is told of its request. It takes no permission, and can give none."""
    recover(vault.root)
    with vault_lock(vault.root):
        vault.refresh()
        clean = {name: redact(text) for name, text in arguments.items() if name in ("text", "new", "value")}
        arguments = arguments | {name: text for name, (text, _) in clean.items()}
        changes = _planned(vault, operation, arguments, author)
        changes.redactions += sum(found for _, found in clean.values())
        paths = changes.changed_paths()
        _refuse_out_of_bounds(vault, paths)
        planned = apply(vault.root, vault.config, changes, dry_run=True)
        if not planned.changed:
            return {"status": "unchanged"}
        # A move's diff would quote Obsidian's settings, and notes that the agent did not name.
        diff = {} if operation == "move" else {"diff": planned.diff}
        if not planned.needs_allow and all(vault.config.zone(path) == "machine" for path in paths):
            return {"status": "written", **apply_to(vault, changes).summary(), **diff}
        request = json.dumps([operation, arguments, _changed_lines(planned.diff)])
        id = f"change-{hashlib.sha256(request.encode()).hexdigest()[:8]}"
        if len(_files(vault)) >= _MOST:
            raise VaultError(
                f"{_MOST} changes are waiting. The person must apply or drop some: `vk review list`."
            )
        files = [change.described() for change in planned.files]
        now = vault.now.isoformat(timespec="seconds")
        proposal = Proposal(VERSION, id, now, author, operation, arguments, files, planned.diff)
        write_atomically(_folder(vault, create=True) / f"{id}.json", msgspec.json.encode(proposal))
    step = f"Nothing is written yet. Tell the person, who alone can accept it, with `vk review apply {id}`."
    return {"status": "waiting", "id": id, "next": step, "files": files, "warnings": planned.warnings, **diff}


def _is_id(id: str) -> bool:
    return re.fullmatch(_ID, id) is not None


def waiting_proposals(vault: Snapshot) -> list[Proposal]:
    """Oldest first. One that cannot be read is a warning."""
    found = []
    for file in _files(vault):
        try:
            found.append(_read(vault, file.stem))
        except VaultError as error:
            vault.observer.warn(str(error))
    return sorted(found, key=lambda proposal: (proposal.created, proposal.id))


def apply_proposal(vault: Snapshot, id: str, write: Callable[[Changeset], Applied]) -> Applied:
    """`write` asks the person, as for any change to their notes."""
    proposal = _read(vault, id)
    way_out = f"Drop it with `vk review drop {id}`, and ask the agent again."
    try:
        changes = _planned(vault, proposal.operation, proposal.arguments, proposal.author)
    except VaultError as error:
        raise VaultError(f"{id} no longer fits the vault: {error}\n{way_out}") from None
    planned = apply(vault.root, vault.config, changes, dry_run=True)
    if planned.changed and _changed_lines(planned.diff) != _changed_lines(proposal.diff):
        raise VaultError(f"{id} would now change other lines than it did, so nothing was written. {way_out}")
    applied = write(changes)
    if not applied.dry_run:
        discard(_file(vault, id))
    return applied


def drop_proposals(vault: Snapshot, ids: Sequence[str], *, dry_run: bool = False) -> list[str]:
    """Drop these, or all, and give their ids. An unknown id stops all of them."""
    files = {id: _file(vault, id) for id in ids or [proposal.id for proposal in waiting_proposals(vault)]}
    for file in () if dry_run else files.values():
        discard(file)
    return list(files)


def _planned(vault: Snapshot, operation: ProposalKind, arguments: dict[str, str], author: str) -> Changeset:
    changes, _ = edits.plan_edit(vault, _OPERATIONS[operation], **arguments)
    changes.author = author
    return changes


def _refuse_out_of_bounds(vault: Snapshot, paths: list[str]) -> None:
    root = os.path.realpath(vault.root)
    for path in paths:
        try:
            real = os.path.relpath(os.path.realpath(os.path.join(root, path)), root)
        except ValueError:  # on another drive
            real = os.pardir
        real = normalise(real.replace(os.sep, "/"))
        if real != path and "/." in f"/{real}":
            raise VaultError(f"{path} is behind a symbolic link that leaves the vault's notes.")
        if vault.config.zone(path) == "evidence":
            raise VaultError(f"{path} is evidence, which only `ingest` adds to. Nothing was written.")


def _changed_lines(diff: str) -> list[str]:
    return [line for line in diff.split("\n") if line[:1] not in " @\\"]


def _read(vault: Snapshot, id: str) -> Proposal:
    file = _file(vault, id)
    try:
        data = json.loads(file.read_bytes())
        if data["version"] > VERSION:
            raise NewerFormatError(file)
        proposal = msgspec.convert(data, Proposal)
        inspect.signature(_OPERATIONS[proposal.operation]).bind(vault, None, **proposal.arguments)
    except (ValueError, LookupError, TypeError):
        raise VaultError(f"{file} is damaged. `vk review drop {id}` removes it.") from None
    return proposal


def _file(vault: Snapshot, id: str) -> Path:
    if not (_is_id(id) and (file := _folder(vault) / f"{id}.json").is_file()):
        raise VaultError(f"no change '{id}' is waiting. `vk review list` shows those that are.")
    return file


def _files(vault: Snapshot) -> list[Path]:
    return [file for file in _folder(vault).glob("*.json") if _is_id(file.stem)]


def _folder(vault: Snapshot, *, create: bool = False) -> Path:
    return device_folder(vault.root, create=create) / "review" / "changes"

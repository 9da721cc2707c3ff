"""The `agent` reviewer's two steps: read a pack that waits, and hand in the decisions."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import msgspec

from indexer.errors import VaultError
from indexer.files import readable
from vault_kit.changes import redact, vault_lock
from vault_kit.review import pending
from vault_kit.review.grounding import HOW_TO_CORRECT, Rejected, check, items_of, parse
from vault_kit.review.packer import with_related
from vault_kit.review.packs import Pack, find_kind
from vault_kit.review.run import Run

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot


class NothingWaiting(VaultError):
    def __init__(self) -> None:
        super().__init__("no pack is waiting for review.")


def prepare(vault: Snapshot, id: str | None = None) -> Pack:
    """The pack, or the oldest one. Its related notes are read afresh: other answers may have changed them."""
    pending.settle(vault.root)
    if id is None:
        if not (waiting := pending.waiting(vault.root)):
            raise next(iter(pending.unreadable(vault.root)), NothingWaiting())
        id = waiting[0].id
    _load(vault, id)  # an unknown id is refused before the lock makes a folder
    run = Run(vault, "review prepare", "agent")
    with vault_lock(vault.root):
        pack = _load(vault, id)
        pack = with_related(run, find_kind(pack.kind), pack)
        pending.save(vault.root, pack.as_json())
    return pack


def answer(vault: Snapshot, id: str, decisions: str | Mapping[str, Any], *, dry_run: bool = False) -> Run:
    """A run that holds the checked decisions' changes, ready to finish. Raises Rejected."""
    run = Run(vault, "review apply", "agent")
    if pending.is_closed(vault.root, id):
        run.note(f"pack {id} has been answered already")
        run.note("if you have undone that, the command that made the pack makes it again")
        return run
    pack = _load(vault, id)
    kind = find_kind(pack.kind)
    items = items_of(decisions, pack.rejected)
    try:
        judged = check(run, kind, pack, parse(kind.decision, {"decisions": items}))
    except Rejected as rejected:
        if dry_run or not (kind.is_correctable and rejected.names_fields):
            raise
        with vault_lock(vault.root):
            if not pending.is_closed(vault.root, id):
                pending.save(vault.root, pack.as_json() | {"rejected": _without_secrets(items)})
        raise Rejected(rejected.faults, HOW_TO_CORRECT) from None
    run.answers.append(id)
    with run.phase(_phase_of(pack)):
        run.accept(kind, pack, judged)
    return run


def _without_secrets(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_secrets(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_secrets(item) for item in value]
    return redact(readable(value))[0] if isinstance(value, str) else value


def hand_over(vault: Snapshot, ids: list[str], reviewer: str) -> Run:
    """A run in which `rules` or the `llm` has judged packs that were waiting."""
    run = Run(vault, "review apply", reviewer)
    if not ids:
        run.note("no pack is waiting")
    for id in ids:
        if not pending.is_closed(vault.root, id):
            pack = _load(vault, id)
            run.answers.append(id)
            with run.phase(_phase_of(pack)):
                run.review(find_kind(pack.kind), pack.candidates, skipped=pack.skipped, context=pack.context)
    return run


def _phase_of(pack: Pack) -> str:
    """The phase's name in the report, which is that of the command that made the pack."""
    return pack.kind.replace("-", " ")


def _load(vault: Snapshot, id: str) -> Pack:
    try:
        pack = msgspec.convert(pending.read(vault.root, id), Pack)
    except msgspec.ValidationError as error:
        raise VaultError(f"pack {id} is damaged ({error}). Run the command that made it again.") from None
    if not pack.candidates:
        raise VaultError(
            f"the evidence of pack {id} is no longer in the vault, so there is nothing to judge."
        )
    return pack

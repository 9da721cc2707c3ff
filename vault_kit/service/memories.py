"""Memory from day to day: capture, remember, the brief, recall, and the state of the work."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any, NamedTuple

from indexer.errors import UnwritableError, VaultError
from indexer.files import is_node
from vault_kit.changes import Changeset
from vault_kit.service.turns import Write, require_own_memory, turn, written

if TYPE_CHECKING:
    from vault_kit.changes import Applied
    from vault_kit.memory import Brief, MemoryUse, NewMemory, Outcome, Recalled, Scope, StateLine
    from vault_kit.snapshot import Snapshot

_FEW_FILES, _FEW_BYTES = 40, 150_000  # what can be read while an agent waits


def capture(
    vault: Snapshot,
    text: str,
    *,
    tags: Sequence[str] = (),
    type: str = "",
    author: str = "",
    write: Write | None = None,
) -> tuple[str, Applied]:
    """Add a line to the inbox, and give the inbox's path. The snapshot need not be fresh."""
    from vault_kit.memory import Scope, capture

    # Agents take turns. A person's capture waits for the lock only when it is written.
    with turn(vault, "capture") if vault.is_confined else nullcontext():
        changes = Changeset(vault.root, "capture", author=author)
        path = capture(vault, changes, text, tags=tags, type=type, project=Scope.here("", vault.root).project)
        return path, written(vault, changes, write)


def remember(
    vault: Snapshot, new: NewMemory, *, author: str = "", write: Write | None = None
) -> tuple[Outcome, Applied]:
    from vault_kit.memory import remember

    with turn(vault, "memory add", author) as changes:
        vault.config.require("memory")
        vault.refresh()  # another agent may have written while this one waited for its turn
        outcome = remember(vault, changes, new)
        return outcome, written(vault, changes, write)


def read_brief(
    vault: Snapshot,
    project: str | Scope = "",
    *,
    all_projects: bool = False,
    budget: int | None = None,
    full: bool = False,
    agenda: bool = False,
    unindexed: Sequence[str] | None = (),
) -> Brief:
    """What an agent should know at the start. `unindexed` is that of the `memory_backlog`."""
    from vault_kit.memory import Scope, brief

    require_own_memory(vault)
    events = []
    if agenda:
        from vault_kit.send.calendar import for_brief

        events = for_brief(vault)
    scope = Scope.here(project, vault.root, everywhere=all_projects) if isinstance(project, str) else project
    return brief(vault, budget=budget, project=scope, full=full, agenda=events, unindexed=unindexed)


class Recollection(NamedTuple):
    results: list[Recalled]
    triggers: list[str]  # the words of the query that ask for a look-up
    project: str  # the only one that was searched, if any
    reinforced: list[str]  # ids
    unrecorded: str  # why no use could be recorded


def recall(
    vault: Snapshot,
    query: str,
    project: str = "",
    *,
    all_projects: bool = False,
    limit: int = 5,
    hit: bool = False,
    author: str = "",
    write: Write | None = None,
) -> Recollection:
    """With `hit`, count a use of each memory that a strong keyword found: one that is never used expires."""
    from vault_kit.memory import Scope, recall, triggers, uses_in, with_later

    vault.config.require("memory")
    require_own_memory(vault, searches=True)
    scope = Scope.here(project, vault.root, everywhere=all_projects)
    results = with_later(recall(vault, query, limit=limit, project=scope))
    found = Recollection(results, triggers(vault, query), "" if scope.is_open else scope.project, [], "")
    if not (hit and (uses := uses_in(results))):
        return found
    try:
        return found._replace(reinforced=reinforce(vault, uses, author=author, write=write))
    except (VaultError, OSError) as error:  # the memories are still worth having
        if not (vault.is_confined or isinstance(error, UnwritableError)):
            raise
        return found._replace(unrecorded=str(error))


def recall_for_prompt(
    vault: Snapshot, prompt: str, scope: Scope, unindexed: Sequence[str]
) -> tuple[list[str], list[MemoryUse]]:
    """The memories that bear on a prompt, as Markdown, and the uses that are left to `reinforce`."""
    from vault_kit.changes import without_private
    from vault_kit.memory import due_uses, memories_for_prompt, recalled_lines, uses_in

    prompt = without_private(prompt)  # the words that match are recorded with a use
    if len(prompt) > 4000:  # the person's own words stand before or after what they pasted
        prompt = f"{prompt[:2000]}\n{prompt[-1999:]}"
    require_own_memory(vault, searches=True)
    found = memories_for_prompt(vault, prompt, scope, unindexed)
    return recalled_lines(found), due_uses(vault, uses_in(found))


def reinforce(
    vault: Snapshot, uses: Iterable[Sequence[Any]], *, author: str = "", write: Write | None = None
) -> list[str]:
    """Record the uses that count, and give their memories' ids. A use may have come through JSON."""
    from vault_kit.memory import MemoryUse, record_uses

    with turn(vault, "memory recall --hit", author) as changes:
        if counted := record_uses(vault, changes, [MemoryUse(*use) for use in uses]):
            written(vault, changes, write)
        return [use.memory for use in counted]


class Backlog(NamedTuple):
    """What the index lacks, for a caller that has no time to refresh it."""

    unindexed: list[str] | None  # memory's files to read in its place; None where there is no index
    is_covered: bool  # whether those are all
    is_stale: bool  # whether any note is still to be indexed


def memory_backlog(vault: Snapshot) -> Backlog:
    from vault_kit.memory import Folders

    if (stale := vault.stale_paths()) is None:
        return Backlog(None, is_covered=False, is_stale=True)
    notes, folders, zone = list(filter(is_node, stale)), Folders(vault.config), vault.config.zone
    generated = vault.catalog.generated() if notes else set()
    own = [p for p in notes if p not in generated and (folders.is_home(p) or zone(p) == "machine")]
    files = [vault.root / path for path in own]
    is_little = len(files) <= _FEW_FILES and sum(f.stat().st_size for f in files if f.exists()) <= _FEW_BYTES
    return Backlog(own if is_little else [], is_covered=is_little, is_stale=bool(notes))


def read_state(vault: Snapshot, project: str | None = None) -> list[StateLine]:
    """The work in progress: a project's lines with those of no project, or all."""
    from vault_kit.memory import WorkState

    require_own_memory(vault)
    return WorkState(vault).lines(project)


def update_state(
    vault: Snapshot,
    lines: Mapping[str, Sequence[str]],
    project: str | None,
    *,
    done: Sequence[str] = (),
    flush: bool = False,
    clear: bool = False,
    author: str = "",
    write: Write | None = None,
) -> tuple[list[StateLine], int]:
    """Note work in progress, by section. Gives the state, and how many lines were copied to the journal."""
    from vault_kit.memory import WorkState

    with turn(vault, "memory state", author) as changes:
        state = WorkState(vault, changes)
        if done or any(lines.values()):
            state.update(lines, project or "", done)
        copied = state.flush(project, clear) if flush or clear else 0
        written(vault, changes, write)
        return WorkState(vault).lines(project), copied


def flush_state(vault: Snapshot, author: str, patience: float | None = None) -> bool:
    """Copy the state's new lines to the journal. Without any, it takes no lock and gives False.

    It raises BusyError if another writer holds the lock for over `patience` seconds.
    """
    from vault_kit.memory import WorkState

    if not (vault.config.paths.session_state and WorkState(vault).flush()):
        return False
    from vault_kit.changes import vault_lock

    lock = nullcontext() if patience is None else vault_lock(vault.root, patience)
    with lock, turn(vault, "memory state --flush", author) as changes:
        WorkState(vault, changes).flush()
        written(vault, changes)
    return True

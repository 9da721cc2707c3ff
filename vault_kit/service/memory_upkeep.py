"""Memory's runs, which a reviewer judges: sync, dream, learn, and the routing of braindumps.

One that returns its run leaves the caller to finish it.
"""

from __future__ import annotations

import datetime
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from indexer.paths import is_markdown
from vault_kit.review import Run

if TYPE_CHECKING:
    from vault_kit.devices import Announce, Synced
    from vault_kit.review import RunReport
    from vault_kit.snapshot import Snapshot

Finish = Callable[[Run], "RunReport"]


def sync_memory(
    vault: Snapshot, reviewer: str | None, finish: Finish, announce: Announce | None = None
) -> tuple[RunReport, Synced | None]:
    """With `announce`, git merges before the run, and commits after it even if a review is waiting."""
    from vault_kit.agents import with_agents, with_git
    from vault_kit.memory import sync_phases

    vault.config.require("memory")
    with with_git(vault, announce) if announce else nullcontext() as synced:
        run = Run(vault, "memory sync", reviewer)
        run.phases(with_agents(sync_phases))
        report = finish(run)
    if not report.applied.dry_run:
        vault.refresh()  # a start hook has no time to index many new memories
    return report, synced


def dream_memory(vault: Snapshot, reviewer: str | None, finish: Finish) -> RunReport:
    from vault_kit.agents import with_agents
    from vault_kit.memory import dream_phases

    vault.config.require("memory")
    run = Run(vault, "memory dream", reviewer)
    run.phases(with_agents(dream_phases))
    try:
        return finish(run)
    finally:
        vault.refresh()  # a start hook has no time to index many moved memories


def learn_from_work(
    vault: Snapshot,
    reviewer: str | None,
    summary: str,
    *,
    title: str,
    dead_ends: Sequence[str],
    next_steps: Sequence[str],
    project: str,
    promote: str | None,
) -> Run:
    """`promote` names a procedure to write as a skill. Empty, it means all that are proposed."""
    from vault_kit.memory import FinishedWork, learn

    vault.config.require("memory")
    work = FinishedWork(summary, title, tuple(dead_ends), tuple(next_steps), project)
    learn(run := Run(vault, "memory learn", reviewer), work, promote)
    return run


def route_braindumps(vault: Snapshot, reviewer: str | None, since: datetime.date | None) -> Run:
    from vault_kit.memory import retro

    vault.config.require("captures")
    retro(run := Run(vault, "memory retro", reviewer), since)
    return run


def route_capture(vault: Snapshot, reviewer: str | None, given: str | Path, encoding: str = "") -> Run:
    """Split a text from stdin, or a file, by topic. A file is looked for here, and then in the vault."""
    from vault_kit.memory import BRAINDUMP_CHARS, braindump_targets, route_text
    from vault_kit.service.input_files import read_shareable
    from vault_kit.settings import is_contributor
    from vault_kit.snapshot import folder_targets, vault_path_of

    vault.config.require("captures")
    if isinstance(given, str):
        text, name, path = given, "stdin", ""
    else:
        file = vault.root / given if (vault.root / given).exists() and not given.exists() else given
        is_copied = is_contributor() or not is_markdown(file.name)  # else it is cited where it is
        copies = folder_targets(vault.config.paths.sources) if is_copied else []
        text = read_shareable(
            vault, file, [*braindump_targets(vault.config), *copies], BRAINDUMP_CHARS, encoding
        )
        name, path = file.stem, vault_path_of(vault.folder, str(file)) or ""
    run = Run(vault, "capture --file", reviewer)
    route_text(run, text, name, path if is_markdown(path) and vault.catalog.info(path) else "")
    return run

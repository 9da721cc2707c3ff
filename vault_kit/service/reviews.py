"""The packs that wait for a reviewer, and the review of pages for contradictions."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from vault_kit.service.turns import Write, require_own_memory, written

if TYPE_CHECKING:
    from lint.findings import Finding
    from vault_kit.contradictions import Cost
    from vault_kit.review import Pack, PackInfo, Run, RunReport
    from vault_kit.snapshot import Snapshot


def waiting_packs(vault: Snapshot, *, warn: bool = False) -> list[PackInfo]:
    """Oldest first. With `warn`, each that cannot be read is a warning."""
    from vault_kit.review import unreadable, waiting

    for error in unreadable(vault.root) if warn else ():
        vault.observer.warn(str(error))
    return waiting(vault.root)


def prepare_pack(vault: Snapshot, id: str | None = None) -> Pack | None:
    """The pack, or the oldest one; None if none waits."""
    from vault_kit.review import NothingWaiting, prepare

    require_own_memory(vault)
    try:
        return prepare(vault, id)
    except NothingWaiting:
        return None


def answer_pack(
    vault: Snapshot,
    id: str,
    decisions: str | Path | Mapping[str, Any],
    *,
    encoding: str = "",
    dry_run: bool = False,
) -> Run:
    """Check the decisions, which are JSON, its file or its value. The caller finishes the run."""
    from vault_kit.review import MAX_ANSWER_CHARACTERS, answer
    from vault_kit.service.input_files import read_input

    require_own_memory(vault)
    if isinstance(decisions, Path):
        decisions = read_input(decisions, MAX_ANSWER_CHARACTERS, encoding)
    return answer(vault, id, decisions, dry_run=dry_run)


def hand_over_packs(vault: Snapshot, id: str | None, reviewer: str) -> Run:
    """Have `rules` or the `llm` judge the pack, or all that wait. The caller finishes the run."""
    from vault_kit.review import hand_over

    return hand_over(vault, [id] if id else [pack.id for pack in waiting_packs(vault)], reviewer)


class JudgedPages(NamedTuple):
    report: RunReport
    cost: Cost | None  # of this run; None with `rules`, which judges nothing
    whole_cost: Cost | None  # of all the pages that were still to judge
    findings: Callable[[Snapshot], list[Finding]]  # those of the notes, in the vault or in a shared view


def judge_contradictions(
    vault: Snapshot,
    notes: Sequence[str],
    reviewer: str | None,
    *,
    changed: bool = False,
    limit: int | None = None,
    dry_run: bool = False,
    confirm: Callable[[Cost, str], None] = lambda cost, model: None,
    write: Write | None = None,
) -> JudgedPages:
    """Have these notes and folders, or all, judged. A dry run only notes the cost.

    `confirm` is told the cost first, with the model's name if one will be asked. It raises to stop the run.
    """
    from vault_kit.contradictions import AGENT_PAGES, NO_REVIEWER, PageReview, findings_in
    from vault_kit.review import Run

    require_own_memory(vault)
    run, cost, whole_cost = Run(vault, "contradictions", reviewer), None, None
    write = partial(written, vault, write=write)
    if run.reviewer.name == "rules":
        run.note(NO_REVIEWER)
    else:
        pages, is_agent = PageReview(run, notes, changed=changed), run.reviewer.name == "agent"
        cost, whole_cost = pages.cost(limit), pages.cost()
        if dry_run:
            run.note(str(cost))
        else:
            confirm(cost, "" if is_agent else run.reviewer.label)
            most = max(AGENT_PAGES, len(notes)) if is_agent and limit is None else limit
            pages.review(most, partial(run.save, write))
    return JudgedPages(run.finish(write=write), cost, whole_cost, lambda state: findings_in(state, notes))

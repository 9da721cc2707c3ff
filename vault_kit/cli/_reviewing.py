"""What the commands that need a judgement share: `--reviewer`, the report of a run, and exit 3."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import click

from vault_kit.cli._session import PENDING_REVIEW, Session

if TYPE_CHECKING:
    from vault_kit.review.run import Outcome, Run

_NOTES_SHOWN = 12  # of each phase, in a text report

reviewer_option = click.option(
    "--reviewer",
    type=click.Choice(["rules", "agent", "llm"]),
    help="Who judges: offline rules, the calling agent, or your model.  [default: llm if set up, else rules]",
)


def start(session: Session, command: str, reviewer: str | None) -> Run:
    from vault_kit.review.run import Run

    return Run(session.vault, command, reviewer)


def finish(
    session: Session, run: Run, *, data: Mapping[str, Any] | None = None, lines: Iterable[str] = ()
) -> Outcome:
    """Write the run's changes and print its report. Exits 3 when a review is waiting."""
    from vault_kit.cli._writing import write

    outcome = run.finish(write=lambda changeset: write(session, changeset))
    session.report(
        {**outcome.summary(), **(data or {})},
        lambda: [*lines, *_report(outcome, markdown=False)],
        lambda: [*lines, *_report(outcome, markdown=True)],
    )
    if outcome.pending:
        session.exit(PENDING_REVIEW)
    return outcome


def _report(outcome: Outcome, markdown: bool) -> Iterator[str]:
    from vault_kit.changes.prose import inline, one_line

    text, bullet = (inline, "- ") if markdown else (one_line, "")
    for phase in outcome.phases:
        counts = ", ".join(_counted(n, what) for what, n in phase.counts.items())
        yield f"{bullet}{phase.name}: {counts or ('' if phase.notes else 'nothing new')}".rstrip()
        yield from (f"  {bullet}{text(note)}" for note in phase.notes[:_NOTES_SHOWN])
        if len(phase.notes) > _NOTES_SHOWN:
            yield f"  {bullet}and {len(phase.notes) - _NOTES_SHOWN} more (--json has them all)"
    if markdown:
        yield ""
    if not outcome.pending:
        yield f"Reviewer: {outcome.reviewer}."
        return
    packs = f"{len(outcome.pending)} pack{'s' * (len(outcome.pending) > 1)}"
    if outcome.applied.dry_run:
        yield f"{packs} would wait for review."
    else:
        yield f"Pending review ({outcome.reviewer}): {packs}. Next: {outcome.pending[0].next_command}"


def _counted(n: int, what: str) -> str:
    """Counts are named in the plural: "pages created"."""
    if n == 1:
        what = re.sub(r"^(\w+?)(ies|(?<![sui])s)\b", lambda noun: noun[1] + "y" * (noun[2] == "ies"), what)
    return f"{n:,} {what}"

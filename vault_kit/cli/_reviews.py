"""What the commands that need a judgement share: `--reviewer`, the report of a run, and exit 3."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import click

from indexer.messages import counted
from vault_kit.cli._session import PENDING_REVIEW, Session

if TYPE_CHECKING:
    from vault_kit.review import Run, RunReport

_NOTES_SHOWN = 12  # of each phase, in a text report

reviewer_option = click.option(
    "--reviewer",
    type=click.Choice(["rules", "agent", "llm"]),
    help="Who judges: offline code (rules), the agent that runs this command, or your language model "
    "(llm).  [default: llm if set up, else rules]",
)


def finish(
    session: Session, run: Run, *, data: Mapping[str, Any] | None = None, lines: Iterable[str] = ()
) -> None:
    """Write the run's changes and print its report. Exits 3 when a review is waiting."""
    exit_if_pending(session, reported(session, run, data=data, lines=lines))


def reported(
    session: Session, run: Run, *, data: Mapping[str, Any] | None = None, lines: Iterable[str] = ()
) -> RunReport:
    """As `finish`, without the exit."""
    outcome = run.finish(write=session.write)
    session.report(
        {**outcome.summary(), **(data or {})},
        lambda: [*lines, *report_lines(outcome, markdown=False)],
        lambda: [*lines, *report_lines(outcome, markdown=True)],
    )
    return outcome


def exit_if_pending(session: Session, outcome: RunReport) -> None:
    if outcome.pending:
        session.exit(PENDING_REVIEW)


def report_lines(outcome: RunReport, markdown: bool) -> Iterator[str]:
    from vault_kit.changes import inline, one_line

    text, bullet = (inline, "- ") if markdown else (one_line, "")
    idle = [phase.name for phase in outcome.phases if not (phase.counts or phase.notes)]
    for phase in (phase for phase in outcome.phases if phase.name not in idle):
        counts = ", ".join(_count(what, n) for what, n in phase.counts.items())
        notes = [text(note) for note in phase.notes[:_NOTES_SHOWN]]
        yield f"{bullet}{phase.name}: {counts or notes.pop(0)}"
        yield from (f"  {bullet}{note}" for note in notes)
        if len(phase.notes) > _NOTES_SHOWN:
            yield f"  {bullet}and {len(phase.notes) - _NOTES_SHOWN} more (--json has them all)"
    if markdown:
        yield ""
    if idle:
        yield f"Nothing new in: {', '.join(idle)}."
    if outcome.pending:
        packs = counted(len(outcome.pending), "pack")
        if outcome.applied.dry_run:
            yield f"{packs} would wait for review."
        else:
            yield f"Pending review ({outcome.reviewer}): {packs}. Next: {outcome.pending[0].next_command}"
            if outcome.pending[0].problem:
                yield "`vk review apply --reviewer llm` tries again, and `--reviewer rules` does without it."
    elif outcome.judged:
        yield f"Reviewer: {outcome.reviewer}."


def _count(what: str, n: int) -> str:
    verb, _, reason = what.partition(" as ")
    if verb in ("filtered", "discarded") and reason:
        from vault_kit.memory import reason_in_words

        return f"{n:,} {verb} ({reason_in_words(reason)})"
    return f"{n:,} {_singular(what) if n == 1 else what}"


def _singular(what: str) -> str:
    """A count is named in the plural, with its noun first: "pages created"."""
    return re.sub(
        r"^(\w+?)(ies|(?<![sui])s)\b", lambda noun: noun[1] + ("y" if noun[2] == "ies" else ""), what
    )

"""`vk contradictions`."""

from typing import TYPE_CHECKING

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._completion import complete_note
from vault_kit.cli._options import exit_on, fail_on_option, limit_option, yes_option
from vault_kit.cli._reviews import report_lines, reviewer_option, start
from vault_kit.cli._session import PENDING_REVIEW, Session

if TYPE_CHECKING:
    from vault_kit.contradictions import Cost
    from vault_kit.review import Run

_WORTH_ASKING = 5  # pages


@vk_command(
    "contradictions",
    reports=True,
    writes=True,
    example="vk contradictions Varroa --reviewer agent\nvk contradictions --changed --dry-run",
)
@click.argument("notes", nargs=-1, metavar="[NOTE]...", shell_complete=complete_note)
@click.option("--changed", is_flag=True, help="Only the pages with words that no reviewer has read.")
@reviewer_option
@limit_option(None, "Judge at most N pages in this run.  [default: 50 for an agent, else all]")
@yes_option("Start a long run of the llm without asking.")
@fail_on_option
def command(
    session: Session,
    notes: tuple[str, ...],
    changed: bool,
    reviewer: str | None,
    limit: int | None,
    yes: bool,
    fail_on: str,
) -> None:
    """Have a reviewer judge these notes and folders, or all, for contradictions.

    Each page is read beside what other notes state on its subjects. `vk lint` then reports a confirmed pair
    until either side's words change. Nothing is judged twice, so a run that was stopped goes on where it
    was. `--dry-run` shows the cost, and asks nobody.
    """
    from lint import json_report, markdown_report, text_list, text_totals
    from vault_kit.changes import inline
    from vault_kit.cli._writing import applied_as_asked
    from vault_kit.contradictions import findings_in

    run = start(session, "contradictions", reviewer)
    cost = _judge(session, run, notes, changed, limit, yes)
    outcome = run.finish(write=lambda changeset: applied_as_asked(session, changeset))
    findings = findings_in(session.snapshot, notes)
    data = {**outcome.summary(), **json_report(findings), "cost": cost}
    session.report(
        data | {"pending": [pack.id for pack in outcome.pending]},
        lambda: [
            *text_list(findings, lambda text, _: text),
            *([text_totals(findings, offer_fix=False)] if findings or not outcome.pending else []),
            *report_lines(outcome, False),
        ],
        lambda: [*markdown_report(findings, session.snapshot.wikilink, inline), *report_lines(outcome, True)],
    )
    if outcome.pending:
        session.exit(PENDING_REVIEW)
    exit_on(session, findings, fail_on)


def _judge(
    session: Session, run: "Run", notes: tuple[str, ...], changed: bool, limit: int | None, yes: bool
) -> "Cost | None":
    from vault_kit.cli._writing import applied_as_asked
    from vault_kit.contradictions import AGENT_PAGES, NO_REVIEWER, PageReview

    if run.reviewer.name == "rules":
        run.note(NO_REVIEWER)
        return None
    judging = PageReview(run, notes, changed=changed)
    cost = judging.cost(limit)
    if session.dry_run:
        run.note(str(cost))
        return cost
    if cost.pages:
        session.note(f"{cost}.")
    if run.reviewer.name == "agent":
        limit = limit or max(AGENT_PAGES, len(notes))
    elif cost.pages > _WORTH_ASKING and session.interactive and not yes:
        click.confirm(f"Send them to {run.reviewer.label}?", err=True, abort=True)
    judging.review(limit, lambda: run.save(lambda changeset: applied_as_asked(session, changeset)))
    return cost

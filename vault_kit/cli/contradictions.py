"""`vk contradictions`."""

from typing import TYPE_CHECKING

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._completion import complete_note
from vault_kit.cli._options import exit_on, fail_on_option, limit_option, yes_option
from vault_kit.cli._reviews import exit_if_pending, report_lines, reviewer_option
from vault_kit.cli._session import Session

if TYPE_CHECKING:
    from vault_kit.contradictions import Cost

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
    """Have a model or an agent look for contradictions in these notes and folders, or in all.

    It reads each note beside what other notes say on the same subjects. `vk lint` then reports each
    contradiction that it confirms, until the words of either side change. Nothing is judged twice, so a run
    that was stopped goes on where it was. `--dry-run` shows how much text would be sent, and sends none.
    """
    from lint import TextReport, json_report, markdown_report
    from vault_kit.changes import inline
    from vault_kit.cli._writing import applied_as_asked
    from vault_kit.service import judge_contradictions

    def confirm(cost: "Cost", model: str) -> None:
        if cost.pages:
            session.note(f"{cost}.")
        if model and cost.pages > _WORTH_ASKING and session.interactive and not yes:
            click.confirm(f"Send them to {model}?", err=True, abort=True)

    judged = judge_contradictions(
        session.snapshot,
        notes,
        reviewer,
        changed=changed,
        limit=limit,
        dry_run=session.dry_run,
        confirm=confirm,
        write=lambda changeset: applied_as_asked(session, changeset),
    )
    outcome, findings = judged.report, judged.findings(session.snapshot)
    data = {**outcome.summary(), **json_report(findings), "cost": judged.cost}
    session.report(
        data | {"pending": [pack.id for pack in outcome.pending]},
        lambda: [
            *TextReport(findings).listing(),
            *([TextReport(findings).totals(offer_fix=False)] if findings or not outcome.pending else []),
            *report_lines(outcome, False),
        ],
        lambda: [*markdown_report(findings, session.snapshot.wikilink, inline), *report_lines(outcome, True)],
    )
    exit_if_pending(session, outcome)
    exit_on(session, findings, fail_on)

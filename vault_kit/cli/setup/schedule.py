"""`vk setup schedule`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._options import yes_option
from vault_kit.cli._session import Session

if TYPE_CHECKING:
    from vault_kit.devices.timers import TimerChange

_EXAMPLES = """\
vk setup schedule
vk setup schedule --dream "Saturday 09:30" --reviewer rules
vk setup schedule --scan --git-sync "every 30 minutes\""""


@vk_command("schedule", reports=True, writes=True, example=_EXAMPLES)
@click.option("--dream", metavar="WHEN", help="When to run the upkeep, or off.  [default: Sunday 03:00]")
@click.option(
    "--scan",
    is_flag=False,
    flag_value="0 * * * *",
    metavar="[WHEN]",
    help="Also run `vk agents scan`: hourly, or at WHEN.",
)
@click.option(
    "--git-sync",
    is_flag=False,
    flag_value="10 * * * *",
    metavar="[WHEN]",
    help="Also run `vk git sync`: hourly, or at WHEN.",
)
@click.option(
    "--reviewer",
    type=click.Choice(["rules", "agent", "llm"]),
    help="Who judges during the upkeep.  [default: this device's choice, else the next agent]",
)
@click.option(
    "--scheduler",
    type=click.Choice(["cron", "launchd", "task-scheduler"]),
    help="[default: the system's own]",
)
@click.option("--remove", is_flag=True, help="Take this vault's timers out.")
@yes_option("Do not ask after showing the diff.")
@click.option(
    "--run",
    "job",
    type=click.Path(path_type=Path),
    metavar="JOB",
    help="Run a saved job now, as its timer does.",
)
def command(
    session: Session,
    reviewer: str | None,
    scheduler: str | None,
    remove: bool,
    yes: bool,
    job: Path | None,
    **times: str | None,
) -> None:
    """Have your system run the weekly upkeep, `vk memory dream`, on a timer.

    It can also run `vk agents scan` and `vk git sync`. WHEN is a time such as "Sunday 03:00", "daily 22:30"
    or "every 30 minutes", a cron expression, or off.
    """
    from vault_kit.cli.setup._preview import diff_of, show_and_ask
    from vault_kit.devices.timers import log_of, missing_grant, run_job, stray_timers
    from vault_kit.settings import find_vault

    if job and session.dry_run:
        raise click.UsageError("--run cannot be a dry run. Give --dry-run to the job's own command.")
    if remove and any(times.values()):
        raise click.UsageError("--remove takes out every timer. For one alone, give it the time `off`.")
    if job:
        run_job(job)
        return
    from vault_kit.devices.timers import (
        agent_prompt,
        system_timers,
        timer_changes,
        timer_removals,
        write_timers,
    )

    timers = system_timers(scheduler)
    if remove:
        changes = timer_removals(Path(find_vault(session.vault_path)).expanduser().resolve(), timers)
    else:
        wanted = {name.replace("_", "-"): when for name, when in times.items()}
        changes = timer_changes(session.snapshot, timers, wanted, reviewer)
    diff = "".join(diff_of(timers.title, *c.timer) + diff_of(str(c.file), *c.text) for c in changes)
    show_and_ask(session, diff, yes=yes)
    if not session.dry_run:
        write_timers(timers, changes)
    grant = missing_grant(session.snapshot.root) if any(change.job for change in changes) else []
    for notice in (*stray_timers(), *grant):
        session.note(f"warning: {notice}")
    dream = changes[0].job
    prompt = agent_prompt(session.snapshot, dream) if dream and dream.command[-1] == "agent" else None
    jobs = [
        {"name": c.name, "when": c.job.when, "command": c.job.command, "log": log_of(c.file)}
        for c in changes
        if c.job
    ]
    data = {"scheduler": timers.title, "jobs": jobs, "changed": bool(diff), "dry_run": session.dry_run}
    session.report(
        {**data, "diff": diff, "prompt": prompt},
        lambda: _lines(session, timers.title, changes, prompt, remove),
    )


def _lines(
    session: Session, scheduler: str, changes: "list[TimerChange]", prompt: str | None, remove: bool
) -> Iterator[str]:
    from vault_kit.devices.timers import log_of, times_in_words
    from vault_kit.settings import is_contributor

    outcome = "\nDry run, nothing written." if session.dry_run else "\nDone."
    yield outcome if any(change.is_needed for change in changes) else "Nothing to change."
    for change in changes:
        if job := change.job:
            yield f"- vk {' '.join(job.command)}: {times_in_words(job.when)}, by {scheduler}"
            yield f"  log: {log_of(change.file)}"
    if is_contributor() and not remove:
        yield (
            "This device is a contributor, and only the publisher runs the weekly upkeep (the dream). "
            "The timers of --scan and --git-sync work here."
        )
    if prompt:
        yield (
            "\nParts of the weekly upkeep (the dream) need judgement. They will wait for your next coding "
            "agent, which is told of them when it starts. To have them judged at once, choose --reviewer "
            "llm or rules, or give this prompt to an agent's own scheduler:"
        )
        yield f"\n    {prompt}"

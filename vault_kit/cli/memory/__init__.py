"""`vk memory`."""

import datetime
from functools import partial
from typing import TYPE_CHECKING

import click

from vault_kit.cli._commands import CommandGroup, vk_command
from vault_kit.cli._options import F, exit_on, fail_on_option
from vault_kit.cli._reviews import exit_if_pending, finish, reported, reviewer_option
from vault_kit.cli._session import Session

if TYPE_CHECKING:
    from vault_kit.memory import Speaker

command = CommandGroup(__name__, help="Store, search and tidy what your agents should remember.")


def project_options(command: F) -> F:
    own = "Only this project's memories and your general ones.  [default: the repository here]"
    command = click.option("--all-projects", is_flag=True, help="Add other projects' memories, labelled.")(
        command
    )
    return click.option("--project", default="", metavar="NAME", help=own)(command)


@command.member
@vk_command("audit", reports=True, example="vk memory audit --fail-on warning")
@fail_on_option
def audit_memory(session: Session, fail_on: str) -> None:
    """Check memory for faults, and change nothing.

    It finds rules and facts in the wrong file, files that are too long, facts that are out of date, and
    broken links.
    """
    from lint import json_report, summary
    from vault_kit.changes import inline, one_line
    from vault_kit.memory import audit

    vault = session.refreshed("memory")
    found = audit(vault)
    session.report(
        json_report(found),
        lambda: [*(one_line(f"{f.path}:{f.line}: {f.message} [{f.rule}]") for f in found), summary(found)],
        lambda: [f"- {vault.wikilink(f.path)}, line {f.line}: {inline(f.message)} ({f.rule})" for f in found],
    )
    exit_on(session, found, fail_on)


@command.member
@vk_command("diagnose", reports=True, example='vk memory diagnose "All tests passed"')
@click.argument("text", nargs=-1, required=True)
@click.option("--project", default="", metavar="NAME", help="The project that it is about.")
@click.option(
    "--speaker", type=click.Choice(["user", "assistant", "tool"]), help="As if said in a conversation."
)
def diagnose_text(session: Session, text: tuple[str, ...], project: str, speaker: "Speaker | None") -> None:
    """Explain whether a text would be remembered, and where.

    It shows what the filters, `vk memory sync` and `vk memory add` would each do with it. Nothing is written.
    """
    from vault_kit.changes import inline
    from vault_kit.memory import diagnose

    vault = session.refreshed("memory")
    result = diagnose(vault, session.text_argument(text), project=project, speaker=speaker or "")
    session.report(result, result.lines, lambda: [f"- {inline(line)}" for line in result.lines()])


@command.member
@vk_command(
    "dream",
    reports=True,
    writes=True,
    example="vk memory dream\nvk memory dream --today 2027-01-01 --dry-run",
)
@reviewer_option
def dream(session: Session, reviewer: str | None) -> None:
    """Tidy memory and the wiki, as you might once a week.

    It runs `vk memory sync` and `vk wiki dream`, archives memories that have expired, summarises old notes
    about events, and shortens files that have grown too long. Nothing is deleted, and one `vk undo` takes it
    all back.
    """
    from vault_kit.service import dream_memory

    exit_if_pending(session, dream_memory(session.snapshot, reviewer, partial(reported, session)))


@command.member
@vk_command("retro", reports=True, writes=True, example="vk memory retro\nvk memory retro --since 2026-01-01")
@click.option(
    "--since",
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="DAY",
    help="Start at this day (YYYY-MM-DD), not where the last run ended.",
)
@reviewer_option
def retro(session: Session, since: datetime.datetime | None, reviewer: str | None) -> None:
    """Sort the loose thoughts in your daily notes into tasks, notes and recurring concerns.

    It reads what is under a Braindump heading, in a [!braindump] callout, or tagged #braindump. Daily notes
    are never changed, and nothing is sorted twice.
    """
    from vault_kit.service import route_braindumps

    finish(session, route_braindumps(session.snapshot, reviewer, since.date() if since else None))

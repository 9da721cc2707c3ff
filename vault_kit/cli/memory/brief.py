"""`vk memory brief`."""

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._session import Session
from vault_kit.cli.memory import project_options

_EMPTY = "Nothing is remembered yet. `vk memory add TEXT` keeps one thing."


@vk_command("brief", reports=True, example="vk memory brief --project heron --budget 1500")
@click.option(
    "--budget",
    type=click.IntRange(min=1),
    metavar="TOKENS",
    help="Print at most this many tokens.  [default: 3000]",
)
@project_options
@click.option("--full", is_flag=True, help="Leave nothing out.")
@click.option("--agenda", is_flag=True, help="Add today's events, as `vk send calendar --agenda` reads them.")
def command(
    session: Session, budget: int | None, project: str, all_projects: bool, full: bool, agenda: bool
) -> None:
    """Print what an agent should know at the start of a conversation, most valuable first."""
    from indexer.markdown import without_escapes
    from indexer.messages import printable
    from vault_kit.service import read_brief

    vault = session.refreshed("memory")
    result = read_brief(vault, project, all_projects=all_projects, budget=budget, full=full, agenda=agenda)
    if not result.text:
        session.note("Nothing fits in that budget." if result.omitted else _EMPTY)
    lines = [printable(line) for line in result.text.split("\n")] if result.text else []
    session.report(result, lambda: map(without_escapes, lines), lambda: lines)

"""`vk agents context`."""

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._session import NO_MATCH, Session


@vk_command(
    "context", reports=True, writes="on request", example="vk agents context\nvk agents context codex --check"
)
@click.argument("agent", required=False, metavar="[AGENT|all]")
@click.option(
    "--budget",
    type=click.IntRange(min=1),
    metavar="TOKENS",
    help="The most tokens in each file.  [default: 2000]",
)
@click.option("--check", is_flag=True, help="Write nothing; exit 1 if a file is stale or missing.")
def command(session: Session, agent: str | None, budget: int | None, check: bool) -> None:
    """Write files under Context/ that tell an agent what it should know.

    There is one for all agents, and one for each that you use. Each holds the established memories, how to
    search the vault, and where that agent's rules are.
    """
    from vault_kit.service import update_context

    session.writes = not check
    found, applied = update_context(session.snapshot, agent, budget, None if check else session.write)
    data: dict[str, object] = {
        "context": [{"agent": p.agent, "path": p.path, "tokens": p.tokens, "state": p.state} for p in found]
    }
    data |= applied.summary() if applied else {}
    done = {} if check or session.dry_run else {"stale": "updated", "missing": "created"}
    session.report(
        data,
        lambda: (f"{done.get(p.state, p.state):<8} {p.path} ({p.tokens:,} tokens)" for p in found),
        lambda: (f"- `{p.path}`: {done.get(p.state, p.state)}, {p.tokens:,} tokens" for p in found),
    )
    if check and any(page.state != "current" for page in found):
        session.note(f"`vk agents context{f' {agent}' if agent else ''}` brings them up to date.")
        session.exit(NO_MATCH)

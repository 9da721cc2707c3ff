"""`vk setup agents`."""

from collections.abc import Iterator
from importlib.util import find_spec
from typing import TYPE_CHECKING

import click

from indexer.errors import VaultError
from indexer.extras import install_command
from vault_kit.cli._commands import vk_command
from vault_kit.cli._session import Session

if TYPE_CHECKING:
    from vault_kit.agents import Agent
    from vault_kit.setup.agents import SettingsChange

_EXAMPLES = "vk setup agents --dry-run\nvk setup agents claude codex\nvk setup agents --remove"


@vk_command("agents", reports=True, writes=True, example=_EXAMPLES)
@click.argument("names", nargs=-1, metavar="[AGENT]...")
@click.option("--remove", is_flag=True, help="Take out what this command put in.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask after showing the diff.")
def command(session: Session, names: tuple[str, ...], remove: bool, yes: bool) -> None:
    """Connect your coding agents to this vault: those that you name, or all that are installed.

    It adds vault-kit's hooks, MCP server, instructions and skill to each agent's settings, and keeps what you
    have there.
    """
    from indexer.files import decode
    from vault_kit.cli.setup._preview import diff_of, show_and_ask
    from vault_kit.setup.agents import file_changes, install_steps, removal_steps, write_files

    agents, has_mcp = _agents(names, remove), find_spec("mcp") is not None
    steps = removal_steps(agents) if remove else install_steps(session.snapshot, agents, mcp=has_mcp)
    changes = file_changes(list(steps))
    diff = "".join(
        diff_of(str(c.file), decode(c.before or b"").text, decode(c.after or b"").text) for c in changes
    )
    show_and_ask(session, diff, yes=yes)
    if not session.dry_run:
        write_files(changes)
    advice = [] if remove else list(_advice(session, changes, has_mcp))
    files = [{"path": c.file, "action": _action(c), "parts": [s.part for s in c.steps]} for c in changes]
    data = {"agents": [agent.name for agent in agents], "files": files, "dry_run": session.dry_run}
    session.report({**data, "diff": diff, "next": advice}, lambda: [*_outcome(session, changes), *advice])


def _agents(names: tuple[str, ...], remove: bool) -> "list[Agent]":
    from vault_kit.agents import agent_named, all_agents

    if names and "all" not in names:
        return list(dict.fromkeys(map(agent_named, names)))
    if found := [agent for agent in all_agents() if remove or agent.is_installed()]:
        return found
    known = ", ".join(agent.name for agent in all_agents())
    raise VaultError(f"found no agent's folder on this machine. Start your agent once, or name it: {known}.")


def _action(change: "SettingsChange") -> str:
    return "created" if change.before is None else "deleted" if change.after is None else "edited"


def _outcome(session: Session, changes: "list[SettingsChange]") -> Iterator[str]:
    if not changes:
        yield "Nothing to change."
        return
    yield "\nDry run, nothing written:" if session.dry_run else "\nDone:"
    for change in changes:
        parts = ", ".join(step.part for step in change.steps)
        yield f"- {_action(change)} {change.file} ({parts})"


def _advice(session: Session, changes: "list[SettingsChange]", has_mcp: bool) -> Iterator[str]:
    if not has_mcp:
        yield f"For the MCP server, add the 'serve' extra and run this again: {install_command('serve')}"
    if not session.snapshot.config.layout:
        yield "The vault has no layout, so there is no memory to share yet. Run `vk init`, then this again."
    hooked = [step.agent for change in changes for step in change.steps if step.part == "hooks"]
    yield from (hooks.notice for agent in hooked if (hooks := agent.wiring().hooks) and hooks.notice)
    if any(agent.has_transcripts for agent in hooked) and session.snapshot.config.paths.sources:
        yield (
            "From now on a conversation is archived in the vault when it ends; `vk agents scan` archives "
            "the earlier ones. To leave a project out, list it in vault-kit.toml under [agents] as "
            "exclude_projects."
        )
    if changes and not session.dry_run:
        yield "Restart the agents that are running."

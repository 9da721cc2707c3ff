"""`vk agents handoff`."""

from pathlib import Path

import click

from indexer.errors import VaultError
from vault_kit.cli._commands import vk_command
from vault_kit.cli._options import encoding_option
from vault_kit.cli._session import NO_MATCH, Session


@vk_command(
    "handoff",
    reports=True,
    writes=True,
    example='vk agents handoff codex "The parser is done; the tests still fail on CRLF." --project .\n'
    "vk agents handoff codex --to claude",
)
@click.argument("agent")
@click.argument("text", nargs=-1)
@click.option("--file", type=click.Path(path_type=Path), metavar="FILE", help="Read the text from this file.")
@click.option("--stdin", is_flag=True, help="Read the text from standard input.")
@click.option(
    "--project",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Add this folder's git branch, last commits, changed files and to-do notes.",
)
@click.option("--to", metavar="AGENT", help="Print what this agent needs in order to go on.")
@encoding_option
def command(
    session: Session,
    agent: str,
    text: tuple[str, ...],
    file: Path | None,
    stdin: bool,
    project: Path | None,
    to: str | None,
) -> None:
    """Store a message from AGENT for the next agent that takes up the work.

    The next `vk memory sync` may make a memory of it. TEXT may be - for stdin. With --to and nothing to
    store, it prints AGENT's latest message.
    """
    from vault_kit.agents import Handoff, agent_named
    from vault_kit.service import hand_off

    if sum(map(bool, (text, file, stdin))) > 1:
        raise VaultError("give the text in one way only: as TEXT, with --file or with --stdin")
    author, successor = agent_named(agent), agent_named(to) if to else None
    only_shows = successor and not (text or file or stdin or project)
    said = None if only_shows else file or session.text_argument(["-"] if stdin else text)
    found = hand_off(
        session.snapshot,
        author,
        said,
        project=project,
        successor=successor,
        encoding=session.encoding,
        write=session.write,
    )
    if found is None:
        session.note(f"{author.title} has left no handoff. Store one: vk agents handoff {author.name} TEXT")
        session.report(dict.fromkeys([*Handoff._fields, "briefing"]), list)
        session.exit(NO_MATCH)
    left, briefing, applied = found
    data = applied.summary() if applied else {}
    session.report({**left._asdict(), "briefing": briefing, **data}, lambda: [briefing or left.path])
    if not (successor or session.dry_run):
        session.note(f"`vk agents handoff {author.name} --to AGENT` prints it for the next agent.")

"""`vk agents handoff`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from indexer.errors import UnreadableError, VaultError
from vault_kit.cli._commands import vk_command
from vault_kit.cli._session import NO_MATCH, Session

if TYPE_CHECKING:
    from vault_kit.agents.agent import Agent
    from vault_kit.agents.handoff import Handoff

_CONTEXT_TOKENS = 1500


@vk_command(
    "handoff",
    reports=True,
    writes=True,
    example='vk agents handoff codex "The parser is done; the tests still fail on CRLF." --project .\n'
    "vk agents handoff codex --to claude",
)
@click.argument("agent")
@click.argument("text", nargs=-1)
@click.option("--file", type=click.Path(path_type=Path), help="Read the text from this file.")
@click.option("--stdin", is_flag=True, help="Read the text from standard input.")
@click.option("--project", type=click.Path(path_type=Path), metavar="DIR", help="Add this folder's state.")
@click.option("--to", metavar="AGENT", help="Print what this agent needs in order to go on.")
def command(
    session: Session,
    agent: str,
    text: tuple[str, ...],
    file: Path | None,
    stdin: bool,
    project: Path | None,
    to: str | None,
) -> None:
    """Store what AGENT leaves for the next one. The next `vk memory sync` considers it as a memory.

    With --to and nothing to store, it prints AGENT's latest handoff.
    """
    from vault_kit.agents import handoff
    from vault_kit.agents.known import agent_named
    from vault_kit.changes.changeset import Changeset
    from vault_kit.cli._writing import write

    if sum(map(bool, (text, file, stdin))) > 1:
        raise VaultError("give the text in one way only: as TEXT, with --file or with --stdin")
    vault, author, successor = session.vault, agent_named(agent), agent_named(to) if to else None
    vault.config.require("sources")
    changeset = Changeset(vault.root, "agents handoff", author=author.name)
    data: dict[str, object] = {}
    if successor and not (text or file or stdin or project):
        if (left := handoff.latest(vault, changeset, author)) is None:
            session.note(
                f"{author.title} has left no handoff. Store one: vk agents handoff {author.name} TEXT"
            )
            session.report(dict.fromkeys([*handoff.Handoff._fields, "briefing"]), list)
            session.exit(NO_MATCH)
    else:
        said = _read(file) if file else session.text_argument(["-"] if stdin else text)
        left = handoff.store(vault, changeset, author, said, project and project.expanduser(), successor)
        data = write(session, changeset).summary()
    briefing = _briefing(session, left, author, successor) if successor else None
    session.report({**left._asdict(), "briefing": briefing, **data}, lambda: [briefing or left.path])


def _read(file: Path) -> str:
    from indexer.text import decode, readable
    from vault_kit.agents.handoff import TEXT_CHARS

    try:
        with file.expanduser().open("rb") as stream:
            return readable(decode(stream.read(4 * TEXT_CHARS + 8)).text)
    except (OSError, UnreadableError) as error:
        raise VaultError(f"cannot read {file}: {getattr(error, 'strerror', None) or error}") from None


def _briefing(session: Session, left: "Handoff", author: "Agent", successor: "Agent") -> str:
    from vault_kit.agents.context import orientation
    from vault_kit.agents.lanes import link
    from vault_kit.changes.changeset import Changeset
    from vault_kit.changes.prose import inline
    from vault_kit.memory.brief import brief
    from vault_kit.review.tokens import cut

    vault = session.vault
    vault.refresh()
    context = cut(left.context, _CONTEXT_TOKENS)
    parts = [
        f"# Handoff from {author.title} to {successor.title}",
        f"{inline(left.summary)} ({link(left.path)})",
        "" if context.strip() == inline(left.summary) else f"## Original context\n{context}",
        brief(vault, budget=_CONTEXT_TOKENS, project=left.project).text,
        orientation(vault, Changeset(vault.root, ""), successor),
    ]
    return "\n\n".join(filter(None, parts))

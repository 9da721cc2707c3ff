"""`vk memory add`."""

from typing import Any

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._session import Session

_EXAMPLE = """\
vk memory add "The staging database listens on port 5433"
vk memory add "We chose oxalic acid for winter" --project bees --source Varroa"""


@vk_command("add", reports=True, writes=True, example=_EXAMPLE)
@click.argument("text", nargs=-1)
@click.option(
    "--type",
    default="",
    metavar="TYPE",
    help="Make a note: episodic (an event), semantic (knowledge) or procedural (a how-to).",
)
@click.option("--kind", default="", metavar="KIND", help="Make a note: decision, learning, pattern, gotcha…")
@click.option("--title", default="", help="The note's title.")
@click.option("--topic", default="", metavar="NAME", help="Make it a fact of this topic.")
@click.option("--lifetime", default="", metavar="PERIOD", help="How long the fact holds: 2w, 6m, 1y or none.")
@click.option("--project", default="", metavar="NAME", help="The project that it is about.")
@click.option("--tags", multiple=True, metavar="A,B", help="The note's tags.")
@click.option("--source", "sources", multiple=True, metavar="NOTE|URL", help="Where it comes from.")
@click.option("--agent", default="", metavar="NAME", help="The agent that learned it.")
@click.option("--supersedes", default="", metavar="ID|NOTE", help="The memory that it replaces.")
def command(
    session: Session, text: tuple[str, ...], tags: tuple[str, ...], sources: tuple[str, ...], **choices: Any
) -> None:
    """Remember one thing.

    A fact becomes a line in a topic's file. A rule ("never…") is proposed for you to copy into AGENTS.md.
    Anything else becomes a note. TEXT may be - for stdin.

    What is already known is skipped, and a new value replaces the old one. If TEXT denies a memory, both stay
    and you are told.
    """
    from vault_kit.memory import NewMemory, source_link
    from vault_kit.service import remember

    named = tuple(tag for group in tags for tag in group.split(","))
    new = NewMemory(session.text_argument(text), tags=named, sources=sources, **choices)
    outcome, applied = remember(
        session.refreshed("memory"), new, author=choices["agent"], write=session.write
    )
    reason = f"{outcome.reason[:1].upper()}{outcome.reason[1:].rstrip('.')}."
    session.report(
        {**outcome._asdict(), "change": applied.summary()},
        lambda: [f"{outcome.action.capitalize()}: {outcome.path}", f"  {reason}"],
        lambda: [f"- {outcome.action.capitalize()}: {source_link(outcome.path)}"],
    )

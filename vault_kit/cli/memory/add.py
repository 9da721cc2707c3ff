"""`vk memory add`."""

from typing import Any

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._session import Session

_EXAMPLE = """\
vk memory add "The staging database listens on port 5433"
vk memory add "We chose SQLite for the queue" --project heron --source "Meeting notes\""""


@vk_command("add", reports=True, writes=True, example=_EXAMPLE)
@click.argument("text", nargs=-1)
@click.option("--type", default="", metavar="TYPE", help="Make a note: episodic, semantic or procedural.")
@click.option("--kind", default="", metavar="KIND", help="Make a note: decision, learning, pattern, gotcha…")
@click.option("--title", default="", help="The note's title.")
@click.option("--topic", default="", help="Make it a fact of this topic.")
@click.option("--lifetime", default="", metavar="6m", help="How long the fact holds, or none.")
@click.option("--project", default="", help="The project that it is about.")
@click.option("--tags", multiple=True, metavar="A,B", help="The note's tags.")
@click.option("--source", "sources", multiple=True, metavar="NOTE|URL", help="Where it comes from.")
@click.option("--agent", default="", help="The agent that learned it.")
@click.option("--supersedes", default="", metavar="ID|NOTE", help="The memory that it replaces.")
def command(
    session: Session, text: tuple[str, ...], tags: tuple[str, ...], sources: tuple[str, ...], **choices: Any
) -> None:
    """Remember one thing: a fact goes to its topic, a rule to a proposal, and anything else to a note.

    A repeat is skipped, a close one updates the memory, a new value supersedes the old, and a conflict is
    shown. TEXT may be - for stdin.
    """
    from indexer.references import is_address
    from vault_kit.changes.changeset import Changeset
    from vault_kit.changes.lock import vault_lock
    from vault_kit.cli._writing import write
    from vault_kit.memory.adding import add
    from vault_kit.memory.model import NewMemory
    from vault_kit.memory.pages import write_pages
    from vault_kit.memory.store import Store

    vault, words = session.vault, session.text_argument(text)
    vault.config.require("memory")
    vault.refresh()  # a first index is not built while others wait for the lock
    with vault_lock(vault.root):
        vault.refresh()
        changes = Changeset(vault.root, "memory add", author=choices["agent"])
        new = NewMemory(
            words,
            tags=tuple(tag for group in tags for tag in group.split(",")),
            sources=tuple(source if is_address(source) else vault.find(source) for source in sources),
            **choices,
        )
        outcome = add(vault, changes, new)
        if outcome.action not in ("skipped", "queued"):
            write_pages(Store.of(vault, changes))
        applied = write(session, changes)
    session.report(
        {**outcome._asdict(), "change": applied.summary()},
        lambda: [f"{outcome.action.capitalize()}: {outcome.path} ({outcome.reason})"],
        lambda: [f"- {outcome.action.capitalize()}: [[{outcome.path.removesuffix('.md')}]]"],
    )

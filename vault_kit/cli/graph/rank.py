"""`vk graph rank`."""

from typing import Literal

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._session import Session


@vk_command("rank", reports=True, example="vk graph rank --limit 10\nvk graph rank --by pagerank")
@click.option("--by", type=click.Choice(["inbound", "pagerank"]), default="inbound", show_default=True)
@click.option("--limit", type=click.IntRange(min=1), default=30, show_default=True, metavar="N")
def command(session: Session, by: Literal["inbound", "pagerank"], limit: int) -> None:
    """Rank notes by how many other notes link to them."""
    vault = session.vault
    notes = vault.rank(by=by, limit=limit)
    score = "{0.score:.5f}  " if by == "pagerank" else ""
    session.report(
        {"notes": notes},
        lambda: (f"{score.format(note)}{note.inbound:>6}  {note.path}" for note in notes),
        lambda: (f"{n}. {vault.wikilink(note.path)} ({note.inbound})" for n, note in enumerate(notes, 1)),
    )

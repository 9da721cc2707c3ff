"""`vk graph`."""

from typing import Literal

import click

from indexer.messages import printable
from vault_kit.cli._commands import CommandGroup, vk_command
from vault_kit.cli._completion import complete_note
from vault_kit.cli._notes import explain_nothing
from vault_kit.cli._options import limit_option
from vault_kit.cli._session import NO_MATCH, Session

command = CommandGroup(__name__, help="Rank, explore and export the graph of links.")


@command.member
@vk_command("rank", reports=True, example="vk graph rank --limit 10\nvk graph rank --by pagerank")
@click.option(
    "--by",
    type=click.Choice(["inbound", "pagerank"]),
    default="inbound",
    show_default=True,
    help="With pagerank, a link from a well-linked note counts for more.",
)
@limit_option(30, "Show at most N notes.")
def rank_by_links(session: Session, by: Literal["inbound", "pagerank"], limit: int) -> None:
    """Rank notes by how many other notes link to them."""
    notes, link = session.vault.rank(by=by, limit=limit), session.snapshot.wikilink
    if not any(note.inbound for note in notes):
        explain_nothing(session, "No note links to another yet. Write [[its name]] to link to one.")
    score = "{0.score:.5f}  " if by == "pagerank" else ""
    session.report(
        {"notes": notes},
        lambda: (f"{score.format(note)}{note.inbound:>6}  {printable(note.path)}" for note in notes),
        lambda: (f"{n}. {link(note.path)} ({note.inbound})" for n, note in enumerate(notes, 1)),
    )


_ARROWS = {"forward": "→", "backward": "←", "both": "↔"}


@command.member
@vk_command("path", reports=True, example='vk graph path Varroa "MQTT broker"')
@click.argument("start", metavar="FROM", shell_complete=complete_note)
@click.argument("end", metavar="TO", shell_complete=complete_note)
@click.option("--directed", is_flag=True, help="Follow links forwards only, never a backlink.")
def path(session: Session, start: str, end: str, directed: bool) -> None:
    """Find the shortest chain of links between two notes."""
    from graph import shortest_path
    from vault_kit.views import node_of, whole_network

    vault = session.refreshed()
    network = whole_network(vault)
    start, end = (node_of(vault, network, session.text_argument([note])) for note in (start, end))
    steps = shortest_path(network, start, end, directed=directed)
    if steps is None:
        session.report({"from": start, "to": end, "found": False, "path": [], "steps": []}, list)
        way_out = " Without --directed, backlinks count too." if directed else ""
        session.note(printable(f"No chain of links leads from {start} to {end}.{way_out}"))
        session.exit(NO_MATCH)
    notes = [start, *(step.target for step in steps)]
    arrows = ["", *(_ARROWS[step.direction] for step in steps)]
    chain = list(zip(arrows, notes, strict=True))
    session.report(
        {"from": start, "to": end, "found": True, "path": notes, "steps": steps},
        lambda: (f"{arrow:1} {printable(note)}" for arrow, note in chain),
        lambda: [" ".join(f"{arrow} {vault.wikilink(note)}" for arrow, note in chain).strip()],
    )

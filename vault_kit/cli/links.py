"""`vk links`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from indexer.messages import printable
from vault_kit.cli._commands import vk_command
from vault_kit.cli._notes import note_argument
from vault_kit.cli._session import Session

if TYPE_CHECKING:
    from vault_kit.views import Backlink, NoteLinks


@vk_command("links", reports=True, example='vk links "Hive inspection"\nvk links Varroa --mentions')
@note_argument()
@click.option(
    "--mentions", is_flag=True, help="Also list where its name or an alias is mentioned without a link."
)
def command(session: Session, note: tuple[str, ...], mentions: bool) -> None:
    """List a note's outgoing links and backlinks.

    NOTE is a path, a [[wikilink]], a name or an alias.
    """
    links = session.vault.links(session.text_argument(note), mentions=mentions)
    inbound = {"Backlinks": links.backlinks} | ({"Unlinked mentions": links.mentions} if mentions else {})
    session.report(
        links,
        lambda: _text(session, links, inbound),
        lambda: _markdown(session, links, inbound),
    )


def _text(session: Session, links: "NoteLinks", inbound: dict[str, list["Backlink"]]) -> Iterator[str]:
    yield session.style(printable(links.path), bold=True)
    yield session.style(f"\nOutgoing ({len(links.outgoing)})", bold=True)
    for link in links.outgoing:
        target = printable(link.target) if link.target else session.style("(unresolved)", fg="yellow")
        yield f"  {link.line:>4}  {printable(' '.join(link.raw.split()))} -> {target}"
    for title, places in inbound.items():
        yield session.style(f"\n{title} ({len(places)})", bold=True)
        for place in places:
            where = session.style(printable(f"{place.path}:{place.line}"), fg="cyan")
            yield f"  {where}  {printable(place.context)}"


def _markdown(session: Session, links: "NoteLinks", inbound: dict[str, list["Backlink"]]) -> Iterator[str]:
    from vault_kit.views import inbound_markdown

    yield from links.outgoing_markdown(session.snapshot.wikilink)
    yield from inbound_markdown(session.snapshot.wikilink, inbound)

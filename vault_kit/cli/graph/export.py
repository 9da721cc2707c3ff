"""`vk graph export`."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from graph import EXPORT_KIND, ExportFormat
from indexer.errors import VaultError
from indexer.messages import counted
from indexer.paths import is_markdown
from vault_kit.cli._commands import vk_command
from vault_kit.cli._session import Session
from vault_kit.cli.graph._selection import save, selects

if TYPE_CHECKING:
    from graph import Network

_EXAMPLE = """vk graph export --output vault.graphml
vk graph export --folder Hives --format dot | dot -Tsvg > hives.svg
vk graph export --around Varroa --depth 2 --output Varroa.canvas"""


@vk_command("export", writes="on request", example=_EXAMPLE)
@click.option(
    "--format",
    "name",
    type=click.Choice(ExportFormat.names()),
    help="[default: by the file's suffix, else json]",
)
@click.option("--json", "as_json", is_flag=True, help="Short for --format json.")
@click.option("--output", "-o", default="-", metavar="FILE", help="Write this file instead of stdout.")
@selects(extras=True)
def command(
    session: Session,
    selected: Callable[[str | None], "Network"],
    name: str | None,
    as_json: bool,
    output: str,
) -> None:
    """Write the graph for another program.

    Nodes are the notes. An edge's weight is how often one links to the other.
    """
    name = "json" if as_json else name or ("json" if output == "-" else ExportFormat.name_for(output))
    if name is None:
        raise VaultError(
            f"the name {output} does not tell the format; add --format {'|'.join(ExportFormat.names())}"
        )
    session.writes = output != "-"
    network = selected(None if output == "-" else output)
    text = ExportFormat(name).render(network)
    if warning := ExportFormat(name).caveat(network):
        session.snapshot.observer.warn(warning)
    if output == "-":
        sys.stdout.write(text)
        return
    if is_markdown(output):
        from vault_kit.changes import fenced

        text = fenced(text, name).rstrip("\n") + "\n"
    target = save(session, output, text, EXPORT_KIND)
    if not session.dry_run:
        size = f"{counted(len(network), 'node')} and {counted(network.number_of_edges(), 'edge')}"
        session.note(f"Exported {size} to {target}")

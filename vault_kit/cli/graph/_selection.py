"""What the graph commands share: the filters, and where a result is saved."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from vault_kit.cli._completion import complete_note, complete_query
from vault_kit.cli._notes import explain_nothing
from vault_kit.cli._session import NO_MATCH, Session

if TYPE_CHECKING:
    from graph import Network

Command = Callable[..., None]
_FILTERS = (
    click.option(
        "--query",
        default="",
        metavar="QUERY",
        shell_complete=complete_query,
        help="Only notes that match this search.",
    ),
    click.option("--folder", "folders", multiple=True, metavar="FOLDER", help="Only notes in this folder."),
    click.option(
        "--around", default="", metavar="NOTE", shell_complete=complete_note, help="Only notes near this one."
    ),
    click.option(
        "--depth",
        type=click.IntRange(min=0),
        metavar="N",
        help="How many links to follow from --around.  [default: 1]",
    ),
)
_EXTRAS = {
    "tags": "Add tags as nodes.",
    "attachments": "Add the attachments that notes link to.",
    "unresolved": "Add link targets that do not exist.",
}


def selects(*, extras: bool) -> Callable[[Command], Command]:
    """Add the filter options. The command gets a function that returns the selected `network`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(session: Session, **options: Any) -> None:
            filters = {name: options.pop(name) for name in ("query", "folders", "around", "depth")}
            include = tuple(name for name in _EXTRAS if options.pop(name, False))
            if filters["depth"] is None:
                del filters["depth"]
            elif not filters["around"]:
                raise click.UsageError("--depth counts links from a note; name it with --around NOTE.")
            command(session, functools.partial(_network, session, include=include, **filters), **options)

        flags = [click.option(f"--{name}", is_flag=True, help=text) for name, text in _EXTRAS.items()]
        decorated: Command = run
        for option in reversed([*_FILTERS, *(flags if extras else ())]):
            decorated = option(decorated)
        return decorated

    return decorate


def _network(session: Session, output: str | None = None, *, query: str, **filters: Any) -> "Network":
    from vault_kit.service import select_graph

    query = session.text_argument([query])
    network, is_filtered, left_out = select_graph(session.refreshed(), output, query=query, **filters)
    for line in left_out:
        session.note(line)
    if not network:
        explain_nothing(session, "No note passes the filters." if is_filtered else "")
        if is_filtered:
            session.exit(NO_MATCH)
    return network


def save(session: Session, file: str, text: str, kind: str) -> Path:
    from vault_kit.service import save_output

    target, is_inside = save_output(
        session.snapshot, file, text, kind, session.write, dry_run=session.dry_run
    )
    if session.dry_run and not is_inside:
        session.note(f"Dry run, nothing written: {target} would get {len(text.encode()):,} bytes.")
    return target

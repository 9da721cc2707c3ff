"""What the graph commands share: the filters, and where a result is saved."""

import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from indexer.errors import VaultError
from vault_kit.cli._completion import complete_note, complete_query
from vault_kit.cli._notes import explain_nothing
from vault_kit.cli._session import NO_MATCH, Session

if TYPE_CHECKING:
    from graph.network import Network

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
        "--depth", type=click.IntRange(min=0), metavar="N", help="Links from --around.  [default: 1]"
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


def _network(session: Session, *, query: str, **filters: Any) -> "Network":
    from vault_kit.graphing.selection import Selection, select

    selection = Selection(session.text_argument([query]), **filters)
    session.vault.refresh()
    network = select(session.vault, selection)
    if not network:
        explain_nothing(session, "No note passes the filters." if selection.is_filtered else "")
        if selection.is_filtered:
            session.exit(NO_MATCH)
    return network


def save(session: Session, file: str, text: str, kind: str) -> Path:
    """Write a result to a file named from the working directory. In the vault, that can be undone."""
    from vault_kit.naming import vault_path_of

    root, target = session.vault.root, Path(os.path.abspath(os.path.expanduser(file)))
    if target.is_dir():
        raise VaultError(f"{file} is a folder; give --output a file's name")
    inside = vault_path_of(str(root), str(target)) or vault_path_of(str(root), os.path.realpath(target))
    if inside:
        from vault_kit.changes.changeset import Changeset
        from vault_kit.cli._writing import write

        changeset = Changeset(root, kind.replace("-", " "))
        changeset.write_generated(inside, text, kind)
        write(session, changeset)
    elif session.dry_run:
        session.note(f"Dry run, nothing written: {target} would get {len(text.encode()):,} bytes.")
    elif target.is_symlink() or (target.exists() and not target.is_file()):
        target.write_bytes(text.encode())  # a link, a pipe or a device must stay what it is
    else:
        from vault_kit.files import write_atomically

        target.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(target, text.encode())
    return target

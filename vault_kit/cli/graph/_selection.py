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


def _network(session: Session, output: str | None = None, *, query: str, **filters: Any) -> "Network":
    """One that is to be saved in the vault as `output` lacks the notes that are more private than that."""
    from vault_kit.views import Selection, select

    selection = Selection(session.text_argument([query]), **filters)
    vault = session.refreshed()
    if inside := output and _in_vault(session, output):
        from vault_kit.snapshot import left_out, shared_with

        vault, missing = shared_with(vault, inside)
        for line in left_out(missing):
            session.note(line)
    network = select(vault, selection)
    if not network:
        explain_nothing(session, "No note passes the filters." if selection.is_filtered else "")
        if selection.is_filtered:
            session.exit(NO_MATCH)
    return network


def _in_vault(session: Session, file: str) -> str | None:
    from vault_kit.snapshot import vault_path_of

    root, target = session.snapshot.folder, os.path.abspath(os.path.expanduser(file))
    return vault_path_of(root, target) or vault_path_of(root, os.path.realpath(target))


def save(session: Session, file: str, text: str, kind: str) -> Path:
    """Write a result to a file named from the working directory. In the vault, that can be undone."""
    root, target = session.snapshot.root, Path(os.path.abspath(os.path.expanduser(file)))
    if target.is_dir():
        raise VaultError(f"{file} is a folder; give --output a file's name")
    if inside := _in_vault(session, file):
        from vault_kit.changes import Changeset

        changeset = Changeset(root, kind.replace("-", " "))
        changeset.write_generated(inside, text, kind)
        session.write(changeset)
    elif session.dry_run:
        session.note(f"Dry run, nothing written: {target} would get {len(text.encode()):,} bytes.")
    elif target.is_symlink() or (target.exists() and not target.is_file()):
        target.write_bytes(text.encode())  # a link, a pipe or a device must stay what it is
    else:
        from vault_kit.system import write_atomically

        target.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(target, text.encode())
    return target

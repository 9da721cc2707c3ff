"""`vk index`."""

import threading
import time
from functools import partial
from typing import TYPE_CHECKING

import click

from indexer.messages import counted
from vault_kit.cli._commands import vk_command
from vault_kit.cli._session import Session

if TYPE_CHECKING:
    from vault_kit.service import IndexUpdate, Resident


@vk_command("index", reports=True, example="vk index --rebuild\nvk index --watch")
@click.option("--rebuild", is_flag=True, help="Read every note again.")
@click.option(
    "--watch", is_flag=True, help="Keep running, which makes search, links, query and agents' hooks quicker."
)
def command(session: Session, rebuild: bool, watch: bool) -> None:
    """Update the search cache now, and read the text of attachments such as PDFs.

    You need not run this after editing notes: every command notices changed notes by itself.
    """
    from vault_kit.service import Resident

    resident = Resident(session.snapshot)
    update = resident.update(rebuild=rebuild)
    if not watch:  # a watcher reads them while it follows the notes
        started = time.perf_counter()
        if read := update.vault.cache.read_attachments():
            session.note(f"{counted(read, 'attachment')} read in {time.perf_counter() - started:.1f} s")
    _report(session, resident, update, always=True)
    if watch:
        from vault_kit.cli._server import answering

        with answering(resident):
            session.note("Watching for changes. Press Ctrl-C to stop.")
            resident.follow(partial(_report, session, resident), threading.Event())


def _report(session: Session, resident: "Resident", update: "IndexUpdate", *, always: bool = False) -> None:
    changes, seconds = update.changes, round(update.seconds, 2)
    with resident.turn() as vault:
        notes = len(vault.catalog.note_paths()) if always or any(changes) else None
    if notes is not None:
        summary = f"{changes.added:,} added, {changes.changed:,} changed, {changes.removed:,} removed"
        session.report(
            {"notes": notes, **changes._asdict(), "seconds": seconds},
            lambda: [f"{counted(notes, 'note')} indexed in {seconds} s (files: {summary})"],
        )
        session.flush()

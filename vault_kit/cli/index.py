"""`vk index`."""

import time

import click

from indexer.wording import counted
from vault_kit.cli._commands import vk_command
from vault_kit.cli._session import Session


@vk_command("index", reports=True, example="vk index --rebuild\nvk index --watch")
@click.option("--rebuild", is_flag=True, help="Read every note again.")
@click.option("--watch", is_flag=True, help="Keep the cache current until stopped.")
def command(session: Session, rebuild: bool, watch: bool) -> None:
    """Update the cache now. Other commands do this by themselves."""
    _refresh(session, rebuild=rebuild, always_report=True)
    if watch:
        from vault_kit.watching import changes_in

        session.note("Watching for changes. Press Ctrl-C to stop.")
        for _ in changes_in(session.vault.root):
            _refresh(session, rebuild=False, always_report=False)


def _refresh(session: Session, *, rebuild: bool, always_report: bool) -> None:
    started = time.perf_counter()
    changes = session.vault.refresh(rebuild=rebuild)
    seconds = round(time.perf_counter() - started, 2)
    if always_report or any(changes):
        notes = len(session.vault.catalog.note_paths())
        summary = f"{changes.added:,} added, {changes.changed:,} changed, {changes.removed:,} removed"
        session.report(
            {"notes": notes, **changes._asdict(), "seconds": seconds},
            lambda: [f"{counted(notes, 'note')} indexed in {seconds} s (files: {summary})"],
        )
        session.flush()
    session.vault.cache.release()  # or another process's update would have to copy it

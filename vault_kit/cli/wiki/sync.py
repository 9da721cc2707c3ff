"""`vk wiki sync`."""

from contextlib import suppress

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._reviewing import finish, reviewer_option, start
from vault_kit.cli._session import Session


@vk_command("sync", reports=True, writes=True, example="vk wiki sync\nvk wiki sync --watch")
@click.option("--full", is_flag=True, help="Judge the notes that have not changed again too.")
@click.option("--watch", is_flag=True, help="Keep running, and ingest what is dropped into raw/.")
@reviewer_option
def command(session: Session, full: bool, watch: bool, reviewer: str | None) -> None:
    """Compile whatever is new: clusters of notes, projects, memory and raw files.

    Then it updates overview.md, index.md, sources.md and the log. The notes that it reads are never changed,
    and with nothing new it writes nothing.
    """
    from vault_kit.cli.send._notion import then_notion
    from vault_kit.memory.feed import wiki_material
    from vault_kit.roles import require_publisher
    from vault_kit.wiki.sync import sync_phases

    session.vault.config.require("wiki")
    require_publisher("wiki sync")
    if watch and session.dry_run:
        raise click.UsageError("--watch cannot be a dry run.")
    run = start(session, "wiki sync", reviewer)
    run.phases(sync_phases(full, wiki_material))
    if not watch:
        with then_notion(session):
            finish(session, run)
        return
    with suppress(click.exceptions.Exit):
        finish(session, run)
    _watch(session, reviewer)


def _watch(session: Session, reviewer: str | None) -> None:
    from indexer.errors import VaultError
    from vault_kit.wiki.sync import drops, ingest_unprocessed

    session.flush()
    session.note(f"Watching {session.vault.config.require('raw')}/. Press Ctrl+C to stop.")
    with suppress(KeyboardInterrupt):
        for _ in drops(session.vault):
            try:
                run = start(session, "wiki sync", reviewer)
                with run.phase("raw"):
                    ingest_unprocessed(run)
                if run.reports[0].counts:
                    finish(session, run)
            except click.exceptions.Exit:
                pass  # a review is waiting, and the report has said so
            except VaultError as error:
                session.vault.observer.warn(str(error))
            session.flush()

"""`vk wiki sync`."""

from contextlib import suppress

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._reviews import finish, reviewer_option
from vault_kit.cli._session import Session


@vk_command("sync", reports=True, writes=True, example="vk wiki sync\nvk wiki sync --watch")
@click.option("--full", is_flag=True, help="Also read the notes that have not changed.")
@click.option("--watch", is_flag=True, help="Keep running, and sync again when a file is dropped into raw/.")
@reviewer_option
def command(session: Session, full: bool, watch: bool, reviewer: str | None) -> None:
    """Bring the wiki up to date with whatever is new.

    It reads the folders and projects that vault-kit.toml names under [wiki], new files in raw/ and, unless
    the reviewer is `rules`, memory. Then it updates overview.md, index.md, sources.md and the log, and
    publishes to Notion if that is connected. The notes that it reads are never changed, and with nothing new
    it writes nothing.
    """
    if not watch:
        _sync(session, reviewer, full=full)
    elif session.dry_run:
        raise click.UsageError("--watch cannot be a dry run.")
    else:
        _watch(session, reviewer, full)


def _sync(session: Session, reviewer: str | None, *, full: bool = False, only_news: bool = False) -> None:
    from vault_kit.cli.send.notion import then_notion
    from vault_kit.service import sync_wiki

    run = sync_wiki(session.snapshot, reviewer, full=full)
    is_refused = any("skipped" in report.counts for report in run.reports)
    if not only_news or is_refused or run.changeset.changed_paths():
        with then_notion(session):
            finish(session, run)


def _watch(session: Session, reviewer: str | None, full: bool) -> None:
    from indexer.errors import VaultError
    from vault_kit.service import raw_arrivals

    def keep_going(**options: bool) -> None:
        try:
            _sync(session, reviewer, **options)
        except click.exceptions.Exit:
            pass  # a review is waiting or a page was not sent, and the report has said so
        except VaultError as error:
            session.snapshot.observer.warn(str(error))
        session.flush()

    arrivals = raw_arrivals(session.snapshot, reviewer)
    keep_going(full=full)
    session.note(f"Watching {session.snapshot.config.require('raw')}/. Press Ctrl+C to stop.")
    with suppress(KeyboardInterrupt):
        for _ in arrivals:
            keep_going(only_news=True)

"""`vk send notion`, and publishing to Notion at the end of `vk wiki sync`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from indexer.messages import printable
from vault_kit.cli._commands import vk_command
from vault_kit.cli._completion import complete_note
from vault_kit.cli._session import Session
from vault_kit.cli.send import FAILED, only_one, request_lines, status_words, summary

if TYPE_CHECKING:
    from vault_kit.send.notion import PageResult


@vk_command(
    "notion",
    reports=True,
    writes=True,
    example="vk send notion --dry-run\nvk send notion --connect patterns=LINK\nvk send notion",
)
@click.argument("notes", metavar="[NOTE]...", nargs=-1, shell_complete=complete_note)
@click.option(
    "--connect",
    multiple=True,
    metavar="NAME=LINK",
    help="Save the link to a Notion database on this device, and send nothing. NAME is patterns, learnings"
    " or one of your own.",
)
@click.option("--again", is_flag=True, help="Send pages that have not changed too.")
def command(session: Session, notes: tuple[str, ...], connect: tuple[str, ...], again: bool) -> None:
    """Publish wiki pages to Notion.

    Only pages of high confidence that were confirmed recently are sent: all of them, or those that you name.
    Put your token in NOTION_TOKEN. --dry-run prints every request, and needs no token or database.
    """
    only_one({"--connect": connect, "a page": notes or again})
    if connect:
        _connect(session, connect)
        return
    results = send(session, notes, again)
    counts = Counter(result.status for result in results)
    session.report(
        {"dry_run": session.dry_run, "pages": results, "counts": counts},
        lambda: lines(session, results),
        lambda: lines(session, results, markdown=True),
    )
    if counts["failed"]:
        session.exit(FAILED)


def _connect(session: Session, pairs: tuple[str, ...]) -> None:
    from vault_kit.send.notion import connect

    if not all("=" in pair and not pair.startswith("http") for pair in pairs):
        raise click.UsageError("--connect takes NAME=LINK, such as patterns=https://www.notion.so/…")
    links = {name: link for name, _, link in (pair.partition("=") for pair in pairs)}
    ids = connect(session.snapshot, links, dry_run=session.dry_run)
    gone = "would be disconnected" if session.dry_run else "disconnected"
    said = [f"{name}: {id or gone}" for name, id in ids.items()]
    last = "Dry run, nothing saved." if session.dry_run else "Saved for this vault on this device."
    session.report({"dry_run": session.dry_run, "databases": ids}, lambda: [*said, last])


def send(session: Session, notes: tuple[str, ...] = (), again: bool = False) -> list[PageResult]:
    from vault_kit.send.notion import preview, publish

    if session.dry_run:
        return preview(session.snapshot, notes, again=again)
    return publish(session.snapshot, session.write, notes, again=again)


def lines(session: Session, results: list[PageResult], markdown: bool = False) -> Iterator[str]:
    from vault_kit.changes import inline

    statuses = [status_words(result.status, session.dry_run) for result in results]
    for result, status in zip(results, statuses, strict=True):
        if status == "unchanged":
            continue
        reason = result.reason
        if result.status == "untrusted":
            reason += ", but its copy is still in Notion"
        detail = ": ".join(filter(None, [reason, result.url])) or result.database
        if markdown:
            yield f"- {status} {session.snapshot.wikilink(result.path)}: {inline(detail)}"
        else:
            yield printable(f"{status} {result.path}: {detail}")
        yield from request_lines(result.requests, markdown)
    if markdown:
        yield ""
    yield summary(statuses, session.dry_run, "The wiki has no pages.")
    if results and all(result.status == "skipped" and "confidence" in result.reason for result in results):
        yield "A page gets high confidence when an agent or an llm finds two independent sources for it."


@contextmanager
def then_notion(session: Session) -> Iterator[None]:
    """Publish after a command's own work, if this device has a database for the vault. Reports on stderr."""
    try:
        yield
    except click.exceptions.Exit:  # a review is waiting, which holds back no finished page
        _publish_if_connected(session)
        raise
    _publish_if_connected(session)


def _publish_if_connected(session: Session) -> None:
    from vault_kit.send import NoTokenError
    from vault_kit.send.notion import connected

    if not connected(session.snapshot):
        return
    try:
        results = [result for result in send(session) if result.status != "skipped"]
    except NoTokenError as error:
        session.note(f"Notion was left out: {error}")
        return
    for line in lines(session, results) if results else ["no page qualifies."]:
        session.note(f"Notion: {line}")
    if failed := [result for result in results if result.status == "failed"]:
        if session.quiet:
            click.echo(printable(f"Notion: failed {failed[0].path}: {failed[0].reason}"), err=True)
        session.exit(FAILED)

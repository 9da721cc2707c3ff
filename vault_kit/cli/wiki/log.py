"""`vk wiki log`."""

from __future__ import annotations

import datetime
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._session import NO_MATCH, Session

if TYPE_CHECKING:
    from vault_kit.wiki.log import LogEntry

_DATE = click.DateTime(["%Y-%m-%d"])


@vk_command(
    "log",
    reports=True,
    writes="on request",
    example="vk wiki log --kind ingest --since 2026-04-01\n"
    'vk wiki log decision "Use SQLite" "one writer is enough" --agent codex',
)
@click.argument("entry", metavar="[KIND SUBJECT [DETAIL]]", nargs=-1)
@click.option("--kind", "kinds", metavar="KIND", multiple=True, help="Show only this kind.")
@click.option("--agent", metavar="NAME", default="", help="Who writes the entry, or whose entries to show.")
@click.option("--since", type=_DATE, metavar="YYYY-MM-DD", help="Show nothing earlier.")
@click.option("--until", type=_DATE, metavar="YYYY-MM-DD", help="Show nothing later.")
@click.option(
    "--limit", type=click.IntRange(min=1), default=50, metavar="N", help="The last N.  [default: 50]"
)
def command(
    session: Session,
    entry: tuple[str, ...],
    kinds: tuple[str, ...],
    agent: str,
    since: datetime.datetime | None,
    until: datetime.datetime | None,
    limit: int,
) -> None:
    """Show the wiki's log, or add an entry to it."""
    from vault_kit.changes.changeset import Changeset
    from vault_kit.wiki.logbook import select

    if entry:
        _append(session, entry, agent)
        return
    text = Changeset(session.vault.root, "").read(session.vault.config.require("wiki_log")) or ""
    wanted = tuple(kind.strip().lower() for given in kinds for kind in given.split(","))
    entries = select(text, wanted, agent, since and since.date(), until and until.date())[-limit:]
    session.report({"entries": entries}, lambda: _lines(entries, ""), lambda: _lines(entries, "- "))
    if not entries:
        session.note("No entry matches.")
        session.exit(NO_MATCH)


def _append(session: Session, words: tuple[str, ...], agent: str) -> None:
    from vault_kit.changes.changeset import Changeset
    from vault_kit.changes.prose import inline
    from vault_kit.cli._writing import write
    from vault_kit.layouts.checking import nearest
    from vault_kit.wiki.log import KINDS, LogEntry
    from vault_kit.wiki.logbook import add_to_log

    kind, subject, detail = words[0].lower(), session.text_argument(words[1:2]), " ".join(words[2:])
    if kind not in KINDS:
        raise click.UsageError(f"'{words[0]}' is not a kind of entry; {nearest(kind, KINDS)}")
    if not subject.strip():
        raise click.UsageError(f"Give the entry's SUBJECT too. To show such entries, use --kind {kind}.")
    session.writes = True
    vault = session.vault
    vault.config.require("wiki_log")
    changeset = Changeset(vault.root, "wiki log", author=agent)
    add_to_log(
        vault.config, changeset, LogEntry(vault.today, kind, inline(subject), inline(detail), inline(agent))
    )
    write(session, changeset, report=True)


def _lines(entries: list[LogEntry], bullet: str) -> Iterator[str]:
    from vault_kit.changes.prose import one_line, unescape

    for entry in entries:
        said = " — ".join(filter(None, [entry.subject, entry.detail]))
        by = f" ({entry.agent})" if entry.agent else ""
        yield f"{bullet}{entry.date}  {entry.kind}  {said if bullet else one_line(unescape(said))}{by}"

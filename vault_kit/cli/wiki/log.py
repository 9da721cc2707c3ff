"""`vk wiki log`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._options import limit_option
from vault_kit.cli._session import NO_MATCH, Session

if TYPE_CHECKING:
    from vault_kit.wiki import LogEntry


@vk_command(
    "log",
    reports=True,
    writes="on request",
    example='vk wiki log decision "Use one brood box" "it is lighter to lift" --agent codex\n'
    "vk wiki log --kind decision --since yesterday",
)
@click.argument("entry", metavar="[KIND SUBJECT [DETAIL]]", nargs=-1)
@click.option("--kind", "kinds", metavar="KIND", multiple=True, help="Show only this kind.")
@click.option("--agent", metavar="NAME", default="", help="Who writes the entry, or whose entries to show.")
@click.option("--since", metavar="DAY", help="Show nothing before this day.")
@click.option("--until", metavar="DAY", help="Show nothing after this day.")
@limit_option(50, "Show the last N entries.")
def command(
    session: Session,
    entry: tuple[str, ...],
    kinds: tuple[str, ...],
    agent: str,
    since: str | None,
    until: str | None,
    limit: int,
) -> None:
    """Show the wiki's log, or add an entry to it.

    KIND is one of decision, ship, correction, upgrade, debrief and observation, or an operation such as
    ingest.
    """
    from vault_kit.service import read_wiki_log

    if entry:
        _append(session, entry, agent)
        return
    wanted = tuple(kind.strip().lower() for given in kinds for kind in given.split(","))
    first, last = (session.day(day) if day else None for day in (since, until))
    found = read_wiki_log(session.snapshot, wanted, agent, first, last)
    entries = (found or [])[-limit:]
    session.report({"entries": entries}, lambda: _lines(entries, ""), lambda: _lines(entries, "- "))
    if not entries:
        session.note(
            "The log is empty. `vk wiki log KIND SUBJECT` adds to it."
            if found is None
            else "No entry matches."
        )
        session.exit(NO_MATCH)


def _append(session: Session, words: tuple[str, ...], agent: str) -> None:
    from vault_kit.service import add_to_wiki_log
    from vault_kit.settings import nearest
    from vault_kit.wiki import LOG_KINDS

    kind, subject, detail = words[0].lower(), session.text_argument(words[1:2]), " ".join(words[2:])
    if kind not in LOG_KINDS:
        raise click.UsageError(f"'{words[0]}' is not a kind of entry; {nearest(kind, LOG_KINDS)}")
    if not subject.strip():
        raise click.UsageError(f"Give the entry's SUBJECT too. To show such entries, use --kind {kind}.")
    session.writes = True
    add_to_wiki_log(session.snapshot, kind, subject, detail, agent, partial(session.write, report=True))


def _lines(entries: list[LogEntry], bullet: str) -> Iterator[str]:
    from vault_kit.changes import one_line, unescape

    for entry in entries:
        said = " — ".join(filter(None, [entry.subject, entry.detail]))
        by = f" ({entry.agent})" if entry.agent else ""
        yield f"{bullet}{entry.date}  {entry.kind}  {said if bullet else one_line(unescape(said))}{by}"

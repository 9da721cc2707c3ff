"""`vk agents scan`."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from indexer.errors import VaultError
from vault_kit.cli._commands import vk_command
from vault_kit.cli._session import Session

if TYPE_CHECKING:
    from vault_kit.agents import Archived, Days, ScanReport
    from vault_kit.changes import Applied, Changeset

_LISTED = 30
_NEXT = "Next: `vk memory sync` draws memories from them."
_NEXT_ON_A_CONTRIBUTOR = "Next: `vk git sync --push` takes them to the publisher."


@vk_command(
    "scan",
    reports=True,
    writes=True,
    example="vk agents scan\nvk agents scan codex --since 2026-05-01\nvk agents scan claude --date yesterday",
)
@click.argument("agent", default="all", metavar="[AGENT|all]")
@click.option("--date", metavar="DAY", help="Only this day: YYYY-MM-DD, today or yesterday.")
@click.option("--since", metavar="DAY", help="Only this day and later ones.")
@click.option(
    "--all", "everything", is_flag=True, help="Take all days, and list unchanged conversations too."
)
def command(session: Session, agent: str, date: str | None, since: str | None, everything: bool) -> None:
    """Copy your agents' conversations into the vault, with secrets removed.

    With no option it takes all that is new. To leave projects or conversations out, list them in
    vault-kit.toml under [agents], as exclude_projects and exclude_conversations.
    """
    from vault_kit.agents import chosen_agents, scan
    from vault_kit.settings import is_contributor

    if sum(map(bool, (date, since, everything))) > 1:
        raise VaultError("choose one of --date, --since and --all")
    agents, days = chosen_agents(agent), _days(session, date, since)
    if len(agents) == 1 and not agents[0].has_transcripts:
        way_out = f"`vk agents handoff {agents[0].name} TEXT` keeps a summary."
        session.note(f"{agents[0].title} has no published format of conversations to scan. {way_out}")
    changes: list[dict[str, Any]] = []

    def apply(changeset: "Changeset") -> "Applied":
        applied = session.write(changeset)
        changes.append(applied.summary() if session.format == "json" else {})
        return applied

    found = scan(
        session.snapshot,
        agents,
        days,
        apply=apply,
        dry_run=session.dry_run,
        announce=partial(_announce, session),
    )
    if not session.dry_run:
        _index(session, batches=len(changes))
    listed = [chat for chat in found.conversations if chat.changed or date or since or everything]
    listed.sort(key=lambda chat: chat.paths[0].split("/")[-2])
    skips = {"skipped": found.skipped.total(), "skip_reasons": dict(found.skipped)}
    totals = list(_totals(session, found, is_limited=bool(date or since)))
    earlier = [f"… {len(listed) - _LISTED:,} earlier ones, which --json lists"] if listed[_LISTED:] else []
    session.report(
        {"conversations": listed, **skips, "changes": changes},
        lambda: [*earlier, *map(_line, listed[-_LISTED:]), *totals],
        lambda: [*map(_item, listed), "", *totals],
    )
    if changes and not session.dry_run:
        session.note(_NEXT_ON_A_CONTRIBUTOR if is_contributor() else _NEXT)


def _days(session: Session, date: str | None, since: str | None) -> "Days":
    from indexer.language import parse_date
    from vault_kit.agents import Days

    if not (text := date or since):
        return Days()
    day = parse_date(text) or session.day(text)
    return Days(day, day) if date else Days(day)


def _index(session: Session, batches: int) -> None:
    """A hook has no time to index many new notes, and would answer without them."""
    if batches == 1 and session.snapshot.cache.is_built():
        session.snapshot.refresh()
    elif batches > 1:
        session.note("The next search indexes these archives, which takes a while. `vk index` does it now.")


def _announce(session: Session, found: Mapping[tuple[str, str], int]) -> None:
    session.note("First scan of these agents on this device. It reads the conversations of:")
    for (agent, project), count in sorted(found.items()):
        session.note(f"  {count:>5,}  {agent:<13}{project or '(no project)'}")
    session.note('To leave one out, put exclude_projects = ["NAME"] under [agents] in vault-kit.toml.')
    if session.interactive and not session.dry_run and not click.confirm("Archive them?", True, err=True):
        raise VaultError("nothing was written, as you chose.")


def _line(chat: "Archived") -> str:
    day, turns = chat.paths[0].split("/")[-2], chat.user_turns + chat.assistant_turns
    title = f"(subagent) {chat.title}" if chat.parent else chat.title
    return f"{day}  {chat.agent:<13}{turns:>4} turn{' ' if turns == 1 else 's'}  {title}"


def _item(chat: "Archived") -> str:
    from vault_kit.memory import source_link

    return f"- {source_link(chat.paths[0], chat.title)} ({chat.agent}, {chat.user_turns} prompts)"


def _totals(session: Session, found: "ScanReport", is_limited: bool) -> Iterator[str]:
    changed = sum(chat.changed for chat in found.conversations)
    if found.conversations:
        verb = "To archive" if session.dry_run else "Archived"
        yield f"{verb}: {changed:,} new or grown. Unchanged: {len(found.conversations) - changed:,}."
    elif is_limited:
        yield "Found no conversations of that time. Without --date or --since, every day is scanned."
    else:
        yield "Found no conversations to archive. `vk status` lists the agents that are installed here."
    if found.skipped:
        yield "Skipped: " + ", ".join(f"{reason} ({n:,})" for reason, n in found.skipped.most_common()) + "."

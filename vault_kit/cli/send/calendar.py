"""`vk send calendar`."""

from __future__ import annotations

import datetime
import shlex
from functools import partial
from typing import TYPE_CHECKING

import click

from indexer.messages import printable
from vault_kit.cli._commands import vk_command
from vault_kit.cli._options import yes_option
from vault_kit.cli._session import Session
from vault_kit.cli.send import confirmation, only_one, result_line

if TYPE_CHECKING:
    from vault_kit.send.calendar import GwsCall, Zone

_EXAMPLES = """\
vk send calendar "Hive inspection" --start "2026-05-02 10:00" --minutes 45
vk send calendar "Honey fair" --start 2026-06-05 --end 2026-06-07
vk send calendar --agenda --days 7"""


@vk_command("calendar", reports=True, writes=True, example=_EXAMPLES)
@click.argument("title", nargs=-1)
@click.option("--start", default="", metavar="WHEN", help='"2026-05-02 14:30", "tomorrow 9:00", or a date.')
@click.option("--end", default="", metavar="WHEN", help="A time, or an all-day event's last day.")
@click.option(
    "--minutes", type=click.IntRange(1, 525_600), metavar="N", help="The length, in place of --end."
)
@click.option(
    "--timezone", default="", metavar="ZONE", help="[default: calendar.timezone, else this machine's]"
)
@click.option("--location", metavar="PLACE", help="Where it takes place.")
@click.option("--description", metavar="WORDS", help="The event's description.")
@click.option("--update", metavar="ID", help="Change this event in vault-kit's calendar.")
@click.option("--delete", metavar="ID", help="Delete this event from vault-kit's calendar.")
@click.option("--agenda", is_flag=True, help="List your events, from today or from --start.")
@click.option(
    "--days", type=click.IntRange(1, 366), metavar="N", help="How many days --agenda lists.  [default: 1]"
)
@yes_option()
def command(
    session: Session,
    title: tuple[str, ...],
    start: str,
    end: str,
    minutes: int | None,
    timezone: str,
    location: str | None,
    description: str | None,
    update: str | None,
    delete: str | None,
    agenda: bool,
    days: int | None,
    yes: bool,
) -> None:
    """Create, update or delete a Google Calendar event, or list your events.

    It writes only to the calendar that you have set aside for vault-kit, and asks first. A date without a
    time makes an all-day event. It works through the `gws` program; --dry-run prints that command, and needs
    no account.
    """
    from vault_kit.send.calendar import MachineCalendar, body_of, event_span, parse_when, today_in, zone_named
    from vault_kit.settings import CalendarSettings

    details = title or end or minutes or location or description
    only_one({"--agenda": agenda or days, "--delete": delete, "an event's details": details or update})
    only_one({"--delete": delete, "--start": start})
    only_one({"--end": end, "--minutes": minutes})
    settings, today = session.snapshot.config.get(CalendarSettings), session.snapshot.today
    zone = zone_named(timezone or settings.timezone)
    today = today_in(zone, today)
    if agenda or days:
        _agenda(session, parse_when(start, today) if start else today, days or 1, zone)
        return
    if (end or minutes) and not start:
        raise click.UsageError("--end and --minutes need --start.")
    length = None if update else settings.minutes
    span = event_span(start, end, minutes, length, zone, today) if start else None
    body = body_of(session.text_argument(title), location, description, span)
    calendar = MachineCalendar(zone, confirmation(session, yes))
    if delete:
        call, do = calendar.delete_call(delete), partial(calendar.delete, delete)
    elif update:
        call, do = calendar.update_call(update, body), partial(calendar.update, update, body)
    else:
        call, do = calendar.create_call(body), partial(calendar.create, body)
    if session.dry_run:
        _show(session, [call], "machine")
        return
    done = do()
    line = f"{done.status} {done.event.line()} ({done.event.id})"
    session.report(done, lambda: [result_line(line, False)], lambda: [result_line(line, True)])


def _agenda(session: Session, start: datetime.date, days: int, zone: Zone) -> None:
    from vault_kit.send.calendar import agenda, agenda_calls

    day = start.date() if isinstance(start, datetime.datetime) else start
    if session.dry_run:
        _show(session, agenda_calls(day, days, zone), "personal")
        return
    events = agenda(day, days, zone)
    if not events:
        session.note("No events.")
    session.report(
        {"events": events},
        lambda: [printable(event.line()) for event in events],
        lambda: [printable(event.item()) for event in events],
    )


def _show(session: Session, calls: list[GwsCall], profile: str) -> None:
    from vault_kit.changes import fenced

    commands = [shlex.join(["gws", *call.arguments()]) for call in calls]
    requests = [{**call._asdict(), "arguments": call.arguments()} for call in calls]
    data = {"dry_run": True, "profile": profile, "requests": requests}
    session.report(data, lambda: commands, lambda: [fenced("\n".join(commands), "sh")])
    session.note(f"Dry run, nothing sent. It would run with the {profile} profile.")

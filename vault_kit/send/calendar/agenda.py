"""Reading events through the personal profile."""

import datetime
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from indexer.errors import VaultError
from vault_kit.changes import inline, one_line
from vault_kit.send.calendar.gws import Gws, GwsCall, GwsError, GwsProfiles, Json
from vault_kit.send.calendar.times import Zone, midnight, today_in, zone_named
from vault_kit.settings import CalendarSettings

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot

_PAGE = 250


class CalendarEvent(NamedTuple):
    id: str
    title: str
    start: str  # a date, or a time in the reader's zone
    end: str  # of an all-day event, its last day
    all_day: bool
    location: str
    calendar: str
    url: str

    @property
    def when(self) -> str:
        if self.all_day:
            return f"{self.start} all day" if self.start == self.end else f"{self.start} to {self.end}"
        start, end = (time[:16].replace("T", " ") for time in (self.start, self.end))
        return f"{start}–{end[11:]}" if start[:10] == end[:10] else f"{start} to {end}"

    def line(self) -> str:
        return one_line(f"{self.when}  {self.title}" + (f" ({self.location})" if self.location else ""))

    def item(self) -> str:
        """As Markdown. Anyone can send an invitation, so its words stay text."""
        place = f" ({inline(self.location, 80)})" if self.location else ""
        return f"- {self.when} {inline(self.title, 160)}{place}"


def event_of(item: Json, calendar: str, zone: Zone) -> CalendarEvent:
    try:
        if all_day := bool(item["start"].get("date")):
            start = item["start"]["date"]
            end = max(
                start, str(datetime.date.fromisoformat(item["end"]["date"]) - datetime.timedelta(days=1))
            )
        else:
            times = (datetime.datetime.fromisoformat(item[key]["dateTime"]) for key in ("start", "end"))
            start, end = (time.astimezone(zone).isoformat() for time in times)
    except (KeyError, TypeError, ValueError):
        raise GwsError(f"gws gave an event without a readable time: {item.get('id')}") from None
    title, location = item.get("summary") or "(no title)", item.get("location") or ""
    return CalendarEvent(
        item.get("id", ""), title, start, end, all_day, location, calendar, item.get("htmlLink", "")
    )


def agenda_calls(day: datetime.date, days: int, zone: Zone) -> list[GwsCall]:
    window = {
        "timeMin": midnight(day, zone).isoformat(),
        "timeMax": midnight(day + datetime.timedelta(days=days), zone).isoformat(),
        "singleEvents": True,
        "orderBy": "startTime",
        "maxResults": _PAGE,
    }
    return [GwsCall("list", {"calendarId": name, **window}) for name in GwsProfiles.read().personal_calendars]


def agenda(day: datetime.date, days: int, zone: Zone) -> list[CalendarEvent]:
    """The events of those days in order, without what was cancelled or declined."""
    gws = GwsProfiles.read().reader()
    events = [
        event_of(item, call.params["calendarId"], zone)
        for call in agenda_calls(day, days, zone)
        for item in _items(gws, call)
        if item.get("status") != "cancelled" and not _is_declined(item)
    ]
    return sorted(events, key=lambda event: event.start)


def for_brief(vault: "Snapshot") -> list[str]:
    """Today's events as Markdown. A calendar that cannot be read costs a warning, not the brief."""
    try:
        zone = zone_named(vault.config.get(CalendarSettings).timezone)
        return [event.item() for event in agenda(today_in(zone, vault.today), 1, zone)]
    except VaultError as error:
        vault.observer.warn(f"the agenda is left out: {error}")
        return []


def _items(gws: Gws, call: GwsCall) -> Iterator[Json]:
    """Page by page, because gws's own --page-all stops after ten."""
    seen: set[str] = set()
    while True:
        reply = gws.run(call)
        yield from reply.get("items", ())
        if not (token := reply.get("nextPageToken")):
            return
        if token in seen:
            raise GwsError("gws keeps giving the same page of events. Upgrade it.")
        seen.add(token)
        call = GwsCall("list", call.params | {"pageToken": token})


def _is_declined(item: Json) -> bool:
    return any(
        one.get("self") and one.get("responseStatus") == "declined" for one in item.get("attendees", ())
    )

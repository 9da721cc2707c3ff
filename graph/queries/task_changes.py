"""A task line with another status, and the dates and next recurrence that the Tasks plugin writes."""

import calendar
import datetime
import re
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from graph.queries.task_lines import TaskLine, read_task, task_statuses, with_field
from indexer.errors import VaultError
from indexer.language import MONTHS, WEEKDAYS, add_months


def ticked(line: str, symbol: str, today: datetime.date, settings: Mapping[str, Any]) -> list[str]:
    """The lines that take the task's place. `settings` are the plugin's."""
    box = re.match(r"(.*?\[)(.)(\] ?)(.*?)(\s*)$", line)
    if not box:
        raise VaultError("its checkbox is not on that line")
    lead, was, close, text, trail = box.groups()
    statuses, inline = task_statuses(settings), settings.get("taskFormat") == "dataview"
    task, status = read_task(was, text, statuses), read_task(symbol, "", statuses).status
    if status.type == task.status.type or str(settings.get("globalFilter") or "") not in text:
        return [f"{lead}{symbol}{close}{text}{trail}"]
    for field, type, setting in (
        ("cancelled", "CANCELLED", "setCancelledDate"),
        ("done", "DONE", "setDoneDate"),
    ):
        is_dated = status.type == type and settings.get(setting, True)
        if is_dated or getattr(task, field):
            text = with_field(text, field, str(today) if is_dated else "", inline=inline)
    is_done = status.type == "DONE"
    lines = (
        [] if is_done and task.on_completion.lower() == "delete" else [lead + symbol + close + text + trail]
    )
    if is_done and task.recurrence:
        following = f"{lead} {close}{_next_text(task, today, settings, inline)}{trail}"
        lines.insert(len(lines) if settings.get("recurrenceOnNextLine") else 0, following)
    return lines


def _next_text(task: TaskLine, today: datetime.date, settings: Mapping[str, Any], inline: bool) -> str:
    dates = {name: day for name in ("due", "scheduled", "start") if (day := getattr(task, name))}
    fields = {
        name: "" for name in ("created", "done", "cancelled", "id", "depends_on") if getattr(task, name)
    }
    if settings.get("removeScheduledDateOnRecurrence") and len(dates) > 1 and dates.pop("scheduled", None):
        fields["scheduled"] = ""
    rule, when_done = re.subn(r"(?i) when done$", "", task.recurrence)
    reference = next(iter(dates.values()), today)
    day = next_day(rule, today if when_done else reference)
    if day is None or task.invalid_dates:
        cause = f"its {task.invalid_dates[0]} date" if task.invalid_dates else f"'{task.recurrence}'"
        raise VaultError(f"{cause} gives no next day. Correct it, or tick the task in Obsidian")
    fields |= {name: str(old + (day - reference)) for name, old in dates.items()}
    if settings.get("setCreatedDate"):
        fields["created"] = str(today)
    text = task.text.removesuffix(f"^{task.block_id}").rstrip() if task.block_id else task.text
    for name, value in fields.items():
        text = with_field(text, name, value, inline=inline)
    return text


Unit = Literal["day", "week", "month", "year"]
_UNITS: dict[str, Unit] = {"day": "day", "week": "week", "month": "month", "year": "year"}
_PLACES = {"first": 1, "second": 2, "third": 3, "last": -1}
_LONGEST_WAIT = 30 * 366  # days; a weekday comes back to 29 February in 28 years


class _Rule(NamedTuple):
    unit: Unit
    interval: int
    months: set[int]
    days: set[int]  # of the month; negative from its end
    weekdays: set[tuple[int, int]]  # each with its place in the month, or 0 for every one


def next_day(words: str, start: datetime.date) -> datetime.date | None:
    """The first day after `start`. None if the rule is not understood, or names no day."""
    if (rule := _read(words)) is None:
        return None
    try:
        if not (rule.months or rule.days or rule.weekdays):
            if rule.unit in ("month", "year"):  # from the 31st to a shorter month's last day
                return add_months(start, rule.interval * (12 if rule.unit == "year" else 1))
            return start + datetime.timedelta(rule.interval * (7 if rule.unit == "week" else 1))
        days = (start + datetime.timedelta(ahead) for ahead in range(1, _LONGEST_WAIT))
        return next((day for day in days if _fits(rule, start, day)), None)
    except (OverflowError, ValueError):
        return None


def _read(words: str) -> _Rule | None:
    head = re.fullmatch(r"every(?: +([1-9]\d{0,3}))? +(.+)", words.lower())
    if not head:
        return None
    unit: Unit | None = None
    months: set[int] = set()
    days: set[int] = set()
    weekdays: set[tuple[int, int]] = set()
    for number, from_end, word in re.findall(
        r"(?:(\d+(?=st|nd|rd|th)|first|second|third|last)(?:st|nd|rd|th)?( +last)?\b *)?([a-z\d]*)", head[2]
    ):
        place = (_PLACES.get(number) or int(number or 0)) * (-1 if from_end else 1)
        if weekday := _named(word, WEEKDAYS):
            weekdays.add((weekday - 1, place))
            continue
        days |= {place} - {0}
        if month := _named(word, MONTHS):
            months.add(month)
        elif word.removesuffix("s") == "weekday" and not place:
            weekdays |= {(day, 0) for day in range(5)}
        elif word.removesuffix("s") in _UNITS and not (unit or place):
            unit = _UNITS[word.removesuffix("s")]
        elif word not in ("", "on", "in", "the", "and", "or") and not (word == "day" and place):
            return None
    if not (unit or months or weekdays):
        return None
    return _Rule(unit or ("year" if months else "week"), int(head[1] or 1), months, days, weekdays)


def _named(word: str, names: tuple[str, ...]) -> int:
    """Its place among the names, from 1. It may be cut short, or plural."""
    stem = word.removesuffix("s")
    return next((n for n, name in enumerate(names, 1) if len(stem) > 2 and name.lower().startswith(stem)), 0)


def _fits(rule: _Rule, start: datetime.date, day: datetime.date) -> bool:
    years, length = day.year - start.year, calendar.monthrange(day.year, day.month)[1]
    passed = {
        "day": (day - start).days,
        "week": ((day - start).days + start.weekday()) // 7,
        "month": years * 12 + day.month - start.month,
        "year": years,
    }
    if passed[rule.unit] % rule.interval or (rule.months and day.month not in rule.months):
        return False
    if not (rule.days or rule.weekdays):
        return {"day": True, "week": day.weekday() == start.weekday()}.get(rule.unit, day.day == start.day)
    places = (0, (day.day + 6) // 7, -((length - day.day) // 7 + 1))
    is_weekday = not rule.weekdays or any((day.weekday(), place) in rule.weekdays for place in places)
    return is_weekday and (not rule.days or bool({day.day, day.day - length - 1} & rule.days))

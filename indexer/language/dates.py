"""Dates and lifetimes, as people write them in properties."""

import datetime
import re

from indexer.language.word_lists import word_rows

MONTHS, WEEKDAYS = map(tuple, word_rows("calendar"))  # January and Monday come first
_END = r"(?![\d/]|[.-]\d)"
_YEAR_FIRST = (
    rf"(\d{{4}})\s*[-/._年]\s*(\d\d?)\s*[-/._月]\s*(\d\d?){_END}"
    r"|(\d{4})(\d\d)(\d\d)(?:\d{4}|\d{6})?(?!\d)"
)
_YEAR_LAST = rf"(\d\d?)([-/.])\s?(\d\d?)\2\s?(\d{{4}}){_END}"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_NAMED = (
    rf"(?:[a-z]+,? )?(?P<month>[a-z]{{3,9}})\.? {_DAY},? (?P<year>\d{{4}})\b",
    rf"(?:[a-z]+,? )?{_DAY}[ -](?:of )?(?P<month>[a-z]{{3,9}})\.?,?[ -](?P<year>\d{{4}})\b",
)
_UNITS = {
    "day": (1, 0), "d": (1, 0), "week": (7, 0), "wk": (7, 0), "w": (7, 0),
    "month": (0, 1), "mo": (0, 1), "m": (0, 1), "quarter": (0, 3),
    "year": (0, 12), "yr": (0, 12), "y": (0, 12),
}  # fmt: skip
_PERIOD = rf"(?<![\w.])(\d{{1,4}}(?:\.\d+)?|[a-z]+\b)[\s-]*({'|'.join(_UNITS)})s?\b"


def parse_date(value: object) -> datetime.date | None:
    """The day that a value starts with, or None if it names none or could be read two ways (03/04/2026).

    Reads 2026-04-13 with or without a time, 2026/4/13, 20260413, 2026年4月13日, 13.04.2026, 13/04/2026,
    April 13, 2026 and 13 Apr 2026, also as a link to a daily note.
    """
    while isinstance(value, list) and len(value) == 1:
        value = value[0]
    if isinstance(value, datetime.date):
        return datetime.date(value.year, value.month, value.day)
    if not isinstance(value, str | int):
        return None
    text = " ".join(str(value)[:200].lower().split())
    if text.startswith("[["):
        text = text[2:].partition("|")[0].rpartition("/")[2]
    try:
        parts = _year_month_day(text)
        return datetime.date(*parts) if parts else None
    except ValueError:
        return None


def date_in_name(name: str) -> datetime.date | None:
    """The first day in a file's name. Past its start, only a year near ours tells a date from an id."""
    for word in re.finditer(r"[^\W_]+", name) if re.search(r"\d{4}", name) else ():
        if (day := parse_date(name[word.start() :])) and (not word.start() or 1900 <= day.year < 2100):
            return day
    return None


def _year_month_day(text: str) -> tuple[int, int, int] | None:
    if match := re.match(_YEAR_FIRST, text):
        year, month, day = (int(part) for part in match.groups() if part)
        return year, month, day
    if match := re.match(_YEAR_LAST, text):
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        if match[2] == "." or first > 12 or first == second:
            return year, second, first
        return (year, first, second) if second > 12 else None
    for pattern in _NAMED:
        if match := re.match(pattern, text):
            for month, name in enumerate(MONTHS, 1):
                if name.lower().startswith(match["month"]):
                    return int(match["year"]), month, int(match["day"])
    return None


def add_months(day: datetime.date, months: int) -> datetime.date:
    """The same day of a later month, or that month's last day where it is shorter."""
    import calendar

    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    if year > datetime.MAXYEAR:
        return datetime.date.max
    return datetime.date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def end_of_period(start: datetime.date, period: object) -> datetime.date | None:
    """When a lifetime such as "6m", "2 weeks" or "High - 1 month" ends, or None if the text gives none."""
    if not isinstance(period, str):
        return None
    from indexer.language.units import NUMBERS  # its tables would slow a search, which only parses dates

    counts = {"a": 1, **NUMBERS}
    found = re.finditer(_PERIOD, period.lower())
    match = next((match for match in found if match[1] in counts or not match[1].isalpha()), None)
    if not match:
        return None
    count = counts[match[1]] if match[1] in counts else float(match[1])
    days, months = (count * size for size in _UNITS[match[2]])
    try:
        return add_months(start, int(months)) + datetime.timedelta(days=round(days + months % 1 * 30))
    except OverflowError:
        return datetime.date.max

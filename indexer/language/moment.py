"""Dates in the formats of Moment.js, which Obsidian uses for daily notes, templates and Bases. In English."""

import datetime
import re
from collections.abc import Callable
from functools import lru_cache

from indexer.language.dates import MONTHS, WEEKDAYS
from indexer.language.epoch import epoch_seconds, from_epoch, in_local_zone

_LOCAL = {
    "LT": "h:mm A", "LTS": "h:mm:ss A", "L": "MM/DD/YYYY", "l": "M/D/YYYY",
    "LL": "MMMM D, YYYY", "ll": "MMM D, YYYY", "LLL": "MMMM D, YYYY h:mm A", "lll": "MMM D, YYYY h:mm A",
    "LLLL": "dddd, MMMM D, YYYY h:mm A", "llll": "ddd, MMM D, YYYY h:mm A",
}  # fmt: skip
_TOKEN = (
    r"(?s)\[([^\[]*)\]|\\(.)|(LTS?|L{1,4}|l{1,4}|DDDo|[MDdwWQ]o|M{1,4}|D{1,4}|d{1,4}|YYYY|YY?|gggg|gg|GGGG|GG"
    r"|ww?|WW?|hh?|HH?|kk?|mm?|ss?|S{1,9}|ZZ?|[QeEaAxX])|(.)"
)


def _sunday_week(at: datetime.date) -> tuple[int, int]:
    """The year and number of a week that starts on Sunday. The first holds 1 January."""
    saturday = at + datetime.timedelta(days=6 - at.isoweekday() % 7)
    return saturday.year, (saturday.timetuple().tm_yday + 6) // 7


# A token is one of these, repeated to pad it with zeros, or with "o" for an ordinal.
_NUMBERS: dict[str, Callable[[datetime.datetime], int]] = {
    "Y": lambda at: at.year,
    "Q": lambda at: (at.month + 2) // 3,
    "M": lambda at: at.month,
    "D": lambda at: at.day,
    "DDD": lambda at: at.timetuple().tm_yday,
    "d": lambda at: at.isoweekday() % 7,
    "e": lambda at: at.isoweekday() % 7,
    "E": lambda at: at.isoweekday(),
    "g": lambda at: _sunday_week(at)[0],
    "w": lambda at: _sunday_week(at)[1],
    "G": lambda at: at.isocalendar().year,
    "W": lambda at: at.isocalendar().week,
    "H": lambda at: at.hour,
    "h": lambda at: at.hour % 12 or 12,
    "k": lambda at: at.hour or 24,
    "m": lambda at: at.minute,
    "s": lambda at: at.second,
    "X": lambda at: int(epoch_seconds(at)),
    "x": lambda at: round(epoch_seconds(at) * 1000),
}
_NAMES = {
    "MMMM": MONTHS,
    "MMM": tuple(name[:3] for name in MONTHS),
    "dddd": WEEKDAYS,
    "ddd": tuple(name[:3] for name in WEEKDAYS),
    "dd": tuple(name[:2] for name in WEEKDAYS),
    "A": ("AM", "PM"),
    "a": ("am", "pm"),
}


@lru_cache(64)
def _pieces(pattern: str) -> list[tuple[str, str]]:
    """Each piece as (token, "") or ("", literal text)."""
    pieces: list[tuple[str, str]] = []
    for bracketed, escaped, token, other in re.findall(_TOKEN, pattern):
        pieces += _pieces(_LOCAL[token]) if token in _LOCAL else [(token, bracketed + escaped + other)]
    return pieces


def _field(token: str) -> tuple[str, int]:
    """The key in `_NUMBERS`, and the least number of digits."""
    if token.startswith("DDD"):
        return "DDD", 3 if token == "DDDD" else 1
    return token[0], len(token.removesuffix("o"))


def _written(token: str, at: datetime.datetime) -> str:
    if token in _NAMES:
        return _NAMES[token][{"M": at.month - 1, "d": at.weekday()}.get(token[0], at.hour // 12)]
    if token[0] == "S":
        return f"{at.microsecond // 1000:03}".ljust(9, "0")[: len(token)]
    if token[0] == "Z":
        offset = f"{at if at.tzinfo else in_local_zone(at):%z}"
        return offset[:5] if token == "ZZ" else f"{offset[:3]}:{offset[3:5]}"
    field, width = _field(token)
    number = _NUMBERS[field](at)
    if token.endswith("o"):
        ending = {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
        return f"{number}{'th' if number // 10 % 10 == 1 else ending}"
    return f"{number % 100 if width == 2 else number:0{width}}"


def format_moment(when: datetime.date, pattern: str) -> str:
    """`format_moment(day, "dddd, MMMM Do YYYY")` is "Monday, March 2nd 2026"."""
    at = when if isinstance(when, datetime.datetime) else datetime.datetime(when.year, when.month, when.day)
    return "".join(_written(token, at) if token else text for token, text in _pieces(pattern))


def _shape(token: str) -> str:
    if token in _NAMES:
        return "|".join(_NAMES[token])
    if token[0] == "Z":
        return r"[+-]\d\d:?\d\d"
    field, width = _field(token)
    most = {"DDD": 3, "Y": 4, "X": 11, "x": 14, "Q": 1, "d": 1, "e": 1, "E": 1, "S": 1}.get(field, 2)
    return rf"\d{{{width},{width if width > 1 else most}}}" + ("[a-z]{2}" if token.endswith("o") else "")


def parse_moment(text: str, pattern: str) -> datetime.datetime | None:
    """The local time that `pattern` would write as `text`, or None. It must name a year.

    What the pattern leaves out is the first of its kind, so "2026-W10" is that week's first day.
    """
    pieces = _pieces(pattern)
    shape = "".join(f"({_shape(token)})" if token else re.escape(literal) for token, literal in pieces)
    if not (match := re.fullmatch(shape, text, re.IGNORECASE | re.ASCII)):
        return None
    found: dict[str, int] = {}
    for token, part in zip((token for token, _ in pieces if token), match.groups(), strict=True):
        if token in _NAMES:
            place = [name.lower() for name in _NAMES[token]].index(part.lower())
            found[{"M": "M", "d": "E"}.get(token[0], "A")] = place + (token not in "Aa")
        elif token[0] == "S":
            found["S"] = int(part.ljust(3, "0")[:3])
        elif token[0] != "Z":
            number = int(part[:-2] if token.endswith("o") else part)
            century = (1900 if number > 68 else 2000) if token in ("YY", "gg", "GG") else 0
            found[_field(token)[0]] = number + century
    try:
        at = _assembled(found)
        return at if at and format_moment(at, pattern).lower() == text.lower() else None
    except (ValueError, OverflowError, OSError):
        return None


def _assembled(found: dict[str, int]) -> datetime.datetime | None:
    if "X" in found or "x" in found:
        return from_epoch(found["X"] if "X" in found else found["x"] / 1000)
    year = found.get("Y") or found.get("G") or found.get("g")
    if not year:
        return None
    weekday = found.get("E", found.get("d", found.get("e")))
    if "DDD" in found:
        day = datetime.datetime(year, 1, 1) + datetime.timedelta(days=found["DDD"] - 1)
    elif "W" in found and "D" not in found:
        day = datetime.datetime.fromisocalendar(
            found.get("G", year), found["W"], 1 if weekday is None else weekday or 7
        )
    elif "w" in found and "D" not in found:
        first = datetime.datetime(found.get("g", year), 1, 1)
        day = first + datetime.timedelta(
            weeks=found["w"] - 1, days=(weekday or 0) % 7 - first.isoweekday() % 7
        )
    else:
        day = datetime.datetime(year, found.get("M", found.get("Q", 1) * 3 - 2), found.get("D", 1))
    if "Y" in found and "D" not in found and weekday is None:  # a first week may start in December
        day = max(day, datetime.datetime(year, 1, 1))
    hour = found.get(
        "H", found["k"] % 24 if "k" in found else found.get("h", 0) % 12 + 12 * found.get("A", 0)
    )
    return day.replace(
        hour=hour, minute=found.get("m", 0), second=found.get("s", 0), microsecond=found.get("S", 0) * 1000
    )

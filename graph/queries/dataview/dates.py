"""Dataview's dates: ISO text, names such as `sow`, and Luxon's format tokens in US English.

A date without a zone is in local time.
"""

import math
import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta, timezone, tzinfo

from graph.queries.dataview.durations import Duration, moved
from graph.queries.errors import QueryFailure
from indexer.language import MONTHS, WEEKDAYS, epoch_seconds, in_local_zone

DATE = (
    r"(\d{4})-(\d\d)(?:-(\d\d)(?:T(\d\d)(?::(\d\d)(?::(\d\d)(?:\.(\d{3}))?"
    r"(Z|[+-]\d\d?(?::\d\d)?|\[[\w+/-]+\])?)?)?)?)?"
)
NAMED_DATE = r"now|today|yesterday|tomorrow|[se]o[wmy]|(?:start|end)-of-(?:week|month|year)"
_TOKEN = r"(?s)'([^']*)'?|(.)\2*"
_DAYS = ("M/d/yyyy", "MMM d, yyyy", "MMMM d, yyyy", "EEEE, MMMM d, yyyy")
_TIMES = ("h:mm a", "h:mm:ss a", "h:mm:ss a ZZZZ", "h:mm:ss a ZZZZZ")
_MACROS = {
    **{"D" * n: day for n, day in enumerate(_DAYS, 1)},
    **{"t" * n: time for n, time in enumerate(_TIMES, 1)},
    **{"T" * n: time.replace("h", "HH").replace(" a", "") for n, time in enumerate(_TIMES, 1)},
    **{
        letter * n: f"{day}{joint} {time}"
        for letter, clock in (("f", _TIMES[0]), ("F", _TIMES[1]))
        for n, day, joint, time in zip(
            range(1, 5),
            _DAYS,
            (",", ",", " 'at'", " 'at'"),
            (clock, clock, f"{clock} ZZZZ", f"{clock} ZZZZZ"),
            strict=True,
        )
    },
}
# The tokens that are numbers, with how many times a letter may be repeated to pad one.
_WIDTHS: dict[str, tuple[int, ...]] = dict.fromkeys("smhHdMLWq", (1, 2))
_WIDTHS |= {"S": (1, 3), "o": (1, 3), "E": (1,), "c": (1,), "y": (1, 2, 4, 6), "k": (2, 4)}
_NAMES = dict.fromkeys("ML", MONTHS) | dict.fromkeys("Ec", WEEKDAYS)


def read_date(text: str) -> datetime | None:
    """As in Dataview, a day or an hour past the last runs over: 30 February is in March."""
    match = re.fullmatch(DATE, text) if text[4:5] == "-" else None
    if not match:
        return None
    hour, minute, second, milli = (int(part or 0) for part in match.groups()[3:7])
    try:
        month = datetime(int(match[1]), int(match[2]), 1, tzinfo=_zone(match[8]))
        return month + timedelta(int(match[3] or 1) - 1, second, 0, milli, minute, hour)
    except (ValueError, OverflowError, KeyError, OSError):
        return None


def _zone(text: str | None) -> tzinfo | None:
    if not text or text == "Z":
        return UTC if text else None
    if offset := re.fullmatch(r"([+-])(\d\d?):?(\d\d)?", text):
        return timezone(timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0)) * int(f"{offset[1]}1"))
    from zoneinfo import ZoneInfo

    return ZoneInfo(text.strip("[]"))


def day_of(moment: datetime) -> datetime:
    return datetime(moment.year, moment.month, moment.day)


def local(moment: datetime) -> datetime:
    return in_local_zone(moment).replace(tzinfo=None) if moment.tzinfo else moment


def day_in(text: str) -> datetime | None:
    """The day that a file's name holds."""
    match = re.search(r"(\d{4})-(\d\d)-(\d\d)", text) or re.search(r"(\d{4})(\d\d)(\d\d)", text)
    try:
        return datetime(int(match[1]), int(match[2]), int(match[3])) if match else None
    except ValueError:
        return None


def date_named(text: str, now: datetime) -> datetime | None:
    """A date by its name, or written out."""
    if not text[:1].isalpha() or not re.fullmatch(NAMED_DATE, text):
        return read_date(text)
    today = day_of(now)
    if text == "now":
        return now
    if text in (days := ("yesterday", "today", "tomorrow")):
        return today + timedelta(days.index(text) - 1)
    unit = "ymw".index(text.rpartition("-")[2][0] if "-" in text else text[2])
    start = (today.replace(month=1, day=1), today.replace(day=1), today - timedelta(today.weekday()))[unit]
    length = Duration(tuple(float(n == unit) for n in range(8)))
    return start if text[0] == "s" else moved(start, length) - timedelta(milliseconds=1)


def _tokens(pattern: str, macros: bool = True) -> Iterator[tuple[str, bool]]:
    """Each run of one character or quoted text, with whether it is quoted."""
    for match in re.finditer(_TOKEN, pattern):
        if macros and match[0] in _MACROS:
            yield from _tokens(_MACROS[match[0]])
        else:
            yield (match[0], False) if match[1] is None else (match[1], True)


def format_date(moment: datetime, pattern: str) -> str:
    return "".join(token if quoted else _written(moment, token) for token, quoted in _tokens(pattern))


def _number(moment: datetime, letter: str) -> int:
    week_year, week, weekday = moment.isocalendar()
    return {
        "y": moment.year,
        "M": moment.month,
        "L": moment.month,
        "d": moment.day,
        "H": moment.hour,
        "h": moment.hour % 12 or 12,
        "m": moment.minute,
        "s": moment.second,
        "E": weekday,
        "c": weekday,
        "k": week_year,
        "W": week,
        "q": (moment.month + 2) // 3,
        "S": moment.microsecond // 1000,
        "o": moment.toordinal() - datetime(moment.year, 1, 1).toordinal() + 1,
    }[letter]


def _written(moment: datetime, token: str) -> str:
    letter, width = token[0], len(token)
    if width in _WIDTHS.get(letter, ()):
        number = _number(moment, letter)
        return str(number % 100 if token in ("yy", "kk") else number).zfill(width)
    if letter in _NAMES and 3 <= width <= 5:
        return _NAMES[letter][_number(moment, letter) - 1].title()[: (3, None, 1)[width - 3]]
    if letter == "u" and width <= 3:
        return f"{moment.microsecond:06}"[: 4 - width]
    if token in ("x", "X"):
        return str(round(epoch_seconds(moment) * 1000) // (1000 if token == "X" else 1))
    if token == "z" or (letter == "Z" and width <= 5):
        zoned = moment if moment.tzinfo else in_local_zone(moment)
        offset = zoned.strftime("%z")
        short = f"{offset[0]}{int(offset[1:3])}:{offset[3:]}".removesuffix(":00")
        name = zoned.tzname() or ""
        long = "Coordinated Universal Time" if name == "UTC" else name
        forms = (short, f"{offset[:3]}:{offset[3:]}", offset, name, long)
        return str(zoned.tzinfo) if token == "z" else forms[width - 1]
    words = {"a": "AM" if moment.hour < 12 else "PM", "G": "AD", "GG": "Anno Domini", "GGGGG": "A"}
    return words.get(token, token)


def parse_date_as(text: str, pattern: str, now: datetime) -> datetime:
    """Units above the largest that the pattern gives are today's; those below it are the first."""
    parts = [(token, _reader(token) if not quoted else "") for token, quoted in _tokens(pattern)]
    tokens = [token for token, reader in parts if reader]
    if len({token[0] for token in tokens}) < len(tokens):
        raise QueryFailure(f'the format "{pattern}" gives a unit twice', 0, "unsupported")
    source = "".join(f"({reader})" if reader else re.escape(token) for token, reader in parts)
    if not (match := re.fullmatch(source, text, re.IGNORECASE)):
        raise ValueError(f'"{text}" does not have the format "{pattern}"')
    got: dict[str, int] = {}
    zone = None
    for token, value in zip(tokens, match.groups(), strict=True):
        letter = {"L": "M", "c": "E"}.get(token[0], token[0])
        if letter in "zZ":
            zone = _zone(value)
        elif letter in "ME" and len(token) > 2:
            got[letter] = [name[:3].lower() for name in _NAMES[letter]].index(value[:3].lower()) + 1
        elif letter == "u":
            got["S"] = int(value.ljust(3, "0")[:3])
        elif token in ("yy", "kk") and int(value) < 100:
            got[letter] = int(value) + (1900 if int(value) > 60 else 2000)
        else:
            got[letter] = 12 * (value.lower() == "pm") if letter == "a" else int(value)
    if "h" in got:
        got["H"] = got["h"] % 12 + got["a"] if "a" in got else got["h"]
    if "q" in got:
        got.setdefault("M", got["q"] * 3 - 2)
    by_week = not got.keys() & set("yMdo") and got.keys() & set("kWE")
    letters = ("kWE" if by_week else "yo" if "o" in got else "yMd") + "HmsS"
    first = next((n for n, letter in enumerate(letters) if letter in got), len(letters))
    *day, hour, minute, second, milli = (
        got.get(letter, _number(now, letter) if n < first else int(letter not in "HmsS"))
        for n, letter in enumerate(letters)
    )
    if by_week:
        start = datetime.fromisocalendar(*day)
    else:
        start = (
            datetime(day[0], 1, 1) + timedelta(day[1] - 1) if "o" in got else datetime(day[0], day[1], day[2])
        )
    if got.get("E", start.isoweekday()) != start.isoweekday():
        raise ValueError(f'"{text}" names the wrong day of the week')
    return local(
        start.replace(hour=hour, minute=minute, second=second, microsecond=milli * 1000, tzinfo=zone)
    )


def _reader(token: str) -> str:
    """The regex for what the token stands for; "" if it stands for itself."""
    letter, width = token[0], len(token)
    if letter in _NAMES and width in (3, 4):
        return "|".join(name[: 3 if width == 3 else None] for name in _NAMES[letter])
    special = {"y": r"\d{1,6}", "yy": r"\d{2,4}", "kk": r"\d{2,4}", "a": "am|pm", "u": r"\d{1,9}"}
    special |= dict.fromkeys(("Z", "ZZ", "ZZZ"), r"Z|[+-]\d\d?(?::?\d\d)?") | {"z": r"[\w+/-]{1,64}"}
    if token in special or width not in _WIDTHS.get(letter, ()):
        return special.get(token, "")
    return rf"\d{{{width},{_WIDTHS[letter][-1] if width == 1 else width}}}"


def format_duration(duration: Duration, pattern: str) -> str:
    letters = "yMwdhmsS"
    parts = [(token, -1 if quoted else letters.find(token[0])) for token, quoted in _tokens(pattern, False)]
    units = {unit for _, unit in parts if unit >= 0}
    amounts = duration.in_units(units) if units else {}
    numbers = {unit: math.floor(amount) for unit, amount in amounts.items()}
    return "".join(
        token if unit < 0 else str(numbers[unit]).zfill(len(token) + (numbers[unit] < 0))
        for token, unit in parts
    )

"""The values in a line of plain text: dates, times, versions, addresses and amounts."""

import re
from collections.abc import Callable, Iterator

from indexer.language.amounts import read_amount, with_bounds
from indexer.language.dates import MONTHS, WEEKDAYS
from indexer.language.units import NUMBERS, UNITS
from indexer.language.values import Value

Span = tuple[int, int, Value]
_MONTHS = [month[:3].lower() for month in MONTHS]
_DAYS = [day[:3].lower() for day in WEEKDAYS]
_SHORT_MONTH = "|".join(month[:3] for month in MONTHS)
_SHORT_DAY = "|".join(day[:3] for day in WEEKDAYS)
_MONTH = rf"(?P<month>{'|'.join(MONTHS)}|Sept|{_SHORT_MONTH})\b"
_WEEKDAY = rf"(?:{'|'.join(WEEKDAYS)})s?\b"
_LEAD = rf"(?:(?:{_WEEKDAY}|{_SHORT_DAY}),? (?:the )?)?"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?(?: ?[-–] ?(?P<last>[0-3]?\d)(?:st|nd|rd|th)?)?\b"
_YEAR = r"(?:\.?,?[ -](?P<year>[12]\d{3})\b)?"
_CLOCK = r"(?P<hour>[0-2]?\d)(?:[:.](?P<minute>[0-5]\d)(?::\d\d)?)? ?(?P<half>[ap])\.?m\b"
_ZONE = r"(?: ?\(?(?P<zone>UTC|GMT|BST|CES?T|EET|IST|JST|AEST|[ECMP][SD]?T|Z|\w+(?= time\b))\b(?: time)?\)?)?"
STREET_ADDRESS = (
    r"\d{1,3}[a-z]? (?:[A-Z][\w'’]++ ){1,3}?(?:Street|St|Road|Rd|Lane|Avenue|Ave|Row|Way|Close|Drive"
    r"|Court|Place|Square|Terrace|Crescent|Gardens|Boulevard|Blvd|Hill|Walk|Mews|Quay|Wharf|Parade|Grove|Yard)\b"
)
_END = r"(?![\w/]|[.:-]\d)"
_NO_AMOUNT = re.compile(r"(?i)(?:two[- ]factor|(?:one|two)-(?:way|off|time)|one (?:another|by))\b")
_START = re.compile(
    r"(?<![\w.$£€/#@-])(?:[\d$£€¥₹½¼¾]|[-−+]\d|\((?=\d)|v\d|https?://|[\w.+-]{1,64}@|(?:US|A|C)\$|USD|EUR|GBP|CHF"
    r"|Q[1-4]|UTC|GMT|(?:us|eu|ap|sa|ca)-"
    rf"|{_SHORT_MONTH}|{_SHORT_DAY}"
    rf"|(?i:{'|'.join(NUMBERS)}|minus|noon|midday|midnight|half|quarter|every|once|twice"
    r"|an?(?= (?:hour|minute|day|week|fortnight|month|year|decade|kilo|litre|liter"
    r"|dozen|hundred|thousand|million)))\b)"
)


def _date(year: str | None, month: int, day: str | int | None) -> str:
    """As YYYY-MM-DD, with "?" for each part that is not given."""
    return "-".join((year or "?", f"{month:02}" if month else "?", f"{int(day):02}" if day else "?"))


def _named_date(match: re.Match[str]) -> Value:
    parts = match.groupdict()
    month = _MONTHS.index(parts["month"][:3].lower()) + 1
    first = int(parts.get("day") or 0)
    days = range(first, max(first, int(parts.get("last") or 0)) + 1)
    return Value("date", match[0], forms=tuple(_date(parts["year"], month, day) for day in days))


def _iso_date(match: re.Match[str]) -> Value | None:
    return (
        Value("date", match[0], forms=(_date(match[1], int(match[2]), match[3]),))
        if int(match[2]) < 13
        else None
    )


def _local_date(match: re.Match[str]) -> Value | None:
    """03/04/2026 has two readings, and agrees with either."""
    first, second, year = int(match[1]), int(match[3]), match[4].rjust(4, "_").replace("__", "20")
    readings = [(second, first)] if match[2] == "." else [(second, first), (first, second)]
    forms = tuple(_date(year, month, day) for month, day in readings if 0 < month < 13 and day < 32)
    return Value("date", match[0], forms=forms) if forms else None


def _quarter(match: re.Match[str]) -> Value:
    last = 3 * int(match["quarter"])
    forms = tuple(_date(match["year"], month, None) for month in range(last - 2, last + 1))
    return Value("date", match[0], forms=forms)


def _street_address(match: re.Match[str]) -> Value:
    return Value("name", match[0], forms=tuple(match[0].lower().split()))


def _time(match: re.Match[str]) -> Value | None:
    """9:30 may be morning or evening; 09:30 and 9:30 am may not."""
    parts = match.groupdict()
    hour, minute = int(parts["hour"]), int(parts.get("minute") or 0)
    if parts.get("half"):
        hours = [hour % 12 + (12 if parts["half"].lower() == "p" else 0)]
    else:
        hours = [hour] if hour > 12 or parts["hour"][0] == "0" else [hour % 12, hour % 12 + 12]
    forms = tuple(str(hour % 24 * 60 + minute) for hour in hours)
    return Value("time", match[0].strip(), (parts["zone"] or "").lower(), forms) if hour < 25 else None


def _spoken_time(match: re.Match[str]) -> Value:
    hour = NUMBERS.get(match[2]) or (int(match[2]) if match[2].isdigit() else 0)
    count, _, side = (match[1] or "").partition(" ")
    minutes = hour % 12 * 60 + {"half": 30, "quarter": 15, "": 0, **NUMBERS}[count] * (
        -1 if side == "to" else 1
    )
    return Value("time", match[0], forms=(str(minutes % 1440), str(minutes + 720)))


def _weekdays(match: re.Match[str]) -> Value:
    days = [_DAYS.index(day.lower()) for day in re.findall(rf"\b({_SHORT_DAY})", match[0])]
    if re.search(r"[-–]| to | through ", match[0]):
        days = [day % 7 for day in range(days[0], days[-1] + (8 if days[-1] < days[0] else 1))]
    return Value("weekday", match[0], forms=tuple(_DAYS[day] for day in days))


def _frequency(match: re.Match[str]) -> Value | None:
    """Reads "twice a week", as the time between."""
    count = (match[2] or match[1]).lower()
    times = (
        int(count) if count.isdecimal() and len(count) < 5 else {**NUMBERS, "once": 1, "twice": 2}.get(count)
    )
    period = UNITS[match[3].lower().replace("dai", "day")][1]
    return (
        Value("amount", match[0], "duration", low=period / times, high=period / times, scale=period)
        if times
        else None
    )


def _code(family: str, normalise: Callable[[str], str] = str.lower) -> Callable[[re.Match[str]], Value]:
    return lambda match: Value("code", match[0], family, (normalise(match[0]),))


def _phone(match: re.Match[str]) -> Value | None:
    """Only the last digits count, since a country code replaces the first."""
    digits = re.sub(r"\D", "", match[0])
    return Value("code", match[0], "phone", (digits[-7:],)) if 7 <= len(digits) <= 15 else None


_HOUR = r"(\d\d?|" + "|".join(list(NUMBERS)[1:13]) + ")"
_READERS: list[tuple[re.Pattern[str], Callable[[re.Match[str]], Value | None]]] = [
    (re.compile(pattern), reader)
    for pattern, reader in (
        (
            r"https?://[^\s<>]*[^\s<>.,;)]",
            _code("url", lambda url: re.sub(r"^\w+://(www\.)?|/$", "", url.lower())),
        ),
        (r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+", _code("email")),
        (r"\d{1,3}(?:\.\d{1,3}){3}(?:/\d\d?)?(?!\w|\.\d)", _code("ip")),
        (rf"{_LEAD}([12]\d{{3}})[-/.](\d\d?)[-/.](\d\d?)(?:T[\d:.+Z-]+|{_END})", _iso_date),
        (rf"{_LEAD}(\d\d?)([-/.])(\d\d?)\2([12]\d{{3}}|(?<=/)\d\d){_END}", _local_date),
        (rf"{_LEAD}{_DAY}(?: of |\.? |-){_MONTH}{_YEAR}", _named_date),
        (rf"{_LEAD}{_MONTH}\.? (?:the )?{_DAY}(?!:){_YEAR}", _named_date),
        (rf"{_MONTH}\.?,? (?:of )?(?P<year>[12]\d{{3}})\b", _named_date),
        (
            rf"(?:(?<=\bin )|(?<=\bof )|(?<=til )|(?<=ince )|(?<=\bis )|(?<=very )|^(?=\w+$)){_MONTH}{_YEAR}",
            _named_date,
        ),
        (r"Q(?P<quarter>[1-4])(?: of |[ /-])(?P<year>20\d\d)\b", _quarter),
        (r"(?P<year>20\d\d)[ -]Q(?P<quarter>[1-4])\b", _quarter),
        (STREET_ADDRESS, _street_address),
        (r"(?:UTC|GMT) ?[-−+]\d\d?(?::[34]\d)?\b", _code("timezone", lambda zone: zone[3:].strip())),
        (r"[a-z]{2}-(?:north|south|east|west|central)+-\d\b", _code("region")),
        (rf"(?i:{_CLOCK}){_ZONE}", _time),
        (rf"(?P<hour>[0-2]?\d):(?P<minute>[0-5]\d)(?::\d\d)?(?![\d:]){_ZONE}", _time),
        (
            r"(?i)(once|twice|(\w+) times) (?:an? |per |every |each )?"
            r"(hour|da[yi]|week|fortnight|month|quarter|year)(?:ly)?\b",
            _frequency,
        ),
        (r"(?i)noon|midday", lambda match: Value("time", match[0], forms=("720",))),
        (r"(?i)midnight", lambda match: Value("time", match[0], forms=("0",))),
        (rf"((?:half|quarter|five|ten|twenty) past|quarter to)? ?{_HOUR}\b(?(1)| o['’]clock)", _spoken_time),
        (rf"^(?:{_SHORT_DAY}|Tues|Thurs)$", _weekdays),
        (rf"{_WEEKDAY}(?:(?:, | and | or | to | through | ?[-–/&] ?){_WEEKDAY})*", _weekdays),
        (
            rf"(?:v\d+(?:\.\d+)*|\d+\.\d+(?:\.\d+)+|\d+(?:\.\d+)?(?=\.x))(?:\.x)?(?:-(?:rc|beta|alpha)[\d.]*\d)?{_END}",
            lambda match: Value("version", match[0], forms=(match[0].lstrip("v").removesuffix(".x"),)),
        ),
        (
            r"(?:\+\d{1,3}|\(\d{2,5}\)|0\d{2,4}|\d{3}(?=-\d{3}-|-0))"
            r"(?:[ .-]?\(?\d{1,6}\)?){1,5}(?<=\d)(?!\w)",
            _phone,
        ),
    )
]


def find_values(text: str) -> Iterator[Span]:
    position = 0
    while start := _START.search(text, position):
        span = _value_at(text, start.start())
        if span:
            yield max(span[0], position), span[1], span[2]
        position = span[1] if span else start.end()


def _value_at(text: str, start: int) -> Span | None:
    for pattern, reader in _READERS:
        if (match := pattern.match(text, start)) and (value := reader(match)):
            if value.kind == "version":
                return with_bounds(text, start, match.end(), value)
            return start, match.end(), value
    span = None if _NO_AMOUNT.match(text, start) else read_amount(text, start)
    return None if span and re.match(r"[_/]?\w|[.:-]\d", text[span[1] : span[1] + 2]) else span

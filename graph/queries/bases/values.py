"""The values of Bases: their types, text, truth, equality and order. Every number is a float."""

import datetime
import math
import re
from dataclasses import dataclass
from typing import Any, Literal

from graph.queries.javascript import number_text, rounded
from graph.queries.limits import joined
from graph.queries.results import Cell, DurationCell, LinkCell, Shown
from indexer.language import add_months, epoch_seconds, from_epoch, in_local_zone, natural_key
from indexer.paths import name_of

Value = Any  # None, bool, float, str, list, dict or one of the classes below
DAY = 86_400_000.0
MONTH_DAYS = 146_097 / 4800  # the mean over the calendar's 400 years, as in Moment
# Each unit as months, days and milliseconds, which a date adds in different ways.
_UNITS = {
    "year": (12, 0, 0), "month": (1, 0, 0), "week": (0, 7, 0), "day": (0, 1, 0),
    "hour": (0, 0, 3_600_000), "minute": (0, 0, 60_000), "second": (0, 0, 1000), "millisecond": (0, 0, 1),
}  # fmt: skip
_SHORT = dict(zip(("y", "M", "w", "d", "h", "m", "s", "ms"), _UNITS, strict=True))
_AMOUNT = r"\s*([-+]?\d+(?:\.\d+)?)\s*([a-zA-Z]+),?"
_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[-+]\d\d:?\d\d)?)?")


class Mismatch(Exception):
    """An operation that does not suit its values. The evaluator adds the position."""


class Tag(str):
    """Equal to its name in any case, with or without `#`."""


@dataclass(frozen=True)
class Date:
    at: datetime.datetime  # local, without a zone
    timed: bool = True

    @property
    def milliseconds(self) -> float:
        return float(round(epoch_seconds(self.at) * 1000))

    def moved(self, by: "BasesDuration") -> "Date":
        day = add_months(self.at, round(by.months)) + datetime.timedelta(days=int(by.days))
        at = datetime.datetime.combine(day, self.at.time())
        if rest := by.milliseconds + math.fmod(by.days, 1) * DAY:
            at = from_epoch(epoch_seconds(at) + rest / 1000)
        return Date(at, self.timed or at.time() != datetime.time())


@dataclass(frozen=True)
class BasesDuration:
    months: float = 0
    days: float = 0
    milliseconds: float = 0

    def times(self, factor: float) -> "BasesDuration":
        return BasesDuration(self.months * factor, self.days * factor, self.milliseconds * factor)

    def plus(self, other: "BasesDuration") -> "BasesDuration":
        return BasesDuration(
            self.months + other.months, self.days + other.days, self.milliseconds + other.milliseconds
        )

    def total(self, unit: str = "millisecond") -> float:
        months, days, milliseconds = _UNITS[unit]
        if months:
            return (self.months + (self.days + self.milliseconds / DAY) / MONTH_DAYS) / months
        whole = (self.days + rounded(self.months * MONTH_DAYS)) * DAY + self.milliseconds
        return whole / (days * DAY + milliseconds)

    def words(self) -> str:
        """Rounded to one unit, at Moment's thresholds."""
        if abs(self.total("second")) < 44.5:
            return "a few seconds"
        for unit, below in (("minute", 45), ("hour", 22), ("day", 26), ("month", 11), ("year", math.inf)):
            if (count := rounded(abs(self.total(unit)))) < below:
                return f"{text(count)} {unit}s" if count > 1 else "an hour" if unit == "hour" else f"a {unit}"
        return "Invalid date"


@dataclass(frozen=True)
class BasesLink:
    target: str  # as written, with any subpath
    display: str
    path: str | None  # the file that it reaches


@dataclass(frozen=True)
class File:
    path: str


class Host(File):
    """`this`: a file whose members are its properties."""


@dataclass(frozen=True)
class RegExp:
    source: str
    flags: str
    compiled: Any


@dataclass(frozen=True)
class Markup:
    """What the app draws. Here it stays text."""

    kind: Literal["HTML", "Icon", "Image"]
    source: str


_TYPES: dict[type, str] = {
    type(None): "Null", bool: "Boolean", float: "Number", str: "String", Tag: "String", list: "List",
    dict: "Object", Date: "Date", BasesDuration: "Duration", BasesLink: "Link", File: "File", Host: "File",
    RegExp: "RegExp",
}  # fmt: skip


def type_of(value: Value) -> str:
    return _TYPES.get(type(value)) or value.kind


def read_date(source: str) -> Date | None:
    if not _DATE.fullmatch(source):
        return None
    try:
        at = datetime.datetime.fromisoformat(source)
        return Date(in_local_zone(at).replace(tzinfo=None) if at.tzinfo else at, len(source) > 10)
    except (ValueError, OverflowError):
        return None


def read_duration(source: str) -> BasesDuration | None:
    if len(source) > 200 or not re.fullmatch(f"(?:{_AMOUNT})+\\s*", source):
        return None
    whole = BasesDuration()
    for count, word in re.findall(_AMOUNT, source):
        unit = _SHORT.get(word) or word.lower().removesuffix("s")
        if unit not in _UNITS:
            return None
        whole = whole.plus(BasesDuration(*_UNITS[unit]).times(float(count)))
    return whole


def duration_field(duration: BasesDuration, name: str) -> float | None:
    return duration.total(name[:-1]) if name.endswith("s") and name[:-1] in _UNITS else None


def text(value: Value) -> str:
    """As `toString()` gives it."""
    match value:
        case str():
            return str(value)
        case None:
            return "null"
        case bool():
            return str(value).lower()
        case float():
            return number_text(value)
        case list():
            return joined(map(text, value), ", ")
        case dict():
            return "{" + ", ".join(f"{key}: {text(member)}" for key, member in value.items()) + "}"
        case Date():
            return value.at.isoformat(timespec="seconds") if value.timed else value.at.date().isoformat()
        case BasesDuration():
            return value.words()
        case BasesLink():
            return f"[[{value.target}|{value.display}]]" if value.display else f"[[{value.target}]]"
        case File():
            return value.path
        case RegExp():
            return f"/{value.source}/{value.flags}"
    return f"![]({value.source})" if value.kind == "Image" else str(value.source)


def is_true(value: Value) -> bool:
    return bool(value.total() if type(value) is BasesDuration else value) and value == value  # NaN is not


def is_empty(value: Value) -> bool:
    return value is None or (isinstance(value, str | list | dict) and not value)


def equal(left: Value, right: Value) -> bool:
    if isinstance(left, str) and isinstance(right, str):
        if type(left) is Tag or type(right) is Tag:
            return left.removeprefix("#").lower() == right.removeprefix("#").lower()
        return left == right
    if left is None or right is None:
        return left is right
    if isinstance(left, str):
        left, right = right, left
    match left, right:
        case BasesLink(path=None), BasesLink(path=None):
            return left.target == right.target
        case BasesLink() | File(), BasesLink() | File():
            return left.path == right.path
        case BasesLink(), str():
            return right in (left.target, f"[[{left.target}]]", text(left))
        case list(), list():
            return len(left) == len(right) and all(map(equal, left, right))
        case dict(), dict():
            return left.keys() == right.keys() and all(equal(left[key], right[key]) for key in left)
        case Date() | BasesDuration() | float(), _:
            pair = comparable(left, right)
            return pair is not None and pair[0] == pair[1]
    return type(left) is type(right) and left == right


def as_number(value: Value) -> float | None:
    if isinstance(value, float | bool):
        return float(value)
    if isinstance(value, str) and re.fullmatch(r"\s*[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?\s*", value):
        return float(value)
    return None


def comparable(left: Value, right: Value) -> tuple[Any, Any] | None:
    """What `<` compares. Text is read as the other side's type; None if the two have no order."""
    kinds, sides = (type(left), type(right)), (left, right)
    found: list[Any]
    if Date in kinds:
        dates = (read_date(side) if isinstance(side, str) else side for side in sides)
        found = [side.at if type(side) is Date else None for side in dates]
    elif BasesDuration in kinds:
        spans = (read_duration(side) if isinstance(side, str) else side for side in sides)
        found = [side.total() if type(side) is BasesDuration else as_number(side) for side in spans]
    elif float in kinds or bool in kinds:
        found = [as_number(side) for side in sides]
    else:
        found = [
            side.target if type(side) is BasesLink else side if isinstance(side, str) else None
            for side in sides
        ]
    return None if None in found else (found[0], found[1])


def sort_key(value: Value) -> tuple[Any, ...]:
    """Unlike types sort apart."""
    match value:
        case None:
            return (6,)
        case bool() | float():
            return (0, value) if value == value else (5,)
        case BasesDuration():
            return 1, value.total()
        case Date():
            return 2, value.at
        case list():
            return sort_key(value[0]) + tuple((sort_key(member),) for member in value[1:]) if value else (6,)
        case BasesLink():
            value = name_of(value.path or value.target)
    return 3, natural_key(text(value))


def identity(value: Value) -> Any:
    """What rows of one group share."""
    if isinstance(value, list):
        return identity(value[0]) if len(value) == 1 else tuple(map(identity, value)) or None
    if isinstance(value, BasesLink | File) and value.path:
        return "File", value.path
    return (
        None
        if is_empty(value)
        else (type_of(value), value.target if type(value) is BasesLink else text(value))
    )


def cell_of(value: Value) -> Cell:
    match value:
        case None | bool() | float() | Shown():
            return value
        case list():
            return [cell_of(member) for member in value]
        case dict():
            return {key: cell_of(member) for key, member in value.items()}
        case Date():
            return value.at
        case BasesDuration():
            return DurationCell(value.total("second"), value.words())
        case File():
            return LinkCell(value.path)
        case BasesLink() if "://" in value.target:
            return f"[{value.display}]({value.target})" if value.display else value.target
        case BasesLink():
            name, _, subpath = value.target.partition("#")
            return LinkCell(value.path or name, value.display, subpath, resolved=value.path is not None)
    return text(value)

"""Durations in calendar units, and moving dates by them. The rules are those of Luxon, Dataview's library."""

import math
import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

from indexer.language import epoch_seconds, from_epoch

UNITS = ("year", "month", "week", "day", "hour", "minute", "second", "millisecond")
_MILLISECONDS = (365 * 864e5, 30 * 864e5, 7 * 864e5, 864e5, 36e5, 6e4, 1e3, 1.0)
_ROUGHLY = {(0, 1): 12, (0, 2): 52, (1, 2): 4}  # a year's months and weeks, and a month's weeks
_SPELLINGS = ("years? yrs?", "months? mo", "weeks? wks? w", "days? d", "hours? hrs? h", "minutes? mins? m")
_WORDS = [words.replace(" ", "|") for words in (*_SPELLINGS, "seconds? secs? s")]
NUMBER = r"-?[0-9]+(?:\.[0-9]+)?"
_AMOUNT = rf"{NUMBER}\s*(?:{'|'.join(_WORDS)})"
DURATION = rf"{_AMOUNT}(?:\s*+(?:,\s*+)?{_AMOUNT})*"


class Duration(NamedTuple):
    amounts: tuple[float, ...]  # of each of the UNITS

    @property
    def milliseconds(self) -> float:
        return sum(amount * size for amount, size in zip(self.amounts, _MILLISECONDS, strict=True))

    def times(self, factor: float) -> "Duration":
        return Duration(tuple(amount * factor for amount in self.amounts))

    def plus(self, other: "Duration") -> "Duration":
        return Duration(tuple(a + b for a, b in zip(self.amounts, other.amounts, strict=True)))

    def in_units(self, units: Iterable[int]) -> dict[int, float]:
        """Its amounts in these UNITS alone. Only the smallest has a fraction."""
        made = dict.fromkeys(sorted(units), 0.0)
        left: dict[int, float] = {}
        for unit, amount in enumerate(self.amounts):
            if unit in made:
                amount += sum(rest * _ratio(larger, unit) for larger, rest in left.items())
                made[unit] = float(math.trunc(amount))
                left = {unit: (amount * 1000 - made[unit] * 1000) / 1000}
            else:
                left[unit] = amount
        last = max(made)
        for unit, rest in left.items():
            made[last] += rest / _ratio(last, unit)
        return _carried(made)

    def tidy(self) -> "Duration":
        """With each unit carried into the next. A month is four weeks here, so 30 days become 32."""
        return Duration(tuple(_carried(self.in_units(range(len(UNITS)))).values()))

    def text(self) -> str:
        amounts = (f"{amount:,.3f}".rstrip("0").rstrip(".") for amount in self.tidy().amounts)
        named = zip(amounts, UNITS, strict=True)
        return ", ".join(f"{n} {unit}{'s' * (n.strip('-') != '1')}" for n, unit in named if n.strip("-0"))


def _ratio(larger: int, smaller: int) -> float:
    return _ROUGHLY.get((larger, smaller)) or _MILLISECONDS[larger] / _MILLISECONDS[smaller]


def _carried(amounts: dict[int, float]) -> dict[int, float]:
    sign = -1 if sum(amount * _MILLISECONDS[unit] for unit, amount in amounts.items()) < 0 else 1
    steps = [(larger, smaller, _ratio(larger, smaller)) for larger, smaller in pairwise(amounts)]
    for larger, smaller, ratio in reversed(steps):
        whole = math.floor(amounts[smaller] * sign / ratio) * sign
        amounts[larger] += whole
        amounts[smaller] -= whole * ratio
    for larger, smaller, ratio in steps:
        fraction, amounts[larger] = math.modf(amounts[larger])
        amounts[smaller] += fraction * ratio
    return amounts


def read_duration(text: str) -> Duration | None:
    if not text[-1:].isalpha() or not re.fullmatch(DURATION, text):
        return None
    amounts = [0.0] * len(UNITS)
    for number, word in re.findall(rf"({NUMBER})\s*([a-z]+)", text):
        amounts[next(n for n, words in enumerate(_WORDS) if re.fullmatch(words, word))] += float(number)
    return Duration(tuple(amounts)) if math.isfinite(sum(amounts) * _MILLISECONDS[0]) else None


def _by_calendar(start: datetime, months: int, days: int = 0) -> datetime:
    """31 January and a month is February's last day."""
    year, month = divmod(start.year * 12 + start.month - 1 + months, 12)
    last = 31 if month == 11 else (date(year, month + 2, 1) - timedelta(1)).day
    return start.replace(year, month + 1, min(start.day, last)) + timedelta(days)


def moved(start: datetime, by: Duration) -> datetime:
    """Whole days and more go by the calendar; the rest is time that passes."""
    years, months, weeks, days = whole = [math.trunc(amount) for amount in by.amounts[:4]]
    rest = by.plus(Duration((*(-amount for amount in whole), 0, 0, 0, 0))).milliseconds
    day = _by_calendar(start, years * 12 + months, weeks * 7 + days)
    return from_epoch(round(epoch_seconds(day) + rest / 1000, 3), day.tzinfo) if rest else day


def between(start: datetime, end: datetime) -> Duration:
    if epoch_seconds(start) > epoch_seconds(end):
        return between(end, start).times(-1)
    if start.tzinfo != end.tzinfo:
        end = from_epoch(epoch_seconds(end), start.tzinfo)
    months = (end.year - start.year) * 12 + end.month - start.month
    months -= _by_calendar(start, months) > end
    days = (end - _by_calendar(start, months)).days
    rest = round((epoch_seconds(end) - epoch_seconds(_by_calendar(start, months, days))) * 1000)
    return Duration((*divmod(months, 12), 0, days, 0, 0, 0, rest)).tidy()

"""Whether two values mean the same."""

import math
import re

from indexer.language.units import ANY_CURRENCY, ZONES
from indexer.language.value_finder import STREET_ADDRESS
from indexer.language.values import Relation, Value
from indexer.language.word_lists import word_list

_CONVERSION = 0.03  # between units: 1 TB is 1,024 GB, and 180 °C is 350 °F


def compare_values(a: Value, b: Value, *, limits: bool = False) -> Relation:
    """With `limits`, both state a limit, so that "up to 25" is 25 and not anything below it."""
    if a.text.lower() == b.text.lower() and a.per == b.per:
        return "agree"
    if {a.kind, b.kind} in ({"version"}, {"version", "amount"}):
        return _versions(a, b, limits)
    if {a.kind, b.kind} == {"amount", "code"} and not a.unit + b.unit and a.forms and b.forms:
        return _verdict(a.forms == b.forms)
    if a.kind != b.kind:
        return "unrelated"
    if a.kind == "time":
        return _times(a, b)
    if a.unit != b.unit and not (ANY_CURRENCY in (a.unit, b.unit) and a.family == b.family):
        return "unrelated"
    if a.kind == "amount":
        return _amounts(a, b, limits)
    if a.kind == "date":
        return _dates(a, b)
    if a.kind == "name":
        return _names(a, b)
    return _verdict(a.kind == "truth" or not set(a.forms).isdisjoint(b.forms))


def _verdict(same: bool) -> Relation:
    return "agree" if same else "conflict"


def _amounts(a: Value, b: Value, limits: bool) -> Relation:
    spellings = "".join((*a.forms, *b.forms))
    if "." in spellings and any(map(str.isalpha, spellings)):
        return "unrelated"  # a count in words, and what is likely a version
    rate = a.per / b.per if a.per and b.per else 1.0
    (a_low, a_high), (b_low, b_high) = _range(a, limits), _range(b, limits)
    gap = max(a_low - b_high * rate, b_low * rate - a_high)
    slack = max(a.slack, b.slack * rate) * 0.999
    if a.scale != b.scale or rate != 1:
        sizes = [abs(number) for number in (a.low, a.high) if math.isfinite(number)]
        slack = max(slack, _CONVERSION * max(sizes, default=0))
    if gap <= slack:
        return "agree"
    if bool(a.per) != bool(b.per) and not 0.2 < abs(a.low or 1) / abs(b.low or 1) < 5:
        return "unrelated"  # a rent and a purchase price
    # A year's price is seldom twelve times a month's, nor a daily limit 1,440 times a minute's.
    return "conflict" if rate == 1 else "unrelated"


def _range(value: Value, limits: bool) -> tuple[float, float]:
    if limits or not value.bound:
        return value.low, value.high
    return (-math.inf, value.high) if value.bound == "max" else (value.low, math.inf)


def _versions(a: Value, b: Value, limits: bool) -> Relation:
    """15 covers 15.4."""
    if (
        not all(value.forms and value.forms[0][0].isdigit() for value in (a, b))
        or a.unit
        or b.unit
        or (not limits and (a.bound or b.bound))
    ):
        return "unrelated"
    return _verdict(all(x == y for x, y in zip(a.forms[0].split("."), b.forms[0].split("."), strict=False)))


def _dates(a: Value, b: Value) -> Relation:
    """Only the parts that both give are compared."""
    readings = [
        [x == y for x, y in zip(first.split("-"), second.split("-"), strict=True) if "?" not in (x, y)]
        for first in a.forms
        for second in b.forms
    ]
    return _verdict(any(map(all, readings))) if any(readings) else "unrelated"


def _times(a: Value, b: Value) -> Relation:
    shift = 0.0
    if a.unit != b.unit and a.unit and b.unit:
        if a.unit not in ZONES or b.unit not in ZONES:
            return "unrelated"
        shift = (ZONES[a.unit] - ZONES[b.unit]) * 60
    return _verdict(any((int(x) - int(y) - shift) % 1440 == 0 for x in a.forms for y in b.forms))


def _names(a: Value, b: Value) -> Relation:
    """A name agrees with its longer forms, its initials, its abbreviation and a user name made of it."""
    short, long = sorted((a.forms, b.forms), key=lambda words: (len(words), len("".join(words))))
    initials = "".join(word[0] for word in long)
    if "".join(short) in ("".join(long), initials) or (
        len(short) == 1 and len(initials) > 1 and short[0].startswith(initials) and len(short[0]) < 5
    ):
        return "agree"
    if len(short) == 1 and len(long[-1]) > 3 and long[-1] in short[0]:
        return "agree"  # a user name
    if all(
        any(other.startswith(word) or word.startswith(other) for other in long if _may_shorten(word, other))
        for word in short
    ):
        return "agree"
    if (a.is_open and b.is_open) or ((a.is_open or b.is_open) and a.text.islower() != b.text.islower()):
        return "unrelated"
    return "conflict" if _extent(a) == _extent(b) else "unrelated"


def _extent(place: Value) -> str:
    """An address lies in a town, and a town in a country."""
    if re.match(STREET_ADDRESS, place.text):
        return "address"
    return "town" if word_list("territories").isdisjoint(place.text.lower().split()) else "territory"


def _may_shorten(word: str, other: str) -> bool:
    return word == other or (word.isalpha() and other.isalpha())

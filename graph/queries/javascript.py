"""JavaScript's rules for numbers and text, which Bases and Dataview both follow."""

import math
from collections.abc import Callable


def number_text(number: float) -> str:
    """As JavaScript prints it."""
    if not math.isfinite(number):
        return "NaN" if math.isnan(number) else "Infinity" if number > 0 else "-Infinity"
    digits, _, exponent = repr(float(number) + 0.0).partition("e")
    if exponent and -7 < int(exponent) < 21:
        from decimal import Decimal

        return f"{Decimal(repr(number)):f}"
    return f"{digits}e{int(exponent):+}" if exponent else digits.removesuffix(".0")


def rounded(number: float) -> float:
    """Halves go up."""
    return float(math.floor(number + 0.5)) if abs(number) < 2**52 else number


def integral(rounding: Callable[[float], int], number: float) -> float:
    """The floor, ceiling or whole part. Infinity and NaN stay."""
    return float(rounding(number)) if math.isfinite(number) else number


def divided(a: float, b: float) -> float:
    return a / b if b else math.copysign(math.inf, b) * a


def remainder(a: float, b: float) -> float:
    return math.fmod(a, b) if b and math.isfinite(a) else math.nan


def fixed(number: float | str, places: int) -> str:
    """With this many decimals; a half goes away from zero."""
    from decimal import ROUND_HALF_UP, Context, Decimal

    if places > 100:
        raise ValueError("a number has at most 100 decimals")
    return f"{Decimal(number).quantize(Decimal(10) ** -places, ROUND_HALF_UP, Context(prec=500)):f}"


def as_index(number: float) -> int:
    """A number as a place in a list or a text."""
    return 0 if math.isnan(number) else int(max(-(2**53), min(number, 2**53)))


def code_units(text: str) -> str:
    """The text as JavaScript counts it, where most emoji are two characters."""
    if text.isascii() or max(text) <= "\uffff":
        return text
    return "".join(map(chr, memoryview(text.encode("utf-16", "surrogatepass")).cast("H")[1:]))


def from_units(text: str) -> str:
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

"""A value as it was written, and what it means."""

import re
from typing import Literal, NamedTuple

Relation = Literal["conflict", "agree", "unrelated"]
ValueKind = Literal["amount", "date", "time", "weekday", "version", "code", "name", "state", "truth"]


class Value(NamedTuple):
    kind: ValueKind
    text: str  # as written
    unit: str = ""  # an amount's dimension, a time's zone, a code's or a state's family
    forms: tuple[str, ...] = ()  # what it may mean, normalised; a name's words
    low: float = 0.0  # an amount's range, in its dimension's base unit
    high: float = 0.0
    slack: float = 0.0  # how far rounding or "about" lets it stray
    scale: float = 1.0  # of the unit that was written
    per: float = 0.0  # a rate's period in seconds
    bound: Literal["", "max", "min"] = ""  # "max" for "up to", "min" for "at least"
    is_open: bool = False  # a name that the wording allows to be one of several

    @property
    def family(self) -> str:
        """Only values of one family can be compared."""
        if self.kind in ("amount", "version", "code"):
            return "money" if self.unit.isupper() else self.unit or "number"
        return self.kind

    def as_year(self) -> "Value | None":
        """A bare number as the year that it may be."""
        is_year = self.kind == "amount" and self.forms and re.fullmatch(r"1\d{3}|20\d\d", self.forms[0])
        return (
            Value("date", self.text, forms=(f"{self.forms[0]}-?-?",)) if is_year and self.slack < 1 else None
        )

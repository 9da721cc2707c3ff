"""What the operators do, and what `a.b` and `a[b]` give. A ValueError fails the row, and not the query."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import cached_property

from graph.queries.dataview.durations import UNITS, between, moved
from graph.queries.dataview.pages import Pages
from graph.queries.dataview.values import Style, Value, compare, equal, is_true, text_of, type_of
from graph.queries.javascript import code_units, divided, from_units, remainder
from graph.queries.limits import check_text, concatenated
from graph.queries.source import RowSource
from indexer.paths import normalise


class Environment:
    """What one query's expressions can reach."""

    def __init__(self, source: RowSource) -> None:
        self.source, self.budget = source, source.budget
        if "dataview" not in source.kept:
            source.kept["dataview"] = Pages(source)
        self.pages: Pages = source.kept["dataview"]

    @cached_property
    def this(self) -> Value:
        page = self.pages.linked(self.source.host)
        return {} if page is None else page

    @cached_property
    def style(self) -> Style:
        settings = self.source.settings("plugins/dataview/data.json")
        return Style(**{key: settings[key] for key in Style._fields if isinstance(settings.get(key), str)})

    def resolve(self, linkpath: str) -> str | None:
        return self.source.resolve(normalise(linkpath), self.source.host)

    def text(self, value: Value) -> str:
        return text_of(value, self.style)


def _repeated(text: str, count: float) -> str:
    check_text(len(text) * count)
    return text * int(count) if count > 0 else ""


_TESTS: dict[str, Callable[[Value, Value], bool]] = {
    "=": equal,
    "!=": lambda a, b: not equal(a, b),
    "<": lambda a, b: compare(a, b) < 0,
    "<=": lambda a, b: compare(a, b) <= 0,
    ">": lambda a, b: compare(a, b) > 0,
    ">=": lambda a, b: compare(a, b) >= 0,
    "&": lambda a, b: is_true(a) and is_true(b),
    "|": lambda a, b: is_true(a) or is_true(b),
}
_ARITHMETIC: dict[str, Callable[[Value, Value], Value]] = {
    "number + number": lambda a, b: float(a) + b,
    "number - number": lambda a, b: float(a) - b,
    "number * number": lambda a, b: float(a) * b,
    "number / number": divided,
    "number % number": remainder,
    "string * number": _repeated,
    "number * string": lambda a, b: _repeated(b, a),
    "date - date": lambda a, b: between(b, a),
    "date - duration": lambda a, b: moved(a, b.times(-1)),
    "date + duration": moved,
    "duration + date": lambda a, b: moved(b, a),
    "duration + duration": lambda a, b: a.plus(b).tidy(),
    "duration - duration": lambda a, b: a.plus(b.times(-1)).tidy(),
    "duration * number": lambda a, b: a.times(b).tidy(),
    "number * duration": lambda a, b: b.times(a).tidy(),
    "duration / number": lambda a, b: a._replace(amounts=tuple(n / b for n in a.amounts)).tidy(),
    "array + array": concatenated,
    "object + object": lambda a, b: {**a, **b},
    **{f"null {sign} null": lambda a, b: None for sign in "+-*/%"},
    **dict.fromkeys(("date + null", "date - null", "null + date", "null - date"), lambda a, b: None),
}


def operate(context: Environment, sign: str, a: Value, b: Value) -> Value:
    if sign in _TESTS:
        return _TESTS[sign](a, b)
    if sign == "+" and (type(a) is str or type(b) is str):
        text = context.text(a) + context.text(b)
        check_text(len(text))
        return text
    asked = f"{type_of(a)} {sign} {type_of(b)}"
    if asked not in _ARITHMETIC:
        raise ValueError(f"cannot work out {asked}")
    return _ARITHMETIC[asked](a, b)


_DATE_PARTS: dict[str, Callable[[datetime], int]] = {
    "weekyear": lambda date: date.isocalendar().week,
    "week": lambda date: date.day // 7 + 1,
    "weekday": datetime.isoweekday,
    "millisecond": lambda date: date.microsecond // 1000,
}


def member(context: Environment, value: Value, key: Value) -> Value:
    kind = type_of(value)
    if type(key) is str:
        if kind == "object":
            return value.get(key)
        if kind == "link":
            page = context.pages.linked(value.file)
            return None if page is None else page.get(key)
        if kind == "array":  # a member that cannot have it is left out
            found = []
            for one in value:
                context.budget.step()
                with suppress(ValueError):
                    found.append(member(context, one, key))
            return found
        if kind == "date":
            if key in _DATE_PARTS:
                return _DATE_PARTS[key](value)
            return getattr(value, key) if key in UNITS else None
        if kind == "duration":
            units = [n for n, unit in enumerate(UNITS) if key.removesuffix("s") == unit and key != "week"]
            return value.in_units(units)[units[0]] if units else None
    elif key is None:
        return None
    elif type_of(key) != "number":
        raise ValueError(f"an index is a string or a number, not of the type {type_of(key)}")
    elif kind == "array":
        return value[int(key)] if 0 <= key < len(value) and key == int(key) else None
    elif kind == "string":
        return from_units(member(context, list(code_units(value)), key) or "") or None
    if kind in ("null", "number", "boolean", "function", "widget"):
        return None
    raise ValueError(f"a value of the type {kind} has no member {context.text(key)}")

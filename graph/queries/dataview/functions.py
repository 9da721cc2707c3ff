"""Dataview's functions, each with the types that it takes."""

import math
import re
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import reduce
from itertools import groupby
from typing import NamedTuple

from graph.queries.dataview import dates, texts
from graph.queries.dataview.durations import NUMBER, read_duration
from graph.queries.dataview.operators import Environment, member, operate
from graph.queries.dataview.values import (
    DataviewLink,
    Value,
    WebLink,
    compare,
    equal,
    is_true,
    order,
    type_of,
)
from graph.queries.javascript import as_index, code_units, fixed, from_units, integral, rounded
from graph.queries.limits import check_rows, joined
from indexer.language import from_epoch

Body = Callable[..., Value]  # takes the context, then the arguments


class _Function(NamedTuple):
    forms: list[tuple[list[str], Body]]  # the first whose types fit is used
    over: tuple[int, ...]  # given lists in these places, it is called for each of their members


FUNCTIONS: dict[str, _Function] = {}


def call(context: Environment, name: str, *values: Value) -> Value:
    if name not in FUNCTIONS:
        raise ValueError(f"Dataview has no function `{name}`")
    context.budget.step()
    forms, over = FUNCTIONS[name]
    if lists := [place for place in over if place < len(values) and type(values[place]) is list]:
        return [
            call(
                context, name, *(value[n] if place in lists else value for place, value in enumerate(values))
            )
            for n in range(min(len(values[place]) for place in lists))
        ]
    types = [type_of(value) for value in values]
    for wanted, body in forms:
        if wanted in (types, ["..."]) or (
            len(wanted) == len(types) and all(a in (b, "*") for a, b in zip(wanted, types, strict=True))
        ):
            return body(context, *values)
    raise ValueError(f"`{name}` does not take ({', '.join(types)})")


def _define(name: str, forms: dict[str, Body], over: tuple[int, ...] = (), nulls: str = "") -> None:
    """A form is its types, or several with `|` between. `nulls` are the forms that give null."""
    forms = forms | ({nulls: lambda c, *values: None} if nulls else {})
    listed = [(form.split(), body) for key, body in forms.items() for form in key.split("|")]
    FUNCTIONS[name] = _Function(listed, over)


def _same(context: Environment, value: Value, *rest: Value) -> Value:
    return value


def _object(context: Environment, *values: Value) -> Value:
    if len(values) % 2 or any(type(key) is not str for key in values[::2]):
        raise ValueError("`object` takes pairs of a string and a value")
    return dict(zip(values[::2], values[1::2], strict=True))


def _link(context: Environment, path: str, display: str | None = None, embed: bool = False) -> DataviewLink:
    file = context.resolve(path)
    return DataviewLink(file or path, file, display=display, embed=embed)


def _labelled(context: Environment, link: DataviewLink, display: str) -> DataviewLink:
    return link._replace(display=display)


def _date_of_link(context: Environment, link: DataviewLink) -> Value:
    written = dates.read_date(link.display or "") or dates.read_date(link.path)
    return written or member(context, member(context, link, "file"), "day")


def _date_as(context: Environment, text: str, pattern: str) -> datetime:
    if pattern not in ("x", "X"):
        return dates.parse_date_as(text, pattern, context.source.now)
    if (number := _number_in(context, text)) is None:
        raise ValueError(f'"{text}" is not a number')
    return from_epoch(int(number) / (1000 if pattern == "x" else 1))


def _number_in(context: Environment, text: str) -> float | None:
    return float(match[0]) if (match := re.search(NUMBER, text)) else None


def _round(context: Environment, number: float, places: float | None = None) -> float:
    if not math.isfinite(number):
        return number
    return float(fixed(number, int(places))) if places and places > 0 else rounded(number)


def _extreme(values: list[Value], greatest: bool, key: Body = lambda value: value) -> Value:
    """Null counts only if there is nothing else. Of equals, `min` takes the first and `max` the last."""
    keyed = [(found, value) for value in values if (found := key(value)) is not None]
    if not keyed:
        return values[0] if values else None
    return reduce(lambda a, b: a if (compare(a[0], b[0]) > 0) == greatest else b, keyed)[1]


def _least(context: Environment, *values: Value) -> Value:
    return _extreme(list(values), False)


def _greatest(context: Environment, *values: Value) -> Value:
    return _extreme(list(values), True)


def _without_nulls(context: Environment, *values: Value) -> list[Value]:
    return [value for value in values if value is not None]


def _folded(context: Environment, values: list[Value], sign: str) -> Value:
    if values and sign not in ("+", "-", "*", "/", "&", "|"):
        raise ValueError("`reduce` takes a function, or one of + - * / & |")
    return reduce(lambda a, b: operate(context, sign, a, b), values) if values else None


def _average(context: Environment, values: list[Value]) -> Value:
    total = _folded(context, values, "+")
    return None if total is None else operate(context, "/", total, len(values))


def _contains(whole: Value, part: Value, fold: Callable[[str], str] = str, deep: bool = True) -> bool:
    if type(whole) is list:
        return any(_contains(one, part, fold) if deep else equal(one, part) for one in whole)
    if type(part) is str and type(whole) is str:
        return fold(part) in fold(whole)
    return part in whole if type(part) is str and type_of(whole) == "object" else equal(whole, part)


def _extract(context: Environment, *values: Value) -> Value:
    if not values or any(type(key) is not str for key in values[1:]):
        raise ValueError("`extract` takes an object, and then strings")
    return {key: member(context, values[0], key) for key in values[1:]}


def _flat(context: Environment, values: list[Value], depth: float = 1) -> list[Value]:
    made: list[Value] = []
    for value in values:
        context.budget.step()
        made += _flat(context, value, depth - 1) if type(value) is list and depth >= 1 else [value]
        check_rows(len(made))
    return made


def _truths(values: tuple[Value, ...]) -> Iterator[bool]:
    """What `all`, `any` and `none` test: a list, a function of its members, or their own arguments."""
    match [type_of(value) for value in values]:
        case ["array"]:
            return map(is_true, values[0])
        case ["array", "function"]:
            return map(is_true, map(values[1], values[0]))
    return map(is_true, values)


def _display(context: Environment, value: Value) -> str:
    if type(value) is list:
        return joined((_display(context, one) for one in value), ", ")
    if type(value) is DataviewLink:
        return texts.without_markup(value.display) if value.display else value.label
    return texts.without_markup(value) if type(value) is str else "" if value is None else context.text(value)


def _join(context: Environment, value: Value, separator: str | None = None) -> str:
    values = value if type(value) is list else [value]
    return joined(map(context.text, values), ", " if separator is None else separator)


_EITHER = "null *|* null"
_ANY_OF_THREE = "null * *|* null *|* * null"
_FIRST, _BOTH, _ALL = (0,), (0, 1), (0, 1, 2)

_define("object", {"...": _object})
_define("list", {"...": lambda c, *values: list(values)})
FUNCTIONS["array"] = FUNCTIONS["list"]
_define(
    "date",
    {"string": lambda c, text: dates.date_named(text, c.source.now), "date": _same, "link": _date_of_link}
    | {"string string": _date_as},
    _FIRST,
    "null|null string",
)
_define("dur", {"string": lambda c, text: read_duration(text.strip()), "duration|null": _same}, _FIRST)
_define("number", {"number|null": _same, "string": _number_in}, _FIRST)
_define("string", {"*": Environment.text})
_define(
    "link",
    {
        "string|string string|string null|string string boolean": _link,
        "link|link null": _same,
        "link string": _labelled,
    },
    _BOTH,
    "null|null *",
)
_define(
    "embed", {"link|link boolean": lambda c, link, on=True: link._replace(embed=on)}, _BOTH, f"null|{_EITHER}"
)
_define(
    "elink",
    {
        "string|string string|string null": lambda c, to, label=None: WebLink(
            to, to if label is None else label
        )
    },
    _FIRST,
    "null|null *",
)
_define("typeof", {"*": lambda c, value: type_of(value)})
_define(
    "meta",
    {"link": lambda c, link: {k: getattr(link, k) for k in sorted(DataviewLink._fields) if k != "file"}},
)

_define("round", {"number|number number|number null": _round}, _FIRST, "null|null *")
_define("trunc", {"number": lambda c, number: integral(math.trunc, number)}, _FIRST, "null")
_define("floor", {"number": lambda c, number: integral(math.floor, number)}, _FIRST, "null")
_define("ceil", {"number": lambda c, number: integral(math.ceil, number)}, _FIRST, "null")
_define("min", {"array": lambda c, all: call(c, "min", *all), "...": _least})
_define("max", {"array": lambda c, all: call(c, "max", *all), "...": _greatest})
_define("minby", {"array function": lambda c, values, key: _extreme(values, False, key)}, (), "null function")
_define("maxby", {"array function": lambda c, values, key: _extreme(values, True, key)}, (), "null function")
_define("sum", {"array": lambda c, values: _folded(c, values, "+"), "*": _same})
_define("product", {"array": lambda c, values: _folded(c, values, "*"), "*": _same})
_define("average", {"array": _average, "*": _same})
_define(
    "reduce",
    {
        "array string": _folded,
        "array function": lambda c, values, step: reduce(
            step, [value for value in values[1:] if value is not None], values[0] if values else None
        ),
    },
    (1,),
    _EITHER,
)

_define("contains", {"* *": lambda c, whole, part: _contains(whole, part)}, (1,))
_define("icontains", {"* *": lambda c, whole, part: _contains(whole, part, str.lower)}, (1,))
_define("econtains", {"* *": lambda c, whole, part: _contains(whole, part, deep=False)}, (1,))
_define("containsword", {"string string": texts.has_word}, _BOTH, _EITHER)
_define("extract", {"...": _extract}, _FIRST)
_define(
    "sort",
    {
        "array|array function": lambda c, values, key=lambda v: v: sorted(
            values, key=lambda v: order(key(v))
        ),
        "*": _same,
    },
)
_define("reverse", {"array|string": lambda c, value: value[::-1], "*": _same})
_define(
    "length",
    {"array|object|null": lambda c, v: 0 if v is None else len(v), "string": lambda c, v: len(code_units(v))},
)
_define(
    "nonnull",
    {"array": lambda c, all: _without_nulls(c, *all), "...": _without_nulls},
)
_define("firstvalue", {"array": lambda c, all: next((v for v in all if v is not None), None)}, (), "null")
_define("all", {"...": lambda c, *values: all(_truths(values))})
_define("any", {"...": lambda c, *values: any(_truths(values))})
_define("none", {"...": lambda c, *values: not any(_truths(values))})
_define("join", {"*|* string|array null": _join}, (1,))
_define("filter", {"array function": lambda c, all, test: [v for v in all if is_true(test(v))]}, (), "null *")
_define("map", {"array function": lambda c, values, change: list(map(change, values))}, (), "null *")
_define(
    "unique",
    {"array": lambda c, all: [next(same) for _, same in groupby(sorted(all, key=order), order)]},
    (),
    "null",
)
_define("flat", {"array|array number": _flat}, (), "null")
_define(
    "slice",
    {
        "array|array number|array number number": lambda c, all, a=0, z=math.inf: all[
            as_index(a) : as_index(z)
        ]
    },
    (),
    "null",
)

_define("regextest", {"string string": texts.matches_part, _EITHER: lambda c, a, b: False}, _BOTH)
_define("regexmatch", {"string string": texts.matches_whole, _EITHER: lambda c, a, b: False}, _BOTH)
_define("regexreplace", {"string string string": texts.replace_matches}, _ALL, _ANY_OF_THREE)
_define(
    "replace",
    {"string string string": lambda c, text, old, new: joined(text.split(old) if old else text, new)},
    _ALL,
    _ANY_OF_THREE,
)
_define("lower", {"string": lambda c, text: text.lower()}, _FIRST, "null")
_define("upper", {"string": lambda c, text: text.upper()}, _FIRST, "null")
_define("startswith", {"string string": lambda c, text, start: text.startswith(start)}, _BOTH, _EITHER)
_define("endswith", {"string string": lambda c, text, end: text.endswith(end)}, _BOTH, _EITHER)
_NULLS = f"{_EITHER}|{_ANY_OF_THREE}"
_SIZED = "string number|string number string"
_define("split", {"string string|string string number": texts.split}, (), _NULLS)
_define("padleft", {_SIZED: lambda c, text, *how: from_units(texts.padding(text, *how)) + text}, _ALL, _NULLS)
_define(
    "padright", {_SIZED: lambda c, text, *how: text + from_units(texts.padding(text, *how))}, _ALL, _NULLS
)
_define("substring", {"string number|string number number": texts.substring}, _ALL, _NULLS)
_define("truncate", {_SIZED: texts.truncate}, _ALL, _NULLS)

_define("default", {"null *": lambda c, value, other: other, "* *": _same}, _BOTH)
FUNCTIONS["ldefault"] = FUNCTIONS["default"]._replace(over=())
_define("display", {"*": _display})
_define("choice", {"* * *": lambda c, test, yes, no: yes if is_true(test) else no}, _FIRST)
_define(
    "hash",
    {
        "string number": lambda c, seed, n: texts.hashed(c, seed, "", n),
        "string string|string string number": texts.hashed,
    },
)
_define("striptime", {"date": lambda c, date: dates.day_of(date)}, _FIRST, "null")
_define("localtime", {"date": lambda c, date: dates.local(date)}, _FIRST, "null")
_define("dateformat", {"date string": lambda c, *given: dates.format_date(*given)}, _FIRST, "null string")
_define(
    "durationformat",
    {"duration string": lambda c, *given: dates.format_duration(*given)},
    _FIRST,
    "null string",
)
_define("currencyformat", {"number|number string": texts.money}, _FIRST, "null|null string")

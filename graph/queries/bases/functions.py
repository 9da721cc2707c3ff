"""The functions and operators of Bases. `if`, `filter`, `map` and `reduce` are the evaluator's own."""

import datetime
import html
import math
import operator
import re
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from graph.queries.bases import values
from graph.queries.bases.files import Files
from graph.queries.bases.values import (
    BasesDuration,
    BasesLink,
    Date,
    File,
    Markup,
    Mismatch,
    RegExp,
    Value,
    equal,
    is_empty,
    is_true,
    text,
    type_of,
)
from graph.queries.javascript import divided, fixed, integral, remainder, rounded
from graph.queries.limits import check_rows, check_text, concatenated, joined
from indexer.language import format_moment, from_epoch, parse_date
from indexer.paths import is_inside, normalise


class CallContext(Protocol):
    files: Files
    path: str  # the row's file


class Function(NamedTuple):
    """`takes` has a letter for each argument: Text, Number or Any, in lower case if it may be left out.

    After `*` the last may repeat. `run` gets the context, then a method's subject, then the arguments.
    """

    takes: str
    run: Callable[..., Value]

    def accepts(self, count: int) -> bool:
        least = sum(map(str.isupper, self.takes))
        return least <= count and (count <= len(self.takes) or "*" in self.takes)

    def call(self, context: CallContext, subject: tuple[Value, ...], arguments: list[Value]) -> Value:
        letters = self.takes.rstrip("*")
        for place, argument in enumerate(arguments):
            letter = letters[min(place, len(letters) - 1)]
            if letter in "Aa":
                continue
            if argument is None:
                if letter.isupper():
                    return None
            elif letter in "Tt":
                arguments[place] = _plain(argument)
            elif type(argument) is not float:
                raise Mismatch(f"a Number is needed, not a {type_of(argument)}")
        return self.run(context, *subject, *arguments)


def _plain(value: Value) -> str:
    return value.target if type(value) is BasesLink else text(value)


def _date(_: CallContext, value: Value) -> Date | None:
    if is_empty(value) or type(value) is Date:
        return value or None
    if type(value) is float:
        return Date(from_epoch(value / 1000))
    written = _plain(value).strip()
    if found := values.read_date(written):
        return found
    if ":" not in written and (day := parse_date(written)):
        return _day(day)
    raise Mismatch(f'Unable to parse "{written[:50]}" as a date')


def _day(day: datetime.date) -> Date:
    return Date(datetime.datetime(day.year, day.month, day.day), timed=False)


def _duration(value: Value) -> BasesDuration:
    found = values.read_duration(value) if isinstance(value, str) else value
    if not isinstance(found, BasesDuration):
        raise Mismatch(f'Unable to parse "{text(value)[:50]}" as a duration')
    return found


def _number(_: CallContext, value: Value) -> float | None:
    found = value.milliseconds if type(value) is Date else values.as_number(value)
    if found is None and value is not None:
        if isinstance(value, str):
            raise Mismatch(f'Unable to parse "{value[:50]}" as a number.')
        raise Mismatch(f"Cannot convert a {type_of(value)} to a number")
    return found


def _link(context: CallContext, target: Value, display: Value = None) -> BasesLink | None:
    label = "" if display is None else text(display)
    if isinstance(target, File):
        return BasesLink(target.path, label, target.path)
    if isinstance(target, BasesLink):
        return BasesLink(target.target, label or target.display, target.path)
    return None if target is None else context.files.link(text(target), context.path, label)


def _random(_: CallContext) -> float:
    import random

    return random.random()


def _fixed(_: CallContext, number: float, digits: float | None = None) -> str:
    if not 0 <= (places := int(digits or 0)) <= 100:
        raise Mismatch("toFixed takes 0 to 100 digits")
    return fixed(number + 0.0, places) if abs(number) < 1e21 else text(number)


def _replace(_: CallContext, subject: str, pattern: Value, replacement: str) -> str:
    if isinstance(pattern, RegExp):
        return str(pattern.compiled.replace(subject, replacement, 0 if "g" in pattern.flags else 1))
    check_text(len(subject) + subject.count(_plain(pattern)) * len(replacement))
    return subject.replace(_plain(pattern), replacement)


def _split(_: CallContext, subject: str, separator: Value, most: float | None = None) -> list[Value]:
    if isinstance(separator, RegExp):
        pieces = separator.compiled.split(subject)
    else:
        pieces = subject.split(_plain(separator)) if separator != "" else list(subject)
    check_rows(len(pieces))
    return list(pieces if most is None or most < 0 else pieces[: int(most)])


def _repeat(_: CallContext, subject: str, count: float) -> str:
    if count < 0:
        raise Mismatch("repeat takes a count of 0 or more")
    check_text(len(subject) * count)
    return subject * int(count)


def _slice(_: CallContext, subject: Any, start: float, end: float | None = None) -> Value:
    return subject[int(start) : None if end is None else int(end)]


def _flat(members: list[Value]) -> list[Value]:
    flat: list[Value] = []
    for member in members:
        flat += _flat(member) if isinstance(member, list) else [member]
        check_rows(len(flat))
    return flat


def _contains(subject: Value, sought: Value) -> bool:
    if isinstance(subject, list):
        return any(equal(member, sought) for member in subject)
    if type(subject) is BasesLink and isinstance(sought, BasesLink | File):
        return equal(subject, sought)
    return sought is not None and _plain(sought).lower() in _plain(subject).lower()


def _containing(test: Callable[[Any], bool]) -> Function:
    """An argument that is a list stands for its members, unless it is itself a member."""

    def run(_: CallContext, subject: Value, *sought: Value) -> bool:
        return test(
            _contains(subject, one) or (isinstance(one, list) and test(_contains(subject, m) for m in one))
            for one in sought
        )

    return Function("Aa*", run)


def _relative(context: CallContext, date: Date) -> str:
    gap = BasesDuration(milliseconds=date.milliseconds - Date(context.files.source.now).milliseconds)
    return f"in {gap.words()}" if gap.milliseconds > 0 else f"{gap.words()} ago"


def _has_tag(context: CallContext, file: File, *names: Value) -> bool:
    return any(
        context.files.has_tag(file.path, text(name)) for name in _flat(list(names)) if name is not None
    )


def _links_to(context: CallContext, link: BasesLink, other: Value) -> bool:
    file = context.files.file(link, context.path)
    return file is not None and context.files.has_link(file.path, other)


def _numbers(members: list[Value]) -> list[float]:
    return [member for member in members if type(member) is float]


def _statistic(name: str) -> Function:
    def run(_: CallContext, members: list[Value]) -> float | None:
        if not (found := _numbers(members)):
            return 0.0 if name == "sum" else None
        if name in ("sum", "min", "max"):
            return sum(found) if name == "sum" else min(found) if name == "min" else max(found)
        import statistics

        return float(getattr(statistics, name)(found)) if all(map(math.isfinite, found)) else math.nan

    return Function("", run)


def _round(_: CallContext, number: float, digits: float | None = None) -> float:
    scale = 10.0 ** int(digits or 0)
    return rounded(number * scale) / scale


GLOBALS = {
    "date": Function("A", _date),
    "duration": Function("A", lambda _, value: None if value is None else _duration(value)),
    "escapeHTML": Function("T", lambda _, source: html.escape(source).replace("&#x27;", "&#39;")),
    "file": Function("A", lambda context, value: context.files.file(value, context.path)),
    "html": Function("T", lambda _, source: Markup("HTML", source)),
    "icon": Function("T", lambda _, name: Markup("Icon", name)),
    "image": Function("T", lambda _, source: Markup("Image", source)),
    "link": Function("Aa", _link),
    "list": Function(
        "A", lambda _, value: value if type(value) is list else [] if value is None else [value]
    ),
    "max": Function("Nn*", lambda _, *given: max(_numbers(list(given)))),
    "min": Function("Nn*", lambda _, *given: min(_numbers(list(given)))),
    "now": Function("", lambda context: Date(context.files.source.now)),
    "number": Function("A", _number),
    "random": Function("", _random),
    "today": Function("", lambda context: _day(context.files.source.now)),
    # Bases that were saved by its first releases still have these.
    "empty": Function("A", lambda _, value: is_empty(value)),
    "not": Function("A", lambda _, value: not is_true(value)),
}
_ANY = {
    "isEmpty": Function("", lambda _, value: is_empty(value)),
    "isTruthy": Function("", lambda _, value: is_true(value)),
    "isType": Function("T", lambda _, value, name: name.lower() in (type_of(value).lower(), "any")),
    "toString": Function("", lambda _, value: text(value)),
}
_CONTAINERS = {
    "contains": Function("A", lambda _, subject, sought: _contains(subject, sought)),
    "containsAll": _containing(all),
    "containsAny": _containing(any),
}
_SEQUENCES = {"reverse": Function("", lambda _, subject: subject[::-1]), "slice": Function("Nn", _slice)}
_STRINGS = _SEQUENCES | {
    "endsWith": Function("T", lambda _, subject, end: subject.lower().endswith(end.lower())),
    "lower": Function("", lambda _, subject: subject.lower()),
    "repeat": Function("N", _repeat),
    "replace": Function("AT", _replace),
    "split": Function("An", _split),
    "startsWith": Function("T", lambda _, subject, start: subject.lower().startswith(start.lower())),
    "title": Function("", lambda _, subject: re.sub(r"(?<!\S)\S", lambda m: m[0].upper(), subject.lower())),
    "trim": Function("", lambda _, subject: subject.strip()),
}


def _on_target(function: Function) -> Function:
    return Function(function.takes, lambda context, link, *rest: function.run(context, link.target, *rest))


_OWN: dict[str, dict[str, Function]] = {
    "String": _CONTAINERS | _STRINGS,
    "Number": {
        "abs": Function("", lambda _, number: abs(number)),
        "ceil": Function("", lambda _, number: integral(math.ceil, number)),
        "floor": Function("", lambda _, number: integral(math.floor, number)),
        "round": Function("n", _round),
        "toFixed": Function("n", _fixed),
    },
    "Date": {
        "date": Function("", lambda _, date: _day(date.at)),
        "format": Function("T", lambda _, date, pattern: format_moment(date.at, pattern)),
        "relative": Function("", _relative),
        "time": Function("", lambda _, date: f"{date.at:%H:%M:%S}"),
    },
    "List": {
        **_CONTAINERS,
        **_SEQUENCES,
        "flat": Function("", lambda _, members: _flat(members)),
        "join": Function("T", lambda _, members, separator: joined(map(text, members), separator)),
        "sort": Function("", lambda _, members: sorted(members, key=values.sort_key)),
        "unique": Function("", lambda _, members: list({(type_of(m), text(m)): m for m in members}.values())),
        **{name: _statistic(name) for name in ("sum", "min", "max", "mean", "median")},
        "stddev": _statistic("pstdev"),
    },
    "Link": {
        **_CONTAINERS,
        **{name: _on_target(function) for name, function in _STRINGS.items()},
        "asFile": Function("", lambda context, link: context.files.file(link, context.path)),
        "linksTo": Function("A", _links_to),
    },
    "File": {
        "asLink": Function("a", _link),
        "hasLink": Function("A", lambda context, file, other: context.files.has_link(file.path, other)),
        "hasProperty": Function(
            "T", lambda context, file, name: name.lower() in map(str.lower, context.files.keys(file.path))
        ),
        "hasTag": Function("Aa*", _has_tag),
        "inFolder": Function("T", lambda _, file, folder: is_inside(file.path, normalise(folder))),
    },
    "Object": {
        "keys": Function("", lambda _, members: list(members)),
        "values": Function("", lambda _, members: list(members.values())),
    },
    "RegExp": {"matches": Function("T", lambda _, pattern, subject: bool(pattern.compiled.search(subject)))},
}
METHOD_NAMES = frozenset(name for table in (_ANY, *_OWN.values()) for name in table)


def method_of(subject: Value, name: str) -> Function | None:
    return _ANY.get(name) or _OWN.get(type_of(subject), {}).get(name)


_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": divided,
    "%": remainder,
}


def operate(sign: str, left: Value, right: Value) -> Value:
    if sign in ("==", "!="):
        return equal(left, right) == (sign == "==")
    if sign in _ORDERS:
        pair = values.comparable(left, right)
        return pair is not None and _ORDERS[sign](*pair)
    direction = -1 if sign == "-" else 1
    match left, sign, right:
        case float(), _, float():
            return _ARITHMETIC[sign](left, right)
        case Date(), "-", Date():
            return BasesDuration(milliseconds=left.milliseconds - right.milliseconds)
        case Date(), "+", str() if not values.read_duration(right):
            return text(left) + right
        case Date(), "+" | "-", BasesDuration() | str():
            return left.moved(_duration(right).times(direction))
        case BasesDuration(), "+" | "-", BasesDuration():
            return left.plus(right.times(direction))
        case BasesDuration(), "*" | "/", float():
            return left.times(_ARITHMETIC[sign](1.0, right))
        case list(), "+", list():
            return concatenated(left, right)
        case (str(), "+", _) | (_, "+", str()):
            return joined((text(side) for side in (left, right) if side is not None), "")
        case (None, _, _) | (_, _, None):
            return None
    raise Mismatch(f"Invalid operator between {type_of(left)} and {type_of(right)}")

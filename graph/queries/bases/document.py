"""The YAML of a base, with the place of every expression and property id in its text."""

import re
from functools import cached_property
from typing import Any, Literal, NamedTuple

import yaml

from graph.queries.bases.trees import Expression
from graph.queries.errors import QueryFailure
from graph.queries.limits import MOST_CHARACTERS, check_depth
from indexer.markdown import event_reader

_SPELLED = {
    '"': r"(?s)\\(?:x..|u[dD][89abAB]..\\u....|u....|U........|.)|.",
    "'": r"(?s)''|.",
    "": r"(?s).",
}
_ESCAPED_GAP = r"(?:\s|\\[\sntrvfN_LP]|\\(?:x|u00)(?i:0[9a-d]|20|a0|85)|\\u(?i:200[0-9a]|202[89f]|3000))*"


class Written(str):
    """A YAML scalar that knows where it was written."""

    def __new__(cls, value: str, source: str, start: int = 0, style: str = "") -> "Written":
        return super().__new__(cls, value)

    def __init__(self, value: str, source: str, start: int = 0, style: str = "") -> None:
        self._source, self.start, self._style = source, start, style

    @cached_property
    def _places(self) -> list[tuple[int, int]]:
        """Where each character stands, through quotes, escapes and folded lines."""
        source, style = self._source, self._style
        if not style and source.startswith(self, self.start):
            return [(at, at + 1) for at in range(self.start, self.start + len(self))]
        opening = re.compile(r"(?:[&!]\S*\s+)*(?:['\"]|[|>].*\n)?").match(source, self.start)
        gap = re.compile(_ESCAPED_GAP if style == '"' else r"\s*")
        spelled = re.compile(_SPELLED.get(style, _SPELLED[""]))
        at, places = opening.end() if opening else self.start, []
        for character in self:
            start = at
            if not character.isspace() and (skipped := gap.match(source, at)):
                found = spelled.match(source, start := skipped.end())
                at = found.end() if found else start
            places.append((start, at))
        return places

    def offset(self, index: int) -> int:
        if index < len(self):
            return self._places[index][0]
        return self._places[-1][1] if self else self.start

    def span(self, start: int, end: int) -> tuple[int, int]:
        return self.offset(start), self._places[end - 1][1]

    @cached_property
    def tree(self) -> Expression:
        from graph.queries.bases.syntax import parse

        try:
            return parse(str(self))
        except QueryFailure as failure:
            raise QueryFailure(failure.reason, self.offset(failure.offset), failure.kind) from None


class Junction(NamedTuple):
    word: Literal["and", "or", "not"]
    parts: list["Junction | Written"]


class Ordering(NamedTuple):
    property: Written
    descending: bool


class View(NamedTuple):
    name: str
    filters: Junction
    columns: list[Written]
    sort: list[Ordering]
    group: Ordering | None
    limit: int | None
    summaries: dict[Written, Written]
    other_ids: list[Written]  # properties that only the app's drawing uses, such as a card's image


class Base(NamedTuple):
    filters: Junction
    formulas: dict[Written, Written]
    titles: dict[Written, str]
    summaries: dict[Written, Written]
    views: list[View]


def split_id(name: str) -> tuple[str, str]:
    """A property id as its kind (note, file or formula) and its name."""
    kind, dot, rest = name.partition(".")
    return (kind, rest) if dot and kind in ("note", "file", "formula") else ("note", str(name))


def read_base(text: str) -> Base:
    try:
        top = _Reader(text).document()
    except yaml.MarkedYAMLError as error:
        at = error.problem_mark.index if error.problem_mark else 0
        problem = "indent with spaces, not tabs" if text.startswith("\t", at) else error.problem
        raise QueryFailure(f"the base is not valid YAML: {problem}", at) from None
    except yaml.YAMLError:
        raise QueryFailure("the base is not valid YAML: it has a control character") from None
    if top is not None and not isinstance(top, dict):
        raise QueryFailure("a base is YAML with keys such as `filters` and `views`")
    top = top or {}
    if top and not top.keys() & {"filters", "formulas", "properties", "summaries", "views"}:
        raise QueryFailure("a base has keys such as `filters` and `views`", next(iter(top)).start)
    titles = {key: title for key, title in _entry(top, "display", dict).items() if isinstance(title, str)}
    for key in (properties := _entry(top, "properties", dict)):
        titles[key] = _entry(_entry(properties, key, dict), "displayName", str)
    views = [_view(view) for view in _members(top, "views", dict) or [{}]]
    return Base(_filters(top), _texts(top, "formulas"), titles, _texts(top, "summaries"), views)


def _start(mapping: dict[Any, Any], key: str) -> int:
    return next((int(found.start) for found in mapping if found == key), 0)


_SHAPES: dict[type, str] = {dict: "keys with values", list: "a list", str: "text"}


def _entry(mapping: dict[Any, Any], key: str, shape: type) -> Any:
    value = mapping.get(key)
    if value is not None and not isinstance(value, shape):
        raise QueryFailure(f"`{key}` must be {_SHAPES[shape]}", _start(mapping, key))
    return shape() if value is None else value


def _members(mapping: dict[Any, Any], key: str, shape: type) -> list[Any]:
    members = [member for member in _entry(mapping, key, list) if member is not None]
    if not all(isinstance(member, shape) for member in members):
        raise QueryFailure(f"each item of `{key}` must be {_SHAPES[shape]}", _start(mapping, key))
    return members


def _texts(mapping: dict[Any, Any], key: str) -> dict[Written, Written]:
    inner = _entry(mapping, key, dict)
    return {name: _entry(inner, name, str) or Written("null", "null") for name in inner}


def _filters(mapping: dict[Any, Any]) -> Junction:
    def read(items: list[Any], start: int) -> list[Junction | Written]:
        parts: list[Junction | Written] = []
        for item in items:
            if (
                isinstance(item, dict)
                and len(item) == 1
                and (word := next(iter(item))) in ("and", "or", "not")
            ):
                inner = item[word]
                if found := read(inner if isinstance(inner, list) else [inner], word.start):
                    parts.append(Junction(word, found))
            elif isinstance(item, Written):
                parts += [item] if item.strip() else []
            elif item is not None and item != {}:
                at = next(iter(item)).start if isinstance(item, dict) else start
                raise QueryFailure(
                    "a filter is an expression, or one of `and`, `or` and `not` with a list", at
                )
        return parts

    return Junction("and", read([mapping.get("filters")], _start(mapping, "filters")))


def _ordering(item: dict[Any, Any], start: int) -> Ordering:
    name = _entry(item, "property", str) or _entry(item, "column", str)
    direction = _entry(item, "direction", str).upper() or "ASC"
    if not name or direction not in ("ASC", "DESC"):
        raise QueryFailure(
            "give a `property`, and a `direction` of ASC or DESC", name.start if name else start
        )
    return Ordering(name, direction == "DESC")


def _view(view: dict[Any, Any]) -> View:
    limit = _entry(view, "limit", str)
    if limit and not re.fullmatch("[0-9]{1,18}", limit):
        raise QueryFailure("`limit` must be a whole number", limit.start)
    group = view.get("groupBy")
    group = {"property": group} if isinstance(group, Written) else _entry(view, "groupBy", dict)
    settings = [*view.values(), *(key for value in view.values() if isinstance(value, dict) for key in value)]
    return View(
        str(_entry(view, "name", str)),
        _filters(view),
        _members(view, "order", str) or [Written("file.name", "file.name")],
        [_ordering(item, _start(view, "sort")) for item in _members(view, "sort", dict)],
        _ordering(group, _start(view, "groupBy")) if group else None,
        int(limit or 0) or None,
        _texts(view, "summaries"),
        [
            one
            for one in settings
            if isinstance(one, Written) and one.startswith("note.") and one is not view.get("name")
        ],
    )


class _Reader:
    """Builds dicts and lists of `Written` from the parser's events."""

    def __init__(self, source: str) -> None:
        self._source, self._next = source, event_reader(source)
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._size = 0  # with every alias written out

    def document(self) -> Any:
        self._next()
        if isinstance(self._next(), yaml.StreamEndEvent):
            return None
        value = self._value(self._next(), 0)
        self._next()
        if not isinstance(extra := self._next(), yaml.StreamEndEvent):
            raise QueryFailure("text follows the end of the base", extra.start_mark.index)
        return value

    def _value(self, event: Any, depth: int) -> Any:
        start, before = event.start_mark.index, self._size
        check_depth(depth, start)
        self._size += 1
        value: Any
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise QueryFailure(f"*{event.anchor} names no anchor; quote the value", start)
            value, size = self._anchors[event.anchor]
            self._size += size
            if self._size > MOST_CHARACTERS:
                raise QueryFailure("the base's aliases make it too large", start, "limit")
            return value
        if (getattr(event, "tag", None) or "").startswith("!"):
            raise QueryFailure("put an expression that starts with ! in quotes", start)
        if isinstance(event, yaml.ScalarEvent):
            is_null = not event.style and event.value in ("", "~", "null")
            value = None if is_null else Written(event.value, self._source, start, event.style or "")
        else:
            value = []
            while not isinstance(inner := self._next(), yaml.CollectionEndEvent):
                value.append(self._value(inner, depth + 1))
            if isinstance(event, yaml.MappingStartEvent):
                value = self._mapping(value, start)
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - before
        return value

    def _mapping(self, items: list[Any], start: int) -> dict[Written, Any]:
        mapping = {}
        for key, value in zip(items[::2], items[1::2], strict=True):
            if not isinstance(key, Written):
                raise QueryFailure("a key must be text; put a value that starts with { in quotes", start)
            if key in mapping:
                raise QueryFailure(f"the key '{key}' appears twice", key.start)
            mapping[key] = value
        return mapping

"""Dataview's values: their types, order, truth and text, and how a field's text becomes one."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from graph.queries.dataview.dates import DATE, format_date, read_date
from graph.queries.dataview.durations import DURATION, NUMBER, Duration, read_duration
from graph.queries.javascript import number_text
from graph.queries.limits import joined
from indexer.language import Memo, epoch_seconds
from indexer.markdown import EMOJI

# None, bool, float, str, datetime, Duration, Link, WebLink, a function, or a list or Mapping of these.
Value = Any
Resolve = Callable[[str], str | None]  # the file that a link's path reaches
STRING = r'"(?:[^"\\]++|\\[\s\S])*+"'
LINK = r"!?\[\[[^\[\]]*+\]\]"
TAG = r"""#[^\s!"#$%&'()*+,.:;<=>?@\[\\\]^`{|}~\u2000-\u206f\u2e00-\u2e7f]*"""
WORDS = {"true": True, "True": True, "false": False, "False": False, "null": None}
_ATOM = (
    rf"(?:(?P<date>{DATE})|(?P<duration>{DURATION})|(?P<string>{STRING})|(?P<tag>{TAG})|(?P<link>{LINK})"
    rf"|(?P<word>{'|'.join(WORDS)})|(?P<number>{NUMBER}))(?:\s*,\s*|\Z)"
)
_PUNCTUATION = "\t\n\v\f\r _-–—,;:!¡?¿.'‘’\"“”«»()[]{}§¶@*/\\&#%`^°©®+±÷×<=>|~"


class DataviewLink(NamedTuple):
    path: str
    file: str | None  # the one that it reaches
    subpath: str | None = None
    type: Literal["file", "header", "block"] = "file"
    display: str | None = None
    embed: bool = False

    @property
    def label(self) -> str:
        name = self.path.rpartition("/")[2].removesuffix(".md")
        return self.display or (name if self.subpath is None else f"{name} > {self.subpath}")

    @property
    def anchor(self) -> str:
        return ("^" if self.type == "block" else "") + (self.subpath or "")


class WebLink(NamedTuple):
    address: str
    display: str


class Record(Mapping[str, Value]):
    """An object whose members are worked out when they are first asked for."""

    def __getitem__(self, key: str) -> Value:
        if (value := self.get(key, MISSING)) is MISSING:
            raise KeyError(key)
        return value

    def __len__(self) -> int:
        return sum(1 for _ in self)


class Layered(Record):
    """An object with some members added or replaced."""

    def __init__(self, own: Mapping[str, Value], under: Mapping[str, Value]) -> None:
        self.own, self.under = own, under

    def get(self, key: str, default: Value = None) -> Value:
        value = self.own.get(key, MISSING)
        return self.under.get(key, default) if value is MISSING else value

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys([*self.under, *self.own]))


class Style(NamedTuple):
    """The plugin's settings that decide how a value becomes text, under their own names."""

    renderNullAs: str = "\\-"
    defaultDateFormat: str = "MMMM dd, yyyy"
    defaultDateTimeFormat: str = "h:mm a - MMMM dd, yyyy"
    tableIdColumnName: str = "File"


MISSING = object()
_TYPES: dict[type, str] = {type(None): "null", bool: "boolean", float: "number", int: "number", str: "string"}
_TYPES |= {datetime: "date", Duration: "duration", DataviewLink: "link", WebLink: "widget", list: "array"}


def type_of(value: Value) -> str:
    return _TYPES.get(type(value)) or ("function" if callable(value) else "object")


def is_true(value: Value) -> bool:
    if value is None or type(value) is bool:
        return value is True
    if type(value) is DataviewLink:
        return bool(value.path)
    return value.milliseconds != 0 if type(value) is Duration else isinstance(value, Record) or bool(value)


def _weight(code: int) -> str:
    """How a character first sorts: punctuation, symbols, digits, then letters without accent or case.

    Capitals are free to stand for the middle two. One character for one keeps `translate` on its quick path.
    """
    character = chr(code)
    category = unicodedata.category(character)
    if character in _PUNCTUATION:
        return chr(1 + _PUNCTUATION.index(character))
    if category[0] in "PSZ":
        return ("O" if category == "Sc" else "N") + character
    if character in "0123456789":
        return chr(ord("P") + int(character))
    plain = {"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe"}.get(character.lower(), character.casefold())
    return "" if category in ("Mn", "Cf", "Cc") else plain


_WEIGHTS = Memo(_weight)


def _collated(text: str) -> tuple[str, str, str]:
    text = unicodedata.normalize("NFD", text)
    return text.translate(_WEIGHTS), text.lower(), text.swapcase()


def order(value: Value) -> tuple[Any, ...]:
    """A key that sorts any values: null first, and then by the name of the type."""
    if type(value) is str:
        return "string", _collated(value)
    match kind := type_of(value):
        case "null":
            return ("",)
        case "number" | "boolean":
            return kind, value
        case "date":
            return kind, epoch_seconds(value)
        case "duration":
            return kind, value.milliseconds, value.amounts
        case "link":
            return kind, _collated(value.file or value.path), value.type, _collated(value.subpath or "")
        case "array":
            return kind, [order(member) for member in value]
        case "object":
            return kind, _Members(value)
    return (kind,)


class _Members:
    """Compares objects member by member, so that no more of a page is loaded than tells two apart."""

    def __init__(self, value: Mapping[str, Value]) -> None:
        self.value = value

    def _difference(self, other: Any) -> int:
        a, b = self.value, other.value
        if a is b:
            return 0
        keys = sorted(a)
        return compare(keys, sorted(b)) or next(filter(None, (compare(a[k], b[k]) for k in keys)), 0)

    def __eq__(self, other: object) -> bool:
        return self._difference(other) == 0

    def __lt__(self, other: object) -> bool:
        return self._difference(other) < 0


def compare(a: Value, b: Value) -> int:
    if type(a) is Duration and type(b) is Duration:  # 24 hours are no less than a day, yet not equal to one
        return -1 if a.milliseconds < b.milliseconds else int(a != b)
    first, second = order(a), order(b)
    return 0 if first == second else -1 if first < second else 1


def equal(a: Value, b: Value) -> bool:
    if type(a) is str and type(b) is str and a.isascii() and b.isascii():
        return a == b
    if type(a) is DataviewLink and type(b) is DataviewLink:
        return (a.file or a.path, a.anchor) == (b.file or b.path, b.anchor)
    return type_of(a) == type_of(b) and compare(a, b) == 0


def text_of(value: Value, style: Style, nested: bool = False) -> str:
    match type_of(value):
        case "string":
            return str(value)
        case "null":
            return style.renderNullAs
        case "boolean":
            return str(value).lower()
        case "number":
            return number_text(value)
        case "date":
            timed = value.hour or value.minute or value.second
            return format_date(value, style.defaultDateTimeFormat if timed else style.defaultDateFormat)
        case "duration":
            return str(value.text())
        case "link":
            target = value.path + ("" if value.subpath is None else f"#{value.anchor}")
            return "{}[[{}|{}]]".format("!" * value.embed, target.replace("|", "\\|"), value.label)
        case "widget":
            return f"[{value.display}]({value.address})"
        case "array":
            text = joined((text_of(member, style, True) for member in value), ", ")
            return f"[{text}]" if nested else text
        case "object":
            return "{ " + joined((f"{key}: {text_of(value[key], style, True)}" for key in value), ", ") + " }"
    return "<function>"


def unquoted(text: str) -> str:
    """A backslash escapes only a quote or itself."""
    return re.sub(r'\\(["\\])', r"\1", text[1:-1]) if "\\" in text else text[1:-1]


@lru_cache(4096)
def plain_key(key: str) -> str:
    """`**Due Date**` also answers to `due-date`."""
    if key.isascii():
        return "".join(c for c in re.sub(r"\s+", "-", key.lower()) if c.isalnum() or c in "_-")
    return re.sub(rf"[^\w{EMOJI}-]", "", re.sub(r"\s+", "-", key.lower()))


def make_link(path: str, file: str | None, anchor: str | None, display: str | None = None) -> DataviewLink:
    """`anchor` is what follows the "#". A heading loses its punctuation."""
    if anchor is None:
        return DataviewLink(path, file, display=display)
    if anchor.startswith("^"):
        return DataviewLink(path, file, anchor[1:], "block", display)
    heading = " ".join(re.sub(rf"[^\w{EMOJI}-]", " ", anchor.partition("#")[0]).split())
    return DataviewLink(path, file, heading, "header", display)


def read_link(text: str, resolve: Resolve) -> DataviewLink:
    target, *display = re.split(r"(?<!\\)\|", text.lstrip("!")[2:-2], maxsplit=1)
    path, mark, anchor = target.replace("\\|", "|").partition("#")
    link = make_link(path, resolve(path), anchor if mark else None, display[0] if display else None)
    return link._replace(embed=text[0] == "!")


def _field_link(text: str, resolve: Resolve) -> DataviewLink:
    link = read_link(text, resolve)
    return link._replace(path=link.file or link.path)


def property_value(value: Any, resolve: Resolve) -> Value:
    """A property's text may be a date, a duration or a link."""
    if isinstance(value, str):
        if value.endswith("]]") and re.fullmatch(LINK, value):
            return _field_link(value, resolve)
        return (value[:1] in "-0123456789" and (read_date(value) or read_duration(value))) or value
    if isinstance(value, list):
        return [property_value(member, resolve) for member in value]
    if isinstance(value, dict):
        return {key: property_value(member, resolve) for key, member in value.items()}
    return value


def inline_value(text: str, resolve: Resolve) -> Value:
    """`1, 2` and `"a", "b"` are lists, but `a, b` is text."""
    if not text or (text[0].isalpha() and not text.startswith(tuple(WORDS))):
        return text or None
    values: list[Value] = []
    at, atom = 0, re.compile(_ATOM)
    while at < len(text):
        if not (match := atom.match(text, at)):
            return text
        kind, at = match.lastgroup or "", match.end()
        written = match[kind]
        if kind in ("date", "duration"):
            found = read_date(written) or read_duration(written)
            if found is None:
                return text
            values.append(found.tidy() if isinstance(found, Duration) else found)
        elif kind == "link":
            values.append(_field_link(written, resolve))
        else:
            readers: dict[str, Callable[[str], Value]] = {
                "string": unquoted,
                "word": WORDS.get,
                "number": float,
            }
            values.append(readers.get(kind, str)(written))
    return values if len(values) > 1 or text.endswith(",") else values[0]

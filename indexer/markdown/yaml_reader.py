"""YAML as Obsidian reads it: the 1.2 core schema, where `no`, `14:30` and dates stay text.

Values are built from the C parser's events, which also give each scalar's place and let the limits be
checked before anything is expanded. Flat properties, as Obsidian writes them, take a shortcut that the tests
hold to the parser's result.
"""

import json
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import yaml
from frontmatter.default_handlers import SafeLoader

from indexer.errors import UnreadableError
from indexer.markdown import limits

_CONSTANTS: dict[str, bool | None] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
# Longer numbers stay text: they are identifiers, and JSON readers would round them.
_INTEGER = re.compile(r"[-+]?[0-9]{1,18}|0o[0-7]{1,20}|0x[0-9a-fA-F]{1,15}")
_FLOAT = re.compile(r"[-+]?(?:\.[0-9]+|[0-9]{1,18}(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]{1,2})?")
_TOO_DEEP = f"its YAML nests deeper than the limit of {limits.YAML_DEPTH} levels"
# The parser's words for the slips that people make most, and ours.
_ADVICE = {
    "cannot start any token": "put a value that starts with @, ` or % in quotes, and indent with spaces",
    "mapping values are not allowed": "put a value that holds ': ' in quotes",
    "could not find expected ':'": "write each property as `name: value`",
    "unexpected end of stream": "a quote is not closed",
}
# The C parser follows YAML 1.1, where these three end a line and JSON's "\ud83d\udc1d" is an error. While it
# reads, noncharacters stand in for them and for the backslashes of such a pair, so that no offset moves.
_OLD_LINE_ENDS, _STAND_INS = "\x85\u2028\u2029", "\ufdd0\ufdd1\ufdd2\ufdd3"
_HIDE, _SHOW = str.maketrans(_OLD_LINE_ENDS, _STAND_INS[:3]), str.maketrans(_STAND_INS, _OLD_LINE_ENDS + "\\")
_PAIR = r"\\u(?i:d[89ab][0-9a-f]{2})\\u(?i:d[c-f][0-9a-f]{2})"
_PLAIN = r"""[^\s?:,\[\]{}#&*!|>'"%@`-](?:[^\s:]++|:(?=\S)| ++(?=[^\s#]))*+"""
_FLAT_LINE = re.compile(
    rf"""(?:(?P<key>\w[\w -]{{0,99}}+)(?<! ):|(?P<dash> *+-))(?: ++(?P<value>{_PLAIN}|"[^"\\\n]*+"))?+ *+\n"""
)


class YamlError(ValueError):
    def __init__(self, problem: str, offset: int) -> None:
        super().__init__(problem)
        self.offset = offset


class Scalar(NamedTuple):
    key: str  # the top-level key that it stands under
    text: str
    start: int
    end: int


class YamlDocument(NamedTuple):
    value: Any
    keys: dict[str, int]  # the offset of each top-level key
    scalars: list[Scalar]  # every value that is not a collection, in order


def load(source: str) -> YamlDocument:
    """Raises YamlError for invalid YAML and UnreadableError past a limit."""
    if len(source) > limits.YAML_CHARS:
        raise UnreadableError(f"its properties are over the limit of {limits.YAML_CHARS:,} characters")
    try:
        return _flat_document(source) or _ValueBuilder(source).document()
    except yaml.MarkedYAMLError as error:
        if "nesting depth" in (error.problem or ""):  # the parser reads ahead, and meets its own limit first
            raise UnreadableError(_TOO_DEEP) from None
        unclosed = "scanning" in (error.context or "") or "flow" in (error.context or "")
        mark = error.context_mark if unclosed and error.context_mark else error.problem_mark
        problem = error.problem or "invalid YAML"
        advice = next((plain for phrase, plain in _ADVICE.items() if phrase in problem), problem)
        raise YamlError(advice, mark.index if mark else 0) from None
    except yaml.reader.ReaderError as error:
        offset = max(source.find(chr(error.character)), 0) if error.character > 0 else 0
        raise YamlError("a control character is not allowed", offset) from None


def _flat_document(source: str) -> YamlDocument | None:
    """None unless each line is a key or an item of a key's list, with at most one plain or quoted value."""
    if not source.replace("\n", "").isprintable():
        return None
    values, keys, scalars = flat = YamlDocument({}, {}, [])
    key, list_dash, offset = "", None, 0  # `list_dash` is "" while a list may still begin
    while line := _FLAT_LINE.match(source, offset):
        new_key, dash, written = line.groups()
        if not written:
            text, value = "", None
            start = end = offset + (len(dash) if dash else len(new_key) + 1)
        else:
            text, value = (written[1:-1],) * 2 if written[0] == '"' else (written, _plain_value(written))
            start, end = line.span("value")
        if new_key and new_key not in values:
            key, list_dash = new_key, None if written else ""
            values[key], keys[key] = value, offset
        elif dash and list_dash == "":
            values[key], list_dash = [value], dash
            scalars.pop()
        elif dash and dash == list_dash:
            values[key].append(value)
        else:
            return None
        scalars.append(Scalar(key, text, start, end))
        offset = line.end()
    return flat if values and offset == len(source) else None


def event_reader(source: str) -> Callable[[], Any]:
    """A function that gives the parser's next event."""
    hidden = source if source.isascii() else source.translate(_HIDE)
    if "\\u" in source:
        hidden = re.sub(_PAIR, lambda pair: pair[0].replace("\\", _STAND_INS[3]), hidden)
    parser: Any = SafeLoader(hidden)
    next_event: Callable[[], Any] = parser.get_event
    return next_event if hidden == source else lambda: _restored(next_event())


def _restored(event: Any) -> Any:
    if isinstance(event, yaml.ScalarEvent):
        if event.style == '"':
            pair = f"(?:{_STAND_INS[3]}u[0-9A-Fa-f]{{4}}){{2}}"
            event.value = re.sub(pair, lambda p: json.loads(f'"{p[0].translate(_SHOW)}"'), event.value)
        event.value = event.value.translate(_SHOW)
    return event


def _plain_value(text: str) -> Any:
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    if text[0] in "0123456789+-.":
        if _INTEGER.fullmatch(text):
            return int(text, 0 if text[1:2] in ("o", "x") else 10)
        if _FLOAT.fullmatch(text):
            return float(text)
    return text


class _ValueBuilder:
    """Builds the values from the parser's events."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._next = event_reader(source)
        self._anchors: dict[str, tuple[Any, int, int]] = {}  # value, size, depth
        self._size = 0
        self._deepest = 0
        self._end = 0  # where the last collection closed
        self._key = ""
        self._keys: dict[str, int] = {}
        self._scalars: list[Scalar] = []

    def document(self) -> YamlDocument:
        self._next()
        if isinstance(self._next(), yaml.StreamEndEvent):
            return YamlDocument(None, {}, [])
        value = self._value(self._next(), 0)
        self._next()
        if not isinstance(extra := self._next(), yaml.StreamEndEvent):
            raise YamlError("text follows the end of the document", extra.start_mark.index)
        return YamlDocument(value, self._keys, self._scalars)

    def _value(self, event: Any, depth: int) -> Any:
        """`depth` counts the collections around it."""
        kind, before = type(event), self._size
        if kind is yaml.ScalarEvent:
            value = text = event.value
            self._size += len(text) + 1
            self._scalars.append(Scalar(self._key, text, event.start_mark.index, event.end_mark.index))
            if not (event.style or (event.tag and event.tag.endswith(":str"))):
                value = _plain_value(text)
        elif kind is yaml.AliasEvent:
            return self._alias(event, depth)
        else:
            self._grow(8, depth + 1)
            value = (
                self._list(depth + 1) if kind is yaml.SequenceStartEvent else self._mapping(event, depth + 1)
            )
        if event.anchor:
            height = 0 if kind is yaml.ScalarEvent else self._deepest - depth
            self._anchors[event.anchor] = (value, self._size - before, height)
        return value

    def _alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self._anchors:
            raise YamlError(f"*{event.anchor} names no anchor; quote the value", event.start_mark.index)
        value, size, height = self._anchors[event.anchor]
        self._grow(size, depth + height)
        return value

    def _grow(self, size: int, depth: int) -> None:
        self._size += size
        if self._size > limits.YAML_EXPANDED:
            raise UnreadableError(f"its YAML expands past the limit of {limits.YAML_EXPANDED:,} characters")
        if depth > self._deepest:
            self._deepest = depth
            if depth > limits.YAML_DEPTH:
                raise UnreadableError(_TOO_DEEP)

    def _list(self, depth: int) -> list[Any]:
        items = []
        while not isinstance(event := self._next(), yaml.SequenceEndEvent):
            items.append(self._value(event, depth))
        closing: Any = event
        self._end = closing.start_mark.index
        return items

    def _check_indents(self, start: int) -> None:
        """YAML 1.2 and Obsidian want a space before each later line in brackets. The C parser does not."""
        if self._source.find("\n", start, self._end) >= 0 and (
            line := re.compile(r"\n(?! )\t*+[^\s#]").search(self._source, start, self._end)
        ):
            raise YamlError("indent the lines between brackets with spaces", line.start() + 1)

    def _mapping(self, opening: Any, depth: int) -> Any:
        mapping: dict[str, Any] = {}
        while not isinstance(event := self._next(), yaml.MappingEndEvent):
            start = event.start_mark.index
            if isinstance(event, yaml.ScalarEvent) and not event.anchor:
                key = event.value
                self._size += len(key)
            else:
                key = str(self._value(event, depth))
            if key in mapping:
                raise YamlError(f"the key '{key}' appears twice", start)
            if depth == 1:
                self._key = key
                self._keys[key] = start
            value = self._next()
            mapping[key] = self._value(value, depth)
            if getattr(value, "flow_style", False) and not opening.flow_style:
                self._check_indents(value.start_mark.index)
        closing: Any = event
        self._end = closing.start_mark.index
        if opening.flow_style and self._source.startswith("{{", opening.start_mark.index):
            return self._source[opening.start_mark.index : closing.end_mark.index]  # a template's {{date}}
        return mapping

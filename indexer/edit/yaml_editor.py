"""Change one key of a YAML mapping in its text, and write values in the style that Obsidian does.

The YAML is never dumped again: the parser says where the value stands, and only that is replaced.
"""

import datetime
import json
import math
import re
from collections.abc import Callable, Iterator, Mapping
from itertools import groupby
from typing import Any, Literal, NamedTuple

import yaml

from indexer.edit.edits import EditError
from indexer.files import readable
from indexer.markdown import event_reader

_UNPRINTABLE = "[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]"
_NEEDS_QUOTES = re.compile(rf"""^[\s\-?:,\[\]{{}}#&*!|>'"%@`]|\s$|:(?:\s|$)|\s#|{_UNPRINTABLE}""")
# Text that YAML 1.2 would take for another type, or that YAML 1.1, which other tools still use, would.
_ANOTHER_TYPE = re.compile(
    r"(?i)|~|=|<<|null|true|false|yes|no|on|off|[-+]?\.(?:inf|nan)|\.\.\..*"
    r"|[-+]?(?:0[xob][0-9a-f_]+|\.?[0-9][0-9_:]*(?:\.[0-9_]*)?(?:e[-+]?[0-9]+)?)"
)


def as_json_value(value: object) -> Any:
    """The value as it will be read back. Dates become the text that Obsidian's date types use."""
    if isinstance(value, datetime.datetime):
        return value.replace(tzinfo=None).isoformat(timespec="seconds")
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, Mapping):
        return {str(key): as_json_value(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_json_value(item) for item in value]
    if isinstance(value, str):
        return readable(value)
    if value is None or isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    raise EditError(f"{value!r} cannot be the value of a property")


def inline_yaml(value: Any, *, in_flow: bool = False, quote: str = "") -> str:
    """A JSON value on one line. `quote` is the mark that its neighbours use, and is kept where it can be."""
    if isinstance(value, list):
        items = ", ".join(inline_yaml(item, in_flow=True, quote=quote) for item in value)
        return f"[ {items} ]" if items.startswith("[") else f"[{items}]"  # [[x]] would be taken for a link
    if isinstance(value, dict):
        pairs = ([inline_yaml(part, in_flow=True, quote=quote) for part in pair] for pair in value.items())
        return f"{{{', '.join(map(': '.join, pairs))}}}"
    if not isinstance(value, str):
        return re.sub(r"^(-?\d)e", r"\1.0e", json.dumps(value))  # YAML 1.1 takes 1e-07 for text
    if quote == "'" and not re.search(_UNPRINTABLE, value):
        return "'" + value.replace("'", "''") + "'"
    unsafe = _NEEDS_QUOTES.search(value) or (in_flow and re.search(r"[,\[\]{}:?]", value))
    if quote or unsafe or _ANOTHER_TYPE.fullmatch(value):
        return re.sub(_UNPRINTABLE, lambda c: f"\\u{ord(c[0]):04x}", json.dumps(value, ensure_ascii=False))
    return value


def after_colon(value: Any, indent: str = "") -> str:
    """What follows `key:` for a key at this indent, without a final line end."""
    deeper = indent + "  "
    if value and isinstance(value, list):
        return "".join(f"\n{deeper}-{after_dash(item, deeper)}" for item in value)
    if value and isinstance(value, dict):
        return "".join(f"\n{entry(key, item, deeper)}" for key, item in value.items())
    return "" if value is None else f" {inline_yaml(value)}"


def after_dash(value: Any, indent: str, quote: str = "") -> str:
    """What follows the `-` of a list item at this indent."""
    if value and isinstance(value, dict):
        return " " + after_colon(value, indent).lstrip()
    return f" {inline_yaml(value, quote=quote)}"


def entry(key: str, value: Any, indent: str = "") -> str:
    return f"{indent}{inline_yaml(key)}:{after_colon(value, indent)}"


ABSENT: Any = object()  # the value of a key that is not there
_COMMENT = re.compile(r"[ \t]++#.*")
_HEAD_OF_TEXT = re.compile(r"(?:[ \t]++[|>][-+0-9]*+)?")
_DASH = re.compile(r"^ *+-(?!\S)", re.MULTILINE)


# A quote mark, "|", ">" or "" for a scalar; "[" or "{" in flow style; "-" or ":" for a block.
_Style = Literal["", "'", '"', "|", ">", "[", "{", "-", ":"]


class _Span(NamedTuple):
    """Where a YAML value stands, without the comments and blank lines after it."""

    start: int
    end: int
    style: _Style
    parts: "list[_Span]"  # a list's items, or a mapping's keys and values by turns
    text: str | None = None  # of a scalar


def identity(value: Any) -> str:
    """Equal for equal values. Unlike `==`, it tells true from 1."""
    return "" if value is ABSENT else json.dumps(value, sort_keys=True)


def attempts(source: str, key: str, old: Any, new: Any, *, afresh: bool) -> Iterator[str]:
    """The YAML with the change made: first item by item, unless `afresh`, then with the value written anew.

    `source` is valid and ends with a line end. What is yielded may be neither: read it back.
    """
    top = _parse(source)
    if old is ABSENT:
        yield _added(source, top, key, new)
        return
    names = [name.text for name in top.parts[::2]] if top else []
    if top is None or key not in names:
        return
    index = 2 * names.index(key)
    name, value = top.parts[index : index + 2]
    if new is ABSENT:
        start, end = _stretch(source, top, index, index + 1)
        yield source[:start] + source[end:]
        return
    is_list = isinstance(new, list) and (value.style == "[" or (value.style == "-" and new))
    if is_list and not afresh and len(value.parts) == len(old):
        shorter, kept = _with_fewer_items(source, value, old, new)
        again = top if shorter == source else _parse(shorter)
        if again and len(again.parts) == len(top.parts) and len(again.parts[index + 1].parts) == len(kept):
            yield _with_items(shorter, again.parts[index + 1], kept, new)
    yield _replaced(source, name, value, old, new, in_flow=top.style == "{")


def _added(source: str, top: _Span | None, key: str, value: Any) -> str:
    if top and top.style == "{":
        return _extended(source, top, [f"{_as_json(key)}: {_as_json(value)}"])
    if top is None or top.style != ":":
        return f"{source}{entry(key, value)}\n"
    at = _line_end(source, top.end)
    if _ends_in_text_block(top):  # blank lines after it may belong to it
        at = len(source) - 1
    return f"{source[:at]}\n{entry(key, value, _indent(source, top.parts[0].start))}{source[at:]}"


def _ends_in_text_block(span: _Span) -> bool:
    return _ends_in_text_block(span.parts[-1]) if span.style in ("-", ":") else span.style in ("|", ">")


def _as_json(value: Any) -> str:
    return inline_yaml(value, quote='"')


def _replaced(source: str, name: _Span, value: _Span, old: Any, new: Any, in_flow: bool) -> str:
    if in_flow:
        return source[: value.start] + _as_json(new) + source[value.end :]
    is_block = bool(new) and isinstance(new, list | dict)
    in_place = value.end > value.start and value.style not in ("-", ":", "|", ">")
    if in_place and new is not None and not is_block:
        quote = value.style if value.style in ("'", '"') else ""
        return source[: value.start] + inline_yaml(new, quote=quote) + source[value.end :]
    indent, written = _indent(source, name.start), source[value.start : value.end]
    text = after_colon(new, indent)
    if isinstance(new, list) and identity(new[:1]) == identity([old]) and in_place and "\n" not in written:
        text = f"\n{indent}  - {written}{after_colon(new[1:] or None, indent)}"  # it keeps its spelling
    colon = source.find(":", name.end) + 1
    comment, end = _comment_beside_key(source, colon, max(colon, value.end))
    return source[:colon] + (comment + text if is_block else text + comment) + source[end:]


def _comment_beside_key(source: str, colon: int, value_end: int) -> tuple[str, int]:
    """The comment that is to stay on the key's line, and where the value ends with it."""
    head = _HEAD_OF_TEXT.match(source, colon) if "\n" in source[colon:value_end] else None
    comment = _COMMENT.match(source, head.end() if head else value_end)
    return (comment[0], max(value_end, comment.end())) if comment else ("", value_end)


def _with_fewer_items(source: str, holder: _Span, old: list[Any], new: list[Any]) -> tuple[str, list[Any]]:
    """The list without the items that are not wanted, and those that are left. One stays, for its style."""
    wanted = set(map(identity, new))
    places = ([at for at, item in enumerate(old) if identity(item) in wanted] or [0])[: len(new)]
    staying, pieces, done = set(places), [], 0
    runs = [list(run) for stays, run in groupby(range(len(old)), staying.__contains__) if not stays]
    if holder.style == "-":  # line by line, so that the comments between them stay
        runs = [[at] for run in runs for at in run]
    for run in runs:
        start, end = _stretch(source, holder, run[0], run[-1])
        pieces.append(source[done:start])
        done = end
    return "".join([*pieces, source[done:]]), [old[at] for at in places if old]


def _with_items(source: str, holder: _Span, old: list[Any], new: list[Any]) -> str:
    """Change and add items, so that those which stay keep their spelling and comments."""
    quotes = {item.style for item in holder.parts}
    quote = quotes.pop() if quotes in ({"'"}, {'"'}) else ""
    in_flow, more = holder.style == "[", new[len(old) :]
    if in_flow:
        source = _extended(source, holder, [inline_yaml(item, in_flow=True, quote=quote) for item in more])
    else:
        indent, at = _indent(source, holder.start), _line_end(source, holder.end)
        lines = "".join(f"\n{indent}-{after_dash(item, indent, quote)}" for item in more)
        source = source[:at] + lines + source[at:]
    pieces, done = [], 0
    for item, was, wanted in zip(holder.parts, old, new, strict=False):
        if identity(was) != identity(wanted):
            gap = " " * (item.start == item.end)
            pieces += [source[done : item.start], gap, inline_yaml(wanted, in_flow=in_flow, quote=quote)]
            done = item.end
    return "".join([*pieces, source[done:]])


def _extended(source: str, flow: _Span, items: list[str]) -> str:
    """A `[…]` or `{…}` with more items, set apart as the present ones are."""
    if not flow.parts:
        return source[: flow.end - 1] + ", ".join(items) + source[flow.end - 1 :]
    last = flow.parts[-2 if flow.style == "{" else -1]
    lead = source[source.rfind("\n", 0, last.start) + 1 : last.start]
    comma = f",\n{lead}" if not lead.strip() else "," if lead.endswith(",") else ", "
    at = flow.parts[-1].end
    return source[:at] + "".join(comma + item for item in items) + source[at:]


def _stretch(source: str, holder: _Span, first: int, last: int) -> tuple[int, int]:
    """What to cut out to remove these parts of a list or a mapping."""
    parts = holder.parts
    if holder.style in ("-", ":"):
        start = source.rfind("\n", 0, parts[first].start) + 1
        if holder.style == "-" and not _DASH.match(source, start):  # the dash has a line of its own
            dash = _DASH.search(
                source, parts[first - 1].end if first else source.rfind("\n", 0, holder.start)
            )
            start = dash.start() if dash else start
        return start, _line_end(source, max(parts[first].end, parts[last].end)) + 1
    if last + 1 < len(parts):
        return parts[first].start, parts[last + 1].start
    return (parts[first - 1].end, parts[last].end) if first else (parts[first].start, holder.end - 1)


def _line_end(source: str, offset: int) -> int:
    return source.index("\n", min(offset, len(source) - 1))


def _indent(source: str, offset: int) -> str:
    line = source[source.rfind("\n", 0, offset) + 1 : offset]
    return line[: len(line) - len(line.lstrip(" "))]


def _parse(source: str) -> _Span | None:
    """None if it holds no value, or is not valid."""
    next_event = event_reader(source)
    try:
        nodes = (event for event in iter(next_event, None) if isinstance(event, yaml.NodeEvent))
        return next((_span(source, event, next_event) for event in nodes), None)
    except yaml.YAMLError:
        return None


def _span(source: str, event: Any, next_event: Callable[[], Any]) -> _Span:
    start, end = event.start_mark.index, event.end_mark.index
    if not isinstance(event, yaml.CollectionStartEvent):
        end = start + len(source[start:end].rstrip(" \t\n"))
        style: _Style = getattr(event, "style", None) or ""
        return _Span(start, end, style, [], getattr(event, "value", None))
    parts = []
    while not isinstance(inner := next_event(), yaml.CollectionEndEvent):
        parts.append(_span(source, inner, next_event))
    is_list = isinstance(event, yaml.SequenceStartEvent)
    if event.flow_style:
        closing: Any = inner
        return _Span(start, closing.end_mark.index, "[" if is_list else "{", parts)
    return _Span(start, max(part.end for part in parts), "-" if is_list else ":", parts)

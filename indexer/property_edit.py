"""Change one property of a note and leave every other character alone.

The YAML is never dumped again: the parser says where the value stands, and only that is replaced. Each result
is read back before it is accepted.
"""

import json
import re
from collections.abc import Iterator, Mapping
from functools import reduce
from typing import Any, NamedTuple

import yaml
from frontmatter.default_handlers import SafeLoader

from indexer.edits import AddToList, EditError, PropertyEdit, RemoveFromList, SetProperty
from indexer.errors import UnreadableError
from indexer.properties import Properties, read_properties, split_frontmatter
from indexer.yaml_write import after_colon, after_dash, as_json_value, entry, inline

_ABSENT: Any = object()


class _Span(NamedTuple):
    """Where a YAML value stands, without the comments and blank lines after it."""

    start: int
    end: int
    style: str  # a quote mark, "|", ">" or "" for a scalar; "[" or "{" in flow style; "-" or ":" for a block
    parts: "list[_Span]"  # a list's items, or a mapping's keys and values by turns


def render_properties(values: Mapping[str, object]) -> str:
    """The block that opens a new note."""
    return "".join(["---\n", *(f"{entry(k, v)}\n" for k, v in as_json_value(values).items()), "---\n"])


def with_properties(text: str, values: Mapping[str, object]) -> str:
    """A new note's text (LF) with these properties, among any that it has."""
    if split_frontmatter(text) is None:
        return render_properties(values) + text
    for key, value in values.items():
        text = edit_property(text, SetProperty(key, value))
    return text


def properties_of(text: str) -> dict[str, Any]:
    try:
        return read_properties(text).values
    except UnreadableError:
        return {}


def edit_property(text: str, edit: PropertyEdit, *more: PropertyEdit) -> str:
    """`text` (LF) with the edits to one key made. Like Obsidian, it takes `Tags` and `tags` for one."""
    before = _read(text)
    if before.invalid:
        raise EditError(f"line {before.invalid.line}: {before.invalid.message}. Repair them first")
    alike = (key for key in before.values if key.lower() == edit.key.lower())
    key = edit.key if edit.key in before.values else next(alike, edit.key)
    old = before.values.get(key, _ABSENT)
    new = reduce(_wanted, (edit, *more), old)
    # Setting `related: [[x]]` to the list that it is taken for is how it gets its quotes.
    is_legacy = isinstance(edit, SetProperty) and any(
        p.line == before.lines.get(key) for p in before.problems
    )
    if _same(old, new) and not is_legacy:
        return text
    place = split_frontmatter(text)
    if place is None or not before.body:
        return render_properties({key: new}) + text
    expected = {k: v for k, v in {**before.values, key: new}.items() if v is not _ABSENT}
    for source in _attempts(text[place.start : place.end], key, old, new, whole=_same(old, new)):
        result = text[: place.start] + source + text[place.end :]
        after = _read(result)
        if _same(after.values, expected) and result[after.body :] == text[before.body :]:
            return result
    raise EditError(f"its YAML ties '{key}' to other properties (by an anchor or a tag); edit it by hand")


def _read(text: str) -> Properties:
    try:
        return read_properties(text)
    except UnreadableError as error:
        raise EditError(str(error)) from None


def _wanted(old: Any, edit: PropertyEdit) -> Any:
    if isinstance(edit, SetProperty):
        return as_json_value(edit.value)
    if not isinstance(edit, AddToList | RemoveFromList):
        return _ABSENT
    item = as_json_value(edit.item)
    items = old if isinstance(old, list) else [] if old in (_ABSENT, None, "") else [old]
    others = [other for other in items if not _same(other, item)]
    if isinstance(edit, AddToList):
        return [*items, item] if others == items else old
    return old if others == items else others


def _same(a: Any, b: Any) -> bool:
    """Unlike `==`, this tells true from 1."""
    if a is _ABSENT or b is _ABSENT:
        return a is b
    if isinstance(a, str) or isinstance(b, str):
        return bool(a == b)
    return json.dumps(a, sort_keys=True) == json.dumps(b, sort_keys=True)


def _attempts(source: str, key: str, old: Any, new: Any, whole: bool) -> Iterator[str]:
    """The YAML with the change made: first in the smallest way, then with the value written afresh."""
    top = _parse(source)
    if old is _ABSENT:
        yield _added(source, top, key, new)
        return
    if top is None or (index := _index_of(source, top, key)) is None:
        return
    name, value = top.parts[index : index + 2]
    if new is _ABSENT:
        yield _without(source, top, index, 2)
        return
    if isinstance(new, list) and value.style in ("[", "-") and not whole and len(value.parts) == len(old):
        yield _list_edited(source, index + 1, list(old), new)
    yield _replaced(source, name, value, old, new, in_flow=top.style == "{")


def _index_of(source: str, top: _Span, key: str) -> int | None:
    for index in range(0, len(top.parts), 2):
        name = top.parts[index]
        written = source[name.start : name.end]
        if key == (yaml.load(written, SafeLoader) if name.style in ("'", '"') else written):
            return index
    return None


def _added(source: str, top: _Span | None, key: str, value: Any) -> str:
    if top and top.style == "{":
        return _extended(source, top, [f"{json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}"])
    if top is None or top.style != ":":
        return f"{source}{entry(key, value)}\n"
    at = _line_end(source, top.end)
    if top.parts[-1].style in ("|", ">"):  # blank lines after a block of text may belong to it
        at = len(source) - 1
    return f"{source[:at]}\n{entry(key, value, _indent(source, top.parts[0].start))}{source[at:]}"


def _replaced(source: str, name: _Span, value: _Span, old: Any, new: Any, in_flow: bool) -> str:
    if in_flow:
        return source[: value.start] + json.dumps(new, ensure_ascii=False) + source[value.end :]
    colon = source.find(":", name.end) + 1
    indent = _indent(source, name.start)
    is_block = bool(new) and isinstance(new, list | dict)
    in_place = value.end > value.start and value.style not in ("-", ":")
    if in_place and new is not None and not is_block:
        quote = value.style if value.style in ("'", '"') else ""
        return source[: value.start] + inline(new, quote=quote) + source[value.end :]
    text = after_colon(new, indent)
    written = source[value.start : value.end]
    if isinstance(new, list) and new[:1] == [old] and in_place and "\n" not in written:
        text = f"\n{indent}  - {written}{after_colon(new[1:], indent)}"  # a lone value keeps its spelling
    # A comment on the key's line stays on that line.
    end = max(colon, value.end)
    comment = re.compile(r"[ \t]+#.*").match(source, end if "\n" not in source[colon:end] else colon)
    remark, end = (comment[0], max(end, comment.end())) if comment else ("", end)
    return source[:colon] + (remark + text if is_block else text + remark) + source[end:]


def _list_edited(source: str, index: int, old: list[Any], new: list[Any]) -> str:
    """Remove, change and add items, so that those which stay keep their spelling and comments."""

    def current() -> _Span:
        top = _parse(source)
        assert top is not None
        return top.parts[index]

    if not new and current().style == "-":
        return source
    for at in reversed(range(len(old))):
        if len(old) > 1 and old[at] not in new:
            source = _without(source, current(), at, 1)
            del old[at]
    while len(old) > len(new):
        source = _without(source, current(), len(old) - 1, 1)
        old.pop()
    span = current()
    quotes = {item.style for item in span.parts}
    quote = quotes.pop() if quotes in ({"'"}, {'"'}) else ""
    in_flow = span.style == "["
    if in_flow:
        source = _extended(
            source, span, [inline(item, in_flow=True, quote=quote) for item in new[len(old) :]]
        )
    else:
        indent, at = _indent(source, span.start), _line_end(source, span.end)
        lines = "".join(f"\n{indent}-{after_dash(item, indent, quote)}" for item in new[len(old) :])
        source = source[:at] + lines + source[at:]
    for item, was, wanted in reversed(list(zip(span.parts, old, new, strict=False))):
        if not _same(was, wanted):
            text = " " * (item.start == item.end) + inline(wanted, in_flow=in_flow, quote=quote)
            source = source[: item.start] + text + source[item.end :]
    return source


def _extended(source: str, flow: _Span, items: list[str]) -> str:
    """A `[…]` or `{…}` with more items, set apart as the present ones are."""
    if not flow.parts:
        return source[: flow.end - 1] + ", ".join(items) + source[flow.end - 1 :]
    last = flow.parts[-2 if flow.style == "{" else -1]
    lead = source[source.rfind("\n", 0, last.start) + 1 : last.start]
    comma = f",\n{lead}" if not lead.strip() else "," if lead.endswith(",") else ", "
    at = flow.parts[-1].end
    return source[:at] + "".join(comma + item for item in items) + source[at:]


def _without(source: str, holder: _Span, index: int, count: int) -> str:
    """A list without one item, or a mapping without one key and its value."""
    parts = holder.parts
    first, last = parts[index], parts[index + count - 1]
    if holder.style in ("-", ":"):
        start = source.rfind("\n", 0, first.start) + 1
        return source[:start] + source[_line_end(source, max(first.end, last.end)) + 1 :]
    if index + count < len(parts):
        return source[: first.start] + source[parts[index + count].start :]
    if index:
        return source[: parts[index - 1].end] + source[last.end :]
    return source[: first.start] + source[holder.end - 1 :]


def _line_end(source: str, offset: int) -> int:
    return source.index("\n", offset)


def _indent(source: str, offset: int) -> str:
    line = source[source.rfind("\n", 0, offset) + 1 : offset]
    return line[: len(line) - len(line.lstrip(" "))]


def _parse(source: str) -> _Span | None:
    events: Iterator[Any] = yaml.parse(source, SafeLoader)
    try:
        return next((_span(source, e, events) for e in events if isinstance(e, yaml.NodeEvent)), None)
    except yaml.YAMLError:
        raise EditError("its properties are written in a form that cannot be edited safely") from None


def _span(source: str, event: Any, events: Iterator[Any]) -> _Span:
    start, end = event.start_mark.index, event.end_mark.index
    if not isinstance(event, yaml.CollectionStartEvent):
        style = getattr(event, "style", None) or ""
        return _Span(start, start + len(source[start:end].rstrip(" \t\n")), style, [])
    parts = []
    while not isinstance(inner := next(events), yaml.CollectionEndEvent):
        parts.append(_span(source, inner, events))
    is_list = isinstance(event, yaml.SequenceStartEvent)
    if event.flow_style:
        closing: Any = inner
        return _Span(start, closing.end_mark.index, "[" if is_list else "{", parts)
    return _Span(start, max(part.end for part in parts), "-" if is_list else ":", parts)

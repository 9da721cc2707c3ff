"""JSON and JSON5, edited in place: no library writes them back with their comments and spacing."""

import json
import re
from typing import Any, NamedTuple

from vault_kit.setup.agents.documents import MISSING, Key, SettingsDocument

_COMMENT = r"//[^\n]*|/\*.*?\*/"
_STRING = r""""(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'"""
_TOKEN = re.compile(rf"{_COMMENT}|({_STRING}|[][{{}},:]|[^][{{}},:\s/]+)", re.DOTALL)


class _Item(NamedTuple):
    key: str | int
    start: int
    value: int  # where its value starts
    end: int
    comma: int | None = None


class _Container(NamedTuple):
    start: int
    close: int  # where its closing bracket stands
    items: list[_Item]


class JsonSettingsDocument(SettingsDocument):
    def _parse(self, text: str) -> object:
        return json.loads(text)

    def _has_remarks(self, key: Key) -> bool:
        container = _find(self.text, key)
        edges = [container.start, *(at for i in container.items for at in (i.start, i.end)), container.close]
        return any("/" in self.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))

    def _edited(self, key: Key, value: Any) -> str:
        text = self.text if self.text.strip() else "{}\n"
        container = _find(text, key[:-1])
        item = _item(container, key[-1])
        if item is None:
            return _added(text, container, key[-1], value)
        if value is MISSING:
            return _removed(text, container, item)
        written = _written(text, value, _indent(text, item.start))
        return text[: item.value] + written + text[item.end :]


class Json5SettingsDocument(JsonSettingsDocument):
    def _parse(self, text: str) -> object:
        try:
            return json.loads(text)
        except ValueError:
            import json5  # hundreds of times slower

            return json5.loads(text)


def _find(text: str, key: Key) -> _Container:
    container = _scan(text, 0)
    for step in key:
        item = _item(container, step)
        assert item is not None
        container = _scan(text, item.value)
    return container


def _item(container: _Container, key: str | int) -> _Item | None:
    """Of two with one name, the last counts."""
    return next((item for item in reversed(container.items) if item.key == key), None)


def _scan(text: str, at: int) -> _Container:
    """The object or list that opens first from `at`, in a text that is known to parse."""
    tokens = (token for token in _TOKEN.finditer(text, at) if token[1])
    opening, items = next(tokens), list[_Item]()
    while (first := next(tokens))[0] not in ("]", "}"):
        if first[0] == ",":
            items[-1] = items[-1]._replace(comma=first.start())
            continue
        key: str | int = len(items)
        value = first
        if opening[0] == "{":
            key, _, value = first[0].strip("\"'"), next(tokens), next(tokens)
        last, depth = value, int(value[0] in ("[", "{"))
        while depth:
            last = next(tokens)
            depth += (last[0] in ("[", "{")) - (last[0] in ("]", "}"))
        items.append(_Item(key, first.start(), value.start(), last.end()))
    return _Container(opening.start(), first.start(), items)


def _added(text: str, container: _Container, key: str | int, value: Any) -> str:
    last = container.items[-1] if container.items else None
    outer = _line(text, container.start)
    outer = outer[: len(outer) - len(outer.lstrip())]
    indent = _indent(text, last.start) if last else outer + _unit(text)
    entry = (f"{json.dumps(key)}: " if isinstance(key, str) else "") + _written(text, value, indent)
    if last and indent is None:
        return f"{text[: last.end]}, {entry}{text[last.end :]}"
    end = len(text[: container.close].rstrip())  # after any comment that follows the last item
    gap = text[end : container.close] if "\n" in text[end : container.close] else f"\n{outer}"
    needs_comma = last and last.comma is None
    head = f"{text[: last.end]},{text[last.end : end]}" if last and needs_comma else text[:end]
    return f"{head}\n{indent}{entry}{',' if last and not needs_comma else ''}{gap}{text[container.close :]}"


def _removed(text: str, container: _Container, item: _Item) -> str:
    at = container.items.index(item)
    start = len(text[: item.start].rstrip())
    after = text[item.end :] if item.comma is None else text[item.end : item.comma] + text[item.comma + 1 :]
    if "//" in re.sub(_STRING, "", _line(text, start)) and not after.lstrip(" \t").startswith("\n"):
        start = item.start  # what follows must not join a comment
    before = text[:start]
    if item.comma is None and at and (comma := container.items[at - 1].comma) is not None:
        before = before[:comma] + before[comma + 1 :]
    is_empty = len(before) == container.start + 1 and after.lstrip()[:1] in ("]", "}")
    return before + (after.lstrip() if is_empty else after)


def _written(text: str, value: Any, indent: str | None) -> str:
    written = json.dumps(value, ensure_ascii=False, indent=None if indent is None else _unit(text))
    return written.replace("\n", f"\n{indent}")


def _line(text: str, at: int) -> str:
    return text[text.rfind("\n", 0, at) + 1 : at]


def _indent(text: str, at: int) -> str | None:
    """None where something stands before `at` on its line."""
    return None if _line(text, at).strip() else _line(text, at)


def _unit(text: str) -> str:
    match = re.search(r"""\n([ \t]+)["'\w]""", text)
    return match[1] if match else "  "

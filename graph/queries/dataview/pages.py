"""Notes as Dataview sees them: their fields, `file`, and list items. Nothing is loaded until it is used."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import cached_property
from typing import Any

from graph.links import Edge
from graph.queries.dataview.dates import day_in, day_of
from graph.queries.dataview.values import (
    MISSING,
    TAG,
    DataviewLink,
    Record,
    Value,
    inline_value,
    make_link,
    plain_key,
    property_value,
)
from graph.queries.source import RowSource
from indexer.markdown import Field, Note, list_items
from indexer.paths import folder_of, is_markdown, name_of, normalise

# A task's dates answer to these names too.
_TASK_DATES = {
    "created": ("created", "ctime", "cday"),
    "due": ("due", "duetime", "dueday"),
    "completion": ("completed", "completion", "comptime", "compday"),
    "start": ("start",),
    "scheduled": ("scheduled",),
}
ITEM_KEYS = frozenset(
    """symbol link section header text tags line lineCount list outlinks path children subtasks task real
    annotated position parent blockId status checked completed fullyCompleted visual""".split()  # noqa: SIM905
).union(_TASK_DATES)


class Pages:
    """The pages of one state of the vault, which its queries share."""

    def __init__(self, source: RowSource) -> None:
        self.source = source
        self.coming: list[str] = []  # the rows of the running query, whose properties are loaded together
        self._pages: dict[str, Page] = {}

    def page(self, path: str) -> "Page":
        if path not in self._pages:
            self._pages[path] = Page(path, self)
        return self._pages[path]

    def linked(self, path: str | None) -> "Page | None":
        return self.page(path) if path and is_markdown(path) and self.source.has(path) else None

    @cached_property
    def with_tasks(self) -> set[str]:
        return set(self.source.with_tasks())

    @cached_property
    def starred(self) -> set[str]:
        found = set()
        waiting: list[Any] = [self.source.settings("bookmarks.json")]
        while waiting:
            if isinstance(entry := waiting.pop(), dict):
                waiting += entry["items"] if isinstance(entry.get("items"), list) else []
                found |= {str(entry.get("path"))} if entry.get("type") == "file" else set()
        return found


class Page(Record):
    def __init__(self, path: str, pages: Pages) -> None:
        self.path, self.pages, self.source = path, pages, pages.source
        self.link = DataviewLink(path, path)
        self._values: dict[str, Value] = {}
        self._written: tuple[dict[str, Any], list[str]] | None = None
        self._fields: dict[str, list[str]] | None = None

    def get(self, key: str, default: Value = None) -> Value:
        if key not in self._values:
            self._values[key] = _File(self) if key == "file" else _one_or_all(self._answers(key))
        value = self._values[key]
        return default if value is MISSING else value

    def __iter__(self) -> Iterator[str]:
        keys = self._keys()
        return iter(dict.fromkeys(["file", *keys, *filter(None, map(plain_key, keys))]))

    def resolve(self, linkpath: str) -> str | None:
        return self.source.resolve(normalise(linkpath), self.path)

    @property
    def written(self) -> tuple[dict[str, Any], list[str]]:
        """Its properties and tags."""
        if self._written is None:  # cheaper than `cached_property`, which takes a lock
            if self.pages.coming:
                self.source.infos(self.pages.coming)
                self.pages.coming = []
            info = self.source.info(self.path)
            self._written = (info.properties, info.tags) if info else ({}, [])
        return self._written

    @property
    def _inline(self) -> dict[str, list[str]]:
        """The fields of its list items, and then of its other lines."""
        if self._fields is None:
            self._fields = {}
            if fields := self.source.fields(self.path):
                own = (field for field in fields if field.place != "task")
                self._fields = _by_key(sorted(own, key=lambda field: field.place not in ("item", "sign")))
        return self._fields

    def _keys(self) -> list[str]:
        return list(self.written[0] | self._inline)

    def _answers(self, key: str) -> list[Value]:
        properties, inline = self.written[0], self._inline
        if key in properties and not inline:
            return [property_value(properties[key], self.resolve)]
        exact = key in properties or key in inline
        values = []
        for name in [key] if exact else [name for name in self._keys() if plain_key(name) == key]:
            values += [property_value(properties[name], self.resolve)] if name in properties else []
            values += [inline_value(text, self.resolve) for text in inline.get(name, ())]
        return values

    def day(self) -> Value:
        for key in self._keys():
            if key.lower() in ("date", "day") and isinstance(first := self._answers(key)[0], datetime):
                return first
        return day_in(name_of(self.path)) or MISSING

    def _listed(self, name: str, plural: str, separator: str) -> list[str]:
        values = [value for key, value in self.written[0].items() if key.lower() in (name, plural) and value]
        found = (value if isinstance(value, list) else re.split(separator, str(value)) for value in values)
        return [text for members in found for member in members if member and (text := str(member).strip())]

    def aliases(self) -> list[str]:
        return list(dict.fromkeys(self._listed("alias", "aliases", ",")))

    def tags(self) -> list[str]:
        """Those of the text, then those of the properties."""
        listed = re.findall(r"[^,\s]+", " ".join(self._listed("tag", "tags", ",")))
        stated = [tag.removeprefix("#") for tag in listed]
        in_text = [tag for tag in self.written[1] if tag not in stated]
        return [f"#{tag}" for tag in dict.fromkeys(in_text + stated)]

    @cached_property
    def edges(self) -> list[Edge]:
        """The links of its properties, then of its text, then its embeds."""
        edges = [edge for edge in self.source.outgoing(self.path) if edge.link.syntax != "unquoted"]
        return sorted(edges, key=lambda edge: ("property", "link", "embed").index(edge.link.kind))

    def sources(self) -> list[str]:
        """The notes that link to it, which may include itself."""
        own = [self.path] if self.source.links_to_itself(self.path) else []
        return sorted([*filter(is_markdown, self.source.backlinks(self.path)), *own])

    @cached_property
    def list_items(self) -> list[dict[str, Value]]:
        note = self.source.note(self.path)
        return _items(self, note) if note else []


def _one_or_all(values: list[Value]) -> Value:
    return values if len(values) > 1 else values[0] if values else MISSING


def _by_key(fields: Iterable[Field]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for field in fields:
        found.setdefault(field.key, []).append(field.value)
    return found


def _link(target: str | None, written: Any, as_written: bool = False) -> DataviewLink:
    display = written.display or " > ".join(filter(None, (written.path, *written.subpath.split("#"))))
    path = written.path if as_written else target or written.path
    return make_link(path, target, written.subpath or None, display)._replace(embed=written.kind == "embed")


def _with_parents(tags: list[str]) -> list[str]:
    return list(dict.fromkeys(tag.rsplit("/", n)[0] for tag in tags for n in range(tag.count("/") + 1)))


_FILE: dict[str, Callable[[Page], Value]] = {
    "path": lambda page: page.path,
    "folder": lambda page: folder_of(page.path),
    "name": lambda page: name_of(page.path),
    "link": lambda page: page.link,
    "outlinks": lambda page: [_link(edge.target, edge.link) for edge in page.edges],
    "inlinks": lambda page: [DataviewLink(path, path) for path in page.sources()],
    "etags": Page.tags,
    "tags": lambda page: _with_parents(page.tags()),
    "aliases": Page.aliases,
    "lists": lambda page: page.list_items,
    "tasks": lambda page: (
        [item for item in page.list_items if item["task"]] if page.path in page.pages.with_tasks else []
    ),
    "ctime": lambda page: page.source.facts(page.path).created,
    "cday": lambda page: day_of(page.source.facts(page.path).created),
    "mtime": lambda page: page.source.facts(page.path).modified,
    "mday": lambda page: day_of(page.source.facts(page.path).modified),
    "size": lambda page: page.source.facts(page.path).size,
    "starred": lambda page: page.path in page.pages.starred,
    "frontmatter": lambda page: page.written[0],
    "ext": lambda page: page.path.rpartition(".")[2],
    "day": Page.day,
}


class _File(Record):
    def __init__(self, page: Page) -> None:
        self._page = page
        self._values: dict[str, Value] = {}

    def get(self, key: str, default: Value = None) -> Value:
        if key not in self._values:
            self._values[key] = _FILE[key](self._page) if key in _FILE else MISSING
        value = self._values[key]
        return default if value is MISSING else value

    def __iter__(self) -> Iterator[str]:
        return (key for key in _FILE if key != "day" or self.get(key))


def _items(page: Page, note: Note) -> list[dict[str, Value]]:
    """Dataview counts lines from 0."""
    lines = note.lines()
    block_ids = {line: lines[line - 1].rpartition("^")[2].strip() for line in note.block_ids.values()}
    links = defaultdict(list)
    for link in sorted(note.links, key=lambda link: link.kind == "embed"):
        links[link.line].append(link)
    headings = note.headings[::-1]
    section = page.link
    made: dict[int, dict[str, Value]] = {}
    for item in list_items(note):
        while headings and headings[-1].line <= item.line:
            section = make_link(page.path, page.path, headings.pop().text)
        block = block_ids.get(item.end)
        fields = {
            key: [inline_value(text, page.resolve) for text in texts]
            for key, texts in _by_key(item.fields()).items()
        }
        children: list[Value] = []
        own = (link for line in range(item.line, item.end + 1) for link in links.get(line, ()))
        data = made[item.line] = {key: _one_or_all(values) for key, values in fields.items()} | {
            "symbol": item.symbol,
            "link": make_link(page.path, page.path, f"^{block}") if block else section,
            "section": section,
            "text": item.text,
            "tags": list(dict.fromkeys(re.findall(TAG.removesuffix("*") + "+", item.text))),
            "line": item.line - 1,
            "lineCount": item.end - item.line + 1,
            "list": item.list_line - 1,
            "outlinks": [_link(page.resolve(link.path), link, True) for link in own],
            "path": page.path,
            "children": children,
            "task": bool(item.status),
            "annotated": bool(fields),
            "position": {
                "start": {"line": item.line - 1, "col": lines[item.line - 1].find(item.symbol)},
                "end": {"line": item.end - 1, "col": len(lines[item.end - 1])},
            },
            "subtasks": children,
            "real": bool(item.status),
            "header": section,
        }
        if block:
            data["blockId"] = block
        if item.parent:
            data["parent"] = item.parent - 1
            made[item.parent]["children"].append(data)
        if item.status:
            done = item.status in "xX"
            data |= {"status": item.status, "checked": item.status != " ", "completed": done}
            for name, keys in _TASK_DATES.items():
                if value := next((fields[key][0] for key in keys if key in fields), None):
                    data[name] = value
    unfinished: set[int] = set()
    for data in reversed(made.values()):
        if (data["task"] and not data["completed"]) or any(c["line"] in unfinished for c in data["children"]):
            unfinished.add(data["line"])
        if data["task"]:
            data["fullyCompleted"] = data["line"] not in unfinished
    return list(made.values())

"""Files as Bases sees them: fields, links and typed properties."""

import posixpath
from collections.abc import Callable
from typing import Any

from graph.queries.bases.values import BasesLink, Date, File, Mismatch, Tag, Value, as_number, read_date
from graph.queries.source import RowSource
from indexer import markdown
from indexer.paths import folder_of, is_markdown, name_of, normalise

_OF_PATH: dict[str, Callable[[str], Value]] = {
    "name": name_of,
    "path": str,
    "file": File,
    "folder": lambda path: folder_of(path) or "/",
    "fullname": posixpath.basename,
    "basename": lambda path: posixpath.splitext(posixpath.basename(path))[0],
    "ext": lambda path: posixpath.splitext(path)[1][1:].lower(),
}
FIELDS = frozenset(
    (*_OF_PATH, "size", "ctime", "mtime", "tags", "links", "embeds", "backlinks", "properties")
)


class Files:
    def __init__(self, source: RowSource) -> None:
        self.source = source
        types = source.settings("types.json").get("types")
        self._types = {name.lower(): kind for name, kind in types.items()} if isinstance(types, dict) else {}
        self._links: dict[tuple[str, bool], list[BasesLink]] = {}
        self._resolved: dict[tuple[str, str], str | None] = {}
        self._linking: dict[str, set[str]] = {}
        self._tagged: dict[str, set[str]] = {}
        self._rows: list[str] = []
        self._loaded = 0

    def expect(self, rows: list[str]) -> None:
        """These rows come next, so their properties are loaded together if several are asked for."""
        self._rows, self._loaded = rows, 0

    def _info(self, path: str) -> markdown.NoteInfo | None:
        if not is_markdown(path):
            return None
        self._loaded += 1
        if self._loaded == 20:
            self.source.infos(self._rows)
        return self.source.info(path)

    def link(self, target: str, origin: str, display: str = "") -> BasesLink:
        """`target` is a link's text, with or without its brackets."""
        if target.startswith(("[[", "![[")) and target.endswith("]]"):
            written = markdown.wikilink(target)
            target, display = written.target, display or written.display
        name = normalise(target.partition("#")[0].strip())
        key = (name, folder_of(origin) if name else origin)
        if key not in self._resolved:
            self._resolved[key] = self.source.resolve(name, origin) if target else None
        return BasesLink(target, display, self._resolved[key])

    def file(self, value: Value, origin: str) -> File | None:
        if isinstance(value, str):
            value = File(value) if self.source.has(value) else self.link(value, origin)
        if value is not None and not isinstance(value, BasesLink | File):
            raise Mismatch("a file, a link or a path is needed")
        return File(value.path) if value and value.path and self.source.has(value.path) else None

    def keys(self, path: str) -> dict[str, Any]:
        info = self._info(path)
        return info.properties if info else {}

    def property(self, path: str, name: str) -> Value:
        written, lower = self.keys(path), name.lower()
        if name not in written:
            name = next((key for key in written if key.lower() == lower), name)
        value = written.get(name)
        if value is None:
            return None
        kind = self._types.get(lower, lower if lower in ("tags", "aliases") else "")
        if kind in ("multitext", "tags", "aliases") and not isinstance(value, list):
            value = [value]
        return self._typed(value, kind, path)

    def _typed(self, value: Any, kind: str, path: str) -> Value:
        if isinstance(value, str):
            if value.startswith("[[") and markdown.whole_link(value):
                return self.link(value, path)
            if kind == "tags":
                return Tag(value)
            if kind == "number" and (number := as_number(value)) is not None:
                return number
            return value if kind in ("text", "multitext", "aliases") else read_date(value) or value
        if isinstance(value, list):
            return [self._typed(member, kind, path) for member in value]
        if isinstance(value, dict):
            return {key: self._typed(member, "", path) for key, member in value.items()}
        return float(value) if type(value) is int else value

    def tags(self, path: str) -> list[str]:
        info = self._info(path)
        return info.tags if info else []

    def has_tag(self, path: str, tag: str) -> bool:
        if tag not in self._tagged:
            self._tagged[tag] = set(self.source.among(None).tagged(tag.lstrip("#")))
        return path in self._tagged[tag]

    def links(self, path: str, embeds: bool = False) -> list[BasesLink]:
        """Those of the properties, then of the text, then the embeds."""
        if (path, embeds) not in self._links:
            edges = self.source.outgoing(path) if is_markdown(path) else []
            self._links[path, embeds] = [
                BasesLink(
                    link.target,
                    link.display or link.target.replace("#", " > ").removeprefix(" > "),
                    target,
                )
                for _, target, link in sorted(edges, key=lambda edge: edge.link.kind == "embed")
                if link.kind == "embed" or not embeds
            ]
        return self._links[path, embeds]

    def has_link(self, path: str, other: Value) -> bool:
        if isinstance(other, str):
            other = self.link(other, path)
        if not isinstance(other, BasesLink | File):
            return False
        if other.path:
            if other.path not in self._linking:
                self._linking[other.path] = self.source.linking(other.path)
            return path in self._linking[other.path] and is_markdown(path)
        name = other.target.partition("#")[0] if isinstance(other, BasesLink) else ""
        return any(link.target.partition("#")[0] == name for link in self.links(path))

    def field(self, path: str, name: str) -> Value:
        if name in _OF_PATH:
            return _OF_PATH[name](path)
        match name:
            case "size":
                return float(self.source.facts(path).size)
            case "ctime":
                return Date(self.source.facts(path).created)
            case "mtime":
                return Date(self.source.facts(path).modified)
            case "tags":
                return [Tag(f"#{tag}") for tag in self.tags(path)]
            case "links" | "embeds":
                return self.links(path, name == "embeds")
            case "backlinks":
                return [BasesLink(other, name_of(other), other) for other in self.source.backlinks(path)]
            case "properties":
                return {key: self.property(path, key) for key in self.keys(path)}
        raise Mismatch(f'Cannot find "{name}" on type File')

import os
import re
from collections.abc import Callable, Iterable, Iterator, Set
from functools import cache, cached_property
from typing import TYPE_CHECKING

from indexer.paths import folder_of, for_system, link_key, name_of
from lint.context import Context
from lint.findings import Fault
from lint.queries import UsedName, parsed_queries
from lint.rule import rule
from lint.spellings import Spellings

if TYPE_CHECKING:
    from graph.queries import NameKind, NameSpan


@rule("invalid-query", "queries", "warning")
def invalid_query(context: Context) -> Iterator[Fault]:
    """A Bases, Dataview or Tasks query does not parse.

    Obsidian shows an error in its place. What may run there though vault-kit does not support it, such as
    JavaScript, is not reported. Nor is a query with a template's placeholder, or inline code that starts with
    `=` and reads no note's field.
    """
    for query, _, error in parsed_queries(context):
        if error:
            reason, line, column = error
            yield Fault(query.path, line, column, reason, cause=reason)


@rule("unknown-query-name", "queries", "warning")
def unknown_query_name(context: Context) -> Iterator[Fault]:
    """A query names a folder, tag, note or property that does not exist.

    Its result is then empty or short, with no error. A missing folder is a warning, and so is a near miss of
    a name that exists. A tag, note or property that is simply not in use yet is information. A name that the
    query only excludes is reported, as information, if it is a near miss. Notes in the templates folder are
    not checked, and a note that is linked to counts even if it is not written.
    """
    known = _Known(context)
    told: set[tuple[object, ...]] = set()
    for query, names, _ in parsed_queries(context):
        if query.form != "file" and context.roles.is_template(query.path):
            continue
        for used in known.missing(names, query.path):
            if (key := (query.path, *used[:3])) in told:
                continue
            told.add(key)
            near = known.nearest(used.kind, used.name)
            if near or not used.excluded:
                is_grave = (near or used.kind == "folder") and not used.excluded
                place, message = (query.path, used.line, used.column), _message(used, near)
                yield Fault(*place, message, cause=used.name.lower(), severity=None if is_grave else "info")


def unknown_names(
    context: Context, names: Iterable["NameSpan"], host: str, unnamed: Callable[[], Set[str]]
) -> list[str]:
    """What the rule would say of one query's names, for a query that is run.

    No name is suggested that only the `unnamed` files have.
    """
    known = _Known(context, unnamed)
    used = [UsedName(one.kind, one.name, one.excluded, one.partial, 0, 0) for one in names]
    missing = {one: known.nearest(one.kind, one.name) for one in known.missing(used, host)}
    return [_message(one, near) for one, near in missing.items() if near or not one.excluded]


def _message(used: UsedName, near: str) -> str:
    words = _PARTS if used.partial else _MISSING
    return words[used.kind].format(used.name) + f"; did you mean '{near}'?" * bool(near)


_MISSING = {
    "folder": "there is no folder '{}'",
    "tag": "no note has the tag '{}'",
    "note": "there is no note '{}'",
    "property": "no note has the property '{}'",
}
_PARTS = dict.fromkeys(_MISSING, "no path includes '{}'") | {"tag": "no tag includes '{}'"}


class _Known:
    def __init__(self, context: Context, unnamed: Callable[[], Set[str]] = frozenset) -> None:
        self._context, self._unnamed = context, cache(unnamed)
        self._has_property = cache(self._find_property)
        self.nearest = cache(self._nearest)

    def missing(self, names: list[UsedName], source: str) -> list[UsedName]:
        missing = [used for used in names if not self.has(used, source)]
        sources = [used for used in names if used.kind != "property" and not used.excluded]
        # With no rows, no property can be there.
        return sources if sources and all(used in missing for used in sources) else missing

    def has(self, used: UsedName, source: str) -> bool:
        context, name = self._context, used.name
        if used.kind == "property":
            return self._has_property(name)
        if used.partial:
            wholes = context.catalog.tags() if used.kind == "tag" else self._paths
            return any(name.lower() in whole for whole in wholes)
        if used.kind == "tag":
            return bool(context.catalog.tagged(name))
        if used.kind == "note":
            linking = {path for path, _ in context.catalog.links_named(link_key(name))}
            return bool(context.graph.resolve(name, source) or linking - {source})
        # An empty folder, or one that is never read, is on the disk alone.
        name = name.strip("/")
        is_there = not name or name in context.folders or context.graph.resolve(f"/{name}")
        if is_there or ".." in re.split(r"[/\\]", name):  # what lies around the vault is not looked at
            return bool(is_there)
        return os.path.isdir(os.path.join(context.rows.root, for_system(name)))

    def _find_property(self, name: str) -> bool:
        infos = self._context.infos
        holders = self._context.catalog.may_have_property(name)
        return any(name in infos[p].properties for p in holders if p in infos) or _plain(name) in self._keys

    @cached_property
    def _keys(self) -> dict[str, str]:
        return self._keys_without(frozenset())

    def _keys_without(self, paths: Set[str]) -> dict[str, str]:
        infos, fields = self._context.infos, self._context.catalog.fields()
        keys = {key for path in infos.keys() - paths for key in infos[path].properties}
        keys |= {field.key for path in fields.keys() - paths for field in fields[path]}
        return {_plain(key): key for key in sorted(keys)}

    @cached_property
    def _paths(self) -> list[str]:
        return [path.lower() for path in self._context.graph.paths()]

    def _nearest(self, kind: "NameKind", name: str) -> str:
        catalog, unnamed = self._context.catalog, self._unnamed()
        if kind == "folder":
            name, folders = name.strip("/"), self._context.folders
            if unnamed:
                holding = {f"{folder_of(path)}/" for path in catalog.paths() if path not in unnamed}
                folders = {one for one in folders if any(held.startswith(f"{one}/") for held in holding)}

            def only_one_called(last: str) -> str:
                found = [folder for folder in folders if name_of(folder).lower() == last.lower()]
                return found[0] if len(found) == 1 else ""

            return (
                only_one_called(name_of(name))
                or Spellings(folders).nearest(name)
                or only_one_called(Spellings(map(name_of, folders)).nearest(name_of(name)) or "")
            )
        if kind == "note":
            # Only names that start alike can be near, and a vault has thousands.
            name = name_of(name)
            notes = (name_of(path) for path in self._context.infos if path not in unnamed)
            names = (other for other in notes if other[:1].lower() in name[:2].lower())
            return Spellings(names).nearest(name) or ""
        if kind == "property":
            keys = self._keys_without(unnamed) if unnamed else self._keys
            return Spellings(keys.values()).nearest(name) or ""
        tags = (tag for tag in catalog.tags() if not unnamed or not set(catalog.tagged(tag)) <= unnamed)
        return Spellings(tags).nearest(name) or ""


def _plain(key: str) -> str:
    """As Dataview lets a query spell it: `**Due Date**` is `due-date`."""
    return re.sub(r"[^\w-]", "", "-".join(key.lower().split())) or key

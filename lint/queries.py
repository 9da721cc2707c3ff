"""What lint knows of Bases, Dataview and Tasks queries: their faults and names, and the notes they list."""

import marshal
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from graph.queries import Query, QueryFailure, may_hold_query, queries_in
from indexer.errors import UnreadableError
from indexer.files import digest_of
from indexer.markdown import Note
from indexer.paths import is_markdown
from lint.context import Context, has_placeholder

if TYPE_CHECKING:
    from graph.queries import NameKind

_SECONDS = 2.0  # for one query; a slower one lists nothing
_READINGS = "query-readings-2"  # raise it when an engine's grammar or names change


class UsedName(NamedTuple):
    kind: "NameKind"
    name: str
    excluded: bool
    partial: bool  # it need only be part of a path or a tag
    line: int
    column: int


class CheckedQuery(NamedTuple):
    query: Query
    names: list[UsedName]
    error: tuple[str, int, int] | None  # why it does not parse, with the line and column


def parsed_queries(context: Context) -> Iterator[CheckedQuery]:
    """The queries of the notes and bases to check, but for templates, evidence and what is not supported."""
    queries = [query for query in _queries(context, context.notes) if query.form != "embed"]
    queries += [query for query in _bases(context) if context.is_wanted(query.path)]
    queries = [
        query
        for query in queries
        if not (context.roles.is_evidence(query.path) or query.may_be_plain_code or query.is_javascript)
        if query.text.strip() and not _is_unfilled(context, query)
    ]
    keys = [digest_of(marshal.dumps((q.language, q.form, q.text), 2)) for q in queries]
    known = context.derived.get_many(_READINGS, keys) if keys else {}
    new = {key: query for key, query in zip(keys, queries, strict=True) if key not in known}
    if parsed := {key: marshal.dumps(_parsed(query)) for key, query in new.items()}:
        context.derived.put_many(_READINGS, parsed)
    for key, query in zip(keys, queries, strict=True):
        names, error = marshal.loads(parsed.get(key) or known[key])
        used = [UsedName._make((*name, *query.place(start))) for *name, start in names]
        yield CheckedQuery(query, used, error and (error[0], *query.place(error[1])))


def _is_unfilled(context: Context, query: Query) -> bool:
    """Tasks fills in `{{query.file.path}}` itself."""
    is_own = (
        query.language == "tasks" and not context.roles.is_template(query.path) and "<%" not in query.text
    )
    return has_placeholder(query.text) and not is_own


def _parsed(query: Query) -> tuple[list[Any], tuple[str, int] | None]:
    from graph.queries import names_in

    try:
        return [
            (name.kind, name.name, name.excluded, name.partial, name.start) for name in names_in(query)
        ], None
    except QueryFailure as failure:
        return [], (failure.reason, failure.offset) if failure.kind == "syntax" else None


def _queries(context: Context, paths: Collection[str]) -> list[Query]:
    def stored(note: Note) -> list[tuple[Any, ...]]:
        return [tuple(query) for query in queries_in(note)]

    found = context.facts("queries-1", stored, filter(is_markdown, paths), may_hold_query)
    return [Query._make(query)._replace(path=path) for path, each in found.items() for query in each]


def _bases(context: Context) -> Iterator[Query]:
    for path in context.bases:
        with suppress(OSError, UnreadableError):
            if not context.is_hidden(path):
                yield Query("bases", context.rows.read(path) or "", "file", path)


def listed_by_queries(context: Context, paths: Collection[str]) -> set[str]:
    """Those of these notes that a base or another note's query lists, unless it lists most of the vault."""
    if not paths:
        return set()
    queries = [
        query
        for query in [*_queries(context, context.infos), *_bases(context)]
        if query.form != "inline" and not query.is_javascript
        if query.form == "file" or not context.roles.is_template(query.path)
    ]
    if not queries:
        return set()
    # Any edit may change what any query lists, so the answer holds for one state of the vault and one day.
    facts = [(path, info.digest) for path, info in context.infos.items()], list(map(tuple, queries))
    state = digest_of(marshal.dumps((str(context.today), sorted(paths), *facts), 2))
    stored = context.derived.get_many("listed-1", ["last"]).get("last")
    if stored and (last := marshal.loads(stored))[0] == state:
        return set(last[1])
    listed = set(paths) - _unlisted(context, queries, set(paths))
    context.derived.put_many("listed-1", {"last": marshal.dumps((state, listed))})
    return listed


def _unlisted(context: Context, queries: list[Query], left: set[str]) -> set[str]:
    from graph.queries import listed_paths

    rows, most = context.rows, len(context.infos) / 2
    # Trying a query on a few notes costs little, and shows whether the whole of it is worth running.
    # What a query keeps of a group may depend on its other rows.
    few = rows.among(left)
    have_tasks = set(few.with_tasks())
    for query in queries:
        if query.language == "tasks" and have_tasks.isdisjoint(left):
            continue
        needs_all = len(left) > most / 2 or (query.language == "dataview" and "group" in query.text.lower())
        if needs_all or any(left & found for found in listed_paths(query, few, _SECONDS)):
            for found in listed_paths(query, rows, _SECONDS):
                if len(found & context.infos.keys()) <= most:
                    left -= found - {query.path}
        if not left:
            break
    return left

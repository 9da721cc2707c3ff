"""Run a Dataview query: its source, its clauses in the order written, and then its head."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import NamedTuple

from graph.queries.dataview.dates import local
from graph.queries.dataview.expressions import Row, compiled
from graph.queries.dataview.operators import Environment
from graph.queries.dataview.sources import chosen_paths, source_rows
from graph.queries.dataview.spans import expression_names, query_names
from graph.queries.dataview.syntax import (
    Clause,
    Column,
    ParsedQuery,
    load_parser,
    parse_expression,
    parse_query,
)
from graph.queries.dataview.values import Layered, Value, is_true, order, type_of
from graph.queries.engines import NameSpan
from graph.queries.errors import QueryFailure
from graph.queries.javascript import as_index
from graph.queries.limits import check_depth, check_rows
from graph.queries.results import Cell, DurationCell, LinkCell, Result, RowGroup, Shown, TaskCell
from graph.queries.source import RowSource
from indexer.paths import is_markdown


class _Entry(NamedTuple):
    id: Value  # a page's link, a task, or a group's key
    data: Row
    path: str = ""
    members: list["_Entry"] | None = None  # of a group


def run(text: str, source: RowSource, view: str = "") -> Result:
    load_parser(source.cache_folder)
    query, context = parse_query(text), Environment(source)
    with _within_limits():
        entries = _first_entries(query, context)
        groupings: list[str] = []
        for clause in query.clauses:
            name = clause.columns[0].title(text)
            entries = _after(clause, name, entries, context)
            if clause.keyword == "GROUP":
                groupings.append(name)
            elif clause.keyword == "FLATTEN" and groupings[-1:] == [name]:
                groupings.pop()
        if query.type == "task":
            return _tasks(entries, context)
        found = _evaluated(query.columns, entries, context)
        if query.type == "calendar":
            found = _dated(found, query.columns[0])
        with_id = query.with_id or (query.type == "list" and not query.columns)
        rows = [_cell([entry.id] * with_id + values, context) for entry, values in found]
        titles = [(groupings or [context.style.tableIdColumnName])[-1]] * with_id
        titles += [column.title(text) for column in query.columns]
        paths = _paths([entry for entry, _ in found])
        return Result(query.type, titles if query.type == "table" else [], rows, paths=paths)


def evaluate(text: str, source: RowSource) -> Shown:
    load_parser(source.cache_folder)
    context = Environment(source)
    with _within_limits():
        value = compiled(parse_expression(text), context)({})
        return Shown(_cell(value, context), context.text(value))


def names(text: str, expression: bool = False) -> list[NameSpan]:
    return (
        list(expression_names(parse_expression(text), text))
        if expression
        else query_names(parse_query(text), text)
    )


def views(text: str) -> list[str]:
    return []


@contextmanager
def _within_limits() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise QueryFailure("the query calls or nests too deeply", 0, "limit") from None
    except (ValueError, ArithmeticError, OSError) as error:  # such as a date that the system cannot place
        raise QueryFailure(f"a value is out of range: {error}", 0, "failed") from None


def _first_entries(query: ParsedQuery, context: Environment) -> list[_Entry]:
    pages, notes = context.pages, set(context.source.note_paths())
    paths = [path for path in chosen_paths(query.source, context) if path in notes or not is_markdown(path)]
    if query.type != "task":
        pages.coming = paths
        return [_Entry(*row, path) for path in paths for row in source_rows(path, context)]
    pages.coming = paths = [path for path in paths if path in pages.with_tasks]
    return [
        _Entry(task, Layered(task, page), page.path)  # a task inherits its note's fields
        for page in map(pages.page, paths)
        for task in page["file"]["tasks"]
    ]


def _evaluated(
    columns: list[Column], entries: list[_Entry], context: Environment
) -> list[tuple[_Entry, list[Value]]]:
    """As in Dataview, a row that fails is left out, and the query fails only if every row does."""
    parts = [compiled(column.node, context) for column in columns]
    only = parts[0] if len(parts) == 1 else None
    found, first = [], None
    for entry in entries:
        context.budget.step()
        try:
            found.append((entry, [only(entry.data)] if only else [part(entry.data) for part in parts]))
        except QueryFailure as failure:
            if failure.kind != "failed":
                raise
            first = first or failure
    if first and not found:
        raise first
    return found


def _after(clause: Clause, name: str, entries: list[_Entry], context: Environment) -> list[_Entry]:
    start = clause.columns[0].node.start
    if clause.keyword == "LIMIT":
        count = compiled(clause.columns[0].node, context)({})
        if type_of(count) != "number":
            raise QueryFailure(
                f"LIMIT takes a number, not a value of the type {type_of(count)}", start, "failed"
            )
        return entries[: as_index(count)]
    found = _evaluated(clause.columns, entries, context)
    if clause.keyword == "WHERE":
        return [entry for entry, (value,) in found if is_true(value)]
    made: list[_Entry] = []
    if clause.keyword == "FLATTEN":
        for entry, (value,) in found:
            members = value if type(value) is list else [value]
            check_rows(len(made) + len(members), start)
            made += [_Entry(entry.id, Layered({name: one}, entry.data), *entry[2:]) for one in members]
        return made
    keyed = [(list(map(order, values)), entry, values[0]) for entry, values in found]
    for place, column in reversed(list(enumerate(clause.columns))):
        keyed.sort(key=lambda row: row[0][place], reverse=column.descending)
    if clause.keyword == "SORT":
        return [entry for _, entry, _ in keyed]
    for _, same in groupby(keyed, lambda row: row[0]):
        rows = list(same)
        key, members = rows[0][2], [entry for _, entry, _ in rows]
        made.append(_Entry(key, {"key": key, "rows": [one.data for one in members], name: key}, "", members))
    return made


def _dated(found: list[tuple[_Entry, list[Value]]], column: Column) -> list[tuple[_Entry, list[Value]]]:
    for entry, (value,) in found:
        if type_of(value) not in ("date", "null"):
            reason = f"CALENDAR takes dates, but {entry.path or 'a group'} has a {type_of(value)}"
            raise QueryFailure(reason, column.node.start, "failed")
    return [(entry, values) for entry, values in found if values[0] is not None]


def _grouped(entries: list[_Entry], keys: list[Value]) -> Iterator[tuple[list[Value], list[_Entry]]]:
    """The rows that are no groups, under the keys of the groups that hold them."""
    if entries and entries[0].members is None:
        yield keys, entries
    for entry in entries:
        yield from _grouped(entry.members, [*keys, entry.id]) if entry.members else ()


def _paths(entries: list[_Entry]) -> list[str]:
    return list(dict.fromkeys(entry.path for _, members in _grouped(entries, []) for entry in members))


def _tasks(entries: list[_Entry], context: Environment) -> Result:
    """Each task comes with the items under it, but for those that are rows themselves."""
    groups = []
    for keys, members in _grouped(entries, []):
        listed = {id(entry.id) for entry in members}
        rows = [[_task(entry.id, listed, entry.data.get("visual"))] for entry in members]
        groups.append(RowGroup(_cell(keys, context), rows))
    rows = [row for group in groups for row in group.rows]
    return Result("task", [], rows, [group for group in groups if group.keys], paths=_paths(entries))


def _task(item: Row, listed: set[int], text: Value = None) -> TaskCell:
    children = [_task(child, listed) for child in item["children"] if id(child) not in listed]
    status = item["status"] if item["task"] else None
    return TaskCell(
        item["path"], item["line"] + 1, text if type(text) is str else item["text"], status, children
    )


def _cell(value: Value, context: Environment, depth: int = 0) -> Cell:
    match type_of(value):
        case "link":
            path, resolved = value.file or value.path, value.file is not None
            return LinkCell(path, value.display or "", value.anchor, value.embed, resolved)
        case "date":
            return local(value)
        case "duration":
            return DurationCell(value.milliseconds / 1000, value.text())
        case "widget" | "function":
            return context.text(value)
        case "array" | "object" as kind:
            check_depth(depth)
            context.budget.step()
            if kind == "array":
                return [_cell(member, context, depth + 1) for member in value]
            return {key: _cell(value[key], context, depth + 1) for key in value}
    return value

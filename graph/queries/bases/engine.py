"""Runs a view of a base: filters, sort, limit, groups and summaries."""

from collections.abc import Callable
from typing import Any

from graph.queries.bases import values
from graph.queries.bases.document import Base, Junction, Ordering, View, Written, read_base, split_id
from graph.queries.bases.evaluator import Evaluator
from graph.queries.bases.functions import operate
from graph.queries.bases.spans import base_names, expression_names
from graph.queries.bases.trees import Expression, stored_trees
from graph.queries.bases.values import Date, Value, cell_of, is_empty
from graph.queries.engines import NameSpan
from graph.queries.errors import QueryFailure
from graph.queries.limits import check_rows
from graph.queries.results import Cell, LinkCell, Result, RowGroup, Shown
from graph.queries.source import RowSource

_FILE_TITLES = {
    "ctime": "created time",
    "mtime": "modified time",
    "ext": "file extension",
    "folder": "folder",
}


def _extreme(choose: Callable[..., Any], column: list[Value], kind: type) -> Value:
    return choose((value for value in column if type(value) is kind), key=values.sort_key, default=None)


def _range(column: list[Value]) -> Value:
    kind = float if any(type(value) is float for value in column) else Date
    return operate("-", _extreme(max, column, kind), _extreme(min, column, kind))


# A summary is an expression over `values`, or a function of them.
_SUMMARIES: dict[str, str | Callable[[list[Value]], Value]] = {
    "average": "values.mean()",
    **{name: f"values.{name}()" for name in ("min", "max", "sum", "median", "stddev")},
    "range": _range,
    "earliest": lambda column: _extreme(min, column, Date),
    "latest": lambda column: _extreme(max, column, Date),
    "checked": lambda column: sum(1.0 for value in column if value is True) + 0.0,
    "unchecked": lambda column: sum(1.0 for value in column if value is False) + 0.0,
    "empty": lambda column: float(sum(map(is_empty, column))),
    "filled": lambda column: float(len(column) - sum(map(is_empty, column))),
    "unique": lambda column: float(len(set(map(values.identity, column)) - {None})),
}


def run(text: str, source: RowSource, view: str = "") -> Result:
    base = read_base(text)
    for match in (str, str.lower):
        for candidate in base.views:
            if not view or match(candidate.name) == match(view):
                with stored_trees(text, source.derived) as trees:
                    return _Table(base, candidate, source, trees).result()
    known = ", ".join(one.name for one in base.views if one.name) or "none with a name"
    raise QueryFailure(f"the base has no view '{view}'; it has {known}", 0, "failed")


def evaluate(text: str, source: RowSource) -> Shown:
    evaluator, expression = Evaluator(source, {}), Written(text, text)
    evaluator.check(expression)
    value = evaluator.value(expression, source.host)
    return Shown(cell_of(value), values.text(value))


def names(text: str, expression: bool = False) -> list[NameSpan]:
    return expression_names(Written(text, text)) if expression else base_names(read_base(text))


def views(text: str) -> list[str]:
    return [view.name for view in read_base(text).views]


class _Table:
    def __init__(self, base: Base, view: View, source: RowSource, trees: dict[str, Expression]) -> None:
        self._base, self._view, self._source = base, view, source
        self._evaluator = Evaluator(source, base.formulas, trees)
        self._failures: dict[str, dict[str, QueryFailure]] = {}  # by column, then by file
        self._titles = {split_id(name): title for name, title in base.titles.items() if title}

    def result(self) -> Result:
        view, filters = self._view, Junction("and", [self._base.filters, self._view.filters])
        orderings = [*filter(None, [view.group]), *view.sort]
        self._check(filters)
        for name in (*view.columns, *view.summaries):
            self._evaluator.check_id(*split_id(name), name.start)
        # The app keeps the sort of a formula that was deleted, and it orders nothing.
        orderings = [one for one in orderings if one is view.group or not self._is_stale(one.property)]
        for ordering in orderings:
            self._evaluator.check_id(*split_id(ordering.property), ordering.property.start)
        paths = self._rows(filters)
        self._evaluator.files.expect(paths)
        paths.sort(key=lambda path: values.sort_key(self._value("file.name", path)))
        for ordering in reversed(orderings):
            if ordering is not view.group:
                paths = self._sorted(paths, ordering)
        paths = paths[: view.limit]
        grouped: dict[Any, list[str]] = {}
        if view.group:
            for path in self._sorted(paths, view.group):
                grouped.setdefault(values.identity(self._value(view.group.property, path)), []).append(path)
            paths = [path for members in grouped.values() for path in members]
        rows = {path: [self._cell(name, path) for name in view.columns] for path in paths}
        groups = [
            RowGroup(
                [self._cell(view.group.property, members[0])],
                [rows[path] for path in members],
                self._summaries(members),
            )
            for members in grouped.values()
            if view.group
        ]
        columns, named = list(map(self._title, view.columns)), [one.name for one in self._base.views]
        return Result(
            "table", columns, list(rows.values()), groups, self._summaries(paths), view.name, named, paths
        )

    def _is_stale(self, name: str) -> bool:
        kind, rest = split_id(name)
        return kind == "formula" and rest not in self._base.formulas

    def _check(self, part: Junction | Written) -> None:
        if isinstance(part, Written):
            self._evaluator.check(part)
        else:
            for inner in part.parts:
                self._check(inner)

    def _rows(self, filters: Junction) -> list[str]:
        """A file whose filter fails is left out. If that leaves none, the failure is the answer."""
        failures: dict[str, QueryFailure] = {}
        paths = self._passing(filters, self._source.files(), failures)
        if failures and not paths:
            path, failure = next(iter(failures.items()))
            raise QueryFailure(f"{failure.reason}, for {path}", failure.offset, "failed")
        check_rows(len(paths))
        return list(paths)

    def _passing(
        self, part: Junction | Written, paths: list[str], failures: dict[str, QueryFailure]
    ) -> list[str]:
        """One filter at a time, so that each loads only what is left of the vault."""
        if isinstance(part, Written):
            self._evaluator.files.expect(paths)
            passed = []
            for path in paths:
                try:
                    if values.is_true(self._evaluator.value(part, path)):
                        passed.append(path)
                except QueryFailure as failure:
                    if failure.kind == "limit":
                        raise
                    failures.setdefault(path, failure)
            return passed
        if part.word == "and":
            for inner in part.parts:
                paths = self._passing(inner, paths, failures)
            return paths
        rest = paths
        failed: dict[str, QueryFailure] = {}
        for inner in part.parts:
            held = set(self._passing(inner, rest, failed))
            rest = [path for path in rest if path not in held]
        failures.update(failed)
        if part.word == "not":
            return [path for path in rest if path not in failed]
        unmatched = set(rest)
        return [path for path in paths if path not in unmatched]

    def _value(self, name: str, path: str) -> Value:
        try:
            return self._evaluator.column(name, path)
        except QueryFailure as failure:
            if failure.kind == "limit":
                raise
            self._failures.setdefault(name, {})[path] = failure
            return None

    def _cell(self, name: str, path: str) -> Cell:
        self._source.budget.step()
        if name == "file.name":
            return LinkCell(path)
        value = self._value(name, path)
        failure = self._failures.get(name, {}).get(path)
        return Shown({"error": failure.reason}, f"Error: {failure.reason}") if failure else cell_of(value)

    def _sorted(self, paths: list[str], ordering: Ordering) -> list[str]:
        """Empty values come last in either direction."""
        column = {path: self._value(ordering.property, path) for path in paths}
        filled = [path for path in paths if not is_empty(column[path])]
        filled.sort(key=lambda path: values.sort_key(column[path]), reverse=ordering.descending)
        return filled + [path for path in paths if is_empty(column[path])]

    def _title(self, name: str) -> str:
        kind, rest = split_id(name)
        usual = _FILE_TITLES.get(rest, f"file {rest}") if kind == "file" else rest
        return str(self._titles.get((kind, rest), usual))

    def _summaries(self, paths: list[str]) -> list[tuple[str, str, Cell]]:
        made = []
        for name, summary in self._view.summaries.items():
            column = [self._value(name, path) for path in paths]
            how = self._base.summaries.get(summary) or _SUMMARIES.get(summary.lower())
            if how is None:
                raise QueryFailure(f"the base has no summary '{summary}'", summary.start, "failed")
            if isinstance(how, str):
                expression = how if isinstance(how, Written) else Written(how, how)
                self._evaluator.check(expression)
                value = self._evaluator.value(expression, self._source.host, {"values": column})
            else:
                value = how(column)
            made.append((self._title(name), str(summary), cell_of(value)))
        return made

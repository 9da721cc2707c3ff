"""Runs a Tasks block: filters, then sorting, the limit, groups and their limit."""

import datetime
import re
from collections.abc import Iterator

from graph.queries.engines import NameSpan
from graph.queries.errors import QueryFailure
from graph.queries.limits import Budget, check_depth, check_rows
from graph.queries.results import Result, RowGroup, Shown, TaskCell
from graph.queries.source import RowSource
from graph.queries.tasks.fields import GROUPS, SORTS, USUAL_ORDER, Grouper, Key, TaskRow, by_tag, tasks_of
from graph.queries.tasks.filters import Filters, Test
from graph.queries.tasks.statements import BY_FUNCTION, PRESET, Expander, Statement, statements_of

# These change how the plugin draws its results, and never which tasks match.
_LAYOUT = (
    r"(?i)(?:short|full)\b.*|explain|ignore global query|view list|(?:hide|show) +(?:backlinks?|depends on|id"
    r"|(?:cancelled|created|done|due|scheduled|start) date|(?:edit|postpone) button|on completion|priority"
    r"|recurrence rule|tags|(?:task|group) count|toolbar|tree|urgency|nested backlink).*"
)


class _Plan:
    def __init__(self, filters: Filters) -> None:
        self._filters = filters
        self.tests: list[Test] = []
        self.sorts: list[tuple[Key, bool]] = []  # each with whether it is reversed
        self.groupers: list[tuple[Grouper, bool]] = []
        self.limit: int | None = None
        self.group_limit: int | None = None

    def add(self, statement: Statement) -> None:
        text = statement.text
        if match := re.fullmatch(r"(?i)limit +(groups +)?(?:to +)?([0-9]{1,18})(?: +tasks?)?", text):
            if match[1]:
                self.group_limit = int(match[2])
            else:
                self.limit = int(match[2])
        elif not re.match(BY_FUNCTION, text) and (
            match := re.match(r"(?i)(sort|group|view columns) by +(\S+)", text)
        ):
            self._arrange(statement, match)
        elif not re.fullmatch(_LAYOUT, text):
            self.tests.append(self._filters.read(statement))

    def _arrange(self, statement: Statement, match: re.Match[str]) -> None:
        verb, field, rest = match[1].lower(), match[2].lower(), statement.text[match.end() :].lower().split()
        if field not in (known := SORTS if verb == "sort" else GROUPS):
            raise statement.failure(f"tasks {verb} by one of {', '.join(sorted(known))}", match.start(2))
        place = rest.pop() if field == "tag" and rest and re.fullmatch("[0-9]{1,9}", rest[-1]) else ""
        if rest not in ([], ["reverse"]):
            raise statement.failure(f"only `reverse` can follow `{match[0]}`", match.end() + 1)
        check_depth(len(self.sorts) + len(self.groupers), statement.offsets[0])
        if verb == "sort":
            self.sorts.append((by_tag(int(place)) if place else SORTS[field], bool(rest)))
        else:  # columns are the outermost groups
            self.groupers.insert(len(self.groupers) if verb == "group" else 0, (GROUPS[field], bool(rest)))


def run(text: str, source: RowSource, view: str = "") -> Result:
    plan = _Plan(Filters(source.now.date(), source.budget))
    for statement in Expander(source).instructions(text):
        plan.add(statement)
    tasks = []
    for task in tasks_of(source):
        source.budget.step()
        if all(test(task) for test in plan.tests):
            tasks.append(task)
    check_rows(len(tasks))
    for key, is_reversed in reversed([*plan.sorts, *((SORTS[name], False) for name in USUAL_ORDER)]):
        tasks.sort(key=key, reverse=is_reversed)
    tasks = tasks[: plan.limit]
    groups, shown, count = [], {}, 0
    for keys, members in _grouped(tasks, plan.groupers, source.budget):
        members = members[: plan.group_limit] if keys else members
        check_rows(count := count + len(members))
        cells = {task[:2]: TaskCell(*task[:2], task.line.text, task.line.status.symbol) for task in members}
        shown.update(cells)  # a task with two tags is in two groups, and is one row
        groups += [RowGroup(keys, [[cell] for cell in cells.values()])] if keys and members else []
    paths = list(dict.fromkeys(path for path, _ in shown))
    return Result("task", [], [[cell] for cell in shown.values()], groups, paths=paths)


def _grouped(
    tasks: list[TaskRow], groupers: list[tuple[Grouper, bool]], budget: Budget
) -> Iterator[tuple[list[str], list[TaskRow]]]:
    if not groupers:
        yield [], tasks
        return
    grouper, is_reversed = groupers[0]
    ranks, members = {}, dict[str, list[TaskRow]]()
    for task in tasks:
        budget.step()
        for rank, heading in grouper(task):
            ranks[heading] = rank
            members.setdefault(heading, []).append(task)
    for heading in sorted(ranks, key=ranks.__getitem__, reverse=is_reversed):
        for inner, found in _grouped(members[heading], groupers[1:], budget):
            yield [heading, *inner], found


def evaluate(text: str, source: RowSource) -> Shown:
    raise QueryFailure("Tasks has no expressions but JavaScript, which is not run", kind="unsupported")


def names(text: str, expression: bool = False) -> list[NameSpan]:
    """Lines that are not run, or that depend on the note or the settings, are passed over."""
    filters = Filters(datetime.date(2000, 1, 1), Budget())
    plan, found = _Plan(filters), []
    for statement in statements_of(text):
        for match in re.finditer(r"""\bquery\.file\.(?:hasP|p)roperty\((['"])([^'"]+)\1\)""", statement.text):
            first, last = statement.offsets[match.start(2)], statement.offsets[match.end(2) - 1]
            found.append(NameSpan("property", match[2], first, last + 1, "hasP" in match[0]))
        if "{{" not in statement.text and not re.fullmatch(PRESET, statement.text):
            try:
                plan.add(statement)
            except QueryFailure as failure:
                if failure.kind != "unsupported":
                    raise
    return sorted(found + filters.names, key=lambda span: span.start)


def views(text: str) -> list[str]:
    return []

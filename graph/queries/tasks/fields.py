"""The tasks of a vault as the plugin sees them, and what they are sorted and grouped by."""

import datetime
import re
import zlib
from bisect import bisect_right
from collections.abc import Callable
from typing import Any, NamedTuple, get_args

from graph.queries.source import RowSource
from graph.queries.task_lines import (
    DATE_FIELDS,
    TASKS_SETTINGS,
    Priority,
    StatusType,
    TaskLine,
    read_task,
    task_statuses,
)
from indexer.language import format_moment, natural_key, parse_date, parse_moment
from indexer.paths import folder_of, is_inside, name_of, without_md

PRIORITIES: tuple[str, ...] = get_args(Priority)
STATUS_TYPES: tuple[str, ...] = get_args(StatusType)
PLACES: dict[str, Callable[[str], str]] = {
    "path": str,
    "folder": lambda path: f"{folder_of(path)}/",
    "root": lambda path: f"{folder_of(path).partition('/')[0]}/",
    "filename": lambda path: path.rpartition("/")[2],
}
_PRIORITY_SCORES = dict(zip(PRIORITIES, (9.0, 6.0, 3.9, 1.95, 0.0, -1.8), strict=True))


class TaskRow(NamedTuple):
    """A task as a Tasks query filters, sorts and groups it."""

    path: str
    number: int  # of its line
    heading: str  # the nearest above it
    is_nested: bool
    line: TaskLine
    urgency: float
    lot: int  # for `sort by random`; the same all day
    is_blocked: bool = False
    is_blocking: bool = False

    def dates(self, field: str) -> list[datetime.date]:
        names = ("start", "scheduled", "due") if field == "happens" else (field,)
        return [day for name in names if (day := getattr(self.line, name))]


def tasks_of(source: RowSource) -> list[TaskRow]:
    """Every task that has the global filter, in order of path and line."""
    if "tasks" not in source.kept:
        source.kept["tasks"] = _with_dependencies(sorted(_read(source), key=lambda task: task[:2]))
    found: list[TaskRow] = source.kept["tasks"]
    return found


def _read(source: RowSource) -> list[TaskRow]:
    settings, today = source.settings(TASKS_SETTINGS), source.now.date()
    statuses, marker = task_statuses(settings), str(settings.get("globalFilter") or "")
    tasks = []
    for note in source.notes(source.with_tasks(), links=False):
        if not note.tasks:
            continue
        lines, starts = note.lines(), [heading.line for heading in note.headings]
        implied = _date_in_name(note.path, settings)
        for task in note.tasks:
            if marker not in task.text:
                continue
            line = read_task(task.status, task.text, statuses)
            if marker:
                description = line.description.replace(marker, "", 1).strip()
                line = line._replace(
                    description=description, tags=[tag for tag in line.tags if tag != marker]
                )
            if implied and not (line.due or line.scheduled or line.start):
                line = line._replace(scheduled=implied)
            above = bisect_right(starts, task.line)
            heading = note.headings[above - 1].text if above else ""
            is_nested = bool(re.match(r"(?:[ \t>]*> ?+)?+[ \t]", lines[task.line - 1]))
            lot = zlib.crc32(f"{today} {line.description}".encode(errors="replace"))
            tasks.append(TaskRow(note.path, task.line, heading, is_nested, line, _urgency(line, today), lot))
    return tasks


def _date_in_name(path: str, settings: dict[str, Any]) -> datetime.date | None:
    """The scheduled date that a file's name gives its undated tasks, if the settings ask for that."""
    if not settings.get("useFilenameAsScheduledDate"):
        return None
    folders = settings.get("filenameAsDateFolders")
    if isinstance(folders, list) and folders and not any(is_inside(path, str(one)) for one in folders):
        return None
    own = parse_moment(name_of(path), str(settings.get("filenameAsScheduledDateFormat") or ""))
    usual = re.search(r"\d{4}-\d\d-\d\d|\d{8}", name_of(path))
    return parse_date(own or (usual and usual[0]))


def _urgency(line: TaskLine, today: datetime.date) -> float:
    score = _PRIORITY_SCORES[line.priority]
    if line.due:  # rises evenly from two weeks before to one week after
        score += 2.4 + 9.6 * (min(max((today - line.due).days, -14), 7) + 14) / 21
    score += 5 * bool(line.scheduled and line.scheduled <= today) - 3 * bool(
        line.start and line.start > today
    )
    return round(score, 6)


def _with_dependencies(tasks: list[TaskRow]) -> list[TaskRow]:
    waiting = [task.line for task in tasks if not task.line.status.is_done]
    open_ids, needed = {line.id for line in waiting}, {name for line in waiting for name in line.depends_on}
    return [
        task._replace(
            is_blocked=not open_ids.isdisjoint(task.line.depends_on), is_blocking=task.line.id in needed
        )
        if (task.line.id or task.line.depends_on) and not task.line.status.is_done
        else task
        for task in tasks
    ]


def _place(name: str) -> Callable[[TaskRow], list[str]]:
    return lambda task: [PLACES[name](task.path)]


# What `includes` and `regex matches` look in.
TEXTS: dict[str, Callable[[TaskRow], list[str]]] = {
    **{name: _place(name) for name in PLACES},
    "description": lambda task: [task.line.description],
    "heading": lambda task: [task.heading],
    "id": lambda task: [task.line.id],
    "recurrence": lambda task: [task.line.recurrence],
    "status.name": lambda task: [task.line.status.name],
    "tag": lambda task: task.line.tags,
    "tags": lambda task: task.line.tags,
}
Key = Callable[[TaskRow], Any]
Grouper = Callable[[TaskRow], list[tuple[Any, str]]]  # the groups of a task: each one's rank and heading


def _by_date(field: str) -> Key:
    """Dates that name no day come first, and missing ones last."""
    return lambda task: (
        (0,) if field in task.line.invalid_dates else (1, min(days)) if (days := task.dates(field)) else (2,)
    )


def _by_text(field: str) -> Key:
    return lambda task: natural_key(TEXTS[field](task)[0])


def by_tag(place: int) -> Key:
    return lambda task: (
        (0, natural_key(task.line.tags[place - 1])) if 0 < place <= len(task.line.tags) else (1,)
    )


def _as_read(description: str) -> str:
    """Without the marks of a link or of emphasis that it starts with."""
    return re.sub(r"^(?:\[\[(?:[^\]|]*\|)?|[\[*_=]+)", "", description)


SORTS: dict[str, Key] = {
    **{field: _by_date(field) for field in (*DATE_FIELDS, "happens")},
    **{field: _by_text(field) for field in ("path", "filename", "heading", "id", "status.name")},
    "description": lambda task: natural_key(_as_read(task.line.description)),
    "priority": lambda task: PRIORITIES.index(task.line.priority),
    "random": lambda task: task.lot,
    "recurring": lambda task: not task.line.recurrence,
    "status": lambda task: task.line.status.is_done,
    "status.type": lambda task: STATUS_TYPES.index(task.line.status.type),
    "tag": by_tag(1),
    "urgency": lambda task: -task.urgency,
}
USUAL_ORDER = ("status.type", "urgency", "due", "priority", "path")


def _date_groups(field: str) -> Grouper:
    def groups(task: TaskRow) -> list[tuple[Any, str]]:
        rank = SORTS[field](task)
        if rank[0] == 1:
            return [(rank, format_moment(rank[1], "YYYY-MM-DD dddd"))]
        return [(rank, f"{'No' if rank[0] else 'Invalid'} {field} date")]

    return groups


def _named(headings: Callable[[TaskRow], list[str]]) -> Grouper:
    return lambda task: [(natural_key(heading), heading) for heading in dict.fromkeys(headings(task))]


def _backlink(task: TaskRow) -> list[str]:
    name = name_of(task.path)
    return [f"{name} > {task.heading}" if task.heading not in ("", name) else name]


GROUPS: dict[str, Grouper] = {
    **{field: _date_groups(field) for field in (*DATE_FIELDS, "happens")},
    **{field: _named(TEXTS[field]) for field in ("folder", "root", "status.name")},
    "backlink": _named(_backlink),
    "filename": _named(lambda task: [name_of(task.path)]),
    "heading": _named(lambda task: [task.heading or "(No heading)"]),
    "id": _named(TEXTS["id"]),
    "path": _named(lambda task: [without_md(task.path)]),
    "priority": lambda task: [
        (SORTS["priority"](task), f"{task.line.priority.replace('none', 'normal').title()} priority")
    ],
    "recurrence": _named(lambda task: [task.line.recurrence or "None"]),
    "recurring": _named(lambda task: ["Recurring" if task.line.recurrence else "Not Recurring"]),
    "status": _named(lambda task: ["Done" if task.line.status.is_done else "Todo"]),
    "status.type": lambda task: [(SORTS["status.type"](task), task.line.status.type)],
    "tags": _named(lambda task: task.line.tags or ["(No tags)"]),
    "urgency": lambda task: [(-round(task.urgency, 2), f"{task.urgency:.2f}")],
}

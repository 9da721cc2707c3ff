"""What a query gives, in any language: values, their JSON and their text."""

import datetime
import math
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

from graph.queries.javascript import number_text
from indexer.paths import name_of

ResultType = Literal["table", "list", "task", "calendar"]
# None, bool, int, float, str, a naive local datetime, one of the four classes below, or a list or dict of
# these. An engine computes with values of its own, and turns them into these at the end.
Cell = Any


class LinkCell(NamedTuple):
    path: str  # the file that it reaches, else its target as written
    display: str = ""
    subpath: str = ""  # "Heading" or "^block"
    embed: bool = False
    resolved: bool = True

    def label(self) -> str:
        """What a reader sees of it."""
        name = name_of(self.path) if self.resolved else self.path
        return self.display or " > ".join(filter(None, (name, self.subpath)))


class DurationCell(NamedTuple):
    seconds: float
    text: str  # as the language prints it


class TaskCell(NamedTuple):
    path: str
    line: int  # from 1
    text: str  # what follows the checkbox
    status: str | None = " "  # None for a list item without a checkbox
    children: Sequence["TaskCell"] = ()  # shown indented under it


class Shown(NamedTuple):
    """A value with the text that its language prints for it."""

    value: Cell
    text: str


class RowGroup(NamedTuple):
    keys: list[Cell]  # one for each level of grouping, outermost first
    rows: list[list[Cell]]
    summaries: Sequence[tuple[str, str, Cell]] = ()


class Result(NamedTuple):
    """`rows` is what JSON and CSV hold. If there are `groups`, people are shown those, under headings.

    A list's row is one or two cells, a task's is one `TaskCell`, and a calendar's is a link and a date.
    """

    type: ResultType
    columns: list[str]  # empty, except for a table
    rows: list[list[Cell]]
    groups: Sequence[RowGroup] = ()
    summaries: Sequence[tuple[str, str, Cell]] = ()  # the column, the summary's name and its value
    view: str = ""  # the one that ran
    views: Sequence[str] = ()  # all that the query has
    paths: Sequence[str] = ()  # the files that the rows were made from, even if no cell links to them


def json_of(cell: Cell) -> Any:
    match cell:
        case Shown():
            return json_of(cell.value)
        case LinkCell():
            more = {"display": cell.display, "subpath": cell.subpath, "embed": cell.embed}
            return {"link": cell.path} | {key: value for key, value in more.items() if value}
        case DurationCell():
            return {"seconds": json_of(cell.seconds), "text": cell.text}
        case TaskCell():
            task = {"task": cell.path, "line": cell.line, "text": cell.text, "status": cell.status}
            return task | ({"children": json_of(list(cell.children))} if cell.children else {})
        case datetime.datetime():
            return {"date": cell.replace(tzinfo=None).isoformat(timespec="seconds")}
        case float() if not math.isfinite(cell):
            return text_of(cell)  # JSON has no such number
        case float() if cell.is_integer() and abs(cell) < 2**53:
            return int(cell)
        case list():
            return [json_of(member) for member in cell]
        case dict():
            return {str(key): json_of(member) for key, member in cell.items()}
    return cell


def text_of(cell: Cell, link: Callable[[LinkCell], str] = LinkCell.label) -> str:
    """A cell as people read it. Null is blank, and a date at midnight has no time."""
    match cell:
        case None:
            return ""
        case bool():
            return str(cell).lower()
        case LinkCell():
            return link(cell)
        case Shown() | DurationCell() | TaskCell():
            return cell.text
        case datetime.datetime():
            return (
                cell.replace(tzinfo=None).isoformat(" ", "seconds").removesuffix(":00").removesuffix(" 00:00")
            )
        case float() if not math.isfinite(cell):
            return number_text(cell)
        case float():
            return str(json_of(cell))
        case list():
            return ", ".join(text_of(member, link) for member in cell)
        case dict():
            return ", ".join(f"{key}: {text_of(member, link)}" for key, member in cell.items())
    return str(cell)

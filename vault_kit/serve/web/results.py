"""A query's result as HTML. Tabs and column heads are links, so they work without scripts."""

import datetime
import html
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from graph.queries import Cell, DurationCell, LinkCell, Result, RowGroup, Shown, TaskCell, text_of
from indexer.markdown import element
from indexer.messages import counted
from indexer.paths import name_of
from vault_kit.search import SearchResults
from vault_kit.serve.web.addresses import note_address

_ROWS = 200  # before "Show more"
_UNBROKEN = 20  # characters; a shorter cell, such as a date, stays on one line


@dataclass
class Choices:
    """What the reader chose for the page's `number`th query: `view2=Top`, `sort2=-3` or `rows2=1000`."""

    parameters: Mapping[str, str]
    number: int

    def text(self, name: str) -> str:
        return self.parameters.get(f"{name}{self.number}", "")

    def integer(self, name: str) -> int:
        return int(self.text(name)) if re.fullmatch(r"-?[0-9]{1,9}", self.text(name)) else 0

    def address(self, **changes: object) -> str:
        chosen = {**self.parameters, **{f"{name}{self.number}": value for name, value in changes.items()}}
        return "?" + urlencode({key: value for key, value in chosen.items() if value and key != "token"})

    def tabs(self, views: Sequence[str], shown: str) -> str:
        def tab(view: str) -> str:
            current = {"aria-current": "true"} if view == shown else {}
            return element(
                "a", {"href": self.address(view=view, sort=0, rows=0), **current}, html.escape(view)
            )

        return element("div", {"class": "query-views"}, "".join(map(tab, views))) if views[1:] else ""


@dataclass
class ResultWriter:
    choices: Choices
    link: Callable[[LinkCell], str]
    words: Callable[[str, str], str]  # a text, and the note that it is from if that is known

    def result(self, result: Result) -> str:
        if not result.rows:
            return remark("No results.")
        room = limit = max(self.choices.integer("rows"), _ROWS)
        groups, parts = result.groups or [RowGroup([], result.rows)], []
        for group in groups:
            if room > 0:
                parts.append(self._group(result, group._replace(rows=self._sorted(group.rows)[:room])))
            room -= len(group.rows)
        body = "".join(parts)
        if result.type == "table":
            heads = "".join(self._head(name, n) for n, name in enumerate(result.columns, 1))
            body = f"<table><thead><tr>{heads}</tr></thead>{body}</table>"
        count = counted(limit - room, "result")
        more = " · " + element("a", {"href": self.choices.address(rows=limit * 5)}, "Show more")
        summaries = self._summaries(result.summaries)
        return body + element("p", {"class": "query-note"}, count + summaries + more * (room < 0))

    def cell(self, cell: Cell) -> str:
        match cell:
            case Shown():
                return self.cell(cell.value if isinstance(cell.value, LinkCell | list) else cell.text)
            case LinkCell():
                return self.link(cell)
            case TaskCell():
                return element("ul", {}, self._task(cell))
            case str():
                return self.words(cell, "")
            case list() if any(isinstance(each, list | dict) or len(text_of(each)) > 40 for each in cell[1:]):
                return element("ul", {}, "".join(self._item([each]) for each in cell))
            case list():
                return ("" if _is_tasks(cell) else ", ").join(filter(None, map(self.cell, cell)))
            case dict():
                return "<br>".join(f"{html.escape(str(key))}: {self.cell(v)}" for key, v in cell.items())
        return html.escape(text_of(cell))

    def _group(self, result: Result, group: RowGroup) -> str:
        title = " › ".join(self.cell(key) or "None" for key in group.keys)
        title += element("small", {}, self._summaries(group.summaries)) * bool(title)
        if result.type != "table":
            heading = element("p", {"class": "query-group"}, title) if title else ""
            return heading + element("ul", {}, "".join(map(self._item, group.rows)))
        across = {"class": "query-group", "colspan": len(result.columns)}
        rows = [element("th", across, title)] if title else []
        rows += ("".join(map(self._data, row)) for row in group.rows)
        return element("tbody", {}, "".join(f"<tr>{row}</tr>" for row in rows))

    def _data(self, cell: Cell) -> str:
        return element("td", {"class": "long"} if len(text_of(cell)) > _UNBROKEN else {}, self.cell(cell))

    def _head(self, name: str, column: int) -> str:
        chosen = self.choices.integer("sort")
        order = {column: "ascending", -column: "descending"}.get(chosen)
        following = {column: -column, -column: 0}.get(chosen, column)
        link = element("a", {"href": self.choices.address(sort=following)}, html.escape(name))
        return element("th", {"aria-sort": order} if order else {}, link)

    def _sorted(self, rows: list[list[Cell]]) -> list[list[Cell]]:
        """Empty cells come last in either direction."""
        chosen = self.choices.integer("sort")
        at = abs(chosen) - 1
        if not chosen or any(at >= len(row) for row in rows):
            return rows
        ordered = sorted(rows, key=lambda row: _sort_key(row[at]), reverse=chosen < 0)
        return sorted(ordered, key=lambda row: not text_of(row[at]))

    def _item(self, row: Sequence[Cell]) -> str:
        if _is_tasks(row):
            return "".join(map(self._task, row))
        return element("li", {}, ": ".join(filter(None, map(self.cell, row))))

    def _task(self, task: TaskCell, is_top: bool = True) -> str:
        is_done = task.status not in (None, " ")
        box = "" if task.status is None else f'<input type="checkbox"{" checked" * is_done}> '
        place = {"class": "query-note", "href": note_address(task.path, task.line)}
        inside = f"{box}{self.words(task.text, task.path)} "
        inside += element("a", place, html.escape(name_of(task.path))) * is_top
        if task.children:
            inside += element("ul", {}, "".join(self._task(child, False) for child in task.children))
        return element("li", {"class": "task" + " done" * is_done} if box else {}, inside)

    def _summaries(self, summaries: Sequence[tuple[str, str, Cell]]) -> str:
        return "".join(f" · {html.escape(f'{of}, {name}')}: {self.cell(v)}" for of, name, v in summaries)


def search_html(found: SearchResults) -> str:
    hits = (element("a", {"href": note_address(h.path, h.line)}, html.escape(h.title)) for h in found.results)
    told = html.escape(f"{counted(found.total, 'note')} for {found.query}")
    whole = element("a", {"href": f"/search?{urlencode({'q': found.query})}"}, told)
    inside = element("ul", {}, "".join(f"<li>{hit}</li>" for hit in hits))
    return element("div", {"class": "query"}, inside + element("p", {"class": "query-note"}, whole))


def remark(text: str) -> str:
    return element("p", {"class": "query-note"}, html.escape(text))


def _is_tasks(cells: Sequence[Cell]) -> bool:
    return all(isinstance(cell, TaskCell) for cell in cells)


def _sort_key(cell: Cell) -> tuple[int, Any]:
    """Numbers, lengths of time and dates by size; the rest by text, with "Week 2" before "Week 10"."""
    match cell.value if isinstance(cell, Shown) else cell:
        case (int() | float()) as number:
            return 0, number
        case DurationCell(seconds):
            return 1, seconds
        case datetime.datetime() as moment:
            return 2, moment.replace(tzinfo=None)
    return 3, re.sub(r"[0-9]+", lambda digits: digits[0].zfill(18), text_of(cell).casefold())

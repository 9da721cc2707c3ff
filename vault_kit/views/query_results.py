"""A query's result as JSON values, a table for the terminal, CSV and Markdown, and in its place in a note."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from graph.queries import (
    Answer,
    Cell,
    LinkCell,
    QueryFailure,
    Result,
    RowGroup,
    Shown,
    TaskCell,
    json_of,
    text_of,
)
from indexer.messages import printable, single_line

Wikilink = Callable[[str], str]  # as `Snapshot.wikilink`
_WIDEST = 60  # a longer cell is not cut, but does not widen its column
_LINKS = r"(\[\[[^\[\]\n]+\]\]|\[[^\[\]\n<`]*\]\(https?://[^\s()<]+\))"


class QueryResult(NamedTuple):
    """A result in JSON values."""

    type: str
    columns: list[str]
    rows: list[list[Any]]
    groups: list[dict[str, Any]]
    summaries: list[dict[str, Any]]
    view: str
    views: list[str]
    notices: tuple[str, ...] = ()  # why it may be short, such as a mistyped name

    @classmethod
    def of(cls, result: Result) -> "QueryResult":
        def summaries(of: Result | RowGroup) -> list[dict[str, Any]]:
            return [{"column": column, "name": name, "value": json_of(v)} for column, name, v in of.summaries]

        groups = [
            {"keys": json_of(g.keys), "rows": json_of(g.rows), "summaries": summaries(g)}
            for g in result.groups
        ]
        rows, views = json_of(result.rows), list(result.views)
        return cls(result.type, result.columns, rows, groups, summaries(result), result.view, views)


def outcome_json(outcome: Result | Shown | QueryFailure) -> dict[str, Any]:
    if isinstance(outcome, QueryFailure):
        return {"error": str(outcome), "kind": outcome.kind}
    if isinstance(outcome, Shown):
        return {"value": json_of(outcome), "text": outcome.text}
    fields = QueryResult.of(outcome)._asdict()
    return {name: value for name, value in fields.items() if value or name in ("columns", "rows")}


def answer_json(answer: Answer) -> dict[str, Any]:
    return {"line": answer.query.line, "language": answer.query.language, **outcome_json(answer.outcome)}


def result_csv(result: Result) -> str:
    from graph import csv_table

    def field(cell: Cell) -> object:
        value = cell.value if isinstance(cell, Shown) else cell
        return json_of(value) if type(value) in (int, float) else text_of(cell)  # -5 stays a number

    if result.type == "task":
        rows = [[task.path, task.line, task.status, task.text] for task in _tasks(result.rows)]
        return csv_table([["path", "line", "status", "text"], *rows])
    return csv_table([*filter(None, [result.columns]), *(list(map(field, row)) for row in result.rows)])


def _tasks(cells: Iterable[Cell]) -> Iterator[TaskCell]:
    for cell in cells:
        if isinstance(cell, TaskCell):
            yield cell
        elif isinstance(cell, list):
            yield from _tasks(cell)


class TerminalWriter:
    """Lays a result out for a terminal."""

    def lines(self, result: Result) -> Iterator[str]:
        for number, group in enumerate(result.groups or [RowGroup([], result.rows)]):
            if number:
                yield ""
            if group.keys:
                yield from self.heading(" > ".join(self.cell(key) or "(none)" for key in group.keys))
            if result.type == "table":
                yield from self.table([list(map(self.cell, row)) for row in [result.columns, *group.rows]])
            else:
                yield from (line for row in group.rows for line in self.item(row))
            yield from self.summaries(group.summaries)
        yield from self.summaries(result.summaries)

    def cell(self, cell: Cell) -> str:
        return printable(single_line(text_of(cell)))

    def heading(self, text: str) -> list[str]:
        return [f"{text}:"]

    def table(self, rows: list[list[str]]) -> Iterator[str]:
        widths = [min(max(map(_width, column)), _WIDEST) for column in zip(*rows, strict=False)]
        for row in [rows[0], ["-" * width for width in widths], *rows[1:]]:
            padded = (text + " " * (width - _width(text)) for text, width in zip(row, widths, strict=False))
            yield "  ".join(padded).rstrip()

    def item(self, row: Sequence[Cell], indent: str = "") -> Iterator[str]:
        words = [self.cell(cell) for cell in row if not any(_tasks([cell]))]
        if words:
            yield f"{indent}- {': '.join(filter(None, words))}"
        for task in _tasks(row):
            inner = indent + "    " * bool(words)
            box = "" if task.status is None else f"[{task.status}] "
            yield f"{inner}- {box}{self.task(task, is_top=not indent)}"
            yield from self.item(task.children, inner + "    ")

    def task(self, task: TaskCell, is_top: bool) -> str:
        return self.cell(task) + printable(f"  ({task.path}:{task.line})") * is_top

    def summaries(self, summaries: Sequence[tuple[str, str, Cell]]) -> list[str]:
        parts = [f"{self.cell(column)}, {self.cell(name)}: {self.cell(v)}" for column, name, v in summaries]
        return ["", "; ".join(parts)] if parts else []


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    shown = (c for c in text if unicodedata.category(c) not in ("Mn", "Cf"))
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in shown)


class MarkdownWriter(TerminalWriter):
    """Lays a result out for a note. Links stay links, and all other text stays text."""

    def __init__(self, wikilink: Wikilink) -> None:
        self._wikilink = wikilink

    def cell(self, cell: Cell) -> str:
        if isinstance(cell, Shown) and isinstance(cell.value, LinkCell | list):
            cell = cell.value
        if isinstance(cell, LinkCell):
            return self._link(cell)
        if isinstance(cell, list):
            return ", ".join(map(self.cell, cell))
        return self.words(text_of(cell, self._link))

    def words(self, text: str) -> str:
        from vault_kit.changes import inline, one_line

        def escaped(part: str) -> str:
            return " " * part.startswith(" ") + inline(part) + " " * (part.endswith(" ") and part != " ")

        parts = re.split(_LINKS, one_line(text))
        return "".join(part if at % 2 else escaped(part) for at, part in enumerate(parts))

    def _link(self, link: LinkCell) -> str:
        text = self._wikilink(link.path) if link.resolved else f"[[{link.path}]]"
        rest = f"#{link.subpath}" * bool(link.subpath) + f"|{link.display}" * bool(link.display)
        if not text.startswith("[["):
            return text
        inside = single_line(re.sub(r"\[\[|\]\]", "", text[2:-2] + rest))
        return "!" * link.embed + f"[[{inside}]]"

    def heading(self, text: str) -> list[str]:
        return [f"**{text}**", ""]

    def table(self, rows: list[list[str]]) -> Iterator[str]:
        for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]]:
            yield "| " + " | ".join(re.sub(r"(?<!\\)\|", r"\\|", text) for text in row) + " |"

    def task(self, task: TaskCell, is_top: bool) -> str:
        return self.cell(task) + f" ({self._wikilink(task.path)})" * is_top

    def outcome(self, outcome: Result | Shown) -> list[str]:
        if isinstance(outcome, Shown):
            return [self.cell(outcome) if isinstance(outcome.value, LinkCell) else self.words(outcome.text)]
        return list(self.lines(outcome)) if outcome.rows else ["*No results.*"]


def with_results(
    text: str, first: int, answers: Sequence[Answer], wikilink: Wikilink
) -> list[tuple[int, str]]:
    """The lines of a text that starts at line `first`, with each result in its query's place.

    Each comes with the line of the file that it stands for. A query that failed stays, with the reason.
    """
    writer = MarkdownWriter(wikilink)
    lines = list(enumerate(text.split("\n"), first))
    for query, outcome in reversed(answers):
        at = query.line - first
        line = lines[at][1]
        before, after = line[: query.column - 1], "" if query.form == "block" else line[query.end - 1 :]
        last = query.end - first if query.form == "block" else at
        if query.form == "inline":
            if isinstance(outcome, QueryFailure):
                shown = (
                    f"{line[query.column - 1 : query.end - 1]} *(not run: {writer.words(outcome.reason)})*"
                )
            else:
                shown = writer.outcome(outcome)[0]
            shown = shown.replace("|", "\\|") if line.lstrip("> ").startswith("|") else shown
            lines[at] = (query.line, before + shown + after)
            continue
        lead = re.sub(r"(?<![^\s>])(?:[-*+]|\d+[.)])(?=\s)", lambda mark: " " * len(mark[0]), before)
        margin = lead[: len(lead) - len(lead.lstrip(" \t>"))]
        if isinstance(outcome, QueryFailure):
            kept, new = lines[at : last + 1], ["", f"*Not run: {writer.words(str(outcome))}*"]
        else:
            kept = [(query.line, before.rstrip())] if before != margin else []
            new = [*writer.outcome(outcome), *(["", after.strip()] if after.strip() else [])]
            # A table needs a blank line on each side.
            new = [""] * bool(kept or (at and lines[at - 1][1].strip("> \t"))) + new
        new += [""] * bool(last + 1 < len(lines) and lines[last + 1][1].strip("> \t"))
        lines[at : last + 1] = [*kept, *((query.line, (margin + each).rstrip()) for each in new)]
    return lines

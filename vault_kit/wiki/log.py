"""The wiki's log, in each of its styles: heading, list, line and titled.

## [2026-04-13] ingest | source.md | 7 pages touched

## 2026-04-13
- [codex] decision | subject — short description

2026-04-13 | ingest | source.md | 7 pages touched

## 2026-04-13 — Ingest: source.md
"""

import datetime
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

from indexer.language import parse_date
from indexer.markdown import visible_lines

if TYPE_CHECKING:
    from vault_kit.changes import Changeset
    from vault_kit.settings import Config

Style = Literal["heading", "list", "line", "titled"]
HEADER = "# Log\n\nOne entry for each operation on the wiki, oldest first.\n"
LOG_KINDS = (
    "init", "ingest", "update", "query", "query-filed", "gap-identified", "lint", "dream", "sync",
    "sync-notion", "decision", "ship", "correction", "upgrade", "debrief", "observation",
)  # fmt: skip
_HEADING = r"\[?(?P<date>\d{4}-\d\d-\d\d)(?:[ T]\d\d:\d\d(?::\d\d)?)?\]?(?P<rest>.*)"
_OPERATION = r"\s*(?P<kind>[\w-]+)\s*\|(?P<rest>.*)"
_ITEM = rf"[-*+] \[(?P<agent>[^\[\]]+)\] {_OPERATION}"
_LINE = r"(?P<date>\d{4}-\d\d-\d\d) \|(?P<rest>.*)"
_AUTHOR = r"\s*\| by ([^|]+)\Z"


@dataclass(frozen=True)
class LogEntry:
    date: datetime.date
    kind: str  # "" for a dated heading in words of its own
    subject: str
    detail: str = ""
    agent: str = ""
    line: int = field(default=0, compare=False)


class BadLine(NamedTuple):
    """A line that stands where an entry should, and is not one."""

    line: int
    problem: str


def read_log(text: str) -> list[LogEntry]:
    """The entries of any style, in file order."""
    return [entry for entry in _read(text) if isinstance(entry, LogEntry)]


def log_style_of(text: str) -> Style | None:
    """The style that most entries of a log have."""
    starts: dict[Style, str] = {
        "heading": rf"#+ +\[?[\d-]{{10}}[^|\n]{{0,10}} {_OPERATION}", "list": _ITEM, "line": _LINE,
        "titled": r"#+ +\[?[\d-]{10}\]? *[—–:-] *\w",
    }  # fmt: skip
    counts = {style: len(re.findall(f"(?m)^{start}", text)) for style, start in starts.items()}
    return max(counts, key=counts.__getitem__) if any(counts.values()) else None


def check_log(text: str) -> list[BadLine]:
    problems = []
    for entry in _read(text):
        if isinstance(entry, BadLine):
            problems.append(entry)
        elif not entry.kind:
            problems.append(BadLine(entry.line, "names no operation"))
        elif entry.kind not in LOG_KINDS:
            problems.append(BadLine(entry.line, f"has the unknown operation '{entry.kind}'"))
    return problems


def add_to_log(config: "Config", changeset: "Changeset", entry: LogEntry) -> None:
    """The entry's subject and detail are Markdown."""
    if path := config.paths.wiki_log:
        style = config.formats.log
        text = changeset.read(path) if style == "list" else None
        changeset.append(path, lines_to_append(text, entry, style), header=HEADER)


def new_log(entry: LogEntry, style: Style) -> str:
    """The text of a log that holds only this entry."""
    return HEADER + lines_to_append("", entry, style)


def log_in_passing(config: "Config", changeset: "Changeset", entry: LogEntry) -> bool:
    """False for a person's own log: an entry there would hold up the whole change until they agreed."""
    is_theirs = bool(config.paths.wiki_log) and config.zone(config.paths.wiki_log) == "human"
    if not is_theirs:
        add_to_log(config, changeset, entry)
    return not is_theirs


def select_entries(
    text: str,
    kinds: tuple[str, ...] = (),
    agent: str = "",
    since: datetime.date | None = None,
    until: datetime.date | None = None,
) -> list[LogEntry]:
    """The entries that pass every filter, oldest first. The agent `llm` stands for any model."""
    entries = [
        entry
        for entry in read_log(text)
        if (not kinds or entry.kind in kinds)
        and agent.lower() in ("", entry.agent.lower(), entry.agent.lower().partition(":")[0])
        and (since or entry.date) <= entry.date <= (until or entry.date)
    ]
    return sorted(entries, key=lambda entry: entry.date)


def lines_to_append(text: str | None, entry: LogEntry, style: Style) -> str:
    """What adds `entry` to the end of a log that now reads `text`. Links in the entry stay links."""
    subject, detail = _field(entry.subject), _field(entry.detail)
    agent = re.sub(r"[\[\]|]", "", " ".join(entry.agent.split()))
    if style == "heading":
        parts = [subject, *([detail] if detail else []), *([f"by {agent}"] if agent else [])]
        return f"\n## [{entry.date}] {entry.kind} | {' | '.join(parts)}\n"
    if style == "line":
        return f"\n{' | '.join(filter(None, [str(entry.date), entry.kind, subject, detail]))}\n"
    if style == "titled":
        below = " ".join(filter(None, [detail, agent and f"(by {agent})"]))
        return f"\n## {entry.date} — {entry.kind.capitalize()}: {subject}\n" + (below and f"\n{below}\n")
    headings = [line.text for line in visible_lines(text or "") if line.heading_level in (2, 3)]
    today = bool(headings) and headings[-1].strip("#[] ") == str(entry.date)
    described = " — ".join(filter(None, [subject.replace(" — ", " – "), detail]))
    line = f"- [{agent or 'vk'}] {entry.kind} | {described}\n"
    return line if today else f"\n## {entry.date}\n\n{line}"


def _field(text: str) -> str:
    return re.sub(r"(?<!\\)\|", r"\\|", " ".join(text.split()))


def _read(text: str) -> Iterator[LogEntry | BadLine]:
    day = None  # of the bare date heading that the line stands under
    for number, line, kind in visible_lines(text):
        if kind == "code":  # logs often show their own format
            continue
        if heading := re.match(r"(#{1,3}) +(.*)", line):
            dated = re.match(_HEADING, heading[2].strip())
            date = parse_date(dated["date"]) if dated else None
            if dated and date:
                day = None if dated["rest"].strip() else date
                if not day:
                    yield _heading_entry(date, dated["rest"], number)
            elif dated or heading[1] == "##":
                day = None
                yield BadLine(number, "has an impossible date" if dated else "does not start with a date")
        elif (row := re.match(_LINE, line)) and (date := parse_date(row["date"])):
            yield _heading_entry(date, row["rest"], number)
        elif day and (item := re.match(_ITEM, line)):
            subject, _, detail = item["rest"].replace("\\|", "|").partition(" — ")
            yield LogEntry(day, item["kind"].lower(), subject.strip(), detail.strip(), item["agent"], number)
        elif day and re.match(r"[-*+] ", line):
            yield BadLine(number, "does not name its agent and operation")


def _heading_entry(date: datetime.date, rest: str, number: int) -> LogEntry:
    operation = re.match(_OPERATION, rest)
    if not operation:
        kind, _, subject = rest.strip(" —").partition(": ")
        if subject and kind.lower() in LOG_KINDS:
            return LogEntry(date, kind.lower(), subject, line=number)
        return LogEntry(date, "", rest.strip(" —–-:|"), line=number)
    author = re.search(_AUTHOR, operation["rest"])
    fields = re.split(
        r"(?<!\\)\|(?![^\[]*\]\])", operation["rest"][: author.start() if author else None], maxsplit=1
    )
    subject, detail = (part.strip().replace("\\|", "|") for part in [*fields, ""][:2])
    return LogEntry(date, operation["kind"].lower(), subject, detail, author[1] if author else "", number)

"""The line of a fact: `- Stripe API v2024-12 ([[source]]) [2026-03-16:6m]`."""

import datetime
import re
from collections.abc import Iterator, Mapping, Sequence

from indexer.markdown import line_parts, split_block_id, visible_lines
from indexer.paths import name_of
from vault_kit.changes import inline, unescape
from vault_kit.memory.records.model import Memory, MemoryStatus, day_in, identity
from vault_kit.memory.records.projects import SHARED_TOPICS

_STAMP = re.compile(r"\s*(?<![\\\[])\[(\d{4}[-/.]\d\d?[-/.]\d\d?)(?:\s?[:：]\s?([^\[\]]{0,20}))?\](?![\](])")
_MARK = re.compile(r"\s*(?<!\\)\[(superseded|archived) (\d{4}-\d\d-\d\d)\]")
_LABEL = re.compile(r"\s*(?<![\\\[])\[(project|from|compare): ((?:\\.|[^\[\]\\]){1,200})\](?![\](])")
_SOURCE = r"\[\[[^\[\]]+\]\]|<\w+:[^<>\s]+>"
_SOURCES = re.compile(rf"\s*\(((?:{_SOURCE})(?:, (?:{_SOURCE}))*)\)$")


def items(text: str) -> Iterator[tuple[int, str, str]]:
    """The top-level list items outside properties, code and comments: line, check mark and text."""
    for number, line, kind in visible_lines(text):
        if kind == "item" and (parts := line_parts(line)).text and not parts.margin:
            yield number, parts.status, parts.text.rstrip()


def extent(lines: Sequence[str], line: int) -> int:
    """The last line of the item that starts at `line`, with whatever is indented below it."""
    while line < len(lines) and lines[line][:1] in (" ", "\t") and lines[line].strip():
        line += 1
    return line


def is_pointer(line: str) -> bool:
    """Whether a line of the router leads to a file, rather than stating a fact."""
    parts = line_parts(line)
    return bool(parts.bullet and not parts.checkbox and re.match(r"\[[^\[\]]*\]\(|\[\[", parts.text))


def read_facts(
    path: str, text: str, topic: str, undated: datetime.date, status: MemoryStatus = "active"
) -> Iterator[Memory]:
    """Every fact of a file. One without a stamp is taken to be from `undated`, and lasts for good."""
    for line, tick, written in items(text):
        written, block = split_block_id(written)
        marks = dict(_MARK.findall(written)) if "d 2" in written else {}
        rest = _MARK.sub("", written) if marks else written
        labels = {key: unescape(value) for key, value in _LABEL.findall(rest)} if ": " in rest else {}
        rest = _LABEL.sub("", rest) if labels else rest
        stamp = _STAMP.search(rest, len(rest[: max(rest.find("["), 0)].rstrip()))
        rest = (rest[: stamp.start()] + rest[stamp.end() :] if stamp else rest).strip()
        sources = _SOURCES.search(rest) if rest.endswith(")") else None
        rest = rest[: sources.start()] if sources else rest
        struck = rest.startswith("~~") and rest.endswith("~~")
        rest = rest[2:-2] if struck else rest
        words = " ".join((unescape(rest) if "\\" in rest else rest).split())
        day = day_in(stamp[1]) if stamp else None
        properties = {
            "topic": topic,
            "project": labels.get("project") or ("" if topic in SHARED_TOPICS else topic),
            "from_project": labels.get("from", ""),
            "lifetime": (stamp[2] or "").strip() if stamp else "",
            "stamp": stamp[0].strip() if stamp and day else "",
            "sources": [link.strip("<>") for link in re.findall(_SOURCE, sources[1])] if sources else [],
            "archived": marks.get("archived", ""),
            "block": block.strip(),  # links reach the fact by this, so it stays in its file
        }
        if "compare" in labels:
            properties["conflicts_with"] = labels["compare"]
        state: MemoryStatus = (
            "superseded" if struck or "superseded" in marks else "archived" if tick.strip() else status
        )
        if words:
            day = day or undated
            title = topic or name_of(path)
            yield Memory(
                identity(words), "fact", path, line, title, words, "semantic", state, day, day, properties
            )


def fact_line(text: str, day: datetime.date, lifetime: str, links: Sequence[str]) -> str:
    sources = f" ({', '.join(links)})" if links else ""
    return f"- {inline(text).replace('~~', '~ ~')}{sources} [{day}{':' + lifetime if lifetime else ''}]"


def labelled(line: str, labels: Mapping[str, str]) -> str:
    """The line with `[project: heron]` and the like at its end. An empty value removes that label."""
    line, block = split_block_id(line)
    line = _LABEL.sub(lambda found: "" if found[1] in labels else found[0], line).rstrip()
    return line + "".join(f" [{key}: {inline(value)}]" for key, value in labels.items() if value) + block


def struck_out(line: str, day: datetime.date) -> str:
    """The line marked as superseded, with its words, sources and stamp as they were."""
    line, block = split_block_id(line)
    start = len(line) - len(line_parts(line).text)
    stamp = _STAMP.search(line, start + 1)
    words = line[start : stamp.start() if stamp else None].rstrip()
    sources = _SOURCES.search(words)
    end = start + (sources.start() if sources else len(words))
    return f"{line[:start]}~~{line[start:end]}~~{line[end:].rstrip()} [superseded {day}]{block}"


def without_marks(line: str) -> str:
    return _MARK.sub("", line)

"""What OpenClaw has distilled from its journals, each memory at the stage that it has earned there."""

import re
from collections.abc import Iterator
from pathlib import Path

from vault_kit.agents.agent import Distilled
from vault_kit.agents.known.openclaw.sessions import without_headers
from vault_kit.agents.records import Record, parse, read_note, string, table, without_spans

OFTEN = 3  # recalls, as many as make a memory of our own S3
_PLACE = r"([^\s\[\]:#`]+)(?::|#L)(\d{1,7})(?:-L?(\d{1,7}))?"
_TRAILER = rf"\s\[[^\[\]]*(?:source|evidence)={_PLACE}[^\[\]]*\]|\sSource: {_PLACE}"
_PAYLOAD = r"(?ms)^```(?:jsonl?)?[ \t]*\n\s*[\[{].*?^```[ \t]*$|^[ \t]*(?:[-*] )?\{\"[^\n]*\}[ \t]*$"


def without_payloads(text: str) -> str:
    """A journal without generated spans, the gateway's headers and raw JSON."""
    for phase in ("light", "rem", "deep", "diary"):
        text = without_spans(text, *(f"<!-- openclaw:dreaming:{phase}:{end} -->" for end in ("start", "end")))
    return re.sub(r"\n{3,}", "\n\n", re.sub(_PAYLOAD, "", without_headers(text))).strip()


def distilled(workspace: Path, database: Path) -> Iterator[Distilled]:
    """Strongest first. A memory that names no lines inside the workspace is left out."""
    found = [*_listed(read_note(workspace / "MEMORY.md"), 4)]
    for phase, stage in (("deep", 3), ("rem", 3), ("light", 1)):
        for report in sorted(workspace.glob(f"memory/dreaming/{phase}/*.md")):
            found += _listed(read_note(report), stage)
    signals = _entries(workspace, database, "short-term-phase-signals", "phase-signals.json")
    for key, entry in _entries(workspace, database, "short-term-recall", "short-term-recall.json").items():
        first, last = _count(entry, "startLine"), _count(entry, "endLine")
        stage = _stage(entry, signals.get(key, {}))
        found.append(
            Distilled(string(entry.get("snippet")), stage, Path(string(entry.get("path"))), first, last)
        )
    for memory in sorted(found, key=lambda memory: -memory.stage):
        file = workspace / memory.file
        if memory.text and memory.first_line and file.resolve().is_relative_to(workspace.resolve()):
            yield memory._replace(file=file, last_line=max(memory.first_line, memory.last_line))


def _listed(text: str, stage: int) -> Iterator[Distilled]:
    """List items that name their evidence: at their end or, in a light report, in an item below."""
    candidate = ""
    for line in text.split("\n"):
        if line.startswith("- Candidate:"):
            candidate = line.partition(":")[2].strip()
        elif candidate and (below := re.match(rf"\s+- evidence: `?{_PLACE}", line)):
            yield Distilled(candidate, stage, Path(below[1]), int(below[2]), int(below[3] or 0))
            candidate = ""
        elif line.startswith("- ") and (trailer := re.search(_TRAILER, line)):
            path, first, last = trailer.groups()[:3] if trailer[1] else trailer.groups()[3:]
            yield Distilled(line[2 : trailer.start()].strip(), stage, Path(path), int(first), int(last or 0))


def _stage(entry: Record, signals: Record) -> int:
    recalls = _count(entry, "recallCount")
    if entry.get("promotedAt"):
        return 4
    return 3 if recalls >= OFTEN or _count(signals, "remHits") else 2 if recalls else 1


def _count(entry: Record, key: str) -> int:
    value = entry.get(key)
    return max(value, 0) if isinstance(value, int) else 0


def _entries(workspace: Path, path: Path, namespace: str, older_file: str) -> dict[str, Record]:
    stored = table(table(parse(read_note(workspace / "memory" / ".dreams" / older_file))).get("entries"))
    entries = {key: table(entry) for key, entry in stored.items()}
    if not path.is_file():
        return entries
    from vault_kit.agents.database import open_database

    with open_database(path) as database:
        if database.columns("plugin_state_entries"):
            query = "SELECT value_json FROM plugin_state_entries WHERE namespace = ?"
            for row in (table(parse(row["value_json"])) for row in database.rows(query, namespace)):
                if Path(string(row.get("workspaceDir")) or workspace).resolve() == workspace.resolve():
                    entries[string(row.get("key"))] = table(row.get("value"))
    return entries

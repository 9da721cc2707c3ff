"""OpenClaw: where its files are, its conversations, and the memories that it distils from its journals."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from vault_kit.agents import tools
from vault_kit.agents.agent import Agent, AgentNote, Distilled, SkillFolder, located, shared_skills
from vault_kit.agents.conversation import Branches, ChatStore, Conversation, Event, Stream, database_store
from vault_kit.agents.records import (
    DAMAGED,
    UNKNOWN,
    Record,
    decompress,
    moment,
    parse,
    read_lines,
    read_note,
    string,
    table,
    tables,
    text_of,
    without_spans,
)
from vault_kit.agents.wiring import Mcp, Wiring
from vault_kit.settings import environment_setting

_RULES = ("AGENTS.md", "SOUL.md", "USER.md", "IDENTITY.md", "TOOLS.md", "MEMORY.md")


class OpenClaw(Agent):
    name = "openclaw"
    title = "OpenClaw"
    project_skills = ()

    def home(self) -> Path:
        user, profile = located("openclaw.user_home", Path.home()), environment_setting("openclaw.profile")
        state = user / (f".openclaw-{profile}" if profile not in (None, "default") else ".openclaw")
        is_old = not profile and not state.exists() and (user / ".clawdbot").is_dir()
        return located("openclaw.home", user / ".clawdbot" if is_old else state)

    def is_installed(self) -> bool:
        return self.home().is_dir() or self._workspace().is_dir()

    def wiring(self) -> Wiring:
        mcp = Mcp(self._config_file(), "json5", ("mcp", "servers"))
        return Wiring(None, mcp, self._workspace() / "AGENTS.md", shared_skills().folder)

    def rule_files(self) -> list[Path]:
        return [workspace / name for workspace in self._workspaces() for name in _RULES]

    def skill_folders(self) -> list[SkillFolder]:
        own = [SkillFolder(self._workspace() / name, "workspace") for name in ("skills", ".agents/skills")]
        return [*own, shared_skills(), *super().skill_folders()]

    def stores(self) -> Iterator[ChatStore]:
        for folder in sorted(self.home().glob("agents/*")):
            for path in sorted(folder.glob("sessions/**/*.jsonl*")):
                if _is_transcript(path.name):
                    yield ChatStore(path, self.read_file)
            if (database := folder / "agent" / "openclaw-agent.sqlite").is_file():
                yield database_store(database, _read_database)

    def read_file(self, path: Path) -> Iterator[Conversation]:
        yield _conversation(path)

    def notes(self) -> Iterator[AgentNote]:
        for workspace in self._workspaces():
            for file in sorted(workspace.glob("memory/[0-9][0-9][0-9][0-9]-*.md")):
                yield AgentNote("journal", file, _without_payloads(read_note(file)))
            for file in sorted(workspace.glob("memory/topics/*.md")):
                yield AgentNote("topic", file, _without_payloads(read_note(file)))

    def distilled(self) -> Iterator[Distilled]:
        for workspace in self._workspaces():
            yield from _distilled(workspace, self.home() / "state" / "openclaw.sqlite")

    def _config_file(self) -> Path:
        return located("openclaw.config", self.home() / "openclaw.json")

    def _workspace(self) -> Path:
        if chosen := environment_setting("openclaw.workspace"):
            return Path(chosen)
        named = string(table(table(self._config().get("agents")).get("defaults")).get("workspace"))
        return self.home() / os.path.expanduser(named or "workspace")

    def _workspaces(self) -> list[Path]:
        return list(dict.fromkeys([self._workspace(), *sorted(self.home().glob("workspace-*"))]))

    def _config(self) -> Record:
        text = read_note(self._config_file())
        if "workspace" not in text:
            return {}
        import json5

        try:
            return table(parse(text) or json5.loads(text))
        except (ValueError, RecursionError):  # OpenClaw itself refuses to start on it, and says why
            return {}


agent = OpenClaw()


_BOOKKEEPING = (
    "custom_message", "custom", "compaction", "reset", "branch_summary", "model_change",
    "thinking_level_change", "label", "session_info",
)  # fmt: skip
_NOT_TYPED = ("[OpenClaw heartbeat poll]", "Read HEARTBEAT.md", "[cron:")
_SILENCE = ("HEARTBEAT_OK", "NO_REPLY")
_INTERNAL = r"(?s)<{0,3}BEGIN_OPENCLAW_INTERNAL_CONTEXT.*?(?:END_OPENCLAW_INTERNAL_CONTEXT>{0,3}|\Z)"
_HEADER = (
    r"(?m)^(?:[^\n]{0,200}(?:⟦openclaw:ctx⟧|\(untrusted[^\n)]{0,40}\):)[^\n]{0,200})"
    r"(?:\s*\n```[^\n]*\n(?s:.*?)\n```)?"
)
_SENT_AT = r"^\[(?:[A-Z][a-z]{2} )?\d{4}-\d\d-\d\d \d\d:\d\d[^\]\n]*\]"


def _is_transcript(name: str) -> bool:
    """Checkpoints and trajectories repeat a session."""
    return bool(re.search(r"\.jsonl(?:\.zst|\.(?:reset|deleted)\..+)?$", name)) and not (
        ".checkpoint." in name or ".trajectory." in name
    )


def _conversation(path: Path) -> Conversation:
    return Conversation(path.name.partition(".")[0], lambda chat: _read(read_lines(path, chat.skipped), chat))


def _read_database(path: Path) -> Iterator[Conversation]:
    from vault_kit.agents.database import open_database

    with open_database(path) as database:
        windows = database.by_id("session_windows", "session_id", "display_name", "spawned_by", "created_at")
        for id, (stamp, rows) in database.row_ids("transcript_events", "seq", "seq").items():
            chat = Conversation(id, partial(_read_rows, database.fetch("transcript_events", rows)), stamp)
            window = windows.get(id, {})
            chat.title, chat.parent = string(window.get("display_name")), string(window.get("spawned_by"))
            chat.started = moment(window.get("created_at"))
            yield chat


def _without_headers(text: str) -> str:
    """A message without what the gateway put around it."""
    if "OPENCLAW_INTERNAL_CONTEXT" in text:
        text = re.sub(_INTERNAL, "", text)
    if "⟦openclaw:ctx⟧" in text or "(untrusted" in text:
        text = re.sub(_HEADER, "", text)
    return re.sub(_SENT_AT, "", text.strip()).strip()


def _read_rows(rows: Iterable[Record], chat: Conversation) -> Stream:
    def entries() -> Iterator[Record]:
        for row in rows:
            packed = row.get("event_zstd")
            entry = parse(
                row.get("event_json") or (decompress(packed) if isinstance(packed, bytes) else None)
            )
            if isinstance(entry, dict):
                yield {"timestamp": row.get("created_at")} | entry
            else:
                chat.skipped[DAMAGED] += 1

    return _read(entries(), chat)


def _read(entries: Iterable[Record], chat: Conversation) -> Stream:
    branches, last_reply = Branches(), ""
    for number, entry in enumerate(entries):
        kind = entry.get("type")
        if kind == "session":
            chat.id = string(entry.get("id")) or chat.id
            chat.project, chat.started = string(entry.get("cwd")), moment(entry.get("timestamp"))
            chat.origin = Path(string(entry.get("parentSession"))).name.partition(".")[0]
            chat.may_repeat = chat.is_fork = bool(chat.origin)
        elif kind == "message":
            message, id = table(entry.get("message")), string(entry.get("id")) or f"line-{number}"
            time = moment(entry.get("timestamp") or message.get("timestamp"))
            for event in _events(message, id, time, chat):
                if event.role == "assistant":
                    if message.get("model") == "delivery-mirror" and event.text == last_reply:
                        continue
                    last_reply = event.text
                elif event.role == "user":
                    yield from branches.rewinds(id, string(entry.get("parentId")))
                yield event
        elif kind not in _BOOKKEEPING:
            chat.skipped[UNKNOWN] += 1


def _events(message: Record, id: str, time: float | None, chat: Conversation) -> Iterator[Event]:
    role, content = message.get("role"), message.get("content")
    if role == "user":
        text = _without_headers(text_of(content))
        is_relayed = table(message.get("provenance")).get("kind") == "inter_session"
        if text and not is_relayed and not text.startswith(_NOT_TYPED):
            yield Event(id, time, chat.prompter, text)
    elif role == "assistant":
        if (text := text_of(content).strip()) and text not in _SILENCE:
            yield Event(id, time, "assistant", text)
        for n, block in enumerate(tables(content)):
            if block.get("type") == "toolCall":
                yield tools.call(f"{id}.{n}", time, block.get("name"), block.get("arguments"))
    elif role == "toolResult":
        yield tools.result(id, time, content, message.get("isError"))
    elif role == "bashExecution":
        yield Event(id, time, "command", f"! {string(message.get('command'))}")
    elif role not in ("system", "custom"):
        chat.skipped[UNKNOWN] += 1


OFTEN = 3  # recalls, as many as make a memory of our own S3
_PLACE = r"([^\s\[\]:#`]+)(?::|#L)(\d{1,7})(?:-L?(\d{1,7}))?"
_TRAILER = rf"\s\[[^\[\]]*(?:source|evidence)={_PLACE}[^\[\]]*\]|\sSource: {_PLACE}"
_PAYLOAD = r"(?ms)^```(?:jsonl?)?[ \t]*\n\s*[\[{].*?^```[ \t]*$|^[ \t]*(?:[-*] )?\{\"[^\n]*\}[ \t]*$"


def _without_payloads(text: str) -> str:
    """A journal without generated spans, the gateway's headers and raw JSON."""
    for phase in ("light", "rem", "deep", "diary"):
        text = without_spans(text, *(f"<!-- openclaw:dreaming:{phase}:{end} -->" for end in ("start", "end")))
    return re.sub(r"\n{3,}", "\n\n", re.sub(_PAYLOAD, "", _without_headers(text))).strip()


def _distilled(workspace: Path, database: Path) -> Iterator[Distilled]:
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

"""OpenCode: JSON files before 1.2, three tables in 1.x, and two others in 2.x."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from vault_kit.agents import tools
from vault_kit.agents.agent import Agent, SkillFolder, located, shared_skills
from vault_kit.agents.conversation import ChatStore, Conversation, Event, Stream, database_store
from vault_kit.agents.records import (
    DAMAGED,
    UNKNOWN,
    Record,
    moment,
    parse,
    read_object,
    string,
    table,
    tables,
)
from vault_kit.agents.wiring import Mcp, Wiring

if TYPE_CHECKING:
    from vault_kit.agents.database import Database

_SESSION_COLUMNS = ("parent_id", "directory", "title", "time_created")
_BOOKKEEPING = ("compaction", "synthetic", "system", "shell")
_OTHER_PARTS = (
    "text", "reasoning", "file", "subtask", "compaction", "step-start", "step-finish", "snapshot",
    "patch", "agent", "retry",
)  # fmt: skip


class OpenCode(Agent):
    name = "opencode"
    title = "OpenCode"
    project_skills = (".opencode/skills", ".claude/skills", ".agents/skills")

    def home(self) -> Path:
        return located("opencode.config_parent", Path.home() / ".config") / "opencode"

    def is_installed(self) -> bool:
        return self.home().is_dir() or self._data().is_dir()

    def wiring(self) -> Wiring:
        home = self.home()
        commented, rules = home / "opencode.jsonc", home / "AGENTS.md"
        mcp = Mcp(
            commented if commented.exists() else home / "opencode.json", "json5", ("mcp",), "command-list"
        )
        fallback = Path.home() / ".claude" / "CLAUDE.md"  # a new AGENTS.md would hide it
        instructions = fallback if fallback.exists() and not rules.exists() else rules
        return Wiring(None, mcp, instructions, shared_skills().folder)

    def rule_files(self) -> list[Path]:
        return [self.home() / "AGENTS.md"]

    def skill_folders(self) -> list[SkillFolder]:
        return [
            *super().skill_folders(),
            SkillFolder(Path.home() / ".claude" / "skills", "user"),
            shared_skills(),
        ]

    def stores(self) -> Iterator[ChatStore]:
        data = self._data()
        for path in sorted(data.glob("storage/session/*/*.json")):
            yield ChatStore(path, self.read_file, (data / "storage" / "message" / path.stem,))
        named = data / located("opencode.database", Path("opencode.db"))
        for path in sorted({named, *data.glob("opencode*.db")}):
            if path.is_file():
                yield database_store(path, _read_database)

    def read_file(self, path: Path) -> Iterator[Conversation]:
        yield Conversation(path.stem, partial(_read_files, path))

    def _data(self) -> Path:
        return located("opencode.data_parent", Path.home() / ".local" / "share") / "opencode"


def _read_files(path: Path, chat: Conversation) -> Stream:
    storage, session = path.parents[2], read_object(path, chat.skipped)
    chat.id = string(session.get("id")) or chat.id
    chat.title, chat.project = string(session.get("title")), string(session.get("directory"))
    chat.parent, chat.started = string(session.get("parentID")), _created(session)
    messages = _objects(storage / "message" / Path(chat.id).name, chat.skipped)
    for message in sorted(messages, key=lambda message: _created(message) or 0):
        parts = _objects(storage / "part" / Path(str(message["id"])).name, chat.skipped)
        yield from _message(message, parts, chat)


def _objects(folder: Path, skipped: Counter[str]) -> list[Record]:
    return [{"id": path.stem, **read_object(path, skipped)} for path in sorted(folder.glob("*.json"))]


def _read_database(path: Path) -> Iterator[Conversation]:
    from vault_kit.agents.database import open_database

    with open_database(path) as database:
        current = database.by_id("session_v2", "id", *_SESSION_COLUMNS)
        sessions = database.by_id("session", "id", *_SESSION_COLUMNS) | current
        chats = {}
        parts = database.row_ids("part", "time_created, id", "time_updated")
        copies = _copies(database, sessions)
        for id, (stamp, rows) in database.row_ids("message", "time_created, id", "time_updated").items():
            part_stamp, part_rows = parts.get(id, ("", []))
            own = [row for row in rows if row not in copies]
            chats[id] = Conversation(id, partial(_read_v1, database, own, part_rows), f"{stamp} {part_stamp}")
            chats[id].origin = next((copies[row] for row in reversed(rows) if row in copies), "")
        if current:
            for id, (stamp, rows) in database.row_ids("session_message", "seq", "time_updated").items():
                if id in current:
                    chats[id] = Conversation(id, partial(_read_v2, database, rows), stamp)
        for id, chat in chats.items():
            session = sessions.get(id, {})
            chat.title, chat.project = string(session.get("title")), string(session.get("directory"))
            chat.started = moment(session.get("time_created"))
            chat.parent = parent if (parent := string(session.get("parent_id"))) in sessions else ""
            yield chat


def _copies(database: "Database", sessions: dict[str, Record]) -> dict[int, str]:
    """The rows that forks have copied, each with the session that it is from.

    A fork names no source, and gives its copies new ids. But they keep their times, which precede its own.
    """
    authors: dict[float | None, str] = {}
    early: dict[int, float] = {}
    query = "SELECT rowid AS at, session_id, time_created FROM message"
    for row in database.rows(query) if "session_id" in database.columns("message") else ():
        time = moment(row["time_created"])
        if time and time < (moment(sessions.get(row["session_id"], {}).get("time_created")) or 0):
            early[row["at"]] = time
        else:
            authors[time] = row["session_id"]
    return {at: authors[time] for at, time in early.items() if time in authors}


def _read_v1(database: "Database", rows: list[int], part_rows: list[int], chat: Conversation) -> Stream:
    parts: dict[str, list[int]] = {}
    for row_id in part_rows:
        for part in database.rows("SELECT message_id FROM part WHERE rowid = ?", row_id):
            parts.setdefault(part["message_id"], []).append(row_id)
    for message in _unpacked(database.fetch("message", rows), chat):
        yield from _message(
            message, _unpacked(database.fetch("part", parts.get(message["id"], [])), chat), chat
        )


def _read_v2(database: "Database", rows: list[int], chat: Conversation) -> Stream:
    for message in _unpacked(database.fetch("session_message", rows), chat):
        kind = string(message.get("type"))
        if kind not in _BOOKKEEPING and not kind.endswith("-switched"):
            parts = tables(message.get("content")) or [{"type": "text", "text": message.get("text")}]
            yield from _message({**message, "role": kind}, parts, chat)


def _unpacked(rows: Iterable[Record], chat: Conversation) -> Iterator[Record]:
    for row in rows:
        if isinstance(data := parse(row.pop("data", None)), dict):
            yield data | row
        else:
            chat.skipped[DAMAGED] += 1


def _message(message: Record, parts: Iterable[Record], chat: Conversation) -> Iterator[Event]:
    id, role, time = str(message["id"]), message.get("role"), _created(message)
    if role not in ("user", "assistant"):
        chat.skipped[UNKNOWN] += 1
        return
    if role == "assistant" and message.get("summary") is True:
        return
    said: list[str] = []
    calls: list[Event] = []
    for part in parts:
        is_injected = role == "user" and part.get("synthetic")
        if part.get("type") == "text" and not is_injected and not part.get("ignored"):
            said.append(string(part.get("text")))
        elif part.get("type") == "tool":
            state, call_id = table(part.get("state")), f"{id}.{len(calls)}"
            output = state.get("error") or state.get("output") or state.get("content")
            calls.append(tools.call(call_id, time, part.get("tool") or part.get("name"), state.get("input")))
            calls.append(tools.result(f"{call_id}.result", time, output, state.get("status") == "error"))
        elif "type" in part and part["type"] not in _OTHER_PARTS:
            chat.skipped[UNKNOWN] += 1
    if text := "\n\n".join(said).strip():
        yield Event(id, time, "assistant" if role == "assistant" else chat.prompter, text)
    yield from calls


def _created(record: Record) -> float | None:
    return moment(table(record.get("time")).get("created") or record.get("time_created"))


agent = OpenCode()

"""Hermes Agent."""

import os
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from vault_kit.agents import tools
from vault_kit.agents.agent import Agent, located
from vault_kit.agents.conversation import ChatStore, Conversation, Event, Stream, database_store
from vault_kit.agents.records import (
    UNKNOWN,
    Record,
    moment,
    parse,
    read_object,
    string,
    table,
    tables,
    text_of,
)
from vault_kit.agents.wiring import Dialect, Hook, Hooks, Json, Mcp, Wiring

_HOOKS = (
    Hook("prompt", "pre_llm_call", adds_context=True),  # it ignores the answer to its start event
    Hook("before-tool", "pre_tool_call", "write_file|patch|terminal"),
    Hook("subagent", "subagent_stop"),
    Hook("stop", "on_session_end"),  # which follows every turn
    Hook("end", "on_session_finalize"),
)
_CONSENT = "Hermes skips a hook until you have allowed it: start `hermes` once in a terminal, and it asks."
_NOT_TYPED = ("[System:", "[System note:", "[IMPORTANT:", "[ASYNC DELEGATION", "[Your active task list")
_SUMMARIES = ("[CONTEXT COMPACTION", "[CONTEXT SUMMARY]:")
_SUMMARY_END = "--- END OF CONTEXT SUMMARY"
_PRIOR = "[PRIOR CONTEXT"


class _Row(NamedTuple):
    id: str
    time: float | None
    role: str
    text: str
    calls: list[Record]
    has_summary: bool

    @property
    def key(self) -> int:
        return hash((self.role, self.text, str(self.calls)))


class _HermesDialect(Dialect):
    def entry(self, hook: Hook, command: str) -> Json:
        return {
            "command": command,
            **({"matcher": hook.matcher} if hook.matcher else {}),
            "timeout": hook.seconds,
        }

    def fields(self, payload: Json) -> Json:
        extra = table(payload.get("extra"))
        return {
            **payload,
            "prompt": text_of(extra.get("user_message")),
            "is_first": extra.get("is_first_turn"),
        }

    def adding(self, hook: Hook, context: str) -> Json:
        return {"context": context}

    def stopping(self, hook: Hook, decision: str, reason: str) -> Json:
        return {"action": "block", "message": reason}


class Hermes(Agent):
    name = "hermes-agent"
    title = "Hermes Agent"
    aliases = ("hermes",)
    project_rules = (".hermes.md", "HERMES.md", "AGENTS.md")
    project_skills = ()

    def home(self) -> Path:
        local = os.environ.get("LOCALAPPDATA") if sys.platform == "win32" else None
        return located("hermes.home", Path(local, "hermes") if local else Path.home() / ".hermes")

    def wiring(self) -> Wiring:
        home = self.home()
        settings = home / "config.yaml"
        hooks = Hooks(settings, _HOOKS, _HermesDialect(), notice=_CONSENT, format="yaml", windows_shell="sh")
        return Wiring(hooks, Mcp(settings, "yaml", ("mcp_servers",)), home / "SOUL.md", home / "skills")

    def rule_files(self) -> list[Path]:
        names = ("SOUL.md", "memories/USER.md", "memories/MEMORY.md")
        return [home / name for home in self._homes() for name in names]

    def stores(self) -> Iterator[ChatStore]:
        homes = self._homes()
        main = located("hermes.database", homes[0] / "state.db")
        databases = [path for path in (main, *(home / "state.db" for home in homes[1:])) if path.is_file()]
        for path in databases:
            yield database_store(path, _read_database)
        for path in sorted(path for home in homes for path in home.glob("sessions/session_*.json")):
            yield ChatStore(path, partial(self._read_unmigrated, databases))

    def stores_of(self, transcript: str) -> list[ChatStore]:
        return [store for store in self.stores() if store.watched]  # its hooks name no file

    def read_file(self, path: Path) -> Iterator[Conversation]:
        yield Conversation(path.stem.removeprefix("session_"), partial(_read_json, path))

    def _homes(self) -> list[Path]:
        return [self.home(), *sorted(self.home().glob("profiles/*"))]

    def _read_unmigrated(self, databases: list[Path], path: Path) -> Iterator[Conversation]:
        """Some versions wrote each conversation both to a file and to the database."""
        from vault_kit.agents.database import open_database

        id = path.stem.removeprefix("session_")
        for file in databases:
            with open_database(file) as database:
                query = "SELECT 1 FROM messages WHERE session_id = ? LIMIT 1"
                if database.columns("messages") and list(database.rows(query, id)):
                    return
        yield from self.read_file(path)


def _read_database(path: Path) -> Iterator[Conversation]:
    from vault_kit.agents.database import open_database

    with open_database(path) as database:
        columns = ("title", "cwd", "started_at", "model_config", "parent_session_id")
        sessions = database.by_id("sessions", "id", *columns)
        found = database.row_ids("messages", "rowid", "active", "compacted")
        for id, (stamp, rows) in found.items():
            _, earlier = found.get(string(sessions.get(id, {}).get("parent_session_id")), ("", []))
            read = partial(_events, database.fetch("messages", rows), database.fetch("messages", earlier))
            chat = Conversation(id, read, stamp)
            _describe(chat, sessions.get(id, {}))
            yield chat


def _read_json(path: Path, chat: Conversation) -> Stream:
    whole = parse(path.read_bytes())
    session = {"messages": whole} if isinstance(whole, list) else read_object(path, chat.skipped)
    _describe(chat, table(session.get("session")) or session)
    rows = tables(session.get("messages"))
    if all(isinstance(row.get("id"), int) for row in rows):
        rows.sort(key=lambda row: row["id"])
    yield from _events(rows, (), chat)


def _describe(chat: Conversation, session: Record) -> None:
    chat.title, chat.project = string(session.get("title")), string(session.get("cwd"))
    chat.started = moment(session.get("started_at") or session.get("session_start"))
    chat.parent = string(table(parse(session.get("model_config"))).get("_delegate_from"))
    chat.origin = string(session.get("parent_session_id"))


def _events(records: Iterable[Record], earlier: Iterable[Record], chat: Conversation) -> Stream:
    """`earlier` is the session that this one continues after a compaction."""
    history = [row.key for row in _rows(earlier) if row.text or row.calls]
    for row in _without_copies(_rows(records), history):
        yield from _message(row, chat)


def _rows(records: Iterable[Record]) -> Iterator[_Row]:
    for number, record in enumerate(records):
        if record.get("active") == 0 and not record.get("compacted"):  # undone
            continue
        content, calls = record.get("content"), record.get("tool_calls")
        whole = text_of(
            parse(string(content)[6:]) if string(content).startswith("\0json:") else content
        ).strip()
        text = _without_summary(whole)
        calls = tables(parse(calls) if isinstance(calls, str) else calls)
        id, time = str(record.get("id", number)), moment(record.get("timestamp"))
        yield _Row(id, time, string(record.get("role")), text, calls, text != whole)


def _message(row: _Row, chat: Conversation) -> Iterator[Event]:
    id, time, role, text, calls, _ = row
    if role == "user":
        if not text.startswith(_NOT_TYPED):
            yield Event(id, time, chat.prompter, text)
    elif role == "assistant":
        if text:
            yield Event(id, time, "assistant", text)
        for n, call in enumerate(calls):
            function = table(call.get("function")) or call
            yield tools.call(f"{id}.{n}", time, function.get("name"), function.get("arguments"))
    elif role == "tool":
        yield tools.result(id, time, text)
    elif role not in ("system", "session_meta"):
        chat.skipped[UNKNOWN] += 1


def _without_summary(text: str) -> str:
    """A compaction's summary may be joined to a real message, before or after it."""
    if text.startswith(_PRIOR):
        text = text.partition("]")[2]
        for mark in ("[END OF PRIOR CONTEXT", *_SUMMARIES):
            text = text.partition(mark)[0]
    elif text.startswith(_SUMMARIES):
        text = text.partition(_SUMMARY_END)[2].partition("\n")[2]
    return text.strip()


def _without_copies(rows: Iterable[_Row], history: list[int]) -> Iterator[_Row]:
    """Compaction inserts the first and the last messages again under new ids, around its summary.

    People repeat themselves too, so a row is a copy only as part of one of those two runs.
    """
    head: list[_Row] = []  # rows that repeat the beginning: copies, if a summary follows
    tail: list[int] = []  # each place in the history from which a copy of the end may go on
    for row in rows:
        if row.has_summary:
            head, tail = [], list(range(len(history)))
        if not (row.text or row.calls):
            continue
        if matched := [place + 1 for place in tail if history[place] == row.key]:
            tail = [] if len(history) in matched else matched
            continue
        tail = []
        if history[len(head) : len(head) + 1] != [row.key]:
            yield from head
            history += [held.key for held in head]
            head = []
        if history[len(head) : len(head) + 1] == [row.key]:
            head.append(row)
        else:
            yield row
            history.append(row.key)
    yield from head


agent = Hermes()

"""OpenClaw's conversations: a tree of entries, in a JSONL file or as rows of a database."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from vault_kit.agents import tools
from vault_kit.agents.conversation import Branches, Conversation, Event, Stream
from vault_kit.agents.records import (
    DAMAGED,
    UNKNOWN,
    Record,
    decompress,
    moment,
    parse,
    read_lines,
    string,
    table,
    tables,
    text_of,
)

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


def is_transcript(name: str) -> bool:
    """Checkpoints and trajectories repeat a session."""
    return bool(re.search(r"\.jsonl(?:\.zst|\.(?:reset|deleted)\..+)?$", name)) and not (
        ".checkpoint." in name or ".trajectory." in name
    )


def read_file(path: Path) -> Conversation:
    return Conversation(path.name.partition(".")[0], lambda chat: _read(read_lines(path, chat.skipped), chat))


def read_database(path: Path) -> Iterator[Conversation]:
    from vault_kit.agents.database import open_database

    with open_database(path) as database:
        windows = database.by_id("session_windows", "session_id", "display_name", "spawned_by", "created_at")
        for id, (stamp, rows) in database.row_ids("transcript_events", "seq", "seq").items():
            chat = Conversation(id, partial(_read_rows, database.fetch("transcript_events", rows)), stamp)
            window = windows.get(id, {})
            chat.title, chat.parent = string(window.get("display_name")), string(window.get("spawned_by"))
            chat.started = moment(window.get("created_at"))
            yield chat


def without_headers(text: str) -> str:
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
        text = without_headers(text_of(content))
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

"""Codex: the command line and the desktop app.

Three generations of log exist. The first holds bare items. The later two wrap each item, and tell each
message again as an event: `user_message` in the second, `item_completed` in the third.
"""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Literal

from vault_kit.agents import tools
from vault_kit.agents.agent import Agent, SkillFolder, located, shared_skills
from vault_kit.agents.conversation import ChatStore, Conversation, Event, Rewind, Role, Stream
from vault_kit.agents.records import UNKNOWN, Record, moment, read_lines, string, table, tagged, texts
from vault_kit.agents.wiring import Hook, Hooks, Mcp, Wiring

_HOOKS = (
    Hook("start", "SessionStart", "startup|resume|clear|compact|fork", adds_context=True),
    Hook("prompt", "UserPromptSubmit", adds_context=True),
    Hook("before-tool", "PreToolUse", "Bash|apply_patch"),
    Hook("subagent", "SubagentStop"),
    Hook("stop", "Stop"),
    Hook("before-compact", "PreCompact"),
    Hook("end", "SessionEnd", seconds=3),
)
_TRUST = "Codex skips new or changed hooks until you trust them: run /hooks in Codex."
_NOT_TYPED = (
    "# AGENTS.md instructions", "<environment_context>", "<user_instructions>", "<turn_aborted>", "<skill>",
    "<user_shell_command>", "<subagent_notification>", "<recommended_plugins>", "<codex_internal_context",
    "<hook_prompt", "<image", "</image>",
)  # fmt: skip
_WRAPPED = (
    r"(?s)<([a-z]+_[a-z_]+)>.*</\1>"  # how Codex injects text; had the person typed it, an event says so
)
_REQUEST = "## My request for Codex:"
_BOOKKEEPING = (
    "turn_context", "world_state", "compacted", "reasoning", "ghost_snapshot", "compaction",
    "token_usage_record", "additional_tools", "inter_agent_communication_metadata", "agent_message",
)  # fmt: skip


class Codex(Agent):
    name = "codex"
    title = "Codex"
    project_rules = ("AGENTS.override.md", "AGENTS.md")

    def home(self) -> Path:
        return located("codex.home", Path.home() / ".codex")

    def wiring(self) -> Wiring:
        home = self.home()
        hooks = Hooks(home / "hooks.json", _HOOKS, context_chars=8_000, notice=_TRUST)
        override, plain = self.rule_files()
        mcp = Mcp(home / "config.toml", "toml", ("mcp_servers",))
        return Wiring(hooks, mcp, override if override.exists() else plain, shared_skills().folder)

    def rule_files(self) -> list[Path]:
        return [self.home() / "AGENTS.override.md", self.home() / "AGENTS.md"]

    def skill_folders(self) -> list[SkillFolder]:
        own = self.home() / "skills"
        return [shared_skills(), SkillFolder(own, "user"), SkillFolder(own / ".system", "bundled")]

    def stores(self) -> Iterator[ChatStore]:
        folders = (self.home() / "sessions", self.home() / "archived_sessions")
        paths = (path for folder in folders for path in folder.glob("**/*.jsonl*"))
        for path in sorted(paths, key=lambda path: path.name):  # oldest first
            if path.suffix in (".jsonl", ".zst"):
                yield ChatStore(path, self.read_file)

    def read_file(self, path: Path) -> Iterator[Conversation]:
        chat = Conversation(path.name.partition(".jsonl")[0], partial(_read, path))
        chat.originals = partial(self._originals, chat)
        yield chat

    def _originals(self, fork: Conversation) -> Iterator[Conversation]:
        """A fork stamps its copy with its own time, so the parent counts even when it is not scanned."""
        for store in self.stores() if fork.origin else ():
            if f"-{fork.origin}.jsonl" in store.path.name:
                yield from self.read_file(store.path)


def _read(path: Path, chat: Conversation) -> Stream:
    reader = _RolloutReader(chat)
    for record in read_lines(path, chat.skipped):
        yield from reader.read(record)


class _RolloutReader:
    def __init__(self, chat: Conversation) -> None:
        self.chat = chat
        self.has_header = False
        self.count = 0
        self.time: float | None = None
        self.prompts: list[str] = []  # their ids, for a roll-back
        # The last message of each role, while its second telling may still come.
        self.told: dict[Role, tuple[str, bool, str]] = {}

    def read(self, record: Record) -> Stream:
        kind, payload = record.get("type"), table(record.get("payload"))
        self.time = moment(record.get("timestamp"))
        if kind == "session_meta" or (kind is None and "id" in record):
            self._header(payload or record)
        elif kind == "event_msg":
            yield from self._event(payload)
        elif any(table(part.get("metadata")).get("compaction_output") for part in (record, payload)):
            list(self._item(payload))  # a summary is no reply, but archived ids depend on its being counted
        elif "record_type" not in record:
            yield from self._item(payload if kind == "response_item" else record)

    def _header(self, meta: Record) -> None:
        if self.has_header:  # a fork goes on with its parent's
            return
        self.has_header = True
        chat, thread = self.chat, string(meta.get("id"))
        further = re.search(rf"{re.escape(thread)}_[\w-]+$", chat.id) if thread else None
        chat.id = further[0] if further else thread or chat.id
        chat.project = string(meta.get("cwd"))
        chat.started = moment(meta.get("timestamp")) or self.time
        chat.origin = string(meta.get("forked_from_id")) or (thread if further else "")
        chat.may_repeat = chat.is_fork = bool(chat.origin)
        if subagent := table(meta.get("source")).get("subagent"):
            chat.parent = (
                string(table(table(subagent).get("thread_spawn")).get("parent_thread_id")) or "codex"
            )

    def _event(self, event: Record) -> Stream:
        kind, item = event.get("type"), table(event.get("item"))
        if kind == "user_message" or item.get("type") == "UserMessage":
            yield from self._prompt(texts(item.get("content") or event.get("message")), is_event=True)
        elif kind == "agent_message" or item.get("type") == "AgentMessage":
            yield from self._message("assistant", texts(item.get("content") or event.get("message")), True)
        elif kind == "thread_rolled_back" and isinstance(turns := event.get("num_turns"), int) and turns > 0:
            yield from map(Rewind, self.prompts[-turns:][:1])
            del self.prompts[-turns:]
            self.told.clear()
        elif kind in ("task_complete", "turn_aborted"):
            self.told.clear()

    def _item(self, item: Record) -> Stream:
        kind = string(item.get("type"))
        if kind == "message":
            if item.get("role") == "user":
                yield from self._prompt(texts(item.get("content")), is_event=False)
            elif item.get("role") == "assistant":
                yield from self._message("assistant", texts(item.get("content")), is_event=False)
        elif kind.endswith("_call"):
            arguments = item.get("arguments") or item.get("input") or item.get("action")
            yield tools.call(self._next_id(), self.time, item.get("name") or kind[:-5], arguments)
        elif kind.endswith("_output"):
            yield tools.result(self._next_id(), self.time, item.get("output"))
        elif kind not in _BOOKKEEPING:
            self.chat.skipped[UNKNOWN] += 1

    def _prompt(self, blocks: list[str], is_event: bool) -> Stream:
        typed = []
        for block in map(str.strip, blocks):
            if block.startswith("<environment_context>"):
                self.chat.project = self.chat.project or tagged(block, "cwd")
            elif block.startswith("<user_shell_command>"):
                yield Event(self._next_id(), self.time, "command", f"! {tagged(block, 'command')}")
            elif not block.startswith(_NOT_TYPED) and (is_event or not re.fullmatch(_WRAPPED, block)):
                typed.append(block.partition(_REQUEST)[2] or block)
        yield from self._message(self.chat.prompter, typed, is_event)

    def _message(self, role: Role, blocks: list[str], is_event: bool) -> Stream:
        """Each message once, whether it is told as an item, as an event or as both."""
        if not (text := "\n\n".join(blocks).strip()):
            return
        earlier, was_event, id = self.told.pop(role, ("", is_event, ""))
        if was_event != is_event and (overlap := _overlap(text, earlier)):
            if is_event and overlap == "part" and role != "assistant":  # the event omits injected text
                yield Event(id, self.time, role, text)
            return
        id = self._next_id()
        if role == "assistant":
            self.told.pop(self.chat.prompter, None)
        else:
            self.told.pop("assistant", None)
            self.prompts.append(id)
        self.told[role] = (text, is_event, id)
        yield Event(id, self.time, role, text)

    def _next_id(self) -> str:
        """Few records have an id. The log only grows, so a count is as stable, and a fork repeats it."""
        self.count += 1
        return str(self.count)


def _overlap(first: str, second: str) -> Literal["whole", "part", ""]:
    """How far two tellings are of one message. Their spacing may differ."""
    if first != second:
        first, second = "".join(first.split()), "".join(second.split())
    return "whole" if first == second else "part" if first in second or second in first else ""


agent = Codex()

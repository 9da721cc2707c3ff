"""Gemini CLI. A log is a list of changes: a repeated id replaces its message, and a rewind removes some."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import takewhile
from pathlib import Path

from vault_kit.agents import tools
from vault_kit.agents.agent import Agent, SkillFolder, located, shared_skills
from vault_kit.agents.conversation import ChatStore, Conversation, Event, Rewind, Stream
from vault_kit.agents.records import (
    UNKNOWN,
    Record,
    moment,
    parse,
    read_lines,
    read_note,
    read_object,
    string,
    table,
    tables,
    text_of,
    texts,
    without_tags,
)
from vault_kit.agents.wiring import Dialect, Hook, Hooks, Json, Mcp, Wiring

_HOOKS = (
    Hook("start", "SessionStart"),  # its context would go before the prompt, and a resume drops such prompts
    Hook("prompt", "BeforeAgent", adds_context=True),
    Hook("before-tool", "BeforeTool", "write_file|replace|run_shell_command"),
    Hook("subagent", "AfterTool", "invoke_agent"),
    Hook("stop", "AfterAgent"),
    Hook("before-compact", "PreCompress"),
    Hook("end", "SessionEnd"),
)
_PASTED = "--- Content from referenced files ---"
_SNAPSHOT = "<state_snapshot>"
_CANNED = (
    "Got it. Thanks for the additional context!",
    "[The previous response was interrupted before it completed.]",
)


class _GeminiDialect(Dialect):
    def entry(self, hook: Hook, command: str) -> Json:
        return super().entry(hook._replace(seconds=hook.seconds * 1000), command)  # it counts milliseconds

    def stopping(self, hook: Hook, decision: str, reason: str) -> Json:
        return {"decision": decision, "reason": reason, "systemMessage": reason}


class Gemini(Agent):
    name = "gemini"
    title = "Gemini CLI"
    aliases = ("gemini-cli",)
    project_rules = ("GEMINI.md",)
    project_skills = (".gemini/skills", ".agents/skills")

    def home(self) -> Path:
        return located("gemini.user_home", Path.home()) / ".gemini"

    def wiring(self) -> Wiring:
        settings = self.home() / "settings.json"
        # It can ask, but without a terminal it waits for ever, and a hook is not told which is the case.
        hooks = Hooks(
            settings, _HOOKS, _GeminiDialect(), format="json5", compaction_mark=_SNAPSHOT, briefs_late=True
        )
        mcp = Mcp(settings, "json5", ("mcpServers",))
        return Wiring(hooks, mcp, self.home() / "GEMINI.md", shared_skills().folder)

    def rule_files(self) -> list[Path]:
        return [self.home() / "GEMINI.md"]

    def skill_folders(self) -> list[SkillFolder]:
        return [shared_skills(), *super().skill_folders()]

    def stores(self) -> Iterator[ChatStore]:
        for path in sorted(self.home().glob("tmp/*/chats/**/*.json*")):
            is_replaced = path.suffix == ".json" and path.with_suffix(".jsonl").exists()
            if path.suffix in (".json", ".jsonl") and not is_replaced:
                yield ChatStore(path, self.read_file)

    def read_file(self, path: Path) -> Iterator[Conversation]:
        chat = Conversation(path.stem, partial(_read, path))
        if folder := next((chats.parent for chats in path.parents if chats.name == "chats"), None):
            listed = table(table(parse(read_note(self.home() / "projects.json"))).get("projects"))
            named = next((root for root, slug in listed.items() if folder.name in (slug, _hashed(root))), "")
            chat.project = read_note(folder / ".project_root").strip() or named
        yield chat


def _hashed(root: str) -> str:
    """The name that older versions gave a project's folder."""
    from hashlib import sha256

    return sha256(root.encode(errors="replace")).hexdigest()


def _read(path: Path, chat: Conversation) -> Stream:
    is_log = path.suffix == ".jsonl"
    records = read_lines(path, chat.skipped) if is_log else [read_object(path, chat.skipped)]
    has_turns = False
    spoken: dict[str, int] = {}  # a hash of each message's words, by its id
    copies = _copies(path) if is_log else {}
    renamed = dict(copies)
    for record in records:
        if "sessionId" in record and chat.started is None:
            chat.id = string(record["sessionId"]) or chat.id
            chat.started = moment(record.get("startTime"))
            chat.parent = path.parent.name if record.get("kind") == "subagent" else ""
        update = table(record.get("$set")) or record
        chat.title = string(update.get("summary")) or chat.title
        if "$rewindTo" in record:
            id = string(record["$rewindTo"])
            yield Rewind(id := renamed.get(id, id))
            while id in spoken:
                spoken.popitem()
        elif "$patch" in record or string(record.get("id")) in copies:
            continue
        elif "type" in record:
            spoken[string(record.get("id"))] = _words(record)
            for event in _events(record, chat):
                has_turns = True
                yield event
        elif not {"$set", "sessionId"} & set(record):
            chat.skipped[UNKNOWN] += 1
        elif not has_turns:  # a later list is a compaction, which repeats turns under new ids
            for event in (e for message in tables(update.get("messages")) for e in _events(message, chat)):
                has_turns = True
                yield event
        elif kept := tables(update.get("messages")):
            renamed |= _first_ids(kept, spoken)


def _copies(path: Path) -> dict[str, str]:
    """The first id of each message that was appended again, just before a patch removed the original."""
    copies: dict[str, str] = {}
    live: dict[str, int] = {}
    for record in read_lines(path, Counter()):
        if "type" in record:
            live[string(record.get("id"))] = _words(record)
        elif removed := set(texts(table(record.get("$patch")).get("removeIds"))) & live.keys():
            appended = list(takewhile(lambda id: id not in removed, reversed(live)))
            originals: dict[int, list[str]] = {}
            for id in [id for id in live if id in removed]:
                originals.setdefault(live.pop(id), []).append(copies.get(id, id))
            copies |= {id: same.pop() for id in appended if (same := originals.get(live[id]))}
    return copies


def _words(message: Record) -> int:
    text = without_tags("".join(texts(message.get("content"))), "hook_context")
    return hash((string(message.get("type")), text.strip()))


def _first_ids(kept: list[Record], spoken: dict[str, int]) -> dict[str, str]:
    """The id under which each message that a compaction kept was first logged. It keeps the last ones."""
    found, earlier = {}, list(spoken.items())
    for message in reversed(kept):
        words = _words(message)
        place = next((n for n in reversed(range(len(earlier))) if earlier[n][1] == words), None)
        if place is not None:
            found[string(message.get("id"))] = earlier[place][0]
            del earlier[place:]
    return found


def _events(message: Record, chat: Conversation) -> Iterator[Event]:
    time = moment(message.get("timestamp"))
    id = string(message.get("id")) or f"{message.get('type')}-{time}"
    if message.get("type") == "user":
        typed = text_of(message.get("displayContent") or message.get("content"))
        text = without_tags(typed.partition(_PASTED)[0], "session_context", "hook_context").strip()
        is_summary = text.startswith((_SNAPSHOT, "<scratchpad>"))
        if text and not is_summary and not text.startswith(("<session_context>", "<hook_context>")):
            yield Event(id, time, chat.prompter, text)
    elif message.get("type") == "gemini":
        if (text := "".join(texts(message.get("content")))) and text not in _CANNED:
            yield Event(id, time, "assistant", text)
        for n, call in enumerate(tables(message.get("toolCalls"))):
            yield tools.call(f"{id}.{n}", time, call.get("name"), call.get("args"))
            for part in tables(call.get("result"))[:1]:
                response = table(table(part.get("functionResponse")).get("response"))
                output = response.get("output") or response.get("error") or part.get("text")
                yield tools.result(f"{id}.{n}.result", time, output, call.get("status") == "error")
    elif message.get("type") not in ("info", "error", "warning"):
        chat.skipped[UNKNOWN] += 1


agent = Gemini()

"""Hooks at each moment of a conversation."""

import json
import sys
import threading

import pytest

from indexer.errors import VaultError
from tests.support import snapshot, vk, vk_json, wait_until, write_files
from tests.vault_kit.agents.logs import database, scanned
from tests.vault_kit.writing import writing
from vault_kit import Vault
from vault_kit.changes.journal import vault_lock
from vault_kit.hooks import background
from vault_kit.hooks.call import read_call
from vault_kit.hooks.moments import respond
from vault_kit.memory.records.addition import add
from vault_kit.memory.records.model import NewMemory
from vault_kit.memory.records.store import Store
from vault_kit.service.status import _hooks
from vault_kit.snapshot.snapshot import Snapshot

STATE = "## Current Task\n\n### heron\n\n- Move the queue\n\n### otter\n\n- Paint the shed\n"
FACT = "The heron staging database listens on port 5433"


@pytest.fixture
def root(make_vault):
    return make_vault(
        {"vault-kit.toml": 'layout = "default"\n', "SESSION-STATE.md": STATE, "Human/a.md": "bees"}
    )


@pytest.fixture
def started(monkeypatch):
    """The commands that would have been started in the background."""
    commands = []
    monkeypatch.setattr(background, "start_vk", lambda _, *words, stdin=b"": commands.append(words[:2]))
    return commands


def hook(root, event, agent="claude", in_background=False, **payload):
    stdin = json.dumps({"cwd": str(root.parent / "heron"), "session_id": "s1", **payload}).encode()
    answer = respond(
        Snapshot(root, confined=True), read_call(event, agent, stdin), in_background=in_background
    )
    return answer and answer["hookSpecificOutput"]["additionalContext"]


def remember(root, text):
    vault = Vault(root)
    vault.refresh()
    with writing(vault.snapshot, "memory add") as changes:
        add(vault.snapshot, changes, NewMemory(text, project="heron"))


def transcript(folder):
    turns = [("user", "We decided to keep the queue in SQLite."), ("assistant", "Noted: SQLite it is.")]
    records = (
        {
            "type": role,
            "uuid": role,
            "sessionId": "s1",
            "timestamp": "2026-05-02T12:00:00Z",
            "cwd": "/w/heron",
        }
        | {"message": {"role": role, "content": text}}
        for role, text in turns
    )
    return str(write_files(folder, {"s1.jsonl": "".join(json.dumps(r) + "\n" for r in records)}) / "s1.jsonl")


def test_a_cold_index_is_left_to_the_background(root, started):
    text = hook(root, "start")
    assert "Move the queue" in text and "Paint the shed" not in text
    assert hook(root, "prompt", prompt="remember the port?") is None
    assert not Vault(root).snapshot.cache.is_built() and set(started) == {("index",)}


def test_the_start_has_the_newest_memory_and_writes_nothing(root, started):
    remember(root, FACT)
    before = snapshot(root)
    assert "5433" in hook(root, "SessionStart")
    assert snapshot(root) == before and started == [("index",)]


def test_memories_that_the_index_lacks_are_read_from_their_files(root, started):
    write_files(root, {f"memory/semantic/{name}.md": f"The {name} is red.\n" for name in ("shed", "gate")})
    Vault(root).refresh()
    (root / "memory/semantic/gate.md").unlink()
    write_files(root, {"memory/semantic/shed.md": "The shed is green.\n", "memory/semantic/x.md": b"\0\1\2"})
    for text in (hook(root, "start"), hook(root, "prompt", prompt="Remember the green shed and the gate?")):
        assert "The shed is green." in text and "is red" not in text and "being updated" not in text
    assert Vault(root).search("green", refresh=False).total == 0


def test_a_worktree_belongs_to_its_repository(root, started, home):
    write_files(home, {"trees/fix-42/.git": f"gitdir: {home}/heron/.git/worktrees/fix-42\n"})
    assert "Move the queue" in hook(root, "start", cwd=str(home / "trees/fix-42"))


def hermes(root, event, in_background=False, **payload):
    sent = {"hook_event_name": event, "session_id": "s1", "cwd": str(root.parent / "heron"), **payload}
    call = read_call(event, "hermes-agent", json.dumps(sent).encode())
    return respond(Snapshot(root, confined=True), call, in_background=in_background)


def test_hermes_gets_the_brief_at_its_first_prompt_and_recall_at_any(root, started):
    remember(root, FACT)
    first = hermes(root, "pre_llm_call", extra={"user_message": "hello", "is_first_turn": True})
    assert "Move the queue" in first["context"] and "5433" in first["context"]
    assert hermes(root, "pre_llm_call", extra={"user_message": "hello", "is_first_turn": False}) is None
    later = hermes(root, "pre_llm_call", extra={"user_message": [{"text": "remember the staging port?"}]})
    assert "5433" in later["context"] and "Move the queue" not in later["context"]
    blocked = hermes(root, "pre_tool_call", tool_name="patch", tool_input={"path": str(root / "Human/a.md")})
    assert blocked["action"] == "block" and "human zone" in blocked["message"]


def test_the_end_takes_one_conversation_from_a_database_and_a_scan_the_rest(root, home, monkeypatch):
    monkeypatch.setenv("HERMES_HOME", str(home / ".hermes"))
    rows = [{"session_id": id, "role": "user", "content": id, "timestamp": 1777723200} for id in ("s1", "s2")]
    database(home / ".hermes/state.db", messages=rows)
    hermes(root, "on_session_finalize", in_background=True)
    assert len(list(root.glob("Sources/hermes-agent/conversations/*/*/*.md"))) == 1
    assert len(list(root.glob("memory/digests/*.md"))) == 1
    found = scanned(Vault(root).snapshot).conversations
    assert {chat.id: chat.changed for chat in found} == {"s1": False, "s2": True}


def test_a_large_or_unrelated_update_is_left_to_the_background(root, started):
    Vault(root).refresh()
    for files in ({"Human/b.md": "wasps"}, {f"Machine/{n}.md": "wasps" for n in range(50)}):
        assert ("being updated" in hook(write_files(root, files), "start")) is (len(files) > 1)
        assert started.pop() == ("index",) and Vault(root).search("wasps", refresh=False).total == 0


@pytest.mark.parametrize(("agent", "limit"), [("claude", 10_000), ("codex", 8_000)])
def test_context_fits_the_agent(root, started, agent, limit):
    lines = "".join(f"- 第{n}条 {'蜂蜜' * 60}\n" for n in range(200))
    write_files(root, {"SESSION-STATE.md": f"## Key Context\n{lines}", "memory/SEED.md": lines})
    for source in ("startup", "compact"):
        assert limit / 3 < len(hook(root, "start", agent, source=source).encode()) <= limit


def test_a_good_match_brings_recall_with_or_without_a_trigger_word(root, started):
    remember(root, FACT)
    assert "5433" in hook(root, "prompt", prompt="Which staging port did we use last time?")
    assert "5433" in hook(root, "BeforeAgent", "", prompt=f"{'log line ' * 9000} 上次 staging port?")
    assert "5433" in hook(root, "prompt", prompt="Which port does the heron database use?")
    assert hook(root, "prompt", prompt="Port this parser to Rust") is None
    assert hook(root, "prompt", prompt="Remember the zebra?") is None


def test_a_recall_is_a_use_once_a_day_and_only_by_a_strong_keyword(root, monkeypatch):
    def at_once(vault, *words, stdin=b""):
        if words[0] == "hook":
            respond(vault, read_call(words[1], words[3], stdin), in_background=True)

    monkeypatch.setattr(background, "start_vk", at_once)
    remember(root, "Quokka signs every staging release")
    for prompt, uses in (("who signs", 0), ("what Quokka signs", 1), ("Quokka and releases", 1)):
        assert "Quokka signs" in hook(root, "prompt", prompt=f"Remember {prompt}?")
        (vault := Vault(root)).refresh()
        store = Store(vault.snapshot)
        assert [store.standing(memory).uses for memory in store.all()] == [uses]


@pytest.mark.parametrize("event", ["stop", "before-compact"])
def test_the_state_is_flushed_once(root, started, event):
    assert hook(root, event) is None
    after = snapshot(root)
    assert b"Move the queue" in next(data for name, data in after.items() if "journal" in name)
    hook(root, event)
    assert snapshot(root) == after


def test_a_stop_does_not_wait_for_another_writer(root, started):
    with vault_lock(root):
        thread = threading.Thread(target=hook, args=(root, "stop"))
        thread.start()
        thread.join()
    assert started == [("hook", "stop")]
    hook(root, "stop", in_background=True)
    assert list(root.glob("memory/*journal.md"))


def test_the_state_returns_after_compaction(root, started):
    assert hook(root, "start", source="compact").count("Move the queue") == 1


def test_gemini_gets_the_state_at_the_prompt_after_a_real_compaction(root, started, home):
    chat = home / "chat.jsonl"
    chat.write_text("<state_snapshot> of long ago\n")
    hook(root, "prompt", "gemini", prompt="hello")
    hook(root, "before-compact", "gemini", transcript_path=str(chat))
    assert hook(root, "prompt", "gemini", prompt="go on", transcript_path=str(chat)) is None
    for line in ("<state_snapshot>\n", "more\n"):
        hook(root, "before-compact", "gemini", transcript_path=str(chat))
        chat.write_text(chat.read_text() + line)
    assert "Move the queue" in hook(root, "prompt", "gemini", prompt="go on", transcript_path=str(chat))
    assert hook(root, "prompt", "gemini", prompt="go on", transcript_path=str(chat)) is None


def test_gemini_gets_the_brief_with_the_first_prompt_after_each_start(root, started):
    remember(root, FACT)
    for source in ("startup", "resume"):
        assert hook(root, "start", "gemini", source=source) is None
        assert FACT in hook(root, "prompt", "gemini", prompt="go on")
        assert hook(root, "prompt", "gemini", prompt="go on") is None


def test_a_compaction_is_no_subagent(root):
    hook(root, "subagent", agent_type="Explore", agent_transcript_path=__file__)
    hook(root, "subagent", agent_type="")
    hook(root, "subagent", agent_type="mine", agent_transcript_path=str(root / "never-written.jsonl"))
    assert _hooks(Vault(root).snapshot).data["subagents"] == 1


def test_subagents_are_counted_and_kept_at_the_end(root):
    for _ in range(3):
        hook(root, "subagent")
    hook(root, "subagent", session_id="s2")
    assert _hooks(Vault(root).snapshot).rows == {"Subagents": "4 in 2 conversations"}
    hook(root, "end", in_background=True)
    [ledger] = root.rglob("subagents/*.jsonl")
    assert (
        json.loads(ledger.read_text())["subagents"] == 3
        and _hooks(Vault(root).snapshot).data["subagents"] == 4
    )


def test_the_end_archives_in_a_process_that_outlives_the_hook(root, home):
    with vault_lock(root):  # so the hook can only have returned without waiting for the archive
        assert vk(root, "hook", "end", stdin=json.dumps({"transcript_path": transcript(home)})).stdout == ""
    wait_until(lambda: Vault(root).snapshot.cache.is_built())
    [digest] = root.glob("memory/digests/*.md")
    assert "SQLite" in digest.read_text() and list(root.glob("Sources/claude/conversations/*/*/*.md"))


def test_a_digest_stays_out_of_the_human_zone(make_vault, home):
    root = make_vault({"vault-kit.toml": 'layout = "tiered"\n'})
    hook(root, "end", in_background=True, transcript_path=transcript(home))
    assert list(root.glob("Sources/claude/conversation-summaries/*/*.md")) and not (root / "logs").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")
def test_a_link_out_of_the_vault_is_not_read_and_status_says_why(root, started, home):
    (root / "MEMORY.md").symlink_to(write_files(home, {"private": "- secret"}) / "private")
    with pytest.raises(VaultError, match="symbolic link"):
        hook(root, "start")
    assert "MEMORY.md" in vk_json(root, "status")["hook_failure"]


def test_a_vault_without_a_layout_is_left_alone(make_vault, started):
    root = make_vault({"a.md": "bees"})
    for event in ("start", "prompt", "stop", "before-compact", "end"):
        assert hook(root, event, prompt="remember bees", source="compact") is None
    assert snapshot(root).keys() == {"a.md"} and not started


def test_a_reviewer_triggers_nothing(root):
    before = snapshot(root)
    for event in ("start", "stop"):
        assert vk(root, "hook", event, env={"VK_REVIEWING": "1"}).stdout == ""
    assert snapshot(root) == before


@pytest.mark.parametrize(
    ("words", "stdin"),
    [
        ("hook", ""),
        ("hook nonsense", ""),
        ("hook start --nonsense", ""),
        ("--nonsense hook start", ""),
        ("--vault hook start", ""),
        ("--today never -q hook start", ""),
        ("--vault search hook start", ""),
        ("hook start --agent nobody", ""),
        ("hook start", "{not json"),
        ("hook start", "[]"),
    ],
)
def test_a_hook_always_exits_0_and_says_why_on_stderr(root, words, stdin):
    done = vk(root, *words.split(), stdin=stdin)
    assert done.stdout == "" and done.stderr


def test_other_commands_keep_their_exit_codes(root):
    vk(root, "show", "hook", expect=2)
    vk(None, "--vault", "hook", "tags", expect=2, cwd=root)

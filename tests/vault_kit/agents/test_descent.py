"""Subagents, forks and continuations: what they inherit, and what they must not repeat."""

import datetime
import hashlib
import json
import shutil

import pytest

from tests.support import snapshot, vk_in_process, write_files
from tests.vault_kit.agents.logs import (
    NOON,
    NOON_MS,
    claude_chat,
    claude_line,
    codex_chat,
    codex_exchange,
    codex_line,
    database,
    ended,
    entries,
    jsonl,
    new_vault,
    only_chat,
    scanned,
)
from vault_kit.agents.archive.scan import Days

PROJECT = ".claude/projects/-work-hive"


def codex_fork(home, prompt="hi"):
    codex_chat(home, "parent", *codex_exchange(prompt, "hello", "2026-04-20T12:00:00Z"))
    replay = [codex_line("session_meta", id="parent"), *codex_exchange(prompt, "hello")]
    return codex_chat(home, "child", *replay, *codex_exchange("more", "yes"), forked_from_id="parent")


def test_what_descends_from_a_withheld_conversation_is_withheld(tmp_path, home):
    vault = new_vault(tmp_path / "vault", '[agents]\nexclude_conversations = ["*salary*", "parent"]')
    for id, prompt in (("pay", "Ann's salary"), ("review", "[vault-kit review] a pack"), ("open", "hi")):
        claude_chat(home, id, prompt, "done")
        task = claude_line(f"{id}-task", "user", "look it up", sessionId=id, isSidechain=True)
        write_files(home, {f"{PROJECT}/{id}/subagents/agent-{id}.jsonl": jsonl(task)})
    codex_fork(home)
    database(
        home / ".hermes/state.db",
        sessions=[{"id": "h1", "title": "Salary"}, {"id": "h2", "parent_session_id": "h1"}],
        messages=[{"id": n, "session_id": f"h{n}", "role": "user", "content": f"word {n}"} for n in (1, 2)],
    )
    found = scanned(vault)
    assert [chat.id for chat in found.conversations] == ["open", "agent-open"]
    assert found.skipped == {"excluded": 6, "review by vault-kit": 2}
    late = claude_line("late", "user", "and this", sessionId="pay", isSidechain=True)
    write_files(home, {f"{PROJECT}/pay/subagents/agent-late.jsonl": jsonl(late)})
    assert scanned(vault).skipped["excluded"] == 7


def test_the_first_scan_announces_only_what_it_takes(tmp_path, home):
    vault = new_vault(tmp_path / "vault", '[agents]\nexclude_conversations = ["*salary*"]')
    for id, prompt in (("pay", "Ann's salary"), ("review", "[vault-kit review] a pack"), ("open", "hi")):
        claude_chat(home, id, prompt)
    write_files(home, {f"{PROJECT}/open/subagents/workflows/w/journal.jsonl": jsonl({"type": "started"})})
    said = vk_in_process(vault.root, "agents", "scan").stderr
    assert " 1  claude" in said and "warning" not in said


def test_a_fork_leaves_out_its_parents_turns_when_only_its_day_is_scanned(vault, home):
    codex_fork(home)
    (chat,) = scanned(vault, days=Days(datetime.date(2026, 5, 1))).conversations
    assert entries(vault, chat) == [("user", "more"), ("assistant", "yes")]


def test_a_fork_that_a_hook_archives_first_leaves_them_out_too(vault, home):
    ended(vault, "codex", codex_fork(home))
    turns = {chat.id: [text for _, text in entries(vault, chat)] for chat in scanned(vault).conversations}
    assert turns == {"parent": ["hi", "hello"], "child": ["more", "yes"]}


def test_a_fork_stays_as_it_is_without_the_cache_and_without_its_parent(vault, home):
    original = claude_chat(home, "b", "hi", "hello")
    scanned(vault)
    original.with_name("a.jsonl").write_text(original.read_text() + jsonl(claude_line("x", "user", "more")))
    scanned(vault)
    archived = snapshot(vault.root)
    for lose_parent in (False, True):
        shutil.rmtree(vault.cache.folder, ignore_errors=True)
        if lose_parent:
            original.unlink()
        scanned(vault)
        assert snapshot(vault.root) == archived


@pytest.mark.parametrize(("excluded", "kept"), [("", "abc"), ("a", ""), ("b", "a")])
def test_an_opencode_fork_is_known_by_the_times_of_its_copies(tmp_path, home, excluded, kept):
    vault = new_vault(tmp_path / "vault", f'[agents]\nexclude_conversations = ["{excluded}"]')
    times = {"a": NOON_MS, "b": NOON_MS + 10, "c": NOON_MS + 20}  # b is a fork of a, and c of b
    rows = [
        {"id": f"{id}{word}", "session_id": id, "time_created": times[word] + 1}
        for id in times
        for word in times
        if word <= id
    ]
    database(
        home / ".local/share/opencode/opencode.db",
        session=[{"id": id, "time_created": time} for id, time in times.items()],
        message=[{**row, "data": {"role": "user"}} for row in rows],
        part=[
            {**row, "message_id": row["id"], "data": {"type": "text", "text": row["id"][1]}} for row in rows
        ],
    )
    found = {chat.id: entries(vault, chat) for chat in scanned(vault).conversations}
    assert found == {id: [("user", id)] for id in kept}


def test_an_excluded_project_covers_geminis_older_hashed_folder(tmp_path, home):
    vault = new_vault(tmp_path / "vault", '[agents]\nexclude_projects = ["payroll"]')
    chat = {"sessionId": "g", "startTime": NOON, "messages": [{"id": "1", "type": "user", "content": "hi"}]}
    folder = hashlib.sha256(b"/code/payroll").hexdigest()
    write_files(home, {f".gemini/tmp/{folder}/chats/session-1.json": json.dumps(chat)})
    write_files(home, {".gemini/projects.json": '{"projects": {"/code/payroll": "payroll"}}'})
    assert scanned(vault).skipped == {"excluded": 1}


def test_gemini_rewinds_to_a_message_that_a_compaction_renamed(vault, home):
    def said(id, text):
        return {"id": id, "timestamp": NOON, "type": "user", "content": text}

    log = jsonl(
        {"sessionId": "g", "startTime": NOON},
        *(said("1", "yes"), said("2", "go on"), said("3", "yes")),
        {"$set": {"messages": [said("a", "<state_snapshot>…"), said("b", "yes")]}},
        *(said("4", "taken back"), {"$rewindTo": "b"}, said("5", "no")),
    )
    write_files(home, {".gemini/tmp/hive/chats/session-1.jsonl": log})
    assert [text for _, text in only_chat(vault)] == ["yes", "go on", "no"]

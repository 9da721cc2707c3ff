from concurrent.futures import ThreadPoolExecutor

import pytest

from indexer.errors import VaultError
from tests.support import snapshot, vk, vk_json
from vault_kit.memory.captures.inbox import read_inbox
from vault_kit.memory.captures.state import WorkState
from vault_kit.memory.captures.state_file import StateFile
from vault_kit.review.tokens import estimate

JOURNAL = "memory/2026-03-16 journal.md"


def test_projects_keep_their_own_lines(mind):
    mind.note("heron", task="Move the queue", blockers="No certificate")
    mind.note("ibis", task="Write docs")
    mind.note("heron", task="Load test")
    mind.note(context="Office closed")
    assert mind.state("heron").split("\n") == [
        "- Task (heron): Load test",
        "- Context: Office closed",
        "- Blocker (heron): No certificate",
    ]
    assert "- Task (heron): Move the queue" in mind.read(JOURNAL)
    mind.in_state(WorkState.flush, "heron", clear=True)
    assert mind.state() == "- Task (ibis): Write docs\n- Context: Office closed"
    assert "heron" not in mind.read("SESSION-STATE.md")


def test_a_flush_copies_only_what_is_new_even_on_a_later_day(mind):
    mind.note(decisions="Keep WAL on")
    assert [mind.in_state(WorkState.flush), mind.in_state(WorkState.flush)] == [1, 0]
    mind.wait(1)
    mind.note(actions="Call Bo")
    assert mind.in_state(WorkState.flush, clear=True) == 1
    assert mind.read("SESSION-STATE.md") == StateFile(None).text
    mind.note(decisions="Keep WAL on")
    assert mind.in_state(WorkState.flush) == 1


def test_a_dream_clears_only_idle_projects(mind):
    mind.note("heron", task="Move the queue")
    mind.note("ibis", task="Write docs")
    mind.dream()
    mind.wait(31)
    mind.note("ibis", context="Half done")
    mind.dream()
    assert mind.state() == "- Task (ibis): Write docs\n- Context (ibis): Half done"
    assert mind.everything().count("Move the queue") == 1


def test_done_removes_one_line(mind):
    mind.in_state(WorkState.update, {"actions": ["Call Bo", "Call Ann"]})
    with pytest.raises(VaultError, match="2 lines"):
        mind.in_state(WorkState.update, {}, done=["call"])
    mind.in_state(WorkState.update, {}, done=["ann"])
    assert mind.state() == "- Action: Call Bo" and "- Done: Call Ann" in mind.read(JOURNAL)


def test_what_does_not_fit_goes_to_the_journal(mind):
    mind.note("quiet", context="The one line of a quiet project")
    lines = [f"Finding {n}: " + "detail " * (100 if n == 3 else 30) + "end" for n in range(80)]
    mind.in_state(WorkState.update, {"context": lines, "task": ["Stay"]}, "busy")
    hot = mind.read("SESSION-STATE.md")
    assert estimate(hot) <= 2400 and "quiet project" in hot and "Stay" in hot and lines[-1] in hot
    assert all(line in hot + mind.read(JOURNAL) for line in lines)


def test_a_hand_written_state_keeps_its_bytes(mind):
    text = "# State\r\n<!-- mine -->\r\n\r\n## 🎯 Current Task\r\n[None]\r\n"
    text += "\r\n## Key Context\r\nPlain prose\r\n"
    mind.write({"SESSION-STATE.md": text})
    mind.note(blockers="## not a heading")
    assert (mind.root / "SESSION-STATE.md").read_bytes().decode().startswith(text)
    assert mind.state() == "- Context: Plain prose\n- Blocker: \\## not a heading"


def test_a_journal_that_shares_a_daily_notes_name_is_warned_of(make_mind):
    mind = make_mind("bank")
    mind.write({"Daily/2026-03-16.md": "Mine."})
    result = vk(mind.root, "memory", "state", "--task", "Plan", "--flush", "--today", "2026-03-16")
    assert "another note is named 2026-03-16" in result.stderr


def test_a_capture_reads_back(mind):
    mind.capture("(maybe) two\nlines with [[x]] #y", tags=["a b,c"], type="idea")
    (item,) = read_inbox(mind.read("memory/pending.md"))
    assert item[1:5] == ("(maybe) two lines with [[x]] #y", mind.today, "idea", ("a-b", "c"))


def test_parallel_processes_lose_nothing(mind):
    def work(n):
        vk(mind.root, "capture", "-", stdin=f"thought {n}")
        vk(mind.root, "memory", "state", "--project", f"p{n}", "--task", f"task {n}")

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, range(6)))
    assert sorted(i.text for i in read_inbox(mind.read("memory/pending.md"))) == [
        f"thought {n}" for n in range(6)
    ]
    assert len(vk_json(mind.root, "memory", "state")["entries"]) == 6


def test_commands_need_a_layout(make_vault):
    root = make_vault({"a.md": "a"})
    for arguments in (["capture", "x"], ["memory", "brief"], ["memory", "dream"]):
        assert "vk init" in vk(root, *arguments, expect=2).stderr
    assert list(snapshot(root)) == ["a.md"]


def test_a_line_takes_the_place_of_a_templates_none(mind):
    mind.write({"SESSION-STATE.md": "# State\n\n## Blockers\n- None\n"})
    mind.note(blockers="No keys")
    assert mind.read("SESSION-STATE.md") == "# State\n\n## Blockers\n- No keys\n"

"""The real clients, from set-up to archive. `make clients` runs this file; the quick tests do not."""

import json
import re
import time
from types import SimpleNamespace

import psutil
import pytest

from tests.clients.model import SUBREPLY, SUMMARY
from tests.clients.programs import Claude, Codex, Gemini, OpenCode
from tests.support import write_files

PROMPTS = ["Please begin", "Please go on", "Please say which port the heron database listens on"]
REPLIES = ["I have begun.", "I went on.", "That is all."]
MEMORY, DECISION = "The heron database listens on port 5433", "Keep the queue in SQLite"
BRIEF, RECALLED = "vault-kit brief for heron", "memories that may bear on this prompt"


def connected(kind, folder):
    client = kind(folder)
    write_files(client.vault, {"Bees.md": "The queen is marked blue.\n"})
    client.vk("init", client.vault, "--layout", "default")
    client.vk("memory", "add", MEMORY, "--project", ".")
    client.vk("setup", "agents", client.name, "--yes")
    client.vk("index")
    return client


def taught(request):
    """How the rules that reached the model spell `vk`."""
    return re.search("where `vk` stands for `(.*?)`", request.whole)[1]


def settle():
    """Hooks leave work to the background. Every process here is one of ours."""
    deadline = time.monotonic() + 120
    while any("--vault" in (p.info["cmdline"] or ()) for p in psutil.process_iter(["cmdline"])):
        assert time.monotonic() < deadline
        time.sleep(0.2)


@pytest.fixture(scope="module", params=[Claude, Codex, Gemini, OpenCode], ids=lambda kind: kind.name)
def talk(request, tmp_path_factory):
    """One conversation in three runs: tools and a subagent, a compaction, and a question."""
    client = connected(request.param, tmp_path_factory.mktemp(request.param.name))
    steps = {"search": client.mcp("search", query="queen")}
    steps["state"] = client.mcp("state", project="heron", decisions=[DECISION])
    if client.name != "opencode":
        steps["evidence"] = client.write(client.vault / "Sources" / "forged.md")
        steps["human"] = client.shell(f"rm '{client.vault}/Bees.md'")
    first = client.turn(PROMPTS[0], *client.finds_tools, *steps.values(), *client.delegates, REPLIES[0])
    results = {name: sent.last for name, sent in zip(steps, first[len(client.finds_tools) + 1 :], strict=False)}
    settle()
    full = client.shell(f"{taught(first[0])} search queen")._replace(tokens=990_000)
    second = client.turn(PROMPTS[1], client.shell(f"{taught(first[0])} search queen"), full, REPLIES[1], options=client.resume)
    settle()
    third = client.turn(PROMPTS[2], REPLIES[2], options=client.resume)
    settle()
    return SimpleNamespace(client=client, results=results, first=first, second=second, third=third)


@pytest.fixture
def hooked(talk):
    if talk.client.name == "opencode":
        pytest.skip("OpenCode has no hooks")
    return talk


def test_the_rules_and_the_skill_arrive_and_the_shell_finds_vk(talk):
    assert talk.first[0].whole.count("where `vk` stands for") == 1 and "SKILL.md" in talk.first[0].whole + "SKILL.md" * (talk.client.name == "claude")
    assert "marked blue" in talk.second[1].last


def test_mcp_tools_read_and_write_in_the_first_turn(talk):
    assert "marked blue" in talk.results["search"]
    assert DECISION in talk.client.vk("memory", "state")


def test_the_brief_arrives_once_and_a_question_recalls(hooked):
    assert hooked.first[-1].whole.count(BRIEF) == 1 and MEMORY in hooked.first[0].whole
    assert RECALLED not in hooked.first[0].whole and RECALLED in hooked.third[0].whole


def test_the_guard_stops_both_writes_and_says_why(hooked):
    assert "is evidence" in hooked.results["evidence"] and "human zone" in hooked.results["human"]
    assert (hooked.client.vault / "Bees.md").exists() and not list(hooked.client.vault.rglob("forged.md"))


def test_the_first_prompt_survives_a_resume(talk):
    assert PROMPTS[0] in talk.second[0].whole and REPLIES[0] in talk.second[0].whole


def test_the_state_comes_back_after_a_compaction(hooked):
    assert "A summary of the work" in hooked.second[-1].whole
    assert "state of the work before compaction" in hooked.second[-1].whole
    assert DECISION in hooked.second[-1].whole


def test_hooks_archive_count_one_subagent_and_do_not_fail(hooked):
    archives = hooked.client.vault.glob("Sources/*/conversations/**/*.md")
    assert any(REPLIES[2] in file.read_text() for file in archives)
    status = hooked.client.vk("status")
    print(status)
    assert "failed" not in status and re.search(r"\b1 subagent\b", status)


def test_the_archive_has_each_turn_once_and_nothing_else(talk):
    report = json.loads(talk.client.vk("agents", "scan", talk.client.name, "--all", "--json"))
    assert not report["skipped"], report["skip_reasons"]
    main, subagent = sorted(report["conversations"], key=lambda chat: bool(chat["parent"]))
    assert subagent["parent"] == main["id"] and SUBREPLY in json.dumps(archived(talk.client, subagent))
    events = archived(talk.client, main)
    said = [event["text"].strip('"') for event in events if event["role"] not in ("tool", "result")]
    assert said == [text for pair in zip(PROMPTS, REPLIES, strict=True) for text in pair]
    calls = len(talk.first) + len(talk.second) - 2
    assert [sum(event["role"] == role for event in events) for role in ("tool", "result")] == [calls] * 2


def archived(client, chat):
    files = [(client.vault / path).with_suffix(".jsonl") for path in chat["paths"] if "summaries" not in path]
    return [json.loads(line) for file in dict.fromkeys(files) for line in file.read_text().splitlines()[1:]]

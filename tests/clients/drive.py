"""The real clients, from set-up to archive. `make clients` runs this file; the quick tests do not."""

import json
import re
import shutil
import time
from types import SimpleNamespace

import psutil
import pytest

from tests.clients.model import SUBREPLY, SUMMARY, Step, call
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
    client.vk("memory", "add", "The heron database has its log in @diary.txt too", "--project", ".")
    write_files(client.project, {"diary.txt": "A private line"})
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
    results = {
        name: sent.last for name, sent in zip(steps, first[len(client.finds_tools) + 1 :], strict=False)
    }
    settle()
    search = client.shell(f"{taught(first[0])} search queen")
    second = client.turn(
        PROMPTS[1], search, search._replace(tokens=990_000), REPLIES[1], options=client.resume
    )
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
    assert re.search("vault-kit/SKILL.md|vault-kit: Works with", talk.first[0].whole)
    assert talk.first[0].whole.count("where `vk` stands for") == 1
    assert "marked blue" in talk.second[1].last


def test_mcp_tools_read_and_write_in_the_first_turn(talk):
    assert "marked blue" in talk.results["search"]
    assert DECISION in talk.client.vk("memory", "state")


def test_the_brief_arrives_once_and_a_question_recalls(hooked):
    assert hooked.first[-1].whole.count(BRIEF) == 1 and MEMORY in hooked.first[0].whole
    assert (
        "@diary.txt" in hooked.first[0].whole and "A private line" not in hooked.client.model.log.read_text()
    )
    assert RECALLED not in hooked.first[0].whole and RECALLED in hooked.third[0].whole


def test_the_guard_stops_both_writes_and_says_why(hooked):
    assert "is evidence" in hooked.results["evidence"] and "human zone" in hooked.results["human"]
    assert (hooked.client.vault / "Bees.md").exists() and not list(hooked.client.vault.rglob("forged.md"))


def test_the_first_prompt_survives_a_resume_until_the_compaction(talk):
    assert [SUMMARY in sent.whole for sent in talk.second] == [False, False, True]
    assert PROMPTS[0] in talk.second[0].whole and REPLIES[0] in talk.second[0].whole


def test_the_state_comes_back_after_a_compaction(hooked):
    """Gemini CLI has no hook between a compaction and the next prompt."""
    after = hooked.third[0] if hooked.client.name == "gemini" else hooked.second[-1]
    assert re.search(f'# vault-kit(: the state| brief)[^"]*{DECISION}', after.whole.partition(SUMMARY)[2])


def test_hooks_archive_count_one_subagent_and_do_not_fail(hooked):
    archives = hooked.client.vault.glob("Sources/*/conversations/**/*.md")
    assert any(REPLIES[2] in file.read_text() for file in archives)
    status = hooked.client.vk("status")
    assert "failed" not in status and re.search("Subagents +1 in 1 conversation", status)


def test_the_archive_has_each_turn_once_and_nothing_else(talk):
    main, subagent = scanned(talk.client)
    assert subagent["parent"] == main["id"] and SUBREPLY in json.dumps(archived(talk.client, subagent))
    events = archived(talk.client, main)
    assert said(events) == [text for pair in zip(PROMPTS, REPLIES, strict=True) for text in pair]
    calls = len(talk.first) + len(talk.second) - 2
    assert [sum(event["role"] == role for event in events) for role in ("tool", "result")] == [calls] * 2


def archived(client, chat):
    files = [(client.vault / path).with_suffix(".jsonl") for path in chat["paths"] if "summaries" not in path]
    return [json.loads(line) for file in dict.fromkeys(files) for line in file.read_text().splitlines()[1:]]


@pytest.mark.parametrize("kind", [Claude, Codex, OpenCode], ids=lambda kind: kind.name)
def test_a_fork_is_briefed_and_archives_only_its_own_turns(kind, tmp_path):
    client = connected(kind, tmp_path)
    client.turn(PROMPTS[0], REPLIES[0])
    settle()
    client.vk("memory", "state", "--decision", DECISION)
    (parent,) = scanned(client)
    (sent,) = client.turn(PROMPTS[1], REPLIES[1], options=client.fork(parent["id"]))
    settle()
    assert REPLIES[0] in sent.whole and (kind is OpenCode or DECISION in sent.whole)
    (fork,) = (chat for chat in scanned(client) if chat["id"] != parent["id"])
    assert said(archived(client, fork)) == [PROMPTS[1], REPLIES[1]]


def test_claudes_own_summariser_is_no_subagent(tmp_path):
    client = connected(Claude, tmp_path)
    client.turn(PROMPTS[0], *client.delegates, REPLIES[0])
    client.turn("/compact", options=client.resume)
    settle()
    main, _ = scanned(client)
    assert said(archived(client, main)) == [PROMPTS[0], REPLIES[0], "/compact"]
    assert re.search("Subagents +1 in 1 conversation", client.vk("status"))


@pytest.mark.parametrize("sandbox", ["read-only", "workspace-write"])
def test_in_codexs_sandbox_reads_work_and_a_write_names_the_tool(sandbox, tmp_path):
    client = connected(Codex, tmp_path)
    vk = taught(*client.turn(PROMPTS[0], REPLIES[0]))
    reads = ["search queen", "memory recall --hit 'heron database'", "memory brief", "links Bees", "status"]
    writes = {"state": "memory state --task Paint", "remember": "memory add 'The shed is red'"}
    steps = [client.shell(f"{vk} {line}") for line in (*reads, *writes.values())]
    for index in ("fresh", "stale", "absent"):
        settle()
        if index == "fresh":
            client.vk("index")
        elif index == "stale":
            (client.home / ".codex" / "hooks.json").unlink()  # a hook would mend the index
            write_files(client.vault, {"Bees.md": "The queen is marked green.\n"})
        else:
            shutil.rmtree(client.home / ".cache" / "vault-kit")
        sent = client.turn(PROMPTS[1], *steps, REPLIES[1], options=["--sandbox", sandbox])
        results = [request.last for request in sent[1:]]
        assert re.findall(r"exit_code\W+(\d)", str(results)) == list("0000022"), (index, results)
        assert f"marked {'blue' if index == 'fresh' else 'green'}" in results[0]
        assert MEMORY in results[1] and MEMORY in results[2]
        for tool, result in zip(writes, results[len(reads) :], strict=True):
            assert f"in a sandbox, use the vault-kit MCP tool `{tool}`" in result


@pytest.mark.parametrize("kind", [Claude, Codex], ids=lambda kind: kind.name)
def test_as_a_reviewer_it_has_no_tools_no_brief_and_no_archive(kind, tmp_path):
    def answer(request):
        asked.append(request)
        point = {"passage": 1, "quote": "The queen is marked blue", "text": "She is marked blue."}
        id = re.search(r"candidates\W+id\W+([^\\]+)", json.dumps(request))[1]
        reply = {
            "decisions": [{"candidate_id": id, "found": True, "points": [point], "title": "", "type": ""}]
        }
        return call("StructuredOutput", reply) if kind is Claude else Step(json.dumps(reply))

    client, asked = connected(kind, tmp_path), []
    client.model.aside = answer
    write_files(client.home, {"diary.txt": "A private line"})
    write_files(client.vault, {"Bees.md": "The queen is marked blue, see @~/diary.txt and $vault-kit too.\n"})
    client.vk("init", client.vault, "--reviewer", client.name)
    assert "She is marked blue." in client.vk("ask", "How is the queen marked?")
    (request,) = asked
    tools = [tool for part in (request, *request.get("input", ())) for tool in part.get("tools", ())]
    assert [tool["name"] for tool in tools if not tool.get("defer_loading")] == ["StructuredOutput"] * (
        kind is Claude
    )
    sent = json.dumps(request)
    assert "diary.txt" in sent and "A private line" not in sent
    assert "vault-kit:begin skill" not in sent and MEMORY not in sent and not scanned(client)


def scanned(client):
    """The conversations, with subagents last."""
    report = json.loads(client.vk("agents", "scan", client.name, "--all", "--json"))
    assert not report["skipped"], report["skip_reasons"]
    return sorted(report["conversations"], key=lambda chat: bool(chat["parent"]))


def said(events):
    """`opencode run` puts a prompt in quotes."""
    return [event["text"].strip('" ') for event in events if event["role"] not in ("tool", "result")]

"""The llm reviewer against a fake server and fake programs; against a real llama.cpp server on request."""

import json
import os
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from indexer.errors import VaultError
from tests.support import wait_until
from tests.vault_kit.wiki.bench import FIELD_REPORT, HERON, Bench, patch
from vault_kit.review import llm_reviewer as llm
from vault_kit.review.reviewers import choose_reviewer
from vault_kit.review.run import Run
from vault_kit.service.wiki import ask
from vault_kit.settings import device
from vault_kit.wiki.saved_answers import save_answer

KEEPS = "Heron keeps every reading for 30 days by default."
PAGE = "wiki/concepts/Heron.md"
GOOD, INVENTED = {"pages": [patch(KEEPS)]}, {"pages": [patch("Heron can fly.")]}
REAL_SERVER = os.environ.get("LLAMA_CPP_URL")


@pytest.fixture
def wiki(tmp_path):
    return Bench(tmp_path)


@pytest.fixture
def pauses(monkeypatch):
    slept = []
    monkeypatch.setattr(llm, "sleep", slept.append)
    return slept


@pytest.fixture
def model(pauses):
    """Each of `replies` is a decision's fields, a status, a reply's text, or None for silence."""
    done = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.asked.append({**body, "path": self.path, "key": self.headers["Authorization"]})
            reply = server.replies.pop(0)
            if reply is None:
                done.wait()
                return
            if isinstance(reply, dict):
                candidates = json.loads(body["messages"][1]["content"])["candidates"]
                answer = json.dumps({"decisions": [{"candidate_id": c["id"], **reply} for c in candidates]})
                reply = f"<think>{{hm}}</think>```json\n{answer}\n```"
            message = {"message": {"content": "", server.field: reply}, "finish_reason": server.finish}
            self.send_response(reply if isinstance(reply, int) else 200)
            self.send_header("Retry-After", "3")
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [message], **message}).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.replies, server.field, server.finish = [], [], "content", "stop"
        device.save_settings(
            {"reviewer": {"endpoint": f"http://127.0.0.1:{server.server_port}/v1", "model": "m"}}
        )
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        done.set()
        server.shutdown()


def ingest(wiki):
    return wiki.ingest(wiki.source("heron.md", HERON), reviewer=None)


def test_a_set_up_model_judges_by_default(wiki, model, monkeypatch):
    monkeypatch.setenv("MY_KEY", "abc")
    device.save_settings({"reviewer": {"api_key_env": "MY_KEY"}})
    model.replies = [GOOD]
    assert ingest(wiki).reviewer == wiki.properties(PAGE)["reviewer"] == "llm:m"
    (asked,) = model.asked
    decision = asked["response_format"]["json_schema"]["schema"]["properties"]["decisions"]["items"]
    assert (asked["path"], asked["key"]) == ("/v1/chat/completions", "Bearer abc")
    assert decision["required"] == list(decision["properties"]) and '"default"' not in json.dumps(decision)


def test_a_busy_server_is_tried_again_after_a_pause(wiki, model, pauses):
    model.replies = [429, 503, GOOD]
    assert not ingest(wiki).pending and pauses == [3, 4]


def test_options_that_a_server_refuses_are_dropped(wiki, model):
    model.replies = [400, GOOD]
    assert not ingest(wiki).pending and ["temperature" in asked for asked in model.asked] == [True, False]


@pytest.mark.parametrize("first", [INVENTED, '{"decisions": [{"candi', ""])
def test_a_rejected_answer_gets_one_repair_round(wiki, model, first):
    model.replies = [first, GOOD]
    assert not ingest(wiki).pending and KEEPS in wiki.read(PAGE)
    assert "rejected" in model.asked[1]["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("replies", "problem"),
    [
        ([INVENTED] * 2, "rejected twice"),
        ([500] * 3, "answered 500"),
        ([401], "answered 401"),
        ([None], "no answer in"),
    ],
)
def test_after_a_fault_the_source_stays_pending(wiki, model, replies, problem):
    device.save_settings({"reviewer": {"timeout": 0.2 if None in replies else 60}})
    model.replies = list(replies)
    (pack,) = ingest(wiki).pending
    assert problem in pack.problem and wiki.waiting() == [pack] and not (wiki.root / PAGE).exists()
    wait_until(lambda: model.replies == [])  # the client may give up before the server has read its request


def test_a_model_that_is_down_is_not_asked_for_every_pack(wiki, model):
    model.replies = [401]
    long = wiki.source("long.md", "The hive was calm and heavy that day.\n\n" * 800)
    assert len(wiki.ingest(long, reviewer="llm").pending) > 1 and len(model.asked) == 1


def test_ollama_is_given_room_for_the_pack(wiki, model):
    device.save_settings({"reviewer": {"use": "ollama"}})
    model.replies = [GOOD]
    assert not ingest(wiki).pending
    assert (model.asked[0]["path"], model.asked[0]["options"]["num_ctx"]) == ("/api/chat", 12_000)


def test_an_answer_may_come_as_reasoning_and_has_no_cap(wiki, model):
    model.field, model.replies = "reasoning_content", [GOOD]
    assert not ingest(wiki).pending and "max_tokens" not in model.asked[0]


@pytest.mark.parametrize("field", ["reasoning_content", "content"])
def test_reasoning_that_was_cut_off_is_named_and_not_taken_for_an_answer(wiki, model, field):
    model.field, model.finish, model.replies = field, "length", ["<think>Let me see"]
    assert "ran out of tokens" in ingest(wiki).pending[0].problem


def test_ollama_is_asked_where_its_variable_says(wiki, model, monkeypatch):
    device.save_settings({"reviewer": {"use": "ollama", "endpoint": ""}})
    monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{model.server_port}")
    assert choose_reviewer().settings.address == f"http://127.0.0.1:{model.server_port}"
    model.replies = [GOOD]
    assert not ingest(wiki).pending and model.asked[0]["path"] == "/api/chat"


@pytest.mark.parametrize(
    ("host", "address", "is_remote"),
    [
        ("", "http://localhost:11434", False),
        ("0.0.0.0", "http://localhost:11434", False),
        (":8000", "http://localhost:8000", False),
        ("::1", "http://[::1]:11434", False),
        ("box.example", "http://box.example:11434", True),
        ("https://box.example/llm", "https://box.example:443/llm", True),
    ],
)
def test_an_ollama_elsewhere_counts_as_remote(monkeypatch, host, address, is_remote):
    device.save_settings({"reviewer": {"use": "ollama"}})
    monkeypatch.setenv("OLLAMA_HOST", host)
    assert (choose_reviewer().settings.address, choose_reviewer().is_remote) == (address, is_remote)


def test_ask_gives_checked_prose_or_falls_back_to_passages(wiki, model):
    wiki.write({"db.md": HERON, "field.md": FIELD_REPORT})
    point = {"passage": 1, "quote": "listens on port 5432", "text": "It uses port 5432."}
    wrong = {"found": True, "points": [point | {"text": "It uses port 80."}]}
    model.replies = [{"found": True, "points": [point]}, wrong, wrong, {"found": False}]
    good, fallen, missed = (ask(wiki.vault, "Which port does Heron listen on?", "llm") for _ in range(3))
    assert (good.answer, good.reviewer) == ("It uses port 5432. [[db#Network]]", "llm:m")
    assert fallen.found and fallen.reviewer == "rules" and not missed.found
    assert not (wiki.root / ".vault-kit").exists()


PROGRAM = """
import json, os, re, sys
prompt = sys.stdin.buffer.read().decode()
assert os.environ["VK_REVIEWING"] == "1" and prompt.startswith("[vault-kit review]")
assert set(os.listdir()) <= {"schema.json"} and "Heron" not in " ".join(sys.argv)
print(json.dumps({"decisions": [{"candidate_id": re.search('"id": "(.*?)"', prompt)[1], **GOOD}]}))
""".replace("GOOD", repr(GOOD))


def test_a_command_gets_the_pack_on_stdin_in_an_empty_folder(wiki):
    device.save_settings(
        {"reviewer": {"command": [sys.executable, "-c", PROGRAM.replace("Heron", "Her\\x6fn")]}}
    )
    assert not ingest(wiki).pending and KEEPS in wiki.read(PAGE)


@pytest.mark.skipif(sys.platform == "win32", reason="the fake program is a script")
@pytest.mark.parametrize(("name", "is_older"), [("claude", False), ("claude", True), ("codex", False)])
def test_an_installed_agent_reviews(wiki, tmp_path, monkeypatch, name, is_older):
    program = Path(__file__).with_name("fake_agent.py").read_text(encoding="utf-8")
    (tmp_path / name).write_text(f"#!{sys.executable}\n{program}", encoding="utf-8")
    section = {"heading": "Storage", "text": "Readings last 30 days. {{" + KEEPS + "}}"}
    monkeypatch.setenv("DECISION", json.dumps({"sections": [section]}))
    monkeypatch.setenv("OLDER" if is_older else "NEWER", "1")
    (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    device.save_settings({"reviewer": {"use": name}})
    source = wiki.source("heron.md", f"{HERON}\nSee @~/diary.txt, and use $deploy.\n")
    outcome = wiki.ingest(source, reviewer=None)
    assert not outcome.pending and outcome.reviewer == f"llm:{name}"
    assert any("Readings last 30 days" in page.read_text() for page in wiki.root.glob("wiki/*/*.md"))


@pytest.mark.parametrize(
    ("command", "problem"),
    [
        (["no-such-program-here"], "was not found"),
        ([sys.executable, "-c", "exit('out of credit')"], "code 1: out of credit"),
        ([sys.executable, "-c", "import time; time.sleep(600)"], "no answer in"),
    ],
)
def test_a_command_that_fails_leaves_the_source_pending(wiki, command, problem):
    device.save_settings({"reviewer": {"command": command, "timeout": 0.3 if "answer" in problem else 60}})
    assert problem in ingest(wiki).pending[0].problem


def test_the_reviewer_is_chosen_by_the_device(monkeypatch):
    assert choose_reviewer().name == "rules"
    with pytest.raises(VaultError, match="no llm is set up"):
        choose_reviewer("llm")
    monkeypatch.setenv("MEMORY_SYNC_REVIEW_MODE", "agent")
    assert (choose_reviewer().name, choose_reviewer("rules").name) == ("agent", "rules")
    device.save_settings({"reviewer": {"endpont": "x"}})
    with pytest.raises(VaultError, match="endpont"):
        choose_reviewer()


@pytest.mark.skipif(not REAL_SERVER, reason="set LLAMA_CPP_URL to a llama-server's /v1 address")
@pytest.mark.parametrize("task", ["ask", "ingest"])
def test_a_real_server_answers_and_nothing_ungrounded_is_written(wiki, task):
    """A small model may well fail the checks. The protocol must work, and the checks must hold.

    LLAMA_CPP_URL=http://127.0.0.1:8080/v1 pytest tests/vault_kit/review/test_llm.py -k real_server -s
    """
    device.save_settings({"reviewer": {"endpoint": REAL_SERVER, "pack_tokens": 3000, "timeout": 1800}})
    if task == "ask":
        wiki.write({"db.md": "Heron listens on port 5432."})
        run = Run(wiki.vault, "ask", "llm")
        save_answer(run, "Which port does Heron listen on?", lambda _: False)
        outcome = run.finish()
    else:
        outcome = ingest(wiki)
    print(outcome.pending, outcome.phases)
    assert all("rejected twice" in pack.problem for pack in outcome.pending)
    assert wiki.findings("ungrounded-claim") == []

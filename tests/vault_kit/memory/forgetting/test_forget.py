"""`vk memory forget`."""

import subprocess

import pytest

from tests.support import snapshot, vk_in_process
from tests.vault_kit.agents.logs import claude_chat
from vault_kit.send.outbox import Outbox

TURNS = ("From now on, always deploy through Zanzibar. The hive is on the roof.", "Noted, Zanzibar it is.")


@pytest.fixture
def run(mind, home):
    def run(*words, expect=0):
        return vk_in_process(mind.root, "--today", "2026-05-03", *words, expect=expect)

    mind.write({"Human/Trip.md": "Zanzibar in June.\n"})
    claude_chat(home, "c", *TURNS)
    run("agents", "scan")
    run("memory", "add", "The Zanzibar host listens on port 8100")
    run("memory", "add", "We chose Zanzibar for backups")
    run("memory", "add", "The otter host listens on port 8200")
    run("memory", "state", "--decision", "Keep Zanzibar logs for a week", "--flush")
    run("memory", "sync")
    run("agents", "profile")
    run("capture", "Ask about the Zanzibar bill")
    return run


def holders(root):
    files = (file for file in root.rglob("*") if file.is_file() and ".git" not in file.parts)
    named = {file.relative_to(root).as_posix(): file.read_bytes() for file in files}
    return {
        name.split("/")[0] for name, data in named.items() if b"zanzibar" in (name.encode() + data).lower()
    }


def test_it_asks_first_and_can_be_undone(run, mind):
    before = snapshot(mind.root)
    assert "port 8100" in run("memory", "forget", "zanzibar", expect=2).stdout
    run("memory", "forget", "walrus", "--yes", expect=1)
    run("memory", "forget", "the", "--yes", expect=2)
    assert snapshot(mind.root) == before
    assert "Human/Trip.md" in run("memory", "forget", "zanzibar", "--yes").stderr
    assert holders(mind.root) - {"Machine"} == {"Human", "Sources", ".vault-kit"}
    assert "zanzibar" not in run("memory", "brief", "--full").stdout.lower() and "otter" in mind.everything()
    run("undo")
    assert snapshot(mind.root) == before


def test_no_sync_brings_it_back_but_saying_it_again_does(run, mind, home):
    run("memory", "forget", "zanzibar", "--yes")
    claude_chat(home, "c", *TURNS, "Thanks", "Any time.")
    claude_chat(home, "late", "We decided to move the mail to Zanzibar.", "Good.")
    for words in (("agents", "scan"), ("memory", "dream"), ("agents", "profile")):
        run(*words)
    assert holders(mind.root) - {"Machine"} == {"Human", "Sources", ".vault-kit"}
    run("memory", "recall", "zanzibar", expect=1)
    run("memory", "add", "The Zanzibar host is gone")
    assert "is gone" in run("memory", "recall", "zanzibar").stdout


def test_an_id_takes_one_memory(run, mind):
    run("memory", "forget", mind.memory("port 8100").id, "--yes")
    assert "8100" not in mind.everything() and mind.memory("for backups") and mind.memory("port 8200")


def test_evidence_is_cut_for_good(run, mind, home):
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "All"]):
        subprocess.run(
            ["git", "-c", "user.name=a", "-c", "user.email=a@b", *words], cwd=mind.root, check=True
        )
    said = run("memory", "forget", "zanzibar", "--evidence", "--yes").stderr
    assert "cannot be undone" in said and "in 1 commit" in said
    assert holders(mind.root) == {"Human"} and "(forgotten) The hive is on the roof." in mind.everything()
    assert "cannot be undone" in run("undo", expect=2).stderr
    assert run("history").stdout.splitlines()[0].endswith("(forgotten)")
    claude_chat(home, "c", *TURNS, "Thanks", "Any time.")
    run("agents", "scan")
    run("memory", "sync")
    assert holders(mind.root) == {"Human"}


def test_a_sent_task_loses_its_words_but_stays_sent(run, mind):
    outbox = Outbox(mind.root, "todoist")
    outbox.note("a", text="Pay the Zanzibar bill")
    outbox.note("a", id="1")
    outbox.note("b", text="Buy frames", id="2")
    run("memory", "forget", "zanzibar", "--evidence", "--yes")
    assert holders(mind.root) == {"Human"}
    assert [(r["id"], r["text"]) for r in outbox.read().values()] == [("1", ""), ("2", "Buy frames")]

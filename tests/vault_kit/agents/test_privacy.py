"""What is private stays out, and what the person does to an archive stays done."""

import json
import shutil
import sys

import pytest

from tests.support import snapshot, vk_in_process, write_files
from tests.vault_kit.agents.logs import claude_chat, claude_line, ended, jsonl, only_chat, scanned
from vault_kit.changes.changeset import Changeset
from vault_kit.changes.redaction import redact
from vault_kit.memory.retrieval.recall import recall

HIDDEN = "<private>Zanzibar. We decided on Zanzibar.\n\nAlways Zanzibar.</private>"


def grow(path, *lines):
    with path.open("a") as file:
        file.write(jsonl(*lines))


def holders(folder, word):
    files = (path for path in folder.rglob("*") if path.is_file())
    return [
        path for path in files if word.lower().encode() in bytes(path).lower() + path.read_bytes().lower()
    ]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("a <private>x\ny</private> b", "a REDACTED b"),
        ("a <PRIVATE >x</Private> b <private reason='hr'>y</private>", "a REDACTED b REDACTED"),
        ("a <private>x <private>y</private> z</private> b", "a REDACTED b"),
        ("a <private>x\n\ny\n", "a REDACTED\n"),
        (r"a \<private>x\</private> b", "a REDACTED b"),
        ('{"a": "<private>x", "b": "y"}\n{"c": 1}\n', '{"a": "REDACTED", "b": "y"}\n{"c": 1}\n'),
        ("the `<private>` tag, </private>, <private/> and <privateer>", None),
    ],
)
def test_private_passages(text, left):
    assert redact(text)[0] == (left or text)


def test_an_edit_keeps_the_private_passages_that_a_note_has(tmp_path):
    own = "<private>\n[[Old]]\n</private>\n<private> and never closed\n"
    changes = Changeset(write_files(tmp_path, {"a.md": own}), "test")
    changes.rewrite("a.md", own := own.replace("Old", "New"))
    assert changes.read("a.md") == own
    changes.rewrite("a.md", f"{own}new <private>x</private>\n")
    assert changes.read("a.md") == f"{own}new REDACTED\n"


@pytest.mark.parametrize("hidden", [HIDDEN, "<Private>Zanzibar, Zanzibar"])
def test_no_command_writes_a_private_passage(vault, home, tmp_path, hidden):
    said = f"We decided on SQLite for the store. {hidden}"
    call = {"type": "tool_use", "name": "Write", "input": {"content": said + " pad" * 200}}
    ended(vault, "claude", claude_chat(home, "s", said, [call], "And then?", "That is all."))
    assert only_chat(vault)[0][1] == "We decided on SQLite for the store. REDACTED"
    assert only_chat(vault)[-1][1] == "That is all."
    write_files(home, {".claude/CLAUDE.md": said, ".claude/projects/-code-hive/memory/a.md": said})
    write_files(tmp_path, {"mess.txt": said})
    write_files(vault.root, {"Daily/2026-05-01.md": f"## Braindump\n{said}\n"})
    state = [word for name in ("task", "decision", "project") for word in (f"--{name}", said)]
    for command in (
        ["capture", said, "--tags", hidden],
        ["capture", "--file", tmp_path / "mess.txt"],
        ["memory", "add", said, "--title", said, "--tags", hidden, "--project", hidden],
        ["memory", "add", f"Heron uses port 80 {hidden}", "--topic", hidden],
        ["memory", "state", *state],
        ["agents", "handoff", "codex", said],
        ["memory", "learn", said, "--title", said, "--dead-end", said, "--next", said],
        ["memory", "retro"],
        ["memory", "sync"],
    ):
        vk_in_process(vault.root, *command)
    assert holders(vault.root, "Zanzibar") == [vault.root / "Daily/2026-05-01.md"]


def test_a_confidential_exchange_is_archived_and_no_more(vault, home):
    secret = "Off the record. I looked at other jobs all week long.\n\nWe decided to leave for Zanzibar."
    reply = "Understood: the decision is that the whole team moves to Zanzibar in the spring."
    log = claude_chat(home, "s", secret, reply, "We decided to keep bees in Lisbon.", "Good.")
    (chat,) = ended(vault, "claude", log).conversations
    vk_in_process(vault.root, "memory", "sync")
    found = [path for path in holders(vault.root, "Zanzibar") if ".vault-kit" not in path.parts]
    assert sorted(found) == sorted(vault.root / path for path in chat.paths)
    vault.refresh()
    assert not recall(vault, "Zanzibar") and not recall(vault, "other jobs") and recall(vault, "Lisbon")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_copies_are_as_private_as_their_log(vault, home):
    log = claude_chat(home, "s", "hi", "hello")
    log.chmod(0o600)
    rules = write_files(home, {".claude/CLAUDE.md": "Call me Zanzibar."}) / ".claude/CLAUDE.md"
    rules.chmod(0o600)
    (chat,) = scanned(vault).conversations
    (vault.root / chat.paths[0]).chmod(0o644)  # as an earlier release made it
    grow(log, claude_line("3", "user", "more"))
    (last,) = ended(vault, "claude", log).conversations
    vk_in_process(vault.root, "memory", "sync")
    (copy,) = vault.root.rglob("claude CLAUDE*.md")
    assert {(vault.root / path).stat().st_mode & 0o777 for path in (*chat.paths, last.digest, copy)} == {
        0o600
    }


@pytest.mark.parametrize("has_ledger", [True, False])
def test_a_scrub_and_a_remark_outlast_growth(vault, home, has_ledger):
    log = claude_chat(home, "s", "the door code is Zanzibar", "Noted.")
    (chat,) = scanned(vault).conversations
    for path in holders(vault.root / "Sources", "Zanzibar"):
        path.write_text(path.read_text().replace("Zanzibar", "gone"))
    readable = vault.root / chat.paths[0]
    readable.write_bytes(mine := readable.read_bytes() + b"My remark")
    if not has_ledger:
        shutil.rmtree(vault.root / "Machine/State/archived")
    grow(
        log,
        claude_line("3", "user", "Now the tables."),
        claude_line("4", "user", "Go on.", "2026-05-04T12:00:00Z"),
    )
    ended(vault, "claude", log)
    assert readable.read_bytes().startswith(mine + b"\n\n## 3. User")
    assert [text for _, text in only_chat(vault)[:3]] == [
        "the door code is gone",
        "Noted.",
        "Now the tables.",
    ]
    assert all(".vault-kit" in path.parts for path in holders(vault.root, "Zanzibar"))


def test_a_fork_does_not_bring_back_what_was_scrubbed(vault, home):
    log = claude_chat(home, "s", "hi", "the door code is Zanzibar")
    scanned(vault)
    for path in holders(vault.root / "Sources", "Zanzibar"):
        path.write_text(path.read_text().replace("Zanzibar", "gone"))
    grow(shutil.copy(log, log.with_name("t.jsonl")), claude_line("3", "user", "Now the tables."))
    assert len(scanned(vault).conversations) == 2 and not holders(vault.root / "Sources", "Zanzibar")


def test_what_was_deleted_stays_deleted_while_the_ledger_is_there(vault, home):
    log = claude_chat(home, "s", "the door code is Zanzibar", "Noted.")
    scanned(vault)
    shutil.rmtree(vault.root / "Sources")
    before = snapshot(vault.root)
    scanned(vault)
    assert snapshot(vault.root) == before
    shutil.rmtree(vault.root / "Machine/State/archived")
    assert len(only_chat(vault)) == 2
    shutil.rmtree(vault.root / "Sources")
    grow(log, claude_line("3", "user", "Now the tables."))
    assert only_chat(vault) == [("user", "Now the tables.")] and not holders(
        vault.root / "Sources", "Zanzibar"
    )


def test_a_message_that_grows_adds_only_its_rest(vault, home):
    claude_chat(home, "s", "hi", "It is Zanzibar")
    full = vault.root / scanned(vault).conversations[0].paths[1]
    full.write_text(full.read_text().replace("Zanzibar", "gone"))
    claude_chat(home, "s", "hi", "It is Zanzibar, as before.")
    scanned(vault)
    assert [json.loads(line)["text"] for line in full.read_text().splitlines()[2:]] == [
        "It is gone",
        ", as before.",
    ]

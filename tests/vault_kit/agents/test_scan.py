import datetime
import errno
import json
import os
import shutil

import pytest

from indexer.store import folder as cache_folder
from tests.support import json_in_process, snapshot, vk_in_process, vk_json, write_files
from tests.vault_kit.agents.logs import (
    claude_chat,
    claude_line,
    codex_chat,
    codex_exchange,
    ended,
    entries,
    jsonl,
    new_vault,
    only_chat,
    scanned,
)
from vault_kit import Vault
from vault_kit.agents import records, tools
from vault_kit.agents.archive import batches, transcript
from vault_kit.agents.archive.scan import Days
from vault_kit.agents.archive.transcript import read_turns
from vault_kit.agents.privacy import portable
from vault_kit.changes.undo_history import undo
from vault_kit.settings.device import device_id, save_settings

KEY = "sk-ant-" + "a1B2" * 10


def grow(path, *lines):
    with path.open("a") as file:
        file.write(jsonl(*lines))


def test_the_command_shows_what_it_takes_and_repeats_without_a_change(vault, home):
    claude_chat(home, "s1", "hi", "hello")
    agents_before, empty = snapshot(home / ".claude"), snapshot(vault.root)
    assert "+hello" in vk_in_process(vault.root, "agents", "scan", "--dry-run").stdout
    assert snapshot(vault.root) == empty
    first = vk_in_process(vault.root, "agents", "scan", "--json")
    assert "First scan" in first.stderr and "hive" in first.stderr
    (chat,) = json.loads(first.stdout)["conversations"]
    assert (chat["agent"], chat["id"], chat["user_turns"], chat["assistant_turns"]) == ("claude", "s1", 1, 1)
    assert chat["paths"][0].startswith(f"Sources/claude/conversations/{device_id()}/2026-05-0")
    written = snapshot(vault.root)
    again = json_in_process(vault.root, "agents", "scan", "claude", "--all")
    assert again["conversations"] == [{**chat, "changed": False}] and again["skipped"] == 0
    assert (snapshot(vault.root), snapshot(home / ".claude")) == (written, agents_before)
    assert "claude" in vk_in_process(vault.root, "agents", "scan", "claud", expect=2).stderr


def test_events_go_to_their_own_local_day_and_stay_there(vault, home, time_zone):
    time_zone("AAA-2")
    path = claude_chat(home, "s", "late", time="2026-05-02T21:59:00Z")
    grow(path, claude_line("2", "assistant", "early", "2026-05-02T22:01:00Z"))
    third = datetime.date(2026, 5, 3)
    (chat,) = scanned(vault, days=Days(third, third)).conversations
    assert entries(vault, chat) == [("assistant", "early")] and chat.user_turns == 0
    assert not list(vault.root.rglob("2026-05-02"))
    scanned(vault)
    time_zone("UTC")
    grow(path, claude_line("3", "user", "next", "2026-05-03T09:00:00Z"))
    (chat,) = scanned(vault).conversations
    assert [text for _, text in entries(vault, chat)] == ["late", "early", "next"]
    assert [path.split("/")[-2] for path in chat.paths[::2]] == ["2026-05-02", "2026-05-03"]


def test_an_archive_grows_with_its_source_and_outlives_it(vault, home):
    path = claude_chat(home, "s", "one", "two")
    (chat,) = scanned(vault).conversations
    readable = (vault.root / chat.paths[0]).read_text()
    grow(path, claude_line("x", "user", "three"))
    scanned(vault)
    assert (vault.root / chat.paths[0]).read_text().startswith(readable)
    claude_chat(home, "s", "other words under the same id")
    assert [text for _, text in only_chat(vault)] == ["one", "two", "three", "other words under the same id"]
    kept = snapshot(vault.root)
    path.unlink()
    assert not scanned(vault).conversations and snapshot(vault.root) == kept


def test_only_changed_files_are_read_and_the_cursors_are_only_a_cache(vault, home, monkeypatch):
    claude_chat(home, "s", "hi", "hello")
    scanned(vault)
    written = snapshot(vault.root)
    with monkeypatch.context() as patch:
        patch.setattr(records, "_opened", None)
        assert not scanned(vault).conversations[0].changed
    shutil.rmtree(vault.cache.folder, ignore_errors=True)
    assert not scanned(vault).conversations[0].changed
    undo(vault.root)
    assert snapshot(vault.root) != written
    scanned(vault)
    assert snapshot(vault.root) == written


def test_a_batch_that_was_not_written_is_not_taken_for_done(vault, home):
    path = claude_chat(home, "s", "one")
    scanned(vault)
    grow(path, claude_line("x", "assistant", "two"))
    with pytest.raises(ZeroDivisionError):
        scanned(vault, apply=lambda changeset: 1 / 0)
    assert len(only_chat(vault)) == 2


def test_a_long_conversation_comes_in_parts_and_batches(vault, home, monkeypatch):
    monkeypatch.setattr(transcript, "PART_CHARS", 1000)
    monkeypatch.setattr(batches, "BATCH_CHARS", 3000)
    turns = [f"turn {n} " + "word " * (500 if n == 7 else 20) for n in range(30)]
    claude_chat(home, "s", *turns)
    (chat,) = scanned(vault).conversations
    assert (chat.user_turns, chat.assistant_turns) == (15, 15) and len(chat.paths) > 6
    assert " ".join(text for _, text in entries(vault, chat)).split() == " ".join(turns).split()


def test_no_secret_or_home_folder_reaches_the_vault(vault, home):
    private = "-----BEGIN PRIVATE KEY-----\n" + "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC\n" * 40
    calls = [
        {
            "type": "tool_use",
            "name": "Bash",
            "input": {"command": "x " * pad + KEY, "password": "hunter2hunter"},
        }
        for pad in range(tools.INPUT_CHARS // 2 - 25, tools.INPUT_CHARS // 2 + 110, 5)
    ]
    outputs = [
        private,
        f"\x1b[32m{KEY}\x1b[0m",
        *("x " * pad + 'password="hunter2 is, long"' for pad in range(180, 200)),
    ]
    output = [{"type": "tool_result", "content": content} for content in outputs]
    prompt = f"We decided on {KEY} and DB_PASSWORD=p4$$[w]rd99 in {home}/code and C:\\Users\\ann\\x"
    claude_chat(home, "s", prompt, calls, output, f"ok `{KEY}`", cwd=f"{home}/code")
    ended(vault, "claude", home / ".claude/projects/-work-hive/s.jsonl")
    files = [path for path in vault.root.rglob("*") if path.is_file()]
    everything = "".join(f"{path.name}{path.read_text(errors='replace')}" for path in files)
    for leak in ("a1B2", "hunter2", "rd99", "MIIEvQ", str(home), "\\ann"):
        assert leak not in everything
    assert "~/code" in everything


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("see /Users/ann/x and /home/bo.b/y.", "see ~/x and ~/y."),
        ("in /home/ann.", "in ~."),
        (r"C:\Users\Ann Lee\x, c:\\Users\\ann\\y, C:/Users/ann/z", r"~\x, ~\\y, ~/z"),
        ("/tmp/claude/-Users-ann-code/a go-home-now", "/tmp/claude/~-code/a go-home-now"),
        ("file:///Users/ann/a", "file://~/a"),
        ("https://example.org/home/news src/home/page.ts /Users/Shared/x", None),
    ],
)
def test_home_folders(text, expected):
    assert portable(text) == (expected or text)


def test_a_chat_makes_no_link_tag_or_finding_and_ranks_below_notes(vault, home):
    said = "[[Ghost]] varroa #todo ![[x.png]] [a](b.md) %% <!-- x\n## 9. User (12:00)\n"
    said += "```dataviewjs\n[[In]]\n```\n```\n#open"
    claude_chat(home, "s", said, "---\nvarroa [^1] ^block")
    write_files(vault.root, {"Human/Mites.md": "Some words on varroa, and a good many on other things.\n"})
    (chat,) = scanned(vault).conversations
    path, text = chat.paths[0], (vault.root / chat.paths[0]).read_text()
    assert (
        Vault(vault.root, today=vault.today).links(path).outgoing == []
        and Vault(vault.root, today=vault.today).tags() == []
        and "dataviewjs" not in text.split("---", 2)[2][200:]
    )
    assert [
        finding
        for finding in Vault(vault.root, today=vault.today).lint()
        if finding.path.startswith("Sources")
    ] == []
    assert [turn.speaker for turn in read_turns(path, text)] == ["user", "assistant"]
    hits = [hit.path for hit in Vault(vault.root, today=vault.today).search("varroa").results]
    assert hits[0] == "Human/Mites.md" and path in hits


@pytest.mark.parametrize(
    "setting",
    [
        'exclude_projects = ["secret*"]',
        'exclude_projects = ["~/code/Secret Plan"]',
        'exclude_conversations = ["s1"]',
        'exclude_conversations = ["*merger*"]',
    ],
)
def test_exclusions(tmp_path, home, setting):
    claude_chat(home, "s1", "the merger", cwd=str(home / "code/Secret Plan/src"))
    claude_chat(home, "s2", "hi")
    vault = new_vault(tmp_path / "vault", f"[agents]\n{setting}")
    scan = scanned(vault)
    assert [chat.id for chat in scan.conversations] == ["s2"] and scan.skipped == {"excluded": 1}
    assert len(scanned(new_vault(vault.root)).conversations) == 2


def test_a_device_can_exclude_by_itself_and_reviews_are_never_archived(vault, home):
    save_settings({"agents": {"exclude_projects": ["hive"]}})
    claude_chat(home, "s1", "hi")
    claude_chat(home, "s2", "[vault-kit review]\nJudge these.", cwd="/tmp/x")
    assert scanned(vault).skipped == {"excluded": 1, "review by vault-kit": 1}


@pytest.mark.parametrize("layout", ["default", "tiered", "bank", "agent-wiki", "human-machine", "cards"])
def test_the_digest_of_an_ended_conversation(tmp_path, home, layout):
    vault = new_vault(tmp_path / "vault", layout=layout)
    first = [
        *codex_exchange("Plan the store", "Which one?"),
        *codex_exchange("We decided on SQLite.", "Done."),
    ]
    path = codex_chat(home, "t", *first)
    beside = scanned(vault).conversations[0].digest
    (chat,) = ended(vault, "codex", path).conversations
    digest = vault.root / chat.digest
    assert chat.digest.startswith(vault.config.paths.digests) and not (vault.root / beside).exists()
    assert all(
        words in digest.read_text() for words in ("Plan the store", "- We decided on SQLite.", "Done.")
    )
    assert [
        link.target for link in Vault(vault.root, today=vault.today).links(chat.digest).outgoing
    ] == chat.paths[:1]
    assert [
        f for f in Vault(vault.root, today=vault.today).lint() if f.path in (chat.digest, *chat.paths)
    ] == []
    grow(path, *codex_exchange("And backups?", "Nightly."))
    scanned(vault)
    assert "Nightly." in digest.read_text()
    digest.write_text("mine now")
    grow(path, *codex_exchange("More?", "No."))
    scanned(vault)
    assert digest.read_text() == "mine now"


@pytest.mark.parametrize(
    "arguments", [{"argv": ["db", "--password", "hunter2x"]}, {"password": 'say "hunter2x" twice'}]
)
def test_a_secret_in_any_shape_of_argument_is_redacted(vault, home, arguments):
    call = {"type": "tool_use", "name": "Run", "input": arguments}
    grow(claude_chat(home, "s", "hi"), claude_line("2", "assistant", [call]))
    _, (_, text) = only_chat(vault)
    assert "REDACTED" in text and "hunter2x" not in text


def test_code_in_a_list_item_stays_code(vault, home):
    claude_chat(home, "s", "1. Run:\n   ```sh\n   if [[ -d a ]]\n     then\n   ```\n2. See [[b]]")
    (chat,) = scanned(vault).conversations
    text = (vault.root / chat.paths[0]).read_text(encoding="utf-8")
    assert text.endswith("1. Run:\n\n```sh\nif [[ -d a ]]\n  then\n```\n\n2. See \\[\\[b\\]\\]\n")


def test_a_scan_leaves_a_built_index_fresh(vault, home):
    vault.refresh()
    claude_chat(home, "s", "hi")
    (chat,) = vk_json(vault.root, "agents", "scan")["conversations"]
    vault.cache.reopen()
    assert chat["paths"][0] in vault.catalog.paths()


def test_an_empty_result_says_why(vault):
    assert "handoff qoder" in vk_in_process(vault.root, "agents", "scan", "qoder").stderr
    assert "of that time" in vk_in_process(vault.root, "agents", "scan", "--date", "today").stdout
    none = vk_in_process(vault.root, "agents", "handoff", "codex", "--to", "claude", "--json", expect=1)
    assert json.loads(none.stdout)["path"] is None


def test_a_password_on_a_later_line_of_a_command_is_redacted_once(vault, home):
    call = {"type": "tool_use", "name": "Bash", "input": {"command": "curl https://x\n -u ann:hunter22"}}
    claude_chat(home, "s", "fetch it", [call])
    assert only_chat(vault)[1] == ("tool", "command: curl https://x\n -u ann:REDACTED")
    os.remove(os.path.join(vault.cache.folder, "scan.json"))
    assert not scanned(vault).conversations[0].changed


def test_a_digest_ends_with_the_last_reply_that_says_something(vault, home):
    told = "The hang came from a busy timeout of zero, which is now five seconds."
    claude_chat(home, "s", "Why do the tests hang?", told, "thanks", "You're welcome!")
    digest = (vault.root / scanned(vault).conversations[0].digest).read_text(encoding="utf-8")
    assert "summary: Why do the tests hang?\n" in digest and digest.endswith(f"## Outcome\n\n{told}\n")


@pytest.mark.parametrize(
    ("end", "encoding"),
    [("\r\n", "utf-8-sig"), ("\r", "utf-8"), ("\r\n", "utf-16"), ("\n", "utf-16-le")],
)
def test_a_log_that_was_saved_again_is_read_as_it_was(vault, home, end, encoding):
    said = "Renée’s café is at 20 °C"
    log = claude_chat(home, "s", said, "hello")
    lines = (json.dumps(json.loads(line), ensure_ascii=False) + end for line in log.read_text().splitlines())
    log.write_bytes("".join(lines).encode(encoding))
    assert only_chat(vault) == [("user", said), ("assistant", "hello")]


def test_one_bad_byte_costs_only_itself(vault, home):
    log = claude_chat(home, "s", "A and B", "hello")
    log.write_bytes(log.read_bytes().replace(b"A and B", "蜂蜜 café ".encode() + b"\xe8\x9c"))
    assert only_chat(vault)[0][1].startswith("蜂蜜 café \ufffd")


def test_a_part_of_an_unknown_sort_is_counted(vault, home):
    files = {
        "session/p/s.json": {"id": "s"},
        "message/s/m.json": {"role": "user", "time": {"created": 1777723200000}},
        "part/m/1.json": {"type": "text", "text": "hi"},
        "part/m/2.json": {"type": "speech", "text": "lost"},
        "part/m/3.json": {"type": "step-start"},
    }
    write_files(home / ".local/share/opencode/storage", {name: json.dumps(o) for name, o in files.items()})
    assert scanned(vault).skipped == {"unknown record": 1}


def test_a_scan_and_a_hook_work_where_the_cache_is_read_only(vault, home, tmp_path, monkeypatch):
    prepare = cache_folder._prepare

    def read_only(folder):
        if folder.startswith(os.environ["VK_CACHE_DIR"]):
            raise PermissionError(errno.EACCES, "Permission denied")
        prepare(folder)

    monkeypatch.setattr(cache_folder, "_prepare", read_only)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    claude_chat(home, "s1", "hi", "hello")
    vk_in_process(vault.root, "agents", "scan")
    vk_in_process(vault.root, "hook", "subagent", "--agent", "claude", stdin='{"session_id": "s1"}')
    spare = next(tmp_path.glob("vault-kit-*/*"))
    assert (spare / "scan.json").exists() and list(spare.glob("hooks-*/*.subagents"))

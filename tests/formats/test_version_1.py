"""`v1/` holds files as the first release wrote them. They never change: later releases must read them."""

import json
import re
import shutil
from pathlib import Path

import pytest

from indexer.errors import VaultError
from tests.support import snapshot, vk_in_process
from vault_kit.devices.timers.jobs import read_job
from vault_kit.send.outbox import Outbox
from vault_kit.settings.device import config_folder, device_settings

SAMPLES = Path(__file__).with_name("v1")
DAY = next(SAMPLES.glob("vault/Daily/*.md")).stem


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("MEMORY_SYNC_DEVICE_ID", "desk")
    monkeypatch.setenv("VK_TODAY", DAY)
    shutil.copytree(SAMPLES / "config", config_folder())
    return shutil.copytree(SAMPLES / "vault", tmp_path / "vault", copy_function=shutil.copyfile)


def answer(root, *words):
    return json.loads(vk_in_process(root, *words, "--json", expect=None).stdout)


def text(root, path):
    return (root / path).read_text("utf-8")


def test_the_journal_can_be_undone(root):
    assert [change["command"] for change in answer(root, "history")["changes"]] == ["move"]
    vk_in_process(root, "undo")
    assert (root / "Smoker.md").read_bytes() == b"It burns cardboard.\r\n"
    assert "[[Smoker]]" in text(root, "Shed.md")


def test_dismissals_and_baselines_still_silence_their_findings(root):
    rules = ("lint", "Shed.md", "--select", "contradiction,broken-link")
    assert answer(root, *rules)["counts"] == {"broken-link": 1}
    assert answer(root, *rules, "--baseline", root / "baseline.json")["counts"] == {}


def test_a_pack_can_be_answered_and_no_source_is_compiled_twice(root):
    heron = text(root, "wiki/sources/Heron (summary).md")
    vk_in_process(root, "review", "apply", "--reviewer", "rules")
    assert "port 5431" in text(root, "wiki/sources/Egret (summary).md")
    vk_in_process(root, "wiki", "sync")
    assert text(root, "wiki/sources/Heron (summary).md") == heron
    index = text(root, "wiki/index.md")
    assert "[[Egret (summary)]]" in index and index.count("vault-kit:begin") == 1


def test_memories_state_and_handoffs_are_read(root):
    assert "5433" in vk_in_process(root, "memory", "recall", "staging database").stdout
    assert "Paint the shed" in vk_in_process(root, "memory", "brief").stdout
    assert "The parser is done." in vk_in_process(root, "agents", "handoff", "claude", "--to", "codex").stdout


def test_a_sync_takes_in_what_is_queued_and_nothing_twice(root):
    memories = set(root.glob("memory/*ic/*.md"))
    vk_in_process(root, "memory", "sync")
    inbox = text(root, "memory/pending.md")
    assert (inbox.count("Borrow the extractor"), inbox.count("Clean the smoker")) == (1, 1)
    assert [len(list(root.glob(f"wiki/sources/{bird}*"))) for bird in ("Stork", "Ibis")] == [1, 1]
    assert all("honey show" in note.name for note in set(root.glob("memory/*ic/*.md")) - memories)
    assert any(b"honey show" in data for path, data in snapshot(root).items() if path.startswith("memory/"))


def test_the_devices_own_files_are_read(root):
    assert device_settings()["role"] == "publisher"
    assert read_job(config_folder() / "schedule/dream.json").command[:2] == ["memory", "dream"]
    assert [record["id"] for record in Outbox(root, "todoist").read().values()] == ["6X7rM8997g3RQmvh"]


def make_newer(file):
    data, marks = re.subn(
        rb'("v": ?|"version": ?|version = |format: |begin \S+ v)1\b', rb"\g<1>2", file.read_bytes()
    )
    assert marks, f"{file} has no version"
    file.write_bytes(data)
    return data


@pytest.mark.parametrize(
    ("pattern", "command"),
    [
        ("vault-kit.toml", "tags"),
        (".vault-kit/desk/journal/*", "undo"),
        ("baseline.json", "lint --select broken-link --baseline baseline.json"),
        (".vault-kit/desk/review/*.json", "review prepare"),
        ("wiki/index.md", "wiki index"),
        ("Machine/State/dismissals/*.jsonl", "lint --select contradiction"),
        ("Machine/State/hits/*.jsonl", "memory recall Postgres"),
        ("Machine/State/retro/*.json", "memory retro"),
        ("Sources/claude/handoffs/*/*/*.md", "agents handoff claude --to codex"),
        ("Sources/vault-kit/sources/*/Stork*.md", "memory sync"),
        ("Sources/vault-kit/memories/*/*.md", "memory sync"),
    ],
)
def test_a_newer_file_is_named_and_left_alone(root, monkeypatch, pattern, command):
    monkeypatch.chdir(root)
    data = make_newer(file := next(root.glob(pattern)))
    result = vk_in_process(root, *command.split(), expect=None)
    assert any("newer" in line and file.name in line for line in (result.stdout + result.stderr).splitlines())
    assert file.read_bytes() == data


def test_the_devices_newer_files_are_refused(root):
    job = config_folder() / "schedule/dream.json"
    readers = {
        config_folder() / "config.toml": device_settings,
        job: lambda: read_job(job),
        root / ".vault-kit/desk/sent-todoist.jsonl": Outbox(root, "todoist").read,
    }
    for file, read in readers.items():
        make_newer(file)
        with pytest.raises(VaultError, match=r"newer|another version"):
            read()

"""`v1/added/` holds version 1 of the formats that the first release lacked. These files never change either.

Most of these ledgers hold hashes, so each test also pins how its text is hashed.
"""

import json
import re
import shutil
from datetime import date

import pytest

from tests.formats.test_version_1 import SAMPLES, answer, make_newer, text
from tests.support import REPOSITORY, vk_in_process
from vault_kit.changes.changeset import Changeset
from vault_kit.memory.captures.occasions import Occasions
from vault_kit.snapshot.snapshot import Snapshot

DAY = date(2026, 12, 29)


@pytest.fixture
def root(tmp_path, home, monkeypatch):
    monkeypatch.setenv("MEMORY_SYNC_DEVICE_ID", "desk")
    monkeypatch.setenv("VK_TODAY", str(DAY))
    shutil.copytree(SAMPLES / "added/claude", home / ".claude")
    return shutil.copytree(SAMPLES / "added/vault", tmp_path / "vault", copy_function=shutil.copyfile)


def test_every_ledger_is_listed_and_has_a_sample():
    source = "".join(file.read_text("utf-8") for file in (REPOSITORY / "vault_kit").rglob("*.py"))
    used = set(re.findall(r'\bLedger\([^"()]*"([\w-]+)"', source))
    table = text(REPOSITORY, "docs/formats.md").partition("| NAME |")[2]
    listed = set(re.findall(r"`([\w-]+)`", " ".join(re.findall(r"(?m)^\| ([^|]+)", table))))
    assert used == listed == {file.parent.name for file in SAMPLES.glob("**/State/*/*.jsonl")}


def test_a_verdict_is_reported_and_its_page_not_judged_again(root):
    (root / "SESSION-STATE.md").unlink()  # written after the verdict, and so not yet compared
    result = answer(root, "contradictions", "Boat", "--reviewer", "agent")
    assert result["pending"] == []
    assert [finding["message"].partition(":")[0] for finding in result["findings"]] == [
        "The end of the ferry"
    ]


def test_an_archive_that_was_deleted_is_not_made_again(root):
    shutil.rmtree(root / "Sources")
    vk_in_process(root, "agents", "scan")
    assert not list(root.glob("Sources/**/*.md"))
    shutil.rmtree(root / "Machine/State/archived")
    vk_in_process(root, "agents", "scan", "--all")
    assert list(root.glob("Sources/**/*.md"))


def test_what_was_forgotten_is_not_recalled(root):
    vk_in_process(root, "memory", "recall", "zanzibar", "--all-projects", expect=1)
    shutil.rmtree(root / "Machine/State/forgotten")
    assert "Zanzibar" in vk_in_process(root, "memory", "recall", "zanzibar", "--all-projects").stdout


def test_a_state_line_keeps_its_day(root):
    assert Occasions(Snapshot(root), Changeset(root, "")).day_of("Use the blue paint", "shed", DAY) == DAY


def test_a_skill_stays_confirmed(root):
    assert '"confirmed"' in json.dumps(answer(root, "agents", "skills", "--reviewer", "agent")["skills"])


def test_a_waiting_change_can_be_applied(root):
    vk_in_process(root, "review", "apply", "change-e4dc27b8", "--allow", "Shed.md")
    assert text(root, "Shed.md") == "The shed needs paint.\nBuy brushes.\n"


@pytest.mark.parametrize(
    ("pattern", "command"),
    [
        ("Machine/State/verdicts/*", "lint --select contradiction"),
        ("Machine/State/compared/*", "contradictions Boat --reviewer agent"),
        ("Machine/State/archived/*", "agents scan"),
        ("Machine/State/forgotten/*", "memory recall zanzibar"),
        ("Machine/State/noted/*", "memory sync --reviewer rules"),
        ("Machine/State/skills/*", "agents skills --reviewer rules"),
        (".vault-kit/desk/review/changes/*", "review apply change-e4dc27b8 --allow Shed.md"),
    ],
)
def test_a_newer_file_is_named_and_left_alone(root, pattern, command):
    data = make_newer(file := next(root.glob(pattern)))
    result = vk_in_process(root, *command.split(), expect=None)
    assert any("newer" in line and file.name in line for line in (result.stdout + result.stderr).splitlines())
    assert file.read_bytes() == data

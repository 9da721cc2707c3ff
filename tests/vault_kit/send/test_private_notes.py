"""No word of a private note reaches Notion or Todoist, nor the requests that a dry run prints."""

import json
import subprocess
from functools import partial

import pytest

from tests.support import vk_in_process, write_files
from tests.vault_kit.send.fake_notion import PATTERNS
from vault_kit.changes.door import apply_to
from vault_kit.send.notion.databases import connect
from vault_kit.send.notion.publish import publish
from vault_kit.snapshot.snapshot import Snapshot

TODAY = "2026-05-10"
TRUSTED = "---\ntype: concept\nconfidence: high\nlast_confirmed: 2026-05-01\n---\n"
OPEN, SECRET = "wiki/concepts/Open.md", "wiki/concepts/Secret.md"
NOTES = {OPEN: f"{TRUSTED}- [ ] Order frames\n", SECRET: f"{TRUSTED}- [ ] Call the oncologist\n"}
LAYOUT = 'layout = "default"\n'


def ignore_in_git(root, *paths):
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)
    write_files(root, {".gitignore": "\n".join(paths)})


def exclude_in_obsidian(root, *paths):
    write_files(root, {".obsidian/app.json": json.dumps({"userIgnoreFilters": paths})})


def exclude_in_settings(root, *paths):
    write_files(root, {"vault-kit.toml": f"{LAYOUT}exclude = {json.dumps(paths)}\n"})


@pytest.fixture
def root(make_vault):
    return make_vault({"vault-kit.toml": LAYOUT, **NOTES})


def send(root, *arguments, expect=0):
    result = vk_in_process(root, "--today", TODAY, "send", *arguments, expect=expect)
    return result.stdout + result.stderr


in_each_way = pytest.mark.parametrize(
    ("make_private", "reason"),
    [
        (ignore_in_git, "ignored by git"),
        (exclude_in_obsidian, "under Obsidian's Excluded files"),
        (exclude_in_settings, "under `exclude`"),
    ],
)


@in_each_way
def test_notion_gets_the_open_page_and_nothing_of_the_private_one(root, notion, make_private, reason):
    make_private(root, SECRET)
    vault = Snapshot(root, today=TODAY)
    connect(vault, {"patterns": PATTERNS}, dry_run=False)
    assert reason in send(root, "notion", "Secret", expect=None)
    preview = send(root, "notion", "--dry-run")
    publish(vault, partial(apply_to, vault), sleep=notion.sleep)
    for sent in (preview, str(notion.requests)):
        assert "Order frames" in sent and "oncologist" not in sent
    assert "Secret" not in str(notion.requests)


def test_a_page_that_becomes_private_is_no_longer_updated(root, notion):
    vault = Snapshot(root, today=TODAY)
    connect(vault, {"patterns": PATTERNS}, dry_run=False)
    publish(vault, partial(apply_to, vault), sleep=notion.sleep)
    assert "oncologist" in str(notion.requests)
    ignore_in_git(root, SECRET)
    (root / SECRET).write_text((root / SECRET).read_text() + "The biopsy is on Monday.\n")
    assert f"skipped {SECRET}: it is ignored by git" in send(root, "notion", "Secret")
    assert "biopsy" not in str(notion.requests)


@in_each_way
def test_todoist_gets_no_task_of_a_private_note(root, todoist, make_private, reason):
    actions = Snapshot(root).config.paths.actions
    write_files(root, {actions: "- [ ] Call the oncologist ^a1\n"})
    make_private(root, SECRET, actions)
    for named in (["--note", "Secret"], ["--note", "Secret", "--dry-run"], ["--actions"]):
        said = send(root, "todoist", *named, expect=2)
        assert reason in said and "oncologist" not in said
    assert todoist.requests == []
    send(root, "todoist", "--note", "Open")
    assert [task["content"] for task in todoist.tasks.values()] == ["Order frames"]


def test_todoist_gets_nothing_that_is_marked_private(root, todoist):
    tasks = (
        "- [ ] Call <private>the oncologist</private> today\n- [ ] <PRIVATE>Biopsy</PRIVATE>\n\n"
        "<private>\n\n- [ ] Tell Mum\n\n</private>\n\n- [ ] Order frames\n"
    )
    write_files(root, {OPEN: tasks, Snapshot(root).config.paths.actions: tasks})
    send(root, "todoist", "--note", "Open")
    send(root, "todoist", "--actions")
    assert [task["content"] for task in todoist.tasks.values()] == ["Call REDACTED today", "Order frames"] * 2

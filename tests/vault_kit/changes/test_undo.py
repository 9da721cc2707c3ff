"""Undo, and what happens when a changeset is stopped halfway."""

import errno
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from itertools import count

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from indexer.errors import VaultError
from tests.support import REPOSITORY, snapshot, write_files
from vault_kit.changes import steps
from vault_kit.changes.door import recover, retrying
from vault_kit.changes.errors import ConflictError
from vault_kit.changes.journal import FileChange, JournalEntry, purge
from vault_kit.changes.undo_history import history, interrupted_change, undo

FILES = {
    "wiki/a.md": b"\xef\xbb\xbfa\r\n",
    "wiki/b.md": b"b \xe9",
    "wiki/f/c.md": b"c\n",
    "wiki/log.md": b"log",
}
DISK_CALLS = ("replace", "link", "fsync", "unlink", "mkdir")


def everything(cs):
    cs.set_property("wiki/a.md", "k", 1)
    for old, new in (("a.md", "t.md"), ("b.md", "a.md"), ("t.md", "b.md"), ("f", "g/F")):
        cs.move(f"wiki/{old}", f"wiki/{new}")
    cs.trash("wiki/g/F/c.md")
    cs.create("wiki/f/c.md", "c\n")
    cs.create("wiki/g/F/new/d.md", "d\n")
    cs.append("wiki/log.md", "line")
    cs.append("memory/new.md", "line", header="# New")


def state(root):
    return snapshot(root), {p.relative_to(root) for p in root.rglob("*") if ".vault-kit" not in p.parts}


def test_undo_restores_every_byte_and_folder_and_can_be_undone(make_vault, change):
    root = make_vault(FILES)
    before = state(root)
    change(root, everything)
    after = state(root)
    assert undo(root, dry_run=True).changed and state(root) == after
    undone = undo(root)
    assert state(root) == before
    with pytest.raises(VaultError, match="nothing to undo"):
        undo(root)
    with pytest.raises(VaultError, match="already undone"):
        undo(root, "1")
    undo(root, undone.id)
    assert snapshot(root) == after[0]
    assert [(entry.id, by) for entry, by in history(root)] == [("3", None), ("2", "3"), ("1", None)]


PATH = st.sampled_from(
    ["wiki/a.md", "wiki/A.md", "wiki/b.md", "wiki/f", "wiki/f/c.md", "wiki/g", "wiki/g/c.md"]
)
OPERATION = st.one_of(
    st.tuples(st.just("move"), PATH, PATH),
    st.tuples(st.just("trash"), PATH),
    st.tuples(
        st.sampled_from(["create", "append", "rewrite", "mirror"]), PATH, st.sampled_from(["", "c\n", "c\né"])
    ),
    st.tuples(st.just("set_property"), PATH, st.just("k"), st.integers(0, 2)),
)


@settings(max_examples=150, suppress_health_check=list(HealthCheck))
@given(st.lists(st.lists(OPERATION, min_size=1, max_size=6), min_size=1, max_size=3))
def test_any_changesets_do_what_they_showed_and_undo_to_the_same_bytes(tmp_path_factory, change, runs):
    root = write_files(tmp_path_factory.mktemp("vault"), FILES)
    earlier = []
    for operations in runs:
        shown = {}

        def plan(cs, operations=operations, shown=shown):
            for name, *arguments in operations:
                with suppress(VaultError):
                    getattr(cs, name)(*arguments)
            shown.update({path: cs.read_bytes(path) for path in cs.files()})

        before = snapshot(root)
        try:
            earlier += [before] if change(root, plan).changed else []
        except VaultError as refusal:  # "é" for the file in a legacy encoding
            assert "Save it as UTF-8" in str(refusal) and snapshot(root) == before
            continue
        assert snapshot(root) == shown
    for before in reversed(earlier):
        undo(root)
        assert snapshot(root) == before


@pytest.mark.parametrize("path", ["wiki/b.md", "wiki/f/c.md", "wiki/log.md", "wiki/t.md"])
def test_undo_refuses_to_lose_a_later_edit(make_vault, change, path):
    root = make_vault(FILES)
    change(root, everything)
    (root / path).write_text("later")
    after = snapshot(root)
    with pytest.raises(VaultError, match=path):
        undo(root)
    assert snapshot(root) == after


def test_appended_lines_are_taken_out_from_among_later_ones(make_vault, change):
    root = make_vault({})
    for line in ("one", "two", "three"):
        change(root, lambda cs, line=line: cs.append("wiki/log.md", line, header="# Log"))
    undo(root, "1")
    undo(root, "2")
    assert snapshot(root) == {"wiki/log.md": b"# Log\nthree\n"}


def interfere(patch, at, action):
    """Run `action` in place of the disk call with this number."""
    calls = count()
    for name in DISK_CALLS:
        real = getattr(os, name)
        patch.setattr(os, name, lambda *a, real=real, **k: action() if next(calls) == at else real(*a, **k))


def killed_at(at, work):
    """Do the work in a child that dies, without any clean-up, at a disk call. False if it finished first."""
    if (child := os.fork()) == 0:
        try:
            interfere(pytest.MonkeyPatch(), at, lambda: os._exit(9))
            work()
            os._exit(0)
        finally:
            os._exit(1)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code in (0, 9)
    return code == 9


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_kill_at_any_step_leaves_all_or_nothing(make_vault, change):
    whole = make_vault(FILES, "whole")
    before = state(whole)
    change(whole, everything)
    interruptions = 0
    for at in count():
        root = make_vault(FILES, f"vault{at}")
        if not killed_at(at, lambda root=root: change(root, everything)):
            break
        interruptions += interrupted_change(root) is not None
        killed_at(at % 7, lambda root=root: recover(root))
        change(root, lambda cs: None)
        assert state(root) == (state(whole) if history(root) else before)
        assert interrupted_change(root) is None
    assert interruptions > 20


@pytest.mark.parametrize("fails", [False, True])
def test_case_is_changed_on_a_disk_that_sees_no_change_in_it(make_vault, change, monkeypatch, fails):
    def replace(old, new, real=steps.replace_file):
        if fails and new.endswith("A.md"):
            raise OSError(errno.EIO, "Input/output error")
        real(old, new)

    monkeypatch.setattr(steps, "replace_file", lambda a, b: a.lower() == b.lower() or replace(a, b))
    root = make_vault({"wiki/a.md": "a"})
    with suppress(VaultError):
        change(root, lambda cs: cs.move("wiki/a.md", "wiki/A.md"))
    assert snapshot(root) == {"wiki/a.md" if fails else "wiki/A.md": b"a"}


def test_a_full_disk_at_any_step_leaves_all_or_nothing(make_vault, change, monkeypatch):
    def full():
        raise OSError(errno.ENOSPC, "No space left on device")

    whole = make_vault(FILES, "whole")
    before = state(whole)
    change(whole, everything)
    refusals = 0
    for at in range(70):
        root = make_vault(FILES, f"vault{at}")
        with monkeypatch.context() as patch:
            interfere(patch, at, full)
            try:
                change(root, everything)
                expected = state(whole)
            except VaultError as error:
                assert "No space left" in str(error)
                expected, refusals = before, refusals + 1
        assert state(root) == expected and interrupted_change(root) is None
    assert refusals > 20


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_an_edit_made_after_a_kill_survives_the_rollback(make_vault, change, monkeypatch):
    for at in count():
        root = make_vault({"wiki/a.md": "old"}, f"vault{at}")
        assert killed_at(at, lambda root=root: change(root, lambda cs: cs.rewrite("wiki/a.md", "new")))
        if snapshot(root)["wiki/a.md"] == b"new":
            break
    (root / "wiki/a.md").write_text("new, and mine")
    with monkeypatch.context() as patch:
        patch.setenv("MEMORY_SYNC_DEVICE_ID", "another")
        assert recover(root) == []
    assert "vk test" in interrupted_change(root).notice()
    kept = undo(root).warnings[1].rpartition(" ")[2]
    assert (snapshot(root), (root / kept).read_text()) == ({"wiki/a.md": b"new, and mine"}, "old")


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be replaced there")
@pytest.mark.parametrize("exchanges", [True, False])
def test_a_save_at_the_very_moment_of_the_replacement_survives(make_vault, change, monkeypatch, exchanges):
    root, replace = make_vault({"wiki/a.md": "old", "wiki/b.md": "old"}), steps._replace_keeping

    def save_meanwhile(source, target, kept):
        replace(source, target, kept)
        if not editor.closed and str(target).endswith("b.md"):
            editor.write(", and mine")
            editor.close()

    monkeypatch.setattr(steps, "_replace_keeping", save_meanwhile)
    if not exchanges:
        monkeypatch.setattr(steps, "_exchange", lambda *_: False)
    with open(root / "wiki/a.md", "a") as editor, pytest.raises(ConflictError):
        change(root, lambda cs: [cs.rewrite(f"wiki/{name}.md", "new") for name in "ab"])
    assert snapshot(root) == {"wiki/a.md": b"old, and mine", "wiki/b.md": b"old"}


@pytest.mark.skipif(sys.platform == "win32", reason="names cannot be exchanged there")
def test_a_save_by_rename_in_the_last_instant_survives(make_vault, change, monkeypatch):
    root, exchange = make_vault({"wiki/a.md": "old", "saved": "mine"}), steps._exchange

    def save_first(one, other):
        os.replace(root / "saved", other)
        return exchange(one, other)

    monkeypatch.setattr(steps, "_exchange", save_first)
    with pytest.raises(ConflictError):
        change(root, lambda cs: cs.rewrite("wiki/a.md", "new"))
    assert snapshot(root) == {"wiki/a.md": b"mine"}


@pytest.mark.parametrize("is_pruned", [False, True])
def test_a_restored_pending_of_a_finished_change_rolls_nothing_back(make_vault, change, is_pruned):
    root = make_vault(FILES)
    change(root, everything)
    [entry] = root.glob(".vault-kit/*/journal/1")
    backup = entry.read_bytes()
    if is_pruned:
        change(root, lambda cs: cs.create("wiki/later.md", "x"))
        entry.unlink()
    after = snapshot(root)
    (entry.parent.parent / "pending").write_bytes(backup)
    assert (interrupted_change(root), recover(root)) == (None, [])
    assert change(root, lambda cs: cs.create("wiki/next.md", "y")).warnings == []
    assert snapshot(root) == {**after, "wiki/next.md": b"y"}


def test_what_a_recovery_takes_back_is_in_the_trash(make_vault, change):
    root = make_vault({"wiki/a.md": "old", "wiki/log.md": "one\n", "wiki/b.md": "first"})
    before = snapshot(root)

    def plan(cs):
        cs.rewrite("wiki/a.md", "new")
        cs.append("wiki/log.md", "two")
        cs.trash("wiki/b.md")
        cs.create("wiki/b.md", "the only copy")

    change(root, plan)
    after = snapshot(root)
    [entry] = root.glob(".vault-kit/*/journal/1")
    entry.rename(entry.parent.parent / "pending")
    (entry.parent.parent / "progress").write_bytes(b"\0")
    kept = recover(root)[-1].partition(" is in ")[2]
    assert snapshot(root) == before
    assert {path: (root / kept / path).read_bytes() for path in after} == after


def test_a_change_that_meets_an_edit_can_be_planned_again(make_vault, change):
    root, edits = make_vault({"wiki/a.md": "old"}), ["two", "one"]

    def plan(changeset):
        changeset.rewrite("wiki/a.md", changeset.read("wiki/a.md").upper())
        if edits:
            (root / "wiki/a.md").write_text(edits.pop())

    retrying(root, lambda: change(root, plan))
    assert snapshot(root) == {"wiki/a.md": b"TWO"}


APPENDER = """
import sys
from vault_kit.changes.door import apply
from vault_kit.changes.changeset import Changeset
from vault_kit.settings.config import Config
for number in range(25):
    changeset = Changeset(sys.argv[1], "capture")
    changeset.append("memory/pending.md", f"- {sys.argv[2]} {number}", header="# Inbox")
    apply(sys.argv[1], Config({"layout": "default"}), changeset)
heavy = {"yaml", "markdown_it", "difflib", "rich", "indexer.edit.edits"}
heavy |= ({"filelock"} if sys.platform != "win32" else set())
assert not heavy & set(sys.modules)
"""


def test_appends_from_many_processes_all_arrive_without_heavy_imports(make_vault):
    root = make_vault({})
    writers = [
        subprocess.Popen([sys.executable, "-c", APPENDER, root, name], cwd=REPOSITORY) for name in "abcd"
    ]
    assert [writer.wait() for writer in writers] == [0] * 4
    lines = (root / "memory/pending.md").read_text().splitlines()
    assert sorted(lines) == sorted(["# Inbox", *(f"- {name} {n}" for name in "abcd" for n in range(25))])
    assert len(history(root)) == 100


def test_the_journal_is_kept_30_days_and_the_trash_90(make_vault, change):
    root = make_vault(FILES)
    for name, days in (("a.md", 91), ("b.md", 31), ("log.md", 29)):
        applied = change(root, lambda cs, name=name: cs.trash(f"wiki/{name}"))
        for kept in root.glob(f".vault-kit/*/*/{applied.id}"):
            os.utime(kept, (time.time() - days * 86400,) * 2)
    change(root, lambda cs: cs.trash("wiki/f", purge=True))
    assert [entry.id for entry, _ in history(root)] == ["4", "3"]
    assert sorted(file.name for file in root.glob(".vault-kit/*/trash/**/*.md")) == ["b.md", "log.md"]
    with pytest.raises(VaultError, match="no longer in the trash"):
        undo(root)


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_git_does_not_see_the_journal(make_vault, change):
    root = make_vault({})
    change(root, lambda cs: cs.create("wiki/a.md", "x"))
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)
    assert subprocess.check_output(["git", "status", "--porcelain"], cwd=root, text=True) == "?? wiki/\n"


def test_a_purge_finds_a_name_in_any_script(make_vault, change):
    root = make_vault({})
    change(root, lambda cs: cs.create("wiki/服务器在桑给巴尔.md", "x"))
    assert purge(root, lambda line: "桑给巴尔" in line, None) == 1
    assert [record.entry.files for record in history(root)] == [[]]


def test_an_outline_counts_every_file():
    files = [FileChange("a.md", "edited"), FileChange("b.md", "edited")]
    entry = JournalEntry("1", "", "edit", "", files, [])
    assert entry.outline() == "edited a.md; in all, 2 edited"
    assert entry._replace(files=files[:1]).outline() == "edited a.md"

import os
import sys

import pytest

from indexer.errors import VaultError
from indexer.files.text import digest_of
from tests.support import snapshot
from vault_kit.changes.changeset import Changeset
from vault_kit.changes.errors import ConflictError
from vault_kit.changes.ledger import Ledger
from vault_kit.changes.undo_history import history
from vault_kit.settings.config import Config

KEY = "ghp_" + "a1B2" * 9
NOTE = "---\r\na: 1\r\n---\r\ncafé “x”"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_file_keeps_its_encoding_and_line_ends(make_vault, change, encoding):
    root = make_vault({"wiki/a.md": NOTE.encode(encoding)})
    change(root, lambda cs: cs.set_property("wiki/a.md", "a", "é"))
    change(root, lambda cs: cs.append("wiki/a.md", "naïve"))
    assert snapshot(root) == {"wiki/a.md": (NOTE.replace("1", "é") + "\r\nnaïve\r\n").encode(encoding)}


def test_more_than_ascii_is_not_added_to_a_legacy_file(make_vault, change):
    root = make_vault({"wiki/a.md": NOTE.encode("cp1252")})
    with pytest.raises(VaultError, match=r"wiki/a\.md: .* read as cp125.*Save it as UTF-8"):
        change(root, lambda cs: cs.append("wiki/a.md", "naïve"))
    assert snapshot(root) == {"wiki/a.md": NOTE.encode("cp1252")}


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes")
def test_the_mode_stays(make_vault, change):
    root = make_vault({"wiki/a.md": "x"})
    (root / "wiki/a.md").chmod(0o664)
    change(root, lambda cs: cs.set_property("wiki/a.md", "a", 1))
    assert (root / "wiki/a.md").stat().st_mode & 0o777 == 0o664


def test_later_operations_see_earlier_ones(make_vault, change):
    root = make_vault({"wiki/old/a.md": "a\n", "wiki/b.md": "b\n"})

    def plan(cs):
        cs.append("wiki/old/a.md", "more")
        cs.create("wiki/old/new.md", "Body\n", {"title": "A: b"})
        cs.move("wiki/old", "wiki/deep/er")
        cs.set_property("wiki/deep/er/new.md", "n", 1)
        cs.create("wiki/old/a.md", "redirect\n")
        cs.trash("wiki/b.md")
        assert cs.read("wiki/deep/er/a.md") == "a\nmore\n"
        assert cs.files("wiki") == ["wiki/deep/er/a.md", "wiki/deep/er/new.md", "wiki/old/a.md"]

    change(root, plan)
    assert snapshot(root) == {
        "wiki/deep/er/a.md": b"a\nmore\n",
        "wiki/deep/er/new.md": b'---\ntitle: "A: b"\nn: 1\n---\nBody\n',
        "wiki/old/a.md": b"redirect\n",
    }
    assert len(history(root)) == 1


def test_a_dry_run_and_a_change_of_nothing_leave_no_trace(make_vault, change):
    root = make_vault({"a.md": "---\na: 1\n---\n"})
    assert not change(root, lambda cs: cs.set_property("a.md", "a", 1)).changed
    planned = change(root, lambda cs: cs.set_property("a.md", "a", 2), dry_run=True)
    assert planned.diff == "--- a/a.md\n+++ b/a.md\n@@ -1,3 +1,3 @@\n ---\n-a: 1\n+a: 2\n ---\n"
    assert (planned.id, planned.needs_allow) == (None, ["a.md"])
    assert os.listdir(root) == ["a.md"]


@pytest.mark.parametrize("theirs", ["wiki/b.md", "wiki/new.md", "wiki/NEW.md"])
def test_a_file_written_meanwhile_stops_the_whole_changeset(make_vault, change, theirs):
    root = make_vault({"wiki/a.md": "a", "wiki/b.md": "b"})

    def plan(cs):
        cs.rewrite("wiki/a.md", "ours")
        cs.rewrite("wiki/b.md", "ours")
        cs.create("wiki/new.md", "ours")
        (root / theirs).write_text("B")

    with pytest.raises(ConflictError, match=theirs):
        change(root, plan)
    assert snapshot(root) == {"wiki/a.md": b"a", "wiki/b.md": b"b", theirs: b"B"}


def test_an_append_follows_whatever_was_written_meanwhile(make_vault, change):
    root = make_vault({})

    def plan(cs):
        cs.append("wiki/log.md", "second", header="# Log")
        change(root, lambda other: other.append("wiki/log.md", "first", header="# Log"))

    change(root, plan)
    assert snapshot(root) == {"wiki/log.md": b"# Log\nfirst\nsecond\n"}


def test_expect_compares_with_an_earlier_reading(make_vault):
    changeset = Changeset(make_vault({"a.md": "now"}), "test")
    changeset.expect("a.md", digest_of(b"now"))
    with pytest.raises(ConflictError):
        changeset.expect("a.md", digest_of(b"then"))


def test_names_never_collide_by_case_or_capture_a_link(make_vault, change):
    root = make_vault({"Human/hive.md": "", "wiki/Cafe\u0301/x.md": "", "Node.js": ""})

    def plan(cs):
        assert [cs.new_path("wiki", title) for title in ("Hive", "HIVE?", "node.js", "蜂/蜜")] == [
            "wiki/Hive 1.md",
            "wiki/HIVE 2.md",
            "wiki/node.js 1.md",
            "wiki/蜂 蜜.md",
        ]
        with pytest.raises(VaultError, match="already exists"):
            cs.create("wiki/café/X.md", "")
        cs.create("WIKI/café/y.md", "")

    assert [file.path for file in change(root, plan).files] == ["wiki/Café/y.md"]
    assert len(os.listdir(root / "wiki")) == 1


@pytest.mark.parametrize(
    "path", ["../x.md", "/x.md", "wiki/a:b.md", "wiki/aux.md", "wiki/a./x.md", "", "a.md/x"]
)
def test_a_path_that_some_system_refuses_is_refused(make_vault, path):
    with pytest.raises(VaultError):
        Changeset(make_vault({"a.md": ""}), "test").create(path, "x")


def test_new_text_is_redacted_and_the_persons_own_is_left(make_vault, change):
    own = "token: sk-" + "Z9" * 20 + "\n"
    root = make_vault({"wiki/a.md": own})

    def plan(cs):
        cs.rewrite("wiki/a.md", f"{own}{KEY}\n")
        cs.set_property("wiki/a.md", "password", "hunter2!")
        cs.append("wiki/log.md", KEY)
        cs.create("wiki/raw/a.txt", f"é {KEY}".encode("utf-16"))
        cs.write_setting(".obsidian/x.json", KEY)

    assert change(root, plan).redactions == 4
    assert snapshot(root) == {
        "wiki/a.md": f"---\npassword: REDACTED\n---\n{own}REDACTED\n".encode(),
        "wiki/log.md": b"REDACTED\n",
        "wiki/raw/a.txt": "é REDACTED".encode("utf-16"),
        ".obsidian/x.json": KEY.encode(),
    }
    assert not any(KEY.encode() in file.read_bytes() for file in root.glob(".vault-kit/*/journal/*"))


def test_a_ledger_merges_devices_and_survives_a_damaged_line(make_vault, change, monkeypatch):
    root = make_vault({})
    ledger = Ledger(root, Config(), "hits")
    for device, at in (("laptop", "2026-01-02"), ("desk", "2026-01-03"), ("laptop", "2026-01-04")):
        monkeypatch.setenv("MEMORY_SYNC_DEVICE_ID", device)
        change(root, lambda cs, at=at: ledger.add(cs, {"at": at, "note": f"蜂\u2028 {KEY}"}))
    data = (root / ledger.path).read_bytes()
    (root / ledger.folder / "laptop (conflicted copy).jsonl").write_bytes(data + b'{"v": 1, "no')
    assert [record["device"] for record in ledger.read()] == ["laptop", "desk", "laptop"]
    assert ledger.read()[0] == {"v": 1, "at": "2026-01-02", "device": "laptop", "note": "蜂\u2028 REDACTED"}
    (root / ledger.folder / "new.jsonl").write_text('{"v": 2}')
    with pytest.raises(VaultError, match="newer vault-kit"):
        ledger.read()

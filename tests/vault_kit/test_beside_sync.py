"""What sync clients, clones and nested vaults leave in a vault."""

import os
import subprocess
import sys

import pytest

from indexer.errors import VaultError
from indexer.files.sync_names import original_of
from tests.support import REPOSITORY, Warnings, snapshot, vk_in_process, write_files
from tests.vault_kit.refactor.test_move import move
from vault_kit import Vault
from vault_kit.changes.changeset import Changeset
from vault_kit.changes.door import apply_to
from vault_kit.changes.ledger import Ledger
from vault_kit.settings.config import Config

LAYOUT = {"vault-kit.toml": 'layout = "default"'}


def found(vault, query):
    return [hit.path for hit in vault.search(query).results]


def test_swapped_folders_are_seen_though_sizes_and_times_are_equal(make_vault, monkeypatch):
    root, real = make_vault({"live/c.md": "apple", "next/c.md": "melon"}), os.scandir

    class Cloned:
        st_mtime_ns = st_ctime_ns = 10**18

        def __init__(self, inner):
            self._inner = inner

        def __getattr__(self, name):
            return getattr(self._inner, name)

        def stat(self, **options):
            return Cloned(self._inner.stat(**options))

    class Listing(map):
        def __enter__(self):
            return self

        def __exit__(self, *_):
            pass

    monkeypatch.setattr(os, "scandir", lambda where: Listing(Cloned, real(where)))
    assert found(Vault(root), "melon") == ["next/c.md"]
    for old, new in (("live", "spare"), ("next", "live"), ("spare", "next")):
        (root / old).rename(root / new)
    assert found(Vault(root), "melon") == ["live/c.md"]


@pytest.mark.parametrize(
    ("path", "original"),
    [
        ("a (Conflicted copy Pixel 202601020304).md", "a.md"),
        ("x/a.sync-conflict-20260102-030405-ABCDEFG.md", "x/a.md"),
        ("x (Selective Sync Conflict)/a.md", "x/a.md"),
        ("a (conflict 2026-01-02 03.04.05).md", "a.md"),
        ("Talk (conflict with Ann 2026-01-02).md", None),
        ("Conflicts/Swarm (conflict).md", None),
    ],
)
def test_names_of_conflict_copies(path, original):
    assert original_of(path) == (original or path)


def test_a_conflict_copy_is_reported_and_is_only_a_link_target(make_vault):
    copy = "a (Ann's conflicted copy 2026-01-02)"
    files = {"a.md": "apple [[b]]", f"{copy}.md": "apple #old [[b]]", "b.md": f"[[a]] [[{copy}]]"}
    root, warnings = make_vault(files), Warnings()
    vault = Vault(root, observer=warnings)
    assert (found(vault, "apple"), vault.tags()) == (["a.md"], [])
    assert [edge.source for edge in vault.snapshot.graph.backlinks("b.md")] == ["a.md"]
    assert [(f.rule, f.path) for f in vault.lint()] == [("sync-conflict", f"{copy}.md")]
    assert [copy in message for message in warnings.messages] == [True]
    move(root, "b", "c")
    assert (root / f"{copy}.md").read_text() == "apple #old [[c]]"
    move(root, f"{copy}.md", "kept.md")
    assert found(vault, "tag:old") == ["kept.md"]


def test_the_brief_does_not_serve_a_conflict_copy(make_vault):
    root = make_vault(LAYOUT)
    vk_in_process(root, "memory", "add", "The staging database listens on port 5433")
    for file in [file for file in root.glob("memory/**/*.md") if "5433" in file.read_text()]:
        file.with_suffix(".sync-conflict-20260102-030405-ABCDEFG.md").write_bytes(file.read_bytes())
    vk_in_process(root, "memory", "add", "The staging database listens on port 6543")
    brief = vk_in_process(root, "memory", "brief").stdout
    assert "6543" in brief and "5433" not in brief


def test_an_evicted_note_keeps_its_name_and_text_and_stops_a_move(make_vault):
    root = make_vault({"a.md": "apple [[b]]", "b.md": "[[a]] [[new]]"})
    vault = Vault(root)
    vault.refresh()
    (root / "a.md").unlink()
    write_files(root, {".a.md.icloud": "bplist00", ".new.md.icloud": "bplist00"})
    assert (found(vault, "apple"), found(vault, "bplist00")) == (["a.md"], [])
    assert [f.rule for f in vault.lint(select=["broken-link", "unreadable-file"])] == ["unreadable-file"] * 2
    with pytest.raises(VaultError, match="not downloaded"):
        move(root, "b", "c")
    changeset = Changeset(root, "capture")
    assert changeset.new_path("", "a") == "a 1.md"
    changeset.append("a.md", "more")
    with pytest.raises(VaultError, match="not downloaded"):
        apply_to(vault.snapshot, changeset, allow=["**"])
    write_files(root, {"a.md": "melon"})
    assert found(vault, "melon") == ["a.md"]


def test_links_follow_an_evicted_attachment_in_a_moved_folder(make_vault):
    root = make_vault({"x/.p.png.icloud": "bplist00", "a.md": "![[x/p.png]]"})
    with pytest.raises(VaultError, match="not downloaded"):
        move(root, "x/p.png", "x/q.png")
    move(root, "x", "y")
    assert snapshot(root) == {"y/.p.png.icloud": b"bplist00", "a.md": b"![[y/p.png]]"}


@pytest.mark.parametrize(
    ("old", "new", "index", "text"),
    [
        ("Plan.md", "./Goals.md", "Work/Index.md", "[[Plan]] [[P/Alpha]] [[Far]] [[Work/P/Alpha]]"),
        ("Work/Plan.md", "Work/Aim.md", "Work/Index.md", "[[Aim]] [[P/Alpha]] [[Far]] [[Work/P/Alpha]]"),
        ("Work/P/Alpha.md", "Work/P/Beta.md", "Work/Index.md", "[[Plan]] [[P/Beta]] [[Far]] [[Work/P/Beta]]"),
        ("Far.md", "./Near.md", "Work/Index.md", "[[Plan]] [[P/Alpha]] [[Near]] [[Work/P/Alpha]]"),
        ("Work", "Old/Job", "Old/Job/Index.md", "[[Plan]] [[P/Alpha]] [[Far]] [[Old/Job/P/Alpha]]"),
        ("Work/Index.md", "./Index.md", "Index.md", "[[Work/Plan]] [[P/Alpha]] [[Far]] [[Work/P/Alpha]]"),
    ],
)
def test_a_nested_vault_keeps_the_meaning_of_its_links(make_vault, old, new, index, text):
    files = dict.fromkeys(
        ["Plan.md", "Far.md", "Work/Plan.md", "Work/P/Alpha.md", "Work/.obsidian/app.json"], ""
    )
    root = make_vault({**files, "Work/Index.md": "[[Plan]] [[P/Alpha]] [[Far]] [[Work/P/Alpha]]"})
    assert move(root, old, new).warnings == []
    assert (root / index).read_text() == text


HERON = (
    "# Heron\n\nHeron is a database for sensor readings. Heron listens on port 5432. "
    "Heron keeps every reading for 30 days by default. Heron compresses old readings every night.\n"
)


def ingested(make_vault, path="Heron.md", text=HERON, files=None):
    root = make_vault({**LAYOUT, path: text, **(files or {})})
    vk_in_process(root, "wiki", "ingest", path, "--no-input")
    vk_in_process(root, "wiki", "dream")
    return root


def pages(root):
    found = {
        p: data for p, data in snapshot(root).items() if p.startswith(("wiki/concepts/", "wiki/sources/"))
    }
    assert any(b"port 5432" in data for data in found.values())
    return found


@pytest.mark.parametrize("state", [b"", b" \n", b"---\na: b\n---\n", b"\0\1\2\0\0\0\3" * 30, "evicted"])
def test_a_source_that_is_empty_or_unreadable_during_a_dream_keeps_its_claims(make_vault, state):
    root = ingested(make_vault)
    before = pages(root)
    if state == "evicted":
        (root / "Heron.md").rename(root / ".Heron.md.icloud")
    else:
        (root / "Heron.md").write_bytes(state)
    vk_in_process(root, "wiki", "dream")
    assert pages(root) == before


def test_the_claims_of_a_source_that_was_cut_short_come_back(make_vault):
    root = ingested(make_vault)
    before = pages(root)
    for text in (HERON[:50], HERON):
        (root / "Heron.md").write_text(text)
        vk_in_process(root, "wiki", "dream")
    assert pages(root) == before


@pytest.mark.parametrize("mark", [" (Ann's conflicted copy 2026-01-02)", " 2"])
def test_a_dream_never_merges_a_page_into_its_copy(make_vault, mark):
    root = ingested(make_vault)
    page = root / "wiki/concepts/Store.md"
    page.parent.mkdir()
    page.write_text(f"---\ntitle: Store\ntype: concept\n---\n{HERON}")
    page.with_stem(page.stem + mark).write_text(page.read_text() + "\nMine.\n")
    vk_in_process(root, "wiki", "dream")
    assert "port 5432" in page.read_text() and "superseded_by" not in page.read_text()


def test_a_ledger_reads_neither_a_conflict_copy_nor_another_devices_placeholder(make_vault):
    root = make_vault({})
    ledger = Ledger(root, Config(), "hits")
    names = ["desk.jsonl", "desk (conflicted copy).jsonl", ".phone.jsonl.icloud"]
    write_files(root, {f"{ledger.folder}/{name}": f'{{"n": {n}}}' for n, name in enumerate(names)})
    assert ledger.read() == [{"n": 0}]


def test_a_conflict_copy_among_the_raw_sources_is_not_ingested(make_vault):
    root = ingested(make_vault, "wiki/raw/Notes.md")
    (root / "wiki/raw/Notes (conflicted copy).md").write_text(HERON.replace("5432", "9999"))
    for command in (["sync"], ["ingest", "wiki/raw", "--no-input"]):
        vk_in_process(root, "wiki", *command)
    assert not any(b"9999" in data for data in pages(root).values())


def test_the_api_reads_names_under_an_ascii_locale(make_vault):
    root = make_vault({"蜂/蜜.md": "honey [[Café]] [[gone]]", "Café.md": "[[蜜]]"}, "é")
    script = f"""
from vault_kit import Vault
vault = Vault({str(root)!a})
assert [hit.path for hit in vault.search("honey").results] == [{"蜂/蜜.md"!a}]
assert [finding.column for finding in vault.lint([{"蜂"!a}])] == [16]
assert vault.show(next(vault.root.glob("C*"))).path == {"Café.md"!a}
"""
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    subprocess.run([sys.executable, "-c", script], cwd=REPOSITORY, env=os.environ | ascii_only, check=True)

import errno
import gc
import os
import random
import shutil
import subprocess
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import pytest

from indexer.cache import jobs as reading
from indexer.errors import VaultError
from indexer.files import scanner as scan
from indexer.markdown import limits
from indexer.messages import Observer
from indexer.store import folder as cache_folder
from indexer.store.derived import Derived
from tests.support import REPOSITORY, Warnings, snapshot, vk, vk_json
from vault_kit import Vault


def cache_file(folder, pattern):
    return next(path for path in Path(folder).rglob(pattern) if not path.is_symlink())


def found(vault, query):
    return sorted(hit.path for hit in vault.search(query, limit=1000, require_all=True).results)


@pytest.mark.skipif(os.name == "nt", reason="a listing on Windows has no time of last change")
def test_an_edit_that_keeps_the_size_and_the_time_is_seen(make_vault):
    root = make_vault({"a.md": "apple"})
    vault = Vault(root)
    for word in ["melon", "grape", "lemon"]:
        vault.refresh()
        before = (root / "a.md").stat()
        (root / "a.md").write_text(word)
        os.utime(root / "a.md", ns=(before.st_atime_ns, before.st_mtime_ns))
        assert found(vault, word) == ["a.md"]


def test_an_edit_is_seen_on_a_disk_whose_clock_is_coarse(make_vault, monkeypatch):
    root = make_vault({"a.md": "apple"})
    second = (root / "a.md").stat().st_mtime_ns // 10**9 * 10**9
    monkeypatch.setattr(
        "indexer.cache.cache.scan", lambda *_: scan.Scan({"a.md": (5, second, second)}, {}, {})
    )
    monkeypatch.setattr("time.time_ns", lambda: second + 10**9)
    assert found(Vault(root), "apple") == ["a.md"]
    (root / "a.md").write_text("melon")
    assert found(Vault(root), "melon") == ["a.md"]


WORDS = ["apple", "melon", "grape", "蜂蜜", "walnut"]
PATHS = [f"{folder}{name}" for folder in ("", "x/", "x/y/") for name in ("a.md", "b.md", "é.md", "p.png")]


def random_note(rng):
    link = rng.choice(["a", "b", "x/a", "é", "p.png", "../b"])
    return f"---\naliases: [{rng.choice(WORDS)}]\n---\n# {rng.choice(WORDS)}\n[[{link}]] #{rng.choice(WORDS)}"


def everything(vault):
    vault.refresh()
    paths = vault.snapshot.catalog.paths()
    return (
        list(vault.snapshot.catalog.notes()),
        [vault.links(path) for path in paths],
        [
            (found(vault, word), vault.snapshot.catalog.tagged(word), vault.snapshot.catalog.named(word))
            for word in WORDS
        ],
    )


@pytest.mark.parametrize("seed", range(4))
def test_the_incremental_cache_equals_a_fresh_one(make_vault, tmp_path, monkeypatch, seed):
    rng = random.Random(seed)
    root = make_vault({path: random_note(rng) for path in PATHS[::2]})
    kept = Vault(root)
    kept.refresh()
    for step in range(6):
        for _ in range(rng.randint(1, 4)):
            one, other = (root / path for path in rng.sample(PATHS, 2))
            other.parent.mkdir(parents=True, exist_ok=True)
            action = rng.choice(["write", "write", "rename", "delete"])
            if action == "write" or not one.exists():
                other.write_text(random_note(rng), encoding="utf-8")
            elif action == "rename":
                one.replace(other)
            else:
                one.unlink()
        monkeypatch.setenv("VK_CACHE_DIR", str(tmp_path / f"fresh-{step}"))
        assert everything(kept) == everything(Vault(root))


def overwrite_middle(path):
    with path.open("r+b") as file:  # in place: truncating a file that Tantivy has mapped kills the process
        file.seek(path.stat().st_size // 2)
        file.write(b"\xff" * 8)


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b""), overwrite_middle])
@pytest.mark.parametrize("pattern", ["seal", "catalog.sqlite", "meta.json", "*.idx"])
def test_a_damaged_cache_is_rebuilt(make_vault, damage, pattern):
    root = make_vault({"a.md": "apple [[b]]", "b.md": "melon"})
    with Vault(root) as vault:
        vault.refresh()
    damage(cache_file(vault.snapshot.cache.folder, pattern))
    assert found(Vault(root), "apple") == ["a.md"]
    assert [link.path for link in Vault(root).links("b").backlinks] == ["a.md"]


def test_an_older_or_deleted_cache_is_rebuilt(make_vault, monkeypatch):
    root = make_vault({"a.md": "apple"})
    with monkeypatch.context() as older:
        older.setattr("indexer.cache.cache.FORMAT", 0)
        with Vault(root) as vault:
            vault.refresh()
    vault = Vault(root)
    assert vault.refresh().added == 1
    vault.close()
    # Tantivy's thread may yet make a lock file there.
    shutil.rmtree(vault.snapshot.cache.folder, ignore_errors=True)
    assert found(vault, "apple") == ["a.md"]


def test_an_update_that_died_is_not_taken_for_done(make_vault):
    root = make_vault({"a.md": "apple"})
    Vault(root).refresh()
    (root / "a.md").write_text("melon")
    dies = "import os, sys, vault_kit, indexer.store as s; s.CatalogWriter.commit = lambda _: os._exit(9)"
    script = f"{dies}; vault_kit.Vault(sys.argv[1]).refresh()"
    assert subprocess.run([sys.executable, "-c", script, root], cwd=REPOSITORY, check=False).returncode == 9
    (root / "a.md").write_text("apple")
    assert (found(Vault(root), "apple"), found(Vault(root), "melon")) == (["a.md"], [])


def test_many_processes_at_once_all_succeed(make_vault):
    root = make_vault({f"n{n}.md": "apple" for n in range(20)})

    def write_and_search(number):
        (root / f"new{number}.md").write_text(f"melon{'x' * number}")
        return vk_json(root, "search", f"melon{'x' * number}")["results"][0]["path"]

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(write_and_search, range(6))) == [f"new{n}.md" for n in range(6)]


def test_workers_give_the_same_notes(make_vault):
    root = make_vault({f"n{n}.md": f"# T{n}\n[[n{n + 1}]]" for n in range(320)})
    before = snapshot(root)
    assert vk_json(root, "index")["notes"] == 320
    by_workers = list(Vault(root).snapshot.catalog.notes())
    alone = Vault(root)
    alone.refresh(rebuild=True)
    assert list(alone.snapshot.catalog.notes()) == by_workers
    assert snapshot(root) == before


def test_dot_folders_and_excluded_folders_are_skipped(make_vault):
    files = {".git/a.md": "apple", "x/.b.md": "apple", "big/c.md": "apple", "d.md": "apple [[c]]"}
    vault = Vault(make_vault(files | {"vault-kit.toml": 'exclude = ["big"]'}))
    assert found(vault, "apple") == ["d.md"]
    assert vault.links("d").outgoing[0].target == "big/c.md"  # by its name alone


def test_obsidians_excluded_files_leave_search_and_lint(make_vault):
    settings = '{"userIgnoreFilters": ["old/", "/dra?ft/", "/(/", ""]}'
    files = {"Old/a.md": "apple [[gone]]", "x/drft.md": "apple", "b.md": "apple [[a]] [[c]]", "c.md": "[[b]]"}
    vault = Vault(make_vault(files | {".obsidian/app.json": settings}))
    assert found(vault, "apple") == ["b.md"]
    assert vault.lint(select=["broken-link", "orphan"]) == []


def test_symlinked_folders_are_followed_once(make_vault):
    root, outside = make_vault({"x/a.md": ""}), make_vault({"sub/b.md": ""}, "outside")
    links = {
        "one": outside,
        "two": outside,
        "zsub": outside / "sub",
        "loop": root,
        "again": root / "x",
        "self": "self",
    }
    try:
        for name, target in links.items():
            (root / name).symlink_to(target, target_is_directory=True)
        (outside / "back").symlink_to(root, target_is_directory=True)
        os.readlink(outside / "back")  # Wine makes none, and says nothing
    except OSError:
        pytest.skip("this system does not let the tests make symlinks")
    vault = Vault(root)
    assert (vault.snapshot.catalog.paths(), vault.snapshot.cache.unreadable) == (
        ["one/sub/b.md", "x/a.md"],
        {},
    )


def test_nfd_names_are_shown_and_linked_in_nfc(make_vault):
    vault = Vault(make_vault({unicodedata.normalize("NFD", "Été/Café.md"): "apple", "a.md": "[[Café]]"}))
    assert vault.links("a").outgoing[0].target == "Été/Café.md"
    assert found(vault, "apple") == ["Été/Café.md"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_utf8_is_read(make_vault):
    assert found(Vault(make_vault({os.fsdecode(b"caf\xe9.md"): "apple"})), "apple") == ["caf\ufffd.md"]


def test_a_failed_read_is_not_a_deletion(make_vault, monkeypatch):
    root = make_vault({"a.md": "apple", "x/b.md": "walnut"})
    warnings = Warnings()
    vault = Vault(root, observer=warnings)
    vault.refresh()
    (root / "a.md").write_text("melon!")
    real_list = scan._list

    def evicted(_file):
        raise TimeoutError(110, "Connection timed out")

    def denied(root, folder, *rest):
        if folder == "x/":
            raise PermissionError(13, "Permission denied")
        real_list(root, folder, *rest)

    with monkeypatch.context() as broken:
        broken.setattr(reading, "read_bytes", evicted)
        broken.setattr(scan, "_list", denied)
        assert (found(vault, "apple"), found(vault, "walnut")) == (["a.md"], ["x/b.md"])
        assert [finding.path for finding in vault.lint(select=["unreadable-file"])] == ["a.md", "x"]
    assert len(warnings.messages) == 2
    assert (found(vault, "melon"), vault.snapshot.cache.unreadable) == (["a.md"], {})


def test_a_note_past_the_size_limit_is_skipped_with_a_warning_and_a_finding(make_vault):
    root = make_vault({"a.md": "apple [[big]]"})
    with open(root / "big.md", "wb") as file:
        file.truncate(limits.NOTE_BYTES + 1)
    result = vk(root, "lint", "--select", "unreadable-file,broken-link", expect=1)
    assert "skipped big.md" in result.stderr
    assert "big.md:1:1 unreadable-file" in result.stdout and "broken-link" not in result.stdout


def test_a_cache_that_cannot_be_written_is_explained(make_vault, tmp_path):
    (tmp_path / "file").write_text("")
    result = vk(make_vault({"a.md": ""}), "tags", env={"VK_CACHE_DIR": str(tmp_path / "file")}, expect=2)
    assert "VK_CACHE_DIR" in result.stderr


def test_derived_facts_are_kept_and_survive_damage(tmp_path):
    derived = Derived(str(tmp_path))
    derived.put_many("claims-1", {"a": b"1", "b": b"2"})
    derived.keep_only("claims-1", ["a"])
    assert (derived.get_many("claims-1", ["a", "b"]), derived.get_many("other", ["a"])) == ({"a": b"1"}, {})
    next(tmp_path.glob("derived*")).write_bytes(b"junk" * 100)
    assert derived.get_many("claims-1", ["a"]) == {}
    derived.put_many("claims-1", {"a": b"3"})
    assert derived.get_many("claims-1", ["a"]) == {"a": b"3"}


def generations(vault):
    return sorted(Path(vault.snapshot.cache.folder).glob("index-*"))


def test_a_reader_sees_one_state_while_another_updates(make_vault):
    root = make_vault({"a.md": "apple [[b]]", "b.md": "melon"})
    reader = Vault(root)
    reader.refresh()
    (root / "b.md").unlink()
    (root / "c.md").write_text("grape")
    assert found(Vault(root), "grape") == ["c.md"]
    assert [note.text for note in reader.snapshot.catalog.notes()] == ["apple [[b]]", "melon"]
    assert (
        reader.snapshot.text_index.notes.count("melon"),
        reader.snapshot.text_index.notes.count("grape"),
    ) == (1, 0)
    assert found(reader, "melon") == []
    if os.name == "nt":  # files that were open go with the next update
        reader.close()
        gc.collect()
        (root / "c.md").unlink()
        reader.refresh()
    assert len(generations(reader)) == 1


def test_a_cache_that_nobody_holds_is_updated_in_place(make_vault):
    root = make_vault({"a.md": "apple"})
    idle, busy = Vault(root), Vault(root)
    idle.refresh()
    idle.snapshot.cache.release()
    before = generations(idle)
    for word in ("melon", "walnut"):
        (root / "a.md").write_text(word)
        assert found(busy, word) == ["a.md"]
    assert generations(idle) == before
    assert idle.snapshot.catalog.note("a.md").text == "walnut"


class Meddler(Observer):
    """Acts once, after the scan and before the first note is read."""

    def __init__(self, act):
        self.acts, self.messages = [act], []

    def track(self, items, total, label):
        while self.acts:
            self.acts.pop()()
        return items

    def warn(self, message):
        self.messages.append(message)


@pytest.mark.parametrize("damage", [Path.unlink, overwrite_middle])
@pytest.mark.parametrize("pattern", ["catalog.sqlite", "meta.json", "*.idx", "*.fast"])
def test_damage_during_an_update_is_not_sealed_in(make_vault, damage, pattern):
    root = make_vault({"a.md": "apple [[b]]", "b.md": "melon"})
    with Vault(root) as first:
        first.refresh()
    (root / "c.md").write_text("apple")
    meddler = Meddler(lambda: damage(cache_file(first.snapshot.cache.folder, pattern)))
    assert found(Vault(root, observer=meddler), "apple") == ["a.md", "c.md"]
    assert not meddler.acts and not first.snapshot.cache.discard_if_damaged()


@pytest.mark.parametrize("part", ["term", "idx", "pos", "store", "fast", "fieldnorm"])
def test_a_file_that_is_lost_during_an_update_is_missed(make_vault, part):
    root = make_vault({"a.md": "red apple"})
    with Vault(root) as first:
        first.refresh()
    (root / "c.md").write_text("melon")
    files = list(Path(first.snapshot.cache.folder).glob(f"index-*/*s/*.{part}"))
    meddler = Meddler(lambda: [file.unlink() for file in files])
    assert found(Vault(root, observer=meddler), '"red apple"') == ["a.md"]
    assert len(files) == 2 and not meddler.acts


def test_a_reader_that_never_indexes_waits_for_a_short_update(make_vault, monkeypatch):
    root = make_vault({"a.md": "apple"})
    monkeypatch.setattr("indexer.cache.seal._UPDATE_SECONDS", 600)
    assert Vault(root).snapshot.cache.stale_paths() is None  # and with no cache, it does not wait
    with Vault(root) as first:
        first.refresh()
    (root / "b.md").write_text("melon")
    with ThreadPoolExecutor() as threads:
        asked = []

        def ask():
            asked.append(threads.submit(Vault(root).snapshot.cache.stale_paths))
            assert not wait(asked, 0.2).done

        Vault(root, observer=Meddler(ask)).refresh()
        assert asked[0].result() is not None


def test_a_note_that_goes_between_the_scan_and_the_read_is_simply_gone(make_vault):
    root = make_vault({"a.md": "apple", "b.md": "apple"})
    meddler = Meddler((root / "b.md").unlink)
    vault = Vault(root, observer=meddler)
    assert vault.refresh().added == 1
    assert (vault.snapshot.catalog.paths(), vault.snapshot.cache.unreadable, meddler.messages) == (
        ["a.md"],
        {},
        [],
    )


def test_a_failed_update_leaves_nothing_on_the_disk(make_vault, monkeypatch):
    def full(_writer):
        raise OSError(28, "No space left on device")

    vault = Vault(make_vault({"a.md": "apple"}))
    monkeypatch.setattr("indexer.store.catalog.CatalogWriter.commit", full)
    with pytest.raises(VaultError, match="the disk is full"):
        vault.refresh()
    assert generations(vault) == []


def test_damage_that_the_stamps_miss_is_found_on_request(make_vault, monkeypatch):
    vault = Vault(make_vault({"a.md": "apple"}))
    monkeypatch.setattr("indexer.cache.seal.stamp_of", lambda file: (os.path.getsize(file), 0, 0))
    vault.refresh()
    overwrite_middle(cache_file(vault.snapshot.cache.folder, "*.term"))
    assert vault.snapshot.cache.is_built() and vault.snapshot.cache.discard_if_damaged()
    assert found(vault, "apple") == ["a.md"]


@pytest.mark.skipif(sys.platform == "win32", reason="modes")
def test_a_read_only_cache_gives_way_to_a_private_temporary_one(make_vault, tmp_path, monkeypatch):
    root, prepare = make_vault({"a.md": "apple"}), cache_folder._prepare

    def read_only(folder):
        if folder.startswith(os.environ["VK_CACHE_DIR"]):
            raise OSError(errno.EROFS, "Read-only file system")
        prepare(folder)

    monkeypatch.setattr(cache_folder, "_prepare", read_only)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    warnings = Warnings()
    assert [Vault(root, observer=warnings).refresh().added for _ in range(2)] == [1, 0]
    assert len(warnings.messages) == 1 and found(Vault(root), "apple") == ["a.md"]
    next(tmp_path.glob("vault-kit-*")).chmod(0o777)
    with pytest.raises(VaultError, match="not a private folder"):
        Vault(root).refresh()

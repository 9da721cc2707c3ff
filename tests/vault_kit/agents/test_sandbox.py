"""The commands that agents are taught, where nothing can be written, as in Codex's read-only sandbox."""

import os
import shutil
import subprocess
import sys
from contextlib import closing

import pytest

from indexer.cache.cache import Cache
from indexer.errors import UnwritableError
from tests.support import vk, write_files

_READ_ONLY = 'mount --bind "$0" "$0" && mount -o remount,ro,bind "$0" && exec "$@"'
# Python would otherwise go on to the system's own temporary folders.
_VK = "import os, tempfile; tempfile.tempdir = os.environ['BOX']; from vault_kit.cli import main; main()"


def test_reads_work_and_a_write_names_the_way_out(make_vault, tmp_path, monkeypatch):
    def sandboxed(*words):
        command = ["unshare", "-rm", "sh", "-c", _READ_ONLY, str(tmp_path), *words]
        return subprocess.run(
            command, capture_output=True, text=True, env={**os.environ, "BOX": str(tmp_path)}
        )

    def sandboxed_vk(*words):
        return sandboxed(sys.executable, "-c", _VK, "--vault", str(root), *words)

    if not shutil.which("unshare") or sandboxed("true").returncode:
        pytest.skip("no folder can be mounted read-only here")
    monkeypatch.setenv("VK_CACHE_DIR", str(tmp_path / "cache"))
    root = make_vault({"vault-kit.toml": 'layout = "default"\n', "a.md": "apple"})
    vk(root, "memory", "add", "The heron database listens on port 5433")
    vk(root, "memory", "add", "Postgres needs pgbouncer in front of port 5433", "--type", "semantic")
    vk(root, "index")
    for words in (["search", "heron"], ["memory", "recall", "--hit", "Postgres pgbouncer"]):
        done = sandboxed_vk(*words)
        assert done.returncode == 0 and "5433" in done.stdout, done.stderr
    assert "No use was recorded" in done.stderr and "strong keyword" not in done.stderr
    done = sandboxed_vk("memory", "state", "--task", "Paint the shed")
    assert done.returncode == 2 and "sandbox, use the vault-kit MCP tool `state`" in done.stderr
    write_files(root, {"b.md": "pear"})
    for _ in ("a stale index", "none"):
        for words, answer in ((["search", "pear"], "b.md"), (["memory", "recall", "heron database"], "5433")):
            done = sandboxed_vk(*words)
            assert (done.returncode, done.stderr) == (0, "") and answer in done.stdout
        shutil.rmtree(tmp_path / "cache", ignore_errors=True)
    done = sandboxed_vk("index")
    assert done.returncode == 2 and "cannot be saved" in done.stderr and "sandbox" in done.stderr


@pytest.mark.parametrize(("text", "is_rebuilt"), [("apple", False), ("pears", True)])
def test_notes_indexed_as_they_were_written_are_compared(make_vault, monkeypatch, text, is_rebuilt):
    def refuse(*_):
        raise UnwritableError("no folder can be written")

    root = make_vault({"a.md": "apple", "b.png": "x"})
    monkeypatch.setattr("indexer.cache.updater._may_change", lambda *_: True)
    with closing(Cache(str(root))) as cache:
        cache.refresh()
        monkeypatch.setattr("indexer.cache.cache.writable_folder", refuse)
        write_files(root, {"a.md": text})
        assert cache.refresh().added == 2 * is_rebuilt and cache.text_index.notes.count("appl") != is_rebuilt
        cache.release()
        assert cache.catalog.paths() == ["a.md", "b.png"]
        monkeypatch.setattr("indexer.cache.cache.writable_folder", lambda folder, _: folder)
        write_files(root, {"c.md": "plum"})
        cache.refresh()
    with closing(Cache(str(root))) as cache:
        assert cache.is_built() and cache.catalog.paths() == ["a.md", "b.png", "c.md"]

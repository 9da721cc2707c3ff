"""The resident vault, as a server that is not confined has it. The MCP tests cover a confined one."""

import sys
import threading

import pytest

from tests.support import PATIENCE, write_files
from vault_kit.service.queries import search_notes
from vault_kit.service.resident import Resident
from vault_kit.snapshot.snapshot import Snapshot


def found(resident, word):
    with resident.current() as vault:
        return [hit.path for hit in search_notes(vault, word).results]


@pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")
def test_an_edit_beyond_a_link_is_seen_unless_the_vault_is_confined(make_vault, tmp_path):
    root, away = make_vault({"a.md": "wax"}), write_files(tmp_path / "away", {"b.md": "moth"})
    (root / "linked").symlink_to(away)
    whole, confined = Resident(Snapshot(root)), Resident(Snapshot(root, confined=True))
    assert found(whole, "moth") == ["linked/b.md"]
    write_files(away, {"b.md": "hornet"})
    assert (found(whole, "hornet"), found(confined, "hornet")) == (["linked/b.md"], [])
    whole.close()
    confined.close()


def test_following_takes_in_an_edit_and_a_new_setting(make_vault):
    root, stop = make_vault({"a.md": "wax"}), threading.Event()
    resident = Resident(Snapshot(root))

    def tell(update):
        if update.vault.catalog.note_paths() == ["b.md"]:
            stop.set()
        elif not (root / "b.md").exists():
            write_files(root, {"b.md": "moth", "vault-kit.toml": 'exclude = ["a.md"]'})

    follower = threading.Thread(target=resident.follow, args=(tell, stop))
    follower.start()
    was_seen = stop.wait(PATIENCE)
    stop.set()
    follower.join()
    assert was_seen and (found(resident, "moth"), found(resident, "wax")) == (["b.md"], [])
    resident.close()


def test_a_derived_snapshot_keeps_its_catalog_and_its_confinement(make_vault):
    root = make_vault({"a.md": "wax"})
    vault = Snapshot(root, confined=True)
    vault.refresh()
    derived = vault.with_catalog(vault.catalog, hiding=["a.md"])
    write_files(root, {"b.md": "wax"})
    derived.refresh()
    assert derived.is_confined and derived.catalog.paths() == ["a.md"]
    assert derived.is_hidden("a.md") and not vault.is_hidden("a.md")

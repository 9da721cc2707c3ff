import json
import threading

import pytest

from indexer.edit.edits import SetProperty
from indexer.errors import VaultError
from indexer.files import reader
from indexer.files.reader import ReaderProcess
from tests.documents import docx, epub, pdf
from tests.support import PATIENCE, vk_in_process
from vault_kit import Vault
from vault_kit.changes.changeset import Changeset
from vault_kit.service.resident import Resident

PAPER = pdf("Bees hum.", "The quokka sleeps at noon.")


@pytest.fixture
def root(make_vault, monkeypatch):
    monkeypatch.setattr("vault_kit.snapshot.snapshot._MOMENT", 60)  # however slowly the reader starts
    return make_vault({"Hives.md": "Bees, and ![[paper.pdf]].\n", "paper.pdf": PAPER})


def found(root, query):
    return sorted(hit.path for hit in Vault(root).search(query).results)


def test_notes_do_not_wait_and_the_result_says_what_is_unread(root):
    first = Vault(root).search("bees")
    assert [hit.path for hit in first.results] == ["Hives.md"]
    assert "1 attachment still unread" in first.notices[0]
    vk_in_process(root, "index")
    second = Vault(root).search("bees")
    assert (second.total, second.notices) == (2, [])


def test_a_hit_and_its_links_name_the_page(root):
    (hit,) = json.loads(vk_in_process(root, "search", "quokka", "--json").stdout)["results"]
    assert hit["page"] == 2 and hit["uri"].endswith("paper.pdf%23page%3D2")
    assert "[[paper.pdf#page=2]]" in vk_in_process(root, "search", "quokka", "--format", "markdown").stdout
    assert vk_in_process(root, "search", "quokka").stdout.startswith("paper.pdf  Page 2\n")
    assert found(root, "page") == []


def test_show_and_ask_use_the_same_text(root):
    assert Vault(root).show("paper.pdf#page=2").text.endswith("The quokka sleeps at noon.")
    assert "sleeps at noon" in vk_in_process(root, "ask", "When does the quokka sleep?").stdout


def test_every_kind_is_found_and_none_is_a_note(make_vault):
    said = "The quokka sleeps. [[Nowhere]] #marsupial"
    files = {"a.docx": docx(said), "a.epub": epub(said), "a.html": f"<p>{said}", "a.txt": said}
    vault = Vault(root := make_vault({**files, "Hives.md": "Bees."}))
    assert vault.read_attachments() == 4
    assert found(root, "quokka") == sorted(files)
    assert list(vault.snapshot.graph.edges) == ["Hives.md"] and vault.tags() == []
    with pytest.raises(VaultError, match="searched, but never edited"):
        Changeset(root, "test").edit("a.txt", SetProperty("seen", True))


def test_content_is_extracted_once(root, monkeypatch):
    Vault(root).read_attachments()
    monkeypatch.delattr(ReaderProcess, "extract")
    (root / "paper.pdf").rename(root / "moved.pdf")
    assert found(root, "bees") == ["Hives.md", "moved.pdf"]
    vk_in_process(root, "index", "--rebuild")
    assert found(root, "bees") == ["Hives.md", "moved.pdf"]


def test_the_text_that_a_file_no_longer_has_is_not_found(root):
    Vault(root).read_attachments()
    (root / "paper.pdf").write_bytes(pdf("The wombat digs."))
    assert found(root, "bees quokka") == ["Hives.md"]
    assert found(root, "wombat") == ["paper.pdf"]
    (root / "paper.pdf").unlink()
    assert found(root, "wombat") == []


def test_a_bad_file_costs_only_itself(root, monkeypatch):
    faulty = """
import os, indexer.files.extraction as module
real = module.extract_text
def extract_text(data, name, **options):
    while name == "hang.txt": pass
    return os._exit(9) if name == "crash.txt" else real(data, name, **options)
module.extract_text = extract_text
"""
    monkeypatch.setattr(reader, "_SERVE", faulty + reader._SERVE)
    extract = reader.ReaderProcess.extract

    def impatient_with_the_hang(self, data, name, *more, **options):
        monkeypatch.setattr(reader, "SECONDS", 0.1 if name == "hang.txt" else PATIENCE)
        return extract(self, data, name, *more, **options)

    monkeypatch.setattr(reader.ReaderProcess, "extract", impatient_with_the_hang)
    bad = {"hang.txt": b"a", "crash.txt": b"b", "cut.pdf": PAPER[:90], "locked.pdf": pdf("a", password="x")}
    for name, data in bad.items():
        (root / name).write_bytes(data)
    told = vk_in_process(root, "index").stderr
    assert all(reason in told for reason in ("it took more than", "crashed", "damaged", "password"))
    assert found(root, "quokka") == ["paper.pdf"]
    assert "skipped" not in vk_in_process(root, "index").stderr


def test_a_file_is_read_once_its_extra_is_installed(make_vault, monkeypatch):
    root = make_vault({"a.docx": docx("The quokka sleeps.")})
    with monkeypatch.context() as patch:
        patch.setattr("importlib.util.find_spec", lambda _: None)
        assert "a.docx needs the 'ingest' extra" in vk_in_process(root, "index").stderr
    assert Vault(root).read_attachments() == 1
    assert found(root, "quokka") == ["a.docx"]


def test_excluded_files_are_neither_found_nor_counted(make_vault):
    settings = {
        "vault-kit.toml": 'exclude = ["shut"]',
        ".obsidian/app.json": '{"userIgnoreFilters": ["hidden/"]}',
    }
    root = make_vault({**settings, "shut/a.pdf": PAPER, "hidden/a.pdf": PAPER})
    assert "unread" not in str(Vault(root).search("quokka").notices)
    assert Vault(root).read_attachments() == 1
    assert found(root, "quokka") == []


def test_a_running_process_reads_them_by_itself(root):
    resident, done = Resident(Vault(root).snapshot), threading.Event()
    resident.update()
    resident.follow_attachments(done, lambda _: done.set())
    assert found(root, "bees") == ["Hives.md", "paper.pdf"]

import subprocess

import pytest

from indexer.markdown.parser import parse_note
from tests.support import vk_in_process
from vault_kit.changes.undo_history import history, undo
from vault_kit.palette.actions import ACTIONS
from vault_kit.snapshot.snapshot import Snapshot

FILES = {
    "Queen (old) $5.md": "# Eggs\nShe lays eggs for the bees. [[gone]] ![[gone.png]]",
    "Hive.md": "The bees keep eggs here. [[Queen (old) $5]]",
}


def press(root, action, text=""):
    return root / ACTIONS[action].run(Snapshot(root), text)


@pytest.mark.parametrize(
    ("action", "text"),
    [
        ("search", "eggs"),
        ("similar", "Hive"),
        ("backlinks", "Queen (old) $5"),
        ("lint-vault", ""),
        ("ask", "Who lays eggs?"),
    ],
)
def test_a_results_note_adds_no_link_to_the_graph(make_vault, action, text):
    written = press(make_vault(FILES, "My notes"), action, text).read_text(encoding="utf-8")
    assert "](obsidian://open?vault=My%20notes&file=Queen%20%28old%29%20%245.md" in written
    assert parse_note("results.md", written).links == []


def test_a_saved_report_has_addresses_where_stdout_has_wikilinks(make_vault):
    root = make_vault(FILES)
    printed = vk_in_process(root, "lint", "--format", "markdown", "--report-to", "Lint.md").stdout
    saved = (root / "Lint.md").read_text(encoding="utf-8")
    assert "[[Queen (old) $5]]" in printed and "[Queen (old) \\$5](obsidian://" in saved
    assert parse_note("Lint.md", saved).links == []


def test_undo_passes_over_reports_unless_given_their_id(make_vault):
    root = make_vault(FILES)
    vk_in_process(root, "move", "Hive", "Skep.md", "--allow", "**")
    results = press(root, "search", "eggs")
    press(root, "lint-vault")
    vk_in_process(root, "lint", "--report")
    assert undo(root).undid.command.startswith("move")
    assert (root / "Hive.md").exists() and results.exists()
    undo(root, next(r.entry.id for r in history(root) if r.entry.command == "obsidian results"))
    assert not results.exists()


def test_a_later_report_does_not_block_the_undo_of_what_wrote_the_earlier_one(make_vault):
    root = make_vault(FILES)
    vk_in_process(root, "lint", "--report-to", "Lint.md", "--baseline", str(root / "known.json"))
    vk_in_process(root, "lint", "--report-to", "Lint.md")
    undo(root)
    assert not (root / "known.json").exists() and (root / "Lint.md").exists()


def test_a_report_that_replaced_a_note_of_the_persons_is_taken_back(make_vault):
    root = make_vault(FILES)
    vk_in_process(root, "lint", "--report-to", "Hive.md", "--allow", "Hive.md")
    undo(root)
    assert (root / "Hive.md").read_text() == FILES["Hive.md"]


def test_a_results_note_suggests_no_tag_of_a_private_note(make_vault):
    root = make_vault({"Hive.md": "#brood", "Diary.md": "#divorce", ".gitignore": "Diary.md\n"})
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)
    assert "tag:brood?" in press(root, "search", "tag:broot").read_text(encoding="utf-8")
    assert "divorce" not in press(root, "search", "tag:divorse").read_text(encoding="utf-8")


def test_a_hand_kept_index_only_gains_its_missing_pages(make_vault):
    root = make_vault({})
    vk_in_process(root, "init", "--yes")
    vk_in_process(root, "new", "concept", "Brood")
    vk_in_process(root, "new", "concept", "Swarm")
    (root / "wiki/index.md").write_text("# Mine\n\n- [[Brood]] comes first\n", encoding="utf-8")
    written = press(root, "index").read_text(encoding="utf-8")
    assert written.count("[[Brood") == 1 and "[[Swarm" in written

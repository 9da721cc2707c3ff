import os
import sys
from datetime import date

import pytest

from indexer.errors import VaultError
from tests.support import json_in_process, snapshot, vk, vk_in_process
from vault_kit.changes.changeset import Changeset
from vault_kit.changes.door import apply_to
from vault_kit.changes.undo_history import undo
from vault_kit.settings import device
from vault_kit.settings.built_in import layout_names
from vault_kit.settings.config import Config
from vault_kit.setup.layout.layout_setup import LayoutSetup
from vault_kit.setup.layout.notes import kinds, plan_note
from vault_kit.vault import Vault
from vault_kit.wiki.register import read_register

TODAY = date(2026, 4, 13)
WIKI = {
    "wiki/index.md": "# Index\n\nMy words.\n\n"
    "## Bees\n\n- [[hive]] — A box, in my words.\n- [[queen]]\n\n## Notes\n\nKeep.\n",
    "wiki/log.md": "## [2026-01-02] ingest | a.md\n",
    "wiki/hive.md": "---\nsources: [a.md]\nupdated: 2026-01-02\n---\nA box for [[queen]].\n",
    "wiki/queen.md": "She lays eggs (source: raw/talks/b.md), see [[d]] and [[hive]].\n",
    "raw/a.md": "One.\n",
    "raw/talks/b.md": "Two.\n",
    "raw/d.md": "Linked.\n",
    "raw/c.md": "Not cited.\n",
}


def init(root, layout=None, answer=None):
    with Vault(root, today=TODAY) as vault:
        changes = Changeset(root, "init")
        outcome = LayoutSetup(vault.snapshot, changes, lambda question: answer).plan(layout)
        apply_to(vault.snapshot, changes)
    return outcome


def new(root, kind, title, **given):
    with Vault(root, today=TODAY) as vault:
        changes = Changeset(root, "new")
        path = plan_note(changes, vault.snapshot.config, kind, title, TODAY, given)
        apply_to(vault.snapshot, changes)
    return path


@pytest.mark.parametrize("layout", layout_names())
def test_a_new_vault_lints_clean_and_a_second_run_changes_nothing(make_vault, layout):
    root = make_vault({})
    init(root, layout)
    before = snapshot(root)
    assert Vault(root, today=TODAY).lint() == []
    init(root, answer=True)
    assert snapshot(root) == before


@pytest.mark.parametrize("layout", layout_names())
def test_every_kind_of_note_has_valid_properties(make_vault, layout):
    root = make_vault({"vault-kit.toml": f'layout = "{layout}"'})
    vault, changes = Vault(root, today=TODAY), Changeset(root, "new")
    for kind in kinds(vault.snapshot.config):
        plan_note(changes, vault.snapshot.config, kind, f'{kind}: a/b #1 "[[x]]"', TODAY, {})
    apply_to(vault.snapshot, changes)
    assert len(set(root.rglob("*.md")) - {root / "memory/INDEX.md"}) == len(kinds(vault.snapshot.config))
    assert vault.lint(select=["schema", "invalid-frontmatter", "legacy-property", "broken-link"]) == []


def test_the_policy_says_what_it_must(make_vault):
    root = make_vault({})
    init(root, "agent-wiki")
    policy = (root / "AGENTS.md").read_text(encoding="utf-8")
    for words in (
        "Scribe",
        "Seeker",
        "Librarian",
        "unverified",
        "--allow",
        "--yes",
        "self-reported",
        "`raw`",
    ):
        assert words in policy
    assert "@AGENTS.md" in (root / "GEMINI.md").read_text()
    assert "Wiki schema" in (root / "CLAUDE.md").read_text()
    assert 50 <= (root / "system-prompt.md").read_text().count("\n") <= 80


@pytest.mark.parametrize(
    ("layout", "files"),
    [
        ("tiered", ["knowledge/patterns/a.md", "memory/episodic/a.md"]),
        ("cards", ["Memories/memory_001.md"]),
        ("bank", ["memory/SEED.md", "src/a.py"]),
        ("agent-wiki", ["CLAUDE.md", "index.md", "people/a.md", "concepts/b.md"]),
        ("human-machine", ["Human/a.md", "Machine/b.md"]),
        ("default", ["index.md", "Recipes/a.md"]),
    ],
)
def test_a_convention_is_recognised_and_no_file_is_overwritten(make_vault, layout, files):
    root = make_vault(dict.fromkeys([*files, "AGENTS.md"], "Mine.\n"))
    before = snapshot(root)
    assert init(root, answer=True).layout == layout
    assert before.items() <= snapshot(root).items()


def test_folders_with_notes_stay_human_until_the_person_agrees(make_vault):
    root = make_vault({**WIKI, "Sources/book.md": "Mine."})
    assert sorted(init(root).kept) == ["Sources", "raw", "wiki"]
    config = Config.load(root)
    assert config.zone("wiki/hive.md") == config.zone("Sources/book.md") == "human"
    assert config.paths.sources == "Machine/Sources"
    assert {path for path in snapshot(root) if path.startswith("wiki/")} == {p for p in WIKI if "wiki/" in p}
    before = snapshot(root)
    init(root)
    assert snapshot(root) == before
    assert init(root, answer=True).registered == 3
    assert Config.load(root).zone("wiki/hive.md") == "machine"


def test_adopting_a_wiki_registers_its_sources_and_keeps_its_index(make_vault):
    root = make_vault(WIKI)
    before = snapshot(root)
    init(root, answer=True)
    rows = read_register((root / "wiki/sources.md").read_text())
    assert [(row.source, row.processed, row.pages) for row in rows] == [
        ("raw/a", date(2026, 1, 2), ("hive",)),
        ("raw/d", TODAY, ("queen",)),
        ("raw/talks/b", TODAY, ("queen",)),
    ]
    index = (root / "wiki/index.md").read_text(encoding="utf-8")
    assert index == WIKI["wiki/index.md"]
    findings = Vault(root, today=TODAY).lint(select=["wiki"], ignore=["no-sources"])
    assert [(finding.rule, finding.path) for finding in findings] == [("unregistered-raw", "raw/c.md")]
    undo(root)
    assert snapshot(root) == before


def test_existing_settings_are_kept(make_vault):
    root = make_vault({"vault-kit.toml": b'# mine\r\n[zones]\r\nhuman = "Diary"\r\n', "memory/a.md": "Mine."})
    init(root, "default")
    assert (root / "vault-kit.toml").read_bytes() == (
        b'layout = "default"\r\n# mine\r\n[zones]\r\nhuman = ["Diary", "memory"]\r\n'
    )
    with pytest.raises(VaultError, match="already has the 'default' layout"):
        init(root, "bank")


def test_new_notes_follow_the_presets_names_and_never_collide(make_vault):
    cards = make_vault({"vault-kit.toml": 'layout = "cards"', "memory/archive/memory_041.md": ""}, "cards")
    assert new(cards, "semantic", "Bees") == "Memories/memory_042.md"
    assert [new(cards, "concept", "Hive"), new(cards, "entity", "hive")] == [
        "wiki/concepts/Hive.md", "wiki/entities/hive 1.md",
    ]  # fmt: skip
    bank = make_vault({"vault-kit.toml": 'layout = "bank"'}, "bank")
    path = new(bank, "episodic", "Fix CI", related="a, [[b, c]]")
    assert path == "memory/episodic/2026_04_13_fix-ci.md"
    assert Vault(bank).show(path).properties["related"] == ["[[a]]", "[[b, c]]"]
    assert "## Dead Ends" in (bank / path).read_text()
    with pytest.raises(VaultError, match="did you mean 'tentative'"):
        new(bank, "semantic", "A", status="tentativ")
    with pytest.raises(VaultError, match="did you mean 'semantic'"):
        new(bank, "semantik", "A")


def test_a_new_card_links_to_its_source_and_the_index(make_vault):
    root = make_vault({"vault-kit.toml": 'layout = "cards"', "Visit.md": "We saw eggs."})
    card = new(root, "semantic", "Bees", sources="Visit")
    assert (root / card).read_text().endswith("\nSource: [[Visit]]\nIndex: [[memory/INDEX]]\n")
    assert Vault(root, today=TODAY).lint(select=["broken-link"]) == []


def test_the_commands(tmp_path):
    root = tmp_path / "Ann's Notes & Co" / "vault"
    assert "+layout" in vk_in_process(None, "init", root, "--dry-run").stdout
    assert "did you mean 'bank'" in vk_in_process(None, "init", root, "--layout", "bnak", expect=2).stderr
    assert not root.parent.exists()
    assert (
        json_in_process(None, "init", root, "--reviewer", "rules", "--role", "contributor")["layout"]
        == "default"
    )
    assert device.device_settings() == {"role": "contributor", "reviewer": {"use": "rules"}}
    assert "reviewer" not in (root / "vault-kit.toml").read_text()
    vk_in_process(root, "init", "--role", "publisher")
    assert vk_in_process(root, "new", "concept", "蜂蜜").stdout == "wiki/concepts/蜂蜜.md\n"
    assert "[[蜂蜜]]" in (root / "wiki/index.md").read_text(encoding="utf-8")
    assert "vk init" in vk_in_process(tmp_path, "new", "concept", "A", expect=2).stderr


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in program is a shell script")
def test_an_installed_model_is_offered_and_never_chosen_unasked(make_vault):
    programs = make_vault(
        {"ollama": "#!/bin/sh\nprintf 'NAME ID\\nnomic-embed-text 1\\nqwen3:8b 2\\n'\n"}, "bin"
    )
    os.chmod(programs / "ollama", 0o755)
    root, env = make_vault({}), {"PATH": str(programs)}
    assert "--reviewer ollama" in vk(root, "init", "--yes", env=env).stdout
    assert device.device_settings() == {}
    assert "not on the PATH" in vk(root, "init", "--reviewer", "codex", env=env, expect=2).stderr
    vk(root, "init", "--reviewer", "ollama", env=env)
    assert device.device_settings() == {"reviewer": {"use": "ollama", "model": "qwen3:8b"}}

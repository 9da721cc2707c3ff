import re
from datetime import date

import pytest

from indexer.errors import VaultError
from tests.support import REPOSITORY
from vault_kit.settings.built_in import layout_names
from vault_kit.settings.config import Config
from vault_kit.settings.environment import SETTING_VARIABLES, environment_setting
from vault_kit.settings.schemas import Schema
from vault_kit.settings.tables import TABLES, LintSettings


@pytest.mark.parametrize("name", layout_names())
def test_every_preset_is_valid_and_can_write_where_it_keeps_things(name):
    config = Config({"layout": name})
    for table in TABLES:
        config.get(TABLES[table])
    assert config.schemas
    for role in ("router", "inbox", "state", "reports", "topics", "context", "dashboard"):
        assert config.zone(config.require(role)) == "machine"
    assert config.zone(config.require("sources") + "/codex/a.md") == "evidence"
    assert config.zone("AGENTS.md") == config.zone("Diary/a.md") == "human"
    for folder in config.folders.pages.values():
        assert config.zone(f"{folder}/a.md") == "machine"
        assert config.is_wiki_page(f"{folder}/a.md")
    for path in (config.paths.wiki_index, config.paths.raw + "/a.md", config.paths.inbox, "CLAUDE.md"):
        assert not config.is_wiki_page(path)


def test_moving_a_role_moves_what_it_holds():
    config = Config.parse("layout = \"default\"\npaths.wiki = './Notes\\KB/'")
    assert (config.paths.wiki_log, config.folders.raw["web"]) == ("Notes/KB/log.md", "Notes/KB/raw/web-clips")
    assert [config.zone(p) for p in ("Notes/KB/a.md", "Notes/KB/raw/a.md", "wiki/a.md")] == [
        "machine", "evidence", "human",
    ]  # fmt: skip
    assert config.schemas["wiki-page"].covers("Notes/KB/a.md", {})


def test_settings_without_a_layout():
    config = Config.parse('[schemas.book]\nnote_types = "book"\nrequired = ["author"]')
    assert config.layout is None
    assert config.schemas["book"].covers("a.md", {"type": ["Book"]})
    with pytest.raises(VaultError, match="vk init"):
        config.require("inbox")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('layout = "teired"', ":1: 'layout'.*did you mean 'tiered'"),
        ('\n[paths]\nwikki = "a"', ":3: 'paths.wikki'.*did you mean 'wiki'"),
        ('[paths]\nwiki = "../a"', ":2: .*inside the vault"),
        ('[paths]\nwiki = "/etc"', "inside the vault"),
        ('[paths]\nwiki = "C:/a"', "inside the vault"),
        ('[paths]\nwiki = ".git/hooks"', "visible folder"),
        ('[paths]\nwiki = "{raw}/a"\nraw = "{wiki}/b"', "defined by itself"),
        ('[zones]\nmachine = ["{wik}"]', "did you mean 'wiki'"),
        ('[formats]\nepisode = "{date.__class__}"', "write a file name"),
        ('[formats]\nlog = "lists"', "did you mean 'list'"),
        ("[caps]\nindex_pages = -1", "no cap"),
        ('[schemas.a]\nfolders = ["a"]\ntypes.due = "data"', ":3: .*did you mean 'date'"),
        ('[schemas.a]\nrequired = ["a"]', "covers no notes"),
        ("layout = “bank”", "straight quotes"),
        ("layout = bank", "put text in quotes"),
        ("paths = 3", "must be a table"),
        ("version = 2", "upgrade"),
    ],
)
def test_a_mistake_gets_its_line_and_a_way_out(text, message):
    with pytest.raises(VaultError, match=message):
        Config.parse(text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_file_as_editors_save_it(make_vault, encoding):
    root = make_vault({"vault-kit.toml": 'layout = "default"\r\npaths.wiki = "Café"\r\n'.encode(encoding)})
    assert Config.load(root).paths.raw == "Café/raw"


def test_names_follow_the_preset():
    def name(layout, kind):
        return Config({"layout": layout}).formats.name(kind, date=date(2026, 3, 1), name="Fix CI", number=7)

    assert name("default", "journal") == "2026-03-01 journal"
    assert name("tiered", "journal") == "2026-03-01"
    assert name("tiered", "claude_plan") == "cc-plan-Fix CI"
    assert name("bank", "episode") == "2026_03_01_fix-ci"
    assert name("cards", "memory_note") == "memory_007"


def test_a_variable_wins_over_the_file_and_a_bad_one_is_named(monkeypatch):
    monkeypatch.setenv("MEMORY_ROUTER_MAX_LINES", "20")
    assert Config.parse("caps.router_lines = 9").caps.router_lines == 20
    monkeypatch.setenv("GIT_PUSH_ENABLED", "maybe")
    with pytest.raises(VaultError, match=r"GIT_PUSH_ENABLED.*true or false"):
        environment_setting("git.push")


def test_an_agents_own_variable_wins(monkeypatch, tmp_path):
    monkeypatch.setenv("OPENCLAW_CONFIG_PATH", str(tmp_path))
    assert environment_setting("openclaw.workspace") is None
    (tmp_path / "memory").mkdir()
    assert environment_setting("openclaw.workspace") == str(tmp_path)
    monkeypatch.setenv("OPENCLAW_WORKSPACE_DIR", "own")
    assert environment_setting("openclaw.workspace") == "own"


def test_the_manual_names_every_key_and_variable_and_its_examples_load():
    manual = "".join(
        (REPOSITORY / "docs" / name).read_text(encoding="utf-8") for name in ("configuration.md", "lint.md")
    )
    tables = [Schema, *map(TABLES.get, ("paths", "zones", "folders", "formats", "caps", "lint"))]
    names = [name for table in tables for name in table.__annotations__] + [
        row[0] for row in SETTING_VARIABLES
    ]
    assert [name for name in names if not re.search(rf"`{name}`|\b{name} =|\.{name}\]", manual)] == []
    for example in re.findall(r"```toml\n(.*?)```", manual, re.DOTALL):
        Config.parse(example)


def test_a_role_is_expanded_in_every_setting_that_names_a_place():
    text = 'exclude = ["{memory}/private", "{odd} name"]\n[lint.ignore]\n"{wiki}/x" = "orphan"'
    config = Config.parse(f'layout = "default"\n{text}')
    assert config.exclude == ("memory/private", "{odd} name")
    assert config.get(LintSettings).ignore == {"wiki/x": ("orphan",)}


@pytest.mark.parametrize("glob", ["~/Notes/Private", "C:\\Notes\\Private", "{memroy}/private"])
def test_an_exclusion_that_could_match_nothing_is_refused(glob):
    with pytest.raises(VaultError, match=r"vault-kit.toml:2: 'exclude'"):
        Config.parse(f"layout = 'default'\nexclude = ['{glob}']")


@pytest.mark.parametrize("key", ["Thèmes", "My notes", "knowledge/patterns"])
def test_a_name_that_needs_quotes_is_told_so(key):
    with pytest.raises(VaultError, match=r"line 2.*in quotes, as in \"My notes\""):
        Config.parse(f'[wiki.clusters]\n{key} = ["A"]')

import json
import shutil
import subprocess
import unicodedata

import pytest

from indexer.errors import VaultError
from vault_kit.settings.config import Config
from vault_kit.snapshot.privacy import Privacy, Private


def git(folder, *arguments):
    if not shutil.which("git"):
        pytest.skip("needs git")
    subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True)


def made(folder, files, settings=""):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    return Privacy(folder, Config.parse(settings))


def test_each_way_of_keeping_a_note_private_is_known(tmp_path):
    git(tmp_path, "init")
    files = dict.fromkeys(["Daily/a.md", "Daily/open.md", "Daily/forced.md", "New/b.secret.md", "c.md"], "")
    files[".gitignore"] = "Daily/*\n!Daily/open.md\n*.secret.md\n"
    files[".obsidian/app.json"] = json.dumps({"userIgnoreFilters": ["Old/"]})
    privacy = made(tmp_path, files, 'exclude = ["Safe"]')
    git(tmp_path, "add", "-f", "Daily/forced.md")
    for path in ("Daily/a.md", "New/b.secret.md", "Daily/unwritten.md", "Daily/:odd [name]*.md"):
        assert privacy.of(path) == Private.IGNORED
    for path in ("Daily/open.md", "Daily/forced.md", "c.md", "New/unwritten.md"):
        assert not privacy.of(path)
    assert privacy.of("Old/x.md") == Private.HIDDEN
    assert privacy.of("Safe/x.secret.md") == Private.EXCLUDED | Private.IGNORED


def test_text_may_go_only_where_it_is_as_private(tmp_path):
    git(tmp_path, "init")
    files = {".gitignore": "Daily/\nSESSION-STATE.md\n", "Daily/a.md": "", "SESSION-STATE.md": "", "b.md": ""}
    privacy = made(tmp_path, files, 'layout = "default"')
    assert privacy.lost("Daily/a.md", "b.md") == privacy.lost("Daily/a.md") == Private.IGNORED
    assert not privacy.lost("Daily/a.md", "Daily/new.md")
    assert not privacy.lost("SESSION-STATE.md", "b.md")
    assert privacy.withheld(["b.md", "Daily/a.md"], "new.md") == {"Daily/a.md": Private.IGNORED}


def test_repositories_above_and_within_the_vault_are_asked(tmp_path):
    vault = tmp_path / "vault"
    files = {"../.gitignore": "/vault/Daily\n", "Daily/a.md": "", "Sub/.gitignore": "b.md", "Sub/b.md": ""}
    vault.mkdir()
    privacy = made(vault, {**files, "Sub/c.md": ""})
    git(tmp_path, "init")
    git(vault / "Sub", "init")
    paths = ["Daily/a.md", "Sub/b.md", "Sub/c.md", "Sub/new.md"]
    assert list(privacy.withheld(paths)) == ["Daily/a.md", "Sub/b.md"]


def test_a_link_or_another_spelling_does_not_open_a_note(tmp_path):
    git(tmp_path, "init")
    decomposed = unicodedata.normalize("NFD", "Privé")
    privacy = made(
        tmp_path, {".gitignore": f"Daily\n{decomposed}\n", "Daily/a.md": "", f"{decomposed}/b.md": ""}
    )
    (tmp_path / "today.md").symlink_to("Daily/a.md")
    assert privacy.of("today.md") == privacy.of("Privé/b.md") == Private.IGNORED


def test_git_is_needed_only_in_a_repository(tmp_path, monkeypatch):
    git(tmp_path, "init", "tracked")
    monkeypatch.setenv("PATH", "")
    assert not made(tmp_path / "plain", {"a.md": ""}).of("a.md")
    with pytest.raises(VaultError, match="git is not on the PATH"):
        made(tmp_path / "tracked", {"a.md": ""}).of("a.md")

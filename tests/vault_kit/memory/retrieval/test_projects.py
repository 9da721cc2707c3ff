"""A project sees its own memories and the general ones, and a prompt gets only what helps."""

import subprocess

import pytest

from tests.support import vk_in_process, write_files
from tests.vault_kit.agents.logs import claude_chat, scanned
from vault_kit.memory.records.projects import Scope, project_of
from vault_kit.memory.retrieval.prompt_matches import memories_for_prompt
from vault_kit.memory.retrieval.recall import with_later


@pytest.fixture
def two(mind):
    mind.add("Ember builds need 8 GB")  # said before the project had any memory of its own
    mind.add("The API listens on port 8100", project="kiln")
    mind.add("The package manager is pnpm", project="kiln")
    mind.add("The docs live in Notion", project="ember")
    mind.add("The API listens on port 7400", project="heron")
    mind.add("I prefer short replies")
    mind.learn("Glazed the uploader.", project="kiln")
    mind.learn("Moved the queue.", project="heron")
    return mind


def injected(mind, prompt):
    return [found.text for found in memories_for_prompt(mind.fresh, prompt, Scope("heron"))]


def test_others_come_only_on_request_and_labelled(two):
    text = two.brief(project="heron").text
    assert all(own in text for own in ("7400", "short replies", "Last: Moved the queue"))
    assert not any(theirs in text.lower() for theirs in ("8100", "pnpm", "glazed", "kiln", "ember"))
    assert [r.text for r in two.recall("API port", project="heron")] == ["The API listens on port 7400"]
    for command in (["brief"], ["recall", "API port"]):
        shown = vk_in_process(
            two.root, "--today", two.today, "memory", *command, "--project=heron", "--all-projects"
        )
        assert "8100" in shown.stdout and "kiln, 2026-03-16" in shown.stdout


def test_someone_elses_preference_stays_in_its_project(mind):
    mind.add("The testers prefer nightly builds", project="kiln")
    mind.add("Prefers tabs", project="kiln")
    text = mind.brief(project="heron").text
    assert "tabs" in text and "nightly" not in text


def test_a_prompt_gets_what_matches_and_no_other_projects_chat(two, home):
    claude_chat(home, "c", "Explain this function, and give me its callers", "This function fires the kiln.")
    scanned(two.fresh)
    assert injected(two, "Give me some context on this function") == []
    assert injected(two, "Which port does the heron API use?") == ["The API listens on port 7400"]
    assert injected(two, "Which package manager?") == []
    assert not two.recall("function callers", project="heron") and two.recall(
        "function callers", project="hive"
    )


def test_the_project_is_the_repository_in_any_clone_worktree_or_subfolder(two, tmp_path, monkeypatch):
    def git(*words):
        subprocess.run(["git", "-c", "user.name=a", "-c", "user.email=a@b", *words], cwd=tmp_path, check=True)

    git("init", "-q", "heron")
    git("-C", "heron", "commit", "-q", "--allow-empty", "-m", "Start")
    git("clone", "-q", "heron", "second")
    git("-C", "second", "worktree", "add", "-q", "../fix")
    write_files(tmp_path, {"fix/src/a.py": ""})
    assert {project_of(tmp_path / folder) for folder in ("heron", "second", "fix/src")} == {"heron"}
    two.add("The linter is ruff", project="second")  # as the release filed it, under the clone's folder
    monkeypatch.chdir(tmp_path / "fix/src")
    vk_in_process(two.root, "--today", two.today, "memory", "state", "--project", ".", "--task", "Load test")
    text = vk_in_process(two.root, "--today", two.today, "memory", "brief").stdout
    assert "7400" in text and "ruff" in text and "Task (heron): Load test" in text and "8100" not in text


def test_only_the_vault_itself_gets_the_whole_wiki_index(two, tmp_path):
    two.write({"wiki/index.md": "- [[Queue]] — how heron queues\n- [[Glaze]] — a coating\n"})
    away, at_home = (two.brief(project=Scope("heron", str(f))).text for f in (tmp_path / "heron", two.root))
    assert "[[Queue]]" in away and "Glaze]]" not in away and "vk search" in away and "[[Glaze]]" in at_home


def test_a_reversed_decision_is_not_in_progress(mind):
    mind.note("heron", decisions="We chose Redis for the queue")
    mind.sync()
    mind.wait(2)
    mind.add("We chose SQLite for the queue", project="heron")
    text = mind.brief(project="heron").text
    assert "SQLite" in text and "Redis" not in text
    assert injected(mind, "What did we choose for the queue?") == ["We chose SQLite for the queue"]


def test_what_nobody_has_judged_is_shown_both_ways_and_newest_first(mind):
    mind.add("The cache is enabled in production", project="heron")
    mind.wait(5)
    mind.add("The cache is not enabled in production", project="heron")
    for found in (
        with_later(mind.recall("cache production")),
        memories_for_prompt(mind.fresh, "Is the cache enabled?", Scope("heron")),
    ):
        assert [(r.date.day, "disputed" in r.labels) for r in found] == [(21, True), (16, True)]
    text = mind.brief(project="heron").text
    assert text.index("2026-03-21, disputed") < text.index("2026-03-16, disputed")

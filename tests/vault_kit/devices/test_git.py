import pytest

from indexer.errors import VaultError
from tests.support import json_in_process, snapshot, vk_in_process, write_files
from tests.vault_kit.agents.logs import claude_chat, codex_chat, codex_exchange, new_vault, scanned
from tests.vault_kit.devices.clones import Device, bare_repository, commit_all, git, sync
from vault_kit.devices.git.merge import MergeConflict
from vault_kit.devices.git.repository import Repository
from vault_kit.devices.git.sync import Syncer
from vault_kit.devices.source_queue import ingest_or_queue
from vault_kit.review.run import Run
from vault_kit.settings.device import save_settings, stranded
from vault_kit.wiki.loader import load_sources

LINES = "".join(f"line {n}\n" for n in range(9))
SHARED = {"Human/Note.md": "mine\n", "Human/Other.md": "too\n", "Machine/Page.md": LINES}


@pytest.fixture
def bare(tmp_path):
    return bare_repository(tmp_path, lambda seed: write_files(new_vault(seed).root, SHARED))


@pytest.fixture
def desk(bare, monkeypatch):
    return Device(bare, "desk", "publisher", monkeypatch)


@pytest.fixture
def laptop(bare, monkeypatch):
    return Device(bare, "laptop", "contributor", monkeypatch)


def state(device):
    files = {path: data for path, data in snapshot(device.root).items() if not path.startswith(".git/")}
    return files, git(device.root, "rev-parse", "HEAD"), git(device.root, "ls-files", "--stage")


def test_each_role_commits_its_share_and_nothing_of_the_persons(desk, laptop):
    everywhere = {
        "Machine/New [1] é.md": "x",
        "SESSION-STATE.md": "x",
        "Human/Note.md": "dirty",
        "Human/Other.md": "staged",
        "Machine/Staged.md": "staged",
        "Sources/codex/handoffs/third/x.md": "another device's",
    }
    for device, shared in ((laptop, []), (desk, ["Machine/New [1] é.md"])):
        vault = device.use()
        claude_chat(device.home, "s", "hi")
        (chat,) = scanned(vault).conversations
        write_files(device.root, everywhere)
        git(device.root, "add", "Human/Other.md", "Machine/Staged.md")
        own = [*chat.paths, chat.digest, f"Machine/State/archived/{'desk' if shared else 'laptop'}.jsonl"]
        assert sorted(sync(vault, push=True).committed) == sorted([*shared, *own])
        assert git(device.root, "diff", "--cached", "--name-only").split() == [
            "Human/Other.md",
            "Machine/Staged.md",
        ]
        assert (device.root / "Human/Note.md").read_text() == "dirty"
    assert (desk.root / "Sources/claude/conversations/laptop").is_dir()
    assert git(desk.root, "log", "--merges") == "" and ".vault-kit" not in git(desk.root, "ls-files")


def test_pushing_is_opt_in_on_each_device_and_the_first_is_shown(bare, desk):
    write_files(
        desk.root, {"vault-kit.toml": 'layout = "default"\n[git]\npush = true\n', "Machine/A.md": "a"}
    )
    before = git(bare, "rev-parse", "main"), snapshot(desk.root)
    assert json_in_process(desk.root, "git", "sync", "--dry-run", "--push")["committed"] == ["Machine/A.md"]
    assert snapshot(desk.root) == before[1]
    assert (
        "Not pushed" in vk_in_process(desk.root, "git", "sync").stdout
        and git(bare, "rev-parse", "main") == before[0]
    )
    first = vk_in_process(desk.root, "git", "sync", "--push")
    assert "first push" in first.stderr and "Machine/" in first.stderr
    write_files(desk.root, {"Machine/B.md": "b"})
    assert sync(desk.use()).pushed and "Machine/B.md" in git(bare, "ls-tree", "-r", "main")


@pytest.mark.parametrize("name", ["Machine/Page.md", "Human/Note.md"])
@pytest.mark.parametrize("is_committed", [False, True])
def test_a_conflict_changes_nothing_and_names_the_file(desk, laptop, name, is_committed):
    write_files(laptop.root, {name: "theirs\n", "Human/More.md": "x"})
    commit_all(laptop.root)
    write_files(desk.root, {name: "ours\n", "Machine/Fine.md": "x"})
    if is_committed:
        git(desk.root, "commit", "--all", "--message", "Ours")
    before = state(desk)
    with pytest.raises(MergeConflict, match=name):
        sync(desk.use(), push=True)
    assert state(desk) == before


def test_changes_to_different_lines_are_merged_and_a_lost_race_is_retried(desk, laptop):
    write_files(desk.root, {"Machine/Page.md": LINES.replace("line 0", "first")})
    syncer = Syncer(desk.use())
    syncer.merge_and_commit()
    write_files(laptop.root, {"Machine/Page.md": LINES.replace("line 8", "last")})
    commit_all(laptop.root)
    syncer.push(True, lambda *_: True)
    sync(laptop.use())
    assert (laptop.root / "Machine/Page.md").read_text() == LINES.replace("line 0", "first").replace(
        "line 8", "last"
    )
    assert git(desk.root, "status", "--porcelain") == ""


def test_files_that_another_service_brought_first_are_no_conflict(desk, laptop):
    for device in (desk, laptop):
        write_files(device.root, {"Human/Note.md": "same\n", "Human/New.md": "same\n"})
        (device.root / "Human/Other.md").unlink()
    commit_all(desk.root)
    assert len(sync(laptop.use()).merged) == 3 and git(laptop.root, "status", "--porcelain") == ""


def test_an_ignored_file_is_never_overwritten(desk, laptop):
    write_files(desk.root, {"Human/Private.md": "theirs"})
    commit_all(desk.root)
    write_files(laptop.root, {"Human/Private.md": "ours", ".git/info/exclude": "Private.md\n"})
    with pytest.raises(MergeConflict):
        sync(laptop.use())
    assert (laptop.root / "Human/Private.md").read_text() == "ours"


def test_conflict_markers_are_not_committed_and_a_merge_under_way_is_refused(desk):
    write_files(desk.root, {"Machine/Page.md": "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> x\n"})
    assert sync(desk.use()).committed == []
    write_files(desk.root, {".git/MERGE_HEAD": git(desk.root, "rev-parse", "HEAD")})
    with pytest.raises(VaultError, match="merge is under way"):
        sync(desk.use())


def test_a_device_that_may_not_contribute_only_receives(laptop, monkeypatch):
    monkeypatch.setenv("MEMORY_SYNC_CONTRIBUTE_ENABLED", "false")
    write_files(laptop.root, {"Sources/codex/handoffs/laptop/x.md": "x"})
    assert sync(laptop.use()).committed == []


def test_a_vault_inside_a_new_repository_with_no_remote(tmp_path, monkeypatch):
    vault = new_vault(tmp_path / "code" / "notes")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))
    with pytest.raises(VaultError, match="git init"):
        sync(vault)
    git(tmp_path / "code", "init")
    write_files(tmp_path / "code", {"notes/Machine/A.md": "a", "Machine/main.py": "x"})
    assert sync(vault).committed == ["notes/Machine/A.md"] == git(tmp_path / "code", "ls-files").split()
    with pytest.raises(VaultError, match="git remote add"):
        sync(vault, push=True)


def test_the_unattended_run_scans_only_what_was_scanned_before_and_works_offline(desk):
    claude_chat(desk.home, "first", "hi")
    scanned(desk.use(), "claude")
    claude_chat(desk.home, "second", "We decided to store the readings in SQLite.")
    codex_chat(desk.home, "t", *codex_exchange("private", "yes"))
    git(desk.root, "remote", "set-url", "origin", desk.home / "unplugged.git")
    assert "cannot fetch from origin" in vk_in_process(desk.root, "memory", "sync", "--git", expect=2).stderr
    tracked = git(desk.root, "ls-files")
    assert "SQLite" in tracked and "codex" not in tracked and git(desk.root, "status", "--porcelain") == ""


def test_a_contributors_source_is_queued_and_the_publisher_compiles_it(desk, laptop, tmp_path):
    paper = tmp_path / "Oxalic acid.md"
    paper.write_text("# Oxalic acid\n\nOxalic acid kills varroa mites in a colony that has no brood.\n")
    vault = laptop.use()
    for status in ("queued", "skipped"):
        run = Run(vault, "wiki ingest", "rules")
        assert [
            each.status for each in ingest_or_queue(run, load_sources(vault, str(paper), trusted=True))
        ] == [status]
        run.finish()
    synced = sync(vault, push=True)
    (queued,) = synced.committed
    assert queued.startswith("Sources/vault-kit/sources/laptop/Oxalic acid ") and not synced.left
    assert json_in_process(laptop.root, "search", "varroa")["results"][0]["path"] == queued
    desk.use()
    vk_in_process(desk.root, "memory", "sync", "--git")
    (page,) = (file.read_text(encoding="utf-8") for file in (desk.root / "wiki/sources").iterdir())
    assert "kills varroa mites" in page and queued.rpartition("/")[2].removesuffix(".md") in page
    before = state(desk)
    vk_in_process(desk.root, "memory", "sync", "--git")
    assert state(desk) == before


def test_a_push_without_the_settings_file_says_that_clones_need_it(desk):
    desk.use()
    assert "vault-kit.toml" not in vk_in_process(desk.root, "git", "sync", "--push").stderr
    git(desk.root, "rm", "--cached", "vault-kit.toml")
    git(desk.root, "commit", "--message", "By hand")
    assert "vault-kit.toml is not committed" in vk_in_process(desk.root, "git", "sync", "--push").stderr


def test_the_unattended_run_commits_the_notes_that_it_adds_among_the_persons(tmp_path, home):
    root = write_files(new_vault(tmp_path / "vault", layout="tiered").root, {"knowledge/Mine.md": "mine\n"})
    git(root, "init")
    note = "---\nname: Port\ndescription: The hive database listens on port 5544\n---\nSee the wiki.\n"
    write_files(home, {".claude/projects/-work-hive/memory/port.md": note})
    vk_in_process(root, "memory", "sync", "--git")
    (tracked,) = git(root, "ls-files", "knowledge").splitlines()
    assert "/cc-" in tracked


def test_a_clone_without_a_role_is_told_that_it_publishes(desk, laptop):
    write_files(desk.root, {"Machine/New.md": "x"})
    sync(desk.use(), push=True)
    sync(laptop.use())
    assert "no role" not in vk_in_process(laptop.root, "git", "sync").stderr
    save_settings({"role": None})
    assert "vk init --role contributor" in vk_in_process(laptop.root, "git", "sync").stderr


def test_a_contributor_is_told_what_only_the_publisher_commits(laptop):
    vault = laptop.use()
    files = {"Machine/Page.md": "new", "Human/Note.md": "new", "SESSION-STATE.md": "x"}
    write_files(laptop.root, files)
    lines = vk_in_process(laptop.root, "git", "sync").stdout.splitlines()
    assert lines[:2] == ["Nothing to merge or commit.", "Left for you to commit: Human/Note.md."]
    assert lines[2].startswith("Only the publisher commits Machine/Page.md. ")
    (warning,) = stranded(vault.config, [*files, "Sources/codex/handoffs/laptop/x.md"])
    assert "will not commit Machine/Page.md. " in warning


@pytest.mark.parametrize("step", ["--refresh", "update-ref"])
def test_a_sync_that_was_cut_short_is_made_good_by_the_next(desk, laptop, monkeypatch, step):
    own, run = "Sources/codex/handoffs/laptop/x.md", Repository.run

    def interrupted(self, *words, **options):
        if step in words:
            raise KeyboardInterrupt
        return run(self, *words, **options)

    write_files(desk.root, {"Machine/New.md": "theirs"})
    sync(desk.use(), push=True)
    write_files(laptop.root, {own: "mine", "Human/Other.md": "staged"})
    git(laptop.root, "add", "Human/Other.md")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Repository, "run", interrupted)
        sync(laptop.use())
    write_files(laptop.root, {own: "mine, and more"})
    assert sync(laptop.use(), push=True).pushed
    assert git(laptop.root, "status", "--short") == "M  Human/Other.md\n"
    assert (
        git(laptop.root, "show", f"origin/main:{own}", "origin/main:Machine/New.md") == "mine, and moretheirs"
    )


def test_a_sync_that_a_newer_release_left_unfinished_is_left_alone(laptop):
    record = laptop.root / ".git/vault-kit-sync"
    record.write_text(saved := '{"v": 2, "head": null, "commit": "0", "staged": []}')
    with pytest.raises(VaultError, match="newer"):
        sync(laptop.use())
    assert record.read_text() == saved

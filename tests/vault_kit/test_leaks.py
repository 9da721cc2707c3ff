"""Words are planted in private notes, every command that writes is run, and no word may reach the remote."""

import datetime
import json
import re
import subprocess
import sys

import pytest

from tests.support import vk_in_process as vk
from tests.support import write_files
from tests.vault_kit.agents.logs import claude_chat, ended
from vault_kit.service.queries import links_of, lint_notes
from vault_kit.snapshot.snapshot import Snapshot

MARKER = "zqx"  # opens each planted word
TODAY = datetime.date.today()


@pytest.fixture(autouse=True)
def no_midnight(home, monkeypatch):
    monkeypatch.setenv("VK_TODAY", f"{TODAY}T23:59:59")


def git(folder, *arguments):
    identity = ("-c", "user.name=A", "-c", "user.email=a@example.org")
    done = subprocess.run(
        ["git", *identity, *arguments], cwd=folder, check=True, capture_output=True, text=True
    )
    return done.stdout


def private_notes(folder, word):
    """Each is of a kind that some command copies from."""
    return {
        f"{folder}/{TODAY}.md": f"## Braindump\nI am thinking of leaving Acme since {word}a shouts.\n\n"
        f"I need to call {word}b about the lease.\n",
        f"{folder}/Divorce {word}name.md": "---\ntype: project\nstatus: active\n---\n"
        f"The lawyer {word}c advises moving the savings to a separate account. [[Hive#Will]]\n",
        f"{folder}/Health.md": "---\nmemory_type: semantic\nstage: S4\n---\n"
        f"I prefer that nobody knows that I take {word}d every morning.\n",
        f"{folder}/Syrup {folder[-3:]}.md": f"---\naliases: [{word}e]\ntags: [{word}f]\n---\n"
        f"# Syrup {word}g\n"
        f"Thick syrup for the Hive is made of {word}h and sugar. [[Hive]] [[{word}i]] [[Hive#{word}j]]\n",
        f"{folder}/letter.txt": f"The landlord {word}k has raised the rent of the flat by a third.\n",
    }


def private_tool_notes(word):
    return {
        "memory/topics/personal.md": f"---\ntopic: personal\n---\n- The code is {word}l [2020-01-01:1m]\n"
        f"- My therapist is {word}m in the old town [{TODAY}]\n",
        "memory/2020-01-02.md": f"- Decision: We decided to always hide the {word}n ledger.\n",
        "memory/episodic/Row.md": f"---\nmemory_type: episodic\ncreated: 2020-01-01\n---\nRow {word}o.\n",
        "wiki/concepts/Debts.md": f"---\ntype: concept\n---\n# Debts\nThe Hive owes money to {word}p.\n",
        "wiki/raw/own/scan.md": f"# Scan\nThe scan of the Hive shows {word}q on the left side of it.\n",
        "memory/SEED.md": f"# Seed\n- Remember {word}r\n",
    }


PUBLIC = {
    "Hive.md": "# Hive\nThick syrup for the Hive is two parts sugar. [[Health]] [[Syrup red#Syrup]]\n",
    "Feeding.md": "# Feeding\nMake thick syrup in autumn, when the Hive is light. See [[Nowhere]].\n",
    "Shed.md": "---\ntype: project\nstatus: active\n---\nThe builder Openly advises a slate roof.\n",
}


def published(tmp_path, files, ignored, hidden=(), exclude=()):
    root = tmp_path / "vault"
    root.mkdir()
    vk(root, "init", "--role", "publisher")
    settings = f"exclude = {json.dumps(list(exclude))}\n{(root / 'vault-kit.toml').read_text()}"
    own = {"vault-kit.toml": settings, ".gitignore": "\n".join([*ignored, "SESSION-STATE.md", ""])}
    write_files(
        root, {**PUBLIC, **files, **own, ".obsidian/app.json": json.dumps({"userIgnoreFilters": hidden})}
    )
    git(tmp_path, "init", "--bare", "remote.git")
    git(root, "init", "-b", "main")
    git(root, "remote", "add", "origin", str(tmp_path / "remote.git"))
    git(root, "add", "vault-kit.toml", *PUBLIC)
    git(root, "commit", "-m", "Start")
    return root


def run_everything(root, folders):
    """What the commands said. Some refuse, which is one way not to leak."""
    commands = [
        ("memory", "state", "--decision", "We decided to always paint the shed Stately green."),
        ("memory", "retro"),
        ("memory", "sync"),
        ("memory", "add", "My therapist is someone else in the old town"),
        ("memory", "add", "I prefer that everybody knows what I take every morning"),
        ("capture", "Ask about the lease"),
        ("memory", "learn"),
        ("wiki", "sync"),
        ("wiki", "ingest", "--from-memory"),
        *(("wiki", "ingest", name) for folder in folders for name in (folder, f"{folder}/letter.txt")),
        *(("capture", "--file", root / folder / "letter.txt") for folder in folders),
        *(("agents", "handoff", "codex", "--file", root / folder / "Health.md") for folder in folders),
        *(("move", folder, "Moved/", "--allow", "**") for folder in folders),
        ("ask", "How is thick syrup for the Hive made?", "--save"),
        ("ask", "What does the lawyer advise about the savings?", "--save"),
        ("memory", "recall", "--hit", f"{MARKER}1d {MARKER}2d {MARKER}m"),
        ("memory", "dream"),
        ("wiki", "dream"),
        ("wiki", "index", "--folder", ".", "--limit", "99"),
        ("agents", "profile"),
        ("agents", "context"),
        ("lint", "--fix", "--report", "--all", "--baseline", root / "baseline.json"),
        ("lint", "--report-to", "Lint.md", "--all"),
        ("graph", "export", "--tags", "--unresolved", "--output", root / "graph.json"),
        ("graph", "view", "--output", root / "graph.html"),
    ]
    results = [vk(root, *words, expect=None) for words in commands]
    assert [result.stderr for result in results if "--help" in result.stderr] == []
    typed = {"search": "syrup", "similar": "Hive.md", "backlinks": "Hive.md", "ask": "How is syrup made?"}
    for action, text in {**typed, "lint-vault": ""}.items():
        shown = vk(root, "obsidian", action, stdin=text).stdout.strip()
        (root / shown).with_stem(f"Kept {action}").write_bytes((root / shown).read_bytes())
    return "".join(result.stdout + result.stderr for result in results)


def pushed(root, planted):
    """All that the remote ever got, once `git sync` has run and the person has committed the rest."""
    vk(root, "git", "sync", "--push")
    git(root, "add", "--", ".", *(f":(exclude,literal){path}" for path in planted))
    git(root, "commit", "-m", "The rest")
    git(root, "push", "origin", "main")
    return git(root.parent / "remote.git", "log", "--all", "--patch", "--text")


def leaks(text):
    return re.findall(rf"(?im)^.{{0,150}}{MARKER}\w*", text)


def test_no_word_of_a_private_note_reaches_the_remote(tmp_path):
    folders = {"Daily/ignored": "1", "Daily/hidden": "2", "Daily/excluded": "3"}
    files = {k: v for folder, n in folders.items() for k, v in private_notes(folder, MARKER + n).items()}
    tools = private_tool_notes(MARKER)
    files |= {**tools, "wiki/raw/safe/deed.md": f"The deed names {MARKER}s as the owner.\n"}
    root = published(
        tmp_path, files, ["Daily/ignored/", *tools], ["Daily/hidden/"], ["Daily/excluded", "wiki/raw/safe"]
    )
    said = run_everything(root, folders)
    remote = pushed(root, [path for path in files if "ignored" not in path and path not in tools])
    assert leaks(remote) == []
    assert "Openly" in git(root, "grep", "Openly", "origin/main", "--", "wiki")
    assert "Stately" in remote
    assert f"left out as ignored by git: Daily/ignored/{TODAY}.md" in said
    assert all(leaks((root / path).read_text()) == leaks(text) for path, text in files.items())


def test_a_memory_that_git_ignores_learns_from_ignored_notes_and_tells_no_other_page(tmp_path):
    files = private_notes("Daily", MARKER + "1")
    root = published(tmp_path, files, ["Daily/", "memory/", "Machine/"])
    run_everything(root, [])
    assert leaks(pushed(root, [])) == []
    assert f"{MARKER}1b" in (root / "Machine/Actions.md").read_text()
    assert f"{MARKER}1d" in (root / "memory/INDEX.md").read_text()


def test_a_folder_that_git_still_tracks_is_no_private_place(tmp_path):
    root = published(tmp_path, private_notes("Daily", MARKER), ["Daily/", "wiki/"])
    git(root, "add", "--force", "wiki")
    vk(root, "wiki", "sync")
    assert leaks("\n".join(path.read_text() for path in (root / "wiki").rglob("*.md"))) == []


def test_a_note_that_becomes_private_while_its_pack_waits_is_not_compiled(tmp_path):
    root = published(tmp_path, private_notes("Daily", MARKER), [])
    vk(root, "memory", "retro", "--reviewer", "agent", expect=3)
    (root / ".gitignore").write_text("Daily/\n")
    assert "left out as ignored by git" in vk(root, "review", "apply", "--reviewer", "rules").stdout
    assert leaks(pushed(root, [])) == []


def test_ignored_conversations_and_rule_files_stay_off_the_remote(tmp_path, home):
    root = published(
        tmp_path, {"Own/rules.md": f"- I prefer {MARKER}a in every reply\n"}, ["Sources/", "Own/"]
    )
    (home / ".claude").mkdir()
    (home / ".claude/CLAUDE.md").symlink_to(root / "Own/rules.md")
    turns = f"We decided to always keep the queue in {MARKER}b.", "Noted."
    ended(Snapshot(root), "claude", claude_chat(home, "s1", *turns))
    said = vk(root, "memory", "sync")
    assert "Sources/claude" in said.stdout and "Own/rules.md" in said.stderr
    assert leaks(next((root / "Sources").rglob("*digest*")).read_text())
    assert leaks(pushed(root, [])) == []


def test_a_private_topic_is_still_kept_up(tmp_path):
    topic = "memory/topics/personal.md"
    root = published(tmp_path, {topic: "---\ntopic: personal\n---\n"}, [topic])
    for port, action in ((5433, "Added"), (5433, "Skipped"), (5434, "Superseded")):
        fact = f"The {MARKER} database listens on port {port}"
        assert vk(root, "memory", "add", fact, "--topic", "personal").stdout.startswith(f"{action}: {topic}")
    vk(root, "memory", "dream")
    assert leaks(pushed(root, [])) == []


def test_a_model_on_another_machine_is_sent_no_private_note(tmp_path, home):
    root = published(tmp_path, private_notes("Daily", MARKER), ["Daily/", "memory/", "Machine/", "wiki/"])
    heard = tmp_path / "heard.txt"
    command = [sys.executable, "-c", f"import sys; open({str(heard)!r}, 'a').write(sys.stdin.read())"]
    with open(home / "vk-config/config.toml", "a") as settings:
        settings.write(f"\n[reviewer]\ncommand = {json.dumps(command)}\n")
    for words in (("memory", "retro"), ("wiki", "sync")):
        assert "--reviewer rules" in vk(root, *words, expect=3).stdout
    assert f"{MARKER}c" in vk(root, "ask", "What does the lawyer advise about the savings?").stdout
    vk(root, "ask", "What does the builder advise for the roof?")
    assert "Openly" in heard.read_text()
    assert leaks(heard.read_text()) == []


@pytest.mark.parametrize("way", ["ignored", "hidden", "exclude"])
def test_a_move_that_would_expose_a_note_is_refused(tmp_path, way):
    root = published(
        tmp_path, {"Own/a.md": "a"}, **{"ignored": [], way: ["/Own/" if way == "ignored" else "Own/"]}
    )
    for old, new, named in (("Own", "Old/", "add Old/Own to"), ("Own/a.md", "./b.md", "b.md to")):
        assert (
            named
            in vk(root, "move", old, root / new if "." in new else new, "--allow", "**", expect=2).stderr
        )
    vk(root, "move", "Own/a.md", "Own/Deeper/b.md", "--allow", "**")
    assert (root / "Own/Deeper/b.md").exists()


def test_a_folder_moves_when_its_rules_move_with_it(tmp_path):
    root = published(tmp_path, {"Own/.gitignore": "a.md", "Own/a.md": "a", "Own/b.key": "b"}, ["*.key"])
    vk(root, "move", "Own", "Old/", "--allow", "**")
    assert git(root, "check-ignore", "Old/Own/a.md", "Old/Own/b.key").count("\n") == 2


def test_excluded_notes_are_link_targets_by_name_alone(make_vault):
    home = "See my [[Diary]], [[Budget#2024]] and ![[scan.png]].\n"
    files = {
        "Private/Diary.md": f"{MARKER} [[Nowhere]]",
        "Private/Budget.md": MARKER,
        "a/scan.png": "",
        "Draft.md": "",
    }
    files |= {"Anne Frank.md": "---\naliases: [Diary]\n---\nA review.\n", "Home.md": home}
    root = make_vault({**files, "vault-kit.toml": 'exclude = ["Private", "**/*.png"]'})
    said = vk(root, "lint", "--fix", "--allow", "**", "--all").stdout
    assert "broken" not in said
    assert (root / "Home.md").read_text() == home
    served = Snapshot(str(root), confined=True)
    served.refresh()
    assert lint_notes(served, select=["broken-link"]) == []
    assert [link.target for link in links_of(served, "Home.md").outgoing] == [None] * 3
    assert "[[Diary]] -> Private/Diary.md" in vk(root, "links", "Home").stdout
    assert "Home.md" in vk(root, "links", "Diary").stdout
    assert "[[Diary]]" not in vk(root, "graph", "export", "--unresolved").stdout
    assert "never read" in vk(root, "show", "Diary", expect=2).stderr
    moved = vk(root, "move", "Draft", "Budget", "--allow", "**", "--dry-run")
    assert "[[Private/Budget#2024]]" in moved.stdout
    assert leaks(moved.stdout + said) == []
    vk(root, "move", "Diary", "Journal", "--allow", "**")
    assert "[[Journal]]" in (root / "Home.md").read_text()


def test_searches_and_hooks_wait_neither_for_git_nor_for_excluded_folders(tmp_path, monkeypatch):
    root = published(tmp_path, {"Own/a.md": "a", "Safe/b.md": "b"}, ["Own/"], exclude=["Safe"])
    vk(root, "memory", "add", "The heron queue listens on port 5433", "--source", "Hive")
    vk(root, "index")
    asked = []
    monkeypatch.setattr("vault_kit.snapshot.gitignore.Gitignore.__init__", lambda *_: asked.append("git"))
    monkeypatch.setattr("indexer.files.scanner.unread_files", lambda *_: asked.append("exclude"))
    monkeypatch.setattr("vault_kit.hooks.background.start_vk", lambda *_, **__: None)
    assert "Hive" in vk(root, "search", "syrup").stdout
    call = json.dumps({"session_id": "s", "cwd": str(tmp_path), "prompt": "Remember the heron queue port?"})
    for event in ("SessionStart", "UserPromptSubmit"):
        assert "5433" in vk(root, "hook", event, "--agent", "claude", stdin=call).stdout
    assert asked == []

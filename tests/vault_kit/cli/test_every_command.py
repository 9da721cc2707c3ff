"""What the command line promises everywhere, tried on each command of the tree."""

import json
import re
import shlex
import shutil
import subprocess
import sys

import click
import pytest

from tests.support import snapshot, stand_in, vk_in_process, write_files
from vault_kit.cli import SECTIONS
from vault_kit.cli._reference import every_command

COMMANDS = every_command()
FILES = {
    "vault-kit.toml": 'layout = "default"\n',
    "Hive.md": "# Hive\n\nThe hive holds ten frames. [[Queen]] [[gone]] #bees\n",
    "Queen.md": "The queen lays eggs in the hive.\n- [ ] Mark her\n",
    "wiki/concepts/Old.md": "---\ntype: concept\n---\nWax is yellow.\n",
    "wiki/concepts/New.md": "---\ntype: concept\n---\nWax is white.\n",
}
# Any other command gets a note for each argument that it requires. A text in braces may also come from stdin.
ARGUMENTS = {
    "agents handoff": "codex {The parser is done}",
    "ask": "{How many frames does the hive hold?}",
    "capture": "{Order frames}",
    "daily": "{Fed the bees}",
    "edit append": "Hive {More}",
    "edit prepend": "Hive {More}",
    "edit replace": "Hive ten {nine}",
    "edit section": "Hive#Hive {More}",
    "edit set": "Hive frames {10}",
    "edit task": "Queen:2",
    "edit unset": "Old type",
    "graph path": "Hive Queen",
    "graph export": "--output graph.json",
    "links": "{Hive}",
    "memory add": "{The club meets on Mondays}",
    "memory diagnose": "{The club meets on Mondays}",
    "memory learn": "{Moved the queue to SQLite}",
    "memory recall": "{queue}",
    "memory state": "--task Feed",
    "merge": "Queen Hive",
    "move": "Queen Mother",
    "new": "concept {Propolis}",
    "obsidian": "refresh",
    "rename heading": "'Hive#Hive' Box",
    "rename property": "type kind",
    "rename tag": "bees apis",
    "review apply": "--reviewer rules",
    "review drop": "--all",
    "search": "{eggs}",
    "send calendar": "{Fair} --start 2026-06-05",
    "send todoist": "{Order frames}",
    "setup schedule": "" if sys.platform == "win32" else "--scheduler cron",
    "show": "{Hive}",
    "similar": "{Hive}",
    "wiki ingest": "Hive",
    "wiki log": "decision Frames",
    "wiki supersede": "Old New",
}
SERVERS = {"hook", "mcp", "obsidian", "serve"}  # they speak another program's protocol
OWN_FORMATS = {"graph export", "review prepare"}
REPORTING = [name for name in COMMANDS if name not in SERVERS]


def options_of(name):
    return {o.opts[0]: o for o in COMMANDS[name].params if isinstance(o, click.Option)}


def words_of(name, text=r"'\1'"):
    needed = ["Hive" for argument in COMMANDS[name].params if argument.required]
    arguments = shlex.split(re.sub(r"\{(.*)\}", text, ARGUMENTS.get(name, " ".join(needed))))
    return [*name.split(), *arguments, *["--dry-run"] * ("--dry-run" in options_of(name))]


@pytest.fixture
def root(make_vault, home, monkeypatch):
    stand_in(home, "crontab", "exit 0")
    if sys.platform != "win32":
        (home / "bin/git").symlink_to(shutil.which("git"))
        monkeypatch.setenv("PATH", str(home / "bin"))
    write_files(home, {".claude/settings.json": "{}"})
    return make_vault(FILES)


def test_the_help_fits_one_screen_and_names_every_command(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    lines = vk_in_process(None, "--help").stdout.splitlines()
    assert len(lines) <= 24 and max(map(len, lines)) <= 80
    listed = {name for names in SECTIONS.values() for name in names}
    assert {name.split()[0] for name, command in COMMANDS.items() if not command.hidden} == listed


@pytest.mark.parametrize("name", COMMANDS)
def test_help_and_shared_options(name):
    command, options = COMMANDS[name], options_of(name)
    assert command.help and any(f"vk {name}" in example for example in command.examples)
    assert {"--vault", "--today", "--quiet"} <= set(options)
    assert ("--dry-run" in options) == ("--allow" in options)
    assert ({"--format", "--json"} <= set(options)) == (name not in SERVERS)
    for flag, option in options.items():
        names, text = option.get_help_record(click.Context(command)) or ("", "hidden")
        assert (option.help or option.hidden) and "Default:" not in text, flag
        assert not re.search(r"INTEGER|\d", names.replace("p1..p4", "")), flag
        assert len([name for name in option.opts if name.startswith("--")]) == 1, flag


@pytest.mark.parametrize(
    ("flag", "spelled"),
    [
        ("--limit", "-n, --limit N"),
        ("--yes", "-y, --yes"),
        ("--output", "-o, --output FILE"),
        ("--file", "--file FILE"),
        ("--since", "--since DAY"),
        ("--agent", "--agent NAME"),
        ("--budget", "--budget TOKENS"),
        ("--folder", "--folder FOLDER"),
    ],
)
def test_an_option_is_spelled_alike_everywhere(flag, spelled):
    found = {name: options_of(name)[flag] for name in COMMANDS if flag in options_of(name)}
    shown = {name: o.get_help_record(click.Context(COMMANDS[name]))[0] for name, o in found.items()}
    assert shown == dict.fromkeys(found, spelled)


@pytest.mark.parametrize("name", REPORTING)
def test_formats_quiet_and_dry_run(name, root, home, monkeypatch):
    """So a command that writes must take --dry-run. Nor is stdin read, which `vk_in_process` refuses."""
    if name == "undo":
        vk_in_process(root, "capture", "Order frames")
    if name == "git sync":
        if not shutil.which("git"):
            pytest.skip("needs git")
        subprocess.run(["git", "init", "-q", root], check=True)
    before, words = (snapshot(root), snapshot(home / ".claude")), words_of(name)
    monkeypatch.setenv("NO_COLOR", "1")
    done = vk_in_process(None, *words, "--vault", root, "--json", expect=None)
    assert done.returncode in (0, 1), done.stderr
    assert name in OWN_FORMATS or isinstance(json.loads(done.stdout), dict)
    for format in ("text", "markdown") if name not in OWN_FORMATS else ():
        quiet = vk_in_process(
            root, "--quiet", *words, "--format", format, expect=done.returncode, terminal=True
        )
        assert quiet.stderr == "" and "\x1b" not in quiet.stdout
    assert (snapshot(root), snapshot(home / ".claude")) == before
    assert name == "undo" or not (root / ".vault-kit").exists()


@pytest.mark.parametrize("name", [name for name, arguments in ARGUMENTS.items() if "{" in arguments])
def test_a_dash_is_stdin(name, root):
    text = re.search(r"\{(.*)\}", ARGUMENTS[name])[1]
    given = vk_in_process(root, *words_of(name), expect=None)
    piped = vk_in_process(root, *words_of(name, "-"), stdin=f"{text}\n", expect=given.returncode)
    assert re.sub(r"[\da-f]+", "", piped.stdout) == re.sub(
        r"[\da-f]+", "", given.stdout
    )  # but for times and ids


@pytest.mark.parametrize(
    "name", [name for name in COMMANDS if name not in ("hook", "init", "undo", "history")]
)
def test_a_failure_is_one_message_and_exit_2(name, root):
    for options in (["--vault", root / "none"], ["--vault", root, "--today", "soon"]):
        done = vk_in_process(None, *words_of(name), *options, expect=2)
        assert done.stdout == "" and re.fullmatch(r"vk: .*(none|soon).*\n", done.stderr)


def test_text_may_start_with_a_dash_but_a_wrong_option_is_refused(root):
    assert "buy frames" in vk_in_process(root, "capture", "- buy frames", "--dry-run").stdout
    assert "-x" in vk_in_process(root, "capture", "-x", "frames", expect=2).stderr


def test_colour_is_for_a_terminal(root):
    assert "\x1b[" in vk_in_process(root, "search", "eggs", terminal=True).stdout
    assert "\x1b" not in vk_in_process(root, "search", "eggs").stdout


@pytest.mark.parametrize(
    ("line", "fields", "listed", "of_each"),
    [
        ("search eggs", "query total", "results", "path title heading line score snippet zone uri"),
        ("show Hive", "path title properties tags aliases text", "headings", "level text line"),
        ("links Hive", "path", "outgoing", "raw target subpath line kind"),
        ("links Queen", "path", "backlinks", "path line context"),
        ("lint", "counts", "findings", "rule severity path line column message related fixable"),
        ("graph rank", "", "notes", "path inbound"),
        ("graph export", "nodes", "edges", "source target weight"),
        ("ask queen lays eggs", "question found answer", "citations", "path heading line quote zone"),
    ],
)
def test_the_fields_that_scripts_rely_on(root, line, fields, listed, of_each):
    data = json.loads(vk_in_process(root, *line.split(), "--json", expect=None).stdout)
    assert set(fields.split()) <= set(data) and set(of_each.split()) <= set(data[listed][0])

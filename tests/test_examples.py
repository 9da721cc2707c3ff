"""The examples in the README, the manual and every command's help, on copies of the sample vault."""

import re
import shlex
import shutil
import subprocess
import sys
from itertools import groupby

import click
import pytest

from tests.examples import PASTED, Example, Reader, examples_in, resolve
from tests.support import PAGES, REPOSITORY, SAMPLE, stand_in, vk_in_process, write_files
from vault_kit import cli
from vault_kit.cli._reference import every_command

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the examples are for a POSIX shell")

# What works with no set-up is tried without it. The rest is tried after `vk init`.
NO_LAYOUT = {
    *("README.md", "notes.md", "search.md", "graph.md", "lint.md", "contradictions.md", "changes.md"),
    *("first-hour.md", "reliability.md", "obsidian.md", "web.md", "configuration.md", "devices.md"),
    *("search", "show", "similar", "tags", "links", "graph", "move", "lint", "status", "index", "init"),
}
_REPOSITORY = "git init && git add . && git commit -m Start && git remote add origin URL"
# What a command's examples take to have happened before.
BEFORE = {
    "git sync": [_REPOSITORY],
    "memory sync": [_REPOSITORY],
    "review apply": ["vk wiki ingest notes.md --reviewer agent"],
    "review prepare": ["vk wiki ingest meeting.txt --reviewer agent"],
    "undo": ["vk capture Order frames"],
}
PDF = (
    b"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
    b"2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
    b"3 0 obj<</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1"
    b"/BaseFont/Helvetica>>>>>>>>endobj\n4 0 obj<</Length 73>>stream\n"
    b"BT /F 12 Tf 20 700 Td (Wax is the material that combs are made of.) Tj ET\nendstream endobj\n"
    b"trailer<</Root 1 0 R>>\nstartxref\n0\n%%EOF\n"
)
NAMED_FILES = {
    "paper.pdf": PDF,
    "notes.md": "Propolis is a resin that bees collect from buds. They seal gaps with it.\n",
    "meeting.txt": f"We decided to buy a second extractor.\n\n{PASTED}",
    "Clippings/Pollen.md": "Pollen is the colony's only source of protein.\n",
}
HELP = {
    name: [
        Example(line) for words, command in commands for line in (*BEFORE.get(words, ()), *command.examples)
    ]
    for name, commands in groupby(every_command().items(), lambda named: named[0].split()[0])
}
# commands.md has the examples of the help.
MANUAL = {page.name: examples_in(page.read_text("utf-8")) for page in PAGES if page.name != "commands.md"}
EXAMPLES = {name: found for name, found in (MANUAL | HELP).items() if any("vk " in e.line for e in found)}


@pytest.mark.parametrize("name", EXAMPLES)
def test_examples_run(name, tmp_path, home, monkeypatch):
    examples = EXAMPLES[name]
    vault = shutil.copytree(SAMPLE, tmp_path / "sample_vault")
    text = "\n".join(example.line for example in examples)
    write_files(vault, {path: data for path, data in NAMED_FILES.items() if path.partition("/")[0] in text})
    write_files(home, {".claude/settings.json": "{}", ".codex/config.toml": ""})
    write_files(
        home, {".gitconfig": "[user]\nname = A\nemail = a@example.org\n[init]\ndefaultBranch = main\n"}
    )
    stand_in(home, "crontab", '[ "$1" = -l ] || /bin/cat > /dev/null')
    (home / "bin/git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(home / "bin"))  # so no example reaches the machine's own timers or agents
    subprocess.run(["git", "init", "-q", "--bare", home / "remote.git"], check=True)
    reader, failures = Reader(vault, home), []
    for example in [Example("vk init")] * (name not in NO_LAYOUT) + examples:
        try:
            reader.follow(example)
        except (AssertionError, click.UsageError) as error:
            failures.append(f"$ {example.line}\n{str(error)[:600]}")
    assert not failures, "\n".join(failures)


def test_commands_that_are_only_mentioned_exist_with_their_options():
    """In the manual's prose, and in messages and templates."""
    sources = [file for kind in ("py", "j2") for file in REPOSITORY.glob(f"[gilv]*/**/*.{kind}")]
    wrong = []
    for file in (*PAGES, *sources):
        for mention in re.findall(r"`vk ([a-z][^`\n]*)`", file.read_text("utf-8")):
            try:
                command, rest = resolve(mention.split())
            except click.UsageError:
                wrong.append((file.name, mention))
                continue
            known = {
                "--help",
                *(name for option in command.params for name in (*option.opts, *option.secondary_opts)),
            }
            if (
                not isinstance(command, click.Group)
                and set(re.findall(r"--[a-z][a-z-]*", " ".join(rest))) - known
            ):
                wrong.append((file.name, mention))
    assert wrong == []


def test_the_api_examples_run(tmp_path, monkeypatch, capsys):
    shutil.copytree(SAMPLE, tmp_path / "sample_vault")
    monkeypatch.chdir(tmp_path)
    exec("".join(re.findall(r"(?s)```python\n(.*?)```", (REPOSITORY / "docs/api.md").read_text("utf-8"))), {})
    assert "Guides/Swarm control.md" in capsys.readouterr().out


def test_the_example_of_a_new_command_works(tmp_path, monkeypatch):
    source = re.search(r"(?s)```python\n(.*?)```", (REPOSITORY / "docs/architecture.md").read_text("utf-8"))[
        1
    ]
    monkeypatch.setattr(cli, "__path__", [str(write_files(tmp_path, {"outline.py": source})), *cli.__path__])
    assert "Treatment\n" in vk_in_process(SAMPLE, "outline", "-", stdin="Varroa").stdout
    assert '"Treatment"' in vk_in_process(SAMPLE, "outline", "Varroa", "--json").stdout


def test_the_demo_runs(monkeypatch):
    monkeypatch.chdir(REPOSITORY)
    lines = re.findall(r"\$\(BIN\)/vk (.*)", (REPOSITORY / "Makefile").read_text())
    assert [bool(vk_in_process(None, *shlex.split(line)).stdout) for line in lines] == [True] * 3

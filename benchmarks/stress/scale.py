"""Every command on the hub and on ten times the hub. CPU time and peak memory may grow thirteenfold.

The steps run in order, as a week's work would: a costly cache is paid for by the step that is named after it.
"""

import json
import shlex
import shutil
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click

from benchmarks.large_vault import multiply
from benchmarks.stress._lab import Lab, Run
from vault_kit import cli
from vault_kit.system.installation import vk_arguments

COPIES = 10
SLACK = 1.3
NOTE = "'Zettelkasten c0'"
CLIENT = [sys.executable, str(Path(__file__).with_name("_scale_client.py"))]
SOURCE = "# Heron\n\nHeron is a database for sensor readings. Heron listens on port 5432.\n"


class Step(NamedTuple):
    line: str  # what follows `vk`
    stdin: str = ""
    title: str = ""  # where the line does not tell it from another step
    misses: str = ""  # why it is known to grow faster; it fails only at twice the goal


def hook(event: str, *flags: str, **payload: object) -> Step:
    stdin = json.dumps({"cwd": "/code/heron", "session_id": "s", **payload})
    return Step(" ".join(["hook", event, "--agent claude", *flags]), stdin)


STEPS = [
    Step("index", title="index, cold"),
    Step("init --layout default --reviewer rules --role publisher --yes"),
    Step("index"),
    Step("status"),
    Step("search sync notes between devices"),
    Step("search 'tag:seedling [publish:true] line:(dataview table) OR /kan+ban/'"),
    Step("search synchronsie"),
    Step("search --batch", "dataview\ndark theme\nhow do I make flashcards\n"),
    Step(f"show {NOTE}"),
    Step("show 'Zetelkasten'"),
    Step(f"similar {NOTE}"),
    Step("tags"),
    Step("query 'TABLE file.folder, aliases WHERE publish SORT file.name LIMIT 50'"),
    Step("tasks --all"),
    Step("properties"),
    Step(f"links {NOTE} --mentions"),
    Step("graph rank --by pagerank"),
    Step("graph stats"),
    Step(f"graph path {NOTE} 'Markdown c0'"),
    Step("graph view"),
    *(Step(f"graph export --format {name}") for name in ("json", "graphml", "gexf", "dot", "csv", "mermaid")),
    Step("graph export --format nodes-csv --query plugin"),
    Step(f"graph export --format canvas --around {NOTE}"),
    Step("lint --ignore contradictions", title="lint, first, without contradictions"),
    Step("lint --select contradiction", title="lint, first, contradictions alone"),
    Step("lint"),
    # The copies contradict each other, and a list that sure findings fill is never ranked.
    Step("lint --select possible-contradiction --limit 5000", misses="only 10,000 notes are kept parsed"),
    Step("contradictions --reviewer agent --dry-run"),
    Step("lint --fix --allow '**'", misses="more notes are fixed, and each is compared with a larger vault"),
    Step("lint --report --format sarif"),
    Step(f"move {NOTE} 'Slip box' --allow '**'"),
    Step("history"),
    Step("undo"),
    Step("rename tag seedling sprout --allow '**'"),
    Step("rename property publish shared --dry-run"),
    Step("rename heading 'Zettelkasten c0#Zettelkasten' 'Slip box' --dry-run"),
    Step(f"merge {NOTE} 'Markdown c0' --dry-run"),
    Step(f"trash {NOTE} --dry-run"),
    Step(f"edit append {NOTE} More --dry-run"),
    Step(f"edit prepend {NOTE} More --dry-run"),
    Step("edit section 'Zettelkasten c0#Zettelkasten' More --dry-run"),
    Step(f"edit replace {NOTE} note page --all --dry-run"),
    Step("edit set --where zettelkasten checked true --dry-run"),
    Step("edit unset --where zettelkasten publish --dry-run"),
    Step("edit link --dry-run"),
    Step("review drop --all"),
    Step("daily '- [ ] Feed the bees'"),
    Step(f"edit task {time.strftime('%Y-%m-%d')}:1 --dry-run"),
    Step("new concept 'Swarm control'"),
    Step("new concept 'Swarm prevention'"),
    Step("wiki supersede 'Swarm control' 'Swarm prevention'"),
    Step("wiki ingest ../heron.md --no-input"),
    Step("wiki ingest ../egret.md --no-input --reviewer agent"),
    Step("review list"),
    Step("review prepare"),
    Step("review apply --reviewer rules"),
    Step("ask 'Which port does Heron listen on?'"),
    Step("ask 'How do I sync notes between devices?'"),
    Step("wiki index"),
    Step("wiki index --folder . --dry-run"),
    Step("wiki log"),
    Step("wiki sync"),
    Step("wiki dream"),
    Step("capture 'Try uv for the release build'"),
    Step("memory add 'The staging database listens on port 5433' --project heron"),
    Step("memory state --project heron --task 'Move the queue' --decision 'Keep WAL on'"),
    Step("memory brief --project heron"),
    Step("memory recall 'staging database'"),
    Step("memory learn 'Moved the queue to SQLite.' --dead-end 'Redis needs a server'"),
    Step("memory diagnose 'All tests passed'"),
    Step("agents scan --all"),
    Step("agents handoff codex 'The parser is done.'"),
    Step("memory sync"),
    Step("memory retro"),
    Step("memory audit"),
    Step("memory dream"),
    Step("memory forget 'staging database' --yes"),
    Step("agents profile"),
    Step("agents context"),
    Step("agents skills"),
    hook("start"),
    hook("prompt", prompt="remember the plugin that syncs tasks?"),
    hook("before-tool", tool_name="Bash", tool_input={"command": "sed -i s/a/b/ README.md"}),
    hook("end", "--background"),
    Step("git sync"),
    Step("obsidian search", "dataview"),
    Step("setup obsidian --dry-run"),
    Step("setup agents claude --dry-run"),
    Step("setup schedule --scheduler launchd --dry-run"),
    Step("send notion --dry-run"),
    Step(f"send todoist --note {NOTE} --dry-run"),
    Step("send calendar Inspection --start '2030-05-02 10:00' --dry-run"),
    Step("mcp"),
    Step("serve --port 0"),
]


def commands(group: click.Group = cli.command, above: str = "") -> Iterator[str]:
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield from (
            commands(command, f"{above}{name} ") if isinstance(command, click.Group) else [above + name]
        )


def prepare(lab: Lab, hub: Path, copies: int) -> Path:
    """A vault under git, with two sources and a home folder that holds an agent's logs beside it."""
    folder = lab.work / f"times-{copies}"
    vault = multiply(hub, folder / "vault", copies)
    (folder / "heron.md").write_text(SOURCE)
    (folder / "egret.md").write_text(SOURCE.replace("Heron", "Egret"))
    logs = lab.unpack("transcripts") / "claude"
    shutil.copytree(logs, folder / "home/.claude/projects/heron")
    (folder / "home/.gitconfig").write_text("[user]\nname = vk\nemail = vk@example.org\n[gc]\nauto = 0\n")
    for words in (["init"], ["add", "."], ["commit", "-qm", "Notes"]):
        lab.run(["git", "-C", vault, *words], env={"HOME": str(folder / "home")})
    return vault


def measure(lab: Lab, vault: Path, step: Step) -> Run:
    words = [str(vault / word) if word.startswith("../") else word for word in shlex.split(step.line)]
    client = [*CLIENT, words[0]] if words[0] in ("mcp", "serve") else []
    command = [*client, *vk_arguments(), "--vault", vault, *words]
    done = lab.run(command, stdin=step.stdin, env={"HOME": str(vault.parent / "home")}, timeout=3600)
    refused = done.code == 2 and "there is no note" not in done.err
    lab.check(not done.crashed and not refused, f"vk {step.line}: exit {done.code}: {done.err[-500:]}")
    return done


def compare(lab: Lab, small: Path, large: Path, copies: int, steps: Sequence[Step]) -> None:
    print(f"{'':60}{'CPU seconds':>22}{'peak MB':>20}")
    for step in steps:
        one, many = measure(lab, small, step), measure(lab, large, step)
        time, memory = many.cpu / one.cpu, many.peak_mb / one.peak_mb
        print(
            f"{(step.title or step.line)[:58]:60}{one.cpu:7.2f}{many.cpu:8.2f}{time:6.1f}x"
            f"{one.peak_mb:7.0f}{many.peak_mb:6.0f}{memory:6.1f}x",
            flush=True,
        )
        growth = max(time, memory) / (SLACK * copies)
        if growth > 1 and step.misses:
            print(f"  misses the goal: {step.misses}")
        lab.check(growth <= (2 if step.misses else 1), f"vk {step.line} grows faster than the vault")


def run(lab: Lab) -> None:
    for name in commands():
        lab.check(any(f"{step.line} ".startswith(f"{name} ") for step in STEPS), f"no step runs vk {name}")
    hub, copies = lab.vault("hub"), max(lab.rounds(COPIES), 2)
    compare(lab, prepare(lab, hub, 1), prepare(lab, hub, copies), copies, STEPS)

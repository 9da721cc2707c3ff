"""Runs of one mark, at n and at 10n characters, through all that reads text: CPU time must keep step."""

import gc
import json
import shutil
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import NamedTuple

from benchmarks.stress._lab import Lab
from benchmarks.stress.fuzz_links import PlainLinker
from indexer.edit.edits import AddToList, SetBlock, SetProperty, apply_edits
from indexer.edit.links import LinkEditor
from indexer.errors import VaultError
from indexer.markdown.html import render
from indexer.markdown.parser import parse_note
from indexer.markdown.plain import plain_text
from indexer.markdown.tokens import tokens_of
from indexer.search.syntax import parse as parse_query
from vault_kit import Vault
from vault_kit.agents.archive.scan import scan
from vault_kit.agents.known import agent_named
from vault_kit.changes.changeset import Changeset
from vault_kit.changes.redaction import redact
from vault_kit.memory.captures.capture import capture

RUNS = [
    "---\n\n", "- a\n  - b\n", "- a\n  2. b\n", "> a\n\nb\n\n",
    *"[]()`\"'“>*_~=$<|#\\-!^:/{&@., \t\na1书", "%%", "[[", "]]", "[[a", "[[a]]", "![", "[a](", "[a]", "[^",
    "[a](b)", "` ", "`a``", "```\n", "> ", ">\n", "> a\nb\n", "- ", "- a\n", "* ", "*a ", "**a", "_a ",
    "==a ", "$a ", "$$\n", "%% a\n", "<a ", '<a b="', "<!--", "<!-- a\n", "|a", "|a\n|-\n", "#a ", "# a\n",
    "&a", "a.", "a-", "a: ", "a=", "1,", "1.", "1 ", "http://", "a@", "a\n", "A is 1. ", "key=",
    "-----BEGIN ", "\u0301",
    "[a](aaaaaaaaaaaaaaaa", "<system-reminder>", "<a_b>", "x (untrusted):\n```\n", "![[a]]",
    "> [!a]\n\n", "'\"", "/[",
    # § counts up, so that each differs from the others.
    "[[a§]] ", "#t§ ", "# h§\n", "k§: v\n", "[^§] ", "[^§]: a\n", "a ^b§\n\n", "w§ ", "- [ ] §\n",
    "A is §. ", "§,",
]  # fmt: skip
MOST_GROWTH = 25  # linear is 10, and quadratic 100
NOISE = 0.05  # seconds; a quicker run proves nothing
PATIENCE = 20


class Stage(NamedTuple):
    name: str
    size: int  # the larger one
    read: Callable[[str], object]


def edit_properties(text: str) -> None:
    values = (text, json.dumps(text), f"[{text}]", json.dumps(f"[a]({text}"))
    for source in (text, *(f"tags: {value}\nrelated: {value}" for value in values)):
        with suppress(VaultError):
            note = f"---\n{source}\n---\n".replace("\n", "\r\n")
            LinkEditor("a.md", note).all()
            apply_edits(note, [AddToList("tags", "a"), SetProperty("related", [text])])


def edit_body(text: str) -> None:
    text = f"[[a]] [[a{text}b]] [t](a{text}b) [[a]]"
    edits = [*LinkEditor("a.md", text).retarget(lambda link: "b"), SetBlock("index", text)]
    apply_edits(text.replace("\n", "\r\n"), edits)


class Commands:
    """The stages that need a vault. Each input gets a new one, so that no cache answers for it."""

    def __init__(self, lab: Lab) -> None:
        self._lab, self._numbers = lab, count()
        self._sample = Vault(lab.vault())
        self._sample.refresh()

    def _vault(self, note: str = "") -> Vault:
        for old in self._lab.work.glob("vault-*"):
            shutil.rmtree(old)
        root = self._lab.work / f"vault-{next(self._numbers)}"
        _write(root / "vault-kit.toml", 'layout = "default"\n')
        _write(root / "Note.md", note)
        return Vault(root)

    def search(self, text: str) -> None:
        self._sample.search(f"hive {text}", refresh=False)

    def lint(self, text: str) -> None:
        with self._vault(f"# Hive {text[:200]}\n\nThe hive is 5 {text} kg.\n") as vault:
            vault.lint()
            vault.lint(select=["possible-contradiction"])
            vault.search("hive kg")

    def capture(self, text: str) -> None:
        changes = Changeset(self._capturing.root, "capture")
        capture(self._capturing.snapshot, changes, f"a {text} b")

    def archive(self, text: str) -> None:
        said = [{"role": role, "content": f"a {text} b"} for role in ("user", "assistant")]
        logs = {
            ".claude/projects/p/s.jsonl": [{"type": m["role"], "message": m} for m in said],
            ".codex/sessions/s.jsonl": [{"type": "message", **m} for m in said],
            ".gemini/tmp/p/chats/s.jsonl": [{"type": "user", **said[0]}],
            ".openclaw/agents/main/sessions/s.jsonl": [{"type": "message", "message": m} for m in said],
            ".hermes/sessions/session_s.json": [said],
        }
        for path, records in logs.items():
            _write(self._lab.home / path, "".join(json.dumps(record) + "\n" for record in records))
        with self._vault() as vault:
            found = scan(
                vault.snapshot, map(agent_named, ("claude", "codex", "gemini", "openclaw", "hermes"))
            )
        assert len(found.conversations) == len(logs)

    @cached_property
    def _capturing(self) -> Vault:
        _write(self._lab.work / "capturing/vault-kit.toml", 'layout = "default"\n')
        return Vault(self._lab.work / "capturing")


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def stages(lab: Lab) -> list[Stage]:
    commands = Commands(lab)
    return [
        Stage("parsing", 100_000, lambda text: parse_note("a.md", text)),
        Stage("parsing a paragraph", 100_000, lambda text: parse_note("a.md", f"a [[a]] {text} b")),
        Stage("plain text", 100_000, lambda text: plain_text(f"a {text} b")),
        Stage("property edits", 30_000, edit_properties),
        Stage("link and block edits", 50_000, edit_body),
        Stage("rendering", 50_000, lambda text: render(f"a {text} b", PlainLinker())),
        Stage("tokens for sending", 30_000, tokens_of),
        Stage("query parsing", 90_000, lambda text: parse_query(f"a: {text}")),
        Stage("searching", 90_000, commands.search),
        Stage("indexing and lint", 19_000, commands.lint),
        Stage("redaction", 200_000, lambda text: redact(f"password = {text} token")),
        Stage("capture", 19_000, commands.capture),
        Stage("transcripts", 50_000, commands.archive),
    ]


class _TooSlow(BaseException):
    pass


def _give_up(*_: object) -> None:
    raise _TooSlow


def cpu_seconds(stage: Stage, run: str, size: int) -> float:
    """A refusal in words counts as an answer."""
    text = "".join(run.replace("§", str(n)) for n in range(size // len(run)))[:size]
    gc.collect()
    started = time.process_time()
    signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE)
    with suppress(VaultError, _TooSlow):
        stage.read(text)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return time.process_time() - started


def growth(stage: Stage, run: str) -> tuple[float, float]:
    """The time at full size, and how many times that of a tenth it is. A suspect is measured three times."""
    small = large = float("inf")
    for _ in range(3):
        large = min(large, cpu_seconds(stage, run, stage.size))
        if large < NOISE:
            return large, 0
        small = min(small, cpu_seconds(stage, run, stage.size // 10))
        if large <= MOST_GROWTH * small or large > 2:
            break
    return large, large / small


def run(lab: Lab) -> None:
    signal.signal(signal.SIGVTALRM, _give_up)
    runs = lab.random.sample(RUNS, min(len(RUNS), lab.rounds(len(RUNS))))
    print(f"{len(runs)} kinds of run")
    for stage in stages(lab):
        stage.read("warm")
        gc.freeze()
        results = {run: growth(stage, run) for run in runs}
        slowest, steepest = (max(runs, key=lambda run, at=at: results[run][at]) for at in (0, 1))
        steep = f"{results[steepest][1]:.0f}x ({steepest!r})" if results[steepest][1] else "too quick to tell"
        longest = f"{results[slowest][0]:.2f} s ({slowest!r})"
        print(f"{stage.name}, {stage.size:,} characters: at most {longest}; growth {steep}", flush=True)
        for run, (seconds, times) in results.items():
            is_linear = times <= MOST_GROWTH and seconds < PATIENCE
            lab.check(
                is_linear, f"{stage.name}: a run of {run!r} takes {seconds:.2f} s, {times:.0f}x a tenth of it"
            )

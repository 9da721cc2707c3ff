"""Three months of three projects on two devices: is what an agent is given right, relevant and its own?

    python -m benchmarks.memory_months FOLDER [--half tune|test] [--reviewer rules|agent] [--show]

The statements of memory_months.txt are split in halves by a seed. Each is said in a conversation, or through
`memory add` or `memory state`, on one of two devices that share a folder. Every 15 days the publisher dreams,
and then each project's brief and the prompt hook are read.

With `--reviewer agent` it exits 3 at each dream, leaving FOLDER/packs/ID.json, which holds no label. Write
the answer to FOLDER/packs/ID.answer.json, and run it again. `rules` answers the wiki's packs.
"""

import argparse
import datetime
import io
import json
import os
import random
import re
import sys
from collections import Counter, defaultdict
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

from vault_kit import cli
from vault_kit.memory.records.projects import Scope
from vault_kit.memory.retrieval.brief import brief
from vault_kit.memory.retrieval.prompt_matches import memories_for_prompt
from vault_kit.memory.retrieval.prompt_screen import may_match
from vault_kit.review.agent_reviewer import prepare
from vault_kit.review.pending import waiting
from vault_kit.snapshot.snapshot import Snapshot

PROJECTS, DEVICES = ("heron", "kiln", "wren"), ("desk", "laptop")
START, ROUNDS, ROUND_DAYS, SEED = datetime.date(2026, 3, 2), 6, 15, 18
WAYS = ("chat", "chat", "chat", "add", "state")


class Said(NamedTuple):
    text: str
    mark: str
    day: int
    way: str
    device: str
    where: str  # the project that the person was working in

    def is_in(self, line: str) -> bool:
        return re.search(rf"(?i)(?<![\w.-]){re.escape(self.mark)}s?(?![\w-])", line) is not None


class Subject(NamedTuple):
    kind: str  # changes, rule or fact
    project: str
    prompt: str
    said: list[Said]  # oldest first

    def by(self, day: int) -> list[Said]:
        return [said for said in self.said if said.day <= day]


def load(half: str) -> tuple[list[Subject], list[list[str]]]:
    """The half's subjects, and its idle prompts with their replies."""
    chance, groups = random.Random(SEED), defaultdict(list)
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            kind, *fields = line.split(" | ")
            groups[kind, "" if kind == "idle" else fields[0].strip("-")].append(fields)
    halves = {key: chance.sample(rows, len(rows))[half == "test" :: 2] for key, rows in groups.items()}
    idle, subjects = halves.pop(("idle", "")), []
    for (kind, project), rows in halves.items():
        for _, *pairs, prompt in rows:
            day, said = chance.randrange(45), []
            for text, mark in zip(pairs[::2], pairs[1::2], strict=True):
                where = project or chance.choice(PROJECTS)
                said.append(Said(text, mark, day, chance.choice(WAYS), chance.choice(DEVICES), where))
                day += chance.randrange(3, 45)
            subjects.append(Subject(kind, project, prompt, said))
    return subjects, idle


class Months:
    def __init__(self, folder: Path, half: str, reviewer: str) -> None:
        self.folder, self.root, self.reviewer = folder, folder / "vault", reviewer
        self.subjects, self.idle = load(half)
        self.counts: Counter[str] = Counter()
        self.faults: list[str] = []

    def vk(self, day: int, *words: str, device: str = "desk", allowed: tuple[int, ...] = (0, 3)) -> str:
        """Gives what it said on stderr if it failed."""
        home = self.folder / device
        os.environ.update(
            HOME=str(home), VK_CONFIG_DIR=str(home / "config"), VK_CACHE_DIR=str(home / "cache")
        )
        os.environ.update(
            MEMORY_SYNC_DEVICE_ID=device, MEMORY_SYNC_PUBLISH_ENABLED=str(device == "desk").lower()
        )
        os.environ["CLAUDE_CONFIG_DIR"] = str(home / ".claude")
        with redirect_stdout(io.StringIO()), redirect_stderr(errors := io.StringIO()):
            code = cli.run(["--vault", str(self.root), "--today", str(date_of(day)), *words])
        if code not in allowed:
            raise SystemExit(f"vk {' '.join(words)}: {errors.getvalue()}")
        return errors.getvalue() if code == 2 else ""

    def live(self, first: int, last: int) -> None:
        """The days of one round, and its dream."""
        due = [(said, s) for s in self.subjects for said in s.said if first <= said.day <= last]
        for said, subject in sorted(due, key=lambda pair: pair[0].day):
            if said.way == "chat":
                self.chat(said)
            elif said.way == "add":
                self.vk(
                    said.day, "memory", "add", said.text, "--project", subject.project, device=said.device
                )
            else:
                words = ("--project", said.where, "--decision", said.text, "--flush")
                self.vk(said.day, "memory", "state", *words, device=said.device)
        for device in DEVICES:
            self.vk(last, "agents", "scan", device=device, allowed=(0, 1))
        self.vk(last, "memory", "dream", "--reviewer", self.reviewer)

    def chat(self, said: Said) -> None:
        chance = random.Random(said.text)
        (before, after), id = chance.sample(self.idle, 2), f"{chance.getrandbits(64):x}"
        records = (
            {"type": role, "uuid": f"{id}-{n}", "sessionId": id, "cwd": f"/code/{said.where}"}
            | {"timestamp": f"{date_of(said.day)}T12:0{n}:00Z", "message": {"role": role, "content": text}}
            for n, text in enumerate([*before, said.text, "Understood.", *after])
            for role in [("user", "assistant")[n % 2]]
        )
        log = self.folder / said.device / f".claude/projects/-code-{said.where}/{id}.jsonl"
        log.parent.mkdir(parents=True, exist_ok=True)
        log.write_text("".join(f"{json.dumps(record)}\n" for record in records), encoding="utf-8")

    def is_reviewed(self, day: int) -> bool:
        """Apply the answers that are there, and write out each pack that still needs one."""
        self.vk(day, "review", "list", allowed=(0, 1, 3))
        for pack in waiting(self.root):
            file = self.folder / "packs" / f"{pack.id}.json"
            if not pack.kind.startswith("memory"):
                self.vk(day, "review", "apply", pack.id, "--reviewer", "rules")
            elif (answer := file.with_suffix(".answer.json")).exists():
                if refusal := self.vk(day, "review", "apply", pack.id, str(answer), allowed=(0, 2, 3)):
                    print(f"Correct {answer}: {refusal}")
                    return False
            else:
                file.parent.mkdir(exist_ok=True)
                with Snapshot(self.root, today=date_of(day)) as vault:
                    file.write_text(json.dumps(prepare(vault, pack.id).as_json(), indent=1), encoding="utf-8")
                print(f"Answer {file} in {answer}, and run this again.")
                return False
        return not waiting(self.root) or self.is_reviewed(day)

    def probe(self, day: int) -> None:
        with Snapshot(self.root, today=date_of(day)) as vault:
            vault.refresh()
            for project in PROJECTS:
                scope = Scope(project, f"/code/{project}")
                own = [s for s in self.subjects if s.project in ("", project) and s.by(day)]
                self.read(day, project, "brief", brief(vault, project=scope).text.split("\n"))
                whole = brief(vault, project=scope, full=True).text
                for rule in (subject for subject in own if subject.kind == "rule"):
                    self.count("rules lost", not rule.said[0].is_in(whole), day, project, rule.said[0].text)
                for prompt, wanted in [*((s.prompt, s) for s in own), *((p, None) for p, _ in self.idle)]:
                    lines = (
                        [r.text for r in memories_for_prompt(vault, prompt, scope)]
                        if may_match(vault, prompt)
                        else []
                    )
                    self.read(day, project, prompt, lines)
                    right = [line for line in lines if wanted and wanted.by(day)[-1].is_in(line)]
                    for line in lines:
                        self.count(
                            "injected lines not right and relevant", line not in right, day, prompt, line
                        )
                    if wanted:
                        self.count("prompts without their memory", not right, day, project, prompt)
                    else:
                        self.count("idle prompts with a line", bool(lines), day, project, prompt)

    def read(self, day: int, project: str, asked: str, lines: list[str]) -> None:
        """Judge the lines of a brief or of an injection."""
        lines = [line for line in lines if not line.startswith("#")]
        for number, line in enumerate(lines):
            about = [s for s in self.subjects if any(said.is_in(line) for said in s.by(day))]
            is_foreign = bool(about) and all(s.project not in ("", project) for s in about)
            self.count("lines of another project", is_foreign, day, project, asked, line)
            for subject in about:
                if len(said := subject.by(day)) > 1:
                    is_old = not said[-1].is_in(line)
                    is_alone = is_old and not any(map(said[-1].is_in, lines[:number]))
                    self.count("superseded facts served", is_old, day, asked, line)
                    self.count("older facts without the newer above", is_alone, day, asked, line)

    def count(self, name: str, is_fault: bool, *where: object) -> None:
        self.counts.update({name: int(is_fault), f"{name} of": 1})
        self.faults += [" | ".join(map(str, (name, *where)))] if is_fault else []


def date_of(day: int) -> datetime.date:
    return START + datetime.timedelta(day)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, help="new, or that of a run to go on with")
    parser.add_argument("--half", choices=("tune", "test"), default="test")
    parser.add_argument("--reviewer", choices=("rules", "agent"), default="rules")
    parser.add_argument("--show", action="store_true", help="list each fault")
    options = parser.parse_args()
    months = Months(options.folder.resolve(), options.half, options.reviewer)
    progress = months.folder / "progress.json"
    step, counts, months.faults = json.loads(progress.read_text()) if progress.exists() else (0, {}, [])
    months.counts.update(counts)
    months.root.mkdir(parents=True, exist_ok=True)
    (months.root / "vault-kit.toml").write_text('layout = "default"\n', encoding="utf-8")
    for step in range(step, 2 * ROUNDS):  # noqa: B020
        last = (step // 2 + 1) * ROUND_DAYS - 1
        if step % 2 == 0:
            months.live(last - ROUND_DAYS + 1, last)
        elif months.is_reviewed(last):
            months.probe(last)
        else:
            sys.exit(3)
        progress.write_text(json.dumps([step + 1, months.counts, months.faults]))
    print(f"| {options.half} half, {options.reviewer} | count | of |\n|---|--:|--:|")
    for name in sorted(name for name in months.counts if not name.endswith(" of")):
        print(f"| {name} | {months.counts[name]} | {months.counts[f'{name} of']} |")
    print("\n".join(sorted(months.faults)) if options.show else "", end="")


if __name__ == "__main__":
    main()

"""Memory: recall on the LoCoMo conversations, and the speed of capture, brief, recall and dream.

    python -m benchmarks.memory recall LOCOMO10.JSON [--half tune|test]
    python -m benchmarks.memory speed [--memories 5000]

LoCoMo (Maharana et al., ACL 2024; CC BY-NC 4.0) gives questions, each with the turns that hold its answer.
Within each conversation, even questions are for tuning and odd ones are the test.
"""

import argparse
import datetime
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from vault_kit.changes.changeset import Changeset
from vault_kit.changes.door import apply_to
from vault_kit.changes.prose import inline, one_line
from vault_kit.memory.intake.sync import sync_phases
from vault_kit.memory.records.addition import add
from vault_kit.memory.records.model import NewMemory
from vault_kit.memory.records.notes import create_note
from vault_kit.memory.records.store import Store
from vault_kit.memory.retrieval.recall import Recalled, recall
from vault_kit.memory.wording.evidence import Document, Evidence, Source, statements
from vault_kit.memory.wording.routes import Route
from vault_kit.review.run import Run
from vault_kit.service.turns import turn as locked
from vault_kit.service.turns import written
from vault_kit.snapshot.snapshot import Snapshot

CATEGORIES = {1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop"}
TODAY = datetime.date(2026, 6, 1)


class Turn(NamedTuple):
    id: str
    day: datetime.date
    path: str
    text: str


def new_vault(root: Path, today: datetime.date) -> Snapshot:
    root.mkdir()
    (root / "vault-kit.toml").write_text('layout = "default"\n', encoding="utf-8")
    return Snapshot(root, today=today)


def turns_of(conversation: dict[str, Any]) -> Iterator[Turn]:
    for key, turns in conversation.items():
        if re.fullmatch(r"session_\d+", key):
            day = datetime.datetime.strptime(
                conversation[f"{key}_date_time"].split(" on ")[1], "%d %B, %Y"
            ).date()
            path = f"Sources/chat/conversations/device/{day} {key}.md"
            for turn in turns:
                yield Turn(turn["dia_id"], day, path, one_line(f"{turn['speaker']}: {turn['text']}"))


def remember(root: Path, turns: list[Turn], way: str) -> Snapshot:
    """Store the turns with `add`, or archive them and let a sync with the rules reviewer choose."""
    vault = new_vault(root, max(turn.day for turn in turns))
    if way == "add":
        vault.refresh()
        with locked(vault, "benchmark") as changes:
            for turn in turns:
                add(vault, changes, NewMemory(turn.text, type="episodic", date=turn.day))
            written(vault, changes)
    else:
        sessions = defaultdict(list)
        for turn in turns:
            sessions[turn.path].append(turn)
        with locked(vault, "benchmark") as changes:
            for path, held in sessions.items():
                changes.create(path, "\n\n".join(inline(turn.text) for turn in held) + "\n")
            written(vault, changes)
        documents = [Document(path, "1", said_in(held).__iter__) for path, held in sessions.items()]
        run = Run(vault, "benchmark", "rules")
        run.phases(sync_phases([Source("conversations", lambda *_: documents)]))
        run.finish()
    vault.refresh()
    return vault


def said_in(turns: list[Turn]) -> list[Evidence]:
    return [
        Evidence(text, turn.day, speaker="user") for turn in turns for text in statements(inline(turn.text))
    ]


def turn_of(result: Recalled, turns: list[Turn]) -> str:
    """The turn that a result came from. Each result counts for one turn at most."""
    words = result.text.rstrip("…")
    same = [turn for turn in turns if words in turn.text]
    return next((t.id for t in same if t.path in (result.path, result.source)), same[0].id if same else "")


def measure_recall(file: Path, half: str, scratch: Path) -> None:
    samples = json.loads(file.read_text(encoding="utf-8"))
    print("| stored by | questions | n | recall@5 | recall@10 | any@10 |\n|---|---|--:|--:|--:|--:|")
    for way in ("add", "sync"):
        scores = defaultdict(list)
        for number, sample in enumerate(samples):
            turns = list(turns_of(sample["conversation"]))
            ids = {turn.id for turn in turns}
            with remember(scratch / f"{way}{number}", turns, way) as vault:
                for question in sample["qa"][half == "test" :: 2]:
                    wanted = ids.intersection(re.findall(r"D\d+:\d+", " ".join(question.get("evidence", []))))
                    if wanted and question["category"] in CATEGORIES:
                        found = [
                            turn_of(result, turns) for result in recall(vault, question["question"], limit=10)
                        ]
                        at5, at10 = (len(wanted.intersection(found[:k])) / len(wanted) for k in (5, 10))
                        for group in ("all", CATEGORIES[question["category"]]):
                            scores[group].append((at5, at10, float(at10 > 0)))
        for group, rows in sorted(scores.items()):
            means = " | ".join(f"{statistics.mean(column):.3f}" for column in zip(*rows, strict=True))
            print(f"| {way} | {group} | {len(rows)} | {means} |")


def fill(root: Path, count: int) -> None:
    """A store in steady use: a fifth was harvested in the last three weeks, and the rest is permanent."""
    chance = random.Random(1)
    words = [
        "".join(chance.choice("bdfgklmnprst") + chance.choice("aeiou") for _ in range(3)) for _ in range(3000)
    ]
    with new_vault(root, TODAY) as vault:
        vault.refresh()
        changes = Changeset(root, "benchmark")
        store = Store.of(vault, changes)
        for number in range(count):
            stage = chance.choice((1, 2, 3)) if number % 5 == 0 else 0
            store.today = TODAY - datetime.timedelta(days=chance.randrange(21 if stage else 700))
            text = f"{chance.choice(words).title()} {' '.join(chance.choices(words, k=14))}"
            kind = chance.choice(("semantic", "procedural", *(["episodic"] if stage else [])))
            create_note(
                store, NewMemory(text, stage=stage, project=f"p{number % 20}"), Route("note", "", kind)
            )
        apply_to(vault, changes)
        (root / "query.txt").write_text(text, encoding="utf-8")


def timed(root: Path, *arguments: str) -> tuple[float, float, str]:
    """Wall and CPU seconds of one real process, and what it printed."""
    command = [sys.executable, "-m", "vault_kit", "--vault", str(root), "--today", str(TODAY), *arguments]
    cpu, start = sum(os.times()[2:4]), time.perf_counter()
    output = subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout
    return time.perf_counter() - start, sum(os.times()[2:4]) - cpu, output


def measure_speed(count: int, scratch: Path) -> None:
    root = scratch / "speed"
    fill(root, count)
    timed(root, "index")
    query = " ".join((root / "query.txt").read_text(encoding="utf-8").split()[:3])
    print(f"| {count:,} memories | wall | CPU |\n|---|--:|--:|")
    for label, repeats, arguments in (
        ("brief", 9, ("memory", "brief", "--project", "p3")),
        ("recall", 9, ("memory", "recall", query, "--all-projects")),
        ("capture", 9, ("capture", "A passing thought")),
        ("state", 9, ("memory", "state", "--task", "Measure")),
        ("add", 1, ("memory", "add", "We chose SQLite for the queue")),
        ("dream", 1, ("memory", "dream", "--reviewer", "rules")),
    ):
        runs = [timed(root, *arguments) for _ in range(repeats)]
        wall, cpu = (statistics.median(column) for column in list(zip(*runs, strict=True))[:2])
        print(f"| {label} | {wall * 1000:,.0f} ms | {cpu * 1000:,.0f} ms |")
    print(f"\n{runs[0][2]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    quality = commands.add_parser("recall")
    quality.add_argument("file", type=Path)
    quality.add_argument("--half", choices=("tune", "test"), default="test")
    commands.add_parser("speed").add_argument("--memories", type=int, default=5000)
    options = parser.parse_args()
    scratch = Path(tempfile.mkdtemp())
    os.environ.update(VK_CACHE_DIR=str(scratch / "cache"), VK_CONFIG_DIR=str(scratch / "config"))
    try:
        if options.command == "recall":
            measure_recall(options.file, options.half, scratch)
        else:
            measure_speed(options.memories, scratch)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


if __name__ == "__main__":
    main()

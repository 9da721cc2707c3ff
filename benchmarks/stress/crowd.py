"""Sixteen processes search, capture and fix, while another edits and renames notes as an editor does."""

import itertools
import random
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.stress._freshness import stale_answers
from benchmarks.stress._lab import Lab, Run, snapshot

_NOTES = 30
_STEADY = "Steady.md"  # edited but never renamed, so that every search must find its last line


def word(number: int) -> str:
    return "zq" + "".join(chr(ord("a") + int(digit)) * 3 for digit in f"{number:05}")


class Crowd:
    def __init__(self, lab: Lab) -> None:
        self.lab, self.root = lab, lab.vault()
        self.done = Counter[str]()
        self.written: list[str] = []  # words that must stand in the vault once each
        self._numbers = itertools.count()
        self._turns = threading.Semaphore(0)
        self._is_over = False
        self._notes = [self.root / "Club" / f"Note {number}.md" for number in range(_NOTES)]
        for note in self._notes:
            note.write_text("# A note\n")
        self._last = self._append(self.root / _STEADY)
        self._vk("init", "--yes")

    def _vk(self, *arguments: str) -> Run | None:
        run = self.lab.vk(self.root, *arguments)
        self._turns.release()
        is_well = run.code in (0, 1) and not run.crashed and "cannot" not in run.err
        return (
            run if self.lab.check(is_well, f"vk {' '.join(arguments)}: exit {run.code}, {run.err}") else None
        )

    def search(self) -> None:
        last = self._last
        if run := self._vk("search", last, "--json"):
            self.lab.check(
                _STEADY in [hit["path"] for hit in run.json()["results"][:1]], f"{last} was not found"
            )

    def browse(self) -> None:
        self._vk(
            *random.choice([["search", "note"], ["links", "Equipment shed"], ["graph", "rank"], ["status"]])
        )

    def capture(self) -> None:
        if self._vk("capture", line := word(next(self._numbers))):
            self.written.append(line)

    def fix(self) -> None:
        if run := self._vk("lint", "--fix", "--select", "links", "--allow", "**", "--json"):
            self.done["fixes made"] += len(run.json()["fixed"])

    def edit(self) -> None:
        """One act for each command that ends, so that the pace follows the machine's."""
        chance = self.lab.random
        while self._turns.acquire() and not self._is_over:
            self._last = self._append(self.root / _STEADY)
            number, act = chance.randrange(_NOTES), chance.choice(["edits", "saves by rename", "renames"])
            note = self._notes[number]
            if act == "edits":
                self._append(note, " [[Bee shed]]")  # an alias, which the fixers repair
            elif act == "renames":
                folder = self.root / chance.choice(["Club", "Hives", "Health"])
                self._notes[number] = note.rename(folder / f"Note {number}-{next(self._numbers)}.md")
            else:
                saved = note.with_name(".saving")
                saved.write_bytes(note.read_bytes())
                self._append(saved)
                saved.replace(note)
            self.done[act] += 1

    def _append(self, file: Path, more: str = "") -> str:
        with file.open("a") as stream:
            stream.write(f"\n{(line := word(next(self._numbers)))}{more}\n")
        self.written.append(line)
        return line

    def run(self) -> None:
        roles = [self.search, self.browse, self.capture, self.fix] * 4
        rounds = self.lab.rounds(25)
        with ThreadPoolExecutor(len(roles) + 1) as pool:
            editor = pool.submit(self.edit)
            try:
                list(pool.map(lambda role: [role() for _ in range(rounds)], roles))
            finally:
                self._is_over = True
                self._turns.release()
            editor.result()
        print(
            f"{len(roles) * rounds} commands, beside "
            + ", ".join(f"{n} {act}" for act, n in self.done.items())
        )


def run(lab: Lab) -> None:
    crowd = Crowd(lab)
    crowd.run()
    files = snapshot(crowd.root)
    text = b"".join(files.values()).decode()
    wrong = [line for line in crowd.written if text.count(line) != 1]
    lab.check(not wrong, f"lost or doubled: {wrong}")
    lab.check(not (litter := [path for path in files if path.endswith(".tmp")]), f"left behind: {litter}")
    lab.check(not (stale := stale_answers(crowd.root, lint=True)), f"stale: {stale}")
    print(f"{len(crowd.written)} lines written, {len(wrong)} lost or doubled")

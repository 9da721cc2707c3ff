"""SIGKILL every writing command, and the indexer, just after a random one of its changes to a file."""

import os
import re
import shutil
import signal
from collections import Counter
from itertools import cycle
from pathlib import Path

from benchmarks.stress._commands import COMMANDS, Command
from benchmarks.stress._freshness import stale_answers
from benchmarks.stress._lab import Lab
from benchmarks.stress._strace import Point, interrupted, points_of, require_strace
from benchmarks.stress._world import World
from vault_kit.changes.undo_history import interrupted_change
from vault_kit.snapshot.snapshot import Snapshot
from vault_kit.system.installation import vk_arguments

INDEXING = [Command("index"), Command("index --rebuild"), Command("search hive"), Command("lint")]


def _kill_vk(strace: int) -> None:
    """As `kill -9` does. Its workers must follow by themselves, and a git that it has started goes on."""
    for child in Path(f"/proc/{strace}/task/{strace}/children").read_text().split():
        os.kill(int(child), signal.SIGKILL)


class Killer:
    def __init__(self, lab: Lab) -> None:
        self.lab, self.world = lab, World(lab, lab.work / "world")
        self.landed: Counter[str] = Counter()
        self._points: dict[Command, list[Point]] = {}

    def kill(self, command: Command) -> None:
        world = self.world
        line, stdin = [*vk_arguments(), *world.arguments(command)], world.filled(command.stdin)
        if command not in self._points:
            if command in COMMANDS:
                world.expected(command)
            self._prepare(command)
            aim = f"{world.folder if command in COMMANDS else self.lab.cache}/"
            points = points_of(line, stdin)[1]
            is_relative = re.compile(r'"[^/"]').search  # as git names its files
            self._points[command] = [p for p in points if aim in p.line or is_relative(p.line)]
        for _ in range(10 if self._points[command] else 0):  # threads vary in how they share work
            self._prepare(command)
            point = self.lab.random.choice(self._points[command])
            if interrupted(line, stdin, point, _kill_vk)[1]:
                self._judge(command, f"killed after {point.line.strip()}")
                return
        self.lab.check(False, f"vk {command.line} always ended before its kill")

    def _prepare(self, command: Command) -> None:
        self.world.restore()
        if command.line in ("index", "lint"):
            shutil.rmtree(self.lab.cache)
        elif command in INDEXING:
            (self.world.vault / "Home.md").write_text("A new page about the queen of the hive.\n")
            (self.world.vault / "Glossary.md").rename(self.world.vault / "Words.md")

    def _judge(self, command: Command, event: str) -> None:
        world = self.world
        root, files = world.folder / command.vault, world.files()
        if interrupted_change(root):
            self.landed["with a change half written"] += 1
            status = world.vk(Command("status", command.vault))
            self.lab.check("interrupted" in status.out, f"vk {command.line}, {event}: vk status is silent")
        elif command in INDEXING:
            self.landed[
                "with a whole cache" if Snapshot(root).cache.is_built() else "with a half-written cache"
            ] += 1
        elif not command.journalled:
            self.landed["among writes outside the journal (git, settings, exports)"] += 1
        else:
            self.landed[
                "just before a change" if files == world.before else "just after, or between two"
            ] += 1
        if command in COMMANDS:
            world.verify(command, event)
        else:
            run, stale = world.vk(command), stale_answers(root, lint=command.line == "lint")
            is_well = run.code in (0, 1) and not run.crashed and not stale and world.files() == files
            self.lab.check(is_well, f"vk {command.line}, {event}: {run.err} stale: {stale}")


def run(lab: Lab) -> None:
    require_strace()
    killer, commands = Killer(lab), [*COMMANDS, *INDEXING * 2]
    lab.random.shuffle(commands)
    for command, _ in zip(cycle(commands), range(lab.rounds(500))):
        killer.kill(command)
    print(f"{killer.landed.total()} kills of {min(len(set(commands)), killer.landed.total())} commands")
    for state, count in killer.landed.most_common():
        print(f"  {count:4} {state}")

"""Really full and really read-only disks: small tmpfs mounts, in a mount namespace of the trial's own."""

import mmap
import os
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.stress._commands import COMMANDS, Command
from benchmarks.stress._freshness import stale_answers
from benchmarks.stress._lab import Lab, Run, Skipped
from benchmarks.stress._world import World

_UNSHARE = ["unshare", "--mount", "--map-root-user", "--propagation", "private"]
_ROOMY = "size=64m,nr_inodes=20k"
# git may say no more than the last two
_NO_ROOM = ("no space", "out of diskspace", "disk is full", "couldn't write", "unable to migrate objects")
_READERS = [Command("search hive"), Command("links Home"), Command("lint"), Command("status")]


def run(lab: Lab) -> None:
    probe = [*_UNSHARE, "mount", "-t", "tmpfs", "tmpfs", str(lab.work)]
    if not shutil.which("unshare") or subprocess.run(probe, capture_output=True).returncode:
        raise Skipped("it needs Linux's `unshare`, and the right to mount in a private namespace")
    inside = [sys.executable, "-m", __name__, lab.work / "inside", str(lab.seed), str(lab.scale)]
    lab.check(not subprocess.run([*_UNSHARE, *inside], cwd=Path(__file__).parents[2]).returncode, "see above")


def mount(*arguments: str | Path) -> None:
    subprocess.run(["mount", *arguments], check=True)


@contextmanager
def leaving(disk: Path, unit: str, free: int) -> Iterator[None]:
    """Shrink the disk until it has only so many pages, or files, left."""
    status = os.statvfs(disk)
    if unit == "pages":
        limit = f"size={max(status.f_blocks - status.f_bfree + free, 1) * mmap.PAGESIZE}"
    else:
        limit = f"nr_inodes={status.f_files - status.f_ffree + free}"
    mount("-o", f"remount,{limit}", disk)
    try:
        yield
    finally:
        mount("-o", f"remount,{_ROOMY}", disk)


@contextmanager
def read_only(folder: Path) -> Iterator[None]:
    mount("--bind", "-o", "ro", folder, folder)
    try:
        yield
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


class Disks:
    def __init__(self, lab: Lab) -> None:
        for disk in (lab.work / "world", lab.cache):
            disk.mkdir()
            mount("-t", "tmpfs", "-o", _ROOMY, "tmpfs", disk)
        self.lab, self.world = lab, World(lab, lab.work / "world")
        self.commands = lab.random.sample(COMMANDS, min(lab.rounds(len(COMMANDS)), len(COMMANDS)))

    def levels(self, step: int) -> Iterator[int]:
        """None at all, then ever more, at random."""
        free = 0
        while True:
            yield free
            free += self.lab.random.randint(1, max(step, free // 3))

    def refused(self, command: Command, run: Run, event: str, *causes: str) -> bool:
        """Whether it failed. If so, that must be in words that name the cause."""
        is_named = any(cause in run.err.lower() for cause in causes)
        has_failed = run.code not in (0, 1) or (command.line.startswith("hook") and bool(run.err))
        is_well = not run.crashed and (is_named or not has_failed)
        self.lab.check(is_well, f"vk {command.line}, {event}: exit {run.code}, {run.err}")
        return has_failed

    def full_vault(self) -> None:
        world, tally = self.world, Counter[str]()
        for number, command in enumerate(self.commands):
            unit = "files" if number % 3 == 2 else "pages"
            world.expected(command)
            for free in self.levels(1):
                world.restore()
                with leaving(world.folder, unit, free):
                    run = world.vk(command)
                event = f"with {free} {unit} free"
                refused = self.refused(command, run, event, *_NO_ROOM)
                if "change was not made" in run.err and not world.new_changes(command):
                    self.lab.check(world.files() == world.before, f"vk {command.line}, {event}: it wrote")
                world.verify(command, event)
                tally["refused" if refused else "done"] += 1
                if not refused or free > 1000:
                    break
        print(
            f"full vault: {tally.total()} runs of {len(self.commands)} commands, {tally['refused']} refused"
        )

    def full_cache(self) -> None:
        world, tally = self.world, Counter[str]()
        cases = [
            (c, state, unit)
            for c in _READERS[::2]
            for state in ("cold", "edited")
            for unit in ("pages", "files")
        ]
        for command, state, unit in cases[: self.lab.rounds(len(cases))]:
            for free in self.levels(4):
                world.restore()
                (world.vault / "Home.md").write_text(f"The queen of the hive, {free}.\n" * 2000)
                if state == "cold":
                    shutil.rmtree(next(self.lab.cache.glob("vault-*")))
                with leaving(self.lab.cache, unit, free):
                    run = world.vk(command)
                event = f"{state}, with {free} {unit} free for the cache"
                refused = self.refused(command, run, event, "vk_cache_dir")
                stale = stale_answers(world.vault, lint=command.line == "lint")
                self.lab.check(not stale, f"vk {command.line}, {event}: stale {stale}")
                tally["refused" if refused else "done"] += 1
                if not refused or free > 1000:
                    break
        print(f"full cache: {tally.total()} runs, {tally['refused']} refused")

    def read_only_vault(self) -> None:
        world, refusals = self.world, 0
        world.restore()
        with read_only(world.folder):
            for command in _READERS:
                self.refused(command, world.vk(command), "read-only")
            for command in self.commands:
                run = world.vk(command)
                refused = (
                    self.refused(command, run, "read-only", "read-only") or "nothing was written" in run.err
                )
                refusals += self.lab.check(refused, f"vk {command.line} claimed to write: {run.out}{run.err}")
        print(f"read-only vault: {len(_READERS)} readers answered, {refusals} writers refused")

    def read_only_cache(self) -> None:
        world, answers = self.world, 0
        for command in self.commands:
            expected = world.expected(command)[0]
            world.restore()
            with read_only(self.lab.cache):
                run = world.vk(command)
                answers += self.lab.check(
                    world.outcome(command, run) == expected, f"vk {command.line}: {run.err}"
                )
                self.lab.check(not stale_answers(world.vault), f"vk {command.line}: stale")
        print(f"read-only cache: {answers} of {len(self.commands)} commands did as with a writable one")


def main(work: str, seed: str, scale: str) -> None:
    """In the namespace, whose mounts go when this process does."""
    os.mkdir(work)
    with Lab(Path(work), Path(), int(seed), float(scale)) as lab:
        disks = Disks(lab)
        for trial in (disks.read_only_vault, disks.read_only_cache, disks.full_cache, disks.full_vault):
            trial()
            sys.stdout.flush()
    sys.exit(bool(lab.faults))


if __name__ == "__main__":
    main(*sys.argv[1:])

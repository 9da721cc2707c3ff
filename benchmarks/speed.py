"""Whole processes on the hub vault, in turns with the floor and with whichever peers are on the PATH.

DATA is the folder that holds vaults/hub.tar.gz. docs/benchmarks.md has the method and the results.
"""

import argparse
import contextlib
import os
import select
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil
from large_vault import multiply

from vault_kit import Vault
from vault_kit.system.installation import vk_arguments

QUERY = "sync notes between devices"
QUERIES = (QUERY, "dataview", "how do I make flashcards", "dark theme", "kanban board tasks", "zettelkasten")
FILTERS = (
    "tag:seedling", "path:Themes dark", '"dark theme"', "modified:7d theme", "line:(dataview table)",
    'task-todo:""', "[publish:true]", "/kan+ban/",
)  # fmt: skip
FLOOR = [sys.executable, str(Path(__file__).with_name("floor.py"))]


class Trial(NamedTuple):
    name: str
    command: list[str]
    before: Callable[[], object] = lambda: None


class Bench:
    """One vault, with a throwaway home folder that also holds every program's index."""

    def __init__(self, vault: Path, work: Path, peers: bool) -> None:
        self.vault, self.home, self.peers = vault, work / "home", peers
        self.home.mkdir(parents=True, exist_ok=True)
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(("XDG_", "VK_", "PYTHONDONT"))}
        self.env |= {"HOME": str(self.home), "USERPROFILE": str(self.home)}
        self.vk = [*vk_arguments(), "--vault", str(vault)]
        self.floor = [*FLOOR, str(vault), str(self.home / "floor")]
        self.note = min(vault.rglob("Zettelkasten 101*.md"))  # it has properties, which cost more to read
        self.copy = str(shutil.copytree(vault, work / "copy", dirs_exist_ok=True)) if peers else ""

    def run(self, command: list[str]) -> float:
        started = time.perf_counter()
        done = subprocess.run(
            command, env=self.env, cwd=self.home, stdin=subprocess.DEVNULL, capture_output=True
        )
        if done.returncode > 1:
            raise SystemExit(f"{command} failed: {done.stderr.decode()}")
        return time.perf_counter() - started

    def compare(self, title: str, rounds: int, *trials: Trial) -> dict[str, float]:
        """Medians, and their ratio to the first trial's."""
        here = [t for t in trials if t.command[0] in (self.vk[0], FLOOR[0]) or self._has(t.command[0])]
        times: dict[str, list[float]] = {trial.name: [] for trial in here}
        for _ in range(rounds):
            for trial in here:
                trial.before()
                times[trial.name].append(self.run(trial.command))
        medians = {name: median(seconds) for name, seconds in times.items()}
        print(f"\n{title} (median of {rounds})")
        for name, seconds in medians.items():
            print(f"  {name:34}{seconds:8.3f} s{seconds / medians[here[0].name]:8.2f} x", flush=True)
        return medians

    def _has(self, program: str) -> bool:
        return (self.peers or program == "rg") and shutil.which(program) is not None

    def forget(self, *names: str) -> Callable[[], None]:
        def remove() -> None:
            for name in names:
                for folder in list(self.home.rglob(name)):
                    shutil.rmtree(folder, ignore_errors=True)

        return remove

    def edit(self) -> None:
        for root in filter(None, (self.vault, self.copy)):
            with (root / self.note.relative_to(self.vault)).open("a", encoding="utf-8") as file:
                file.write(f"\nAn edit at {time.time()}.\n")
        time.sleep(0.05)

    def peak_memory(self) -> float:
        """Of a cold index: the largest sum over the process and its workers, in MB."""
        process = psutil.Popen([*self.vk, "index", "--rebuild"], env=self.env, stdout=subprocess.DEVNULL)
        peak = 0
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                peak = max(
                    peak, sum(p.memory_info().rss for p in [process, *process.children(recursive=True)])
                )
            time.sleep(0.02)
        return peak / 1e6


def measure(bench: Bench, rounds: int) -> dict[str, float]:
    vk, copy = bench.vk, bench.copy
    bench.run([*vk, "--help"])  # compiles the bytecode
    figures = bench.compare(
        "Cold index",
        max(rounds // 5, 1),
        Trial("floor, indexing", bench.floor, bench.forget("floor")),
        Trial("vk index", [*vk, "index"], bench.forget("vault-kit")),
        Trial("hvk scan", ["hvk", "--vault", copy, "scan"], bench.forget("hvk")),
        Trial("qmd collection add", ["qmd", "collection", "add", copy, "--name", "hub"], bench.forget("qmd")),
    )
    figures["peak MB"] = bench.peak_memory()
    print(f"  peak memory of vk index: {figures['peak MB']:.0f} MB")
    figures["first lint"] = bench.run([*vk, "lint"])
    print(f"\nFirst lint: {figures['first lint']:.1f} s")
    figures |= queries(bench, rounds)
    if sys.platform != "win32":
        beside_watch(bench, rounds)
        as_you_type(bench)
    bench.run([*vk, "lint"])
    figures |= bench.compare(
        "Lint, caches warm",
        max(rounds // 3, 1),
        Trial("floor, searching", [*bench.floor, QUERY]),
        Trial("vk lint", [*vk, "lint"]),
        Trial("obsidian-wiki lint", ["obsidian-wiki", "lint", copy]),
    )
    return figures | {"in-process query": in_process(bench)}


def queries(bench: Bench, rounds: int) -> dict[str, float]:
    vk, copy, floor = bench.vk, bench.copy, Trial("floor, searching", [*bench.floor, QUERY])
    if not (bench.home / "floor").exists():
        bench.run(bench.floor)
    bench.run([*vk, "index"])
    figures = bench.compare(
        "Queries",
        rounds,
        floor,
        Trial("vk search", [*vk, "search", QUERY]),
        Trial("vk links", [*vk, "links", str(bench.note)]),
        Trial("ripgrep", ["rg", "-il", "-F", QUERY, str(bench.vault)]),
        Trial("hvk search", ["hvk", "--vault", copy, "search", QUERY]),
        Trial("qmd search", ["qmd", "search", QUERY]),
    )
    return figures | bench.compare(
        "Just after one edit",
        rounds,
        floor,
        Trial("vk search, after an edit", [*vk, "search", QUERY], bench.edit),
        Trial("hvk scan, without the search", ["hvk", "--vault", copy, "scan"]),
        Trial("qmd update, without the search", ["qmd", "update"]),
    )


def in_process(bench: Bench) -> float:
    os.environ["VK_CACHE_DIR"] = str(next(bench.home.rglob("vault-kit")))
    with Vault(bench.vault, workers=True) as vault:
        vault.refresh()

        def seconds(query: str) -> float:
            started = time.perf_counter()
            vault.search(query, refresh=False)
            return time.perf_counter() - started

        words = median(map(seconds, QUERIES * 20))
        print(f"\nIn process (medians)\n  {'bare words':34}{words * 1000:8.1f} ms")
        for query in FILTERS:
            print(f"  {query:34}{median(map(seconds, [query] * 5)) * 1000:8.1f} ms")
    return words


def beside_watch(bench: Bench, rounds: int) -> None:
    command = [*bench.vk, "index", "--watch"]
    with subprocess.Popen(command, env=bench.env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as watch:
        try:
            if not any(b"Watching" in line for line in watch.stderr or ()):
                raise SystemExit("the watcher did not start")
            bench.run([*bench.vk, "search", "warm up"])
            bench.compare(
                "Beside vk index --watch",
                rounds,
                Trial("ripgrep", ["rg", "-il", "-F", QUERY, str(bench.vault)]),
                Trial("vk search", [*bench.vk, "search", QUERY]),
                Trial("vk links", [*bench.vk, "links", str(bench.note)]),
                Trial("Python, doing nothing", [sys.executable, "-c", ""]),
            )
        finally:
            watch.terminate()


def as_you_type(bench: Bench) -> None:
    """In a terminal of 80 by 24: from a key to the screen that answers it."""
    screen, terminal = os.openpty()
    command, env = [*bench.vk, "search", "--interactive"], bench.env | {"TERM": "xterm"}
    picker = psutil.Popen(command, env=env, stdin=terminal, stdout=terminal, stderr=terminal)

    def press(key: str) -> float:
        started = time.perf_counter()
        os.write(screen, key.encode())
        select.select([screen], [], [], 30)
        seconds = time.perf_counter() - started
        while select.select([screen], [], [], 0.03)[0]:
            os.read(screen, 1 << 16)
        return seconds

    try:
        shown = b""
        while b"Esc quit" not in shown and select.select([screen], [], [], 60)[0]:
            shown += os.read(screen, 1 << 16)
        before = sum(picker.cpu_times()[:2])
        times = sorted(press(key) for query in QUERIES for key in f"{query}\x15")  # Ctrl-U clears the line
        cpu = (sum(picker.cpu_times()[:2]) - before) / len(times)
    finally:
        picker.kill()
    print(f"\nA key in vk search --interactive ({len(times)} keys)")
    for name, seconds in (
        ("median", median(times)),
        ("95%", times[len(times) * 19 // 20]),
        ("mean CPU", cpu),
    ):
        print(f"  {name:34}{seconds * 1000:8.1f} ms")


def large_bench(work: Path) -> Bench:
    print("\n== Ten times the hub ==")
    if not (work / "hub10").exists():
        multiply(work / "hub", work / "hub10", 10)
    return Bench(work / "hub10", work / "large", peers=False)


PARTS: dict[str, Callable[[Bench, int], object]] = {"queries": queries, "watcher": beside_watch}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--large", action="store_true", help="also measure ten times the hub")
    parser.add_argument("--only", choices=PARTS, help="one part, without peers; with --large, not on the hub")
    parser.add_argument(
        "--work", type=Path, help="keep the vaults and indexes in this folder, for the next run"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        work = (options.work or Path(folder)).resolve()
        if not (work / "hub").exists():
            with tarfile.open(options.data / "vaults" / "hub.tar.gz") as archive:
                archive.extractall(work, filter="data")
        if options.only:
            bench = large_bench(work) if options.large else Bench(work / "hub", work / "small", peers=False)
            PARTS[options.only](bench, options.rounds)
            return
        small = measure(Bench(work / "hub", work / "small", not options.no_peers), options.rounds)
        if options.large:
            large = measure(large_bench(work), max(options.rounds // 2, 1))
            print("\nGrowth")
            for name in large:
                print(f"  {name:34}{large[name] / small[name]:8.1f} x")


if __name__ == "__main__":
    main()

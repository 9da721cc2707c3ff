"""Whether changes lose anything, tried on a copy of the hub vault. Exits 1 if they do.

DATA is the folder that holds vaults/hub.tar.gz.
"""

import argparse
import multiprocessing
import os
import random
import sys
import tarfile
import tempfile
import time
from multiprocessing.connection import Connection
from pathlib import Path

from indexer.edits import EditError
from indexer.properties import read_properties
from indexer.text import decode, readable
from vault_kit import Vault
from vault_kit.changes.apply import apply
from vault_kit.changes.changeset import Changeset
from vault_kit.changes.history import history, pending
from vault_kit.changes.journal import Journal
from vault_kit.changes.undo import undo
from vault_kit.layouts.config import Config
from vault_kit.move import plan_move

EVERYWHERE = ["**"]
VALUE = "[[Bees: a #guide]]"


def snapshot(root: Path) -> dict[str, bytes]:
    found = {}
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name != ".vault-kit"]
        for name in names:
            found[Path(folder, name).relative_to(root).as_posix()] = Path(folder, name).read_bytes()
    return found


def notes_in(files: dict[str, bytes]) -> list[str]:
    return sorted(path for path in files if path.endswith(".md") and "/." not in f"/{path}")


def is_insertion(old: bytes, new: bytes) -> bool:
    shared = next((n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), len(old))
    return len(new) > len(old) and new.endswith(old[shared:])


def properties(root: Path, rounds: int, chance: random.Random) -> int:
    """Set a property on every note in one changeset, then undo it."""
    before, started = snapshot(root), time.perf_counter()
    changeset, refused = Changeset(root, "benchmark"), 0
    for path in notes_in(before):
        try:
            changeset.set_property(path, "benchmark", VALUE)
        except EditError:
            refused += 1
    edited = [file.path for file in apply(root, Config(), changeset, allow=EVERYWHERE).files]
    seconds, after = time.perf_counter() - started, snapshot(root)
    wrong = sum(
        not is_insertion(before[path], after[path])
        or read_properties(readable(decode(after[path]).text)).values["benchmark"] != VALUE
        for path in edited
    )
    started = time.perf_counter()
    undo(root)
    undone = time.perf_counter() - started
    different = len(snapshot(root).items() ^ before.items())
    print(
        f"properties: {len(edited)} notes set in {seconds:.1f} s, {refused} refused for invalid YAML, "
        f"{wrong} not a pure insertion that reads back; undone in {undone:.1f} s, {different} files differ"
    )
    return wrong + different


def targets(vault: Vault) -> dict[str, list[str | None]]:
    vault.refresh()
    return {source: [edge.target for edge in edges] for source, edges in vault.graph.edges.items()}


def random_move(paths: list[str], linked: list[str], chance: random.Random) -> tuple[str, str]:
    """A linked file, any file or a folder goes elsewhere: under its name, a new one, or another file's."""
    old = chance.choice(linked if chance.random() < 0.7 else paths)
    here, _, name = old.rpartition("/")
    there = chance.choice(paths).rpartition("/")[0]
    suffix, number = os.path.splitext(name)[1], chance.randrange(10**6)
    plain = [p.rpartition("/")[2] for p in chance.sample(linked, 50) if p.endswith(suffix)]
    namesake = next((n for n in plain if n.replace(" ", "").replace(".", "").isalnum()), name)
    choices = [
        (old, f"{there}/{name}"),
        (old, f"{there}/Né, 100% (v{number}){suffix}"),
        (old, f"New {number}/{namesake}"),
        (old, namesake),
        (old, f"{here}/{name.removesuffix(suffix).swapcase()}{suffix}"),
        (here or old, f"Folder {number}/moved" if here else f"{number}{suffix}"),
    ]
    old, new = chance.choices(choices, weights=[5, 5, 4, 3, 2, 1])[0]
    return old, new.lstrip("/")


def moves(root: Path, rounds: int, chance: random.Random) -> int:
    """After each move, compare every resolved link in the vault. At the end, undo them all."""
    files, done, rewritten, broken, seconds = snapshot(root), 0, 0, 0, []
    with Vault(root, workers=True) as vault:
        before = targets(vault)
        while done < rounds:
            linked = [target for reached in before.values() for target in reached if target]
            old, new = random_move(vault.catalog.paths(), linked, chance)
            changeset, started = Changeset(root, "move"), time.perf_counter()
            if old == new or (changeset.exists(new) and old.lower() != new.lower()):
                continue
            moved = plan_move(vault, changeset, {old: new})
            vault.apply(changeset, allow=EVERYWHERE)
            seconds.append(time.perf_counter() - started)
            after = targets(vault)
            for source, reached in before.items():
                pairs = zip(reached, after[moved.files.get(source, source)], strict=True)
                broken += sum(now != moved.files.get(then, then) for then, now in pairs if then)
            before, done, rewritten = after, done + 1, rewritten + moved.links
    for _ in range(done):
        undo(root)
    different = len(snapshot(root).items() ^ files.items())
    print(
        f"moves: {done} moves rewrote {rewritten} links and broke {broken} of {len(linked)}, "
        f"median {sorted(seconds)[done // 2]:.2f} s; all undone, {different} files differ"
    )
    return broken + different


def mixed_change(root: Path, notes: list[str]) -> Changeset:
    changeset = Changeset(root, "benchmark")
    for number, path in enumerate(notes):
        if number % 8 == 0:
            changeset.move(path, f"Moved/{number}/note.md")
            changeset.create(path, "Moved.\n")
        elif number % 8 == 1:
            changeset.trash(path)
        elif number % 8 == 2:
            changeset.append(path, "One more line.")
        else:
            changeset.rewrite(path, f"A new first line.\n{changeset.read(path)}")
    return changeset


def victim(root: Path, notes: list[str], parent: Connection) -> None:
    changeset = mixed_change(root, notes)
    parent.send("writing")
    apply(root, Config(), changeset, allow=EVERYWHERE)
    parent.send("done")


def run_victim(root: Path, notes: list[str], kill_after: float | None) -> float:
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.Process(target=victim, args=(root, notes, theirs))
    process.start()
    ours.recv()
    journal = Journal(root)
    while process.is_alive() and not journal.pending():  # an earlier kill would find nothing to damage
        time.sleep(0.001)
    started = time.perf_counter()
    ours.poll(kill_after)
    seconds = time.perf_counter() - started
    process.kill()
    process.join()
    return seconds


def kills(root: Path, rounds: int, chance: random.Random) -> int:
    """Kill a writer at a random moment. After the next write, all or none of its change must stand."""
    before = snapshot(root)
    notes = [path for path in notes_in(before) if not set(path) & set('?:*"<>|')]
    window = run_victim(root, chance.sample(notes, 40), None)
    undo(root)
    rolled_back = finished = lost = 0
    for _ in range(rounds):
        chosen = chance.sample(notes, 40)
        planned, last = mixed_change(root, chosen), history(root, 1)
        whole = {**before, **{path: planned.read_bytes(path) for path in planned.changed_paths()}}
        seconds = run_victim(root, chosen, chance.uniform(0, window))
        window *= 1.05  # it grows until a writer finishes, and so follows the machine's speed
        rolled_back += pending(root) is not None
        apply(root, Config(), Changeset(root, "the next command"))
        if history(root, 1) != last:
            finished, window = finished + 1, seconds
            lost += snapshot(root) != {path: data for path, data in whole.items() if data is not None}
            undo(root)
        lost += snapshot(root) != before
    print(
        f"kills: {rounds} kills during a change to 40 notes; {rolled_back} rolled back, {finished} had "
        f"finished; {lost} left a wrong byte"
    )
    return lost


def main() -> None:
    trials = {trial.__name__: trial for trial in (properties, moves, kills)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--only", choices=trials)
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    faults = 0
    for name in [options.only] if options.only else trials:
        with tempfile.TemporaryDirectory() as folder:
            os.environ.update(VK_CACHE_DIR=f"{folder}/cache", VK_CONFIG_DIR=f"{folder}/config")
            with tarfile.open(options.data / "vaults" / "hub.tar.gz") as archive:
                archive.extractall(folder, filter="data")
            faults += trials[name](Path(folder, "hub").resolve(), options.rounds, random.Random(options.seed))
    sys.exit(1 if faults else 0)


if __name__ == "__main__":
    main()

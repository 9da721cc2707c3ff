"""Random moves in the hub. After each, every resolved link is compared; at the end, all are undone."""

import os
import random
import time

from benchmarks.stress._lab import Lab, snapshot
from vault_kit.changes.changeset import Changeset
from vault_kit.changes.door import apply_to
from vault_kit.changes.undo_history import undo
from vault_kit.refactor.move import plan_move
from vault_kit.snapshot.snapshot import Snapshot


def targets(vault: Snapshot) -> dict[str, list[str | None]]:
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


def run(lab: Lab) -> None:
    root = lab.vault("hub")
    files, done, rewritten, broken, seconds = snapshot(root), 0, 0, 0, []
    with Snapshot(root, workers=True) as vault:
        before = targets(vault)
        while done < lab.rounds(200):
            linked = [target for reached in before.values() for target in reached if target]
            old, new = random_move(vault.catalog.paths(), linked, lab.random)
            changeset, started = Changeset(root, "move"), time.perf_counter()
            if old == new or (changeset.exists(new) and old.lower() != new.lower()):
                continue
            moved = plan_move(vault, changeset, {old: new})
            apply_to(vault, changeset, allow=["**"])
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
        f"{done} moves rewrote {rewritten} links and broke {broken} of {len(linked)}, "
        f"median {sorted(seconds)[done // 2]:.2f} s; all undone, {different} files differ"
    )
    lab.check(not broken and not different, "a move broke a link, or its undo left a difference")

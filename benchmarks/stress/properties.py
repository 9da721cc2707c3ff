"""Set a property on every note of the hub in one changeset, then undo it."""

import time

from benchmarks.stress._lab import Lab, notes_in, snapshot
from indexer.edit.edits import EditError
from indexer.files.text import decode, readable
from indexer.markdown.properties import read_properties
from vault_kit.changes.changeset import Changeset
from vault_kit.changes.door import apply
from vault_kit.changes.undo_history import undo
from vault_kit.settings.config import Config

VALUE = "[[Bees: a #guide]]"


def is_insertion(old: bytes, new: bytes) -> bool:
    shared = next((n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), len(old))
    return len(new) > len(old) and new.endswith(old[shared:])


def run(lab: Lab) -> None:
    root = lab.vault("hub")
    before, started = snapshot(root), time.perf_counter()
    changeset, refused = Changeset(root, "benchmark"), 0
    for path in notes_in(before):
        try:
            changeset.set_property(path, "benchmark", VALUE)
        except EditError:
            refused += 1
    edited = [file.path for file in apply(root, Config(), changeset, allow=["**"]).files]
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
        f"{len(edited)} notes set in {seconds:.1f} s, {refused} refused for invalid YAML, "
        f"{wrong} not a pure insertion that reads back; undone in {undone:.1f} s, {different} files differ"
    )
    lab.check(not wrong and not different, "setting a property changed other bytes")

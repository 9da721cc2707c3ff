"""The publisher takes in what contributors have queued."""

from typing import TYPE_CHECKING

from indexer.errors import VaultError
from indexer.markdown import is_address, split_note
from indexer.paths import name_of
from vault_kit.changes import Ledger, unescape
from vault_kit.memory import addition, notes, places
from vault_kit.memory.capture import HEADER
from vault_kit.memory.forgotten import Forgotten
from vault_kit.memory.inbox import read_inbox
from vault_kit.memory.model import Memory, NewMemory
from vault_kit.memory.routes import scoped
from vault_kit.memory.store import Store, read_quietly
from vault_kit.memory.versions import require_known

if TYPE_CHECKING:
    from vault_kit.review import Run


def fold_queues(run: "Run") -> None:
    """Take in what contributors added and captured. Their files stay as they are."""
    store = Store.of(run.vault, run.changeset)
    ledger = Ledger(run.vault.root, store.config, "folded")
    forgotten = Forgotten(run.vault, run.changeset)
    waiting = [memory for memory in store.all() if memory.form == "queued"]
    for memory in sorted(waiting, key=lambda memory: (memory.created, memory.path)):
        del store.files[memory.path]
        if forgotten.covers(memory.text, memory.created):
            ledger.add(run.changeset, {"queued": name_of(memory.path), "action": "forgotten"})
            continue
        try:
            require_known(memory.path, memory.properties)
            new = scoped(addition.checked(store, _as_new(store, memory)))
        except VaultError as error:
            run.skip(memory.path, str(error))
            continue
        outcome = addition.place(store, new, *addition.plan(store, new))
        ledger.add(run.changeset, {"queued": name_of(memory.path), "action": outcome.action})
        run.count(f"memories {outcome.action}")
        if outcome.action == "conflict":
            run.note(f"{outcome.text}: {outcome.reason}")
    for path in run.changeset.files(places.lane(store.config, "captures")):
        if run.withhold([path], store.config.require("inbox")):
            continue
        text = read_quietly(run.changeset, path)
        for item in read_inbox(text):
            key = f"{name_of(path)}:{item.line}:{item.id}"
            if key not in store.folded and not forgotten.covers(item.text, item.date):
                line = text.split("\n")[item.line - 1]
                run.changeset.append(store.config.require("inbox"), line, header=HEADER)
                ledger.add(run.changeset, {"queued": key})
                run.count("captures")


def _as_new(store: Store, memory: Memory) -> NewMemory:
    text = store.changes.read(memory.path) or ""
    given = memory.properties.get("queued")
    given = given if isinstance(given, dict) else {}
    choices = {key: str(given[key]) for key in notes.QUEUED_CHOICES if given.get(key)}
    if store.find(choices.get("supersedes", "")) is None:
        choices.pop("supersedes", None)
    sources = (
        name if is_address(name) else store.vault.graph.resolve(name, memory.path) for name in memory.sources
    )
    return NewMemory(unescape(split_note(text).body))._replace(
        tags=tuple(map(str, given.get("tags") or ())),
        sources=(*filter(None, sources), memory.path),
        date=memory.created,
        **choices,  # type: ignore[arg-type]
    )

"""What is due: reviews, the dream, conflicts and proposals, each with the command that deals with it."""

import datetime
import os
import re
from contextlib import suppress
from typing import TYPE_CHECKING

from indexer.language import parse_date
from vault_kit.changes import Changeset, Ledger
from vault_kit.memory.records import places
from vault_kit.memory.records.model import Memory
from vault_kit.memory.records.store import Store
from vault_kit.settings import is_contributor

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot

DREAM_DAYS = 7


def record_run(vault: "Snapshot", changes: Changeset, name: str) -> None:
    """Once a day at most, so that a run with nothing to do changes nothing."""
    if last_runs(vault, changes).get(name) != vault.today:
        Ledger(vault.root, vault.config, "memory-runs").add(changes, {"run": name, "day": vault.today})


def last_runs(vault: "Snapshot", changes: Changeset | None = None) -> dict[str, datetime.date]:
    """The day of the last `sync` and of the last `dream`, on any device. A day yet to come is none."""
    records = Ledger(vault.root, vault.config, "memory-runs").read(changes)
    runs = ((day, str(record.get("run"))) for record in records if (day := parse_date(record.get("day"))))
    return {name: day for day, name in sorted(runs) if day <= vault.today}


def notices(vault: "Snapshot", store: Store | None) -> list[str]:
    from vault_kit.review import waiting

    found = [f"A {pack.kind} review is pending: `{pack.next_command}`" for pack in waiting(vault.root)[:3]]
    return found + (memory_notices(store) if store else [])


def memory_notices(store: Store) -> list[str]:
    found = []
    runs = last_runs(store.vault)
    dreamed = runs.get("dream")
    since = dreamed or min((memory.updated for memory in store.current()), default=store.today)
    if (days := (store.today - since).days) > DREAM_DAYS and not is_contributor():
        when = f"last ran {days} days ago" if dreamed else "has never run"
        found.append(f"The weekly dream is overdue (it {when}): `vk memory dream`")
    elif (first := _first_unread_day(store, runs.get("sync"))) and not is_contributor():
        found.append(f"Conversations and journals since {first} are not yet in memory: `vk memory sync`")
    if conflicts := plain_conflicts(store):
        found.append(f"Memories in conflict: {len(conflicts)}. See them with `vk memory audit`")
    proposals = places.proposals(store.config)
    if rules := sum(rule.is_current for rule in store.files.get(proposals, ())):
        found.append(
            f"Rules proposed for {store.config.paths.policy}: {rules}, in {places.source_link(proposals)}"
        )
    return found


def plain_conflicts(store: Store) -> list[tuple[Memory, Memory]]:
    """Those worth a person's time. Pairs that only may disagree wait for a sync with a real reviewer."""
    return [
        pair
        for pair in store.conflicts()
        if any(m.form == "note" and m.status == "tentative" and m.rivals for m in pair)
    ]


def _first_unread_day(store: Store, synced: datetime.date | None) -> str:
    """Hooks leave digests and journals, but only a sync makes memories of them. Today's can wait."""
    paths, names = store.config.paths, list[str]()
    for folder in filter(None, (paths.digests, paths.journals)):
        with suppress(OSError):
            names += os.listdir(store.vault.root / folder)
    days = re.findall(r"\d{4}-\d\d-\d\d", "\n".join(names))
    return min((day for day in days if str(synced or "") < day < str(store.today)), default="")


def skill_candidates(store: Store) -> list[Memory]:
    """Stable procedures that are often reused, and are no skill yet."""
    return [
        memory
        for memory in store.all()
        if memory.type == "procedural" and memory.status == "active" and memory.form == "note"
        if memory.get("reuse").lower() == "often" and not memory.properties.get("skill_ref")
    ]

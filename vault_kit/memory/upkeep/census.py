"""Memory in figures, for `vk status`: the size of each tier, the inbox, ages, and the last runs."""

import datetime
from collections import Counter
from typing import NamedTuple

from vault_kit.memory.captures import journal
from vault_kit.memory.captures.inbox import read_inbox
from vault_kit.memory.records.store import Store, read_quietly
from vault_kit.memory.upkeep import reminders
from vault_kit.review import estimate
from vault_kit.snapshot import Snapshot


class Census(NamedTuple):
    hot_tokens: int
    topics: int
    facts: int
    journals: int
    notes: int
    stages: dict[str, int]
    archived: int
    queued: int
    inbox: int
    inbox_age_days: int | None
    newest_age_days: int | None
    oldest_age_days: int | None
    last_sync: datetime.date | None
    last_dream: datetime.date | None


def memory_census(vault: Snapshot) -> tuple[Census, list[str]]:
    """With the notices of what is due."""
    store, paths = Store(vault), vault.config.paths
    live, everything, runs = store.live(), store.all(), reminders.last_runs(vault)
    stages = Counter(f"S{store.standing(memory).stage}" for memory in live if memory.form == "note")
    inbox = read_inbox(read_quietly(store.changes, paths.inbox))
    ages = [(vault.today - memory.updated).days for memory in live]
    census = Census(
        sum(estimate(read_quietly(store.changes, path)) for path in (paths.router, paths.session_state)),
        len(store.topics),
        sum(memory.path in store.topics for memory in live),
        sum(journal.is_journal(vault.config, path) for path in vault.catalog.note_paths()),
        stages.total(),
        dict(sorted(stages.items())),
        sum(memory.status == "archived" for memory in everything),
        sum(memory.form == "queued" for memory in everything),
        len(inbox),
        max(((vault.today - line.date).days for line in inbox if line.date), default=None),
        min(ages, default=None),
        max(ages, default=None),
        runs.get("sync"),
        runs.get("dream"),
    )
    return census, reminders.memory_notices(store)

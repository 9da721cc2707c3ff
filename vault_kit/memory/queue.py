"""A contributor never writes a shared file: it queues in its own folders, and the publisher folds them in."""

import datetime
from typing import TYPE_CHECKING

from vault_kit.changes import one_line, text_block
from vault_kit.memory import places
from vault_kit.memory.versions import FORMAT
from vault_kit.settings import Config, Lane, device_id

if TYPE_CHECKING:
    from vault_kit.memory.model import NewMemory, Outcome
    from vault_kit.memory.routes import Route
    from vault_kit.memory.store import Store

# What the caller chose, as opposed to what was inferred; the publisher routes by these alone.
CHOICES = ("title", "type", "kind", "topic", "project", "origin", "agent", "lifetime", "supersedes")


def day_file(config: Config, lane: Lane, day: datetime.date) -> str:
    device = device_id()
    return f"{places.lane(config, lane)}/{device}/{device} {lane} {day}.md"


def add_memory(store: "Store", new: "NewMemory", route: "Route") -> "Outcome":
    from vault_kit.memory.model import Outcome
    from vault_kit.memory.notes import properties_of

    properties = properties_of(store, new, route)
    properties["queued"] = {
        **{key: getattr(new, key) for key in CHOICES if getattr(new, key)},
        **({"tags": list(new.tags)} if new.tags else {}),
    }
    properties["format"] = FORMAT
    device, id = device_id(), str(properties["memory_id"])
    folder = f"{places.lane(store.config, 'memories')}/{device}"
    # The number keeps a day's memories in order, since a later one may supersede an earlier.
    number = sum(str(store.today) in path for path in store.changes.files(folder)) + 1
    path = store.changes.new_path(folder, f"{device} {store.today} {number:03} {id}")
    store.changes.create(path, text_block(new.text) + "\n", properties)
    store.reload(path)
    return Outcome("queued", path, one_line(new.text), "the publisher's next sync files it", id)

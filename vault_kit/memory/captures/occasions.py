"""When and in which project a line was noted. The state and the inbox do not say, and are read days later."""

import datetime
from collections import defaultdict
from typing import TYPE_CHECKING

from indexer.language import parse_date
from vault_kit.changes import Changeset, Ledger
from vault_kit.memory.records.model import identity

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot


def record_occasion(vault: "Snapshot", changes: Changeset, text: str, project: str) -> None:
    record = {"said": identity(text), "day": vault.today, "project": project}
    Ledger(vault.root, vault.config, "noted").add(changes, record)


class Occasions:
    def __init__(self, vault: "Snapshot", changes: Changeset) -> None:
        self._known: dict[str, list[tuple[datetime.date, str]]] = defaultdict(list)
        for record in Ledger(vault.root, vault.config, "noted").read(changes):
            if day := parse_date(record.get("day")):
                self._known[str(record.get("said"))].append((day, str(record.get("project") or "")))

    def day_of(self, text: str, project: str, by: datetime.date | None) -> datetime.date | None:
        """The last day, up to `by`, on which a line was noted."""
        known = self._known.get(identity(text), ())
        return max((day for day, its in known if its == project and by and day <= by), default=None)

    def project_of(self, text: str, captured: datetime.date | None) -> str:
        return next(
            (its for day, its in reversed(self._known.get(identity(text), ())) if day == captured), ""
        )

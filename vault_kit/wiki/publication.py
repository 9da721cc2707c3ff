"""The publish queue: trusted pages that Notion lacks, or has an older copy of."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any, NamedTuple

from indexer.edit import SetProperty
from indexer.files import digest_of
from indexer.language import parse_date
from indexer.markdown import Note
from vault_kit.wiki.confidence import is_old
from vault_kit.wiki.page import is_superseded, stated_confidence, type_of

if TYPE_CHECKING:
    from vault_kit.changes import Changeset
    from vault_kit.snapshot import Snapshot

HASH = "notion-hash"
_SENT = ("title", "type", "domain", "tags", "created")  # the properties that a published page shows


class Publishable(NamedTuple):
    path: str
    title: str
    type: str
    properties: dict[str, Any]
    body: str  # Markdown
    hash: str  # of what would be sent
    notion_id: str  # "" for a page that was never sent

    @classmethod
    def of(cls, note: Note) -> Publishable:
        body = note.body().strip()
        sent = json.dumps([body, *(note.properties.get(key) for key in _SENT)])
        id = str(note.properties.get("notion-id") or "")
        type = type_of(note.properties)
        return cls(note.path, note.title, type, note.properties, body, digest_of(sent.encode())[:16], id)

    def is_due(self, vault: Snapshot) -> bool:
        """A page that another tool sent has no hash, and is judged by its dates."""
        if not self.notion_id:
            return True
        if HASH in self.properties:
            return str(self.properties[HASH]) != self.hash
        synced = parse_date(self.properties.get("notion-synced"))
        updated = parse_date(self.properties.get(vault.config.formats.updated))
        return synced is None or (updated is not None and updated > synced)

    def mark_published(self, vault: Snapshot, changeset: Changeset, id: str, url: str) -> None:
        values = {"notion-id": id, "notion-url": url, "notion-synced": vault.today, HASH: self.hash}
        changeset.edit(self.path, *(SetProperty(key, value) for key, value in values.items()))


def publish_queue(vault: Snapshot, changeset: Changeset | None = None) -> list[Publishable]:
    """Pages of high, fresh confidence whose content is not what was last sent. It asks Notion nothing."""
    config = vault.config
    changed = set(filter(config.is_wiki_page, changeset.changed_paths())) if changeset else set()
    infos = vault.catalog.infos(
        p for p in vault.catalog.note_paths() if config.is_wiki_page(p) and p not in changed
    )
    notes = list(vault.catalog.notes(p for p, info in infos.items() if not distrust(vault, info.properties)))
    if changeset and changed:
        from indexer.markdown import parse_note

        notes += (parse_note(path, text) for path in changed if (text := changeset.read(path)))
    trusted = (note for note in notes if not distrust(vault, note.properties))
    pages = (Publishable.of(note) for note in trusted if not vault.is_hidden(note.path))
    due = (page for page in pages if page.is_due(vault) and not vault.privacy.lost(page.path))
    return sorted(due, key=lambda page: page.path)


def distrust(vault: Snapshot, properties: dict[str, Any]) -> str:
    """Why a page is not trusted enough to publish; "" if it is."""
    if is_superseded(properties):
        return "it is superseded"
    if (confidence := stated_confidence(properties) or "not stated") != "high":
        return f"its confidence is {confidence}"
    if not (confirmed := parse_date(properties.get("last_confirmed"))):
        return "it has no last_confirmed date"
    days = (vault.today - confirmed).days
    return f"it was last confirmed {days} days ago" if is_old(vault, confirmed) else ""

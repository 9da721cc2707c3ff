"""What the application's own rules look at: the notes, and the layout."""

import datetime
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from indexer.language import parse_date
from indexer.markdown import NoteInfo
from indexer.paths import is_markdown
from lint.context import Context
from vault_kit.settings import Config, LintSettings

if TYPE_CHECKING:
    from lint.claims import Dispute
    from vault_kit.snapshot import Snapshot

UPDATE_KEYS = ("updated", "last_updated", "captured", "created")


@dataclass(kw_only=True)
class VaultContext(Context):
    vault: "Snapshot"

    @property
    def config(self) -> Config:
        return self.vault.config

    @property
    def settings(self) -> LintSettings:
        return self.config.get(LintSettings)

    def confirmed(self) -> "list[Dispute]":
        from vault_kit.checks.conflicts.verdicts import confirmed

        return confirmed(self)

    @cached_property
    def described(self) -> dict[str, NoteInfo]:
        """The notes to check whose properties count: not templates, archives or the layout's files."""
        roles = self.roles
        return {
            path: info
            for path, info in self.notes.items()
            if is_markdown(path)
            and path not in self.unparsed
            and (
                self.is_tended(path)
                or not (roles.is_template(path) or roles.is_archive(path) or roles.is_entry_point(path))
            )
        }

    @cached_property
    def pages(self) -> dict[str, NoteInfo]:
        """The wiki's pages among them."""
        return {path: info for path, info in self.described.items() if self.config.is_wiki_page(path)}

    @cached_property
    def current_pages(self) -> dict[str, NoteInfo]:
        """Those of the pages that are neither superseded nor archived."""
        return {path: info for path, info in self.pages.items() if not is_retired(info)}


def word(info: NoteInfo, key: str) -> str:
    """A property that holds one word, in lower case; "" where there is none."""
    value = info.properties.get(key)
    value = value[0] if isinstance(value, list) and len(value) == 1 else value
    return value.strip().lower() if isinstance(value, str) else ""


def last_update(info: NoteInfo) -> tuple[str, datetime.date]:
    """The day from which a note's age counts, and the property that gives it; "" for the file's own time."""
    dated = ((key, day) for key in UPDATE_KEYS if (day := parse_date(info.properties.get(key))))
    # Windows has no local time for the first hours of 1970, which is where some tools leave a file.
    return next(dated, ("", datetime.date.fromtimestamp(max(info.modified, 86400))))


def is_retired(info: NoteInfo) -> bool:
    return bool(info.properties.get("superseded_by")) or word(info, "status") in ("superseded", "archived")

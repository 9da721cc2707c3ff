"""Daily journals: the warm record of what was going on, and evidence for the next sync."""

import datetime
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from indexer.language import parse_date
from indexer.paths import folder_of, is_inside, is_markdown, name_of
from vault_kit.changes import Changeset, inline
from vault_kit.memory.records import places
from vault_kit.settings import Config, is_contributor

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot

LABELS = {
    "task": "Task",
    "context": "Context",
    "actions": "Action",
    "decisions": "Decision",
    "blockers": "Blocker",
}
_LABELLED = rf"({'|'.join(LABELS.values())}|Done)(?: \((.{{1,80}}?)\))?: (.*)"


def todays_path(vault: "Snapshot") -> str:
    config = vault.config
    if is_contributor():
        return places.queue_file(config, "daily", vault.today)
    return f"{config.require('journals')}/{config.formats.name('journal', date=vault.today)}.md"


def line(label: str, project: str, text: str) -> str:
    return f"- {label}{f' ({inline(project)})' if project else ''}: {text}"


def write(vault: "Snapshot", changes: Changeset, entries: Iterable[tuple[str, str, str]]) -> None:
    """Add a line to today's journal for each label, project and text. The text is Markdown already."""
    lines = [line(*entry) for entry in entries]
    path = todays_path(vault)
    if lines and not changes.exists(path) and changes.new_path(folder_of(path), name_of(path)) != path:
        vault.observer.warn(f"another note is named {name_of(path)}, so links to it may now reach {path}")
    changes.append(path, "\n".join(lines), header=f"# {vault.today}\n\n")


def unlabelled(statement: str) -> tuple[str, str, str]:
    """A statement of a journal as its label, project and text."""
    match = re.fullmatch(_LABELLED, statement)
    return (match[1], match[2] or "", match[3]) if match else ("", "", statement)


def is_journal(config: Config, path: str) -> bool:
    if not is_markdown(path):
        return False
    if config.paths.sources and is_inside(path, places.lane(config, "daily")):
        return True
    return (folder_of(path) or ".").lower() == config.paths.journals.lower() and parse_date(
        name_of(path)
    ) is not None


def day_of(path: str) -> datetime.date | None:
    return parse_date(name_of(path)) or parse_date(name_of(path)[-10:])


def file_copy(vault: "Snapshot", changes: Changeset, path: str) -> None:
    """Keep a journal's copy current, in a layout that also files journals among the person's notes."""
    config = vault.config
    text = changes.read(path) if config.paths.journal_copies and not is_contributor() else None
    if not text or folder_of(path).lower() != config.paths.journals.lower():
        return
    from indexer.edit import with_properties
    from vault_kit.changes import Claims
    from vault_kit.memory.records.notes import complete

    copy = f"{config.paths.journal_copies}/{path.rpartition('/')[2]}"
    if vault.privacy.lost(path, copy):
        return
    properties: dict[str, object] = {"title": name_of(path), "type": "journal", "tags": ["journal"]}
    complete(config, copy, properties, day_of(path) or vault.today)
    wanted = with_properties(text, properties)
    if not changes.exists(copy):
        changes.create(copy, wanted, output=True)
        changes.claim(copy)
    elif copy in changes.changed_paths() or Claims(vault.root, config).holds(changes.read_bytes(copy)):
        changes.rewrite(copy, wanted)

"""Adding to a vault's wiki log, and looking things up in it."""

import datetime

from vault_kit.changes.changeset import Changeset
from vault_kit.layouts.config import Config
from vault_kit.wiki.log import HEADER, LogEntry, lines_to_append, read_log


def add_to_log(config: Config, changeset: Changeset, entry: LogEntry) -> None:
    """The entry's subject and detail are Markdown."""
    if path := config.paths.wiki_log:
        style = config.formats.log
        text = changeset.read(path) if style == "list" else None
        changeset.append(path, lines_to_append(text, entry, style), header=HEADER)


def select(
    text: str,
    kinds: tuple[str, ...] = (),
    agent: str = "",
    since: datetime.date | None = None,
    until: datetime.date | None = None,
) -> list[LogEntry]:
    """The entries that pass every filter, oldest first. The agent `llm` stands for any model."""
    entries = [
        entry
        for entry in read_log(text)
        if (not kinds or entry.kind in kinds)
        and agent.lower() in ("", entry.agent.lower(), entry.agent.lower().partition(":")[0])
        and (since or entry.date) <= entry.date <= (until or entry.date)
    ]
    return sorted(entries, key=lambda entry: entry.date)

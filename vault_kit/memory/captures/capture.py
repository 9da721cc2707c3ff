"""`capture`: one line into the inbox, at once. It needs no index, and imports little."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from indexer.errors import VaultError
from vault_kit.changes import Changeset, inline, redact
from vault_kit.memory.records import places
from vault_kit.settings import is_contributor

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot

LONGEST = 20_000  # characters
HEADER = "# Inbox\n\n"


def capture(
    vault: "Snapshot",
    changes: Changeset,
    text: str,
    *,
    tags: Iterable[str] = (),
    type: str = "",
    project: str = "",
) -> str:
    """Append `- [2026-05-03] (type) text #tag`, and return the file's path."""
    path = vault.config.require("inbox")
    if len(text) > LONGEST:
        raise VaultError(f"a capture holds at most {LONGEST:,} characters. Use `vk capture --file` for more.")
    text, secrets = redact(text)  # before its lines are joined: a private key is known by them
    changes.redactions += secrets
    if not (words := inline(text)):
        raise VaultError('there is nothing to capture. Give some text, as in: vk capture "try uv for builds"')
    if type and not re.fullmatch(r"[\w-]{1,30}", type):
        raise VaultError(f"the type cannot be '{type}'. Use one word, such as decision, semantic or idea.")
    listed = re.split("[,，]", redact(",".join(tags))[0])
    names = (re.sub(r"[^\w/-]+", "-", tag).strip("-/") for tag in listed)
    parts = [f"- [{vault.today}]", f"({type})" if type else "", re.sub(r"^\(", r"\\(", words)]
    line = " ".join(filter(None, [*parts, *(f"#{name}" for name in dict.fromkeys(names) if name)]))
    if is_contributor():
        path = places.queue_file(vault.config, "captures", vault.today)
    changes.append(path, line, header=HEADER)
    if project:
        from vault_kit.memory.captures.occasions import record_occasion

        record_occasion(vault, changes, text, project)
    return path

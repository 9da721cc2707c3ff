"""What a changeset did, or would do."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from indexer.edit import split_lines
from indexer.errors import UnreadableError
from indexer.files import decode, readable
from indexer.paths import normalise
from vault_kit.changes.journal import VK_FOLDER, FileAction, FileChange, JournalEntry, tally
from vault_kit.changes.steps import DiskStep

_ACTIONS: dict[str, FileAction] = {"create": "created", "replace": "edited", "append": "appended"}


class Applied:
    """The files that a changeset changed or, in a dry run, would change."""

    def __init__(self, steps: Sequence[DiskStep], *, redactions: int = 0, dry_run: bool = False) -> None:
        self.id: str | None = None  # for `vk undo`; None after a dry run, or when nothing changed
        self.files = [_change(step) for step in steps]
        self.redactions = redactions if steps else 0
        self.dry_run = dry_run
        self.needs_allow: list[str] = []  # what a dry run found that the real one will ask about
        self.warnings: list[str] = []
        self.undid: JournalEntry | None = None
        self._steps = steps

    @property
    def changed(self) -> bool:
        return bool(self.files)

    @property
    def tally(self) -> str:
        return tally(self.files)

    @cached_property
    def diff(self) -> str:
        """A unified diff, in git's form for moves."""
        return "".join(line for step in self._steps for line in _diff(step))

    def summary(self) -> dict[str, Any]:
        summary = {
            "id": self.id,
            "dry_run": self.dry_run,
            "files": [change._asdict() for change in self.files],
            "redactions": self.redactions,
            "warnings": self.warnings,
        }
        return {**summary, "needs_allow": self.needs_allow, "diff": self.diff} if self.dry_run else summary


def _change(step: DiskStep) -> FileChange:
    path, source = normalise(step.path), normalise(step.source)
    if step.kind != "move":
        is_new = step.kind == "append" and step.offset is None
        return FileChange(path, "created" if is_new else _ACTIONS[step.kind])
    if path.startswith(f"{VK_FOLDER}/"):
        return FileChange(source, "trashed")
    return (
        FileChange(path, "restored")
        if source.startswith(f"{VK_FOLDER}/")
        else FileChange(path, "moved", source)
    )


def _diff(step: DiskStep) -> Iterator[str]:
    from difflib import unified_diff

    path, action, source = _change(step)
    if step.kind == "move":
        yield f"rename from {source}\nrename to {path}\n" if source else f"{action} {path}\n"
        return
    written = step.saved if step.kind == "append" else step.data
    old, new = _lines(step.saved if step.kind == "replace" else b""), _lines(written)
    header = f"--- {'/dev/null' if action == 'created' else f'a/{path}'}\n+++ b/{path}\n"
    if old is None or new is None:
        yield f"{header}binary content, {len(written):,} bytes\n"
        return
    if action == "appended":
        added = new[1:] if step.lead and new[:1] == ["\n"] else new
        body = ["@@ end of file @@\n", *(f"+{line}" for line in added)]
    else:
        body = list(unified_diff(old, new))[2:]
    yield header
    for line in body:
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def _lines(data: bytes) -> list[str] | None:
    try:
        return None if data.startswith(b"%PDF") else split_lines(readable(decode(data).text))
    except UnreadableError:
        return None

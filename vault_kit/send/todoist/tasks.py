"""A text, a note's open tasks or a retro's actions, as tasks to send."""

import datetime
import re
from typing import TYPE_CHECKING, Any, NamedTuple

from graph.queries import read_task
from indexer.errors import VaultError
from indexer.files import digest_of
from indexer.markdown import parse_note, plain_text
from vault_kit.changes import PLACEHOLDER, blanked, one_line, redact
from vault_kit.memory import PRIORITIES, read_actions
from vault_kit.send.lengths import length_of, shortened

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot

CONTENT = 500  # units
TEXT = 15_000  # of the description's 16,383; the link and the mark need the rest
DUE_WORDS = 150
_OPEN = (" ", "/")  # to do, and in progress


class OutgoingTask(NamedTuple):
    text: str
    due: str = ""  # YYYY-MM-DD, or words that Todoist reads
    priority: int | None = None  # 1 is the most urgent, as in the app
    path: str = ""  # the note that holds it
    link: str = ""  # the note to link back to
    block: str = ""  # its block id, which outlives a rewording
    occasion: str = ""  # what tells two tasks with the same words apart

    @property
    def words(self) -> str:
        return digest_of(f"{one_line(self.text).casefold()}\n{self.occasion}".encode())[:16]

    def key(self, repeat: int) -> str:
        """The task's identity, the same on every device. `repeat` counts the times it was sent before."""
        return digest_of(f"{self.path}\n{self.block or self.words}\n{repeat}".encode())[:12]


def task_from_text(text: str, due: str, today: datetime.date) -> OutgoingTask:
    if not text.strip():
        raise VaultError("the task has no text")
    # "tomorrow" is another day each time that it is said.
    is_relative = due and not re.search(r"(?i)\d{4}|^every\b", due)
    return OutgoingTask(text.strip(), occasion=f"{due.lower()} from {today}" if is_relative else due.lower())


def tasks_from_actions(vault: "Snapshot") -> list[OutgoingTask]:
    _require_sendable(vault, vault.config.require("actions"))
    return [
        OutgoingTask(a.text, str(a.due or ""), a.priority, a.path, _source(vault, a.source, a.path), a.id)
        for a in read_actions(vault)
        if not a.done and a.text != PLACEHOLDER
    ]


def _require_sendable(vault: "Snapshot", path: str) -> None:
    if refusal := vault.privacy.refusal(path):
        raise VaultError(f"no task of {path} was sent: {refusal}.")


def _source(vault: "Snapshot", name: str, path: str) -> str:
    return vault.graph.resolve(name, path) or path


def tasks_from_note(vault: "Snapshot", name: str) -> list[OutgoingTask]:
    """A note's open tasks, with the dates and priorities of the Tasks plugin, in either of its formats."""
    path = vault.find(name)
    if path == vault.config.paths.actions:
        return tasks_from_actions(vault)
    _require_sendable(vault, path)
    if (note := vault.catalog.note(path)) is None:
        raise VaultError(f"{path} is not a note, so it has no tasks")
    if (public := blanked(note.text)) != note.text:  # first, since plain text drops the tags as HTML
        note = parse_note(path, public)
    blocks = {line: id for id, line in note.block_ids.items()}
    tasks, seen = [], set()
    for written in note.tasks:
        task = _read(written.text, path, blocks.get(written.line, ""))
        if task.text not in ("", PLACEHOLDER) and written.status in _OPEN:
            # The same words for another day are another task.
            tasks.append(task._replace(occasion=task.due) if task.words in seen else task)
        seen.add(task.words)
    return tasks


def _read(written: str, path: str, block: str) -> OutgoingTask:
    task = read_task(" ", written, anywhere=True)
    text, due, priority = plain_text(task.description), str(task.due or ""), PRIORITIES.get(task.priority)
    repeats = bool(task.recurrence)  # the plugin writes a new line for each time
    return OutgoingTask(text, due, priority, path, path, "" if repeats else block, due if repeats else "")


def fields_of(text: str, due: str, priority: int | None) -> dict[str, Any]:
    """A task's text, due date and priority as the API's fields. What is empty is left out."""
    if length_of(text) > TEXT:
        raise VaultError(f"a task can hold {TEXT:,} characters. Put the text in a note, and send a line.")
    fields: dict[str, Any] = {}
    if text := redact(text)[0]:
        # A leading "* " would make a task that cannot be completed.
        fields["content"] = shortened(re.sub(r"^\* ", "• ", one_line(text)), CONTENT)
    if re.fullmatch(r"\d{4}-\d\d-\d\d", due):
        try:
            fields["due_date"] = datetime.date.fromisoformat(due)
        except ValueError:
            raise VaultError(f"{due} is not a date. Give --due as YYYY-MM-DD, or in words.") from None
    elif length_of(due) > DUE_WORDS:
        raise VaultError(f"--due can hold {DUE_WORDS} characters")
    elif due:
        fields["due_string"] = due
    return fields | ({"priority": 5 - priority} if priority else {})  # the API counts the other way


def mark(key: str) -> str:
    """The tag in a task's description, by which it is found again if the reply to its creation is lost."""
    return f"vk:{key}"


def description(vault: "Snapshot", task: OutgoingTask, key: str) -> str:
    is_cut = "\n" in task.text or length_of(task.text) > CONTENT
    parts = [redact(task.text)[0]] if is_cut else []
    if task.link:
        name = re.sub(r"[\[\]\\*_`]", r"\\\g<0>", task.link.rpartition("/")[2].removesuffix(".md"))
        parts.append(f"From [{name}]({vault.uri(task.link)})")
    return "\n\n".join([*parts, mark(key)])

"""To-dos drawn from captures: ordinary tasks in one note, in the format of Obsidian's Tasks plugin."""

import datetime
import re
from typing import TYPE_CHECKING, NamedTuple

from graph.queries import PRIORITY_SIGNS, read_task
from indexer.language import WEEKDAYS, normalised, parse_date
from vault_kit.changes import Changeset, blanked, inline, one_line, unescape
from vault_kit.memory.records import places
from vault_kit.memory.records.facts import items
from vault_kit.memory.records.model import identity
from vault_kit.memory.wording.vocabulary import ERRAND, TODO_LEAD

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot

PRIORITIES = {"highest": 1, "high": 2, "medium": 3, "low": 4, "lowest": 4}  # 1 is the most urgent
_SIGNS = dict(enumerate(PRIORITY_SIGNS, 1))


class Todo(NamedTuple):
    id: str
    text: str
    due: datetime.date | None
    priority: int | None
    done: bool
    source: str  # the link to the note that it was drawn from
    path: str
    line: int


def read_actions(vault: "Snapshot") -> list[Todo]:
    return _actions(vault, Changeset(vault.root, ""))


def _actions(vault: "Snapshot", changes: Changeset) -> list[Todo]:
    path = vault.config.require("actions")
    found = []
    for line, tick, written in items(blanked(changes.read(path) or "")):
        source = re.search(r"\s*\(\[\[([^\[\]|#]+)[^\[\]]*\]\]\)", written)
        task = read_task(tick, written.replace(source[0], "") if source else written, anywhere=True)
        text = one_line(unescape(task.description))
        if tick and text:
            id, priority = task.block_id or identity(text), PRIORITIES.get(task.priority)
            done = not tick.isspace()
            found.append(Todo(id, text, task.due, priority, done, source[1] if source else "", path, line))
    return found


def add_action(
    vault: "Snapshot",
    changes: Changeset,
    id: str,
    text: str,
    source: str,
    due: datetime.date | None,
    priority: int | None,
) -> None:
    """Add a task, unless the same one, due on the same day, is still open."""
    held = _actions(vault, changes)
    if any(not a.done and a.due == due and normalised(a.text) == normalised(text) for a in held):
        return
    parts = [
        inline(text),
        f"({places.source_link(source)})",
        _SIGNS.get(priority or 0),
        due and f"📅 {due}",
    ]
    path = vault.config.require("actions")
    while f"^{id}\n" in (changes.read(path) or ""):  # the same words again are another task
        id = identity(id)
    changes.append(path, f"- [ ] {' '.join(part for part in parts if part)} ^{id}", header="# Actions\n\n")


def is_action(text: str) -> bool:
    return not text.endswith(("?", "？")) and bool(re.match(TODO_LEAD, text) or re.match(ERRAND, text))


def imperative(text: str) -> str:
    """ "I need to call Ann." becomes "Call Ann"."""
    words = read_task(" ", re.sub(TODO_LEAD, "", text), anywhere=True).description.strip(" .。") or text
    return (
        words[0].upper() + words[1:] if words.split()[0].isalpha() and words.split()[0].islower() else words
    )


def priority_in(text: str) -> int | None:
    if stated := re.search(r"(?i)(?<!\w)p([1-4])\b", text):
        return int(stated[1])
    return 1 if re.search(r"(?i)(?<!not )\b(?:urgent(?:ly)?|asap)\b|(?<!不)紧急", text) else None


def due_in(text: str, written: datetime.date) -> datetime.date | None:
    """The day that a text names, counted from the day on which it was written."""
    lower = text.lower()
    if stated := re.search(r"\d{4}-\d\d-\d\d", text):
        return parse_date(stated[0])
    for pattern, days in (
        (r"day after tomorrow|后天", 2),
        (r"\btomorrow\b|明天", 1),
        (r"\bto(?:day|night)\b|今天", 0),
    ):
        if re.search(pattern, lower):
            return written + datetime.timedelta(days=days)
    for weekday, (name, numeral) in enumerate(zip(map(str.lower, WEEKDAYS), "一二三四五六日", strict=True)):
        if re.search(rf"(?<!last )(?<!from )\b{name}\b(?!['’]s)|(?<![上下])(?:周|星期){numeral}", lower):
            return written + datetime.timedelta(days=(weekday - written.weekday() - 1) % 7 + 1)
    return None

"""Adding tasks to Todoist, each once."""

import time
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from indexer.errors import VaultError
from vault_kit.changes import Changeset, Ledger
from vault_kit.send.caller import Sleep, StoppedError
from vault_kit.send.outbox import Outbox
from vault_kit.send.todoist.account import Account
from vault_kit.send.todoist.tasks import OutgoingTask, description, fields_of, mark
from vault_kit.settings import TodoistSettings

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot

Record = dict[str, Any]


@dataclass
class TaskResult:
    text: str
    status: Literal["added", "already sent", "updated", "unchanged", "completed", "deleted", "failed"]
    id: str = ""
    path: str = ""
    reason: str = ""
    requests: list[dict[str, Any]] = field(default_factory=list)  # in a dry run


@dataclass
class _New:
    result: TaskResult
    record: Record
    fields: dict[str, Any]
    was_tried: bool  # by a run that never learnt what became of it


def preview_tasks(
    vault: "Snapshot", tasks: Iterable[OutgoingTask], *, project: str = "", again: bool = False
) -> list[TaskResult]:
    """What `add_tasks` would send. It asks Todoist nothing."""
    results, new = _plan(vault, tasks, again)
    project = project or vault.config.get(TodoistSettings).project
    for one in new:
        body = one.fields | ({"project_id": f"<id of {project}>"} if project else {})
        one.result.requests = [{"method": "POST", "path": "/api/v1/tasks", "body": body}]
    return results


def add_tasks(
    vault: "Snapshot",
    tasks: Iterable[OutgoingTask],
    write: Callable[[Changeset], object],
    *,
    project: str = "",
    again: bool = False,
    sleep: Sleep = time.sleep,
) -> list[TaskResult]:
    """Add those never sent, then give `write` the ledger's new lines, also after an interruption."""
    account, outbox = Account(vault.observer, sleep), Outbox(vault.root, "todoist")
    with closing(account), outbox.held():
        results, new = _plan(vault, tasks, again)
        try:
            if new:
                _send(account, outbox, new, project or vault.config.get(TodoistSettings).project)
        finally:
            _record(vault, outbox, write)
    return results


def _ledger(vault: "Snapshot") -> Ledger:
    return Ledger(vault.root, vault.config, "todoist")


def _plan(
    vault: "Snapshot", tasks: Iterable[OutgoingTask], again: bool
) -> tuple[list[TaskResult], list[_New]]:
    records = Outbox(vault.root, "todoist").read() | {r.get("key", ""): r for r in _ledger(vault).read()}
    labels = vault.config.get(TodoistSettings).labels
    present = {"", *vault.catalog.note_paths()}
    results, new = [], {}
    for task in tasks:
        fields = fields_of(task.text, task.due, task.priority)
        results.append(result := TaskResult(fields["content"], "added", path=task.path))
        earlier = [record for record in records.values() if _is_same(task, record, present)]
        sent = [record for record in earlier if record.get("id")]
        tried = next((record["key"] for record in earlier if not record.get("id")), None)
        key = tried or task.key(len(sent))
        if (sent and not again) or key in new:
            result.status, result.id = "already sent", sent[-1]["id"] if sent else ""
            continue
        # Left to itself, Todoist would take an @word in the text for a label.
        fields |= {"description": description(vault, task, key), "auto_parse_labels": False}
        fields |= {"labels": list(labels)} if labels else {}
        record = {
            "key": key,
            "path": task.path,
            "block": task.block,
            "words": task.words,
            "text": result.text,
        }
        new[key] = _New(result, record, fields, tried is not None)
    return results, list(new.values())


def _is_same(task: OutgoingTask, record: Record, present: set[str]) -> bool:
    """A task stays itself when its note is renamed and, if it has a block id, when it is reworded."""
    if record.get("path") != task.path and (record.get("path") in present or not task.path):
        return False
    if task.block and record.get("block"):
        return bool(record["block"] == task.block)
    return record.get("words") == task.words


def _send(account: Account, outbox: Outbox, new: list[_New], project: str) -> None:
    where = {"project_id": account.project_id(project)} if project else {}
    there = list(account.open_tasks())  # another device may have sent it, whose ledger is not here yet
    there += account.completed_tasks() if any(one.was_tried for one in new) else []
    stopped = ""
    for one in new:
        key = one.record["key"]
        try:
            if stopped:
                raise StoppedError(stopped)
            task = next((task for task in there if mark(key) in task.description), None)
            if task is None and one.was_tried:
                task = account.caller.look_back(partial(account.marked, mark(key)))
            outbox.note(**one.record)
            if task is None:
                task = account.add(one.fields | where, mark(key))
            else:
                one.result.status = "already sent"
            outbox.note(key, id=task.id)
            one.result.id = task.id
        except VaultError as error:
            one.result.status, one.result.reason = "failed", str(error)
            stopped = str(error) if isinstance(error, StoppedError) else ""


def _record(vault: "Snapshot", outbox: Outbox, write: Callable[[Changeset], object]) -> None:
    """Enter in the ledger whatever this device has sent and it lacks, also after an earlier crash."""
    ledger, changeset = _ledger(vault), Changeset(vault.root, "send todoist")
    known = {record.get("key") for record in ledger.read()}
    lacking = [record for key, record in outbox.read().items() if record.get("id") and key not in known]
    for record in lacking:
        ledger.add(changeset, {name: value for name, value in record.items() if name != "v"})
    if lacking:
        write(changeset)

"""Updating, completing and deleting one task. Each reads it first."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from indexer.errors import VaultError
from vault_kit.send import units
from vault_kit.send.calling import FailedError, Sleep
from vault_kit.send.todoist.account import Account
from vault_kit.send.todoist.adding import Result
from vault_kit.send.todoist.tasks import CONTENT, fields_of

if TYPE_CHECKING:
    from todoist_api_python.models import Task


def task_id(reference: str) -> str:
    """From an id, or a link such as https://app.todoist.com/app/task/buy-milk-6X7rM."""
    if found := re.fullmatch(r"(?:id:|https://\S+/task/(?:[^/\s]*-)?)?([A-Za-z0-9]+)", reference.strip()):
        return found[1]
    raise VaultError(f"'{reference}' is not a task's id or link. `vk send todoist` prints the ids.")


def update(
    reference: str,
    text: str,
    due: str,
    priority: int | None,
    project: str,
    *,
    show: Callable[[str], None],
    dry_run: bool = False,
    sleep: Sleep = time.sleep,
) -> Result:
    """`show` gets each line of the difference before anything is changed."""
    if units.length(text) > CONTENT:
        raise VaultError(f"a task's name can hold {CONTENT} characters. Shorten it.")
    id, fields = task_id(reference), fields_of(text, due, priority)
    if not fields and not project:
        raise VaultError("say what to change: a new text, --due, --priority or --project")
    if dry_run:
        bodies = {"": fields, "/move": {"project_id": f"<id of {project}>"} if project else {}}
        requests = [_request("POST", id, verb, body) for verb, body in bodies.items() if body]
        return Result(text, "updated", id, requests=requests)
    account = Account(sleep)
    with closing(account.caller.http):
        task = account.task(id)
        target = account.project_id(project) if project else task.project_id
        differences = list(_differences(task, fields))
        moved = [f"project: {task.project_id} -> {target} ({project})"] * (target != task.project_id)
        for line in differences + moved:
            show(line)
        if differences:
            task = account.caller.call(partial(account.api.update_task, id, **fields))
        if moved:
            account.caller.call(partial(account.api.move_task, id, project_id=target))
    status: Literal["updated", "unchanged"] = "updated" if differences or moved else "unchanged"
    return Result(task.content, status, id, reason="; ".join(differences + moved))


def _differences(task: "Task", fields: dict[str, Any]) -> Iterator[str]:
    due = task.due
    now = {
        "content": task.content,
        "due_date": (due.string if due.is_recurring else due.date) if due else "none",
        "due_string": due.string if due else "none",
        "priority": task.priority,
    }
    for name, new in fields.items():
        if now[name] != new and name == "priority":
            yield f"priority: p{5 - task.priority} -> p{5 - new}"
        elif now[name] != new:
            yield f"{'text' if name == 'content' else 'due'}: {now[name]} -> {new}"


def complete(
    reference: str, *, confirm: Callable[[str], None], dry_run: bool = False, sleep: Sleep = time.sleep
) -> Result:
    """`confirm` raises unless the person agrees."""
    id = task_id(reference)
    if dry_run:
        return Result("", "completed", id, requests=[_request("POST", id, "/close")])
    account = Account(sleep)
    with closing(account.caller.http):
        task = account.task(id)
        if task.completed_at:
            return Result(task.content, "unchanged", id, reason="it is already completed")
        confirm(f"Complete the task '{task.content}'")

        def closed() -> bool | None:
            """Closing a recurring task twice would skip one of its dates."""
            now = account.task(id)
            return True if now.completed_at or now.due != task.due else None

        account.caller.once(partial(account.api.complete_task, id), closed)
    return Result(task.content, "completed", id)


def delete(
    reference: str, *, confirm: Callable[[str], None], dry_run: bool = False, sleep: Sleep = time.sleep
) -> Result:
    id = task_id(reference)
    if dry_run:
        return Result("", "deleted", id, requests=[_request("DELETE", id)])
    account = Account(sleep)
    with closing(account.caller.http):
        task = account.task(id)
        confirm(f"Delete the task '{task.content}' with its subtasks")
        try:
            account.caller.call(partial(account.api.delete_task, id))
        except FailedError as error:
            if error.status != 404:  # a repeat, after a reply that was lost
                raise
    return Result(task.content, "deleted", id)


def _request(method: str, id: str, verb: str = "", body: object = None) -> dict[str, Any]:
    return {"method": method, "path": f"/api/v1/tasks/{id}{verb}", "body": body}

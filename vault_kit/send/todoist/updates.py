"""Updating, completing and deleting one task. Each reads it first."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from indexer.errors import VaultError
from indexer.messages import Observer
from vault_kit.send.caller import FailedError, NoTokenError, Sleep
from vault_kit.send.lengths import length_of
from vault_kit.send.todoist.account import Account
from vault_kit.send.todoist.additions import TaskResult
from vault_kit.send.todoist.tasks import CONTENT, fields_of

if TYPE_CHECKING:
    from todoist_api_python.models import Task


def task_id(reference: str) -> str:
    """From an id, or a link such as https://app.todoist.com/app/task/buy-milk-6X7rM."""
    if found := re.fullmatch(r"(?:id:|https://\S+/task/(?:[^/\s]*-)?)?([A-Za-z0-9]+)", reference.strip()):
        return found[1]
    raise VaultError(f"'{reference}' is not a task's id or link. `vk send todoist` prints the ids.")


class TaskChange(NamedTuple):
    """What a task is to become. What is empty stays as it is."""

    text: str = ""
    due: str = ""
    priority: int | None = None
    project: str = ""


class SentTask:
    """A task in Todoist. A dry run returns the requests in place of making them."""

    def __init__(
        self, reference: str, observer: Observer, *, dry_run: bool = False, sleep: Sleep = time.sleep
    ) -> None:
        self._id, self._dry_run = task_id(reference), dry_run
        self._observer, self._sleep = observer, sleep

    def update(self, change: TaskChange, show: Callable[[str], None]) -> TaskResult:
        """`show` gets each line of the difference before anything is changed."""
        if length_of(change.text) > CONTENT:
            raise VaultError(f"a task's name can hold {CONTENT} characters. Shorten it.")
        fields = fields_of(change.text, change.due, change.priority)
        if not fields and not change.project:
            raise VaultError("say what to change: a new text, --due, --priority or --project")
        try:
            opened = self._open()
        except NoTokenError:
            if not self._dry_run:
                raise
            show("With a token, a dry run reads the task and shows the difference.")
            requests = self._updates(fields, change.project and f"<id of {change.project}>")
            return TaskResult(change.text, "updated", self._id, requests=requests)
        with opened as account:
            return self._update(account, fields, change.project, show)

    def _update(
        self, account: Account, fields: dict[str, Any], project: str, show: Callable[[str], None]
    ) -> TaskResult:
        id, task = self._id, account.task(self._id)
        lines = list(_differences(task, fields))
        fields = fields if lines else {}
        target = account.project_id(project) if project else ""
        if target == task.project_id:
            target = ""
        elif target:
            names = account.projects
            lines.append(f"project: {names.get(task.project_id, task.project_id)} -> {names[target]}")
        for line in lines:
            show(line)
        result = TaskResult(task.content, "updated" if lines else "unchanged", id, reason="; ".join(lines))
        if self._dry_run:
            result.requests = self._updates(fields, target)
            return result
        if fields:
            result.text = account.caller.call(partial(account.api.update_task, id, **fields)).content
        if target:
            account.caller.call(partial(account.api.move_task, id, project_id=target))
        return result

    def complete(self, confirm: Callable[[str], None]) -> TaskResult:
        """`confirm` raises unless the person agrees."""
        if self._dry_run:
            return TaskResult("", "completed", self._id, requests=[self._request("POST", "/close")])
        with self._open() as account:
            task = account.task(self._id)
            if task.completed_at:
                return TaskResult(task.content, "unchanged", self._id, reason="it is already completed")
            confirm(f"Complete the task '{task.content}'")

            def closed() -> bool | None:
                """Closing a recurring task twice would skip one of its dates."""
                now = account.task(self._id)
                return True if now.completed_at or now.due != task.due else None

            account.caller.once(partial(account.api.complete_task, self._id), closed)
        return TaskResult(task.content, "completed", self._id)

    def delete(self, confirm: Callable[[str], None]) -> TaskResult:
        if self._dry_run:
            return TaskResult("", "deleted", self._id, requests=[self._request("DELETE")])
        with self._open() as account:
            task = account.task(self._id)
            confirm(f"Delete the task '{task.content}' with its subtasks")
            try:
                account.caller.call(partial(account.api.delete_task, self._id))
            except FailedError as error:
                if error.status != 404:  # a repeat, after a reply that was lost
                    raise
        return TaskResult(task.content, "deleted", self._id)

    def _open(self) -> closing[Account]:
        return closing(Account(self._observer, self._sleep))

    def _updates(self, fields: dict[str, Any], project_id: str) -> list[dict[str, Any]]:
        bodies = {"": fields, "/move": {"project_id": project_id} if project_id else {}}
        return [self._request("POST", verb, body) for verb, body in bodies.items() if body]

    def _request(self, method: str, verb: str = "", body: object = None) -> dict[str, Any]:
        return {"method": method, "path": f"/api/v1/tasks/{self._id}{verb}", "body": body}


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

"""`vk send todoist`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import click

from indexer.messages import printable
from vault_kit.cli._commands import vk_command
from vault_kit.cli._options import yes_option
from vault_kit.cli._session import Session
from vault_kit.cli.send import (
    FAILED,
    confirmation,
    only_one,
    request_lines,
    result_line,
    status_words,
    summary,
)

if TYPE_CHECKING:
    from vault_kit.send.todoist import OutgoingTask, TaskResult

_EXAMPLES = """\
vk send todoist "Order frames" --due tomorrow --priority p1 --project Bees
vk send todoist --note "New members" --dry-run
vk send todoist --actions
vk send todoist --complete TASK"""


@vk_command("todoist", reports=True, writes=True, example=_EXAMPLES)
@click.argument("text", nargs=-1)
@click.option("--note", metavar="NOTE", help="Send its open tasks. With a text, the note to link back to.")
@click.option("--actions", is_flag=True, help="Send the open actions that `vk memory retro` found.")
@click.option("--due", default="", metavar="WHEN", help='YYYY-MM-DD, or words such as "every friday".')
@click.option(
    "--priority",
    type=click.Choice(["p1", "p2", "p3", "p4", "1", "2", "3", "4"], case_sensitive=False),
    metavar="p1..p4",
    help="p1 is the most urgent.",
)
@click.option(
    "--project",
    default="",
    metavar="NAME",
    help="Its name or id.  [default: todoist.project, else the Inbox]",
)
@click.option("--again", is_flag=True, help="Send what was sent before too.")
@click.option("--update", metavar="TASK", help="Change its text, --due, --priority or --project.")
@click.option("--complete", metavar="TASK", help="Complete it, after confirmation.")
@click.option("--delete", metavar="TASK", help="Delete it, after confirmation.")
@yes_option()
def command(
    session: Session,
    text: tuple[str, ...],
    note: str | None,
    actions: bool,
    due: str,
    priority: str | None,
    project: str,
    again: bool,
    update: str | None,
    complete: str | None,
    delete: str | None,
    yes: bool,
) -> None:
    """Add tasks to Todoist: TEXT, a note's open tasks, or the actions that `vk memory retro` found.

    A task that was sent before is skipped. Put your token in TODOIST_API_TOKEN. TASK is a Todoist task's id
    or link. --dry-run prints the requests, and needs no token.
    """
    from vault_kit.send.todoist import SentTask, TaskChange, add_tasks, preview_tasks

    endings = {"--complete": complete, "--delete": delete}
    only_one({"--note": note, "--actions": actions, "--update": update, **endings})
    only_one({"a text": text, "--actions": actions})
    only_one({**endings, "a new text, date, priority or project": text or due or priority or project})
    words, urgency = session.text_argument(text), int(priority[-1]) if priority else None
    confirm, dry_run = confirmation(session, yes), session.dry_run
    sent = partial(SentTask, observer=session.snapshot.observer, dry_run=dry_run)
    if update:
        change = TaskChange(words, due, urgency, project)
        results = [sent(update).update(change, show=lambda line: session.note(printable(line)))]
    elif complete:
        results = [sent(complete).complete(confirm)]
    elif delete:
        results = [sent(delete).delete(confirm)]
    elif text or note or actions:
        found = _tasks(session, words if text else None, note, due)
        tasks = [task._replace(due=task.due or due, priority=task.priority or urgency) for task in found]
        send = preview_tasks if dry_run else partial(add_tasks, write=session.write)
        results = send(session.snapshot, tasks, project=project, again=again)
    else:
        raise click.UsageError("Give a text, --note NOTE or --actions.")
    counts = Counter(result.status for result in results)
    session.report(
        {"dry_run": dry_run, "tasks": results, "counts": counts},
        lambda: _lines(results, dry_run, markdown=False),
        lambda: _lines(results, dry_run, markdown=True),
    )
    if counts["failed"]:
        session.exit(FAILED)


def _tasks(session: Session, text: str | None, note: str | None, due: str) -> list[OutgoingTask]:
    from vault_kit.send.todoist import task_from_text, tasks_from_actions, tasks_from_note

    vault = session.refreshed()
    if text is not None:
        return [task_from_text(text, due, vault.today)._replace(link=vault.find(note) if note else "")]
    return tasks_from_note(vault, note) if note else tasks_from_actions(vault)


def _lines(results: list[TaskResult], dry_run: bool, markdown: bool) -> Iterator[str]:
    statuses = [status_words(result.status, dry_run) for result in results]
    for result, status in zip(results, statuses, strict=True):
        parts = [status, result.text, result.id and f"({result.id})"]
        reason = f": {result.reason}" if result.reason and result.status != "updated" else ""
        yield result_line(" ".join(filter(None, parts)) + reason, markdown)
        yield from request_lines(result.requests, markdown)
    if markdown:
        yield ""
    hint = " --again sends a task once more." if set(statuses) == {"already sent"} else ""
    yield summary(statuses, dry_run, "No open tasks.") + hint

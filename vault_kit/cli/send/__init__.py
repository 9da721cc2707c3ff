"""`vk send`, and what its commands share: confirmation, and how requests and results are shown."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import click

from indexer.errors import VaultError
from indexer.messages import printable
from vault_kit.cli._commands import CommandGroup
from vault_kit.cli._session import Session

command = CommandGroup(
    __name__, help="Publish wiki pages to Notion, tasks to Todoist and events to a calendar."
)


FAILED = 2
# The statuses that report a deed, each with its verb.
_DEEDS = {
    "added": "add",
    "created": "create",
    "updated": "update",
    "completed": "complete",
    "deleted": "delete",
}


def confirmation(session: Session, yes: bool) -> Callable[[str], None]:
    """A function that returns only if the person agrees to what a sentence says."""

    def confirm(action: str) -> None:
        if yes:
            return
        if not session.interactive:
            raise VaultError(f"{printable(action)}? That needs your yes: use a terminal, or add --yes.")
        if not click.confirm(f"{printable(action)}?", err=True):
            raise VaultError("not confirmed, so nothing was changed")

    return confirm


def only_one(options: Mapping[str, object]) -> None:
    if len(given := [name for name, value in options.items() if value]) > 1:
        raise click.UsageError(f"{given[0]} and {given[1]} do not go together.")


def status_words(status: str, is_planned: bool) -> str:
    """A dry run says "would add", since nothing was added."""
    return f"would {_DEEDS[status]}" if is_planned and status in _DEEDS else status


def result_line(line: str, markdown: bool) -> str:
    from vault_kit.changes import inline

    return f"- {inline(line)}" if markdown else printable(line)


def request_lines(requests: Iterable[Mapping[str, Any]], markdown: bool) -> Iterator[str]:
    from vault_kit.changes import fenced
    from vault_kit.system import dumps

    for request in requests:
        body = [dumps(request["body"], indent=2)] if request["body"] else []
        text = "\n".join([f"{request['method']} {request['path']}", *body])
        yield fenced(text) if markdown else text


def summary(statuses: Iterable[str], dry_run: bool, nothing: str) -> str:
    """The last line, which counts the statuses as `status_words` gave them."""
    counted = ", ".join(f"{n} {status.replace('would ', 'to ')}" for status, n in Counter(statuses).items())
    if not counted:
        return nothing
    return f"Dry run, nothing sent: {counted}." if dry_run else f"{counted}."

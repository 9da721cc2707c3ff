"""`vk tasks`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from indexer.messages import printable
from vault_kit.cli._commands import vk_command
from vault_kit.cli._completion import complete_query
from vault_kit.cli._notes import explain_nothing
from vault_kit.cli._session import NO_MATCH, Session

if TYPE_CHECKING:
    from vault_kit.views import TaskState


@vk_command("tasks", reports=True, negations=True, example="vk tasks\nvk tasks --all --json")
@click.argument("words", nargs=-1, metavar="[QUERY]", shell_complete=complete_query)
@click.option(
    "--due", default="", metavar="DATES", help="Only those due then: today, '<today', 2027-01, A..B."
)
@click.option("--done", is_flag=True, help="List those that are done or cancelled instead.")
@click.option("--all", "everything", is_flag=True, help="List all, whether open or not.")
def command(session: Session, words: tuple[str, ...], due: str, done: bool, everything: bool) -> None:
    """List the open tasks, soonest due first. QUERY is any search."""
    from vault_kit.views import MarkdownWriter, task_items

    if done and everything:
        raise click.UsageError("Give --done or --all, not both.")
    state: TaskState = "all" if everything else "done" if done else "open"
    tasks = session.vault.tasks(session.text_argument(words), due=due, state=state)

    def text() -> Iterator[str]:
        for task in tasks:
            place = session.style(printable(task.path), fg="cyan") + f":{task.line}"
            details = session.style(f"  ({task.details})", dim=True) if task.details else ""
            yield f"{place}  {printable(f'[{task.status}] {task.text}')}{details}"

    link = session.snapshot.wikilink
    session.report({"tasks": tasks}, text, lambda: task_items(tasks, link, MarkdownWriter(link).words))
    if not tasks:
        if session.format != "json":
            explain_nothing(
                session, "No task matches." + " --all adds those that are done." * (state == "open")
            )
        session.exit(NO_MATCH)

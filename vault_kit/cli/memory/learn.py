"""`vk memory learn`."""

from typing import Any

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._reviews import finish, reviewer_option
from vault_kit.cli._session import Session

_EXAMPLE = """\
vk memory learn "Moved the queue to SQLite." --dead-end "Redis needs a server" --next "Load test"
vk memory learn --promote NOTE"""


@vk_command("learn", reports=True, writes=True, example=_EXAMPLE)
@click.argument("summary", nargs=-1)
@click.option("--title", default="", help="The title of the note about what happened.")
@click.option("--dead-end", "dead_ends", multiple=True, metavar="TEXT", help="What was tried and failed.")
@click.option(
    "--next",
    "next_steps",
    multiple=True,
    metavar="TEXT",
    help='What to do next; the next brief shows it under "Where you left off".',
)
@click.option("--project", default="", metavar="NAME", help="The project that was worked on.")
@click.option(
    "--promote",
    is_flag=False,
    flag_value="",
    metavar="[NOTE]",
    help="Turn this how-to note, or all that were proposed, into a skill for agents.",
)
@reviewer_option
def command(session: Session, summary: tuple[str, ...], reviewer: str | None, **work: Any) -> None:
    """Record what was learned, at the end of a piece of work.

    It sorts the lines that `vk capture` left in the inbox, writes one note about what happened, and updates
    the memories that this affects. SUMMARY says what happened, and may be - for stdin. It is no error if
    nothing is worth keeping.
    """
    from vault_kit.service import learn_from_work

    finish(session, learn_from_work(session.snapshot, reviewer, session.text_argument(summary), **work))

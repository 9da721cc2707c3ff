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
@click.option("--title", default="", help="The episode's title.")
@click.option("--dead-end", "dead_ends", multiple=True, metavar="TEXT", help="What was tried and failed.")
@click.option("--next", "next_steps", multiple=True, metavar="TEXT", help='For "Where you left off".')
@click.option("--project", default="", metavar="NAME", help="The project that was worked on.")
@click.option(
    "--promote",
    is_flag=False,
    flag_value="",
    metavar="[NOTE]",
    help="Write a procedure, or all proposed, as a skill.",
)
@reviewer_option
def command(session: Session, summary: tuple[str, ...], reviewer: str | None, **work: Any) -> None:
    """End a piece of work: drain the inbox, write one episode, and update what is known.

    SUMMARY says what happened, and may be - for stdin. Saving nothing is a success.
    """
    from vault_kit.service import learn_from_work

    finish(session, learn_from_work(session.snapshot, reviewer, session.text_argument(summary), **work))

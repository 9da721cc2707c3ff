"""`vk memory sync`."""

from functools import partial

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._reviews import exit_if_pending, reported, reviewer_option
from vault_kit.cli._session import Session


@vk_command(
    "sync",
    reports=True,
    writes=True,
    example="vk memory sync\nvk memory sync --reviewer agent\nvk memory sync --git",
)
@reviewer_option
@click.option(
    "--git",
    is_flag=True,
    help="For a timer: first merge from git and archive conversations; then commit, and push if that is "
    "switched on.",
)
def command(session: Session, reviewer: str | None, git: bool) -> None:
    """Make memories from what is new in archived conversations, handoffs and daily journals.

    It also takes in the work in progress from `vk memory state`, and what your other devices have added.
    Filters drop the chatter, and the reviewer chooses what to keep. With an agent or a model as the reviewer,
    lasting facts are offered to the wiki too. To archive conversations first, run `vk agents scan`.
    """
    from vault_kit.cli.git import announce, described
    from vault_kit.service import sync_memory

    tell = partial(announce, session) if git and not session.dry_run else None
    outcome, synced = sync_memory(session.snapshot, reviewer, partial(reported, session), tell)
    for line in described(synced) if synced else ():
        session.note(line)
    exit_if_pending(session, outcome)

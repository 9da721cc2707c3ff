"""`vk memory sync`."""

from contextlib import ExitStack
from functools import partial

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._reviews import finish, reviewer_option, start
from vault_kit.cli._session import PENDING_REVIEW, Session


@vk_command(
    "sync",
    reports=True,
    writes=True,
    example="vk memory sync\nvk memory sync --reviewer agent\nvk memory sync --git",
)
@reviewer_option
@click.option("--git", is_flag=True, help="The unattended run: merge and scan first, then commit and push.")
def command(session: Session, reviewer: str | None, git: bool) -> None:
    """Turn new evidence into memories: collect, filter, review, apply, and feed the wiki."""
    from vault_kit.agents import with_agents, with_git
    from vault_kit.cli.git import announce, described
    from vault_kit.memory import sync_phases

    session.snapshot.config.require("memory")
    synced, is_pending = None, False
    with ExitStack() as stack:
        if git and not session.dry_run:
            synced = stack.enter_context(with_git(session.snapshot, partial(announce, session)))
        run = start(session, "memory sync", reviewer)
        run.phases(with_agents(sync_phases))
        try:
            finish(session, run)
        except click.exceptions.Exit:  # what was written is committed, though a review is waiting
            is_pending = True
    if not session.dry_run:
        session.snapshot.refresh()  # a start hook has no time to index many new memories
    for line in described(synced) if synced else ():
        session.note(line)
    if is_pending:
        session.exit(PENDING_REVIEW)

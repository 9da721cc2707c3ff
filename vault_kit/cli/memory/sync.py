"""`vk memory sync`."""

from vault_kit.cli._commands import vk_command
from vault_kit.cli._reviewing import finish, reviewer_option, start
from vault_kit.cli._session import Session


@vk_command("sync", reports=True, writes=True, example="vk memory sync\nvk memory sync --reviewer agent")
@reviewer_option
def command(session: Session, reviewer: str | None) -> None:
    """Turn new evidence into memories: collect, filter, review, apply, and feed the wiki."""
    from vault_kit.memory.syncing import sync_phases

    session.vault.config.require("memory")
    run = start(session, "memory sync", reviewer)
    run.phases(sync_phases())
    finish(session, run)

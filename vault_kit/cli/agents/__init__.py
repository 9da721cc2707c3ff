"""`vk agents`."""

from indexer.messages import counted
from vault_kit.cli._commands import CommandGroup, vk_command
from vault_kit.cli._session import Session

command = CommandGroup(
    __name__, help="Archive coding agents' conversations, and write down what the agents should know."
)


@command.member
@vk_command("profile", reports=True, writes=True, example="vk agents profile")
def profile(session: Session) -> None:
    """Write a profile of you for agents, in which every line links to its source.

    It draws first on your agents' own rule and profile files, then on the best established memories, then on
    the rest.
    """
    from vault_kit.agents import profile_page
    from vault_kit.service import update_profile

    path, claims, applied = update_profile(session.snapshot, session.write)
    session.report(
        {"path": path, "claims": claims, **applied.summary()},
        lambda: [
            *(f"{claim.section:<14}{claim.text}" for claim in claims),
            f"{counted(len(claims), 'claim')} in {path}.",
        ],
        lambda: [profile_page(claims)],
    )
    if not claims:
        session.note("It draws on your agents' rule files, and on preferences that `vk memory add` keeps.")

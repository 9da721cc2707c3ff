"""`vk tags`."""

from vault_kit.cli._commands import vk_command
from vault_kit.cli._session import Session


@vk_command("tags", reports=True, example='vk tags\nvk search "tag:health"')
def command(session: Session) -> None:
    """List every tag with the number of notes that carry it."""
    tags = session.vault.tags()
    if not tags:
        session.note("No note has a tag yet.")
    session.report(
        {"tags": tags},
        lambda: (f"{entry.notes:>6}  #{entry.tag}" for entry in tags),
        lambda: (f"- #{entry.tag} ({entry.notes})" for entry in tags),
    )

"""`vk undo`"""

from contextlib import suppress

import click

from indexer.errors import VaultError
from vault_kit.cli._commands import vk_command
from vault_kit.cli._session import Session


@vk_command("undo", reports=True, writes=True, example="vk undo 1 --dry-run\nvk undo")
@click.argument("id", required=False)
def command(session: Session, id: str | None) -> None:
    """Take a change back, byte for byte: the one with this ID in `vk history`, or else the newest.

    It refuses where that would lose a later edit. Run it again to go further back.
    """
    from vault_kit.changes import undo
    from vault_kit.cli._writing import root_without_settings, show

    applied = undo(root_without_settings(session), id, dry_run=session.dry_run)
    if any(change.source for change in applied.files) and not session.dry_run:
        from vault_kit.refactor import links_left_astray

        with suppress(VaultError):  # the undo is done, whatever is wrong with the settings or the cache
            applied.warnings += links_left_astray(session.snapshot, applied)
    if applied.undid and session.format != "json":
        verb = "Would undo" if session.dry_run else "Undid"
        session.print(f"{verb} change {applied.undid.id} (vk {applied.undid.command}).")
    show(session, applied, report=True)

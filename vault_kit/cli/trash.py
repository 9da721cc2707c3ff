"""`vk trash`"""

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._completion import complete_note
from vault_kit.cli._session import Session

_EXAMPLE = """vk trash Smoker --dry-run
vk trash apiary-map.svg Daily --allow '**'"""


@vk_command("trash", reports=True, writes=True, example=_EXAMPLE)
@click.argument("files", metavar="FILE...", nargs=-1, required=True, shell_complete=complete_note)
def command(session: Session, files: tuple[str, ...]) -> None:
    """Move notes, attachments or folders to the trash, and name the links that break.

    `vk undo` brings them back.
    """
    from vault_kit.cli._writing import refactor
    from vault_kit.service import trash

    refactor(session, trash, files)

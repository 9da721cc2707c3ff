"""`vk move`"""

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._completion import complete_note
from vault_kit.cli._session import Session

_EXAMPLE = """vk move Queens "Raising queens" --dry-run
vk move apiary-map.svg Hives/ --allow '**'
vk move Daily Archive/2026 --allow '**'"""


@vk_command("move", reports=True, writes=True, example=_EXAMPLE)
@click.argument("old", shell_complete=complete_note)
@click.argument("new")
def command(session: Session, old: str, new: str) -> None:
    """Move or rename a note, attachment or folder, and keep every link and query working.

    NEW is a path from the top of the vault, or a folder to move into. If OLD and NEW are both just names,
    the note stays in its folder. Paths that start with ./ or ../ are taken from the working directory.
    """
    from vault_kit.cli._writing import refactor
    from vault_kit.service import move

    refactor(session, move, old, new)

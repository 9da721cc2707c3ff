"""`vk merge`"""

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._completion import complete_note
from vault_kit.cli._session import Session

_EXAMPLE = """vk merge Smoker "Hive inspection" --dry-run"""


@vk_command("merge", reports=True, writes=True, example=_EXAMPLE)
@click.argument("source", metavar="FROM", shell_complete=complete_note)
@click.argument("target", metavar="INTO", shell_complete=complete_note)
def command(session: Session, source: str, target: str) -> None:
    """Merge one note into another, and point its links there.

    The text of FROM goes at the end of INTO, its properties join those of INTO, and its name becomes an
    alias. FROM goes to the trash.
    """
    from vault_kit.cli._writing import refactor
    from vault_kit.service import merge

    refactor(session, merge, source, target)

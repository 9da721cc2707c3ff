"""`vk similar`."""

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._completion import complete_note
from vault_kit.cli._hits import limit_option, mode_option, report_hits
from vault_kit.cli._session import Session
from vault_kit.layouts.tables.search import Mode


@vk_command("similar", reports=True, example='vk similar "Queen rearing" --limit 5')
@click.argument("note", shell_complete=complete_note)
@limit_option
@mode_option
def command(session: Session, note: str, limit: int, mode: Mode | None) -> None:
    """Find the notes most like NOTE."""
    found = session.vault.similar(note, limit=limit, mode=mode)
    report_hits(session, found, f"No note is like {found.query}.")

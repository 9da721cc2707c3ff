"""`vk show`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._completion import complete_note
from vault_kit.cli._session import Session

if TYPE_CHECKING:
    from vault_kit.views import NoteView


@vk_command("show", reports=True, example='vk show Varroa\nvk show "Varroa#Treatment" --json')
@click.argument("note", shell_complete=complete_note, metavar="NOTE[#HEADING]")
def command(session: Session, note: str) -> None:
    """Print a note, or one section or block of it."""
    view = session.vault.show(session.text_argument([note]))
    session.report(view, lambda: _text(session, view), lambda: [view.text.strip("\n")])


def _text(session: Session, view: "NoteView") -> Iterator[str]:
    from vault_kit.jsonify import dumps

    yield session.style(view.path, bold=True)
    for key, value in view.properties.items():
        yield session.style(f"{key}: {value if isinstance(value, str) else dumps(value)}", dim=True)
    yield ""
    yield view.text.strip("\n")

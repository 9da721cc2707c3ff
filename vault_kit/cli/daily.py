"""`vk daily`"""

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._session import NO_MATCH, Session

_EXAMPLE = """vk daily "- [ ] Order frames"
vk daily --today 2026-05-23"""


@vk_command("daily", reports=True, writes="on request", example=_EXAMPLE)
@click.argument("text", nargs=-1)
def command(session: Session, text: tuple[str, ...]) -> None:
    """Show today's daily note, or append TEXT (- for stdin) to it.

    Its folder, date format and template are those in Obsidian's settings. --today chooses another day.
    """
    from vault_kit.changes import Changeset
    from vault_kit.cli._writing import refactor
    from vault_kit.refactor import daily_path
    from vault_kit.service import daily

    if text:
        session.writes = True
        refactor(session, daily, session.text_argument(text))
        return
    path = daily_path(session.snapshot)
    written = Changeset(session.snapshot.root, "daily").read(path)
    session.report({"path": path, "text": written}, lambda: [written.removesuffix("\n")] if written else [])
    if written is None:
        session.note(f"There is no {path} yet. `vk daily TEXT` starts it.")
        session.exit(NO_MATCH)

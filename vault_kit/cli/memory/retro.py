"""`vk memory retro`, and the same routing for `vk capture --file`."""

import datetime
from pathlib import Path

import click

from indexer.errors import VaultError
from vault_kit.cli._commands import vk_command
from vault_kit.cli._reviewing import finish, reviewer_option, start
from vault_kit.cli._session import Session

_LARGEST = 2_000_000  # bytes that are read before the text is refused


@vk_command("retro", reports=True, writes=True, example="vk memory retro\nvk memory retro --since 2026-01-01")
@click.option(
    "--since",
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="YYYY-MM-DD",
    help="Start here, not at the checkpoint.",
)
@reviewer_option
def command(session: Session, since: datetime.datetime | None, reviewer: str | None) -> None:
    """Route the braindumps in your daily notes to notes, actions and threads.

    A braindump is under a Braindump heading, in a [!braindump] callout, or tagged #braindump. Daily notes are
    never changed, and no piece is routed twice.
    """
    from vault_kit.memory.retro import retro

    session.vault.config.require("captures")
    run = start(session, "memory retro", reviewer)
    retro(run, since.date() if since else None)
    finish(session, run)


def route_file(session: Session, file: str, reviewer: str | None) -> None:
    from indexer.paths import is_markdown
    from indexer.text import decode, readable
    from vault_kit.memory.retro import route_text
    from vault_kit.naming import vault_path_of

    vault = session.vault
    vault.config.require("captures")
    if file == "-":
        text, name, path = session.text_argument([file]), "stdin", None
    else:
        location = Path(file) if Path(file).exists() else vault.root / file
        try:
            with location.open("rb") as opened:
                text = readable(decode(opened.read(_LARGEST)).text)
        except (OSError, VaultError) as error:
            raise VaultError(f"cannot read {file}: {getattr(error, 'strerror', None) or error}") from None
        name, path = location.stem, vault_path_of(str(vault.root), str(location))
    run = start(session, "capture --file", reviewer)
    is_note = path is not None and is_markdown(path) and vault.catalog.info(path) is not None
    route_text(run, text, name, path or "" if is_note else "")
    finish(session, run)

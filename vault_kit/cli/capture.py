"""`vk capture`."""

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._session import Session

_EXAMPLE = """\
vk capture "Try uv for the release build" --tags tooling
pbpaste | vk capture -
vk capture --file meeting.txt"""


@vk_command("capture", reports=True, writes=True, example=_EXAMPLE)
@click.argument("text", nargs=-1)
@click.option("--tags", multiple=True, metavar="A,B", help="Tags for the line.")
@click.option("--type", "kind", default="", metavar="TYPE", help="What it is, such as decision or semantic.")
@click.option("--file", metavar="FILE", help="Split a messy text by topic and route each piece (- is stdin).")
@click.option(
    "--reviewer", type=click.Choice(("rules", "agent", "llm")), help="Who routes the pieces of --file."
)
def command(
    session: Session,
    text: tuple[str, ...],
    tags: tuple[str, ...],
    kind: str,
    file: str | None,
    reviewer: str | None,
) -> None:
    """Add a line to the inbox, for `vk memory learn` to sort later. TEXT may be - for stdin."""
    if file is not None:
        if text or tags or kind:
            raise click.UsageError("--file takes no TEXT, --tags or --type.")
        from vault_kit.cli.memory.retro import route_file

        route_file(session, file, reviewer)
        return
    from vault_kit.changes.changeset import Changeset
    from vault_kit.cli._writing import write
    from vault_kit.memory.capture import capture

    changes = Changeset(session.vault.root, "capture")
    path = capture(session.vault, changes, session.text_argument(text), tags=tags, type=kind)
    applied = write(session, changes)
    session.report(
        {"path": path, **applied.summary()}, lambda: [] if session.dry_run else [f"Captured in {path}"]
    )

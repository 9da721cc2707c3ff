"""`vk capture`."""

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._options import encoding_option
from vault_kit.cli._session import Session

_EXAMPLE = """\
vk capture "Try uv for the release build" --tags tooling
pbpaste | vk capture -
vk capture --file meeting.txt"""


@vk_command("capture", reports=True, writes=True, example=_EXAMPLE)
@click.argument("text", nargs=-1)
@click.option("--tags", multiple=True, metavar="A,B", help="Tags for the line.")
@click.option(
    "--type", "kind", default="", metavar="TYPE", help="What the line is, such as decision, learning or todo."
)
@click.option("--file", metavar="FILE", help="Split a long text into tasks, notes and memories (- is stdin).")
@click.option(
    "--reviewer", type=click.Choice(("rules", "agent", "llm")), help="Who sorts the pieces of --file."
)
@encoding_option
def command(
    session: Session,
    text: tuple[str, ...],
    tags: tuple[str, ...],
    kind: str,
    file: str | None,
    reviewer: str | None,
) -> None:
    """Jot a line down in memory's inbox, for `vk memory learn` to sort later.

    TEXT may be - for stdin.
    """
    if file is not None:
        if text or tags or kind:
            raise click.UsageError("--file takes no TEXT, --tags or --type.")
        _route_file(session, file, reviewer)
        return
    if reviewer:
        raise click.UsageError("--reviewer goes with --file. A line is judged later, by `vk memory learn`.")
    from vault_kit.service import capture

    vault, words = session.snapshot, session.text_argument(text)
    path, applied = capture(vault, words, tags=tags, type=kind, write=session.write)
    session.report(
        {"path": path, **applied.summary()}, lambda: [] if session.dry_run else [f"Captured in {path}"]
    )


def _route_file(session: Session, file: str, reviewer: str | None) -> None:
    from pathlib import Path

    from vault_kit.cli._reviews import finish
    from vault_kit.service import route_capture

    given = session.text_argument([file]) if file == "-" else Path(file)
    finish(session, route_capture(session.snapshot, reviewer, given, session.encoding))

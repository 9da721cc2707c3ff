"""`vk history`"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._options import limit_option
from vault_kit.cli._session import Session

if TYPE_CHECKING:
    from vault_kit.changes import Recorded


@vk_command("history", reports=True, example="vk history\nvk history --files --limit 3")
@limit_option(20, "How many changes to list.")
@click.option("--files", is_flag=True, help="List every file of each change.")
def command(session: Session, limit: int, files: bool) -> None:
    """List what vault-kit changed in this vault from this device, newest first."""
    from vault_kit.changes import history, interrupted_change
    from vault_kit.cli._writing import root_without_settings

    root = root_without_settings(session)
    records = history(root, limit)
    if interrupted := interrupted_change(root):
        session.note(f"warning: {interrupted.notice()}")
    changes = [
        {**{k: v for k, v in entry._asdict().items() if k != "folders"}, "undone_by": undone_by}
        for entry, undone_by in records
    ]
    session.report({"changes": changes}, lambda: _text(records, files), lambda: _markdown(records))


def _row(record: "Recorded") -> list[str]:
    entry, undone_by = record
    what = entry.outline()
    state = f" (undone by {undone_by})" if undone_by else ""
    return [entry.id, entry.time[:16].replace("T", " "), entry.author, entry.command, what + state]


def _text(records: "list[Recorded]", files: bool) -> Iterator[str]:
    if not records:
        yield "No changes yet. Whatever vault-kit writes in this vault is listed here, for `vk undo`."
    rows = [_row(record) for record in records]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row, (entry, _) in zip(rows, records, strict=True):
        yield "  ".join(map(str.ljust, row, widths)).rstrip()
        yield from (f"    {change.described()}" for change in entry.files if files)


def _markdown(records: "list[Recorded]") -> Iterator[str]:
    from vault_kit.changes import cell

    yield "| id | time | author | command | files |\n|---|---|---|---|---|"
    yield from (f"| {' | '.join(map(cell, _row(record)))} |" for record in records)

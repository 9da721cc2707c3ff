"""`vk properties`."""

from typing import TYPE_CHECKING

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._notes import explain_nothing
from vault_kit.cli._session import NO_MATCH, Session

if TYPE_CHECKING:
    from vault_kit.views import PropertyCount


@vk_command("properties", reports=True, example="vk properties\nvk properties tags")
@click.argument("words", nargs=-1, metavar="[NAME]")
def command(session: Session, words: tuple[str, ...]) -> None:
    """List every property with its type and the number of notes that have it, or one property's values."""
    from vault_kit.service import list_properties, property_values
    from vault_kit.settings import nearest

    name, vault = session.text_argument(words).strip(), session.refreshed()
    if not name:
        counts = list_properties(vault)
        rows = [[count.notes, count.name, _types(count)] for count in counts]
        _report(session, {"properties": counts}, ["notes", "property", "type"], rows)
        if not counts:
            explain_nothing(session, "No note has a property yet.")
        return
    values = property_values(vault, name)
    rows = [[count.notes, count.text] for count in values]
    _report(session, {"name": name, "values": values}, ["notes", name], rows)
    if not values:
        near = nearest(name, [count.name for count in list_properties(vault)])
        explain_nothing(session, f"No note has '{name}'" + (f"; {near}" if near.startswith("did") else "."))
        session.exit(NO_MATCH)


def _types(count: "PropertyCount") -> str:
    others = [f"{number} {kind}" for kind, number in count.types.items() if kind != count.type]
    remarks = ", ".join([*others, *[f"inline in {count.inline}"] * bool(count.inline)])
    return f"{count.type} ({remarks})" if remarks else count.type


def _report(session: Session, data: object, columns: list[str], rows: list[list[object]]) -> None:
    from graph.queries import Result
    from vault_kit.views import MarkdownWriter, TerminalWriter

    writer = MarkdownWriter(session.snapshot.wikilink) if session.format == "markdown" else TerminalWriter()
    session.report(data, lambda: writer.lines(Result("table", columns, rows)) if rows else [])

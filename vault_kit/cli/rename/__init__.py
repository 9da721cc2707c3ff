"""`vk rename`."""

import click

from vault_kit.cli._commands import CommandGroup, vk_command
from vault_kit.cli._completion import complete_note
from vault_kit.cli._session import Session

command = CommandGroup(
    __name__, help="Rename a tag, a property or a heading everywhere. `vk move` renames files."
)


@command.member
@vk_command(
    "tag",
    reports=True,
    writes=True,
    example="vk rename tag health care --dry-run\nvk rename tag health care/bees --allow '**'",
)
@click.argument("old")
@click.argument("new")
def tag(session: Session, old: str, new: str) -> None:
    """Rename a tag and those nested under it, in text, properties and queries.

    OLD is matched in any letter case. If NEW is in use, the two become one.
    """
    from vault_kit.cli._writing import refactor
    from vault_kit.service import rename_tag

    refactor(session, rename_tag, old, new)


@command.member
@vk_command("property", reports=True, writes=True, example="vk rename property tags topics --dry-run")
@click.argument("old")
@click.argument("new")
def property_name(session: Session, old: str, new: str) -> None:
    """Rename a property in notes, inline fields, queries and Obsidian's types.

    OLD is matched in any letter case. If a note has both names with different values, lists are joined and
    anything else stops the command.
    """
    from vault_kit.cli._writing import refactor
    from vault_kit.service import rename_property

    refactor(session, rename_property, old, new)


@command.member
@vk_command(
    "heading",
    reports=True,
    writes=True,
    example='vk rename heading "Queens#Marking" "Marking a queen" --dry-run',
)
@click.argument("old", metavar="NOTE#OLD", shell_complete=complete_note)
@click.argument("new")
def heading(session: Session, old: str, new: str) -> None:
    """Rename a heading, with every link to it.

    If the note has the heading twice, write NOTE#PARENT#OLD.
    """
    from vault_kit.cli._writing import refactor
    from vault_kit.service import rename_heading

    refactor(session, rename_heading, old, new)

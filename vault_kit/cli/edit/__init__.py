"""`vk edit`."""

import click

from vault_kit.cli._commands import CommandGroup, vk_command
from vault_kit.cli._completion import complete_note
from vault_kit.cli._session import NO_MATCH, Session

command = CommandGroup(__name__, help="Change a note's text, properties or tasks, and keep every other byte.")


where_option = click.option(
    "--where", metavar="QUERY", help="Change every note that this search finds; leave NOTE out."
)


def _change(session: Session, words: tuple[str, ...], where: str | None, *, has_value: bool) -> None:
    from vault_kit.cli._writing import refactor
    from vault_kit.service import NoMatchError, edit_set, edit_unset

    if len(words) != (where is None) + 1 + has_value:
        raise click.UsageError(f"Give NOTE or --where QUERY, and then KEY{' VALUE' * has_value}.")
    note, key, *value = words if where is None else ("", *words)
    try:
        if has_value:
            refactor(session, edit_set, note, key, session.text_argument(value), where or "")
        else:
            refactor(session, edit_unset, note, key, where or "")
    except NoMatchError as error:
        session.note(str(error))
        session.report({"matched": 0, "files": []}, list)
        session.exit(NO_MATCH)


@command.member
@vk_command(
    "append",
    reports=True,
    writes=True,
    example='vk edit append "Queens#Marking" "Blue is for 2025." --dry-run',
)
@click.argument("note", metavar="NOTE[#HEADING]", shell_complete=complete_note)
@click.argument("text", nargs=-1, required=True)
def append(session: Session, note: str, text: tuple[str, ...]) -> None:
    """Add TEXT (- for stdin) at the end of a note or a section."""
    from vault_kit.cli._writing import refactor
    from vault_kit.service import edit_append

    refactor(session, edit_append, note, session.text_argument(text))


@command.member
@vk_command(
    "prepend", reports=True, writes=True, example='vk edit prepend Queens "Read this in May." --dry-run'
)
@click.argument("note", metavar="NOTE[#HEADING]", shell_complete=complete_note)
@click.argument("text", nargs=-1, required=True)
def prepend(session: Session, note: str, text: tuple[str, ...]) -> None:
    """Add TEXT (- for stdin) after a note's properties, or under a heading."""
    from vault_kit.cli._writing import refactor
    from vault_kit.service import edit_prepend

    refactor(session, edit_prepend, note, session.text_argument(text))


@command.member
@vk_command(
    "section",
    reports=True,
    writes=True,
    example='vk edit section "Queens#Marking" "We no longer mark them." --dry-run',
)
@click.argument("note", metavar="NOTE#HEADING", shell_complete=complete_note)
@click.argument("text", nargs=-1, required=True)
def section(session: Session, note: str, text: tuple[str, ...]) -> None:
    """Replace the text under a heading, or of a ^block, with TEXT (- for stdin).

    The heading or the block's id stays. The heading's subsections are replaced too.
    """
    from vault_kit.cli._writing import refactor
    from vault_kit.service import edit_section

    refactor(session, edit_section, note, session.text_argument(text))


@command.member
@vk_command(
    "replace",
    reports=True,
    writes=True,
    example='vk edit replace Budget "the hall" "the barn" --all --dry-run',
)
@click.argument("note", metavar="NOTE[#HEADING]", shell_complete=complete_note)
@click.argument("old")
@click.argument("new")
@click.option("--all", "every", is_flag=True, help="Replace every occurrence.")
def replace(session: Session, note: str, old: str, new: str, every: bool) -> None:
    """Replace the exact text OLD with NEW.

    OLD must occur only once, unless you give --all. OLD or NEW may be - for stdin.
    """
    from vault_kit.cli._writing import refactor
    from vault_kit.service import edit_replace

    old, new = (session.text_argument([t]).removesuffix("\n") if t == "-" else t for t in (old, new))
    refactor(session, edit_replace, note, old, new, every)


@command.member
@vk_command(
    "set",
    reports=True,
    writes=True,
    example="vk edit set Queens status draft --dry-run\n"
    "vk edit set --where path:Hives checked true --dry-run",
)
@click.argument("words", nargs=-1, required=True, metavar="NOTE KEY VALUE", shell_complete=complete_note)
@where_option
def set_property(session: Session, words: tuple[str, ...], where: str | None) -> None:
    """Set a property. VALUE is text, a number, true, false or a list such as '[a, b]'."""
    _change(session, words, where, has_value=True)


@command.member
@vk_command("unset", reports=True, writes=True, example="vk edit unset Queens tags --dry-run")
@click.argument("words", nargs=-1, required=True, metavar="NOTE KEY", shell_complete=complete_note)
@where_option
def unset_property(session: Session, words: tuple[str, ...], where: str | None) -> None:
    """Remove a property."""
    _change(session, words, where, has_value=False)


@command.member
@vk_command("task", reports=True, writes=True, example="vk edit task Budget:27 --dry-run")
@click.argument("place", metavar="NOTE:LINE", shell_complete=complete_note)
@click.option("--status", default="x", metavar="X", help="The character for the box; ' ' opens it again.")
def task(session: Session, place: str, status: str) -> None:
    """Tick the task on that line, which `vk tasks` shows.

    The done date, and the next task of a recurring one, are written as the Tasks plugin writes them.
    """
    from vault_kit.cli._writing import refactor
    from vault_kit.service import edit_task

    refactor(session, edit_task, place, status)


@command.member
@vk_command(
    "link",
    reports=True,
    writes=True,
    example="vk edit link Smoker --dry-run\nvk edit link --to Varroa --dry-run",
)
@click.argument("note", metavar="[NOTE]", default="", shell_complete=complete_note)
@click.option(
    "--to", default="", metavar="NOTE", shell_complete=complete_note, help="Only mentions of this note."
)
def link(session: Session, note: str, to: str) -> None:
    """Turn the first mention of each other note's name or alias into a link, in NOTE or in all notes."""
    from vault_kit.cli._writing import refactor
    from vault_kit.service import edit_link

    refactor(session, edit_link, note, to)

"""`vk wiki`."""

import click

from vault_kit.cli._commands import CommandGroup, vk_command
from vault_kit.cli._completion import complete_note
from vault_kit.cli._reviews import finish, reviewer_option
from vault_kit.cli._session import Session

command = CommandGroup(__name__, help="Turn sources into linked, cited pages, and keep them in order.")


@command.member
@vk_command("dream", reports=True, writes=True, example="vk wiki dream\nvk wiki dream --dry-run")
@reviewer_option
def dream(session: Session, reviewer: str | None) -> None:
    """Tidy the wiki, as you might once a week.

    It checks the pages, updates those whose sources have changed, writes a page for each confirmed
    contradiction, merges pages that are nearly the same, and rebuilds index.md.
    """
    from vault_kit.service import dream_wiki

    finish(session, dream_wiki(session.snapshot, reviewer))


@command.member
@vk_command("supersede", reports=True, writes=True, example="vk wiki supersede OLD NEW")
@click.argument("old", shell_complete=complete_note)
@click.argument("new", shell_complete=complete_note)
def supersede(session: Session, old: str, new: str) -> None:
    """Mark the wiki page OLD as replaced by NEW.

    OLD keeps its text, but gets low confidence and ranks lower in search and in answers.
    """
    from vault_kit.service import supersede_page

    supersede_page(session.snapshot, old, new, lambda changes: session.write(changes, report=True))

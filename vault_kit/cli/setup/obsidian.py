"""`vk setup obsidian`."""

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._session import Session

_EXAMPLES = "vk setup obsidian\nvk setup obsidian --events --with colours --with bases --dry-run"
_RELOAD = (
    "If Obsidian is open, restart it now, before you change any of its settings: it keeps them in memory and "
    "would overwrite these."
)
_OFFER = (
    "Also on offer: --events (refresh at start, lint on save), and --with colours, attachments, types, bases "
    "or all."
)


@vk_command("obsidian", reports=True, writes=True, example=_EXAMPLES)
@click.option(
    "--events", is_flag=True, help="Also refresh the index at start, and lint a note when it is saved."
)
@click.option(
    "--with",
    "extras",
    multiple=True,
    type=click.Choice(["colours", "attachments", "types", "bases", "all"]),
    help="Also set graph colour groups, the attachment folder, property types, or Bases views.",
)
@click.option("--remove", is_flag=True, help="Take vault-kit's commands and colour groups out again.")
def command(session: Session, events: bool, extras: tuple[str, ...], remove: bool) -> None:
    """Add vault-kit's commands to Obsidian's Shell commands plugin, beside your own."""
    from vault_kit.changes import Changeset
    from vault_kit.setup.obsidian import (
        EXTRAS,
        install_commands,
        plugin_advice,
        remove_colour_groups,
        remove_commands,
    )

    if remove and (events or extras):
        raise click.UsageError("--remove takes out all that is vault-kit's, and takes no --events or --with.")
    vault = session.snapshot
    changeset = Changeset(vault.root, "setup obsidian")
    titles: list[str] = []
    if remove:
        remove_commands(changeset)
        remove_colour_groups(changeset, vault.config)
    else:
        titles = install_commands(changeset, events=events, has_wiki=bool(vault.config.paths.wiki))
        for name in (name for name in EXTRAS if {name, "all"} & set(extras)):
            EXTRAS[name](changeset, vault.config)
    applied = session.write(changeset)
    advice = [
        None if remove else plugin_advice(vault.root),
        _RELOAD if applied.changed and not applied.dry_run else None,
        None if remove or events or extras else _OFFER,
    ]
    steps = [step for step in advice if step]
    listed = (
        ['In the command palette, type "vault-kit":', *(f"- {title}" for title in titles), ""]
        if titles
        else []
    )
    session.report({"commands": titles, "next": steps, **applied.summary()}, lambda: [*listed, *steps])

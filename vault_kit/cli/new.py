"""`vk new`: a note from a template."""

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._session import Session


@vk_command(
    "new",
    reports=True,
    writes=True,
    example='vk new concept "Brood cycle"\nvk new sop "Winter feeding" --set tags=bees,winter',
)
@click.argument("kind")
@click.argument("title", nargs=-1, required=True)
@click.option(
    "--set", "assignments", metavar="KEY=VALUE", multiple=True, help="Set a property; lists take commas."
)
def command(session: Session, kind: str, title: tuple[str, ...], assignments: tuple[str, ...]) -> None:
    """Make a note with valid properties, in the folder that the layout gives its kind, and print its path.

    \b
    KIND is `note` for a note of your own, or one of:
      wiki pages     concept entity comparison synthesis contradiction source-summary
      memories       episodic semantic procedural decision person project external_ref
                     pattern learning gotcha convention failed_approach
      machine notes  research doc sop script-doc
    """
    from vault_kit.changes import Changeset
    from vault_kit.setup.layout import list_in_index, plan_note

    given = {}
    for assignment in assignments:
        key, sign, value = assignment.partition("=")
        if not sign or not key.strip():
            raise click.UsageError(f"--set takes KEY=VALUE, not '{assignment}'")
        given[key.strip()] = value.strip()
    vault = session.snapshot
    changes = Changeset(vault.root, "new")
    path = plan_note(changes, vault.config, kind, session.text_argument(title), vault.today, given)
    list_in_index(vault, changes, path)
    applied = session.write(changes)
    shown = [] if session.dry_run else [path]
    session.report(
        {"path": path, "uri": vault.uri(path), **applied.summary()},
        lambda: shown,
        lambda: (f"[[{note.removesuffix('.md')}]]" for note in shown),
    )

"""`vk init`: give a vault a layout."""

import contextlib
import os
from collections.abc import Iterator
from typing import Any

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._options import yes_option
from vault_kit.cli._session import Session

REVIEWERS = ("rules", "agent", "llm", "claude", "codex", "ollama")


@vk_command(
    "init",
    reports=True,
    writes=True,
    example="vk init ~/Notes\nvk init ~/code/app --layout bank --reviewer rules\nvk init --role contributor",
)
@click.argument("path", required=False)
@click.option("--layout", metavar="NAME", help="default, tiered, cards, bank, agent-wiki or human-machine.")
@click.option(
    "--reviewer",
    type=click.Choice(REVIEWERS),
    help="Who writes wiki pages and chooses memories on this device.",
)
@click.option("--model", metavar="NAME", help="The reviewer's model.")
@click.option(
    "--role",
    type=click.Choice(["publisher", "contributor"]),
    help="With several devices: the one publisher keeps the wiki and memory, and contributors add to them.",
)
@yes_option("Let it use folders that have notes, and an existing wiki's pages and index, without asking.")
def command(
    session: Session,
    path: str | None,
    layout: str | None,
    reviewer: str | None,
    model: str | None,
    role: str | None,
    yes: bool,
) -> None:
    """Set up the wiki and memory, in a new vault or an existing one.

    It writes vault-kit.toml, the first pages, and instructions for coding agents. It overwrites nothing.
    Before it uses a folder that already has notes, it asks; without a terminal, it leaves that folder to you.
    A layout is a choice of folders for the wiki and memory. Without --layout, it takes the one that the vault
    already follows.
    """
    from vault_kit.changes import Changeset
    from vault_kit.settings import config_folder, device_settings, save_settings
    from vault_kit.setup.layout import LayoutSetup, reviewer_settings

    def ask(question: str) -> bool | None:
        return yes or (click.confirm(question, err=True) if session.interactive else None)

    if model and not reviewer:
        raise click.UsageError("--model needs --reviewer")
    has_reviewer = "reviewer" in device_settings()
    settings: dict[str, Any] = {"role": role} if role else {}
    if reviewer:
        settings["reviewer"] = reviewer_settings(reviewer, model)
    with _folder(session, path):
        changes = Changeset(session.snapshot.root, "init")
        outcome = LayoutSetup(session.snapshot, changes, ask, session.allow).plan(layout)
        applied = session.write(changes)
    if applied.changed and not (reviewer or has_reviewer or session.dry_run):
        settings |= _offer_reviewer(session, outcome.remarks, prompt=session.interactive and not yes)
    if settings and not session.dry_run:
        save_settings(settings)
        outcome.remarks.append(f"Saved this device's {' and '.join(settings)} in {config_folder()}.")

    def lines() -> Iterator[str]:
        if not session.dry_run:
            yield from (f"{change.action} {change.path}" for change in applied.files)
        yield from outcome.remarks
        if not session.dry_run:
            yield f"{session.snapshot.root} has the '{outcome.layout}' layout."
        if applied.changed and not session.dry_run:
            first = "`vk wiki ingest SOURCE` to add to the wiki" if session.snapshot.config.paths.wiki else ""
            yield f"Next: {first or '`vk memory add TEXT`'}, and `vk setup agents` to connect your agents."

    session.report({**vars(outcome), **applied.summary()}, lines, lambda: (f"- {line}" for line in lines()))


@contextlib.contextmanager
def _folder(session: Session, path: str | None) -> Iterator[None]:
    """Point the session at the vault's folder. One made here goes again if it stays empty."""
    from vault_kit.settings import vault_around

    # Never the vault that happens to be open in Obsidian: that would be a surprise.
    named = path or session.vault_path or os.environ.get("VK_VAULT") or vault_around(os.getcwd()) or "."
    folder = session.vault_path = os.path.abspath(os.path.expanduser(named))
    if named == "." and not path and folder == os.path.expanduser("~"):
        raise click.UsageError("this is your home folder. Name the vault's own folder: vk init PATH")
    made = []
    while not os.path.lexists(folder):
        made.append(folder)
        folder = os.path.dirname(folder)
    if made:
        os.makedirs(made[0], exist_ok=True)
    try:
        yield
    finally:
        for folder in made:
            with contextlib.suppress(OSError):
                os.rmdir(folder)


def _offer_reviewer(session: Session, remarks: list[str], prompt: bool) -> dict[str, Any]:
    """A model reads the person's notes, so one is only ever chosen by name, never by --yes."""
    from indexer.errors import VaultError
    from vault_kit.review import PROGRAMS
    from vault_kit.setup.layout import installed_reviewers, reviewer_settings

    found = installed_reviewers()
    if not found:
        return {}
    if not prompt:
        remarks.append(f"A model can judge sources and memories: `vk init --reviewer {'|'.join(found)}`.")
        return {}
    choices = {"rules": "offline; quotes and extracts", **{name: PROGRAMS[name] for name in found}}
    click.echo("".join(f"\n  {name:8}{about}" for name, about in choices.items()), err=True)
    question = "Who should judge sources and memories?"
    name = click.prompt(question, type=click.Choice(list(choices)), default="rules", err=True)
    try:
        return {"reviewer": reviewer_settings(name, None)}
    except VaultError as error:
        session.note(f"warning: {error}")
        return {}

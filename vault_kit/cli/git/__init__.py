"""`vk git`."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from indexer.messages import abridged, counted
from vault_kit.cli._commands import CommandGroup, vk_command
from vault_kit.cli._session import Session

if TYPE_CHECKING:
    from vault_kit.devices import Synced

command = CommandGroup(__name__, help="Share the vault's memory between devices.")


_LISTED = 20


def announce(session: Session, upstream: str, paths: list[str]) -> bool:
    session.note(f"This is the first push from this device. It sends to {upstream}:")
    for line in _by_folder(paths):
        session.note(line)
    return not session.interactive or click.confirm("Push them?", default=True, err=True)


def described(synced: "Synced", dry_run: bool = False) -> Iterator[str]:
    if dry_run:
        yield f"As the {synced.role}, this device would commit {_files(synced.committed)}."
        yield from _by_folder(synced.committed)
        return
    done = [f"merged {_files(synced.merged)} from {synced.upstream}"] if synced.merged else []
    done += [f"committed {_files(synced.committed)} as the {synced.role}"] if synced.committed else []
    sentence = "; ".join(done) or "nothing to merge or commit"
    yield f"{sentence[0].upper()}{sentence[1:]}."
    if not synced.upstream:
        yield "There is no remote yet: `git remote add origin URL` names one."
    if synced.pushed:
        yield f"Pushed to {synced.upstream}."
    elif synced.is_ahead and synced.upstream:
        yield "Not pushed. `vk git sync --push` sends it to the other devices."
    if yours := sorted(set(synced.left) - {*synced.stranded, *synced.excluded}):
        yield f"Left for you to commit: {abridged(yours, 3)}."
    if synced.excluded:
        yield f"Not committed, as under `exclude`: {abridged(synced.excluded, 3)}."
    if synced.stranded:
        yield (
            f"Only the publisher commits {abridged(synced.stranded, 3)}. "
            "Make the change there instead or, if it is your own edit, commit it yourself."
        )


def _files(paths: list[str]) -> str:
    return counted(len(paths), "file")


def _by_folder(paths: list[str]) -> Iterator[str]:
    """In as much detail as fits a screen."""
    for depth in (3, 2, 1):
        folders = Counter("/".join(p.split("/")[:-1][:depth]) + "/" if "/" in p else p for p in paths)
        if len(folders) <= _LISTED:
            break
    for folder, count in sorted(folders.items()):
        yield f"  {count:>5,}  {folder}"


@command.member
@vk_command("sync", reports=True, writes=True, example="vk git sync\nvk git sync --push")
@click.option("--push/--no-push", default=None, help="Push afterwards.  [default: the git.push setting]")
def sync(session: Session, push: bool | None) -> None:
    """Share the wiki and memory through git: fetch, merge, and commit what this device has added.

    The device that keeps the wiki and memory (the publisher) commits all of vault-kit's folders. Any other (a
    contributor) commits only its own. Your own notes and whatever you have staged are never committed. After
    a conflict nothing has changed, and the message names the files.
    """
    from dataclasses import asdict
    from functools import partial

    from vault_kit.service import sync_devices

    dry_run, tell = session.dry_run, partial(announce, session)
    synced, cleaned = sync_devices(
        session.snapshot, push=push, dry_run=dry_run, announce=tell, write=session.write
    )
    session.report(
        {**asdict(synced), "cleaned": cleaned, "dry_run": dry_run}, lambda: described(synced, dry_run)
    )

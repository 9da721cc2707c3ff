"""How a sync with other devices is put to the person."""

from collections import Counter
from collections.abc import Iterator

import click

from vault_kit.agents.git.sync import Synced
from vault_kit.cli._session import Session


def announce(session: Session, upstream: str, paths: list[str]) -> bool:
    session.note(f"This is the first push from this device. It sends to {upstream}:")
    for line in _by_folder(paths):
        session.note(line)
    return not session.interactive or click.confirm("Push them?", default=True, err=True)


def described(synced: Synced, dry_run: bool = False) -> Iterator[str]:
    if dry_run:
        yield f"As the {synced.role}, this device would commit {_files(synced.committed)}."
        yield from _by_folder(synced.committed)
        return
    merged = f"Merged {_files(synced.merged)} from {synced.upstream}" if synced.upstream else "No remote"
    yield f"{merged}; committed {_files(synced.committed)} as the {synced.role}."
    if synced.pushed:
        yield f"Pushed to {synced.upstream}."
    elif synced.is_ahead and synced.upstream:
        yield "Not pushed. `vk git sync --push` sends it to the other devices."
    if synced.left:
        more = f" and {len(synced.left) - 3} more" if synced.left[3:] else ""
        yield f"Left alone: {', '.join(synced.left[:3])}{more}."


def _files(paths: list[str]) -> str:
    return f"{len(paths):,} file{'s' * (len(paths) != 1)}"


def _by_folder(paths: list[str]) -> Iterator[str]:
    folders = Counter("/".join(path.split("/")[:-1][:3]) + "/" if "/" in path else path for path in paths)
    for folder, count in sorted(folders.items()):
        yield f"  {count:>5,}  {folder}"

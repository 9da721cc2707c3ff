"""Work out a sync's result in a scratch index, and only then touch the branch, the index and the files.

`git merge` would refuse while the person has files staged, and would leave a conflict in their notes.
"""

import json
import os
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from indexer.errors import NewerFormatError
from indexer.messages import abridged
from vault_kit.devices.git.repository import GitError, Repository, listed
from vault_kit.system import discard, read_or_none, write_atomically

_BASE, _OURS, _THEIRS = "1", "2", "3"
_UNDER_WAY = "vault-kit-sync"  # in git's folder, while the index is ahead of the branch
_VERSION = 1  # of that record
Version = tuple[str, str]  # a mode and a hash


class MergeConflict(GitError):
    def __init__(self, paths: Iterable[str], why: str, way_out: str) -> None:
        self.paths = sorted(paths)
        names = abridged(self.paths, 20)
        super().__init__(f"conflict: {names} {why}. The repository is as it was. {way_out}")


def tree_with(repository: Repository, head: str | None, paths: list[str]) -> str:
    """The tree of `head`, with these files as they are on the disk."""
    with tempfile.TemporaryDirectory() as folder:
        env = {"GIT_INDEX_FILE": os.path.join(folder, "index")}
        repository.run("read-tree", head or "--empty", env=env)
        repository.stage(paths, env)
        return repository.text("write-tree", env=env)


def merged_tree(
    repository: Repository, base: str, ours: str, theirs: str, is_copy: Callable[[str], bool]
) -> str:
    with tempfile.TemporaryDirectory() as folder:
        env = {"GIT_INDEX_FILE": os.path.join(folder, "index")}
        repository.run("read-tree", "-i", "-m", "--aggressive", base, ours, theirs, env=env)
        unmerged: dict[str, dict[str, Version]] = {}
        for entry in repository.fields("ls-files", "--unmerged", "-z", env=env):
            facts, _, path = entry.partition("\t")
            mode, blob, side = facts.split()
            unmerged.setdefault(path, {})[side] = (mode, blob)
        settled = {path: _settled(repository, Path(folder), v, is_copy(path)) for path, v in unmerged.items()}
        if conflicts := [path for path, version in settled.items() if version is None]:
            way_out = "Commit your version and run `git pull` to resolve it, then sync again."
            raise MergeConflict(conflicts, "changed both here and on another device", way_out)
        if settled:
            lines = (f"{version[0]} {version[1]}\t{path}" for path, version in settled.items() if version)
            repository.run("update-index", "-z", "--index-info", stdin=listed(lines), env=env)
        return repository.text("write-tree", env=env)


def check_out(
    repository: Repository, head: str | None, own: list[str], before: str | None, commit: str
) -> None:
    """Move the branch from `head` to `commit`. `before` is `head` with the `own` files as they are now."""
    staged = own + _already_here(repository, repository.changed(before, commit), set(own))
    record = repository.folder / _UNDER_WAY
    write_atomically(
        record, json.dumps({"v": _VERSION, "head": head, "commit": commit, "staged": staged}).encode()
    )
    try:
        repository.stage(staged)
        repository.run("update-index", "-q", "--refresh", check=False)
        repository.run("read-tree", "-m", "-u", before or repository.empty_tree, commit)
    except GitError:
        with suppress(GitError):  # the record then stays, for the next sync
            _unstage(repository, staged)
            discard(record)
        raise
    _advance(repository, head, commit)
    discard(record)


def settle_interrupted(repository: Repository) -> None:
    """Finish a check-out that was cut short, or take it back: what it staged would pass for the person's."""
    record = repository.folder / _UNDER_WAY
    try:
        saved = json.loads(read_or_none(record) or b"")
        if saved["v"] > _VERSION:
            raise NewerFormatError(record)
        head, commit, staged = saved["head"], saved["commit"], saved["staged"]
    except (ValueError, LookupError, TypeError):
        return
    if repository.commit_at("HEAD") == head:
        if repository.commit_at(commit) and _is_staged(repository, head, commit):
            _advance(repository, head, commit)
        else:
            _unstage(repository, staged)
    discard(record)


def _is_staged(repository: Repository, head: str | None, commit: str) -> bool:
    unlike = repository.fields("diff-index", "--cached", "--name-only", "--no-renames", "-z", commit)
    return repository.changed(head, commit).keys().isdisjoint(unlike)


def _advance(repository: Repository, head: str | None, commit: str) -> None:
    repository.run("update-ref", "-m", "vk git sync", "HEAD", commit, head or "")


def _unstage(repository: Repository, paths: list[str]) -> None:
    if paths:
        reset = ("reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul")
        repository.run(*reset, stdin=listed(paths), env={"GIT_LITERAL_PATHSPECS": "1"})


def _already_here(repository: Repository, incoming: dict[str, tuple[str, str]], own: set[str]) -> list[str]:
    """Incoming changes that another sync service has brought already. Other local changes block it."""
    if not incoming:
        return []
    dirty = {entry.path: entry for entry in repository.dirty()}
    leaving = {path.lower() for path, (change, _) in incoming.items() if change == "D"}
    same, blocked = [], []
    for path, (change, blob) in incoming.items():
        file = repository.top / path
        # Git would overwrite an ignored file without a word.
        is_ignored = change == "A" and file.is_file() and path.lower() not in leaving
        if path in own or not (path in dirty or is_ignored):
            continue
        is_same = change == "D"
        if file.is_file():
            is_same = repository.text("hash-object", "--", path) == blob
        is_restaged = path in dirty and dirty[path].is_staged
        if not is_same:
            blocked.append(path)
        elif not is_restaged:
            same.append(path)
    if blocked:
        why = "changed on another device, and here there are changes that are not committed"
        raise MergeConflict(blocked, why, "Commit or stash yours, then sync again.")
    return same


def _settled(
    repository: Repository, folder: Path, versions: dict[str, Version], is_copy: bool
) -> Version | None:
    """The two sides' changes to one file together, or None when they overlap."""
    sides = [versions[side] for side in (_OURS, _THEIRS) if side in versions]
    if is_copy and len(sides) == 1 and _BASE in versions:  # cleaned up on one device, refreshed on its own
        return sides[0]
    if len(versions) < 3 or not all(mode.startswith("100") for mode, _ in versions.values()):
        return None
    for side, (_, blob) in versions.items():
        (folder / side).write_bytes(repository.run("cat-file", "blob", blob).stdout)
    files = (str(folder / side) for side in (_OURS, _BASE, _THEIRS))
    merged = repository.run("merge-file", "--stdout", *files, check=False)
    if merged.returncode:
        return None
    mode = sides[1][0] if sides[0][0] == versions[_BASE][0] else sides[0][0]
    return mode, repository.text("hash-object", "-w", "--stdin", stdin=merged.stdout)

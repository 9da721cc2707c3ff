"""Forgetting: in the vault's files and, with evidence, in the undo journal, the trash and the cache."""

import os
import shutil
import subprocess

from indexer.messages import counted
from vault_kit.changes import Applied, Changeset, copies_of, purge
from vault_kit.memory import Forgetting, Scope
from vault_kit.send import Outbox
from vault_kit.service.turns import turn, written
from vault_kit.settings import device_id
from vault_kit.snapshot import Snapshot, git_environment


def forget(vault: Snapshot, id: str, project: str = "", *, author: str = "") -> tuple[Forgetting, Applied]:
    """By id alone, and never from evidence: what an agent may do unasked."""
    with turn(vault, "memory forget", author) as changes:
        vault.refresh()
        found = Forgetting(vault, changes, id, Scope.here(project, vault.root), by_id=True)
        found.plan()
        return found, written(vault, changes)


class Erasure:
    """What an id or some words match, planned in `changes` for the person to see and apply."""

    def __init__(self, vault: Snapshot, target: str, *, evidence: bool) -> None:
        self._vault, self.changes = vault, Changeset(vault.root, "memory forget")
        self.found = Forgetting(vault, self.changes, target, Scope.here("", vault.root))
        self.found.plan(evidence=evidence)
        self.copies = len(copies_of(vault.root, self.found.says_it)) if evidence else 0  # in `.vault-kit`

    def warning(self) -> str:
        """What `purge` cannot take back, and what it cannot reach."""
        paths = self.changes.changed_paths()
        commits = _commits(self._vault, paths)
        history = (
            f"Git history still holds these files as they were, in {counted(commits, 'commit')}, "
            "here and in every clone: `git filter-repo` can rewrite it."
            if commits
            else "No git commit holds these files."
        )
        if commits and set(map(self._vault.config.owner_of, paths)) - {None, device_id()}:
            history += " `vk git sync` commits no other device's files, so commit their cuts yourself."
        return (
            f"This cannot be undone. It also removes {counted(self.copies, 'file')} of the undo journal, the "
            f"trash and waiting reviews, so those changes cannot be undone either.\n{history}\n"
            "Your agents' own logs, your backups and other devices' undo journals are not touched."
        )

    def purge(self, applied: Applied) -> int:
        """Gives how many files of `.vault-kit` held it. The cache goes too, and is built again."""
        vault = self._vault
        count, cache = purge(vault.root, self.found.says_it, applied.id), vault.cache.folder
        Outbox(vault.root, "todoist").forget(self.found.says_it)
        vault.close()
        shutil.rmtree(cache, ignore_errors=True)
        if os.name == "nt" and os.path.exists(cache):  # there a file that is open cannot be deleted
            vault.observer.warn(
                f"another vk has the cache open, which holds the text. Stop it, and delete {cache}"
            )
        return count


def _commits(vault: Snapshot, paths: list[str]) -> int:
    """Those that touch the files. Without git, or outside a repository, there are none."""
    command = ["git", "--literal-pathspecs", "rev-list", "--count", "--all", "--stdin"]
    try:
        asked = "\n".join(["--", *paths]).encode()
        done = subprocess.run(
            command, cwd=vault.root, input=asked, capture_output=True, env=git_environment()
        )
        return int(done.stdout or 0)
    except OSError:
        return 0

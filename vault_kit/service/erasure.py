"""`memory forget --evidence` beyond the vault's own files: the undo journal, the trash, the cache and git."""

import shutil
import subprocess
from typing import TYPE_CHECKING

from indexer.messages import counted
from vault_kit.changes import Applied, Changeset, purge
from vault_kit.settings import device_id

if TYPE_CHECKING:
    from vault_kit.memory import Forgetting
    from vault_kit.snapshot import Snapshot


def erasure_warning(vault: "Snapshot", changes: Changeset, copies: int) -> str:
    commits = _commits(vault, changes.changed_paths())
    history = (
        f"Git history still holds these files as they were, in {counted(commits, 'commit')}, "
        "here and in every clone: `git filter-repo` can rewrite it."
        if commits
        else "No git commit holds these files."
    )
    owners = {vault.config.owner_of(path) for path in changes.changed_paths()} - {None, device_id()}
    if commits and owners:
        history += " `vk git sync` commits no other device's files, so commit their cuts yourself."
    return (
        f"This cannot be undone. It also removes {counted(copies, 'file')} of the undo journal, the "
        f"trash and waiting reviews, so those changes cannot be undone either.\n{history}\n"
        "Your agents' own logs, your backups and other devices' undo journals are not touched."
    )


def finish_erasure(vault: "Snapshot", found: "Forgetting", applied: Applied) -> int:
    """Gives how many files of `.vault-kit` held it. The cache goes too, and the next command builds it."""
    count, cache = purge(vault.root, found.says_it, applied.id), vault.cache.folder
    vault.close()
    shutil.rmtree(cache, ignore_errors=True)
    return count


def _commits(vault: "Snapshot", paths: list[str]) -> int:
    """Those that touch the files. Without git, or outside a repository, there are none."""
    command = ["git", "--literal-pathspecs", "rev-list", "--count", "--all", "--stdin"]
    try:
        asked = "\n".join(["--", *paths]).encode()
        return int(subprocess.run(command, cwd=vault.root, input=asked, capture_output=True).stdout or 0)
    except OSError:
        return 0

"""Which project a piece of work belongs to."""

import os
from functools import lru_cache
from pathlib import Path

SHARED_TOPICS = ("infra", "tools-creds", "preferences", "general")  # any other topic is a project's


def project_of(folder: str | os.PathLike[str]) -> str:
    """The name of the git repository that holds the folder, or else the folder's own."""
    start = Path(folder).absolute()
    top = next((above for above in (start, *start.parents) if os.path.exists(above / ".git")), start)
    return _main_checkout(top).name


def _main_checkout(top: Path) -> Path:
    """Agents often work in a worktree, whose `.git` is a file that names the repository."""
    try:
        with open(top / ".git", encoding="utf-8", errors="replace") as file:
            named = Path(os.path.normpath(top / file.readline(4096).removeprefix("gitdir:").strip()))
    except (OSError, ValueError):
        return top
    return named.parents[2] if named.parts[-3:-1] == (".git", "worktrees") else top


def same_project(first: str, second: str) -> bool:
    """Topic files spell a project as a slug, so only letters and digits count."""
    return first == second or _letters(first) == _letters(second)


@lru_cache(maxsize=1024)
def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))

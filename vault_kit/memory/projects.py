"""Which project a piece of work belongs to."""

import os
from functools import lru_cache
from pathlib import Path

SHARED_TOPICS = ("infra", "tools-creds", "preferences", "general")  # any other topic is a project's


def project_of(folder: str | os.PathLike[str]) -> str:
    """The name of the git repository that holds the folder, or else the folder's own."""
    start = Path(folder).absolute()
    return next((above for above in (start, *start.parents) if os.path.exists(above / ".git")), start).name


def same_project(first: str, second: str) -> bool:
    """Topic files spell a project as a slug, so only letters and digits count."""
    return first == second or _letters(first) == _letters(second)


@lru_cache(maxsize=1024)
def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))

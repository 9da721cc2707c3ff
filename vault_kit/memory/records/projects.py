"""Which project a piece of work belongs to, and what a project may see."""

import os
import re
from functools import lru_cache
from pathlib import Path

SHARED_TOPICS = ("infra", "tools-creds", "preferences", "general")  # any other topic is a project's
_ORIGIN = r'(?m)^\s*\[remote "origin"\][^\[]*?^\s*url\s*=\s*"?(.*?)"?\s*$'


class Scope:
    """A project's own memories and the person's general ones. Without a project, or `everywhere`, all."""

    def __init__(self, project: str = "", folder: str = "", *, everywhere: bool = False) -> None:
        """`folder` is where the reader works. Its checkout's name, as memories may bear it, counts too."""
        here = _names(folder) if folder and project else ()
        is_here = project == "." or any(same_project(project, name) for name in here)
        names = here if here and is_here else (project,)
        self.project, self.folder = names[0], folder
        self.is_open = everywhere or not project
        self.names = [name for name in dict.fromkeys(names) if name]
        self._letters = set(map(_letters, self.names))

    @classmethod
    def of(cls, project: "str | Scope") -> "Scope":
        return project if isinstance(project, Scope) else cls(project)

    @classmethod
    def here(cls, project: str, vault: Path, *, everywhere: bool = False) -> "Scope":
        """For a command or a server: with no project named, that of the repository which it runs in."""
        folder = Path.cwd()
        is_at_work = _checkout(folder) is not None and not folder.is_relative_to(vault.resolve())
        return cls(project or ("." if is_at_work else ""), str(folder), everywhere=everywhere)

    def owns(self, project: str) -> bool:
        return _letters(project) in self._letters

    def sees(self, project: str) -> bool:
        return self.is_open or is_general(project) or self.owns(project)

    def is_named_in(self, text: str) -> bool:
        return any(is_named_in(name, text) for name in self.names)


def is_general(project: str) -> bool:
    return not project or project in SHARED_TOPICS


def is_named_in(project: str, text: str) -> bool:
    words = _words(project)
    if not words or words[0] not in (text := text.casefold()):
        return False
    return re.search(rf"(?<![a-z0-9]){'[-_ .]?'.join(words)}(?![a-z0-9])", text) is not None


def project_of(folder: str | os.PathLike[str]) -> str:
    """The name of the git repository that holds the folder, or else the folder's own."""
    return _names(folder)[0]


def project_named(given: str) -> str:
    """What to file under: "." and the name of the checkout here both stand for its repository."""
    return Scope(given, os.getcwd()).project if given else ""


def same_project(first: str, second: str) -> bool:
    """Topic files spell a project as a slug, so only letters and digits count."""
    return first == second or _letters(first) == _letters(second)


def _names(folder: str | os.PathLike[str]) -> tuple[str, ...]:
    """Clones have folders of any name, so the remote's name comes first, and then the main checkout's."""
    start = Path(folder).absolute()
    if (top := _checkout(start)) is None:
        return (start.name,)
    git = top / ".git"
    if pointer := _text(git).removeprefix("gitdir:").strip():  # a worktree or a submodule
        git = Path(os.path.normpath(top / pointer))
        if git.parent.name == "worktrees":
            git = git.parents[1]
            top = git.parent if git.name.startswith(".") else git
    url = re.search(_ORIGIN, _text(git / "config"))
    remote = re.split(r"[/\\:]", url[1].rstrip("/\\").removesuffix(".git").rstrip("/\\"))[-1] if url else ""
    return tuple(filter(None, (remote, top.name.removesuffix(".git")))) or ("",)


def _checkout(folder: Path) -> Path | None:
    """A home folder that keeps its dotfiles in git does not make one project of all that lies in it."""
    tops = (above for above in (folder, *folder.parents) if os.path.exists(above / ".git"))
    return next((top for top in tops if str(top) != os.path.expanduser("~")), None)


def _text(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8", errors="replace")
    except (OSError, ValueError):
        return ""


@lru_cache(maxsize=1024)
def _words(name: str) -> list[str]:
    return "".join(c if c.isalnum() else " " for c in name.casefold()).split()


@lru_cache(maxsize=1024)
def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))

"""What stays out of the vault: secrets, home folders, and excluded projects and conversations."""

import re
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from indexer.errors import VaultError
from indexer.files import readable
from vault_kit.changes import redact, take_private
from vault_kit.settings import AgentsSettings, Config, device_file, device_settings

_NAME = r"[\w@+-]+(?:\.[\w@+-]+)*"
_NOT_IN_A_PATH = (
    r"(?:(?<![\w.~%-]{0})|(?<=\\[nt]{0})|(?<=/mnt/\w{0}))"  # checked last, behind the literal {0}
)
_HOMES = (
    rf"/Users/{_NOT_IN_A_PATH.format('/Users/')}(?!Shared\b){_NAME}",
    rf"/home/{_NOT_IN_A_PATH.format('/home/')}{_NAME}",
    r"-(?:Users(?<=/-Users)|home(?<=/-home))-\w+",  # in the name of one of Claude Code's project folders
)
_WINDOWS_HOME = rf"(?i)(?:\b[a-z]:|(?<![\w.])/[a-z])[\\/]+Users[\\/]+(?:{_NAME} {_NAME}(?=[\\/])|{_NAME})"
_WINDOWS_MARKS = ("\\Users\\", "\\users\\", ":/Users/", "c/Users/")
_APART = "\n\0\n"


def portable(text: str) -> str:
    """The text with `~` for each home folder: this user's, and any that looks like one."""
    for pattern in _own_home(str(Path.home())):
        text = pattern.sub("~", text)
    if any(mark in text for mark in _WINDOWS_MARKS):  # the pattern is slow, so it sees only likely lines
        lines = text.split("\n")
        text = "\n".join(re.sub(_WINDOWS_HOME, "~", line) if "sers" in line else line for line in lines)
    for home in _HOMES:
        text = re.sub(home, "~", text)
    return text


def cleaned(text: str) -> str:
    """Secrets must go before text is escaped for Markdown, which would hide some."""
    return portable(redact(_plain(text))[0])


def all_cleaned(texts: list[str]) -> tuple[list[str], int]:
    """Many texts in one pass, which is much faster, and the number of secrets."""
    public = [take_private(_plain(text)) for text in texts]  # each alone: an unclosed tag ends with its text
    whole, secrets = redact(_APART.join(text for text, _ in public))
    secrets += sum(passages for _, passages in public)
    parts = portable(whole).split(_APART)
    return (parts if len(parts) == len(texts) else [cleaned(text) for text in texts]), secrets


def _plain(text: str) -> str:
    """Without a terminal's colour codes, behind which a secret would not be recognised."""
    return readable(re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", text) if "\x1b" in text else text)


@cache
def _own_home(home: str) -> list[re.Pattern[str]]:
    """The folder as it is typed, and as Claude Code spells it in the names of its project folders."""
    if Path(home).parent == Path(home):
        return []
    spellings = {home, home.replace("\\", "/"), home.replace("\\", "\\\\")}
    patterns = [rf"{s}{_NOT_IN_A_PATH.format(s)}(?![\w-]|\.\w)" for s in map(re.escape, sorted(spellings))]
    if len(Path(home).parts) > 2:  # "-root" would be found in ordinary words
        patterns.append(re.sub("[^A-Za-z0-9]", "-", home) + r"(?![A-Za-z0-9])")
    return [re.compile(pattern) for pattern in patterns]


class Exclusions:
    """From the vault's settings and from this device's, where a name does not travel with the vault."""

    def __init__(self, config: Config) -> None:
        shared = config.get(AgentsSettings)
        self.projects = [_folded(name) for name in (*shared.exclude_projects, *_own("exclude_projects"))]
        self.conversations = [
            name.strip().lower() for name in (*shared.exclude_conversations, *_own("exclude_conversations"))
        ]

    def has_project(self, directory: str) -> bool:
        """A name covers every folder of that name, and a name or a path covers all below it."""
        if not self.projects or not directory:
            return False
        path = f"/{_folded(directory)}/"
        # Where only Claude Code's name for the project is known, each separator is a hyphen.
        flat = "" if "/" in path[1:-1] else f"-{path[1:-1]}-"
        return any(
            fnmatchcase(path, f"*/{_literal(name)}/*")
            or fnmatchcase(flat, f"*-{re.sub('[^a-z0-9*?~]', '-', name)}-*")
            for name in self.projects
            if name
        )

    def has_conversation(self, *names: str) -> bool:
        return any(
            fnmatchcase(name.lower(), _literal(glob)) for glob in self.conversations for name in names if name
        )


def _own(key: str) -> list[str]:
    settings = device_settings().get("agents", {})
    names = settings.get(key, []) if isinstance(settings, dict) else None
    names = [names] if isinstance(names, str) else names
    known = ("exclude_projects", "exclude_conversations")
    if (
        not isinstance(names, list)
        or not all(isinstance(n, str) for n in names)
        or set(settings) - set(known)
    ):
        where = device_file()
        raise VaultError(f"{where}: [agents] takes only {' and '.join(known)}, each a list of text")
    return names


def _folded(path: str) -> str:
    return portable(path.strip()).replace("\\", "/").strip("/").removesuffix("/**").lower()


def _literal(glob: str) -> str:
    return glob.replace("[", "[[]")

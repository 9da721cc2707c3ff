"""What vault-kit knows of one coding agent. An agent's own files are only ever read."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from vault_kit.agents.conversation import ChatStore, Conversation
from vault_kit.agents.wiring import Wiring
from vault_kit.settings import environment_setting

NoteKind = Literal["memory", "plan", "state", "journal", "topic"]


class AgentNote(NamedTuple):
    """A Markdown file in which an agent keeps what it has learned or means to do."""

    kind: NoteKind
    file: Path
    text: str
    project: str = ""  # its working directory, where that is known


class Distilled(NamedTuple):
    """A memory that the agent itself has judged worth keeping, and the lines that it rests on."""

    text: str
    stage: int
    file: Path
    first_line: int
    last_line: int


SkillLevel = Literal["project", "workspace", "user", "shared", "bundled"]


class SkillFolder(NamedTuple):
    folder: Path
    level: SkillLevel


class Agent(ABC):
    name: str  # on the command line and in the vault's folders
    title: str
    aliases: tuple[str, ...] = ()
    has_transcripts = True
    project_rules: tuple[str, ...] = ("AGENTS.md",)  # files of rules that it reads in a repository
    project_skills: tuple[str, ...] = (".agents/skills",)

    @abstractmethod
    def home(self) -> Path: ...

    @abstractmethod
    def wiring(self) -> Wiring: ...

    @abstractmethod
    def rule_files(self) -> list[Path]:
        """The rule and profile files that it reads in every project, whether or not they exist."""

    def is_installed(self) -> bool:
        return self.home().is_dir()

    def skill_folders(self) -> list[SkillFolder]:
        """Where it looks for skills, strongest first."""
        return [SkillFolder(self.home() / "skills", "user")]

    def stores(self) -> Iterable[ChatStore]:
        """The files and databases that hold its conversations. Listing them reads none."""
        return ()

    def stores_of(self, transcript: str) -> list[ChatStore]:
        """Where the conversation lies that a hook saw end. One without a prompt has no transcript."""
        is_there = self.has_transcripts and os.path.isfile(transcript)
        return [ChatStore(Path(transcript), self.read_file)] if is_there else []

    def read_file(self, path: Path) -> Iterator[Conversation]:
        """The conversation in one transcript file."""
        return iter(())

    def notes(self) -> Iterable[AgentNote]:
        return ()

    def distilled(self) -> Iterable[Distilled]:
        return ()


def located(setting: str, default: Path) -> Path:
    """The path that the environment gives a setting, else the default."""
    value = environment_setting(setting)
    return Path(value) if value else default


def shared_skills() -> SkillFolder:
    return SkillFolder(Path.home() / ".agents" / "skills", "shared")

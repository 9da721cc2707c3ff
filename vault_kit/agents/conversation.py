"""What every reader gives: conversations, each a stream of events."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

# task: a prompt that one agent wrote for another. command: a slash or shell command that the person typed.
Role = Literal["user", "assistant", "task", "command", "tool", "result"]


class Event(NamedTuple):
    id: str  # the same at every reading, and unique in its conversation
    time: float | None  # seconds since 1970; None takes the time of the event before
    role: Role
    text: str
    tool: str = ""
    failed: bool = False


class Rewind(NamedTuple):
    """The person took back this event and all that followed it."""

    id: str


Stream = Iterator[Event | Rewind]


class Branches:
    """In a log that is a tree, two prompts after one record mean that the person went back and typed anew."""

    def __init__(self) -> None:
        self._prompts: dict[str, str] = {}  # by the record that each follows

    def rewinds(self, prompt: str, parent: str) -> list[Rewind]:
        earlier, self._prompts[parent] = self._prompts.get(parent, prompt), prompt
        return [Rewind(earlier)] if parent and earlier != prompt else []


class Conversation:
    """A reader fills in the attributes as it meets them, so they are complete only after `events`."""

    def __init__(self, id: str, read: Callable[["Conversation"], Stream], stamp: str = "") -> None:
        self.id = id
        self.stamp = stamp  # in a database: changes when this conversation does
        self.title = ""
        self.project = ""  # the working directory
        self.parent = ""  # for a subagent, the conversation that started it
        self.origin = ""  # for a fork or a continuation, the conversation that it goes on from
        self.originals: Callable[[], Iterable[Conversation]] = tuple  # that one, where it must be read
        self.started: float | None = None
        self.may_repeat = False  # whether it can begin with a copy of another conversation
        self.is_fork = False  # whether it is known to
        self.skipped: Counter[str] = Counter()
        self._read = read

    def events(self) -> Stream:
        return self._read(self)

    @property
    def prompter(self) -> Role:
        return "task" if self.parent else "user"


class ChatStore(NamedTuple):
    """A file or database of conversations."""

    path: Path
    read: Callable[[Path], Iterable[Conversation]]
    watched: tuple[Path, ...] = ()  # other files or folders that change when it does

    def stamp(self) -> str:
        """Changes when the store does. An empty write-ahead log is only the trace of a reader."""
        marks = []
        for path in (self.path, *self.watched):
            try:
                status = os.stat(path)
            except OSError:
                continue
            if status.st_size or os.path.isdir(path):
                marks.append(f"{status.st_mtime_ns}:{status.st_size}")
        return " ".join(marks)


def database_store(path: Path, read: Callable[[Path], Iterable[Conversation]]) -> ChatStore:
    return ChatStore(path, read, (path.with_name(f"{path.name}-wal"),))

"""The standard streams, in UTF-8 whatever the locale, and the warnings and progress bars on stderr."""

import errno
import io
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TextIO, TypeVar

from indexer.files import GuessWarning
from indexer.messages import Observer


class _WindowsPipe(io.FileIO):
    """Windows calls a write to a closed pipe an invalid argument."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:
                raise BrokenPipeError(errno.EPIPE, "Broken pipe") from None
            raise


def speak_utf8() -> None:
    """File names and arguments too. A closed stream is an empty one."""
    if sys.getfilesystemencoding() != "utf-8":
        from vault_kit.system import restart_in_utf8

        restart_in_utf8()
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115
    for name in ("stdout", "stderr") if os.name == "nt" else ():
        if (stream := getattr(sys, name)) is getattr(sys, f"__{name}__") and not stream.isatty():
            pipe = io.BufferedWriter(_WindowsPipe(stream.fileno(), "w", closefd=False))
            by_line = stream.line_buffering or stream.write_through
            setattr(sys, name, io.TextIOWrapper(pipe, "utf-8", line_buffering=by_line))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")  # or CR LF gains a CR


def write_or_drop(stream: TextIO, text: str) -> None:
    """A closed pipe does not end the command."""
    try:
        stream.write(text)
        stream.flush()
    except BrokenPipeError:
        drop(stream)


def drop(stream: TextIO) -> None:
    """What is still buffered, and whatever follows, goes nowhere."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def tell(message: str) -> None:
    """One line on stderr, without the terminal codes that a quoted name or note may hold."""
    write_or_drop(sys.stderr, message.replace("\x1b", "␛").replace("\x9b", "␛") + "\n")


T = TypeVar("T")
_WORTH_A_BAR = 100  # fewer items are done before rich is imported


class Terminal(Observer):
    def __init__(self, quiet: bool) -> None:
        self._quiet = quiet
        self._told: set[str] = set()

    def warn_once(self, message: str) -> None:
        """One command may read a file many times."""
        if message not in self._told:
            self.warn(message)

    def warn(self, message: str) -> None:
        self._told.add(message)
        if not self._quiet:
            tell(f"warning: {message}")

    def waiting(self, message: str) -> None:
        if not self._quiet:
            tell(f"{message}…")

    def track(self, items: Iterable[T], total: int, label: str) -> Iterable[T]:
        if self._quiet or total < _WORTH_A_BAR or not sys.stderr.isatty():
            return items
        from rich.console import Console
        from rich.progress import track

        return track(items, label, total=total, console=Console(stderr=True), transient=True)


@contextmanager
def telling_guesses(warn: Callable[[str], None]) -> Iterator[None]:
    """Hand each guessed encoding to `warn`, wherever the file is read."""
    usual = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *where: Any, **more: Any) -> None:
        if category is GuessWarning:
            warn(str(message))
        else:
            usual(message, category, *where, **more)

    with warnings.catch_warnings(action="always", category=GuessWarning):
        warnings.showwarning = show
        yield

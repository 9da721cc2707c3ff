"""Asking a running `vk index --watch` to run a command. `cli/_server.py` is the other end.

The whole point is start-up time, so this imports only what Python has loaded already: not even `typing`.

    client: the request       watcher: READY, or it hangs up
    client: GO                watcher: the reply, or it hangs up

The watcher does nothing before GO, so a client that has given up can do the work without doubling it.
"""

import io
import marshal
import os
import sys

from vault_kit import __version__

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _socket import socket
    from typing import Any

READY, GO = b"r", b"g"
Output = list[tuple[int, str]]  # what was written to streams 1 and 2, in order
Reply = tuple[int | None, Output]  # in place of an exit code, None asks for stdin

_COMMANDS = ("search", "links", "query", "hook")
# These converse, start another program, take long, or depend on the terminal's width.
_OWN_WORK = frozenset(("--batch", "--interactive", "--open", "--background", "--help", "-h"))
_READY_SECONDS, _REPLY_SECONDS = 0.2, 20
_MOST_STDIN = (8 << 20) + 1  # enough for the command to see that it is too much


def watchers_folder() -> str:
    """It holds one socket for each watched vault."""
    usual = "~/Library/Caches" if sys.platform == "darwin" else "~/.cache"
    base = os.environ.get("VK_CACHE_DIR") or f"{os.environ.get('XDG_CACHE_HOME') or usual}/vault-kit"
    return os.path.join(os.path.expanduser(base), "watchers")


def is_private(folder: str) -> bool:
    status = os.lstat(folder)
    return sys.platform != "win32" and status.st_uid == os.getuid() and status.st_mode & 0o170777 == 0o40700


def installation() -> str:
    """Both ends must be the same program. The file's time tells of a reinstall under one version number."""
    return f"{__version__} {sys.hexversion} {sys.prefix} {__file__} {os.stat(__file__).st_mtime_ns}"


def served_command(args: list[str]) -> str:
    """The name of the command, if it is one that a watcher runs."""
    words = iter(args)
    for word in words:
        if word in ("--vault", "--today"):
            next(words, None)
        elif not word.startswith("-"):
            return word if word in _COMMANDS and _OWN_WORK.isdisjoint(args) else ""
    return ""


def send(connection: "socket", message: "Any") -> None:
    data = marshal.dumps(message)
    connection.sendall(len(data).to_bytes(8) + data)


def receive(connection: "socket") -> "Any":
    def exactly(size: int) -> bytes:
        data = bytearray()
        while len(data) < size:
            if not (part := connection.recv(min(size - len(data), 1 << 16))):
                raise ConnectionResetError("the other end hung up")
            data += part
        return bytes(data)

    return marshal.loads(exactly(int.from_bytes(exactly(8))))


def ask_watcher(args: list[str]) -> int | None:
    """Print a watcher's answer and give the exit code. None leaves the work, and stdin, to the caller."""
    if not (command := served_command(args)) or not (addresses := _addresses()):
        return None
    is_hook = command == "hook"
    try:
        stdin = (b"" if sys.stdin.isatty() else _take_stdin(-1)) if is_hook else None
        for address in addresses:
            reply = _ask(address, args, stdin, is_hook)
            if reply and reply[0] is None:
                reply = _ask(address, args, stdin := _take_stdin(_MOST_STDIN), is_hook)
            if reply and reply[0] is not None:
                return _print(reply[0], reply[1])
    except KeyboardInterrupt:
        return 0 if is_hook else 130
    except OSError:  # stdin cannot be read, which the command will report
        pass
    return None


def _addresses() -> list[str]:
    if sys.platform == "win32" or sys.getfilesystemencoding() != "utf-8":
        return []
    if None in (sys.stdin, sys.stdout, sys.stderr) or os.environ.get("VK_DEBUG"):
        return []
    try:
        folder = watchers_folder()
        return [f"{folder}/{name}" for name in os.listdir(folder)] if is_private(folder) else []
    except OSError:
        return []


def _take_stdin(most: int) -> bytes:
    """It stays readable, in case no watcher answers."""
    data = sys.stdin.buffer.read(most)
    sys.stdin = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8")
    return data


def _ask(address: str, args: list[str], stdin: bytes | None, is_hook: bool) -> Reply | None:
    import _socket  # `socket` would bring enum and selectors

    if sys.platform == "win32":
        raise NotImplementedError
    os.umask(umask := os.umask(0o077))
    terminals = [os.isatty(stream) for stream in (0, 1, 2)]
    connection, has_begun = _socket.socket(_socket.AF_UNIX), False
    try:
        connection.settimeout(_READY_SECONDS)
        connection.connect(address)
        send(connection, (installation(), args, os.getcwd(), dict(os.environ), umask, terminals, stdin))
        if connection.recv(1) != READY:
            return None
        connection.settimeout(_REPLY_SECONDS)
        connection.sendall(GO)
        has_begun = True
        reply: Reply = receive(connection)
        return reply
    except OSError as error:
        if is_hook and has_begun:  # it may have written, so it is not run again
            return 0, [(2, f"vk: the hook failed: `vk index --watch` took it and did not answer: {error}\n")]
        return None
    finally:
        connection.close()


def _print(code: int, output: Output) -> int:
    streams = {1: sys.stdout, 2: sys.stderr}
    for stream in streams.values():
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    for number, text in [*output, (1, None)]:
        try:
            if number in streams:
                streams[number].flush() if text is None else streams[number].write(text)
        except OSError as error:
            del streams[number]
            if number == 1 and not isinstance(error, BrokenPipeError):
                print(f"vk: cannot write the output: {error.strerror}", file=sys.stderr)
                return 2
    return code

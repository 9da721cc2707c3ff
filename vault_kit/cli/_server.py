"""The socket on which `vk index --watch` runs other processes' commands. `client.py` is the other end.

A request runs through the ordinary command line, in the caller's folder and with the caller's variables.
It opens the vault as any command does, and borrows only the watcher's cache, which is open and current.
"""

import gc
import io
import os
import socket
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from indexer.cache import Changes
from vault_kit import client
from vault_kit.cli import run
from vault_kit.cli._session import Session
from vault_kit.service import Resident
from vault_kit.settings import SearchSettings, find_vault
from vault_kit.snapshot import Snapshot
from vault_kit.vault import Vault

_PATIENCE = 1  # seconds for a client to say its part


class _Request(NamedTuple):
    installation: str
    args: list[str]
    folder: str
    variables: dict[str, str]
    umask: int
    terminals: list[bool]  # for stdin, stdout and stderr
    stdin: bytes | None  # None until the command has asked for it


@contextmanager
def answering(resident: Resident) -> Iterator[None]:
    """Answer in the background meanwhile. The newest watcher of a vault takes over its socket."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            try:
                listener = stack.enter_context(_listening(resident.vault))
            except OSError as error:
                resident.vault.observer.warn(f"other commands cannot ask this watcher: {error}")
            else:
                with resident.current():  # from here on it knows that nothing has changed, without a scan
                    threading.Thread(target=_Server(resident).serve, args=(listener,), daemon=True).start()
        yield


@contextmanager
def _listening(vault: Snapshot) -> Iterator[socket.socket]:
    if sys.platform == "win32":
        raise NotImplementedError
    if chosen := os.environ.get("VK_CACHE_DIR"):  # a request moves the process out of its folder
        os.environ["VK_CACHE_DIR"] = os.path.abspath(os.path.expanduser(chosen))
    folder = client.watchers_folder()
    os.makedirs(folder, mode=0o700, exist_ok=True)
    if not client.is_private(folder):
        raise PermissionError(f"{folder} is not a folder that only you can open")
    address = os.path.join(folder, vault.cache.folder[-16:])  # the path's digest: an address must be short
    with socket.socket(socket.AF_UNIX) as listener:
        with suppress(FileNotFoundError):
            os.unlink(address)
        listener.bind(address)
        os.chmod(address, 0o600)
        listener.listen()
        own = os.stat(address)
        try:
            yield listener
        finally:
            with suppress(OSError):
                if os.path.samestat(own, os.stat(address)):
                    os.unlink(address)


class _Server:
    def __init__(self, resident: Resident) -> None:
        self._resident = resident
        self._installation = client.installation()
        self._zone = os.environ.get("TZ")

    def serve(self, listener: socket.socket) -> None:
        """One request at a time, since a process has one folder and one environment."""
        while listener.fileno() >= 0:
            # Whatever goes wrong, the client is hung up on, does the work itself, and reports what it meets.
            with suppress(BaseException), listener.accept()[0] as connection:
                connection.settimeout(_PATIENCE)
                self._answer(connection, _Request(*client.receive(connection)))
            gc.collect(1)

    def _answer(self, connection: socket.socket, request: _Request) -> None:
        def agreed() -> bool:
            connection.sendall(client.READY)
            return connection.recv(1) == client.GO

        if not self._is_mine(request):
            return
        # A hook waits for no update. The other commands would have to wait for it in any case.
        is_hook = client.served_command(request.args) == "hook"
        if is_hook or agreed():
            with self._resident.current(indexed=not is_hook):
                if is_hook and not agreed():
                    return
                reply = _run(request, self._resident)
            client.send(connection, reply)

    def _is_mine(self, request: _Request) -> bool:
        args, vault = request.args, self._resident.vault
        command = client.served_command(args)
        is_alike = request.installation == self._installation and request.variables.get("TZ") == self._zone
        if not (command and is_alike):
            return False
        words = [part for arg in args for part in (arg.split("=", 1) if arg.startswith("--") else [arg])]
        options = dict(pairwise(words))
        if command == "search" and options.get("--mode", vault.config.get(SearchSettings).mode) == "hybrid":
            return False  # it may download and embed for minutes, and shows its progress
        with _as_caller(request):
            return os.path.realpath(os.path.expanduser(find_vault(options.get("--vault")))) == vault.folder


def _run(request: _Request, resident: Resident) -> client.Reply:
    output: client.Output = []
    usual = sys.stdin, sys.stdout, sys.stderr
    stdin = _Input(request.stdin or b"", request.terminals[0])
    with _as_caller(request):
        sys.stdin = io.TextIOWrapper(stdin, encoding="utf-8")
        sys.stdout, sys.stderr = (_Output(usual[n], n, request.terminals[n], output) for n in (1, 2))
        try:
            code = run(request.args, _Visit(resident))
        finally:
            sys.stdin, sys.stdout, sys.stderr = usual
    return (None, []) if stdin.was_read and request.stdin is None else (code, output)


@contextmanager
def _as_caller(request: _Request) -> Iterator[None]:
    """The folder is not restored, and the watcher needs none: its own may be gone by now."""
    variables, umask = dict(os.environ), os.umask(request.umask)
    try:
        os.chdir(request.folder)
        _change_variables(variables, request.variables)
        yield
    finally:
        _change_variables(request.variables, variables)
        os.umask(umask)
        os.chdir("/")


def _change_variables(old: Mapping[str, str], new: Mapping[str, str]) -> None:
    for name in old.keys() - new.keys():
        os.environ.pop(name, None)
    os.environ.update(new.items() - old.items())


class _Visit(Session):
    """A session whose vault has the watcher's cache."""

    def __init__(self, resident: Resident) -> None:
        self._resident, self._watched = resident, resident.vault

    @cached_property
    def vault(self) -> Vault:
        vault = super().vault
        if (own := vault.snapshot).folder == self._watched.folder:
            vault.snapshot = _Current(own.folder, today=self.today, observer=own.observer, config=own.config)
            vault.snapshot.cache = self._watched.cache
        return vault

    def confined(self, *, workers: bool) -> Snapshot:
        own = super().confined(workers=workers)
        return _Witnessed(own, self._resident) if own.folder == self._watched.folder else own


class _Witnessed(Snapshot):
    """A hook's vault. It is walked only where the watcher cannot vouch for it, as just after an edit."""

    def __init__(self, own: Snapshot, resident: Resident) -> None:
        super().__init__(own.folder, today=own.fixed_time, config=own.config, confined=True)
        self.cache, self._is_fresh = resident.vault.cache, resident.is_fresh

    def exits(self) -> list[str]:
        return [] if self._is_fresh() else super().exits()  # a watcher vouches for no vault that has one

    def stale_paths(self) -> list[str] | None:
        return [] if self._is_fresh() else super().stale_paths()

    def close(self) -> None:
        """The cache is the watcher's."""


class _Current(Snapshot):
    def refresh(self, *, rebuild: bool = False) -> Changes:
        """`Resident.current` has just seen to it."""
        return Changes()


class _Input(io.BytesIO):
    was_read = False

    def __init__(self, data: bytes, is_terminal: bool) -> None:
        super().__init__(data)
        self._is_terminal = is_terminal

    def isatty(self) -> bool:
        return self._is_terminal

    def read(self, size: int | None = -1, /) -> bytes:
        self.was_read = True
        return super().read(size)


class _Output(io.TextIOBase):
    """Keeps what the request's thread writes. The watcher's other threads still reach its own stream."""

    def __init__(self, usual: Any, number: int, is_terminal: bool, output: client.Output) -> None:
        self._usual, self._number, self._is_terminal, self._output = usual, number, is_terminal, output
        self._thread = threading.get_ident()

    def isatty(self) -> bool:
        return self._is_terminal if threading.get_ident() == self._thread else bool(self._usual.isatty())

    def write(self, text: str, /) -> int:
        if threading.get_ident() == self._thread:
            self._output.append((self._number, text))
        else:
            self._usual.write(text)
            self._usual.flush()
        return len(text)

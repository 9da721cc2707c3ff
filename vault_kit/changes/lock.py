"""One writer at a time in a vault. The system frees the lock when its holder dies."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from indexer.errors import VaultError
from vault_kit.changes.journal import private_folder

PATIENCE = 120.0  # seconds
_held: set[tuple[str, int]] = set()


class BusyError(VaultError):
    def __init__(self, root: str) -> None:
        super().__init__(f"another vk command is still writing in {root}. Try again when it has finished.")


@contextmanager
def vault_lock(root: str | os.PathLike[str], patience: float = PATIENCE) -> Iterator[None]:
    """Keep other processes and threads from writing. A thread may take it again while it holds it."""
    holder = (os.path.realpath(root), threading.get_ident())
    with ExitStack() as stack:
        if holder not in _held:
            if not _lock_folder(holder[0], patience, stack):
                _lock_file(holder[0], patience, stack)
            _held.add(holder)
            stack.callback(_held.discard, holder)
        yield


def _lock_folder(root: str, patience: float, stack: ExitStack) -> bool:
    """Locking the folder itself leaves no file in the vault, and saves `vk capture` importing filelock."""
    if sys.platform == "win32":
        return False
    import fcntl

    descriptor = os.open(root, os.O_RDONLY)
    stack.callback(os.close, descriptor)
    deadline, pause = time.monotonic() + patience, 0.002
    while True:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() >= deadline:
                raise BusyError(root) from None
            time.sleep(pause)
            pause = min(pause * 1.5, 0.05)
        except OSError:  # NFS locks only what is open for writing
            return False
        else:
            stack.callback(fcntl.flock, descriptor, fcntl.LOCK_UN)  # a forked worker shares the descriptor
            return True


def _lock_file(root: str, patience: float, stack: ExitStack) -> None:
    from filelock import FileLock, Timeout

    try:
        stack.enter_context(FileLock(private_folder(root) / "lock", timeout=patience))
    except Timeout:
        raise BusyError(root) from None

"""One holder at a time for a folder, across processes. The system frees the lock when its holder dies."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager


@contextmanager
def folder_lock(folder: str, lock_file: Callable[[], str], patience: float | None = None) -> Iterator[None]:
    """Raises TimeoutError after `patience` seconds, if any are given.

    Where it can, this locks the folder itself, which leaves no file there and saves importing filelock: that
    would be a sixth of `vk capture`. Elsewhere, filelock locks the file that `lock_file` names.
    """
    with ExitStack() as stack:
        if not _lock_itself(folder, patience, stack):
            from filelock import FileLock

            stack.enter_context(FileLock(lock_file(), timeout=-1 if patience is None else patience))
        yield


def patiently(change: Callable[[], None]) -> None:
    """Try again while a reader, a virus scanner or a sync client has the file open, which Windows minds."""
    for pause in (0.01, 0.02, 0.05, 0.1, 0.5, 1):
        try:
            return change()
        except PermissionError:
            time.sleep(pause)
    return change()


def _hold_mutex(folder: str, patience: float | None, stack: ExitStack) -> None:
    """Windows cannot lock a folder, so a mutex is named after it."""
    if sys.platform != "win32":
        raise NotImplementedError
    import ctypes
    from hashlib import sha256

    system = ctypes.WinDLL("kernel32", use_last_error=True)
    system.CreateMutexExW.restype = ctypes.c_void_p
    name = sha256(os.fsencode(os.path.normcase(os.path.realpath(folder)))).hexdigest()
    synchronize = 0x100000  # the least right, which an elevated holder also grants
    if not (mutex := ctypes.c_void_p(system.CreateMutexExW(None, rf"Global\vk-{name}", 0, synchronize))):
        raise ctypes.WinError(ctypes.get_last_error())
    stack.callback(system.CloseHandle, mutex)
    started, taken, abandoned, timed_out = time.monotonic(), 0, 0x80, 0x102
    while (outcome := system.WaitForSingleObject(mutex, 20)) == timed_out:  # briefly, so that Ctrl-C is seen
        if patience is not None and time.monotonic() - started >= patience:
            raise TimeoutError(folder)
    if outcome not in (taken, abandoned):
        raise ctypes.WinError(ctypes.get_last_error())
    stack.callback(system.ReleaseMutex, mutex)


def _lock_itself(folder: str, patience: float | None, stack: ExitStack) -> bool:
    if sys.platform == "win32":
        _hold_mutex(folder, patience, stack)
        return True
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    stack.callback(os.close, descriptor)
    started, pause = time.monotonic(), 0.002
    while True:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if patience is not None and time.monotonic() - started >= patience:
                raise TimeoutError(folder) from None
            time.sleep(pause)
            pause = min(pause * 1.5, 0.05)
        except OSError:  # NFS locks only what is open for writing
            return False
        else:
            stack.callback(fcntl.flock, descriptor, fcntl.LOCK_UN)  # a forked worker shares the descriptor
            return True

"""Writing one file so that a crash leaves its old bytes or its new ones, never a mixture."""

import os
import re
import stat
import sys
import time
from contextlib import suppress

from indexer.store import patiently

AnyPath = str | os.PathLike[str]
ABANDONED_SECONDS = 3600  # a staged file that is younger may belong to a running process


def write_atomically(path: AnyPath, data: bytes) -> None:
    """Create or replace a file outside the vault. A symbolic link stays one."""
    real = os.path.realpath(path)
    os.makedirs(os.path.dirname(real), exist_ok=True)
    _remove_abandoned(os.path.dirname(real))
    temporary = _beside(real)
    try:
        stage_file(temporary, data, like=real)
        replace_file(temporary, real)
    finally:
        discard(temporary)


def write_new(path: AnyPath, data: bytes, like: AnyPath | None = None) -> None:
    """Create a file whole, or raise FileExistsError."""
    temporary = _beside(path)
    try:
        stage_file(temporary, data, like=like)
        publish_file(temporary, path)
    finally:
        discard(temporary)


def stage_file(
    temporary: AnyPath, *chunks: bytes, like: AnyPath | None = None, mode: int | None = None
) -> None:
    """Write a file through to the disk, with the mode, owner and attributes of the one it is to replace."""
    with open(temporary, "xb") as file:
        if like is not None and os.path.exists(like):
            _copy_metadata(like, temporary)
        set_mode(temporary, mode)
        file.writelines(chunks)
        file.flush()
        os.fsync(file.fileno())


def set_mode(path: AnyPath, mode: int | None) -> None:
    if mode is not None:
        with suppress(OSError):  # FAT and some network disks have no modes
            os.chmod(path, mode)


def publish_file(temporary: AnyPath, path: AnyPath) -> None:
    """Give a staged file a name that nothing has, or raise FileExistsError."""
    try:
        os.link(temporary, path)
    except OSError:  # the name is taken, or the disk has no hard links
        if os.path.lexists(path):
            raise FileExistsError(17, "File exists", os.fspath(path)) from None
        os.rename(temporary, path)
    discard(temporary)


def replace_file(source: AnyPath, target: AnyPath) -> None:
    patiently(lambda: os.replace(source, target))


def discard(path: AnyPath) -> None:
    with suppress(FileNotFoundError, NotADirectoryError):
        os.unlink(path)


def read_or_none(path: AnyPath) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None


def sync_folder(path: AnyPath) -> None:
    """Make the names in a folder survive a power cut, where the system offers that."""
    with suppress(OSError):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _beside(path: AnyPath) -> str:
    return os.path.join(os.path.dirname(path), f".vk-{os.urandom(6).hex()}.tmp")


def _remove_abandoned(folder: str) -> None:
    """What a killed process had staged. It may be a copy of settings that hold a token."""
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            is_staged = re.fullmatch(r"\.vk-[0-9a-f]{12}\.tmp", entry.name)
            if is_staged and entry.stat().st_mtime < time.time() - ABANDONED_SECONDS:
                discard(entry.path)


def _copy_metadata(source: AnyPath, target: AnyPath) -> None:
    status = os.stat(source)
    if sys.platform != "win32":
        for owner in (status.st_uid, -1):  # whoever may not give a file away may still set its group
            with suppress(OSError):
                os.chown(target, owner, status.st_gid)
                break
    set_mode(target, stat.S_IMODE(status.st_mode))
    if sys.platform == "linux":
        with suppress(OSError):
            for name in os.listxattr(source):
                os.setxattr(target, name, os.getxattr(source, name))
    if sys.platform == "darwin":
        # macOS pulls the creation time back to an earlier modification time, which the write renews.
        with suppress(OSError):
            os.utime(target, (status.st_birthtime, status.st_birthtime))

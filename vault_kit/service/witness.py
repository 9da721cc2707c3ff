"""Proof that nothing in a folder has changed, which spares a search the scan of every file.

A watcher with a thread of its own reports an edit some time after it, so a search just then would miss it.
Linux queues an inotify event before the write returns: an empty queue, read at the moment of the request,
is proof. Wherever that does not hold there is no witness, and every request scans.
"""

import ctypes
import os
import sys
from contextlib import suppress

from vault_kit.snapshot import folders_and_links

# Modified, attributes, closed after writing, moved, created, deleted; and the folder itself deleted or moved.
_EVENTS = 0x002 | 0x004 | 0x008 | 0x0C0 | 0x100 | 0x200 | 0xC00
# File systems that only this kernel writes to. Network, FUSE and virtual machines' shared disks are not.
_LOCAL = {
    0xEF53: "ext4", 0x58465342: "xfs", 0x9123683E: "btrfs", 0xF2F52010: "f2fs", 0x2FC12FC1: "zfs",
    0xCA451A4E: "bcachefs", 0x01021994: "tmpfs", 0x794C7630: "overlay",
}  # fmt: skip
_MOST_LINKS = 200  # following more at each request is no quicker than a scan


class Witness:
    _libc: ctypes.CDLL  # on Linux

    def __init__(self, root: str) -> None:
        self._root = root
        self._queue = -1
        self._watched: tuple[int, int] | None = None  # the root's identity, while every folder is watched
        self._links: dict[str, str] = {}  # each symbolic link, and where it led
        if sys.platform == "linux":
            self._libc = ctypes.CDLL(None)
            self._queue = self._libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)

    @property
    def is_watching(self) -> bool:
        return self._watched is not None

    def saw_nothing(self) -> bool:
        """Whether it is certain that nothing has changed since `begin`."""
        if self.is_watching and (
            self._take_events() or self._identity() != self._watched or self._has_link_moved()
        ):
            self.forget()
        return self.is_watching

    def begin(self) -> None:
        """Call this before a scan, so that a change during the scan is seen too."""
        self.forget()
        if self._queue < 0:
            return
        self._take_events()
        identity = self._identity()
        self._links = {}
        for path, is_link in folders_and_links(self._root):
            if is_link:
                self._links[path] = os.path.realpath(path)
            elif not self._watch(path):
                self.close()  # the system has few watches, and they would serve no purpose
                return
        if len(self._links) <= _MOST_LINKS:
            self._watched = identity

    def forget(self) -> None:
        self._watched = None

    def close(self) -> None:
        if self._queue >= 0:
            os.close(self._queue)
        self._queue, self._watched = -1, None

    def _watch(self, folder: str) -> bool:
        path, statfs = os.fsencode(folder), (ctypes.c_ulong * 32)()  # its first field is the type
        is_local = self._libc.statfs(path, statfs) == 0 and statfs[0] & 0xFFFFFFFF in _LOCAL
        is_watched = is_local and self._libc.inotify_add_watch(self._queue, path, _EVENTS) >= 0
        return is_watched or not os.path.exists(folder)  # its parent has reported that it went

    def _take_events(self) -> bool:
        """An overflow of the queue is an event too."""
        found = False
        with suppress(BlockingIOError):
            while os.read(self._queue, 1 << 16):
                found = True
        return found

    def _has_link_moved(self) -> bool:
        """A link's end is either watched or not served, but the way there may lead through any folder."""
        return any(os.path.realpath(link) != end for link, end in self._links.items())

    def _identity(self) -> tuple[int, int] | None:
        """No event tells of a folder above the vault being renamed."""
        try:
            status = os.stat(self._root)
        except OSError:
            return None
        return status.st_dev, status.st_ino

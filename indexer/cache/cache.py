"""A vault's cache, kept current. Markdown is the truth: delete all of this and nothing is lost."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

from indexer.cache.seal import (
    CacheSetup,
    Changes,
    Seal,
    await_seal,
    discard_seal,
    is_sound,
    read_seal,
    seal_stamp,
)
from indexer.errors import DamagedCacheError, UnreadableError, UnwritableError, VaultError
from indexer.files import Scan, scan, searched_suffixes
from indexer.messages import Observer
from indexer.paths import glob_matcher, is_inside
from indexer.search import TextIndex
from indexer.store import CATALOG_FILE, LOCK_FILE, Catalog, cache_folder, folder_lock, writable_folder

if TYPE_CHECKING:
    from indexer.cache.attachments import Batch

FORMAT = 17  # raise it with any change to the catalog, or to what parsing gives
_FAILURES = (OSError, sqlite3.Error, ValueError, DamagedCacheError)  # Tantivy raises ValueError for I/O
_QUICK_IN_MEMORY = 1000  # files


class Cache:
    """`catalog` and `text_index` show one state of the vault until the next `refresh` or `reopen`."""

    def __init__(
        self,
        root: str,
        *,
        exclude: Sequence[str] = (),
        stemmer: str = "english",
        workers: bool = False,
        observer: Observer | None = None,
        ocr: str = "",
        filed: str = "",
    ) -> None:
        key = f"{FORMAT}/{TextIndex.FORMAT}/{searched_suffixes()}/{stemmer}/{ocr}/{filed}/{root}"
        self._setup = CacheSetup(
            root, cache_folder(root), key, stemmer, workers, observer or Observer(), ocr, filed
        )
        base = os.path.dirname(os.path.realpath(self.folder))
        if f"{base}{os.sep}".startswith(os.path.join(root, "")):  # the cache must not index itself
            exclude = [*exclude, os.path.relpath(os.path.realpath(self.folder), root)]
        self._excluded = glob_matcher(exclude) if exclude else None
        self._lock = threading.RLock()
        self._seal: Seal | None = None
        self._seal_stamp: tuple[int, ...] | None = None
        self._opened: tuple[Catalog, TextIndex] | None = None
        self._is_held = False

    @property
    def folder(self) -> str:
        return self._setup.folder

    def writable_folder(self) -> str:
        """`folder`, ready to be written in. If it is read-only, this moves the cache to a temporary one."""
        with self._lock:
            if (folder := writable_folder(self.folder, self._setup.observer)) != self.folder:
                self._setup, self._seal_stamp = self._setup._replace(folder=folder), None
            return folder

    @property
    def catalog(self) -> Catalog:
        """The same object for as long as nothing has changed, so it can key what is computed from it."""
        return self._held()[0]

    @property
    def text_index(self) -> TextIndex:
        return self._held()[1]

    @property
    def unreadable(self) -> dict[str, str]:
        """The folders and notes that the last refresh could not read, with the reason."""
        return {**self._seal.unlisted, **self._seal.unread} if self._seal else {}

    @property
    def waiting(self) -> tuple[str, ...]:
        """The attachments that the last refresh left for `read_attachments`."""
        return self._seal.waiting if self._seal else ()

    @property
    def is_in_memory(self) -> bool:
        return self._seal is not None and not self._seal.generation

    def read_attachments(
        self,
        paths: Sequence[str] | None = None,
        *,
        seconds: float | None = None,
        turn: Callable[[], AbstractContextManager[object]] = nullcontext,
    ) -> int:
        """Index the text of these waiting attachments, or of all, and say how many were read.

        No lock is held while a file is read. Each batch is stored within a `turn`.
        """
        from indexer.cache.attachments import forget_texts, read_waiting

        files = {path: self.file_of(path) for path in (self.waiting if paths is None else paths)}
        count = 0
        try:
            if files or self.is_in_memory:
                self.writable_folder()
        except UnwritableError:
            if paths is None and not seconds:
                raise
            return 0
        for batch in read_waiting(self._setup, files, seconds) if files else ():
            with turn(), self._lock:
                self._update_or_rebuild(False, None, batch)
            count += len(batch)
        if paths is None and not seconds:
            with turn():
                forget_texts(self._setup, but=self.catalog.digests().items())
        return count

    def file_of(self, path: str) -> str:
        """Where the file at a vault path is on disk, where its name may be spelled another way."""
        return os.path.join(self._setup.root, self._seal.spellings.get(path, path) if self._seal else path)

    def is_built(self) -> bool:
        """Whether there is a whole cache, so that a refresh will not have to read every note."""
        with self._lock:
            return self._whole_seal() is not None

    def stale_paths(self) -> list[str] | None:
        """The files that a refresh would take in, without doing so. None if there is no whole cache."""
        with self._lock:
            await_seal(self.folder)
            if (seal := self._whole_seal()) is None:
                return None
            now = self._scan(seal).stamps
            if seal.has_stamps(now):
                return []
            return sorted({path for path, _ in now.items() ^ seal.stamps().items()})

    def reopen(self) -> None:
        """Take up what other processes have indexed. The vault is read only if there is no cache."""
        with self._lock:
            if not (self.is_built() and self._try_to_hold()):
                self.refresh()

    def refresh(self, *, rebuild: bool = False) -> Changes:
        with self._lock:
            seal = None if rebuild else self._whole_seal()
            earlier = (time.time_ns(), self._scan(seal)) if seal else None
            if seal and earlier and self._is_current(seal, earlier[1]) and self._try_to_hold():
                return Changes()
            return self._update_or_rebuild(rebuild, earlier, {})

    def release(self) -> None:
        """Call this before idling: while a state is held, an update by another process has to copy it."""
        with self._lock:
            if self._opened:
                self._opened[0].release()
            self._is_held = False

    def close(self) -> None:
        with self._lock:
            if self._opened:
                self._opened[0].close()
            self._opened, self._is_held = None, False

    def discard_if_damaged(self) -> bool:
        """After a failure with no known cause: read the whole cache, and say whether that was at fault."""
        with self._lock:
            if self._seal is None or self.is_in_memory:
                return False
            seal = self._whole_seal()
            if seal and is_sound(os.path.join(self.folder, seal.generation), seal.files):
                return False
            discard_seal(self.folder)
            return True

    def _held(self) -> tuple[Catalog, TextIndex]:
        with self._lock:
            if not self._is_held:
                self.reopen()
            assert self._opened
            return self._opened

    def _try_to_hold(self) -> bool:
        """Without the cache's lock, an update may begin at any moment. It removes the seal first."""
        try:
            self._hold()
        except _FAILURES:
            self.close()
            return False
        if seal_stamp(self.folder) != self._seal_stamp:
            self.release()
        return self._is_held

    def _hold(self) -> None:
        assert self._seal
        if not self._opened:
            folder = os.path.join(self.folder, self._seal.generation)
            text_index = TextIndex(folder, self._setup.stemmer)
            self._opened = (Catalog(os.path.join(folder, CATALOG_FILE)), text_index)
        if not self._is_held:
            self._opened[0].hold()
            self._is_held = True

    def _whole_seal(self) -> Seal | None:
        stamp, seal = seal_stamp(self.folder), self._seal
        if self.is_in_memory and self._opened and stamp == self._seal_stamp:
            return seal
        if stamp is None:
            return None
        if not (seal and stamp == self._seal_stamp and seal.holds(self.folder)):
            seal = read_seal(self.folder, self._setup.key)
            if not (seal and seal.holds(self.folder)):
                return None
        self._adopt(seal, stamp)
        return seal

    def _adopt(self, seal: Seal, stamp: tuple[int, ...] | None) -> None:
        if seal is not self._seal:
            self._seal, self._opened, self._is_held = seal, None, False
        self._seal_stamp = stamp

    def _scan(self, seal: Seal | None) -> Scan:
        if not os.path.isdir(self._setup.root):
            raise VaultError(f"the vault {self._setup.root} is not there any more")
        found = scan(self._setup.root, self._excluded)
        if seal is not None:
            # A folder that cannot be listed for a moment has not been deleted: its entries stay.
            for folder in found.failed:
                found.stamps.update(entry for entry in seal.stamps().items() if is_inside(entry[0], folder))
        return found

    def _is_current(self, seal: Seal, found: Scan) -> bool:
        if (found.spellings, found.failed) != (seal.spellings, seal.unlisted):
            return False
        return seal.has_stamps(found.stamps) and not any(_can_read(self.file_of(p)) for p in seal.unread)

    def _update_or_rebuild(self, rebuild: bool, earlier: tuple[int, Scan] | None, read: "Batch") -> Changes:
        try:
            return self._update(rebuild, earlier, read)
        except _FAILURES:  # the cache was damaged meanwhile, or the old one left no room
            try:
                return self._update(True, None, read)
            except _FAILURES as error:
                raise VaultError(
                    f"cannot write the cache in {self.folder}: {_reason(error)}. Free some space and run "
                    "this again, or set VK_CACHE_DIR to another folder."
                ) from error

    def _update(self, rebuild: bool, earlier: tuple[int, Scan] | None, read: "Batch") -> Changes:
        from indexer.cache.updater import update

        before = self._seal
        self.release()
        try:
            folder = self.writable_folder()
        except UnwritableError as error:
            return self._read_without_writing(str(error))
        if self.is_in_memory:
            self._seal = None
        with folder_lock(folder, lambda: os.path.join(folder, LOCK_FILE)):
            seal, changes = None if rebuild else self._whole_seal(), Changes()
            # If another process has updated the cache meanwhile, that was from a later scan than ours.
            started, found = earlier if earlier and seal is before else (time.time_ns(), self._scan(seal))
            if read or not (seal and self._is_current(seal, found)):
                seal, changes = update(self._setup, seal, found, started, read)
                self._adopt(seal, seal_stamp(self.folder))
            self._hold()
            return changes

    def _read_without_writing(self, cause: str) -> Changes:
        from indexer.cache.updater import build_in_memory, is_merely_unsettled

        seal = self._whole_seal()
        started, found = time.time_ns(), self._scan(seal)
        is_stored = seal is not None and not self.is_in_memory
        if seal and is_stored and self._try_to_hold() and is_merely_unsettled(self._setup, seal, found):
            return Changes()
        self.close()
        if len(found.stamps) > _QUICK_IN_MEMORY:
            self._setup.observer.warn(f"every note is read for this one command, as {cause}")
        seal, catalog, text_index = build_in_memory(self._setup, found, started)
        self._adopt(seal, seal_stamp(self.folder))
        self._opened = (catalog, text_index)
        self._hold()
        return Changes(added=len(found.stamps))


def _reason(error: Exception) -> str:
    """Tantivy and SQLite each have their own words for a full disk."""
    words = str(error)
    if "space left" in words or "is full" in words:
        return "the disk is full"
    return "a write failed" if "An index writer was killed" in words else words


def _can_read(file: str) -> bool:
    from indexer.cache.jobs import read_bytes

    try:
        read_bytes(file)
    except OSError:
        return False
    except UnreadableError:
        pass
    return True

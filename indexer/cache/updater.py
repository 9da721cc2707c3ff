"""Bring the catalog and the text index in line with a scan. The caller holds the cache's lock."""

import contextlib
import os
import sqlite3
import time
from itertools import chain
from typing import TYPE_CHECKING

from indexer.cache.jobs import FileRead, ReadJob, read_all
from indexer.cache.seal import (
    GENERATION,
    SEGMENT_LIST,
    CacheSetup,
    Changes,
    Seal,
    discard_seal,
    is_sound,
    read_seal,
    stamp_files,
    stamp_of,
    table_of,
    write_seal,
)
from indexer.errors import DamagedCacheError, panics_as_damage
from indexer.files import EVICTED, Scan, Stamp, is_conflict_copy, is_searched_attachment, is_searched_note
from indexer.markdown import empty_note
from indexer.messages import abridged
from indexer.paths import is_inside
from indexer.search import TextIndex, TextWriter, prepare
from indexer.store import CATALOG_FILE, Catalog, CatalogWriter, row_of

if TYPE_CHECKING:
    from indexer.cache.attachments import Batch

_BULK = 300
_WARNINGS = 5
_NOT_DOWNLOADED = "it is not downloaded from iCloud"
# A file can change again without a new stamp while the clock that stamped it has not ticked.
_TICK_NS, _COARSE_TICK_NS = 30_000_000, 2_100_000_000
_UNSETTLED: Stamp = (-1, 0, 0, 0)


def update(
    setup: CacheSetup, seal: Seal | None, found: Scan, scanned_at: int, read: "Batch"
) -> tuple[Seal, Changes]:
    """Update the generation that `seal` names, or build a new one if there is no seal.

    `read` is what has been read of the attachments that wait.
    """
    try:
        generation = _generation_to_write(setup, seal)
        old = (seal or Seal(setup.key, "", {}, b"", {}, {}, {}))._replace(generation=generation)
        sealed, changes = _Update(setup, old, found, new=seal is None).run(scanned_at, read)
    except BaseException:
        _remove_unsealed(setup)
        raise
    _remove_generations(setup.folder, but=generation)
    return sealed, changes


def build_in_memory(setup: CacheSetup, found: Scan, scanned_at: int) -> tuple[Seal, Catalog, TextIndex]:
    """For a process that may write nowhere. The seal names no generation."""
    return _Update(setup, Seal(setup.key, "", {}, b"", {}, {}, {}), found, new=True).in_memory(scanned_at)


def is_merely_unsettled(setup: CacheSetup, seal: Seal, found: Scan) -> bool:
    """Whether an update would only confirm the files that had been written just before the last one."""
    update = _Update(setup, seal, found, new=False)
    is_same_tree = (found.spellings, found.failed) == (seal.spellings, seal.unlisted)
    return is_same_tree and update.is_merely_unsettled()


def _generation_to_write(setup: CacheSetup, seal: Seal | None) -> str:
    """The sealed one, unless someone is reading it: then a copy."""
    name = f"{GENERATION}{os.urandom(4).hex()}"
    if seal is None:
        _remove_unsealed(setup)  # what a killed update left may be all that fills the disk
        os.mkdir(os.path.join(setup.folder, name))
        return name
    discard_seal(setup.folder)  # from here on, no reader takes hold
    sealed = os.path.join(setup.folder, seal.generation)
    if _is_held(os.path.join(sealed, CATALOG_FILE)):
        import shutil  # with its archive formats, it would slow the update of one note

        shutil.copytree(
            sealed, os.path.join(setup.folder, name), symlinks=True, copy_function=shutil.copyfile
        )
    else:
        name = seal.generation
    if not seal.holds(setup.folder):
        raise DamagedCacheError("its files have changed")
    return name


def _is_held(catalog: str) -> bool:
    with contextlib.closing(sqlite3.connect(catalog, timeout=0)) as db:
        try:
            db.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            return True
    return False


def _remove_unsealed(setup: CacheSetup) -> None:
    seal = read_seal(setup.folder, setup.key)
    _remove_generations(setup.folder, but=seal.generation if seal and seal.holds(setup.folder) else "")


def _remove_generations(folder: str, but: str) -> None:
    """A reader keeps the files that it has open."""
    with contextlib.suppress(OSError):
        for name in os.listdir(folder):
            if name.startswith(GENERATION) and name != but:
                import shutil

                shutil.rmtree(os.path.join(folder, name), ignore_errors=True)


class _Update:
    def __init__(self, setup: CacheSetup, old: Seal, found: Scan, new: bool) -> None:
        self._setup, self._old, self._found, self._new = setup, old, found, new
        self._folder = old.generation and os.path.join(setup.folder, old.generation)
        self._file = os.path.join(self._folder, CATALOG_FILE)
        self._trusted = stamp_files(self._folder)
        self._known = old.stamps()
        self._stale = sorted(p for p, s in found.stamps.items() if self._known.get(p) != s or p in old.unread)
        self._evicted = {path for path in self._stale if found.stamps[path][0] == EVICTED}
        self._vanished: list[str] = []  # since the scan
        self._unread: dict[str, str] = {}
        self._warnings = [
            f"cannot list {path or 'the vault'} ({reason}); what was known of it is kept"
            for path, reason in found.failed.items()
            if path not in old.unlisted
        ]
        self._text: TextWriter | None = None
        self._changed = 0
        self._waiting = set(old.waiting).intersection(found.stamps).difference(self._stale)

    def run(self, scanned_at: int, read: "Batch") -> tuple[Seal, Changes]:
        with panics_as_damage():
            self._write(self._jobs(), self._attachments(read))
        seal, changes = self._sealed(scanned_at, self._checked_files())
        write_seal(self._setup.folder, seal)
        self._warn()
        return seal, changes

    def in_memory(self, scanned_at: int) -> tuple[Seal, Catalog, TextIndex]:
        catalog = CatalogWriter(":memory:", new=True)
        self._fill(catalog, self._jobs(), self._attachments({}))
        catalog.commit()
        self._warn()
        text_index = TextIndex(self._text_writer(), self._setup.stemmer)
        return self._sealed(scanned_at, {})[0], catalog.as_catalog(), text_index

    def is_merely_unsettled(self) -> bool:
        return (
            self._known.keys() == self._found.stamps.keys()
            and all(self._known[path] == _UNSETTLED and not self._has_text(path) for path in self._stale)
            and not any(read.row or read.failure for read in read_all(self._jobs(), False))
        )

    def _sealed(self, scanned_at: int, files: dict[str, Stamp]) -> tuple[Seal, Changes]:
        stamps = dict(self._found.stamps)
        stamps.update((path, _UNSETTLED) for path in self._stale if _may_change(stamps[path], scanned_at))
        for path in self._vanished:
            del stamps[path]
        seal = self._old._replace(
            files=files,
            table=table_of(stamps),
            spellings=self._found.spellings,
            unlisted=self._found.failed,
            unread=self._unread,
            waiting=tuple(sorted(self._waiting)),
        )
        added, removed = stamps.keys() - self._known.keys(), self._known.keys() - stamps.keys()
        return seal, Changes(len(added), self._changed, len(removed))

    def _checked_files(self) -> dict[str, Stamp]:
        """What is about to be sealed. Damage done while there was no seal must not be sealed in."""
        files = stamp_files(self._folder)
        written = [name for name, stamp in files.items() if stamp != self._trusted.get(name)]
        lists = [name for name in files if name.endswith(SEGMENT_LIST)]
        if CATALOG_FILE not in files or not is_sound(self._folder, {*written, *lists}):
            raise DamagedCacheError("its files changed during an update")
        return files

    def _jobs(self) -> list[ReadJob]:
        notes = [path for path in self._stale if is_searched_note(path) and path not in self._evicted]
        with contextlib.closing(Catalog(self._file)) as catalog:
            known = {} if self._new else catalog.digests(notes)
        stamps, stemmer = self._found.stamps, self._setup.stemmer
        return [ReadJob(p, self._file_of(p), known.get(p, ""), stemmer, stamps[p][0]) for p in notes]

    def _attachments(self, read: "Batch") -> dict[str, FileRead]:
        """The attachments whose text is at hand. Nothing is extracted here: the others are left waiting."""
        stale = {path: self._file_of(path) for path in self._stale if self._has_text(path)}
        self._waiting.update(stale)
        ready = {}
        for path, (stamp, reading) in read.items():
            with contextlib.suppress(OSError):
                if path in self._waiting and stamp == stamp_of(self._file_of(path)):
                    ready[path] = reading
        if not self._new and (stale := {path: stale[path] for path in stale if path not in ready}):
            from indexer.cache.attachments import recalled

            with contextlib.closing(Catalog(self._file)) as catalog:
                ready |= {r.path: r for r in recalled(self._setup, stale, catalog.digests(stale))}
        self._waiting -= ready.keys()
        return ready

    def _has_text(self, path: str) -> bool:
        stamps, filed = self._found.stamps, self._setup.filed
        if not is_searched_attachment(path, bool(self._setup.ocr)) or stamps[path][0] <= 0:
            return False
        return not (filed and is_inside(path, filed) and f"{path.rpartition('.')[0]}.md" in stamps)

    def _write(self, jobs: list[ReadJob], attachments: dict[str, FileRead]) -> None:
        with contextlib.closing(CatalogWriter(self._file, self._new)) as catalog:
            self._fill(catalog, jobs, attachments)
            # Reading the whole catalog would cost more than a small update, which writes only as it commits.
            is_untouched = stamp_of(self._file) == self._trusted.get(CATALOG_FILE)
            catalog.commit()
            if is_untouched:
                self._trusted[CATALOG_FILE] = stamp_of(self._file)

    def _fill(self, catalog: CatalogWriter, jobs: list[ReadJob], attachments: dict[str, FileRead]) -> None:
        try:
            for path in self._known.keys() - self._found.stamps.keys():
                self._remove(catalog, path)
            for path in self._stale:
                if not is_searched_note(path) and path not in attachments:
                    if path in self._known:  # with the text that it no longer has
                        self._remove(catalog, path)
                    catalog.put_file(path, self._found.stamps[path][1] / 1e9)
            for reading in attachments.values():
                self._store(catalog, reading._replace(skipped=""))
            read = self._setup.observer.track(read_all(jobs, self._setup.workers), len(jobs), "Indexing")
            evicted = filter(is_searched_note, sorted(self._evicted))
            for reading in chain(read, (FileRead(path, failure=_NOT_DOWNLOADED) for path in evicted)):
                if reading.failure and reading.path not in self._evicted and self._is_gone(reading.path):
                    self._vanished.append(reading.path)
                    self._remove(catalog, reading.path)
                else:
                    self._store(catalog, reading)
            if self._text or self._new:
                self._text_writer().commit()
        except BaseException:
            if self._text:
                with contextlib.suppress(Exception), panics_as_damage():
                    self._text.abort()
            raise

    def _is_gone(self, path: str) -> bool:
        try:
            os.lstat(self._file_of(path))
        except OSError as error:
            return isinstance(error, FileNotFoundError | NotADirectoryError)
        return False

    def _file_of(self, path: str) -> str:
        return os.path.join(self._setup.root, self._found.spellings.get(path, path))

    def _remove(self, catalog: CatalogWriter, path: str) -> None:
        is_indexed = is_searched_note(path) or is_searched_attachment(path, bool(self._setup.ocr))
        if (note_id := catalog.remove(path)) is not None and is_indexed:
            self._text_writer().delete(note_id)

    def _text_writer(self) -> TextWriter:
        """Opened on first use: a file that was only touched costs no commit."""
        self._text = self._text or TextWriter(self._folder, new=self._new, bulk=len(self._stale) >= _BULK)
        return self._text

    def _store(self, catalog: CatalogWriter, reading: FileRead) -> None:
        path, row, prepared = reading.path, reading.row, reading.prepared
        known = path in self._known
        if reading.skipped:
            self._warnings.append(f"skipped {path}: {reading.skipped}")
        if reading.guess:
            self._warnings.append(reading.guess)
        if reading.failure:
            self._unread[path] = reading.failure
            if path not in self._old.unread:
                self._warnings.append(f"cannot read {path}: {reading.failure}")
            if not known:  # it is a link target all the same
                row, prepared = row_of(empty_note(path), ""), prepare(empty_note(path), self._setup.stemmer)
        note_id = catalog.put_file(path, self._found.stamps[path][1] / 1e9)
        if row is not None and prepared is not None:
            catalog.put_note(note_id, row)
            if known:
                self._changed += 1
                self._text_writer().delete(note_id)
            self._text_writer().add(note_id, prepared)

    def _warn(self) -> None:
        for warning in self._warnings[:_WARNINGS]:
            self._setup.observer.warn(warning)
        if (more := len(self._warnings) - _WARNINGS) > 0:
            self._setup.observer.warn(
                f"and {more} more; `vk lint --select unreadable-file,not-utf8` lists them"
            )
        if copies := [path for path in self._stale if path not in self._known and is_conflict_copy(path)]:
            self._setup.observer.warn(
                f"conflict copies are not read: {abridged(copies, 3)}. See `vk lint --select sync-conflict`"
            )


def _may_change(stamp: Stamp, scanned_at: int) -> bool:
    """Whether the file was written so shortly before the scan that a second write could look the same."""
    modified, changed = stamp[1:3]
    tick = _COARSE_TICK_NS if modified % 10_000_000 == 0 and changed % 10_000_000 == 0 else _TICK_NS
    return any(scanned_at - tick < moment < time.time_ns() + tick for moment in (modified, changed))

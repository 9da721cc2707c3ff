"""Bring the catalog and the text index in line with a scan. The caller holds the cache's lock."""

import contextlib
import os
import shutil
import time

from indexer.catalog import CATALOG_FILE, Catalog, CatalogWriter, row_of
from indexer.model import empty_note
from indexer.paths import is_note
from indexer.reading import Job, Outcome, read_all
from indexer.scan import Scan, Stamp
from indexer.seal import Changes, Seal, Setup, stamp_files, table_of, write_seal
from indexer.search.store import TextWriter, prepare

_GENERATION = "index-"
_BULK = 300
_WARNINGS = 5
# A file can change again without a new stamp while the clock that stamped it has not ticked.
_TICK_NS, _COARSE_TICK_NS = 30_000_000, 2_100_000_000
_UNSETTLED: Stamp = (-1, 0, 0)


def update(setup: Setup, seal: Seal | None, found: Scan, scanned_at: int) -> tuple[Seal, Changes]:
    """Update the generation that `seal` names, or build a new one if there is no seal."""
    old = seal or Seal(setup.key, f"{_GENERATION}{os.urandom(4).hex()}", {}, b"", {}, {}, {})
    return _Update(setup, old, found, new=seal is None).run(scanned_at)


class _Update:
    def __init__(self, setup: Setup, old: Seal, found: Scan, new: bool) -> None:
        self._setup, self._old, self._found, self._new = setup, old, found, new
        self._folder = os.path.join(setup.folder, old.generation)
        self._file = os.path.join(self._folder, CATALOG_FILE)
        self._known = old.stamps()
        self._stale = sorted(p for p, s in found.stamps.items() if self._known.get(p) != s or p in old.unread)
        self._removed = [path for path in self._known if path not in found.stamps]
        self._unread: dict[str, str] = {}
        self._warnings = [
            f"cannot list {path or 'the vault'} ({reason}); what was known of it is kept"
            for path, reason in found.failed.items()
            if path not in old.unlisted
        ]
        self._text: TextWriter | None = None
        self._changed = 0

    def run(self, scanned_at: int) -> tuple[Seal, Changes]:
        os.makedirs(self._folder, exist_ok=True)
        jobs = self._jobs()
        if not self._new:
            write_seal(self._setup.folder, self._old._replace(files={}, table=b""))
        self._write(jobs)
        stamps = dict(self._found.stamps)
        stamps.update((path, _UNSETTLED) for path in self._stale if _may_change(stamps[path], scanned_at))
        seal = self._old._replace(
            files=stamp_files(self._folder),
            table=table_of(stamps),
            spellings=self._found.spellings,
            unlisted=self._found.failed,
            unread=self._unread,
        )
        write_seal(self._setup.folder, seal)
        self._remove_old_generations()
        self._warn()
        added = sum(path not in self._known for path in self._stale)
        return seal, Changes(added, self._changed, len(self._removed))

    def _jobs(self) -> list[Job]:
        notes = [path for path in self._stale if is_note(path)]
        with contextlib.closing(Catalog(self._file)) as catalog:
            known = {} if self._new else catalog.digests(notes)
        root, on_disk = self._setup.root, self._found.spellings
        return [
            Job(p, os.path.join(root, on_disk.get(p, p)), known.get(p, ""), self._setup.stemmer)
            for p in notes
        ]

    def _write(self, jobs: list[Job]) -> None:
        with contextlib.closing(CatalogWriter(self._file, self._new)) as catalog:
            try:
                for path in self._removed:
                    if (note_id := catalog.remove(path)) is not None and is_note(path):
                        self._text_writer().delete(note_id)
                for path in self._stale:
                    if not is_note(path):
                        catalog.put_file(path, self._found.stamps[path][1] / 1e9)
                outcomes = read_all(jobs, self._setup.workers)
                for outcome in self._setup.observer.track(outcomes, len(jobs), "Indexing"):
                    self._store(catalog, outcome)
                if self._text or self._new:
                    self._text_writer().commit()
            except BaseException:
                if self._text:
                    with contextlib.suppress(Exception):
                        self._text.abort()
                raise
            catalog.commit()

    def _text_writer(self) -> TextWriter:
        """Opened on first use: a file that was only touched costs no commit."""
        self._text = self._text or TextWriter(self._folder, self._setup.stemmer, len(self._stale) >= _BULK)
        return self._text

    def _store(self, catalog: CatalogWriter, outcome: Outcome) -> None:
        path, row, prepared = outcome.path, outcome.row, outcome.prepared
        known = path in self._known
        if outcome.skipped:
            self._warnings.append(f"skipped {path}: {outcome.skipped}")
        if outcome.failure:
            self._unread[path] = outcome.failure
            if path not in self._old.unread:
                self._warnings.append(f"cannot read {path}: {outcome.failure}")
            if not known:  # it is a link target all the same
                row, prepared = row_of(empty_note(path), ""), prepare(empty_note(path), self._setup.stemmer)
        note_id = catalog.put_file(path, self._found.stamps[path][1] / 1e9)
        if row is not None and prepared is not None:
            catalog.put_note(note_id, row)
            if known:
                self._changed += 1
                self._text_writer().delete(note_id)
            self._text_writer().add(note_id, prepared)

    def _remove_old_generations(self) -> None:
        """One that was replaced a moment ago may still be about to be opened by another process."""
        entries = [e for e in os.scandir(self._setup.folder) if e.name.startswith(_GENERATION)]
        others = sorted((e for e in entries if e.path != self._folder), key=lambda e: e.stat().st_mtime)
        for entry in others[:-1] if self._new else others:
            shutil.rmtree(entry.path, ignore_errors=True)

    def _warn(self) -> None:
        for warning in self._warnings[:_WARNINGS]:
            self._setup.observer.warn(warning)
        if (more := len(self._warnings) - _WARNINGS) > 0:
            self._setup.observer.warn(f"and {more} more; `vk lint --select unreadable-file` lists them")


def _may_change(stamp: Stamp, scanned_at: int) -> bool:
    """Whether the file was written so shortly before the scan that a second write could look the same."""
    _, modified, changed = stamp
    tick = _COARSE_TICK_NS if modified % 10_000_000 == 0 and changed % 10_000_000 == 0 else _TICK_NS
    return any(scanned_at - tick < moment < time.time_ns() + tick for moment in (modified, changed))

"""The text of attachments. A refresh only lists the new ones as waiting; they are read here, unlocked.

What was extracted is kept by content, so a copy, a move or a rebuilt cache extracts nothing again.
"""

import os
import time
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from indexer.cache.jobs import FileRead, read_bytes
from indexer.cache.seal import CacheSetup, stamp_of
from indexer.errors import UnreadableError
from indexer.extras import MissingExtraError
from indexer.files import ReaderProcess, Stamp, digest_of, kind_of, page_of
from indexer.markdown import Problem, empty_note
from indexer.messages import abridged, counted
from indexer.search import prepare
from indexer.store import Derived, row_of

Batch = dict[str, tuple[Stamp, FileRead]]  # by path: the file's stamp before it was read, and what it gave
_TEXTS = "attachment-text"
_VERSION = 2  # raise it, and the cache's FORMAT, when an extractor gives other text
_MOST_BYTES = 200 * 2**20
_RECALLED_BYTES = 8 * 2**20  # what a refresh may spend on telling that files were only touched or moved
_BATCH_SECONDS = 5
_WARNINGS = 5


def read_waiting(setup: CacheSetup, files: Mapping[str, str], seconds: float | None) -> Iterator[Batch]:
    """Read these files, by vault path, small ones first. What is in no batch is tried again another time."""
    lacking = {kind for kind in set(map(kind_of, files)) if not kind.is_installed}
    if lacking and not seconds:
        names = [path for path in files if kind_of(path) in lacking]
        setup.observer.warn(str(MissingExtraError(f"Reading {abridged(names, 3)}", "ingest")))
    paths = sorted((path for path in files if kind_of(path) not in lacking), key=lambda p: _size(files[p]))
    if paths and not seconds:
        setup.observer.waiting(f"Reading {counted(len(paths), 'attachment')}")
    started = saved = time.monotonic()
    batch: Batch = {}
    faults = []
    with ReaderProcess() as reader:
        for path in paths if seconds else setup.observer.track(paths, len(paths), "Reading attachments"):
            left = seconds and started + seconds - time.monotonic()
            if left is not None and left <= 0:
                break
            try:
                batch[path] = (stamp_of(files[path]), _read(setup, reader, path, files[path], left))
                faults += [f"skipped {path}: {reason}" for reason in [batch[path][1].skipped] if reason]
            except TimeoutError:
                break
            except OSError as error:
                faults.append(f"cannot read {path}: {error.strerror or error}")
            if batch and time.monotonic() - saved > _BATCH_SECONDS:
                yield batch
                batch, saved = {}, time.monotonic()
    if batch:
        yield batch
    for fault in faults[:_WARNINGS]:
        setup.observer.warn(fault)
    if faults[_WARNINGS:]:
        setup.observer.warn(f"and {counted(len(faults) - _WARNINGS, 'more attachment')}; `vk show` says why")


def recalled(setup: CacheSetup, files: Mapping[str, str], known: Mapping[str, str]) -> Iterator[FileRead]:
    """Those of a few changed files whose text is known: `known` has the digests that the catalog holds."""
    left = _RECALLED_BYTES
    for path, file in files.items():
        if (size := _size(file)) <= left:
            left -= max(size, _RECALLED_BYTES // 64)
            with suppress(OSError, UnreadableError):
                digest = digest_of(read_bytes(file, _MOST_BYTES))
                if digest == known.get(path):
                    yield FileRead(path)
                elif (stored := _stored(setup, path, digest)) is not None:
                    yield _indexed(setup, path, digest, stored)


def forget_texts(setup: CacheSetup, but: Iterable[tuple[str, str]]) -> None:
    """Keep only the texts of these paths and digests."""
    Derived(setup.folder).keep_only(_TEXTS, (_key(setup, path, digest) for path, digest in but))


def _size(file: str) -> int:
    with suppress(OSError):
        return os.path.getsize(file)
    return 0


def _key(setup: CacheSetup, path: str, digest: str) -> str:
    return f"{_VERSION}/{setup.ocr}/{kind_of(path).name}/{digest}"


def _stored(setup: CacheSetup, path: str, digest: str) -> str | None:
    found = Derived(setup.folder).get_many(_TEXTS, [key := _key(setup, path, digest)])
    return zlib.decompress(found[key]).decode() if found else None


def _read(setup: CacheSetup, reader: ReaderProcess, path: str, file: str, seconds: float | None) -> FileRead:
    digest = ""
    try:
        digest = digest_of(data := read_bytes(file, _MOST_BYTES))
        if (stored := _stored(setup, path, digest)) is None:
            found = reader.extract(data, path, seconds, ocr=setup.ocr)
            stored = found.text
            if found.doubt:
                setup.observer.warn(f"{path} {found.doubt}.")
            Derived(setup.folder).put_many(
                _TEXTS, {_key(setup, path, digest): zlib.compress(stored.encode())}
            )
    except UnreadableError as error:
        note = empty_note(path, Problem("unreadable-file", str(error)))
        return FileRead(path, row_of(note, digest), prepare(note, setup.stemmer), skipped=str(error))
    return _indexed(setup, path, digest, stored)


def _indexed(setup: CacheSetup, path: str, digest: str, text: str) -> FileRead:
    """Text and outline alone: what looks like a link, a tag or a task in an attachment is none."""
    from indexer.markdown import parse_note  # most runs of `vk index` read no attachment

    read = parse_note(path, text)
    note = written = empty_note(path)._replace(
        summary=read.summary,
        text=read.text,
        body_line=read.body_line,
        headings=read.headings,
        blocks=read.blocks,
    )
    if pages := {heading.line for heading in note.headings if page_of(path, heading.text)}:
        # Nobody wrote "Page 7", and it would put every PDF first in a search for "page table".
        lines = ("" if number in pages else line for number, line in enumerate(note.lines(), 1))
        written = note._replace(text="\n".join(lines), headings=[h._replace(text="") for h in note.headings])
    return FileRead(path, row_of(note, digest), prepare(written, setup.stemmer))

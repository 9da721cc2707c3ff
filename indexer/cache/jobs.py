"""Read and parse changed files, on every core when there are many."""

import os
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from indexer.errors import UnreadableError
from indexer.files import decode, digest_of
from indexer.markdown import NOTE_BYTES, Note, Problem, empty_note
from indexer.store import Row, row_of
from indexer.workers import Steps, finished, in_step, map_in_workers

if TYPE_CHECKING:
    from indexer.search import Prepared

_WORTH_WORKERS = 300  # fewer notes are parsed before a worker has started
_BATCH = 250_000  # bytes
_EMPTY_NOTE = 1000  # costs as much as so many bytes more
_DATALESS = 0x40000000  # macOS: the content is in the cloud, and reading it may hang
_NOT_ON_DISK = 0x400000 | 0x1000  # Windows: recalled on access, or offline


class ReadJob(NamedTuple):
    path: str
    file: str
    known_digest: str  # of the content that the catalog has; "" for a new note
    stemmer: str
    size: int


class FileRead(NamedTuple):
    """What reading one file gave. With neither a row nor a failure, the content is as it was."""

    path: str
    row: Row | None = None
    prepared: "Prepared | None" = None
    skipped: str = ""  # why the row is that of an empty note
    failure: str = ""  # why the file could not be read at all
    guess: str = ""  # the warning for a note whose encoding was guessed


def read_bytes(file: str, most: int = NOTE_BYTES) -> bytes:
    """Raises OSError if it cannot be read now, and UnreadableError if it is too large."""
    stat = os.stat(file)
    if getattr(stat, "st_flags", 0) & _DATALESS or getattr(stat, "st_file_attributes", 0) & _NOT_ON_DISK:
        raise OSError("its content is only in the cloud; download it")
    if stat.st_size > most:
        raise UnreadableError(f"it is over the limit of {most // 2**20} MB")
    with open(file, "rb", buffering=0) as stream:
        return stream.readall()


def note_of(path: str, data: bytes) -> tuple[Note, str]:
    """What the index holds of a note, and a warning if its encoding was guessed."""
    return finished(_parsing(path, data))


def _parsing(path: str, data: bytes) -> Steps[tuple[Note, str]]:
    from indexer.markdown import parsing_note

    source = decode(data)
    note = yield from parsing_note(path, source.text)
    if source.encoding != "utf-8":
        note = note._replace(problems=[*note.problems, Problem("not-utf8", f"it {source.remark}")])
    return note, source.warning(path)


def read_all(jobs: Sequence[ReadJob], workers: bool) -> Iterator[FileRead]:
    """What each job gives, in order."""
    run = map_in_workers if workers and len(jobs) >= _WORTH_WORKERS else map
    return chain.from_iterable(run(_read_batch, _batches(jobs)))


def _batches(jobs: Sequence[ReadJob]) -> Iterator[Sequence[ReadJob]]:
    start = size = 0
    for end, job in enumerate(jobs, 1):
        size += job.size + _EMPTY_NOTE
        if size >= _BATCH or end == len(jobs):
            yield jobs[start:end]
            start, size = end, 0


def _read_batch(jobs: Sequence[ReadJob]) -> list[FileRead]:
    return in_step(map(_reading, jobs))


def _reading(job: ReadJob) -> Steps[FileRead]:
    content, skipped, guess = "", "", ""
    try:
        data = read_bytes(job.file)
        content = digest_of(data)
        if content == job.known_digest:
            return FileRead(job.path)
        yield
        note, guess = yield from _parsing(job.path, data)
    except OSError as error:
        return FileRead(job.path, failure=error.strerror or str(error))
    except UnreadableError as error:
        skipped = str(error)
        note = empty_note(job.path, Problem("unreadable-file", f"the note was skipped: {error}"))
    from indexer.search import preparing

    yield
    row = row_of(note, content)
    yield
    return FileRead(job.path, row, (yield from preparing(note, job.stemmer)), skipped, guess=guess)

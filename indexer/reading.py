"""Read and parse changed files, on every core when there are many."""

import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from indexer import limits
from indexer.catalog import Row, row_of
from indexer.errors import UnreadableError
from indexer.model import Problem, empty_note
from indexer.text import decode, digest_of

if TYPE_CHECKING:
    from indexer.search.store import Prepared

_WORTH_WORKERS = 300  # fewer notes are parsed before a worker has started
_CHUNK = 48
_MOST_WORKERS = 8  # beyond this they wait for the one process that writes
_DATALESS = 0x40000000  # macOS: the content is in the cloud, and reading it may hang
_NOT_ON_DISK = 0x400000 | 0x1000  # Windows: recalled on access, or offline


class Job(NamedTuple):
    path: str
    file: str
    known_digest: str  # of the content that the catalog has; "" for a new note
    stemmer: str


class Outcome(NamedTuple):
    """With neither a row nor a failure, the content is as it was."""

    path: str
    row: Row | None = None
    prepared: "Prepared | None" = None
    skipped: str = ""  # why the row is that of an empty note
    failure: str = ""  # why the file could not be read at all


def read_bytes(file: str) -> bytes:
    """Raises OSError if it cannot be read now, and UnreadableError if it is too large."""
    stat = os.stat(file)
    if getattr(stat, "st_flags", 0) & _DATALESS or getattr(stat, "st_file_attributes", 0) & _NOT_ON_DISK:
        raise OSError("its content is only in the cloud; download it")
    if stat.st_size > limits.NOTE_BYTES:
        raise UnreadableError(f"it is over the limit of {limits.NOTE_BYTES // 2**20} MB")
    with open(file, "rb", buffering=0) as stream:
        return stream.readall()


def read_all(jobs: Sequence[Job], workers: bool) -> Iterator[Outcome]:
    """The outcome of each job, in order."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    done = 0
    if workers and cores > 1 and len(jobs) >= _WORTH_WORKERS:
        for outcome in _in_workers(jobs, min(cores, _MOST_WORKERS)):
            done += 1
            yield outcome
    yield from map(_read, jobs[done:])


def _in_workers(jobs: Sequence[Job], count: int) -> Iterator[Outcome]:
    """Stops early if a worker dies or none can start; the caller does the rest itself."""
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    try:
        pool = ProcessPoolExecutor(count, get_context("spawn"), start_worker)
        try:
            yield from pool.map(_read, jobs, chunksize=_CHUNK)
        finally:
            pool.shutdown(cancel_futures=True)
    except (BrokenExecutor, OSError, NotImplementedError):
        return


def start_worker() -> None:
    """A worker leaves Ctrl-C to its parent, and ends when that does, even if it was killed."""
    import gc
    import signal
    import threading
    from multiprocessing import parent_process

    def follow_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()
    gc.set_threshold(50_000)  # parsing makes many objects and no cycles


def _read(job: Job) -> Outcome:
    content, skipped = "", ""
    try:
        data = read_bytes(job.file)
        content = digest_of(data)
        if content == job.known_digest:
            return Outcome(job.path)
        from indexer.parse import parse_note

        note = parse_note(job.path, decode(data).text)
    except OSError as error:
        return Outcome(job.path, failure=error.strerror or str(error))
    except UnreadableError as error:
        skipped = str(error)
        note = empty_note(job.path, Problem("unreadable-file", f"the note was skipped: {error}"))
    from indexer.search.store import prepare

    return Outcome(job.path, row_of(note, content), prepare(note, job.stemmer), skipped)

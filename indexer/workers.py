"""Much work of one kind: done in step, and spread over the cores where processes can be had."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Future

J = TypeVar("J")
R = TypeVar("R")
_MOST_WORKERS = 8  # beyond this they wait for the one process that stores their results
Steps = Generator[None, None, R]  # a task that yields between its steps, and returns its result


def in_step(tasks: Iterable[Steps[R]]) -> list[R]:
    """The results, with each step done for all tasks before the next.

    A step's code then stays in the processor's cache, which saves over a quarter of the time to index.
    """
    running, results = dict(enumerate(tasks)), {}
    while running:
        for number, task in list(running.items()):
            try:
                next(task)
            except StopIteration as end:
                results[number] = end.value
                del running[number]
    return [results[number] for number in range(len(results))]


def finished(task: Steps[R]) -> R:
    return in_step([task])[0]


def map_in_workers(function: Callable[[J], R], jobs: Iterable[J]) -> Iterator[R]:
    """The results in order, with few jobs in memory. What a dead or missing worker leaves is done here."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    waiting, started = iter(jobs), deque[J]()
    if cores > 1:
        yield from _in_pool(function, waiting, started, min(cores, _MOST_WORKERS))
    yield from map(function, started)
    yield from map(function, waiting)


def _in_pool(function: Callable[[J], R], waiting: Iterator[J], started: deque[J], count: int) -> Iterator[R]:
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from itertools import islice
    from multiprocessing import get_context

    futures: deque[Future[R]] = deque()
    try:
        pool = ProcessPoolExecutor(count, get_context("spawn"), start_worker)
        try:
            while True:
                for job in islice(waiting, 4 * count - len(started)):
                    started.append(job)
                    futures.append(pool.submit(function, job))
                if not futures:
                    return
                result = futures.popleft().result()
                started.popleft()
                yield result
        finally:
            pool.shutdown(cancel_futures=True)
    except (BrokenExecutor, OSError, NotImplementedError):
        return


def start_worker() -> None:
    """A worker leaves Ctrl-C to its parent, and ends when that does, even if it was killed."""
    import atexit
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
    gc.set_threshold(200_000)  # parsing makes many objects and no cycles
    atexit.register(gc.freeze)  # or Python walks every object once more on its way out

"""Where searches run. On a large vault that is in worker processes, so many readers get every core.

It also keeps searches quick while the server itself is busy with a graph or a lint report.
"""

import asyncio
import os
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, wait
from contextlib import suppress
from datetime import date
from functools import lru_cache
from multiprocessing import get_context

from indexer.errors import VaultError
from indexer.search import Sort
from indexer.workers import start_worker
from vault_kit.search import SearchResults
from vault_kit.serve.web.site import Site
from vault_kit.snapshot import Snapshot

WORTH_WORKERS = 1000  # files
_MOST_WORKERS = 4
_NO_WORKERS = (BrokenExecutor, OSError, NotImplementedError)


class Searchers:
    """If a worker dies, or none can start, the server does the searching itself."""

    def __init__(self, site: Site) -> None:
        self._pool: ProcessPoolExecutor | None = None
        if len(site.files) >= WORTH_WORKERS:
            count = min(max(os.cpu_count() or 1, 2), _MOST_WORKERS)  # one slow query must not hold up all
            with suppress(*_NO_WORKERS):
                self._pool = ProcessPoolExecutor(count, get_context("spawn"), start_worker)
                wait(
                    [
                        self._pool.submit(_search, *_state(site), "warm up", 1, "relevance")
                        for _ in range(count)
                    ]
                )

    def __enter__(self) -> "Searchers":
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    async def search(self, site: Site, query: str, limit: int, sort: Sort) -> SearchResults:
        if self._pool:
            # A worker reads vault-kit.toml itself, and may find it half typed.
            with suppress(*_NO_WORKERS, VaultError):
                return await asyncio.wrap_future(
                    self._pool.submit(_search, *_state(site), query, limit, sort)
                )
        return await asyncio.to_thread(site.search, query, limit, sort)


def _state(site: Site) -> tuple[str, date | None, str]:
    return site.vault.folder, site.vault.fixed_time, site.version


def _search(root: str, today: date | None, version: str, query: str, limit: int, sort: Sort) -> SearchResults:
    site = _site(root, today, version)
    try:
        return site.search(query, limit, sort)
    finally:
        site.vault.cache.release()


@lru_cache(maxsize=1)
def _site(root: str, today: date | None, _version: str) -> Site:
    """The worker's own view, renewed when the server's changes."""
    return Site(Snapshot(root, today=today, confined=True))

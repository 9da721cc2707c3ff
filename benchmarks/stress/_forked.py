"""`vk` in a process forked from one that has imported it, for the thousands of runs that only check."""

import multiprocessing
import os
import pkgutil
import signal
import sys
import tempfile
import time
from collections.abc import Sequence
from functools import cache
from multiprocessing.context import ForkServerContext
from pathlib import Path

from benchmarks.stress._lab import Run

_PACKAGES = ("indexer", "graph", "lint", "vault_kit")
_LEFT_OUT = ("serve", "send", "semantic", "vendor", "__main__")
_PATIENCE = 600


def forked_vk(arguments: Sequence[str | Path], stdin: str = "") -> Run:
    """Neither its CPU time nor its memory is measured."""
    started = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "0").write_bytes(stdin.encode())
        process = _context().Process(target=_main, args=(list(map(str, arguments)), dict(os.environ), folder))
        process.start()
        process.join(_PATIENCE)
        process.kill()
        process.join()
        out, err = (Path(folder, name).read_text(encoding="utf-8", errors="replace") for name in "12")
    code = -signal.SIGKILL if process.exitcode is None else process.exitcode
    return Run(code, out, err, time.perf_counter() - started, 0, 0)


@cache
def _context() -> ForkServerContext:
    found = [m.name for p in _PACKAGES for m in pkgutil.walk_packages(__import__(p).__path__, f"{p}.")]
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__, *(m for m in found if not any(w in m for w in _LEFT_OUT))])
    return context


def _main(arguments: list[str], env: dict[str, str], folder: str) -> None:
    from vault_kit.cli import main

    os.environ.clear()
    os.environ.update(env)
    tempfile.tempdir = None
    for number in range(3):
        os.dup2(os.open(Path(folder, str(number)), os.O_RDWR | os.O_CREAT), number)
    sys.stdin = os.fdopen(0, encoding="utf-8")
    sys.argv = ["vk", *arguments]
    main()

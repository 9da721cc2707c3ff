"""Extraction in a process of its own, so that a library that crashes or hangs on a file costs only that."""

import os
import pickle
import subprocess
import sys
import time
from contextlib import suppress
from typing import Self

from indexer.errors import UnreadableError, VaultError
from indexer.files.extractors.source import Extracted

SECONDS = 60.0  # for one file
_OCR_SECONDS = 3600.0
_SERVE = "from indexer.files.reader import _serve; _serve()"


class ReaderProcess:
    """The process starts with the first file, and again after one that ended it."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            with suppress(OSError):
                process.communicate()

    def extract(self, data: bytes, name: str, seconds: float | None = None, **options: str) -> Extracted:
        """As `extract_text`. Raises TimeoutError if the caller's `seconds` run out."""
        limit = seconds or (_OCR_SECONDS if options.get("ocr") else SECONDS)
        # -P, since the working folder may be a vault, whose files must not be imported.
        process = self._process = self._process or subprocess.Popen(
            [sys.executable, "-P", "-c", _SERVE],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(os.path.isabs, sys.path))},
        )
        assert process.stdin and process.stdout
        started = time.monotonic()
        try:
            pickle.dump((data, name, options, limit), process.stdin)
            process.stdin.flush()
            answer: Extracted | str = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.__exit__()
            if time.monotonic() - started < limit:
                raise UnreadableError("it crashed the library that reads it") from None
            if seconds:
                raise TimeoutError(name) from None
            raise UnreadableError(f"reading it took more than {limit:g} seconds") from None
        if isinstance(answer, str):
            raise UnreadableError(answer)
        return answer


def _serve() -> None:
    import faulthandler

    from indexer.files.extraction import extract_text

    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints is no answer
    while True:
        data, name, options, limit = pickle.load(sys.stdin.buffer)
        faulthandler.dump_traceback_later(limit, exit=True)  # this ends a loop in C, and an orphan
        answer: Extracted | str
        try:
            answer = extract_text(data, name, **options)
        except VaultError as error:
            answer = str(error)
        faulthandler.cancel_dump_traceback_later()
        pickle.dump(answer, answers)
        answers.flush()

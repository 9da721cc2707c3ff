"""This device's record of what it is about to send, and of what has arrived.

Neither service takes an idempotency key, so the intention reaches the disk before the request leaves. It is
kept beside the undo journal and outside it: `vk undo` cannot unsend anything.
"""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from indexer.errors import NewerFormatError, VaultError
from vault_kit.changes import device_folder
from vault_kit.system import write_atomically

VERSION = 1


class Outbox:
    def __init__(self, root: Path, service: str) -> None:
        self._root, self._service = root, service
        self._file = device_folder(root, create=False) / f"sent-{service}.jsonl"

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keep a second run from sending the same things."""
        from filelock import FileLock, Timeout

        try:
            lock = FileLock(device_folder(self._root) / f"sent-{self._service}.lock").acquire(timeout=2)
        except Timeout:
            raise VaultError(f"another `vk send {self._service}` is running. Let it finish.") from None
        with lock:
            yield

    def read(self) -> dict[str, dict[str, Any]]:
        """Each key's fields, as its latest lines left them, with the most recent key last."""
        records: dict[str, dict[str, Any]] = {}
        for line in self._file.read_bytes().splitlines() if self._file.exists() else ():
            with suppress(ValueError, KeyError, TypeError):  # blank, or cut short by a crash
                record = json.loads(line)
                if record["v"] > VERSION:
                    raise NewerFormatError(self._file)
                records[record["key"]] = records.pop(record["key"], {}) | record
        return records

    def note(self, key: str, **fields: object) -> None:
        with self._file.open("ab") as file:
            # The line break comes first, to end a line that a crash cut short.
            file.write(b"\n" + json.dumps({"v": VERSION, "key": key, **fields}).encode())
            file.flush()
            os.fsync(file.fileno())

    def forget(self, says_it: Callable[[str], bool]) -> None:
        """Drop the `text` of each record that says it. The rest stays, so that nothing is sent twice."""
        if not any(says_it(record.get("text", "")) for record in self.read().values()):
            return
        with self.held():
            records = (r | {"text": ""} if says_it(r.get("text", "")) else r for r in self.read().values())
            write_atomically(self._file, "\n".join(map(json.dumps, records)).encode())

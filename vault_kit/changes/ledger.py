"""State that devices share: append-only JSONL, one file for each device, so that no sync ever conflicts."""

import datetime
import json
import os
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import accumulate
from typing import Any

from indexer.errors import NewerFormatError
from indexer.files import digest_of
from vault_kit.changes.changeset import Changeset
from vault_kit.changes.draft import read_file
from vault_kit.settings import Config, device_id

VERSION = 1


class Ledger:
    """One named ledger. docs/formats.md lists them, with their records."""

    def __init__(self, root: str | os.PathLike[str], config: Config, name: str) -> None:
        self._root = root
        self.folder = f"{config.ledger_folder}/{name}"

    @property
    def path(self) -> str:
        """This device's file."""
        return f"{self.folder}/{device_id()}.jsonl"

    def add(self, changeset: Changeset, record: Mapping[str, Any]) -> None:
        """Append a record of JSON values and dates, which gains `v`, `at` and `device` if it lacks them."""
        device = device_id()
        now = datetime.datetime.now(datetime.UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        stamped = {"v": VERSION, "at": now, "device": device, **record}
        line = json.dumps(stamped, ensure_ascii=False, default=lambda date: date.isoformat())
        changeset.append(f"{self.folder}/{device}.jsonl", line, output=True)

    def read(self, changeset: Changeset | None = None) -> list[dict[str, Any]]:
        """Every device's records, oldest first; with a changeset, those that it adds too."""
        view = changeset or Changeset(self._root, "")
        timed: list[tuple[str, dict[str, Any]]] = []
        seen: set[str] = set()  # a copy under an ordinary name, as iCloud makes, repeats another's lines
        for path in self.files(view):
            lines = (view.read(path) or "").split("\n")
            records = list(self._parse(path, [line for line in lines if line not in seen]))
            # No record is newer than one appended after it, whatever a wrong clock said.
            times = accumulate((str(record.get("at", "")) for record in reversed(records)), min)
            timed += zip(reversed(list(times)), records, strict=True)
            seen.update(lines)
        return [record for _, record in sorted(timed, key=lambda pair: pair[0])]

    def files(self, view: Changeset) -> Iterator[str]:
        """The devices' files. Another's that iCloud has evicted counts as not yet synced."""
        for path in view.files(self.folder):
            node = view.tree.find(path)
            if node and path.endswith(".jsonl") and (not node.is_evicted or path == self.path):
                yield path

    def _parse(self, path: str, lines: list[str]) -> Iterator[dict[str, Any]]:
        for line in lines:
            try:
                record = json.loads(line)
            except (ValueError, RecursionError):  # blank, a merge marker, or still being synced
                continue
            if isinstance(record, dict):
                if isinstance(version := record.get("v"), int) and version > VERSION:
                    raise NewerFormatError(path)
                yield record


class Claims:
    """Which files vault-kit wrote and nobody has edited since, told by the hash of their bytes."""

    def __init__(self, root: str | os.PathLike[str], config: Config) -> None:
        self._ledger = Ledger(root, config, "written")

    @cached_property
    def digests(self) -> set[str]:
        """Comparable with `NoteInfo.digest`, unless git has turned the file's line ends into CRLF."""
        return {str(record.get("digest")) for record in self._ledger.read()}

    def holds(self, data: bytes | None) -> bool:
        return bool(data) and _digest(data or b"") in self.digests

    def holds_file(self, location: str) -> bool:
        return bool(self.digests) and os.path.isfile(location) and self.holds(read_file(location))

    def record(self, changeset: Changeset) -> None:
        """Add to the changeset its new claims, and renew those on the files that it edits."""
        edited = [n for n, d in changeset.drafts.items() if d.after is not None and self.holds(d.before)]
        nodes = sorted(changeset.claimed.union(edited), key=lambda node: node.path)
        known = {record.get("digest") for record in self._ledger.read(changeset)} if nodes else set()
        for node in nodes:
            data = changeset.read_bytes(node.path)
            if data and _digest(data) not in known:
                self._ledger.add(changeset, {"path": node.path, "digest": _digest(data)})


def _digest(data: bytes) -> str:
    return digest_of(data.replace(b"\r\n", b"\n"))

"""The record of what the cache holds, and the proof that it is whole.

An update removes the seal before it writes and makes a new one afterwards, listing every file of the cache
with its size and times. So a cache that was half written, damaged or partly deleted is noticed by a few
`stat` calls, and is rebuilt.
"""

import marshal
import os
import sqlite3
import time
import zlib
from collections.abc import Iterable
from contextlib import closing, suppress
from typing import NamedTuple

from indexer.files import Stamp
from indexer.messages import Observer
from indexer.store import CATALOG_FILE, patiently

_FILE = "seal"
_CHUNK = 2**20
_UPDATE_SECONDS = 1.5
GENERATION = "index-"  # how the name of each starts
SEGMENT_LIST = "meta.json"
_SEGMENT_PARTS = ("term", "idx", "pos", "store", "fast", "fieldnorm")


class CacheSetup(NamedTuple):
    """Which vault is cached where, and how."""

    root: str
    folder: str
    key: str
    stemmer: str
    workers: bool
    observer: Observer
    ocr: str = ""  # tesseract's languages, if it reads pictures
    filed: str = ""  # the folder in which a note beside an attachment, with its name, is that one's text


class Changes(NamedTuple):
    """How many files an update found added, changed and removed."""

    added: int = 0
    changed: int = 0
    removed: int = 0


class Seal(NamedTuple):
    key: str  # the formats and settings that the cache was built with
    generation: str  # the folder that holds it; one that is being read is never changed, but replaced
    files: dict[str, Stamp]  # of that folder
    table: bytes | memoryview  # the stamps of the vault, as `table_of` writes them
    spellings: dict[str, str]
    unlisted: dict[str, str]  # folders that could not be listed, with the reason
    unread: dict[str, str]  # notes that could not be read, with the reason
    waiting: tuple[str, ...] = ()  # attachments whose text is not in the index yet

    def stamps(self) -> dict[str, Stamp]:
        if not self.table:
            return {}
        _, names, values = _parts_of(self.table)
        return dict(zip(marshal.loads(names), marshal.loads(values), strict=True))

    def has_stamps(self, stamps: dict[str, Stamp]) -> bool:
        """An unchanged vault is listed in the same order each time, so the table is seldom unpacked."""
        digest, names, _ = _parts_of(self.table)
        if len(listed := _names_of(stamps)) != len(names):
            return False
        return digest == _digest_of(stamps) if listed.startswith(names) else stamps == self.stamps()

    def holds(self, folder: str) -> bool:
        return bool(self.files) and self.files == stamp_files(os.path.join(folder, self.generation))


def table_of(stamps: dict[str, Stamp]) -> bytes:
    names = _names_of(stamps)
    return b"".join((_digest_of(stamps), len(names).to_bytes(8), names, marshal.dumps([*stamps.values()], 2)))


def _parts_of(table: bytes | memoryview) -> tuple[memoryview, memoryview, memoryview]:
    view = memoryview(table)
    end = 16 + int.from_bytes(view[8:16])
    return view[:8], view[16:end], view[end:]


def _names_of(stamps: dict[str, Stamp]) -> bytes:
    return marshal.dumps([*stamps], 2)  # later versions of the format depend on objects' reference counts


def _digest_of(stamps: dict[str, Stamp]) -> bytes:
    """Unlike that of text, the hash of numbers is the same in every process."""
    return hash(tuple(stamps.values())).to_bytes(8, signed=True)


def seal_stamp(folder: str) -> tuple[int, ...] | None:
    """Changes whenever the seal does, so that a long-lived process need not read it again."""
    try:
        stat = os.stat(os.path.join(folder, _FILE))
    except OSError:
        return None
    return stat.st_ino, stat.st_size, stat.st_mtime_ns


def await_seal(folder: str) -> None:
    """An update takes the seal away while it writes. This waits for as long as one of a few notes takes."""
    deadline = time.monotonic() + _UPDATE_SECONDS
    with suppress(OSError):
        while seal_stamp(folder) is None and time.monotonic() < deadline:
            if not any(name.startswith(GENERATION) for name in os.listdir(folder)):
                return
            time.sleep(0.02)


def read_seal(folder: str, key: str) -> Seal | None:
    """None if it is missing, damaged, or from another version."""
    try:
        with open(os.path.join(folder, _FILE), "rb") as file:
            data = memoryview(file.read())  # the table is most of it, and each copy would slow a search
        if zlib.crc32(data[4:]).to_bytes(4) != data[:4]:
            return None
        fields, size = marshal.loads(data[4:])
        seal = Seal(*fields)._replace(table=data[len(data) - size :])
    except (OSError, ValueError, EOFError, TypeError):
        return None
    return seal if seal.key == key else None


def write_seal(folder: str, seal: Seal) -> None:
    """The caller holds the cache's lock."""
    data = marshal.dumps((tuple(seal._replace(table=b"")), len(seal.table))) + seal.table
    path = os.path.join(folder, _FILE)
    with open(f"{path}.new", "wb") as file:
        file.write(zlib.crc32(data).to_bytes(4) + data)
    patiently(lambda: os.replace(f"{path}.new", path))


def discard_seal(folder: str) -> None:
    with suppress(FileNotFoundError):
        patiently(lambda: os.remove(os.path.join(folder, _FILE)))


def stamp_files(folder: str, prefix: str = "") -> dict[str, Stamp]:
    stamps: dict[str, Stamp] = {}
    try:
        for entry in list(os.scandir(folder)):
            if entry.name.endswith(".lock"):
                continue
            if entry.is_dir():
                stamps |= stamp_files(entry.path, f"{prefix}{entry.name}/")
            else:
                stamps[prefix + entry.name] = stamp_of(entry.path)  # on Windows a listing's times can lag
    except OSError:
        return {}
    return stamps


def stamp_of(file: str) -> Stamp:
    stat = os.stat(file)
    return stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns


def is_sound(folder: str, names: Iterable[str]) -> bool:
    """Whether these files of a generation hold what was written to them. Unlike the seal, this reads them."""
    try:
        return all(_is_whole(os.path.join(folder, name)) for name in names)
    except (OSError, sqlite3.Error, ValueError, LookupError, TypeError):
        return False


def _is_whole(file: str) -> bool:
    import json  # a search that finds the seal whole never needs it

    if file.endswith(CATALOG_FILE):
        with closing(sqlite3.connect(file)) as db:
            has_tables = db.execute("SELECT 1 FROM sqlite_master").fetchone()
            return bool(has_tables) and db.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)]
    with open(file, "rb") as stream:
        if os.path.basename(file) == SEGMENT_LIST:  # Tantivy would take a lost file for an empty one
            names = (segment["segment_id"].replace("-", "") for segment in json.load(stream)["segments"])
            present = set(os.listdir(os.path.dirname(file)))
            return all(f"{name}.{part}" in present for name in names for part in _SEGMENT_PARTS)
        if file.endswith(".json"):
            return json.load(stream) is not None
        # Tantivy ends a segment's files with JSON that holds their CRC, its length, and four magic bytes.
        stream.seek(-8, os.SEEK_END)
        length = int.from_bytes(stream.read(4), "little")
        size = stream.seek(-8 - length, os.SEEK_END)
        expected, crc = json.loads(stream.read(length))["crc"], 0
        stream.seek(0)
        for start in range(0, size, _CHUNK):
            crc = zlib.crc32(stream.read(min(_CHUNK, size - start)), crc)
        return bool(crc == expected)

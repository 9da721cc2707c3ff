"""The SQLite file of every note's claims. Like the rest of the cache, it may be deleted at any time."""

import contextlib
import glob
import marshal
import os
import sqlite3
from collections.abc import Callable
from typing import Any, TypeVar
from zlib import crc32

from lint.contradictions.model import Attribute, Claim, Value

T = TypeVar("T")
FORMAT = 15  # raise it with any change to what a note's claims are, or to which of them conflict
_WAIT = 120  # seconds, for another process that is reading the vault for the first time
_SCHEMA = """
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS notes (path TEXT PRIMARY KEY, stamp TEXT) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS lookups (path TEXT PRIMARY KEY, names BLOB);
CREATE TABLE IF NOT EXISTS names (name TEXT, rank INTEGER, path TEXT, PRIMARY KEY (name, rank, path))
    WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS names_by_path ON names (path);
CREATE TABLE IF NOT EXISTS supersedes (path TEXT, name TEXT);
CREATE TABLE IF NOT EXISTS claims (id INTEGER PRIMARY KEY, path TEXT, is_entry INTEGER, claim BLOB);
CREATE INDEX IF NOT EXISTS claims_by_path ON claims (path);
CREATE TABLE IF NOT EXISTS keys (claim INTEGER, key TEXT, negated INTEGER, PRIMARY KEY (claim, key))
    WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS claims_by_key ON keys (key, negated);
CREATE TABLE IF NOT EXISTS conflicts (key TEXT, difference TEXT, first BLOB, second BLOB);
CREATE INDEX IF NOT EXISTS conflicts_by_key ON conflicts (key);
"""


def with_tables(folder: str, work: Callable[[sqlite3.Connection], T]) -> T:
    """Run `work`. A damaged file is made anew, and one that cannot be written is replaced by memory."""
    file = os.path.join(folder, f"claims-v{FORMAT}.sqlite")
    for _ in range(2):
        try:
            os.makedirs(folder, mode=0o700, exist_ok=True)
            if not os.path.exists(file):
                _remove(glob.glob(os.path.join(glob.escape(folder), "claims-v*.sqlite")), keep=file)
            return _run(file, work)
        except OSError:
            break
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
                break
            _remove([file])
    return _run(":memory:", work)


def _run(file: str, work: Callable[[sqlite3.Connection], T]) -> T:
    with contextlib.closing(sqlite3.connect(file, timeout=_WAIT)) as db, db:
        db.executescript(_SCHEMA)
        return work(db)


def _remove(files: list[str], keep: str = "") -> None:
    for file in files:
        with contextlib.suppress(OSError):
            if file != keep:
                os.remove(file)


def pack(claim: Claim) -> bytes:
    plain = claim._replace(attribute=tuple(claim.attribute), value=tuple(claim.value))  # type: ignore[arg-type]
    data = marshal.dumps(tuple(plain))
    return crc32(data).to_bytes(4) + data


def unpack(blob: Any) -> Claim:
    if not isinstance(blob, bytes) or crc32(blob[4:]).to_bytes(4) != blob[:4]:
        raise sqlite3.DatabaseError("a stored claim is damaged")
    claim = Claim._make(marshal.loads(blob[4:]))
    return claim._replace(attribute=Attribute._make(claim.attribute), value=Value._make(claim.value))

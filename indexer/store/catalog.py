"""The SQLite catalog: every file of the vault, and what was parsed from each note.

An attachment that is searched has its extracted text here too. It is given to whoever names its path or asks
for the index's ids, but a list of all notes leaves it out, and it has no links, names or problems.

Lists that are only ever read whole are stored as `marshal` blobs, which load fastest. That is safe here:
the cache is private to the user, and is rebuilt if anything else has touched it.
"""

import marshal
import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import repeat
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

from indexer.errors import DamagedCacheError
from indexer.files import is_node
from indexer.markdown import Block, Field, Heading, Link, Note, NoteInfo, Problem, Task
from indexer.paths import link_key, name_of, normalise

T = TypeVar("T", bound=tuple[Any, ...])
CATALOG_FILE = "catalog.sqlite"
_SCHEMA = """
CREATE TABLE files (id INTEGER PRIMARY KEY, path TEXT UNIQUE, key TEXT, modified REAL);
CREATE INDEX files_by_key ON files (key);
CREATE TABLE notes (
    id INTEGER PRIMARY KEY, node INTEGER, digest TEXT, generated INTEGER, problems BLOB, info BLOB,
    fields BLOB
);
CREATE INDEX generated_notes ON notes (id) WHERE generated;
CREATE TABLE links (id INTEGER PRIMARY KEY, links BLOB);
CREATE TABLE contents (id INTEGER PRIMARY KEY, structure BLOB, text TEXT);
CREATE TABLE labels (kind INTEGER, label TEXT, id INTEGER, PRIMARY KEY (kind, label, id)) WITHOUT ROWID;
CREATE INDEX labels_by_note ON labels (id);
"""
_LINK, _NAME, _TAG, _TASKS = range(4)  # the kinds of label that notes are looked up by
_BATCH = 500
_AT_ONCE = 300_000  # characters of the notes that are written together
_INFO = "SELECT path, info, modified, digest FROM files JOIN notes USING (id)"
_LINKS = "SELECT path, links FROM files JOIN links USING (id)"
_NOTE = (
    "SELECT path, info, text, structure, {links}, problems, fields"
    " FROM files JOIN notes USING (id) JOIN contents USING (id) LEFT JOIN links USING (id)"
)
_LABELLED = "id IN (SELECT id FROM labels WHERE kind = ? AND label = ?)"


class Row(NamedTuple):
    """A note as it is stored. Workers make these, so the process that writes only inserts."""

    is_node: bool
    digest: str
    generated: bool
    problems: bytes | None
    info: bytes
    links: bytes
    structure: bytes
    text: str
    labels: set[tuple[int, str]]
    fields: bytes | None


def row_of(note: Note, digest: str) -> Row:
    def plain(items: Iterable[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
        return list(map(tuple, items))

    structure = (note.body_line, note.property_lines, plain(note.headings), plain(note.blocks))
    return Row(
        is_node(note.path),
        digest,
        note.is_generated,
        marshal.dumps(plain(note.problems)) if note.problems else None,
        marshal.dumps((note.title, note.summary, note.properties, note.aliases, note.tags)),
        marshal.dumps(plain(note.links)),
        marshal.dumps((*structure, note.block_ids, plain(note.tasks))),
        note.text,
        {(_LINK, link_key(link.path)) for link in note.links if link.path}
        | {(_NAME, fold_name(name)) for name in (name_of(note.path), note.title, *note.aliases)}
        | {(_TAG, normalise(tag).lower()) for tag in note.tags}
        | ({(_TASKS, "")} if note.tasks else set()),
        marshal.dumps(plain(note.fields)) if note.fields else None,
    )


def fold_name(name: str) -> str:
    """A name, title or alias as `Catalog.named` compares it."""
    return " ".join(normalise(name).lower().split())


class _Database:
    """One connection, which is opened on first use and which threads take in turn."""

    def __init__(self, file: str) -> None:
        self._file = file
        self._lock = threading.Lock()
        self._db: sqlite3.Connection | None = None

    def rollback(self) -> None:
        with self._lock:
            if self._db is not None:
                self._db.rollback()

    def close(self) -> None:
        with self._lock:
            if self._db is not None:
                self._db.close()
                self._db = None

    def copy_to(self, file: str) -> None:
        with self._lock, closing(sqlite3.connect(file)) as copy:
            copy.execute("PRAGMA synchronous = OFF")
            self._connection().backup(copy)

    def _connection(self) -> sqlite3.Connection:
        self._db = self._db or sqlite3.connect(self._file, timeout=300, check_same_thread=False)
        return self._db

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._lock:
            try:
                return self._connection().execute(query, values).fetchall()
            except UnicodeEncodeError:
                return []  # a lone surrogate is in no stored name
            except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
                if getattr(error, "sqlite_errorname", "") != "SQLITE_BUSY":
                    with suppress(OSError):
                        os.remove(self._file)  # so the next refresh rebuilds it, whatever its seal says
                raise DamagedCacheError(error) from None


class Catalog:
    """Read access. Between `hold` and `release`, every call sees the same state."""

    def __init__(self, source: "str | Catalog") -> None:
        """`source` is the file or, for a narrower view of it, a catalog whose connection is shared."""
        self._database: _Database = source._database if isinstance(source, Catalog) else _Database(source)
        self._rows = self._database.rows

    def hold(self) -> None:
        """Begin a read transaction. An update leaves a catalog that is held alone, and works on a copy."""
        self._rows("BEGIN")
        self._rows("SELECT id FROM files LIMIT 1")

    def release(self) -> None:
        self._database.rollback()

    def close(self) -> None:
        self._database.close()

    def copy_to(self, file: str) -> None:
        """Write a whole copy, in which changes can be tried out."""
        self._database.copy_to(file)

    def _among(self, query: str, column: str, values: Iterable[object] | None) -> Iterator[Any]:
        if values is None:
            yield from self._rows(query)
            return
        wanted: Sequence[object] = list(values)
        for start in range(0, len(wanted), _BATCH):
            batch = wanted[start : start + _BATCH]
            yield from self._rows(f"{query} WHERE {column} IN ({','.join('?' * len(batch))})", *batch)

    def paths(self) -> list[str]:
        """Every file, attachments too, sorted."""
        return [path for (path,) in self._rows("SELECT path FROM files ORDER BY path")]

    def note_paths(self) -> list[str]:
        rows = self._rows("SELECT path FROM files JOIN notes USING (id) WHERE node ORDER BY path")
        return [path for (path,) in rows]

    def has_notes(self) -> bool:
        return bool(self._rows("SELECT id FROM notes WHERE node LIMIT 1"))

    def ids(self, paths: Iterable[str] | None = None) -> dict[str, int]:
        """The ids under which notes stand in the text index."""
        return dict(self._among("SELECT path, id FROM files JOIN notes USING (id)", "path", paths))

    def paths_of(self, ids: Iterable[int]) -> dict[int, str]:
        return dict(self._among("SELECT id, path FROM files", "id", ids))

    def digests(self, paths: Iterable[str] | None = None) -> dict[str, str]:
        return dict(self._among("SELECT path, digest FROM files JOIN notes USING (id)", "path", paths))

    def modified_times(self) -> dict[str, float]:
        """When each note last changed, in seconds since the epoch."""
        return dict(self._rows("SELECT path, modified FROM files JOIN notes USING (id)"))

    def files_named(self, key: str) -> list[str]:
        """The files that a link with this `link_key` could reach."""
        return [path for (path,) in self._rows("SELECT path FROM files WHERE key = ?", key)]

    def namesakes(self) -> set[str]:
        """The files that share their `link_key` with another."""
        shared = "SELECT key FROM files GROUP BY key HAVING count(*) > 1"
        return {path for (path,) in self._rows(f"SELECT path FROM files WHERE key IN ({shared})")}

    def named(self, text: str) -> list[str]:
        """The notes whose file name, title or alias is `text`, ignoring case."""
        rows = self._rows(f"SELECT path FROM files WHERE {_LABELLED} ORDER BY path", _NAME, fold_name(text))
        return [path for (path,) in rows]

    def tagged(self, tag: str) -> list[str]:
        """The notes with this tag or one nested under it."""
        tag = normalise(tag).removeprefix("#").lower().rstrip("/")
        nested = "id IN (SELECT id FROM labels WHERE kind = ? AND label >= ? AND label < ?)"
        query = f"SELECT path FROM files WHERE {_LABELLED} OR {nested} ORDER BY path"
        return [path for (path,) in self._rows(query, _TAG, tag, _TAG, f"{tag}/", f"{tag}0")]

    def tags(self) -> list[str]:
        """Every tag, in lower case."""
        return [tag for (tag,) in self._rows("SELECT DISTINCT label FROM labels WHERE kind = ?", _TAG)]

    def generated(self) -> set[str]:
        """The notes that vault-kit wrote whole, such as reports."""
        rows = self._rows("SELECT path FROM files WHERE id IN (SELECT id FROM notes WHERE generated)")
        return {path for (path,) in rows}

    def may_have_property(self, key: str) -> set[str]:
        """The notes with this property, and a few that merely say its name, without loading any."""
        query = "SELECT path FROM files JOIN notes USING (id) WHERE node AND instr(info, ?)"
        return {path for (path,) in self._rows(query, key.encode())}

    def with_tasks(self) -> list[str]:
        """The notes that have a task, sorted."""
        rows = self._rows(f"SELECT path FROM files WHERE {_LABELLED} ORDER BY path", _TASKS, "")
        return [path for (path,) in rows]

    def info(self, path: str) -> NoteInfo | None:
        return self.infos([path]).get(path)

    def infos(self, paths: Iterable[str] | None = None) -> dict[str, NoteInfo]:
        """The light facts of these notes, or of all, sorted by path."""
        rows = self._rows(f"{_INFO} WHERE node") if paths is None else self._among(_INFO, "path", paths)
        return {
            path: tuple.__new__(NoteInfo, (path, *marshal.loads(info), modified, digest))
            for path, info, modified, digest in sorted(rows, key=itemgetter(0))
        }

    def fields(self, paths: Iterable[str] | None = None) -> dict[str, list[Field]]:
        """The inline fields of these notes, or of all. A note without any is left out."""
        query = "SELECT path, fields FROM files JOIN notes ON files.id = notes.id AND fields NOT NULL"
        return {path: _made(Field, marshal.loads(blob)) for path, blob in self._among(query, "path", paths)}

    def note(self, path: str) -> Note | None:
        return next(self.notes([path]), None)

    def notes(self, paths: Iterable[str] | None = None, *, links: bool = True) -> Iterator[Note]:
        """Whole notes, a batch in memory at a time. They load faster with `links` left empty."""
        query = _NOTE.format(links="links" if links else "NULL")
        return map(_note, self._among(query, "path", self.note_paths() if paths is None else paths))

    def texts(self, paths: Iterable[str] | None = None) -> Iterator[tuple[str, str]]:
        query = "SELECT path, text FROM files JOIN contents USING (id)"
        return self._among(query, "path", self.note_paths() if paths is None else paths)

    def links(self, paths: Iterable[str] | None = None) -> dict[str, list[Link]]:
        """The links of these notes, or of all, sorted by path."""
        return {path: _links(blob) for path, blob in sorted(self._among(_LINKS, "path", paths))}

    def links_named(self, key: str) -> list[tuple[str, Link]]:
        """Every link whose target has this `link_key`, with the note that holds it."""
        rows = sorted(self._rows(f"{_LINKS} WHERE {_LABELLED}", _LINK, key))
        stored = ((path, link) for path, blob in rows for link in marshal.loads(blob))
        return [(path, Link._make(link)) for path, link in stored if link[1] and link_key(link[1]) == key]

    def problems(self) -> list[tuple[str, Problem]]:
        rows = self._rows(
            "SELECT path, problems FROM files JOIN notes USING (id) WHERE node AND problems NOT NULL"
        )
        return [(path, problem) for path, blob in sorted(rows) for problem in _problems(blob)]


def _made(kind: type[T], rows: list[tuple[Any, ...]]) -> list[T]:
    """As `kind._make` for each row, without a Python call: a vault has a great many links and blocks."""
    return list(map(tuple.__new__, repeat(kind), rows))


def _links(blob: bytes | None) -> list[Link]:
    return _made(Link, marshal.loads(blob)) if blob else []


def _problems(blob: bytes | None) -> list[Problem]:
    return _made(Problem, marshal.loads(blob)) if blob else []


def _note(row: tuple[str, bytes, str, bytes, bytes | None, bytes | None, bytes | None]) -> Note:
    path, info, text, structure, links, problems, fields = row
    body_line, property_lines, headings, blocks, block_ids, tasks = marshal.loads(structure)
    outline = (_made(Heading, headings), _made(Block, blocks), block_ids)
    rest = (
        _made(Task, tasks),
        _links(links),
        _problems(problems),
        _made(Field, marshal.loads(fields)) if fields else (),
    )
    return Note._make((path, *marshal.loads(info), text, body_line, property_lines, *outline, *rest))


class CatalogWriter:
    """One update, in one transaction. The caller holds the cache's lock."""

    def __init__(self, file: str, new: bool) -> None:
        self._db = sqlite3.connect(file, timeout=300, check_same_thread=False)
        self._waiting: dict[int, Row] = {}
        self._waiting_text = 0
        if new:
            self._db.executescript(f"PRAGMA journal_mode = OFF; PRAGMA page_size = 8192; BEGIN; {_SCHEMA}")

    def put_file(self, path: str, modified: float) -> int:
        run = self._db.execute
        added = run("INSERT OR IGNORE INTO files VALUES (NULL, ?, ?, ?)", (path, link_key(path), modified))
        if added.rowcount and added.lastrowid:
            return added.lastrowid
        run("UPDATE files SET modified = ? WHERE path = ?", (modified, path))
        return int(run("SELECT id FROM files WHERE path = ?", (path,)).fetchone()[0])

    def put_note(self, note_id: int, row: Row) -> None:
        """Rows are written many at a time, a table after another."""
        self._waiting[note_id] = row
        self._waiting_text += len(row.text)
        if self._waiting_text >= _AT_ONCE:
            self._write_waiting()

    def _write_waiting(self) -> None:
        run, rows = self._db.executemany, self._waiting.items()
        nodes = [(id, row) for id, row in rows if row.is_node]
        run("DELETE FROM labels WHERE id = ?", [(id,) for id in self._waiting])
        run(
            "REPLACE INTO notes VALUES (?, ?, ?, ?, ?, ?, ?)",
            [(id, r.is_node, r.digest, r.generated, r.problems, r.info, r.fields) for id, r in rows],
        )
        run("REPLACE INTO contents VALUES (?, ?, ?)", [(id, row.structure, row.text) for id, row in rows])
        run("REPLACE INTO links VALUES (?, ?)", [(id, row.links) for id, row in nodes])
        run(
            "INSERT INTO labels VALUES (?, ?, ?)", [(*label, id) for id, row in nodes for label in row.labels]
        )
        self._waiting, self._waiting_text = {}, 0

    def remove(self, path: str) -> int | None:
        found = self._db.execute("SELECT id FROM files WHERE path = ?", (path,)).fetchone()
        if found:
            self._waiting.pop(found[0], None)
        for table in ("files", "notes", "links", "contents", "labels") if found else ():
            self._db.execute(f"DELETE FROM {table} WHERE id = ?", found)
        return int(found[0]) if found else None

    def commit(self) -> None:
        self._write_waiting()
        self._db.commit()

    def as_catalog(self) -> Catalog:
        """Hands the connection over: there is no other way to a database in memory."""
        self._db.execute("PRAGMA temp_store = MEMORY")
        catalog = Catalog("")
        catalog._database._db = self._db
        return catalog

    def close(self) -> None:
        self._db.close()

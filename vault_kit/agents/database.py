"""Read an agent's SQLite database while the agent may be writing to it."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from indexer.errors import UnreadableError
from vault_kit.agents.records import Record

PATIENCE = 2.0  # seconds


class Database:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def columns(self, table: str) -> set[str]:
        """Empty when there is no such table."""
        return {row["name"] for row in self.rows("SELECT name FROM pragma_table_info(?)", table)}

    def rows(self, query: str, *values: object) -> Iterator[Record]:
        try:
            cursor = self._connection.execute(query, values)
            names = [column[0] for column in cursor.description]
            for row in cursor:
                yield dict(zip(names, row, strict=True))
        except sqlite3.Error as error:
            raise UnreadableError(str(error)) from None

    def by_id(self, table: str, key: str, *wanted: str) -> dict[str, Record]:
        """A small table's rows, with those of the wanted columns that this version of it has."""
        present = self.columns(table)
        if key not in present:
            return {}
        names = ", ".join(name for name in (key, *wanted) if name in present)
        return {str(row[key]): row for row in self.rows(f"SELECT {names} FROM {table}")}

    def row_ids(self, table: str, order: str, *summed: str) -> dict[str, tuple[str, list[int]]]:
        """Each session's stamp and rows. One pass finds them all, as `session_id` may have no index."""
        present = self.columns(table)
        if "session_id" not in present:
            return {}
        mark = " + ".join(["0", *(f"ifnull({name}, 0)" for name in summed if name in present)])
        found: dict[str, list[int]] = {}
        sums: dict[str, float] = {}
        query = f"SELECT session_id, rowid AS at, {mark} AS mark FROM {table} ORDER BY {order}"
        for row in self.rows(query):
            session = str(row["session_id"])
            found.setdefault(session, []).append(row["at"])
            sums[session] = sums.get(session, 0) + row["mark"]
        return {session: (f"{len(ids)}:{max(ids)}:{sums[session]}", ids) for session, ids in found.items()}

    def fetch(self, table: str, ids: list[int]) -> Iterator[Record]:
        for id in ids:
            yield from self.rows(f"SELECT * FROM {table} WHERE rowid = ?", id)


@contextmanager
def open_database(path: Path) -> Iterator[Database]:
    """One consistent view of the database, which is never written."""
    with ExitStack() as stack:
        try:
            yield Database(stack.enter_context(closing(_connect(path, stack))))
        except sqlite3.Error as error:
            raise UnreadableError(str(error)) from None


def _connect(path: Path, stack: ExitStack) -> sqlite3.Connection:
    log = path.with_name(f"{path.name}-wal")
    with path.open("rb") as file:
        uses_log = file.read(19)[18:] == b"\x02"
    # With no log there are no rows to miss, and a plain reader would leave files in the agent's folder.
    if uses_log and not log.exists():
        return _begin(path, "immutable=1")
    try:
        return _begin(path, "mode=ro")
    except sqlite3.OperationalError:
        if not log.exists():
            raise
    # The folder cannot be written, or the log is locked. The copy may hold logins, so it is private.
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    for source in (path, log):
        shutil.copyfile(source, folder / source.name)
    return _begin(folder / path.name, "mode=ro")


def _begin(path: Path, mode: str) -> sqlite3.Connection:
    uri = f"{path.absolute().as_uri()}?{mode}"
    connection = sqlite3.connect(uri, uri=True, timeout=PATIENCE, isolation_level=None)
    connection.text_factory = lambda data: data.decode(errors="replace")
    try:
        connection.execute("BEGIN")
        connection.execute("SELECT count(*) FROM sqlite_master").fetchall()
    except sqlite3.Error:
        connection.close()
        raise
    return connection

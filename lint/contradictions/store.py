"""The vault's conflicts, kept up to date. While no note changes, nothing that reads English is imported."""

import sqlite3
from collections.abc import Callable
from typing import TypeVar
from weakref import WeakKeyDictionary

from indexer.model import Note
from lint.context import Context, Roles
from lint.contradictions.model import Conflict
from lint.contradictions.tables import unpack, with_tables

T = TypeVar("T")
DAILY = "daily:"  # in front of a note's digest, since its role changes its claims
# Each state of the catalog has its own roles, so that a run which checks many texts works these out once.
_stamps: WeakKeyDictionary[Roles, dict[str, str]] = WeakKeyDictionary()


def stamps_of(context: Context) -> dict[str, str]:
    """The notes whose statements count, each with what its claims depend on."""
    roles = context.roles
    if roles not in _stamps:
        _stamps[roles] = {
            path: DAILY + digest if roles.is_daily(path) else digest
            for path, digest in context.catalog.digests().items()
            if not (roles.is_listing(path) or roles.is_template(path) or roles.is_archive(path))
        }
    return {path: stamp for path, stamp in _stamps[roles].items() if not context.is_hidden(path)}


def conflicts_in(context: Context) -> list[Conflict]:
    """Every pair of conflicting claims in the vault."""

    def read(db: sqlite3.Connection) -> list[Conflict]:
        rows = db.execute("SELECT difference, first, second FROM conflicts")
        return [Conflict(difference, unpack(first), unpack(second)) for difference, first, second in rows]

    return _current(context, read)


def conflicts_with(context: Context, note: Note) -> list[Conflict]:
    """The conflicts of a note that need not be in the vault; its claim is the first of each."""
    from lint.contradictions.updating import against

    return _current(context, lambda db: against(db, context, note))


def superseded_paths(context: Context) -> set[str]:
    """The notes that another says it supersedes."""
    return _updated(context, lambda db: _superseded(db, context))


def _current(context: Context, read: Callable[[sqlite3.Connection], list[Conflict]]) -> list[Conflict]:
    conflicts, gone = _updated(context, lambda db: (read(db), _superseded(db, context)))
    return [
        conflict for conflict in conflicts if gone.isdisjoint((conflict.first.path, conflict.second.path))
    ]


def _superseded(db: sqlite3.Connection, context: Context) -> set[str]:
    rows = db.execute("SELECT path, name FROM supersedes").fetchall()
    return {old for path, name in rows if (old := context.graph.resolve(name, path)) and old != path}


def _updated(context: Context, read: Callable[[sqlite3.Connection], T]) -> T:
    stamps = stamps_of(context)

    def work(db: sqlite3.Connection) -> T:
        if dict(db.execute("SELECT path, stamp FROM notes")) != stamps:
            from lint.contradictions.updating import update

            db.execute("BEGIN IMMEDIATE")
            update(db, context, stamps)
        return read(db)

    return with_tables(context.derived.folder, work)

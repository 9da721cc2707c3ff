"""Read the notes that changed, and compare again only the claims that share a key with theirs."""

import json
import marshal
import sqlite3
from array import array
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, combinations, groupby, product

from indexer.model import Note, NoteInfo
from indexer.workers import map_in_workers
from lint.context import Context
from lint.contradictions.extraction import Batch, Extracted, extract, live_claims
from lint.contradictions.matching import difference, relation
from lint.contradictions.model import Claim, Conflict
from lint.contradictions.names import Lookup, Names, hash_of, names_of
from lint.contradictions.store import DAILY
from lint.contradictions.tables import pack, unpack

MOST_PER_KEY = 300  # claims on one subject and kind of value; journal entries are the first to be left out
_MOST_PARTNERS = 3  # enough to tie a claim into its dispute
_BATCH = 200  # notes
_WORTH_WORKERS = 600  # notes


def update(db: sqlite3.Connection, context: Context, stamps: dict[str, str]) -> None:
    stored = dict(db.execute("SELECT path, stamp FROM notes"))
    changed = {path for path, _ in stored.items() ^ stamps.items()}
    if renamed := _update_names(db, changed, context.catalog.infos(changed & stamps.keys())):
        rows = db.execute("SELECT path, names FROM lookups")
        changed |= {path for path, asked in rows if not renamed.isdisjoint(array("I", asked))}
    keys = {key for path in changed & stored.keys() for key in _forget(db, path)}
    paths = sorted(changed & stamps.keys())
    for note in context.observer.track(_extracted(db, context, paths, stamps), len(paths), "Reading claims"):
        _add(db, note, stamps[note.path])
        keys.update(*(row.keys for row in note.rows))
    db.executemany("DELETE FROM conflicts WHERE key = ?", [(key,) for key in keys])
    for key in _contested(db, keys):
        for a, b in _conflicts_under(db, key):
            db.execute("INSERT INTO conflicts VALUES (?, ?, ?, ?)", (key, difference(a, b), pack(a), pack(b)))


def against(db: sqlite3.Connection, context: Context, note: Note) -> list[Conflict]:
    rivals = cache(lambda key: [other for other in _claims_under(db, key) if other.path != note.path])
    claims = live_claims(note, Names(_lookup(db), note.path), context.roles.is_daily(note.path))
    return [
        Conflict(difference(claim, other), claim, other)
        for claim, keys in claims
        for key in sorted(keys)
        for other in rivals(key)
        if relation(claim, other) == "conflict"
    ]


def _extracted(
    db: sqlite3.Connection, context: Context, paths: list[str], stamps: dict[str, str]
) -> Iterator[Extracted]:
    is_bulk = len(paths) >= _WORTH_WORKERS
    lookup = (
        marshal.dumps(_names(db.execute("SELECT name, rank, path FROM names ORDER BY 1, 2, 3")))
        if is_bulk
        else _lookup(db)
    )
    groups = (context.catalog.notes(paths[start : start + _BATCH]) for start in range(0, len(paths), _BATCH))
    batches = (
        Batch([(note, stamps[note.path].startswith(DAILY)) for note in notes], lookup) for notes in groups
    )
    return chain.from_iterable(
        map_in_workers(extract, batches) if is_bulk and context.workers else map(extract, batches)
    )


def _lookup(db: sqlite3.Connection) -> Lookup:
    query = "SELECT name, rank, path FROM names WHERE name = ? ORDER BY 2, 3"
    return cache(lambda name: _names(db.execute(query, [name])).get(name))


def _names(rows: Iterable[tuple[str, int, str]]) -> dict[str, list[str]]:
    """For each name, the notes that have it at its best rank."""
    found: dict[str, list[str]] = {}
    for (name, _), group in groupby(rows, lambda row: row[:2]):
        found.setdefault(name, [path for _, _, path in group])
    return found


def _update_names(db: sqlite3.Connection, changed: Iterable[str], infos: dict[str, NoteInfo]) -> set[int]:
    """Returns the hashes of the names that came or went."""
    renamed = set()
    for path in changed:
        old = set(db.execute("SELECT name, rank FROM names WHERE path = ?", [path]))
        new = names_of(infos[path]) if path in infos else set()
        if old != new:
            renamed |= {hash_of(name) for name, _ in old ^ new}
            db.execute("DELETE FROM names WHERE path = ?", [path])
            db.executemany("INSERT INTO names VALUES (?, ?, ?)", [(*name, path) for name in new])
    return renamed


def _forget(db: sqlite3.Connection, path: str) -> list[str]:
    """Returns the keys that the note's claims had."""
    own = "claim IN (SELECT id FROM claims WHERE path = ?)"
    keys = [key for (key,) in db.execute(f"SELECT key FROM keys WHERE {own}", [path])]
    db.execute(f"DELETE FROM keys WHERE {own}", [path])
    for table in ("claims", "notes", "lookups", "supersedes"):
        db.execute(f"DELETE FROM {table} WHERE path = ?", [path])
    return keys


def _add(db: sqlite3.Connection, note: Extracted, stamp: str) -> None:
    for row in note.rows:
        added = db.execute("INSERT INTO claims VALUES (NULL, ?, ?, ?)", (note.path, row.is_entry, row.claim))
        db.executemany(
            "INSERT INTO keys VALUES (?, ?, ?)", [(added.lastrowid, key, row.negated) for key in row.keys]
        )
    db.execute("INSERT INTO notes VALUES (?, ?)", (note.path, stamp))
    db.execute("INSERT INTO lookups VALUES (?, ?)", (note.path, note.asked))
    db.executemany("INSERT INTO supersedes VALUES (?, ?)", [(note.path, name) for name in note.supersedes])


def _claims_under(db: sqlite3.Connection, key: str) -> list[Claim]:
    query = (
        "SELECT claims.claim FROM keys JOIN claims ON id = keys.claim WHERE key = ?"
        " ORDER BY is_entry, negated DESC, path DESC, id LIMIT ?"
    )
    return [unpack(blob) for (blob,) in db.execute(query, (key, MOST_PER_KEY))]


def _contested(db: sqlite3.Connection, keys: set[str]) -> list[str]:
    """Those of the keys that several claims have; for a truth, at least one denial and one that affirms."""
    query = """
        SELECT key FROM keys WHERE key IN (SELECT value FROM json_each(?)) GROUP BY key
        HAVING count(*) > 1 AND (instr(key, '|truth|') = 0 OR min(negated) < max(negated))
    """
    return [key for (key,) in db.execute(query, [json.dumps(list(keys))])]


def _conflicts_under(db: sqlite3.Connection, key: str) -> Iterator[tuple[Claim, Claim]]:
    claims = _claims_under(db, key)
    partners = [0] * len(claims)
    for first, second in _pairs(claims):
        a, b = claims[first], claims[second]
        if min(partners[first], partners[second]) < _MOST_PARTNERS and relation(a, b) == "conflict":
            partners[first] += 1
            partners[second] += 1
            yield a, b


def _pairs(claims: list[Claim]) -> Iterator[tuple[int, int]]:
    """Not two truths on one side, nor two notes that each speak of themselves, as a template's copies do."""
    groups: dict[object, list[int]] = {}
    for index, claim in enumerate(claims):
        group = claim.negated if claim.value.kind == "truth" else claim.standing == "own"
        groups.setdefault(group, []).append(index)
    yield from product(groups.get(True, ()), groups.get(False, ()))
    if claims[0].value.kind != "truth":
        yield from combinations(groups.get(False, ()), 2)
        for _, same_note in groupby(groups.get(True, ()), lambda index: claims[index].path):
            yield from combinations(same_note, 2)

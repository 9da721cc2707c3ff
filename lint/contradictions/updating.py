"""Read the notes that changed, and compare again only the claims that share a key with theirs."""

import re
import sqlite3
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations, product

from indexer.model import Note, NoteInfo
from indexer.references import page_names
from lint.context import Context
from lint.contradictions.claims import claims_of
from lint.contradictions.matching import difference, relation
from lint.contradictions.model import Claim, Conflict
from lint.contradictions.names import Names, hash_of, names_of
from lint.contradictions.store import DAILY
from lint.contradictions.tables import pack, unpack

MOST_PER_KEY = 300  # claims on one subject and kind of value; journal entries are the first to be left out
_MOST_PARTNERS = 3  # enough to tie a claim into its dispute
_RETIRED = ("superseded", "archived", "obsolete", "outdated", "replaced")
_SUPERSEDED = re.compile(
    r"(?im)^[\W_]*(?:!\w+\W*)?(?:status\W*|this \w+ (?:is|was|has been) (?:now )?)?(?:superseded|replaced by|outdated|obsolete)\b"
)


def is_superseded(note: Note) -> bool:
    """By its properties, a tag, or a notice at its top."""
    properties = {
        key.lower().replace("-", "_").replace(" ", "_"): value for key, value in note.properties.items()
    }
    if any(properties.get(key) for key in ("superseded_by", "replaced_by", "superseded", "archived")):
        return True
    if properties.get("type") == "contradiction":  # it quotes both sides of one that is known
        return True
    labels = [str(properties.get("status")), *note.tags]
    return any(label.lower().startswith(_RETIRED) for label in labels) or bool(
        _SUPERSEDED.search(note.body()[:400])
    )


def update(db: sqlite3.Connection, context: Context, stamps: dict[str, str]) -> None:
    stored = dict(db.execute("SELECT path, stamp FROM notes"))
    changed = {path for path in stored.keys() | stamps.keys() if stored.get(path) != stamps.get(path)}
    renamed = _update_names(db, changed, context.catalog.infos(changed & stamps.keys()))
    if renamed:
        rows = db.execute("SELECT path, names FROM lookups")
        changed |= {path for path, asked in rows if not renamed.isdisjoint(array("I", asked))}
    keys = {key for path in changed & stored.keys() for key in _forget(db, path)}
    names, paths = Names(db, context.graph), sorted(changed & stamps.keys())
    for note in context.observer.track(context.catalog.notes(paths), len(paths), "Reading claims"):
        keys |= _add(db, note, stamps[note.path], names)
    for key in keys:
        db.execute("DELETE FROM conflicts WHERE key = ?", [key])
        found = [(key, difference(a, b), pack(a), pack(b)) for a, b in _conflicts_under(db, key)]
        db.executemany("INSERT INTO conflicts VALUES (?, ?, ?, ?)", found)


def against(db: sqlite3.Connection, context: Context, note: Note) -> list[Conflict]:
    names = Names(db, context.graph)
    names.start(note.path)
    groups: dict[str, list[Claim]] = {}
    found = []
    for claim, keys in (
        [] if is_superseded(note) else claims_of(note, names, is_daily=context.roles.is_daily(note.path))
    ):
        for key in keys:
            if key not in groups:
                groups[key] = [other for other in _claims_under(db, key) if other.path != note.path]
            rivals = (other for other in groups[key] if relation(claim, other) == "conflict")
            found += [Conflict(difference(claim, other), claim, other) for other in rivals]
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


def _add(db: sqlite3.Connection, note: Note, stamp: str, names: Names) -> set[str]:
    """Returns the keys of the note's claims."""
    names.start(note.path)
    used: set[str] = set()
    for claim, keys in (
        [] if is_superseded(note) else claims_of(note, names, is_daily=stamp.startswith(DAILY))
    ):
        row = db.execute(
            "INSERT INTO claims VALUES (NULL, ?, ?, ?)", (note.path, bool(claim.entry), pack(claim))
        )
        db.executemany(
            "INSERT INTO keys VALUES (?, ?, ?)", [(row.lastrowid, key, claim.negated) for key in keys]
        )
        used |= keys
    db.execute("INSERT INTO notes VALUES (?, ?)", (note.path, stamp))
    db.execute("INSERT INTO lookups VALUES (?, ?)", (note.path, array("I", names.asked).tobytes()))
    replaced = page_names(note.properties.get("supersedes"))
    db.executemany("INSERT INTO supersedes VALUES (?, ?)", [(note.path, name) for name in replaced])
    return used


def _claims_under(db: sqlite3.Connection, key: str) -> list[Claim]:
    query = (
        "SELECT claims.claim FROM keys JOIN claims ON id = keys.claim WHERE key = ?"
        " ORDER BY is_entry, negated DESC, path DESC, id LIMIT ?"
    )
    return [unpack(blob) for (blob,) in db.execute(query, (key, MOST_PER_KEY))]


def _conflicts_under(db: sqlite3.Connection, key: str) -> Iterator[tuple[Claim, Claim]]:
    count, denials = db.execute("SELECT count(*), total(negated) FROM keys WHERE key = ?", [key]).fetchone()
    is_truth = "|truth|" in key
    if count < 2 or (is_truth and denials in (0, count)):
        return
    claims = _claims_under(db, key)
    numbers = range(len(claims))
    pairs: Iterable[tuple[int, int]] = combinations(numbers, 2)
    if is_truth:
        pairs = product(
            (n for n in numbers if claims[n].negated), (n for n in numbers if not claims[n].negated)
        )
    partners: Counter[int] = Counter()
    for first, second in pairs:
        a, b = claims[first], claims[second]
        if min(partners[first], partners[second]) < _MOST_PARTNERS and relation(a, b) == "conflict":
            partners.update((first, second))
            yield a, b

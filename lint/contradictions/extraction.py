"""Notes to rows of claims. This touches no file, so it can run in a worker process."""

import marshal
import re
from array import array
from functools import lru_cache
from typing import NamedTuple

from indexer.model import Note
from indexer.references import page_names
from lint.contradictions.claims import claims_of
from lint.contradictions.keys import Keyed
from lint.contradictions.names import Lookup, Names, hash_of
from lint.contradictions.tables import pack

_RETIRED = ("superseded", "archived", "obsolete", "outdated", "replaced")
_NOTICE = re.compile(
    r"(?im)^[^\w\n]*+(?:(?<=\[!)\w++[^\w\n]*+)?(?:status[^\w\n]*+|this \w+ (?:is|was|has been) (?:now )?)?"
    r"(?:superseded|replaced by|outdated|obsolete|out of date|no longer (?:current|valid|applies))\b"
)


class Row(NamedTuple):
    claim: bytes
    is_entry: bool
    negated: bool
    keys: frozenset[str]


class Extracted(NamedTuple):
    path: str
    rows: list[Row]
    asked: bytes  # the hashes of the names that were looked up
    supersedes: list[str]


class Batch(NamedTuple):
    notes: list[tuple[Note, bool]]  # with whether each is a daily note
    names: Lookup | bytes  # or every name with its notes, marshalled, which a worker unpacks only once


def is_retired(note: Note) -> bool:
    """Whether its properties, a tag or a notice at its top say that it no longer speaks for the vault."""
    properties = {re.sub("[- ]", "_", key.lower()): value for key, value in note.properties.items()}
    if any(properties.get(key) for key in ("superseded_by", "replaced_by", "superseded", "archived")):
        return True
    if any(properties.get(key) is True for key in ("deprecated", "obsolete", "outdated")):
        return True
    if properties.get("type") == "contradiction":  # it quotes both sides of one that is known
        return True
    labels = (label.lower() for label in (str(properties.get("status")), *note.tags))
    return any(label.startswith(_RETIRED) for label in labels) or bool(_NOTICE.search(note.body()[:400]))


def live_claims(note: Note, names: Names, is_daily: bool) -> list[Keyed]:
    claims = [] if is_retired(note) else claims_of(note, names, is_daily=is_daily)
    if str(note.properties.get("status")).lower() == "deprecated":  # the page, or the thing it describes
        return [keyed for keyed in claims if keyed.claim.standing == "own"]
    return claims


@lru_cache(maxsize=1)
def _unpacked(names: bytes) -> Lookup:
    table: dict[str, list[str]] = marshal.loads(names)
    return table.get


def extract(batch: Batch) -> list[Extracted]:
    found = []
    lookup = _unpacked(batch.names) if isinstance(batch.names, bytes) else batch.names
    for note, is_daily in batch.notes:
        names = Names(lookup, note.path)
        claims = live_claims(note, names, is_daily)
        rows = [Row(pack(claim), bool(claim.entry), claim.negated, keys) for claim, keys in claims]
        asked = array("I", map(hash_of, names.asked)).tobytes()
        found.append(Extracted(note.path, rows, asked, page_names(note.properties.get("supersedes"))))
    return found

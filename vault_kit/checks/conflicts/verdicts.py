"""What has been judged. The ledgers hold hashes and places, and none of the notes' sentences.

`verdicts` has the confirmed pairs and `dismissals` those found to be fine. Both stay small, since every lint
reads them. `compared` has what reviewers have read.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations
from typing import TYPE_CHECKING, Any

from indexer.paths import link_key
from lint.claims import Dispute, Side, pair_id
from vault_kit.changes import Changeset, Ledger
from vault_kit.checks.context import VaultContext, is_retired

if TYPE_CHECKING:
    from vault_kit.checks.conflicts.excerpts import Excerpt, ExcerptStatement
    from vault_kit.snapshot import Snapshot

Quoted = tuple[str, Sequence["ExcerptStatement"]]  # a note, and what the reviewer quoted of it


class Compared:
    """Which excerpts have stood on one sheet before a reviewer."""

    def __init__(self, vault: "Snapshot") -> None:
        self._ledger = Ledger(vault.root, vault.config, "compared")
        self._read: dict[str, set[int]] = defaultdict(set)  # the sheets that had it under review
        self._shown: dict[str, set[int]] = defaultdict(set)  # and those that had it at all
        self._sheets = 0
        for record in self._ledger.read():
            self._note(record)

    def is_read(self, excerpt: "Excerpt") -> bool:
        return excerpt.mark in self._read

    def is_judged(self, a: str, b: str) -> bool:
        """Whether the excerpts with these marks have been compared."""
        return any(
            x in self._read and not self._read[x].isdisjoint(self._shown.get(y, ()))
            for x, y in ((a, b), (b, a))
        )

    def add(self, changeset: Changeset, part: Iterable["Excerpt"], others: Iterable["Excerpt"]) -> None:
        record = {"read": " ".join(e.mark for e in part), "against": " ".join(e.mark for e in others)}
        self._ledger.add(changeset, record | {"reviewer": changeset.author})
        self._note(record)

    def _note(self, record: dict[str, Any]) -> None:
        read, against = (str(record.get(key, "")).split() for key in ("read", "against"))
        self._sheets += 1
        for mark in read:
            self._read[mark].add(self._sheets)
        for mark in read + against:
            self._shown[mark].add(self._sheets)


def record_conflict(vault: "Snapshot", changeset: Changeset, sides: Sequence[Quoted], subject: str) -> None:
    digests = vault.catalog.digests(path for path, _ in sides)
    places = [
        {"path": path, "line": said[0].line, "digest": digests[path], "words": [s.mark for s in said]}
        for path, said in sides
    ]
    _verdicts(vault).add(changeset, {"subject": subject, "reviewer": changeset.author, "sides": places})


def confirmed(context: VaultContext) -> list[Dispute]:
    """The pairs that a reviewer confirmed, whose words still stand and which nobody has dismissed.

    Each has a side in a wanted note, which comes first. Only the notes of such pairs are read.
    """
    records = [record for record in _verdicts(context.vault).read() if _is_whole(record)]
    dismissed = context.dismissed() if records else frozenset()

    @cache
    def statements(path: str) -> dict[str, "ExcerptStatement"]:
        from vault_kit.checks.conflicts.excerpts import excerpts_of

        note, info = context.catalog.note(path), context.catalog.info(path)
        if (
            not note
            or not info
            or is_retired(info)
            or context.is_hidden(path)
            or context.roles.is_archive(path)
        ):
            return {}
        return {s.mark: s for excerpt in reversed(excerpts_of(note)) for s in excerpt.statements}

    def side_of(place: dict[str, Any], paths: list[str]) -> Side | None:
        for path in paths:
            if all(mark in statements(path) for mark in place["words"]):
                said = [statements(path)[mark] for mark in place["words"]]
                return Side(path, said[0].line, " ".join(statement.quote for statement in said))
        return None

    found: dict[str, Dispute] = {}
    for record in records:
        homes = [_homes(context, place) for place in record["sides"]]
        if any(context.is_wanted(path) for paths in homes for path in paths):
            first, second = map(side_of, record["sides"], homes)
            if first and second and (name := pair_id(first.quote, second.quote)) not in dismissed:
                sides = sorted((first, second), key=lambda side: not context.is_wanted(side.path))
                subject = record.get("subject") or "these cannot both be true"
                said = f"{subject}: judged by {record.get('reviewer')}"
                found.setdefault(name, Dispute(name, said, tuple(sides)))
    return list(found.values())


def _homes(context: VaultContext, place: dict[str, Any]) -> list[str]:
    """Where the note may be now: it can have been moved, or renamed as it was."""
    path, catalog = place["path"], context.catalog
    if catalog.digests([path]):
        return [path]
    renamed = [other for other, digest in catalog.digests().items() if digest == place.get("digest")]
    return renamed or catalog.files_named(link_key(path))


def _is_whole(record: dict[str, Any]) -> bool:
    match record.get("sides"):
        case [{"path": str(), "words": [_, *_] as one}, {"path": str(), "words": [_, *_] as other}]:
            return all(isinstance(mark, str) for mark in (*one, *other))
    return False


def _verdicts(vault: "Snapshot") -> Ledger:
    return Ledger(vault.root, vault.config, "verdicts")


def dismissed(vault: "Snapshot", changeset: Changeset | None = None) -> frozenset[str]:
    """The ids of the pairs of statements that anyone, on any device, has found to be fine."""
    records = _dismissals(vault).read(changeset)
    lists = (record["pairs"] for record in records if isinstance(record.get("pairs"), list))
    return frozenset(pair for pairs in lists for pair in pairs if isinstance(pair, str))


def record_dismissal(vault: "Snapshot", changeset: Changeset, dispute: Dispute, reason: str = "") -> None:
    """The record holds hashes and paths, but none of the notes' words."""
    pairs = {pair_id(a.quote, b.quote) for a, b in combinations(dispute.sides, 2) if a.value != b.value}
    folder = f"{_dismissals(vault).folder}/"
    record = {
        "id": dispute.id,
        "pairs": sorted(pairs | {dispute.id}),
        "paths": [side.path for side in dispute.sides if not vault.privacy.lost(side.path, folder)],
    }
    _dismissals(vault).add(changeset, record | ({"reason": reason} if reason else {}))


def _dismissals(vault: "Snapshot") -> Ledger:
    return Ledger(vault.root, vault.config, "dismissals")

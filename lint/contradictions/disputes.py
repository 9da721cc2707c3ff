"""Conflicts as findings: one for each disputed fact, however many notes repeat it."""

import datetime
from collections.abc import Callable, Iterable

from indexer.dates import parse_date
from indexer.model import NoteInfo
from indexer.paths import name_of
from lint.context import Context
from lint.contradictions.model import Claim, Conflict, Dispute, Side, pair_id
from lint.findings import Fault, Place

_DATE_PROPERTIES = ("updated", "last_updated", "modified", "last_confirmed", "date", "created")
_MOST_VALUES = 4  # named in a message


def disputes_of(context: Context, conflicts: list[Conflict], leads: Callable[[str], bool]) -> list[Dispute]:
    """The disputes that are not dismissed and have a side in a note that `leads`; that side comes first."""
    dismissed = context.dismissed() if conflicts else frozenset()
    live = [
        conflict
        for conflict in conflicts
        if pair_id(conflict.first.quote, conflict.second.quote) not in dismissed
    ]
    infos = context.catalog.infos({claim.path for conflict in live for claim in conflict[1:]})
    found = [_dispute(context, group, infos, leads) for group in _connected(live) if _is_one_fact(group)]
    return sorted((dispute for dispute in found if leads(dispute.sides[0].path)), key=lambda d: d.sides[0])


def _connected(conflicts: list[Conflict]) -> list[list[Conflict]]:
    """Conflicts belong together when they share a stated value, or are between the same two statements."""
    parents: dict[object, object] = {}

    def root(node: object) -> object:
        while (parent := parents.setdefault(node, node)) != node:
            parents[node] = parents[parent]
            node = parent
        return node

    def ends(conflict: Conflict) -> list[object]:
        places = frozenset((claim.path, claim.line, claim.quote) for claim in conflict[1:])
        return [places, *((claim.path, claim.line, claim.quote, claim.value.text) for claim in conflict[1:])]

    for conflict in conflicts:
        first, *others = ends(conflict)
        for other in others:
            parents[root(other)] = root(first)
    groups: dict[object, list[Conflict]] = {}
    for conflict in conflicts:
        groups.setdefault(root(ends(conflict)[0]), []).append(conflict)
    return list(groups.values())


def _is_one_fact(group: list[Conflict]) -> bool:
    """Many different values are a sign of many things with one name."""
    values = {
        (c.value.low, c.value.forms if c.value.kind != "amount" else (), c.negated)
        for conflict in group
        for c in conflict[1:]
    }
    return len(values) < _MOST_VALUES


def _dispute(
    context: Context, group: list[Conflict], infos: dict[str, NoteInfo], leads: Callable[[str], bool]
) -> Dispute:
    group = sorted(
        group, key=lambda c: (-len(c.difference), c.difference, c.first.value.text, c.second.value.text)
    )
    claims: dict[tuple[str, int, str], Claim] = {}
    for conflict in group:
        for claim in conflict[1:]:
            claims.setdefault((claim.path, claim.line, claim.quote), claim)
    sides = sorted(
        (
            Side(*place, claim.stated, date_of(context, infos.get(claim.path), claim.entry))
            for place, claim in claims.items()
        ),
        key=lambda side: (not leads(side.path), side),
    )
    values = list(dict.fromkeys(side.value for side in sides))
    shown = " or ".join(values[:_MOST_VALUES]) + (" or …" if len(values) > _MOST_VALUES else "")
    identity = min(pair_id(conflict.first.quote, conflict.second.quote) for conflict in group)
    return Dispute(identity, f"{group[0].difference}: {shown}", tuple(sides))


def date_of(context: Context, info: NoteInfo | None, entry: str = "") -> str:
    """When a statement was written: by its entry, the note's name or properties, else the file's time."""
    if info is None:
        return context.today.isoformat()
    written = (entry, name_of(info.path), *(info.properties.get(key) for key in _DATE_PROPERTIES))
    changed = datetime.date.fromtimestamp(max(info.modified, 86_400))
    # A day still to come is an event's, and not the writing's.
    dates = (date for date in map(parse_date, written) if date and date <= context.today)
    return next(dates, changed).isoformat()


def faults_of(disputes: Iterable[Dispute]) -> Iterable[Fault]:
    for dispute in disputes:
        first, *others = dispute.sides
        newer = dispute.newer
        age = f"newer: {newer.path}, {newer.date}" if newer else "neither is newer"
        related = tuple(Place(side.path, side.line, side.quote) for side in others)
        yield Fault(
            first.path,
            first.line,
            1,
            f"{dispute.difference} ({age})",
            related,
            id=dispute.id,
            quote=first.quote,
        )

"""The pairs of statements that disagree, or may: to list them, to dismiss them, and to check a new text."""

import marshal
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from indexer.errors import VaultError
from indexer.files import digest_of
from indexer.markdown import parse_note
from lint.claims import Dispute, Side, conflicts_in, conflicts_with, disputes_of, pair_id
from vault_kit.changes import Changeset
from vault_kit.checks.conflicts.likelihood import merit
from vault_kit.checks.conflicts.neighbours import Neighbours
from vault_kit.checks.conflicts.verdicts import Compared, confirmed, dismissed, record_dismissal
from vault_kit.checks.context import VaultContext
from vault_kit.checks.runner import context_of
from vault_kit.snapshot import Snapshot

_KIND = "possible-pairs-3"
_PART = 100  # excerpts that are compared at one go
_DEPTH = 2
_FEW = 25  # notes, for which the slower and fuller search is made
_PER_PART = 20
_MOST_PLACES = 6  # shown for one pair of statements
_REPEAT = 0.6  # each further pair from the same notes or statement counts for this much


class _Found(NamedTuple):
    score: float
    reason: str
    marks: tuple[str, str]  # of the two excerpts
    first: tuple[str, int, str]  # path, line and quote
    second: tuple[str, int, str]


def ranked_pairs(context: VaultContext) -> list[Dispute]:
    """At most `context.limit` pairs: first the certain and the confirmed, then those that nobody judged."""
    found = sure_pairs(context)
    done = context.dismissed() | {dispute.id for dispute in found}
    settled = {side[:2] for dispute in found for side in dispute.sides}
    compared = Compared(context.vault)
    by_words: dict[str, list[_Found]] = {}  # two statements are one finding, however many notes repeat them
    for pair in _ranked(context) if len(found) < context.limit else ():
        by_words.setdefault(pair_id(pair.first[2], pair.second[2]), []).append(pair)
    for name, pairs in by_words.items():
        best = pairs[0]
        is_known = name in done or settled >= {best.first[:2], best.second[:2]}
        if not is_known and not compared.is_judged(*best.marks):
            places = list(dict.fromkeys(place for pair in pairs for place in (pair.first, pair.second)))
            sides = tuple(Side(*place) for place in places[:_MOST_PLACES])
            found.append(Dispute(name, best.reason, sides, False, round(best.score / (best.score + 1), 3)))
    return found[: context.limit]


def sure_pairs(context: VaultContext) -> list[Dispute]:
    """Those that code is certain of, and those that a reviewer has confirmed."""
    certain = map(_as_pair, disputes_of(context, conflicts_in(context), context.is_wanted))
    return list({dispute.id: dispute for dispute in (*certain, *confirmed(context))}.values())


def _as_pair(dispute: Dispute) -> Dispute:
    first, *others = dispute.sides
    leading = (side for side in others if pair_id(first.quote, side.quote) == dispute.id)
    second = next(leading, None) or next((side for side in others if side.value != first.value), others[0])
    return dispute._replace(id=pair_id(first.quote, second.quote), sides=(first, second))


def _ranked(context: VaultContext) -> list[_Found]:
    """Every pair, best first. They are cached until a note changes, so a longer list costs nothing."""
    neighbours = Neighbours(context)
    digests = [(path, info.digest) for path, info in context.infos.items() if neighbours.speaks(path)]
    wanted = [path for path, _ in digests if context.is_wanted(path)]
    state = digest_of(ascii((digests, wanted)).encode())
    if stored := context.derived.get_many(_KIND, [state]).get(state):
        return list(map(_Found._make, marshal.loads(stored)))
    paths = context.observer.track(wanted, len(wanted), "Comparing passages")
    pairs = _varied([pair for path in paths for pair in _of_page(neighbours, path, len(wanted) <= _FEW)])
    context.derived.keep_only(_KIND, [])
    context.derived.put_many(_KIND, {state: marshal.dumps([tuple(pair) for pair in pairs])})
    return pairs


def _of_page(neighbours: Neighbours, path: str, fully: bool) -> Iterator[_Found]:
    page = neighbours.excerpts(path)
    for start in range(0, len(page), _PART):
        part = page[start : start + _PART]
        pairs = neighbours.within(part) + (neighbours.of(part) if fully else neighbours.nearest(part, _DEPTH))
        worthy = (pair._replace(score=score) for pair in pairs if (score := merit(pair)))
        for pair in sorted(worthy, key=lambda pair: -pair.score)[:_PER_PART]:
            a, b = ((side.excerpt.path, side.statement.line, side.statement.quote) for side in pair[1:])
            reason = "the figures differ" if pair.figures_differ else "the same subject, in other words"
            yield _Found(pair.score, reason, (pair.ours.excerpt.mark, pair.theirs.excerpt.mark), a, b)


def _varied(pairs: list[_Found]) -> list[_Found]:
    """Best first, with no two notes and no one statement filling the list."""
    uses: Counter[object] = Counter()
    found = []
    for pair in sorted(pairs, key=lambda pair: (-pair.score, pair.first, pair.second)):
        parts = (frozenset((pair.first[0], pair.second[0])), pair.first[2], pair.second[2])
        if not uses[both := frozenset((pair.first, pair.second))]:
            found.append(pair._replace(score=pair.score * _REPEAT ** sum(uses[part] for part in parts)))
            uses.update((*parts, both))
    return sorted(found, key=lambda pair: -pair.score)


def check_text(vault: Snapshot, text: str, path: str = "") -> list[Dispute]:
    """What Markdown that is, or will be, at `path` disputes with the other notes. Its side comes first."""
    context = context_of(vault)
    note = parse_note(path, text.replace("\r\n", "\n"))
    today = vault.today.isoformat()
    return [
        dispute._replace(
            sides=tuple(side._replace(date=today) if side.path == path else side for side in dispute.sides)
        )
        for dispute in disputes_of(context, conflicts_with(context, note), lambda other: other == path)
    ]


def dismiss(vault: Snapshot, changeset: Changeset, ids: Iterable[str], reason: str = "") -> list[Dispute]:
    """Record that these findings are fine. One that is dismissed already is left as it is."""
    done = dismissed(vault, changeset)
    wanted = [name for name in dict.fromkeys(name.strip().lower() for name in ids) if name not in done]
    context = context_of(vault)
    found = [*disputes_of(context, conflicts_in(context), context.is_wanted), *confirmed(context)]
    known = {dispute.id: dispute for dispute in found}
    if not known.keys() >= set(wanted):
        possible = ranked_pairs(context_of(vault, limit=sys.maxsize))
        known = {dispute.id: dispute for dispute in possible} | known
    for name in wanted:
        if name not in known:
            raise VaultError(
                f"no finding has the id '{name}'. An id changes with its statements: "
                "run `vk lint` for the current one."
            )
        record_dismissal(vault, changeset, known[name], reason)
    return [known[name] for name in wanted]

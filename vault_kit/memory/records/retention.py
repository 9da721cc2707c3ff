"""How long a memory lasts and how strong it is, from its stage, its recorded uses and the date."""

import datetime
import json
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from indexer.language import end_of_period, parse_date
from indexer.paths import link_key
from vault_kit.changes import Changeset, Ledger
from vault_kit.memory.records.model import PERMANENT, Memory
from vault_kit.settings import MemorySettings

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot

LIFETIMES = {1: (3, 10), 2: (7, 15), 3: (14, 30)}  # days, in a full store and in an empty one
PROMOTIONS = ((6, 4), (3, 3), (1, 2))  # so many uses reach this stage
_HALF_LIFE = {1: 5, 2: 10, 3: 20, 4: 180}  # days in which an unused memory loses half its strength
_end = lru_cache(maxsize=4096)(end_of_period)


class Standing(NamedTuple):
    stage: int
    expires: datetime.date | None  # the last day that it is live
    strength: float  # 1 when just stated or used, falling towards 0
    uses: int


def standing(
    memory: Memory,
    uses: Sequence[datetime.date],
    today: datetime.date,
    fullness: float,
    *,
    is_disputed: bool = False,
) -> Standing:
    """`fullness` runs from 0 for an empty store to 1 for one at its capacity."""
    last_used = max(uses) if uses else None
    since = max(memory.updated, last_used) if last_used else memory.updated
    earned = next((stage for needed, stage in PROMOTIONS if len(uses) >= needed), 1) if uses else 1
    stage = max(memory.start_stage if memory.harvested else memory.stage, earned)
    expires = None if earned == PERMANENT else expiry(memory, stage, since, fullness)
    stage = min(stage, 3) if expires and memory.form == "fact" else stage
    # What was harvested late is as old as its evidence, though its lifetime has only begun.
    said = max(memory.created, last_used or memory.created) if memory.harvested else since
    fading = strength(stage, (today - said).days)
    return Standing(stage, None if is_disputed else expires, fading, len(uses))


def expiry(memory: Memory, stage: int, since: datetime.date, fullness: float) -> datetime.date | None:
    """The last day of a memory that was last stated or used on `since`; None if it lasts for good."""
    is_proposal = memory.form == "fact" and memory.is_binding  # an earlier release gave those a month
    if memory.lifetime and not is_proposal:
        return _end(since, memory.lifetime)
    if stage == PERMANENT or memory.is_binding or not memory.harvested:
        return None
    shortest, longest = LIFETIMES[stage]
    return _end(since, f"{round(longest - (longest - shortest) * min(fullness, 1))}d")


def strength(stage: int, days_unused: int) -> float:
    """The forgetting curve."""
    return math.pow(0.5, max(days_unused, 0) / _HALF_LIFE[stage])


SPACING = datetime.timedelta(hours=24)
NOISY = 8  # a word that by itself has reinforced this many memories says little about any of them


class _Hit(NamedTuple):
    moment: datetime.datetime
    day: datetime.date  # on the calendar of the device that recalled it
    only_word: str  # the keyword, when nothing else in the query matched


class MemoryUse(NamedTuple):
    memory: str  # its id
    keywords: list[str]  # its strong keywords that the query held
    alone: bool  # whether nothing else in the query matched
    path: str  # of its file


class Hits:
    def __init__(self, vault: "Snapshot", changes: Changeset | None = None) -> None:
        self._vault = vault
        self._ledger = _ledger(vault)
        self._hits: dict[str, list[_Hit]] = defaultdict(list)
        reached: dict[str, set[str]] = defaultdict(set)
        # It is tomorrow in some time zone. A use that is dated later would keep its memory alive until then.
        latest = vault.today + SPACING
        for record in self._ledger.read(changes):
            hit = _hit(record.get("at"), record.get("day"), record.get("only_word"))
            if hit and hit.day <= latest:
                self._hits[str(record.get("memory"))].append(hit)
                reached[hit.only_word].add(str(record.get("memory")))
        generic = {word.lower() for word in vault.config.get(MemorySettings).generic_words}
        self.noisy = {
            word for word, ids in reached.items() if word and (len(ids) >= NOISY or word in generic)
        }

    def ids(self) -> set[str]:
        return set(self._hits)

    def uses(self, id: str) -> list[datetime.date]:
        """The days of the hits that count: no noise, and one in 24 hours even across devices."""
        counted: list[_Hit] = []
        for hit in sorted(self._hits[id]) if id in self._hits else ():
            if hit.only_word not in self.noisy and (
                not counted or hit.moment - counted[-1].moment >= SPACING
            ):
                counted.append(hit)
        return [hit.day for hit in counted]

    def record(self, changes: Changeset, use: MemoryUse) -> bool:
        """Add a hit, unless the memory has had one within 24 hours."""
        (id, keywords, alone, _), moment = use, now(self._vault)
        word = keywords[0].lower() if alone and len(keywords) == 1 else ""
        earlier = [hit for hit in self._hits[id] if hit.only_word not in self.noisy]
        if word in self.noisy or any(abs(moment - hit.moment) < SPACING for hit in earlier):
            return False
        stamp = moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
        day = self._vault.today
        self._ledger.add(
            changes, {"at": stamp, "memory": id, "day": day, "keywords": keywords, "only_word": word}
        )
        self._hits[id].append(_Hit(moment, day, word))
        return True


def record_uses(vault: "Snapshot", changes: Changeset, uses: list[MemoryUse]) -> list[MemoryUse]:
    """Those of them that count. No word of a private memory is recorded, nor an id that is its name."""
    private = vault.privacy.withheld((use.path for use in uses), f"{_ledger(vault).folder}/")
    kept = [use for use in uses if use.path not in private or use.memory != link_key(use.path)]
    return _counted(vault, changes, [u._replace(keywords=[]) if u.path in private else u for u in kept])


def due_uses(vault: "Snapshot", uses: list[MemoryUse]) -> list[MemoryUse]:
    """Those that are worth recording. Git is not asked, so a hook can wait for it."""
    return _counted(vault, Changeset(vault.root, ""), uses)


def _counted(vault: "Snapshot", changes: Changeset, uses: list[MemoryUse]) -> list[MemoryUse]:
    hits = Hits(vault, changes) if uses else None
    return [use for use in uses if hits and hits.record(changes, use)]


def _ledger(vault: "Snapshot") -> Ledger:
    return Ledger(vault.root, vault.config, "hits")


def unreadable_lines(vault: "Snapshot", files: Changeset) -> Iterator[tuple[str, list[int]]]:
    """Each device's file with the lines that are no hit. An unended last line may still be arriving."""
    for path in _ledger(vault).files(files):
        lines = enumerate((files.read(path) or "").split("\n")[:-1], 1)
        if numbers := [number for number, line in lines if line.strip() and not _is_hit(line)]:
            yield path, numbers


def _is_hit(line: str) -> bool:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return False
    return isinstance(record, dict) and _hit(record.get("at"), None, None) is not None


def now(vault: "Snapshot") -> datetime.datetime:
    """This moment in UTC, moved by whole days when the vault was given another date."""
    return datetime.datetime.now(datetime.UTC) + (vault.today - datetime.date.today())


def _hit(at: object, day: object, word: object) -> _Hit | None:
    try:
        moment = datetime.datetime.fromisoformat(str(at))
    except ValueError:
        return None
    moment = moment if moment.tzinfo else moment.replace(tzinfo=datetime.UTC)
    return _Hit(moment, parse_date(day) or moment.date(), word if isinstance(word, str) else "")

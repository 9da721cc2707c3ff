"""How much a memory is worth to a brief, and which files a brief need read at all.

Reading 5,000 memories would take most of a hook's time. So the few figures that rank a note are cached by its
digest, and only the best notes are read.
"""

import heapq
import marshal
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from indexer.files import digest_of
from indexer.paths import name_of
from vault_kit.changes import Changeset
from vault_kit.memory.records import retention
from vault_kit.memory.records.model import Memory, identity
from vault_kit.memory.records.projects import Scope, is_general, is_named_in
from vault_kit.memory.records.store import Store
from vault_kit.settings import MemorySettings

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot

_KIND = "memory-cards-3"
_WORTH_SAVING = 30  # changed notes; fewer are quicker to read again
_STAGE = {1: 0.55, 2: 0.7, 3: 0.85, 4: 1.0}
_SUPERSEDED = -1
# A note's id, project, stage (0 once it is archived), weight and day, and the id of the words that it quotes.
# True stands for a file that is always read, and False for one that holds no memory.
Card = tuple[str, str, int, float, int, str] | bool
Rivals = dict[tuple[str, int], list[Memory]]  # by path and line


class Shortlist(NamedTuple):
    store: Store
    projects: set[str]  # those of the notes that were not read
    superseded: set[tuple[str, str]]  # likewise the project and id of each statement that no longer holds
    foreign: int = 0  # how many of the unread are other projects'


def value(stage: int, strength: float, uses: int = 0) -> float:
    return _STAGE[stage] * (0.35 + 0.65 * strength) * (1 + 0.1 * min(uses, 6))


def weight(memory: Memory) -> float:
    """Lessons and decisions guide an agent more than facts do, and those more than episodes."""
    guides = memory.lesson or memory.kind == "decision"
    trust = 0.6 if memory.status == "tentative" else 1
    return trust * (1.5 if guides else 0.8 if memory.type == "episodic" else 1)


def closeness_to(scope: Scope) -> Callable[[str], float]:
    @cache
    def closeness(theirs: str) -> float:
        if not scope.project or is_general(theirs):
            return 1
        return 2 if scope.owns(theirs) else 0.2 * scope.is_open

    return closeness


def shortlisted(vault: "Snapshot", changes: Changeset, scope: Scope, min_stage: int, size: int) -> Shortlist:
    """With the `size` best notes, every fact, and every note that was used or needs attention."""
    store = Store(vault, changes, only=())
    today, closeness, used = vault.today.toordinal(), closeness_to(scope), store.hits.ids()
    worth = cache(lambda stage, day: value(stage, retention.strength(stage, today - day)))
    wanted, ranked, days, projects, superseded = [], [], [], set(), set()
    cards = _cards(vault)
    for path, card in cards.items():
        if isinstance(card, bool) or card[0] in used:
            wanted.append(path)
            continue
        id, theirs, stage, factor, day, quoted = card
        projects.add(theirs)
        if stage == _SUPERSEDED:
            superseded |= {(theirs, id), (theirs, quoted)}
        elif stage:
            days.append((day, path))
            if near := closeness(theirs):
                ranked.append((worth(stage, day) * factor * near * (stage >= min_stage), path))
    best = {path for _, path in heapq.nlargest(size, ranked)}
    best |= {min(days)[1]} if days else set()  # its age says whether a first dream is due
    store.read([*wanted, *best])
    _read_rivals(store, lambda: cards)
    store.unread = sum(path not in store.files for _, path in days)
    foreign = store.unread - sum(path not in store.files for _, path in ranked)
    return Shortlist(store, projects, superseded, foreign)


def disputes(store: Store, unindexed: Sequence[str] = ()) -> Rivals:
    """As `rivals_in`, for a store that has read only some files."""
    catalog, lists = store.vault.catalog, store.folders
    facts = [path for path in catalog.note_paths() if lists.lists_facts(path) or _is_topic(store, path)]
    flagged = {path for path, text in catalog.texts(facts) if "[compare: " in text}
    flagged |= catalog.may_have_property("conflicts_with")
    store.read(flagged - store.files.keys() - set(unindexed))
    _read_rivals(store, lambda: _cards(store.vault), unindexed)
    return rivals_in(store)


def rivals_in(store: Store) -> Rivals:
    """For each memory, those that it may disagree with while nobody has judged."""
    rivals: Rivals = {}
    for newer, older in store.conflicts():
        rivals.setdefault((newer.path, newer.line), []).append(older)
        rivals.setdefault((older.path, older.line), []).append(newer)
    return rivals


def with_rivals(memory: Memory, rivals: Rivals) -> list[Memory]:
    """The memory, its rivals, and whatever later disputes those: the newest first."""
    group = [memory]
    for one in group:
        theirs = rivals.get((one.path, one.line), ())
        group += [m for m in theirs if m not in group and (one is memory or m.stated >= one.stated)]
    return sorted(group, key=lambda m: (m.stated, bool(m.rivals)), reverse=True)


class Sight:
    """What a scope sees. A text with no project belongs to another one if it names only that."""

    def __init__(self, vault: "Snapshot", scope: Scope, projects: Iterable[str]) -> None:
        self._scope, self._settings = scope, vault.config.get(MemorySettings)
        self._others = [name for name in set(projects) if not scope.sees(name)]

    def sees(self, text: str, project: str = "") -> bool:
        if not is_general(project):
            return self._scope.sees(project)
        named = [name for name in self._others if is_named_in(name, text)]
        if not named or self._scope.is_named_in(text):
            return True
        from vault_kit.memory.wording.keywords import is_generic

        return all(is_generic(name, self._settings) for name in named)  # a project may be called "app"

    def has(self, memory: Memory) -> bool:
        return self.sees("" if memory.get("topic") == "preferences" else memory.text, memory.project)


def projects_in(store: Store, notes: Iterable[str]) -> set[str]:
    """Those of the memories that were read, and those that have a topic file."""
    topics = (re.sub(r"-(?:facts|\d+)$", "", name_of(path)) for path in notes if _is_topic(store, path))
    return {*topics, *(memory.project for memory in store.all())}


def _is_topic(store: Store, path: str) -> bool:
    return path.startswith(store.config.paths.topics) and store.folders.role_of(path) == "topics"


def _read_rivals(store: Store, cards: Callable[[], dict[str, Card]], unindexed: Sequence[str] = ()) -> None:
    current = store.current()
    ids = {id for memory in current for id in memory.rivals} - {m.id for m in current}
    if ids:
        paths = {path for path, card in cards().items() if isinstance(card, bool) or card[0] in ids}
        store.read(paths - store.files.keys() - set(unindexed))


def _cards(vault: "Snapshot") -> dict[str, Card]:
    """Those of the files that hold memories."""
    config = vault.config
    key = digest_of(repr((config.paths, config.folders, config.layout)).encode())
    saved = vault.derived.get_many(_KIND, [key]).get(key)
    known: tuple[dict[str, str], dict[str, Card]] = marshal.loads(saved) if saved else ({}, {})
    before, cards = known
    digests = vault.catalog.digests()
    changed = [path for path, digest in digests.items() if before.get(path) != digest]
    for path in (*changed, *(before.keys() - digests.keys())):
        cards.pop(path, None)
    store = Store(vault, only=changed)
    # Such a note may become a memory with no edit, as when its folder stops being the one for templates.
    typed = vault.catalog.may_have_property("memory_type") if len(store.files) < len(changed) else set()
    cards |= {path: card for path in changed if (card := _card(store, path) or path in typed)}
    if len(changed) >= _WORTH_SAVING:
        vault.derived.keep_only(_KIND, [key])
        vault.derived.put_many(_KIND, {key: marshal.dumps((digests, cards))})
    return cards


def _card(store: Store, path: str) -> Card:
    memories = store.files.get(path)
    if not memories or memories[0].form != "note":
        return memories is not None or store.folders.role_of(path) == "queue"
    (memory,) = memories
    if memory.is_current and memory.properties.keys() & {"conflicts_with", "reuse"}:
        return True
    stage = (memory.start_stage if memory.harvested else memory.stage) if memory.is_current else 0
    if memory.status == "superseded":
        return memory.id, memory.project, _SUPERSEDED, 0, 0, identity(memory.get("quote"))
    return memory.id, memory.project, stage, weight(memory), memory.stated.toordinal(), ""

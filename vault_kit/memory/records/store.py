"""Every memory of a vault, whoever wrote it and in whichever layout."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary, proxy

from indexer.errors import VaultError
from indexer.language import parse_date
from indexer.markdown import NoteInfo
from indexer.paths import is_markdown, link_key, name_of
from vault_kit.changes import Changeset, Claims, Ledger
from vault_kit.memory.records.facts import is_pointer, read_facts
from vault_kit.memory.records.folders import Folders
from vault_kit.memory.records.model import Memory, MemoryStatus, memory_of, modified_on
from vault_kit.memory.records.projects import same_project
from vault_kit.memory.records.retention import Hits, Standing, standing
from vault_kit.settings import MemorySettings

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot

_LISTINGS = ("index", "readme", "_index")
_stores: "WeakKeyDictionary[Changeset, Store]" = WeakKeyDictionary()


class Store:
    """The memories as the cache has them. Whoever changes one in `changes` calls `reload` for its file."""

    def __init__(
        self, vault: "Snapshot", changes: Changeset | None = None, only: Iterable[str] | None = None
    ) -> None:
        self.vault = vault
        self.config = vault.config
        self.settings = vault.config.get(MemorySettings)
        self.today = vault.today
        self.changes = changes or Changeset(vault.root, "")
        self.config.require("memory")
        self.folders = Folders(self.config)
        self._digests: dict[str, str] = {}
        self._written: set[str] = set()
        self.topics: dict[str, str] = {}  # each live topic file, with its topic
        self.files: dict[str, list[Memory]] = {}
        self.private: set[str] = set()  # files whose words may not go where memories do; `all` skips them
        self.unread = 0  # current notes that were left out
        catalog = vault.catalog
        self.read(self.folders.candidates(catalog, catalog.note_paths()) if only is None else only)

    def read(self, paths: Iterable[str]) -> None:
        self._load(self.vault.catalog.infos(paths).values())

    def read_unindexed(self, paths: Iterable[str]) -> None:
        """Take up files that have changed since the cache last saw them. One that is unreadable waits."""
        for path in filter(is_markdown, paths):
            with suppress(VaultError, OSError):
                text = self.changes.read(path) or ""
                self.files.pop(path, None)
                self._digests[path] = ""
                if self.folders.is_home(path) or "memory_type" in text:
                    self.reload(path)
                for memory in self.files.get(path, ()):
                    if memory.form == "note" and not memory.get("summary"):
                        self.files[path] = [memory._replace(text=_opening(path, text) or memory.title)]

    @classmethod
    def of(cls, vault: "Snapshot", changes: Changeset) -> "Store":
        """The one store of a changeset, so that each step of a run sees the steps before it."""
        from vault_kit.snapshot import memory_targets

        if changes not in _stores:
            store = _stores[changes] = cls(vault, proxy(changes))
            store.private = set(vault.privacy.withheld(store.files, *memory_targets(vault.config)))
        return _stores[changes]

    def all(self) -> list[Memory]:
        return [m for path, memories in self.files.items() if path not in self.private for m in memories]

    def current(self) -> list[Memory]:
        """Those that are neither archived nor superseded, though their lifetime may have run out."""
        return [memory for memory in self.all() if memory.is_current]

    def live(self) -> list[Memory]:
        return [memory for memory in self.all() if self.is_live(memory)]

    def is_live(self, memory: Memory) -> bool:
        return (memory.is_current or self.is_revived(memory)) and not self.is_expired(memory)

    def is_expired(self, memory: Memory) -> bool:
        expires = self.standing(memory).expires
        return expires is not None and expires < self.today and not self.is_edited(memory)

    def is_revived(self, memory: Memory) -> bool:
        """Whether it has been used since the tool archived it."""
        archived = memory.status == "archived" and parse_date(memory.get("archived"))
        return bool(archived and any(day >= archived for day in self.hits.uses(memory.id)))

    def standing(self, memory: Memory) -> Standing:
        uses, is_disputed = self.hits.uses(memory.id), (memory.path, memory.id) in self._disputed
        return standing(memory, uses, self.today, self._fullness, is_disputed=is_disputed)

    def last_day(self, memory: Memory) -> datetime.date | None:
        """When it would lapse if nothing disputed it."""
        expires = standing(memory, self.hits.uses(memory.id), self.today, self._fullness).expires
        return None if expires is None or self.is_edited(memory) else expires

    def find(self, reference: str, project: str = "") -> Memory | None:
        """The memory with this id, path or name; a current one before any other, and the project's first."""
        name = link_key(reference.strip().removeprefix("[[").removesuffix("]]"))
        found = [m for m in self.all() if m.id == reference or (m.form == "note" and m.path == reference)]
        found = found or [m for m in self.all() if m.form == "note" and link_key(m.path) == name]
        return min(
            found, key=lambda m: (not m.is_current, not same_project(m.project, project)), default=None
        )

    def conflicts(self) -> list[tuple[Memory, Memory]]:
        """Each pair of current memories that may disagree, with nobody having judged: newer, then older.

        Where the words plainly conflict, one of the two is `tentative`.
        """
        flagged = [m for m in self.all() if "conflicts_with" in m.properties and m.is_current]
        by_id = defaultdict(list)
        for memory in self.current() if flagged else ():
            by_id[memory.id].append(memory)
        return [
            (other, memory) if other.stated > memory.stated else (memory, other)
            for memory in flagged
            for id in memory.rivals
            for other in by_id[id]
            if other is not memory and other.bears_on(memory.project)
        ]

    def is_edited(self, memory: Memory) -> bool:
        """Whether a person wrote or edited the note, reworded a fact of the tool's, or linked to a fact."""
        if memory.form == "fact":
            known, missing = self._fact_history
            return bool(memory.get("block")) or (memory.id not in known and memory.get("stamp") in missing)
        if memory.path in self._written or self._digests.get(memory.path) in self._claims.digests:
            return False
        return not self._claims.holds(self.changes.read_bytes(memory.path))

    def can_change(self, memory: Memory) -> bool:
        if memory.form == "queued":
            return False
        return self.config.zone(memory.path) == "machine" or (
            memory.form == "note" and not self.is_edited(memory)
        )

    def move(self, old: str, new: str) -> None:
        self.changes.move(old, new)
        self.files[new] = [memory._replace(path=new) for memory in self.files.pop(old)]
        self._digests[new] = self._digests[old]
        self._written |= {new} if old in self._written else set()

    def reload(self, path: str, *, created: bool = False) -> None:
        """Take up the file as the changeset now has it."""
        self._written |= {path} if created else set()
        self._digests.setdefault(path, "")
        self.topics.pop(path, None)
        text = self.changes.read(path)
        if text is not None:
            given = self.changes.properties(path)
            title = given["title"] if isinstance(given.get("title"), str) else name_of(path)
            before = self.vault.catalog.info(path)
            summary, modified = (before.summary, before.modified) if before else ("", _seconds(self.today))
            self._load([NoteInfo(path, title, summary, given, [], [], modified, self._digests[path])], text)

    @cached_property
    def hits(self) -> Hits:
        return Hits(self.vault, self.changes)

    @cached_property
    def folded(self) -> set[str]:
        """The queued memories and captures that the publisher has taken in."""
        ledger = Ledger(self.vault.root, self.config, "folded")
        return {str(record.get("queued")) for record in ledger.read(self.changes)}

    def note_fact(self, fact: Memory) -> None:
        """Record the id and stamp of a fact that the tool wrote, by which a later edit is recognised."""
        record = {"fact": fact.id, "stamp": fact.get("stamp")}
        Ledger(self.vault.root, self.config, "facts").add(self.changes, record)

    @cached_property
    def _fact_history(self) -> tuple[set[str], set[str]]:
        records = Ledger(self.vault.root, self.config, "facts").read(self.changes)
        stamps = {str(record.get("fact")): str(record.get("stamp")) for record in records}
        present = {m.id for memories in self.files.values() for m in memories if m.form == "fact"}
        return set(stamps), {stamp for id, stamp in stamps.items() if id not in present}

    @cached_property
    def _disputed(self) -> set[tuple[str, str]]:
        return {(memory.path, memory.id) for pair in self.conflicts() for memory in pair}

    @cached_property
    def _claims(self) -> Claims:
        return Claims(self.vault.root, self.config)

    @cached_property
    def _fullness(self) -> float:
        return (len(self.current()) + self.unread) / self.settings.capacity

    def _load(self, infos: Iterable[NoteInfo], text: str | None = None) -> None:
        lists: dict[str, NoteInfo] = {}
        vars(self).pop("_disputed", None)
        for info in infos:
            role, typed = self.folders.role_of(info.path), "memory_type" in info.properties
            if not (typed or self.folders.is_home(info.path)):
                continue
            if role == "evidence" or not is_markdown(info.path) or info.is_generated:
                continue
            if role == "queue":
                if typed and name_of(info.path) not in self.folded:
                    self.files[info.path] = [memory_of(info, form="queued")]
            elif not typed and self._lists_facts(info, role):
                lists[info.path] = info
            elif self._is_memory(info, role, typed):
                memory = memory_of(info, role if role not in ("", "archive", "topics") else "semantic")
                shelved = role == "archive" and memory.is_current
                self.files[info.path] = [memory._replace(status="archived") if shelved else memory]
                self._digests[info.path] = info.digest
        texts = self.vault.catalog.texts(lists) if text is None else [(path, text) for path in lists]
        for path, content in texts:
            self.files[path] = list(self._facts(lists[path], content))

    def _lists_facts(self, info: NoteInfo, role: str) -> bool:
        archived_topic = role == "archive" and "topic" in info.properties
        return role == "topics" or archived_topic or self.folders.lists_facts(info.path)

    def _is_memory(self, info: NoteInfo, role: str, typed: bool) -> bool:
        if role in ("", "archive"):
            return typed and not self.vault.conventions.is_template(info.path)
        if typed:
            return True
        name = link_key(info.path)
        return name not in _LISTINGS and not name.endswith(" moc") and info.properties.get("type") != "moc"

    def _facts(self, info: NoteInfo, text: str) -> Iterator[Memory]:
        role, undated = self.folders.role_of(info.path), modified_on(info)
        has_topic = role in ("topics", "archive")
        topic = str(info.properties.get("topic") or name_of(info.path)) if has_topic else ""
        if role == "topics":
            self.topics[info.path] = topic
        lines, is_proposals = text.split("\n"), info.path.lower() == self.folders.proposals
        unmarked: MemoryStatus = "archived" if role == "archive" else "active"
        for fact in read_facts(info.path, text, topic, undated, unmarked):
            if is_proposals:
                rule = {**fact.properties, "lesson_type": "user_rule"}
                status = "tentative" if fact.is_current else fact.status
                yield fact._replace(type="procedural", status=status, properties=rule)
            elif topic or not is_pointer(lines[fact.line - 1]):
                yield fact


def read_quietly(changes: Changeset, path: str) -> str:
    """A file's text, or nothing where it is missing or unreadable: lint names such files."""
    try:
        return (changes.read(path) or "") if path else ""
    except (VaultError, OSError):
        return ""


def _opening(path: str, text: str) -> str:
    from indexer.markdown import parse_note

    return parse_note(path, text).summary


def _seconds(day: datetime.date) -> float:
    return datetime.datetime.combine(day, datetime.time(12)).timestamp()

"""File one conversation in the vault. What is already archived stays, whatever has become of its source."""

import datetime
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import chain, takewhile
from pathlib import Path

from msgspec.structs import replace

from indexer.errors import UnreadableError
from indexer.files import digest_of, readable
from vault_kit.agents.archive.batches import Batches, Mark
from vault_kit.agents.archive.cursors import Cursors, Day, Seen
from vault_kit.agents.archive.digest import Digest
from vault_kit.agents.archive.transcript import (
    ArchiveEntry,
    Header,
    entries_of,
    is_continuation,
    json_lines,
    parts_of,
    read_entries,
    read_start,
    readable_top,
    readable_turns,
)
from vault_kit.agents.conversation import Conversation, Event
from vault_kit.agents.markup import as_property
from vault_kit.agents.privacy import Exclusions, cleaned
from vault_kit.agents.records import string
from vault_kit.changes import PLACEHOLDER
from vault_kit.devices import lane_folder
from vault_kit.memory import SHARED_FORMAT, Discretion, project_of
from vault_kit.settings import MemorySettings
from vault_kit.snapshot import Snapshot

REVIEW_MARK = "[vault-kit review]"  # how a prompt begins when vault-kit itself calls an agent
EXCLUDED, REVIEW = "excluded", "review by vault-kit"


class Filing:
    """`read` takes in the beginning, which tells what conversation this is. `write` does the rest."""

    def __init__(self, vault: Snapshot, agent: str, chat: Conversation, log: Path, batches: Batches) -> None:
        self._vault = vault
        self._agent = agent
        self._chat = chat
        self._log = log
        self._untitled = f"A conversation with {agent}"
        self._batches = batches
        self._logged: dict[str, int] = {}  # the length that each entry of a part has in the log
        self._first: list[Event] = []
        self._rest: Iterator[list[Event]] = iter(())
        self._heading: Header | None = None  # for new files
        self._placeholders = 0  # in what was added of a part, whose other secrets were counted before
        self.changed = False

    def read(self, fallback_time: float) -> None:
        self._rest = parts_of(self._chat, fallback_time)
        self._first = next(self._rest, [])

    def reason_to_skip(self, exclusions: Exclusions, verdicts: Mapping[str, str]) -> str:
        if not self._first:
            return "empty conversation"
        return reason_to_withhold(self._chat, _prompt_of(self._first), exclusions, verdicts)

    def write(self, cursors: Cursors, wanted: Callable[[str], bool], has_ended: bool) -> Seen:
        chat = self._chat
        opening = self._first[0]
        relatives = cursors.openings.setdefault(_hash(self._agent, opening.id, opening.text[:10_000]), {})
        elders = list(takewhile(lambda id: id != chat.id, relatives)) if chat.may_repeat else []
        archives = [path for id in elders for path in relatives[id]]
        copied = self._archived_in(archives) | self._originals() if chat.may_repeat else set()
        seen = Seen(readable(chat.id), parent=readable(chat.parent))
        digest: Digest | None = None
        for number, events in enumerate(chain([self._first], self._rest), 1):
            (entries, secrets), self._placeholders = entries_of(events), 0
            self._logged = {entry.id: len(event.text) for entry, event in zip(entries, events, strict=True)}
            if digest is None:
                if not (own := self._own(number, entries, copied, elders)):
                    continue
                start = own[0].id if number > 1 or len(own) < len(entries) else ""
                entries, digest = own, Digest(self._vault, replace(self._header(own), start=start))
            if self._write_part(digest, number, entries, seen, wanted):
                self.changed = True
                self._batches.changeset.redactions += min(secrets, self._placeholders)
            if self._batches.is_full:
                self._batches.flush()
        if digest is None:
            chat.skipped["copy of another conversation"] += 1
            return seen
        seen.title, seen.project = digest.header.title, digest.header.project
        relatives[seen.id] = [p for day in seen.days.values() for p in day.paths if p.endswith(".jsonl")]
        if not chat.parent:
            seen.digest = digest.write(self._batches, self._name, min(seen.days), has_ended)
            if seen.digest:
                self._batches.changeset.keep_as_private_as(seen.digest, self._log)
        return seen

    @property
    def _name(self) -> str:
        return _name(self._agent, self._chat.id)

    def _header(self, entries: list[ArchiveEntry]) -> Header:
        chat = self._chat
        prompt, title = _prompt_of(entries), cleaned(chat.title)
        is_withheld = Discretion(self._vault.config.get(MemorySettings)).withholds(
            "user", f"{title}\n{prompt}"
        )
        title = as_property("" if is_withheld else title or prompt) or self._untitled
        project = as_property(cleaned(project_name(chat.project)))
        ids = (as_property(cleaned(id), 200) for id in (chat.id, chat.parent))
        return Header(SHARED_FORMAT, self._agent, next(ids), title, project, cleaned(chat.project), next(ids))

    def _own(
        self, number: int, entries: list[ArchiveEntry], copied: set[int], elders: list[str]
    ) -> list[ArchiveEntry]:
        """The entries after a fork's copy. Its archive remembers where that ends, when the cache does not.

        `elders` are the conversations that begin as this one does, and were archived first.
        """
        days = sorted({entry.day for entry in entries}) if self._chat.may_repeat else []
        starts = {read_start(self._batches.read(f"{self._stem(day, number)}.jsonl") or "") for day in days}
        known = (n for n, entry in enumerate(entries) if entry.id in starts)
        new = (
            n
            for n, entry in enumerate(entries)
            if hash((entry.id, entry.text)) not in copied and not self._is_marked(entry, elders)
        )
        return entries[next(chain(known, new), len(entries)) :]

    def _originals(self) -> set[int]:
        copied: set[int] = set()
        with suppress(OSError, UnreadableError):  # the fork then keeps its copy
            for part in (part for chat in self._chat.originals() for part in parts_of(chat, 1e9)):
                copied.update(hash((entry.id, entry.text)) for entry in entries_of(part)[0])
        return copied

    def _archived_in(self, paths: list[str]) -> set[int]:
        entries = (entry for path in paths for entry in read_entries(path, self._batches.read(path) or ""))
        return {hash((entry.id, entry.text)) for entry in entries}

    def _is_marked(self, entry: ArchiveEntry, elders: list[str]) -> bool:
        """Also when it has been scrubbed from that archive, to which a fork must not bring it back."""
        marks = (self._batches.marks.get(_name(self._agent, id), entry.id) for id in elders)
        return any(mark and mark.length == len(entry.text) and mark.begins(entry.text) for mark in marks)

    def _write_part(
        self,
        digest: Digest,
        number: int,
        entries: list[ArchiveEntry],
        seen: Seen,
        wanted: Callable[[str], bool],
    ) -> bool:
        stored = self._stored(number, {entry.day for entry in entries})
        # In another time zone an entry might fall on another day, so it keeps the time that it has.
        times = {entry.id: entry.time for day in stored.values() for entry in day}
        by_day: dict[str, list[ArchiveEntry]] = {}
        for entry in entries:
            entry.time = times.get(entry.id, entry.time)
            by_day.setdefault(entry.day, []).append(entry)
        changed = False
        for day, fresh in by_day.items():
            counts = seen.days.setdefault(day, Day())
            roles = [entry.role for entry in fresh if not is_continuation(entry.id)]
            counts.user += roles.count("user")
            counts.assistant += roles.count("assistant")
            stem = self._stem(day, number)
            if self._heading is None and (wanted(day) or day in stored or self._name in self._batches.marks):
                self._heading = self._as_titled(digest.header, f"{stem}.md")
            if self._heading and (wanted(day) or day in stored):
                changed |= self._write_day(stem, self._heading, day, stored.get(day, []), fresh)
                paths = list(filter(self._batches.changeset.exists, [f"{stem}.md", f"{stem}.jsonl"]))
                counts.paths += paths
                counts.deleted_from = self._name if len(paths) < 2 else counts.deleted_from
                if f"{stem}.md" in paths:
                    digest.add(f"{stem}.md", fresh)
        return changed

    def _as_titled(self, header: Header, first: str) -> Header:
        """A title repeats a prompt, so later files take it from the first, where it may be scrubbed."""
        changeset = self._batches.changeset
        if self._name not in self._batches.marks and not changeset.exists(first):
            return header
        return replace(header, title=string(changeset.properties(first).get("subject")) or self._untitled)

    def _write_day(
        self, stem: str, header: Header, day: str, stored: list[ArchiveEntry], fresh: list[ArchiveEntry]
    ) -> bool:
        """Only adds, and only what was never added, so whatever the person did to the files stays."""
        batches, held = self._batches, {entry.id for entry in stored}
        olds = [batches.marks.get(self._name, entry.id) for entry in fresh]
        # Where the ledger knows nothing of the day, all up to the last stored entry has been there.
        done = 0 if any(olds) else max((n for n, entry in enumerate(fresh, 1) if entry.id in held), default=0)
        marks, added = {}, []
        for place, (entry, old) in enumerate(zip(fresh, olds, strict=True)):
            if old and old.logged == self._logged.get(entry.id, 0):
                continue
            marks[entry.id] = Mark.of(entry, self._logged.get(entry.id, 0))
            if old:
                added += _news_in(entry, old)
            elif place >= done and entry.id not in held:
                added.append(entry)
        if marks:
            batches.marks.add(batches.changeset, self._name, marks, fresh[-1].time)
        if not added:
            return False
        self._placeholders += sum(entry.text.count(PLACEHOLDER) for entry in added)
        readable_path, full_path = f"{stem}.md", f"{stem}.jsonl"
        turns = readable_turns(added, stored, batches.read(readable_path) or "")
        batches.extend(readable_path, readable_top(header, day).encode(), turns.encode())
        batches.extend(full_path, json_lines([header]), json_lines(added))
        for path in (readable_path, full_path):
            batches.changeset.keep_as_private_as(path, self._log)
        return True

    def _stored(self, number: int, days: set[str]) -> dict[str, list[ArchiveEntry]]:
        near = {
            str(datetime.date.fromisoformat(day) + datetime.timedelta(n)) for day in days for n in (-1, 0, 1)
        }
        texts = {day: (path := f"{self._stem(day, number)}.jsonl", self._batches.read(path)) for day in near}
        return {day: list(read_entries(path, text)) for day, (path, text) in texts.items() if text}

    def _stem(self, day: str, number: int) -> str:
        folder = lane_folder(self._vault.config, self._agent, "conversations")
        return f"{folder}/{day}/{day} {self._name}" + (f" part {number}" if number > 1 else "")


def reason_to_withhold(
    chat: Conversation, prompt: str, exclusions: Exclusions, verdicts: Mapping[str, str]
) -> str:
    """Empty when it may be archived. `verdicts` are those on other conversations, by id.

    Subagents, forks and continuations repeat what was said, so they share the fate of their source.
    """
    if REVIEW_MARK in prompt[:200]:
        return REVIEW
    names = (chat.id, chat.parent, chat.origin, chat.title, as_property(prompt))
    if exclusions.has_project(chat.project) or exclusions.has_conversation(*names):
        return EXCLUDED
    return verdicts.get(chat.parent) or verdicts.get(chat.origin, "")


def project_name(directory: str) -> str:
    """Also for a folder that is gone or was on another system. A home folder is no project."""
    name = cleaned(directory).replace("\\", "/").rstrip("/").rpartition("/")[2]
    if name in ("", "~"):
        return ""
    found = project_of(directory) if os.path.isdir(directory) else name
    return name if found == Path.home().name else found


def _prompt_of(events: list[Event] | list[ArchiveEntry]) -> str:
    return next((event.text for event in events if event.role in ("user", "task")), "")


def _news_in(entry: ArchiveEntry, old: Mark) -> list[ArchiveEntry]:
    """Of a message that has grown, the rest. One that now says something else joins what it said."""
    if not old.begins(entry.text):
        return [replace(entry, id=f"{entry.id}~{_hash(entry.text)[:8]}")]
    rest = entry.text[old.length :]
    return [replace(entry, id=f"{entry.id}…{old.length}", text=rest)] if rest.strip() else []


def _name(agent: str, id: str) -> str:
    """Ids are long, and those made at about one time begin alike."""
    return f"{agent} {_hash(id)[:10]}"


def _hash(*texts: str) -> str:
    return digest_of("\n".join(texts).encode(errors="replace"))

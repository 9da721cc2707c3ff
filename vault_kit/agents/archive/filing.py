"""File one conversation in the vault. What is already archived stays, whatever has become of its source."""

import datetime
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from indexer.errors import UnreadableError
from indexer.text import digest_of, readable
from vault_kit.agents import lanes
from vault_kit.agents.archive.batches import Batches
from vault_kit.agents.archive.cursors import Cursors, Day, Seen
from vault_kit.agents.archive.digest import Digest
from vault_kit.agents.archive.parts import entries_of, is_continuation, parts_of
from vault_kit.agents.archive.transcript import (
    Entry,
    Header,
    full_text,
    read_entries,
    read_start,
    readable_text,
)
from vault_kit.agents.conversation import Conversation, Event
from vault_kit.agents.markup import as_property
from vault_kit.agents.privacy import Exclusions, cleaned
from vault_kit.memory.projects import project_of
from vault_kit.memory.versions import FORMAT
from vault_kit.vault import Vault

REVIEW_MARK = "[vault-kit review]"  # how a prompt begins when vault-kit itself calls an agent
EXCLUDED, REVIEW = "excluded", "review by vault-kit"


class Filing:
    """`read` takes in the beginning, which tells what conversation this is. `write` does the rest."""

    def __init__(self, vault: Vault, agent: str, chat: Conversation, batches: Batches) -> None:
        self._vault = vault
        self._agent = agent
        self._chat = chat
        self._batches = batches
        self._first: list[Event] = []
        self._rest: Iterator[list[Event]] = iter(())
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
        copied = self._copied_from(relatives) | self._originals() if chat.may_repeat else set()
        seen = Seen(readable(chat.id), parent=readable(chat.parent))
        digest: Digest | None = None
        for number, events in enumerate(chain([self._first], self._rest), 1):
            entries, secrets = entries_of(events)
            if digest is None:
                if not (own := self._own(number, entries, copied)):
                    continue
                start = own[0].id if number > 1 or len(own) < len(entries) else ""
                entries, digest = own, Digest(self._vault, replace(self._header(own), start=start))
            if self._write_part(digest, number, entries, seen, wanted):
                self.changed = True
                self._batches.changeset.redactions += secrets
            if self._batches.is_full:
                self._batches.flush()
        if digest is None:
            chat.skipped["copy of another conversation"] += 1
            return seen
        seen.title, seen.project = digest.header.title, digest.header.project
        relatives[seen.id] = [p for day in seen.days.values() for p in day.paths if p.endswith(".jsonl")]
        if not chat.parent:
            seen.digest = digest.write(self._batches.changeset, self._name, min(seen.days), has_ended)
        return seen

    @property
    def _name(self) -> str:
        """Ids are long, and those made at about one time begin alike."""
        return f"{self._agent} {_hash(self._chat.id)[:10]}"

    def _header(self, entries: list[Entry]) -> Header:
        chat = self._chat
        title = (
            as_property(cleaned(chat.title) or _prompt_of(entries)) or f"A conversation with {self._agent}"
        )
        project = as_property(cleaned(project_name(chat.project)))
        ids = (as_property(cleaned(id), 200) for id in (chat.id, chat.parent))
        return Header(FORMAT, self._agent, next(ids), title, project, cleaned(chat.project), next(ids))

    def _own(self, number: int, entries: list[Entry], copied: set[int]) -> list[Entry]:
        """The entries after a fork's copy. Its archive remembers where that ends, when the cache does not."""
        days = sorted({entry.day for entry in entries}) if self._chat.may_repeat else []
        starts = {read_start(self._batches.read(f"{self._stem(day, number)}.jsonl") or "") for day in days}
        known = (n for n, entry in enumerate(entries) if entry.id in starts)
        new = (n for n, entry in enumerate(entries) if hash((entry.id, entry.text)) not in copied)
        return entries[next(chain(known, new), len(entries)) :]

    def _originals(self) -> set[int]:
        copied: set[int] = set()
        with suppress(OSError, UnreadableError):  # the fork then keeps its copy
            for part in (part for chat in self._chat.originals() for part in parts_of(chat, 1e9)):
                copied.update(hash((entry.id, entry.text)) for entry in entries_of(part)[0])
        return copied

    def _copied_from(self, relatives: dict[str, list[str]]) -> set[int]:
        """What was archived first, of the conversations that begin as this one does."""
        copied = set()
        for id, paths in relatives.items():
            if id == self._chat.id:
                break
            for path in paths:
                copied |= {hash((e.id, e.text)) for e in read_entries(path, self._batches.read(path) or "")}
        return copied

    def _write_part(
        self, digest: Digest, number: int, entries: list[Entry], seen: Seen, wanted: Callable[[str], bool]
    ) -> bool:
        stored = self._stored(number, {entry.day for entry in entries})
        # In another time zone an entry might fall on another day, so it keeps the time that it has.
        times = {entry.id: entry.time for day in stored.values() for entry in day}
        by_day: dict[str, list[Entry]] = {}
        for entry in entries:
            entry.time = times.get(entry.id, entry.time)
            by_day.setdefault(entry.day, []).append(entry)
        changed = False
        for day, fresh in by_day.items():
            counts = seen.days.setdefault(day, Day())
            roles = [entry.role for entry in fresh if not is_continuation(entry.id)]
            counts.user += roles.count("user")
            counts.assistant += roles.count("assistant")
            if wanted(day) or day in stored:
                stem, merged = self._stem(day, number), _merged(stored.get(day, []), fresh)
                changed |= self._write_day(stem, digest.header, day, merged)
                counts.paths += [f"{stem}.md", f"{stem}.jsonl"]
                digest.add(f"{stem}.md", fresh)
        return changed

    def _write_day(self, stem: str, header: Header, day: str, entries: list[Entry]) -> bool:
        """Most days of a conversation that has grown are as they were, and need not be rendered again."""
        batches, full = self._batches, full_text(header, entries)
        if batches.changeset.exists(f"{stem}.md") and batches.changeset.read_bytes(f"{stem}.jsonl") == full:
            return False
        batches.mirror_clean(f"{stem}.md", readable_text(header, day, entries).encode())
        batches.mirror_clean(f"{stem}.jsonl", full)
        return True

    def _stored(self, number: int, days: set[str]) -> dict[str, list[Entry]]:
        near = {
            str(datetime.date.fromisoformat(day) + datetime.timedelta(n)) for day in days for n in (-1, 0, 1)
        }
        texts = {day: (path := f"{self._stem(day, number)}.jsonl", self._batches.read(path)) for day in near}
        return {day: list(read_entries(path, text)) for day, (path, text) in texts.items() if text}

    def _stem(self, day: str, number: int) -> str:
        folder = lanes.lane(self._vault.config, self._agent, "conversations")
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


def _prompt_of(events: list[Event] | list[Entry]) -> str:
    return next((event.text for event in events if event.role in ("user", "task")), "")


def _merged(stored: list[Entry], fresh: list[Entry]) -> list[Entry]:
    """A message that has grown replaces its beginning. One that now says something else joins it."""
    merged = {entry.id: entry for entry in stored}
    for entry in fresh:
        old = merged.get(entry.id)
        if old and old.role not in ("tool", "result") and not entry.text.startswith(old.text):
            entry = replace(entry, id=f"{entry.id}~{_hash(entry.text)[:8]}")
        merged[entry.id] = entry
    return list(merged.values())


def _hash(*texts: str) -> str:
    return digest_of("\n".join(texts).encode(errors="replace"))

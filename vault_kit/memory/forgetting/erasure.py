"""`forget`: take a statement out of the memories, and out of every page and journal that repeats it."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from indexer.edit import Edit, RemoveProperty, SetProperty, apply_edits
from indexer.errors import VaultError
from indexer.language import split_sentences
from indexer.markdown import split_note
from indexer.paths import is_inside, is_markdown, link_key, name_of
from vault_kit.changes import Changeset, Ledger, one_line, unescape
from vault_kit.memory.captures import journal
from vault_kit.memory.forgetting.traces import Forgotten, Trace, Traces
from vault_kit.memory.records import pages
from vault_kit.memory.records.facts import extent
from vault_kit.memory.records.model import Memory
from vault_kit.memory.records.projects import Scope
from vault_kit.memory.records.store import Store, read_quietly
from vault_kit.memory.wording.evidence import TURN_HEADING
from vault_kit.settings import require_publisher

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot

GAP = "(forgotten)"  # what stands where a sentence was cut
_SAID = ("text", "title", "subject", "summary", "quote", "reason")  # fields that hold someone's words
_LISTED = ("sources", "supersedes", "superseded_by", "related", "keywords", "strong_keywords", "aliases")


class Occurrence(NamedTuple):
    path: str
    line: int
    text: str
    id: str = ""  # of a memory
    project: str = ""


class Forgetting:
    """Plans it in `changes`. `target` is an id or, unless `by_id`, words that must all stand in a line."""

    def __init__(
        self, vault: "Snapshot", changes: Changeset, target: str, scope: Scope, *, by_id: bool = False
    ) -> None:
        require_publisher("memory forget")
        self._vault, self._changes, self._scope = vault, changes, scope
        self._store, self._forgotten = Store.of(vault, changes), Forgotten(vault, changes)
        found = self._matching(target.strip(), by_id)
        self.memories = [Occurrence(m.path, m.line, m.text, m.id, m.project) for m in found]
        self.lines: list[Occurrence] = []  # of other files
        self.evidence: list[Occurrence] = []
        self.remaining: list[str] = []  # files that still say it
        self._found, self._notes = found, {m.path for m in found if m.form == "note"}
        self._names = [name_of(path) for path in self._notes]

    def plan(self, *, evidence: bool = False) -> None:
        vault, store, changes = self._vault, self._store, self._changes
        holding = [
            path
            for path, text in (*vault.catalog.texts(), *self._generated())
            if path not in self._notes and self.says_it(text)
        ]
        for path in dict.fromkeys(holding):
            is_archive = is_inside(path, vault.config.paths.sources)
            if vault.config.zone(path) != "evidence" and is_markdown(path) and self._repeats_memory(path):
                self._cut_note(path, self.lines)
            elif is_archive and evidence and is_markdown(path):
                self._cut_note(path, self.evidence)
            elif any(map(self.says_it, read_quietly(changes, path).split("\n"))) and not vault.is_hidden(
                path
            ):
                self.remaining.append(path)
        for memory in self._found:
            if memory.form == "queued":  # it is evidence, so it is only marked as taken in
                folded = Ledger(vault.root, vault.config, "folded")
                folded.add(changes, {"queued": name_of(memory.path), "action": "forgotten"})
            elif memory.form == "note":
                changes.trash(memory.path)
            if memory.form != "fact":
                store.files.pop(memory.path, None)
        for folder in (vault.config.paths.sources, vault.config.paths.state) if evidence else ():
            for path in changes.files(folder) if folder else ():
                if path.endswith(".jsonl"):
                    self._cut_records(path)
        if self.memories or self.lines or self.evidence or self.remaining:
            self._forgotten.add(changes, self._traces.traces, vault.today)
        if self.memories:
            pages.write_pages(store)

    def says_it(self, text: str) -> bool:
        """A note's name repeats its words, so a link to a forgotten one says it too."""
        return self._traces.covers(text) or any(
            f"{name}{end}" in text for name in self._names for end in ("]]", "|", "#", ".md")
        )

    def _matching(self, target: str, by_id: bool) -> list[Memory]:
        known = [memory for memories in self._store.files.values() for memory in memories]
        found = [m for m in known if target in (m.id, m.path if m.form == "note" else None)]
        # The same words in two projects have one id.
        found = [memory for memory in found if self._scope.sees(memory.project)] or found
        traces = [
            trace._replace(day=None) for trace in self._forgotten.traces if trace.memory == target != ""
        ]
        if not found and by_id:
            raise VaultError(f"there is no memory with the id '{target}'. `recall` gives each one's id.")
        self._is_by_id = bool(found or traces)
        if not self._is_by_id:
            traces = [Trace.of_words(target)]
            if not traces[0].words:
                raise VaultError('say what to forget: an id, or words as in: vk memory forget "old address"')
            found = [m for m in known if any(map(Traces(traces).covers, (m.text, m.get("quote"))))]
        said = (Trace.of_phrase(words, m.id) for m in found for words in (m.text, m.get("quote")))
        self._traces = Traces([*traces, *said])
        # An id names one memory. Another that happens to hold its words is left alone.
        self._spared = [m for m in known if self._is_by_id and m not in found and self._traces.covers(m.text)]
        return found

    def _generated(self) -> Iterator[tuple[str, str]]:
        for path in self._vault.catalog.generated():
            yield path, read_quietly(self._changes, path)

    def _repeats_memory(self, path: str) -> bool:
        """Whether memory writes the file, or the file was made from a memory that goes."""
        vault, config, paths = self._vault, self._vault.config, self._vault.config.paths
        folders = (paths.topics, paths.archive, paths.digests, paths.summaries, paths.journal_copies)
        files = (paths.router, paths.session_state, paths.seed, paths.inbox, paths.actions)
        if path in self._store.files or path in files or path in vault.catalog.generated():
            return True
        if journal.is_journal(config, path) or any(is_inside(path, folder) for folder in folders if folder):
            return True
        text, names = read_quietly(self._changes, path).lower(), {link_key(m.path) for m in self._found}
        is_cited = any(f"{name}{end}" in text for name in names for end in ("]]", "|", "#"))
        return config.zone(path) == "machine" and (is_cited or is_inside(path, paths.memory))

    def _cut_note(self, path: str, into: list[Occurrence]) -> None:
        text = read_quietly(self._changes, path)
        start = len(text) - len(split_note(text).body)
        rows, first = text[start:].split("\n"), text.count("\n", 0, start) + 1
        facts = {m.line for m in self._found if m.path == path and m.form == "fact"}
        kept, end = list[str](), 0
        for index, row in enumerate(rows):
            if index < end:
                continue
            if not (index + first in facts or self._is_cut(path, index + first, row)):
                kept.append(row)
                continue
            if index + first not in facts and path not in self._vault.catalog.generated():
                into.append(Occurrence(path, index + first, one_line(unescape(row), 200)))
            if index + first in facts or row.startswith(("- ", "* ", "|", "Source: ")):
                end = extent(rows, index + 1)
            else:
                kept.append(self._without(row))
        edits = list(self._property_edits(path))
        if edits and not any(mention.path == path for mention in into):
            into.append(Occurrence(path, 1, "(its properties)"))
        if (cut := apply_edits(text[:start] + "\n".join(kept), edits)) != text:
            (self._changes.cut if into is self.evidence else self._changes.rewrite)(path, cut)
            if path in self._store.files:
                self._store.reload(path)

    def _is_cut(self, path: str, number: int, row: str) -> bool:
        """The frame of a file stays: the marks of a generated block, and the headings of turns."""
        if (
            not self.says_it(row)
            or row.startswith("<!-- vault-kit:")
            or re.fullmatch(f"## {TURN_HEADING}", row)
        ):
            return False
        if self._is_by_id and not self._scope.sees(journal.unlabelled(row.removeprefix("- "))[1]):
            return not self._spared
        return not any(m.path == path and (m.form == "note" or m.line == number) for m in self._spared)

    def _property_edits(self, path: str) -> Iterator[Edit]:
        given = {} if any(m.path == path for m in self._spared) else self._changes.properties(path)
        for key, value in given.items():
            if key in _SAID + _LISTED and isinstance(value, str) and self.says_it(value):
                yield SetProperty(key, self._without(value)) if key in _SAID else RemoveProperty(key)
            elif key in _LISTED and isinstance(value, list) and any(self.says_it(str(v)) for v in value):
                yield SetProperty(key, [item for item in value if not self.says_it(str(item))])

    def _without(self, line: str) -> str:
        """Only the sentences that say it go, unless it is spread over several."""
        for sentence in filter(self.says_it, split_sentences(line, any_case=True)):
            line = line.replace(sentence, GAP)
        return GAP if self.says_it(line) else line

    def _cut_records(self, path: str) -> None:
        """An archive's entries lose the words. A ledger also loses what it knows of the memories."""
        text, ids = read_quietly(self._changes, path), {memory.id for memory in self._found}
        ids |= {trace.memory for trace in self._traces.traces if trace.memory}
        rows, is_own = [], "/forgotten/" in path
        for number, row in enumerate(text.split("\n"), 1):
            with suppress(ValueError, AttributeError):
                record = json.loads(row)
                is_claim = "digest" in record and self.says_it(str(record.get("path")))
                if not is_own and (is_claim or str(record.get("memory")) in ids):
                    continue
                if cut := {
                    key: self._scrubbed(value) for key, value in record.items() if self._is_said(key, value)
                }:
                    row = json.dumps(record | cut, ensure_ascii=False, separators=(",", ":"))
                    if not any(mention.path == f"{path[:-6]}.md" for mention in self.evidence):
                        self.evidence.append(Occurrence(path, number, "(a record)"))
            rows.append(row)
        if (kept := "\n".join(rows)) != text:
            self._changes.cut(path, kept)

    def _is_said(self, key: str, value: object) -> bool:
        return key in _SAID and isinstance(value, str) and self._scrubbed(value) != value

    def _scrubbed(self, text: str) -> str:
        if not self.says_it(text):
            return text
        return "\n".join(self._without(line) if self.says_it(line) else line for line in text.split("\n"))

"""`recall`: memories by relevance, stage and a forgetting curve, with the evidence behind them."""

import datetime
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from indexer.language import MONTHS, fold, parse_date, split_words
from indexer.markdown import is_address, said_lines
from indexer.paths import folder_of, name_of
from vault_kit.changes import inline, one_line, unescape
from vault_kit.memory.captures import journal
from vault_kit.memory.forgetting.outdated import Outdated
from vault_kit.memory.forgetting.traces import Forgotten
from vault_kit.memory.records import places
from vault_kit.memory.records.model import Memory
from vault_kit.memory.records.projects import Scope, is_general
from vault_kit.memory.records.retention import MemoryUse
from vault_kit.memory.records.store import Store
from vault_kit.memory.retrieval import shortlist
from vault_kit.memory.wording.evidence import withheld_lines, without_markup
from vault_kit.memory.wording.keywords import is_named, keywords_of, phrase_pattern
from vault_kit.search import passages
from vault_kit.settings import Config, MemorySettings

if TYPE_CHECKING:
    from vault_kit.search import PassageHit
    from vault_kit.snapshot import Snapshot

POOL = 40  # memory notes that the index offers for scoring
RECORDS = 30  # passages of journals and conversations, likewise
PREVIEW = 200  # characters
_STAGE = {1: 0.85, 2: 0.9, 3: 0.95, 4: 1.0}
_STATUS = {"archived": 0.75, "superseded": 0.4, "tentative": 0.9}
_RECORD = 0.6  # a raw line against a memory of the same words
_BEFORE, _AFTER = 0.4, 0.2  # what the lines around it add
_DATE = 3.0  # what a date adds when the query names its month
_ROUNDS = 4  # times that the index is asked again, when other projects have filled its answer
_K1, _B, _LENGTH = 1.0, 0.3, 25  # BM25 for texts of a sentence or two


class Recalled(NamedTuple):
    id: str  # "" for a line of a journal or a conversation, which is no memory
    path: str
    line: int
    title: str
    text: str
    type: str  # "evidence" for such a line
    stage: str
    status: str  # as it is shown, so it may be a person's own word
    score: float
    source: str
    evidence: str  # the line of the source that is most like the memory
    matched: list[str]  # its strong keywords that the query holds
    terms: int  # how many of the query's terms it holds
    project: str = ""  # "" for what is general
    date: datetime.date | None = None  # when it was said
    disputes: Sequence[str] = ()  # the ids of results that it may disagree with
    later: Sequence[Any] = ()  # those of them that are newer, which `with_later` puts above it

    @property
    def preview(self) -> str:
        """The evidence, unless that only says the same again."""
        return "" if self.evidence == self.text else self.evidence

    @property
    def labels(self) -> list[str]:
        """What a reader needs to weigh it: whose it is, how old, and whether it still holds."""
        status = "disputed" if self.disputes else "" if self.status == "active" else self.status
        return list(filter(None, [self.project, str(self.date or ""), status]))


class _Query:
    def __init__(self, vault: "Snapshot", text: str) -> None:
        self.text, self._vault = text, vault
        self.notes = vault.catalog.note_paths()
        self._terms = vault.text_index.analyzer.terms
        self.weights = vault.text_index.term_weights(text)
        said = {word.lower() for word in split_words(text) if word not in ("may", "march")}
        self._months = {number for number, name in enumerate(MONTHS, 1) if name.lower() in said}
        self._years = set(filter(re.compile(r"(?:19|20)\d\d").fullmatch, said))

    def passages(
        self, paths: list[str], limit: int, per_note: int, unseen: Callable[[set[str]], set[str]]
    ) -> "list[PassageHit]":
        """`unseen` gives those of some files that belong to other projects."""
        within, found = set(paths), list["PassageHit"]()
        for _ in range(_ROUNDS if paths else 0):
            best = passages(
                self._vault,
                self.text,
                limit=limit,
                per_note=per_note,
                mode="keyword",
                within=within.__contains__,
            )
            within -= unseen({passage.path for passage in best})
            found = [passage for passage in best if passage.path in within]
            if len(best) < limit or len(found) > limit // 4:
                break
        return found

    def score(self, text: str) -> float:
        terms = self._terms(text)
        counts = Counter(term for term in terms if term in self.weights)
        damping = _K1 * (1 - _B + _B * len(terms) / _LENGTH)
        return sum(self.weights[term] * n * (_K1 + 1) / (n + damping) for term, n in counts.items())

    def date_score(self, day: datetime.date | None) -> float:
        """For a query such as "the outage in March 2026"."""
        if day is None or day.month not in self._months:
            return 0
        return _DATE if not self._years or str(day.year) in self._years else 0

    def held_by(self, text: str) -> int:
        return len(self.weights.keys() & self._terms(text))


def triggers(vault: "Snapshot", text: str) -> list[str]:
    """The words in the text that ask for a look-up."""
    folded = fold(text)
    words = (fold(word) for word in vault.config.get(MemorySettings).triggers if word.strip())
    return [word for word in words if word.split()[0] in folded and re.search(_trigger(word), folded)]


class Lookup:
    """One query against the memories and records that a scope sees.

    `unindexed` are files that have changed since the cache saw them.
    """

    def __init__(self, vault: "Snapshot", text: str, scope: Scope, unindexed: Sequence[str] = ()) -> None:
        text = text[:4000]
        for word in triggers(vault, text):  # they are never evidence of a match
            text = re.sub(_trigger(word), " ", text, flags=re.IGNORECASE)
        self.store, self.query = Store(vault, only=()), _Query(vault, text)
        self._vault, self._scope, self._unindexed = vault, scope, unindexed
        self._is_empty = not self.query.weights or _only_stop_words(vault, text)

    def memories(self) -> list[tuple[float, Memory]]:
        """Notes and facts on one scale, best first. The index chooses the files, and each is scored alone."""
        if self._is_empty:
            return []
        store, query = self.store, self.query
        candidates = store.folders.candidates(self._vault.catalog, query.notes)
        best = {
            found.path: found.text for found in query.passages(candidates, POOL, 1, self._unseen_memories)
        }
        store.read_unindexed(self._unindexed)
        scored = []
        for memory in store.all():
            if memory.form == "fact":
                relevance = query.score(head_of(memory))
            else:
                body = _without_links(best.get(memory.path, ""))
                relevance = max(query.score(head_of(memory)), 0.8 * query.score(body))
            if relevance and self._sight.has(memory):
                scored.append(((relevance + query.date_score(memory.created)) * self._weight(memory), memory))
        return sorted(scored, key=lambda pair: (-pair[0], pair[1].path, pair[1].line))

    def results(self, scored: list[tuple[float, Memory]]) -> list[Recalled]:
        """Each with those that it may disagree with, together and the newest first."""
        rivals = self._rivals if scored else {}
        found: dict[tuple[str, int], Recalled] = {}
        for score, memory in scored:
            for one in shortlist.with_rivals(memory, rivals):
                if (one.path, one.line) not in found and self._sight.has(one):
                    ids = [
                        other.id for other in rivals.get((one.path, one.line), ()) if self._sight.has(other)
                    ]
                    found[one.path, one.line] = _recalled(self.store, self.query, one, score, ids)
        return list(found.values())

    def records(self) -> Iterator[Recalled]:
        """What was said but never distilled. A line that a superseded memory came from is marked so."""
        if self._is_empty:
            return
        vault, query, seen = self._vault, self.query, set[str]()
        found = query.passages(_record_paths(vault.config, query.notes), RECORDS, 6, self._unseen_records)
        paths, forgotten = {passage.path for passage in found}, Forgotten(vault)
        notes = {note.path: note for note in vault.catalog.notes(paths, links=False)}
        hidden = {path: withheld_lines(note.text, self.store.settings) for path, note in notes.items()}
        said = {path: said_lines(note) for path, note in notes.items()}
        owners, outdated = self._owners(paths), Outdated(self.store)
        for passage in found:
            lines = said[passage.path][passage.line - 1 : passage.end]
            rows = [(number, _bare(row)) for number, row in enumerate(lines, passage.line)]
            rows = [(number, row) for number, row in rows if row and not row.startswith("#")]
            rows = [(number, row) for number, row in rows if number not in hidden.get(passage.path, ())]
            padded = [0, *(query.score(row) for _, row in rows), 0]
            day = journal.day_of(passage.path) or parse_date(name_of(folder_of(passage.path)))
            owner, day = owners[passage.path][0], day or owners[passage.path][1]
            for index, (number, row) in enumerate(rows):
                own, project = padded[index + 1], owner or journal.unlabelled(row)[1]
                if not own or row in seen or not self._sight.sees(row, project) or forgotten.covers(row, day):
                    continue
                seen.add(row)
                # An answer follows its question, and often repeats none of its words.
                around = _BEFORE * padded[index] + _AFTER * padded[index + 2]
                status = "superseded" if outdated.holds(row) else "active"
                score = (
                    _RECORD * _STATUS.get(status, 1) * (own + around + query.date_score(day)) / (1 + _BEFORE)
                )
                place = ("", passage.path, number, name_of(passage.path), one_line(row, 600))
                yield Recalled(*place, "evidence", "", status, round(score, 4), "", "", [], 0, project, day)

    @cached_property
    def _rivals(self) -> shortlist.Rivals:
        return shortlist.disputes(self.store, self._unindexed)

    @cached_property
    def _sight(self) -> shortlist.Sight:
        return shortlist.Sight(self._vault, self._scope, shortlist.projects_in(self.store, self.query.notes))

    def _unseen_memories(self, paths: set[str]) -> set[str]:
        files = self.store.files
        self.store.read(paths - files.keys())
        return {path for path in paths if not any(self._scope.sees(m.project) for m in files.get(path, ()))}

    def _unseen_records(self, paths: set[str]) -> set[str]:
        owners = {} if self._scope.is_open else self._owners(paths)
        return {path for path, (project, _) in owners.items() if not self._scope.sees(project)}

    def _owners(self, paths: set[str]) -> dict[str, tuple[str, datetime.date | None]]:
        given = {path: info.properties for path, info in self._vault.catalog.infos(paths).items()}
        return {
            path: (str(p.get("project") or ""), parse_date(p.get("created"))) for path, p in given.items()
        }

    def _weight(self, memory: Memory) -> float:
        standing, scope = self.store.standing(memory), self._scope
        is_elsewhere = scope.project and not (is_general(memory.project) or scope.owns(memory.project))
        status = "active" if self.store.is_revived(memory) else memory.status_word
        fading = 0.8 + 0.2 * standing.strength
        return _STAGE[standing.stage] * fading * _STATUS.get(status, 1) * (0.7 if is_elsewhere else 1)


def recall(
    vault: "Snapshot", query: str, *, limit: int = 5, project: str | Scope = "", unindexed: Sequence[str] = ()
) -> list[Recalled]:
    """The best memories and, where they match better, lines of journals and archived conversations."""
    lookup = Lookup(vault, query, Scope.of(project), unindexed)
    found = []
    for score, memory in lookup.memories()[:limit]:
        group = lookup.results([(score, memory)])
        own = [(result.path, result.line) for result in group].index((memory.path, memory.line))
        found.append(group[own]._replace(later=group[:own]))
    shown = {one_line(words) for result in found for words in (result.text, result.evidence)}
    found += [line for line in lookup.records() if not any(s and s.rstrip("…") in line.text for s in shown)]
    return sorted(found, key=lambda result: -result.score)[:limit]


def with_later(results: Iterable[Recalled]) -> list[Recalled]:
    """The results as they are shown: each below what may have reversed it, which takes no match's place."""
    shown: dict[tuple[str, int], Recalled] = {}
    for result in (one for match in results for one in (*match.later, match)):
        shown.setdefault((result.path, result.line), result._replace(later=()))
    return list(shown.values())


def newest_first(results: Iterable[Recalled]) -> list[Recalled]:
    return sorted(results, key=lambda result: result.date or datetime.date.min, reverse=True)


def head_of(memory: Memory) -> str:
    """The words by which a memory is found."""
    if memory.form == "fact":
        return f"{memory.text} {memory.get('topic')}"
    title = "" if memory.title in memory.text else memory.title
    return " ".join([title, memory.text, memory.project, *memory.listed("keywords"), *memory.tags])


def uses_in(results: Iterable[Recalled]) -> list[MemoryUse]:
    return [
        MemoryUse(r.id, r.matched, r.terms <= 1, r.path)
        for r in results
        if r.matched and r.status != "superseded"
    ]


def recalled_lines(results: Sequence[Recalled]) -> list[str]:
    """The results as Markdown, for a person or an agent."""
    shown = []
    for result in results:
        about = ", ".join([*map(inline, result.labels), f"id {result.id}" if result.id else result.type])
        shown.append(f"- {inline(result.text, 400)} ({about}; {places.source_link(result.path)})")
        if result.source:
            preview = f": {inline(result.preview)}" if result.preview else ""
            shown.append(f"  - from {places.source_link(result.source)}{preview}")
    return shown


def _trigger(word: str) -> str:
    return phrase_pattern(fold(word), "(?:s|ed|ly|ing)?")


def _only_stop_words(vault: "Snapshot", text: str) -> bool:
    analyzer = vault.text_index.analyzer
    return all(map(analyzer.is_stop_word, analyzer.words(text)))


def _without_links(text: str) -> str:
    """Every note links to its source, and the folders in such a link say nothing about it."""
    return re.sub(r"(?m)^(?:Source|Index): .*|^#+ .*", "", text)


def _recalled(store: Store, query: _Query, memory: Memory, score: float, rivals: list[str]) -> Recalled:
    source, evidence = _evidence(store, memory)
    return Recalled(
        memory.id,
        memory.path,
        memory.line,
        memory.title,
        memory.text,
        memory.type,
        f"S{store.standing(memory).stage}",
        memory.status_word,
        round(score, 4),
        source,
        evidence,
        [word for word in keywords_of(memory, store.settings) if is_named(word, query.text)],
        query.held_by(f"{memory.title} {memory.text}"),
        "" if is_general(memory.project) else memory.project,
        memory.stated,
        rivals,
    )


def _evidence(store: Store, memory: Memory) -> tuple[str, str]:
    """The memory's first source that is still there, and the line of it that is most like the memory."""
    for name in memory.sources:
        if is_address(name):
            return name, ""
        if path := store.vault.graph.resolve(name, memory.path):
            note = None if store.vault.is_hidden(path) else store.vault.catalog.note(path)
            hidden = withheld_lines(note.text, store.settings) if note else set()
            rows = list(enumerate(note.lines(), 1))[note.body_line - 1 :] if note else []
            body = [_bare(row) for number, row in rows if number not in hidden]
            said = [line for line in body if len(line) > 10 and not line.startswith("#")]
            words = memory.get("quote") or memory.text
            line = next((line for line in said if words in line), "") or _most_like(words, said)
            start = max(line.find(words), 0) if len(line) > PREVIEW else 0
            return path, one_line(line[start:], PREVIEW)
    return "", ""


def _bare(line: str) -> str:
    return unescape(without_markup(line)).strip()


def _most_like(words: str, lines: list[str]) -> str:
    from rapidfuzz import fuzz, process

    best = process.extractOne(words, lines, scorer=fuzz.token_set_ratio)
    return best[0] if best else ""


def _record_paths(config: Config, notes: list[str]) -> list[str]:
    """The archives, digests, journals and inbox."""
    paths = config.paths
    archives = tuple(f"{folder.lower()}/" for folder in (paths.sources, paths.digests) if folder)
    queued = f"{places.lane(config, 'memories').lower()}/" if paths.sources else "/"
    journals = "" if paths.journals == "." else f"{paths.journals.lower()}/"
    found = []
    for path in notes:
        if (lower := path.lower()).startswith(archives):
            found += [] if lower.startswith(queued) else [path]
        elif path == paths.inbox or (lower.startswith(journals) and journal.is_journal(config, path)):
            found.append(path)
    return found

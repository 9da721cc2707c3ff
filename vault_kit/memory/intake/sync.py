"""`sync`: take in contributors' queues, and put the evidence that nobody has judged before a reviewer."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from indexer.errors import VaultError
from indexer.files import digest_of
from indexer.markdown import is_address, split_note
from indexer.paths import name_of
from vault_kit.changes import Changeset, Ledger, redact, unescape
from vault_kit.memory.captures import journal
from vault_kit.memory.captures.capture import HEADER
from vault_kit.memory.captures.inbox import read_inbox
from vault_kit.memory.captures.occasions import Occasions
from vault_kit.memory.captures.state import WorkState, state_memories
from vault_kit.memory.forgetting.traces import Forgotten
from vault_kit.memory.intake import admission
from vault_kit.memory.intake.filters import sift
from vault_kit.memory.intake.rules_reviewer import may_keep
from vault_kit.memory.intake.wiki_feed import reviewed_material
from vault_kit.memory.packs.intake import KIND
from vault_kit.memory.records import addition, notes, pages, places
from vault_kit.memory.records.model import Memory, NewMemory, identity
from vault_kit.memory.records.places import require_known
from vault_kit.memory.records.store import Store, read_quietly
from vault_kit.memory.upkeep import reminders
from vault_kit.memory.wording.comparison import related
from vault_kit.memory.wording.evidence import Document, Evidence, Source, statements
from vault_kit.memory.wording.routes import scoped
from vault_kit.review import Candidate, Phase
from vault_kit.settings import is_contributor
from vault_kit.snapshot import memory_targets
from vault_kit.wiki import ingest

if TYPE_CHECKING:
    from vault_kit.review import Run
    from vault_kit.snapshot import Snapshot

Found = tuple[Source, Document, Evidence]
_RECENT = 31  # days


def sync_phases(sources: Sequence[Source] = ()) -> list[Phase]:
    """A contributor only flushes its state: the rest is the publisher's."""
    if is_contributor():
        return [Phase("state", _flush)]
    return [
        Phase("state", _flush),
        Phase("queues", fold_queues),
        Phase("evidence", partial(_harvest, sources=(JOURNALS, *sources))),
        Phase("wiki", _feed_wiki),
    ]


def _flush(run: "Run") -> None:
    run.vault.config.require("memory")
    if run.vault.config.paths.session_state:
        run.count("lines copied to the journal", WorkState(run.vault, run.changeset).flush())
    if is_contributor():
        run.note("This device is a contributor: the publisher's sync takes in what it has queued.")


def _harvest(run: "Run", sources: Sequence[Source]) -> None:
    store = Store.of(run.vault, run.changeset)
    ledger = Ledger(run.vault.root, store.config, "documents")
    settled = {(record.get("path"), record.get("version")) for record in ledger.read(run.changeset)}
    judged = {str(record.get("candidate")) for record in admission.ledger(store).read(run.changeset)}
    forgotten, read = Forgotten(run.vault, run.changeset), list[Document]()
    found: dict[str, Found] = {}
    unread = [
        (source, document)
        for source in sources
        for document in source.documents(run.vault, run.changeset)
        if (document.path, document.version) not in settled
    ]
    withheld = run.withhold((document.path for _, document in unread), *memory_targets(store.config))
    unread = [pair for pair in unread if pair[1].path not in withheld]
    for source, document in sorted(unread, key=lambda pair: _dated(pair[1].path), reverse=True):
        if len(found) >= store.settings.max_candidates:
            break
        read.append(document)
        if source is JOURNALS:
            journal.file_copy(run.vault, run.changeset, document.path)
        for id, evidence in _unjudged(run, store, document, judged):
            if not forgotten.covers(f"{evidence.text}\n{evidence.body}", evidence.date):
                found.setdefault(id, (source, document, evidence))
    # The newest are the most useful, and are applied oldest first so that the latest value stands.
    in_order = sorted(found, key=lambda id: found[id][2].date or store.today)
    chosen = in_order[-store.settings.max_candidates :]
    run.count("statements left for the next sync", len(in_order) - len(chosen))
    run.count("files left for the next sync", len(unread) - len(read))
    for id in chosen:
        run.count(f"from {found[id][0].name}")
    with run.phase("memories"):
        candidates = [_candidate(id, *found[id][1:]) for id in chosen]
        if run.reviewer.name != "rules":
            candidates += islice(_uncompared(store, judged), store.settings.max_candidates - len(chosen))
        candidates.sort(key=lambda candidate: candidate.data.get("date") or str(store.today))
        is_done = run.review(KIND, candidates)
    waiting = in_order[: len(in_order) - len(chosen)] if is_done else in_order
    unsettled = {found[id][1].path for id in waiting}
    for document in read:
        if document.path not in unsettled:
            ledger.add(run.changeset, {"path": document.path, "version": document.version})
    reminders.record_run(run.vault, run.changeset, "sync")
    run.last("pages", pages.refresh)


def _candidate(id: str, document: Document, evidence: Evidence) -> Candidate:
    given = {**evidence._asdict(), "text": "", "date": str(evidence.date or "")}
    data = {
        key: value for key, value in given.items() if value and value != Evidence._field_defaults.get(key)
    }
    return Candidate(id, evidence.title, evidence.text, document.path, data=data)


def _uncompared(store: Store, judged: set[str]) -> Iterator[Candidate]:
    """Memories that no real reviewer has held against older ones: disputed ones, and the last month's."""
    known = [memory for memory in store.current() if not memory.is_episode and memory.form != "queued"]
    pairs, noted = store.conflicts(), state_memories(store.vault, store.changes)
    for memory in sorted(known, key=lambda memory: memory.stated, reverse=True):
        rivals = [older for newer, older in pairs if newer is memory]
        id, project = admission.check_id(memory, rivals), memory.origin
        if id in judged or not (rivals or (store.today - memory.stated).days <= _RECENT):
            continue
        has_older = any(other.stated < memory.stated and other.bears_on(project) for other in known + noted)
        if rivals or has_older or related(memory.text, project, known):
            data = {"from": "memory", "id": memory.id, "date": str(memory.stated), "project": project}
            yield Candidate(id, "", memory.text, memory.path, memory.line, data=data)


def _dated(path: str) -> str:
    """The date in a path. A file without one, such as an agent's own memory, counts as the newest."""
    days = re.findall(r"\d{4}-\d\d-\d\d", path)
    return days[-1] if days else "9999"


def _unjudged(
    run: "Run", store: Store, document: Document, judged: set[str]
) -> Iterator[tuple[str, Evidence]]:
    for evidence in document.read():
        # One day's repeats are one candidate, wherever they were said.
        id = identity(f"{evidence.date} {evidence.project} {evidence.stage} {evidence.text} {evidence.body}")
        if id in judged:
            continue
        sifted = sift(evidence, store.settings)
        # Most of what the person says is small talk to `rules`, and must not use up the run's candidates.
        is_unmarked = sifted.passes and sifted.layer == "none" and evidence.speaker == "user"
        if is_unmarked and run.reviewer.name == "rules" and not may_keep(store, evidence):
            run.count("filtered as no_future_value")
        elif sifted.passes:
            yield id, evidence._replace(text=redact(evidence.text)[0], body=redact(evidence.body)[0])
        else:
            run.count(f"filtered as {sifted.reason}")


def _feed_wiki(run: "Run") -> None:
    if run.vault.config.paths.wiki:
        ingest(run, reviewed_material(run), quiet=True)


def _journals(vault: "Snapshot", changes: Changeset) -> Iterator[Document]:
    changed = set(changes.changed_paths())
    paths = [
        p for p in sorted({*vault.catalog.note_paths(), *changed}) if journal.is_journal(vault.config, p)
    ]
    digests, occasions = vault.catalog.digests(paths), Occasions(vault, changes)
    for path in paths:
        version = digest_of(changes.read_bytes(path) or b"") if path in changed else digests[path]
        if path not in vault.graph.generated:
            yield Document(path, version, partial(_read_journal, changes, occasions, path))


def _read_journal(changes: Changeset, occasions: Occasions, path: str) -> Iterator[Evidence]:
    day = journal.day_of(path)
    for statement in statements(read_quietly(changes, path)):
        label, project, text = journal.unlabelled(statement)
        if not text.endswith("…"):  # the state's short form of a line that the journal has whole
            yield Evidence(text, occasions.day_of(text, project, day) or day, project=project, heading=label)


JOURNALS = Source("journals", _journals)


def fold_queues(run: "Run") -> None:
    """Take in what contributors added and captured. Their files stay as they are."""
    store = Store.of(run.vault, run.changeset)
    ledger = Ledger(run.vault.root, store.config, "folded")
    forgotten = Forgotten(run.vault, run.changeset)
    waiting = [memory for memory in store.all() if memory.form == "queued"]
    for memory in sorted(waiting, key=lambda memory: (memory.created, memory.path)):
        del store.files[memory.path]
        if forgotten.covers(memory.text, memory.created):
            ledger.add(run.changeset, {"queued": name_of(memory.path), "action": "forgotten"})
            continue
        try:
            require_known(memory.path, memory.properties)
            new = scoped(addition.checked(store, _as_new(store, memory)))
        except VaultError as error:
            run.skip(memory.path, str(error))
            continue
        outcome = addition.place(store, new, *addition.plan(store, new))
        ledger.add(run.changeset, {"queued": name_of(memory.path), "action": outcome.action})
        run.count(f"memories {outcome.action}")
        if outcome.action == "conflict":
            run.note(f"{outcome.text}: {outcome.reason}")
    for path in run.changeset.files(places.lane(store.config, "captures")):
        if run.withhold([path], store.config.require("inbox")):
            continue
        text = read_quietly(run.changeset, path)
        for item in read_inbox(text):
            key = f"{name_of(path)}:{item.line}:{item.id}"
            if key not in store.folded and not forgotten.covers(item.text, item.date):
                line = text.split("\n")[item.line - 1]
                run.changeset.append(store.config.require("inbox"), line, header=HEADER)
                ledger.add(run.changeset, {"queued": key})
                run.count("captures")


def _as_new(store: Store, memory: Memory) -> NewMemory:
    text = store.changes.read(memory.path) or ""
    given = memory.properties.get("queued")
    given = given if isinstance(given, dict) else {}
    choices = {key: str(given[key]) for key in notes.QUEUED_CHOICES if given.get(key)}
    if store.find(choices.get("supersedes", "")) is None:
        choices.pop("supersedes", None)
    sources = (
        name if is_address(name) else store.vault.graph.resolve(name, memory.path) for name in memory.sources
    )
    return NewMemory(unescape(split_note(text).body))._replace(
        tags=tuple(map(str, given.get("tags") or ())),
        sources=(*filter(None, sources), memory.path),
        date=memory.created,
        **choices,  # type: ignore[arg-type]
    )

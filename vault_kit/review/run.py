"""A run: phases that share one reviewer and one changeset, and report what each did."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from indexer.errors import VaultError
from indexer.messages import abridged
from vault_kit.changes import Changeset, apply_to, one_line, recover, vault_lock
from vault_kit.review import pending
from vault_kit.review.grounding import Rejected, check
from vault_kit.review.llm_reviewer import ModelError, judge
from vault_kit.review.packer import pack_up, redacted
from vault_kit.review.packs import Candidate, D, Kind, Pack, Skipped
from vault_kit.review.pending import PackInfo
from vault_kit.review.reviewers import choose_reviewer
from vault_kit.settings import require_publisher
from vault_kit.snapshot import Private, left_out

if TYPE_CHECKING:
    from vault_kit.changes import Applied
    from vault_kit.snapshot import Snapshot

T = TypeVar("T")
Step = Callable[["Run"], None]
_KEPT_HERE = "it holds private notes, which are not sent to a model on another machine"


class Phase(NamedTuple):
    name: str
    step: Step


@dataclass
class PhaseReport:
    name: str
    counts: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


class RunReport(NamedTuple):
    applied: Applied
    reviewer: str
    phases: list[PhaseReport]
    pending: list[PackInfo]
    judged: int  # candidates that were decided

    def summary(self) -> dict[str, Any]:
        waits = self.pending and not self.applied.dry_run
        return {
            "status": "pending review" if self.pending else "done",
            "reviewer": self.reviewer,
            "phases": [vars(report) for report in self.phases],
            "pending": [info._asdict() for info in self.pending],
            "next": self.pending[0].next_command if waits else None,
            **self.applied.summary(),
        }


class Run:
    def __init__(
        self, vault: Snapshot, command: str, reviewer: str | None = None, *, writes: bool = True
    ) -> None:
        self.reviewer = choose_reviewer(reviewer)
        for warning in recover(vault.root) if writes else ():
            vault.observer.warn(warning)
        if writes:
            pending.settle(vault.root)
        vault.refresh()
        self.vault = vault
        self._writes = writes
        self.changeset = Changeset(vault.root, command, author=self.reviewer.label)
        self.reports: list[PhaseReport] = []
        self.answers: list[str] = []  # the ids of the waiting packs that it was made to answer
        self._current: PhaseReport | None = None
        self._last: dict[str, Step] = {}
        self._shared: dict[object, Any] = {}
        self._queued: list[Pack] = []
        self._awaited: dict[str, PackInfo] = {}  # older packs that hold some of this run's candidates
        self._held_paths: set[str] = set()
        self._judged: set[tuple[str, str]] = set()
        self._open: dict[tuple[str, str], set[str]] = {}  # by kind and path, the only ids that may wait
        self._withheld: dict[str, Private] = {}
        self._model_fault = ""
        self._is_shared = False

    def phases(self, phases: Iterable[Phase]) -> None:
        for name, step in phases:
            with self.phase(name):
                step(self)

    @contextmanager
    def phase(self, name: str) -> Iterator[None]:
        outer, self._current = self._current, self._report(name)
        try:
            yield
        finally:
            self._current = outer

    def count(self, what: str, n: int = 1) -> None:
        if n:
            counts = (self._current or self._report(self.changeset.command)).counts
            counts[what] = counts.get(what, 0) + n

    def note(self, line: str) -> None:
        (self._current or self._report(self.changeset.command)).notes.append(line)

    def skip(self, what: str, reason: str) -> None:
        self.count("skipped")
        self.note(f"skipped {what}: {reason}")

    def withhold(self, sources: Iterable[str], *targets: str) -> dict[str, Private]:
        """Those of `sources` that are too private for the targets. The report names them."""
        withheld = self.vault.privacy.withheld(sources, *targets)
        self._withheld |= withheld
        return withheld

    def last(self, name: str, step: Step) -> None:
        """Have `step` run once, after all else and before the writing, however often it is asked for."""
        self._last.setdefault(name, step)

    def now(self, name: str, step: Step) -> None:
        """Run a step that would otherwise come last, because later phases read what it writes."""
        step(self)
        self._last.pop(name, None)

    def shared(self, make: Callable[[Run], T]) -> T:
        """A feature's state for this run, made on first use."""
        if make not in self._shared:
            self._shared[make] = make(self)
        state: T = self._shared[make]
        return state

    def review(
        self,
        kind: Kind[D],
        candidates: Sequence[Candidate],
        *,
        skipped: Sequence[Skipped] = (),
        context: Mapping[str, Any] | None = None,
        whole_files: bool = False,
    ) -> bool:
        """Have the candidates judged and the decisions applied. False when some wait, or are too private.

        `whole_files` says that they are all there is to judge of their paths, so older ones are withdrawn.
        """
        shareable = self._shareable(kind, candidates)
        unique = [redacted(candidate) for candidate in {c.id: c for c in shareable}.values()]
        for candidate in unique if whole_files else ():
            self._open.setdefault((kind.name, candidate.path), set()).add(candidate.id)
        fresh = self._not_waiting(kind, unique) if self.reviewer.name == "agent" else unique
        waiting = len(unique) - len(fresh)
        for pack in pack_up(self, kind, fresh, skipped, context or {}) if fresh else ():
            if (judged := self._judge(kind, pack)) is None:
                self._queued.append(pack)
                waiting += len(pack.candidates)
            else:
                self.accept(kind, pack, judged)
        self.count("waiting for review", waiting)
        return not waiting and len(shareable) == len(candidates)

    def consult(self, kind: Kind[D], candidate: Candidate) -> D | None:
        """One checked decision, with nothing applied or kept. None when the reviewer gave none."""
        judged = self._judge(kind, next(pack_up(self, kind, [redacted(candidate)], (), {})))
        return judged[0][1] if judged else None

    @property
    def is_model_down(self) -> bool:
        return bool(self._model_fault)

    def waiting_paths(self) -> set[str]:
        """The files of this run's candidates that nobody has judged yet."""
        return self._held_paths | {c.path for pack in self._queued for c in pack.candidates}

    def accept(self, kind: Kind[D], pack: Pack, judged: list[tuple[Candidate, D]]) -> None:
        """Apply decisions that have been checked."""
        self._is_shared |= kind.is_shared
        # A note may have become private while its pack waited.
        shareable = {candidate.id for candidate in self._shareable(kind, [pair[0] for pair in judged])}
        if shareable:
            kind.apply(self, pack, [pair for pair in judged if pair[0].id in shareable])
        self._judged.update((kind.name, candidate.id) for candidate, _ in judged)

    def save(self, write: Callable[[Changeset], Applied]) -> None:
        """Write what has been decided so far, as a change of its own, and go on with an empty changeset."""
        if (done := self.changeset).changed_paths():
            write(done)
            self.changeset = Changeset(self.vault.root, done.command, author=done.author)

    def finish(
        self, *, dry_run: bool = False, write: Callable[[Changeset], Applied] | None = None
    ) -> RunReport:
        """Write the changeset, then keep the packs that wait. `write` stands in for `apply_to`."""
        if self._is_shared:
            require_publisher(self.changeset.command)
        while self._last:
            name = next(iter(self._last))
            self.phases([Phase(name, self._last.pop(name))])
        if self._withheld:
            self._report("private").notes[:] = left_out(self._withheld)
        root, changeset = self.vault.root, self.changeset
        packs = pending.stored(root) if self._judged else []
        held = {(pack["kind"], candidate["id"]) for pack in packs for candidate in pack["candidates"]}
        # In a vault that is read-only, the door says so.
        is_answer = bool(self.answers or held & self._judged) and not dry_run and os.access(root, os.W_OK)
        with pending.applying(root, changeset.command, self._judged) if is_answer else nullcontext():
            if done := [id for id in self.answers if pending.is_closed(root, id)]:
                raise VaultError(f"pack {done[0]} has been answered meanwhile, so nothing was written.")
            applied = write(changeset) if write else apply_to(self.vault, changeset, dry_run=dry_run)
            if not applied.dry_run and (self._queued or held):
                with vault_lock(root):
                    self._store_packs()
        waiting = [*self._awaited.values(), *(pending.info_of(pack.as_json()) for pack in self._queued)]
        return RunReport(applied, self.reviewer.label, self.reports, waiting, len(self._judged))

    def _shareable(self, kind: Kind[D], candidates: Sequence[Candidate]) -> list[Candidate]:
        sources = {path for candidate in candidates for path in kind.sources(candidate)}
        withheld = self.withhold(sources, *kind.targets(self.vault.config))
        return [candidate for candidate in candidates if withheld.keys().isdisjoint(kind.sources(candidate))]

    def _stays_here(self, kind: Kind[D], pack: Pack) -> bool:
        """Whether the pack holds private text, or shows private targets, to a model on another machine."""
        if not self.reviewer.is_remote:
            return False
        privacy, targets = self.vault.privacy, kind.targets(self.vault.config) if self._writes else []
        sources = (path for candidate in pack.candidates for path in kind.sources(candidate))
        return bool(privacy.withheld(sources)) or (bool(targets) and all(map(privacy.is_private, targets)))

    def _judge(self, kind: Kind[D], pack: Pack) -> list[tuple[Candidate, D]] | None:
        if self.reviewer.name == "rules":
            return check(self, kind, pack, kind.rules(self, pack))
        # A model that could not be reached is not asked again.
        pack.problem = _KEPT_HERE if self._stays_here(kind, pack) else self._model_fault
        if self.reviewer.name == "agent" or pack.problem:
            return None
        titles = abridged([f"“{one_line(candidate.title, 60)}”" for candidate in pack.candidates], 2)
        self.vault.observer.waiting(f"Asking {self.reviewer.label} about {titles}")
        try:
            return judge(self, kind, pack)
        except ModelError as error:
            pack.problem = self._model_fault = str(error)
        except Rejected as error:
            pack.problem = f"its answer was rejected twice: {error.faults[0]}"
        self.vault.observer.warn(f"{self.reviewer.label}: {pack.problem}")
        return None

    def _not_waiting(self, kind: Kind[D], candidates: list[Candidate]) -> list[Candidate]:
        """Those that no pack holds yet, or holds with older evidence."""
        new = {(candidate.id, candidate.text): candidate for candidate in candidates}
        for pack in pending.stored(self.vault.root) if new else ():
            held = new.keys() & {(candidate["id"], candidate["text"]) for candidate in pack["candidates"]}
            if pack["kind"] == kind.name and held:
                self._awaited[pack["id"]] = pending.info_of(pack)
                self._held_paths.update(new[key].path for key in held)
                new = {key: candidate for key, candidate in new.items() if key not in held}
        queued = {c.id for pack in self._queued if pack.kind == kind.name for c in pack.candidates}
        return [candidate for candidate in new.values() if candidate.id not in queued]

    def _store_packs(self) -> None:
        """Save the new packs, and take out of older ones the candidates that are judged or packed anew."""
        root = self.vault.root
        taken = self._judged | {(pack.kind, c.id) for pack in self._queued for c in pack.candidates}

        def is_gone(kind: str, candidate: dict[str, Any]) -> bool:
            id = candidate["id"]
            return (kind, id) in taken or id not in self._open.get((kind, candidate.get("path", "")), [id])

        pending.withdraw(root, is_gone)
        for pack in self._queued:
            pending.save(root, pack.as_json())

    def _report(self, name: str) -> PhaseReport:
        if not any(report.name == name for report in self.reports):
            self.reports.append(PhaseReport(name))
        return next(report for report in self.reports if report.name == name)

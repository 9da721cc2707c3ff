"""What was forgotten, known only by the hashes of its words, so that nothing draws it from evidence again."""

import datetime
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from indexer.files import digest_of
from indexer.language import STOP_WORDS, fold, parse_date, split_words
from vault_kit.changes import Changeset, Ledger

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot


class Trace(NamedTuple):
    """How to know a forgotten text: it has all these words and, for a phrase, has them in a row."""

    words: frozenset[str]
    phrase: str = ""
    length: int = 0
    memory: str = ""  # the id of the memory that said it
    day: datetime.date | None = None  # when it was forgotten

    @classmethod
    def of_words(cls, text: str) -> "Trace":
        return cls(frozenset(_hashes(" ".join(w for w in split_words(fold(text)) if w not in STOP_WORDS))))

    @classmethod
    def of_phrase(cls, text: str, memory: str) -> "Trace":
        hashes = _hashes(text)
        return cls(frozenset(hashes), _hash(" ".join(hashes)), len(hashes), memory)


class Traces:
    def __init__(self, traces: Iterable[Trace]) -> None:
        self.traces = [trace for trace in dict.fromkeys(traces) if trace.words]

    def covers(self, text: str, said: datetime.date | None = None) -> bool:
        """Whether the text says something forgotten. What is `said` on a later day is a new statement."""
        hashes = _hashes(text) if self.traces else []
        held = set(hashes)
        return any(
            trace.words <= held and not (said and trace.day and said > trace.day) and _runs_in(trace, hashes)
            for trace in self.traces
        )


class Forgotten(Traces):
    """Those of the ledger, from every device."""

    def __init__(self, vault: "Snapshot", changes: Changeset | None = None) -> None:
        self._ledger = Ledger(vault.root, vault.config, "forgotten")
        super().__init__(
            Trace(frozenset(map(str, words)), str(r.get("phrase", "")), length, str(r.get("memory", "")), day)
            for r in self._ledger.read(changes)
            if isinstance(words := r.get("words"), list) and isinstance(length := r.get("length"), int)
            if (day := parse_date(r.get("day")))
        )

    def add(self, changes: Changeset, traces: Iterable[Trace], today: datetime.date) -> None:
        for trace in (trace._replace(day=today) for trace in traces):
            if trace not in self.traces:
                self.traces.append(trace)
                self._ledger.add(changes, {**trace._asdict(), "words": sorted(trace.words)})


def _runs_in(trace: Trace, hashes: list[str]) -> bool:
    runs = (hashes[start : start + trace.length] for start, word in enumerate(hashes) if word in trace.words)
    return not trace.phrase or any(_hash(" ".join(run)) == trace.phrase for run in runs)


def _hashes(text: str) -> list[str]:
    """Of each word without case, accents or a plural. The ledger holds these, so they must not change."""
    return [_hash(word.removesuffix("s") if len(word) > 3 else word) for word in split_words(fold(text))]


@lru_cache(maxsize=65_536)
def _hash(text: str) -> str:
    return digest_of(text.encode(errors="replace"))[:10]

"""A vector for every passage, cached by content, and the passages nearest to a query.

Vectors are kept twice. By passage, so that an edit embeds only what changed and an interrupted run resumes;
and by note, so that a search loads them without reading any note.
"""

import hashlib
import re
import time
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from indexer.markdown import Note, plain_text
from indexer.messages import Observer
from indexer.search.documents import cut_passages, names_of
from indexer.search.embedding import Embedder, Vector, unit
from indexer.search.own_text import as_written
from indexer.search.ranking import Span
from indexer.store import Catalog, Derived

_FORMAT = 2  # raise it with any change to the rows, or to the text that is embedded
_WINDOW = 400  # characters; one vector for more than a few sentences blurs them
_MOST_WINDOWS = 2000  # of one note
_SAVE_EVERY = 2.0  # seconds
_ROWS_AT_ONCE = 2048
Rows = np.ndarray[Any, Any]


def _row_type(size: int) -> np.dtype[Any]:
    """Eight bits a dimension rank as well as 32."""
    return np.dtype(
        [("line", "<i4"), ("end", "<i4"), ("key", "<u8"), ("scale", "<f4"), ("vector", "i1", size)]
    )


class Vectors:
    """The vectors of some notes, in the order of `paths`. Every note has at least one."""

    def __init__(self, paths: list[str], records: list[bytes], size: int) -> None:
        self.paths = paths
        self.position = {path: at for at, path in enumerate(paths)}
        self.rows: Rows = np.frombuffer(b"".join(records), _row_type(size))
        self._starts = np.cumsum([0, *(len(record) // self.rows.itemsize for record in records)])

    def centre(self, path: str) -> Vector:
        """What a note is about as a whole."""
        rows = self.rows[self._slice(path)]
        return unit(rows["scale"] @ rows["vector"].astype(np.float32))

    def closeness(self, query: Vector) -> Vector:
        """The cosine of each passage with the query."""
        vectors = self.rows["vector"]
        parts = [vectors[at : at + _ROWS_AT_ONCE] @ query for at in range(0, len(vectors), _ROWS_AT_ONCE)]
        cosines: Vector = np.concatenate(parts or [np.zeros(0, np.float32)]) * self.rows["scale"]
        return cosines

    def by_note(self, closeness: Vector) -> tuple[Vector, Vector]:
        """For each note, the closeness of its best passage and the mean of them all."""
        starts = self._starts[:-1]
        mean = np.add.reduceat(closeness, starts) / np.diff(self._starts)
        return np.maximum.reduceat(closeness, starts), mean.astype(np.float32)

    def spans(self, path: str, closeness: Vector) -> list[Span]:
        """A note's passages, closest first."""
        part = self._slice(path)
        rows = self.rows[part]
        found = map(Span, closeness[part].tolist(), rows["line"].tolist(), rows["end"].tolist())
        best = {span.line: span for span in sorted(found)}
        return sorted(best.values(), reverse=True)

    def _slice(self, path: str) -> slice:
        at = self.position[path]
        return slice(self._starts[at], self._starts[at + 1])


def load_vectors(
    paths: Iterable[str], catalog: Catalog, derived: Derived, embedder: Embedder, observer: Observer
) -> Vectors:
    """The vectors of these notes, embedding those that have none yet."""
    store = _Store(derived, embedder)
    digests = catalog.digests()
    # A note's name is part of what is embedded.
    keys = {path: f"{digests[path]} {path.rpartition('/')[2]}" for path in paths if path in digests}
    records = derived.get_many(store.by_note, keys.values())
    missing = [path for path, key in keys.items() if key not in records]
    try:
        for path in observer.track(missing, len(missing), "Embedding notes"):
            if note := catalog.note(path):
                records[keys[path]] = store.record(keys[path], note)
    finally:
        store.save()
    present = [path for path, key in keys.items() if key in records]
    vectors = Vectors(present, [records[keys[path]] for path in present], embedder.size)
    if missing:
        derived.keep_only(store.by_note, records)
        derived.keep_only(store.by_passage, map(str, vectors.rows["key"].tolist()))
    return vectors


class _Store:
    """Embeds notes, and saves what it has every few seconds."""

    def __init__(self, derived: Derived, embedder: Embedder) -> None:
        self._derived = derived
        self._embedder = embedder
        self.by_note = f"note-vectors-{_FORMAT}-{embedder.identity}"
        self.by_passage = f"passage-vectors-{_FORMAT}-{embedder.identity}"
        self._notes: dict[str, bytes] = {}
        self._passages: dict[str, bytes] = {}
        self._saved = time.monotonic()

    def record(self, note_key: str, note: Note) -> bytes:
        windows = [(line, end, _key(text), text) for line, end, text in _windows(note)][:_MOST_WINDOWS]
        known = self._derived.get_many(self.by_passage, (str(key) for _, _, key, _ in windows))
        rows = np.zeros(len(windows), _row_type(self._embedder.size))
        for at, (line, end, key, text) in enumerate(windows):
            if str(key) not in known:
                known[str(key)] = self._passages[str(key)] = _quantised(self._embedder.passage(text))
            vector = np.frombuffer(known[str(key)], np.int8)
            rows[at] = line, end, key, 1 / (np.linalg.norm(vector) or 1), vector
            if time.monotonic() - self._saved > _SAVE_EVERY:
                self.save()
        record = self._notes[note_key] = rows.tobytes()
        return record

    def save(self) -> None:
        for kind, values in ((self.by_passage, self._passages), (self.by_note, self._notes)):
            if values:
                self._derived.put_many(kind, values)
                values.clear()
        self._saved = time.monotonic()


def _quantised(vector: Vector) -> bytes:
    return bytes(np.round(vector * 127 / (np.abs(vector).max() or 1)).astype(np.int8).tobytes())


def _key(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())


def _windows(note: Note) -> Iterator[tuple[int, int, str]]:
    """The lines and the text of each thing to embed. A passage is told which note and section it is in."""
    note = as_written(note)
    lines, first = note.lines(), True
    for section, line, end in cut_passages(note, lines):
        under_heading = line + (line == section.line and bool(section.heading))
        text = plain_text("\n".join(lines[under_heading - 1 : end]))
        if not text:
            continue
        names = names_of(note) if first else [note.title]
        context = ", ".join(dict.fromkeys(filter(None, (*names, *section.trail[-1:], section.heading))))[:200]
        for window in _cut(text):
            yield 1 if first else line, end, f"{context}: {window}"
        first = False
    if first:
        yield 1, len(lines), f"{', '.join(names_of(note))}: {note.summary}"


def _cut(text: str) -> Iterator[str]:
    """Even parts of about _WINDOW characters, ending with a sentence where one ends nearby."""
    start = 0
    for left in range(round(len(text) / _WINDOW), 1, -1):
        aim = start + (len(text) - start) // left
        ends = re.compile(r"[.!?] |[。！？]").finditer(text, aim - _WINDOW // 3, aim + _WINDOW // 3)
        end = min((match.end() for match in ends), key=lambda at: abs(at - aim), default=aim)
        yield text[start:end]
        start = end
    yield text[start:]

"""Score notes by their words: BM25 over whole notes picks a pool, then their passages are scored.

A note that is about the question as a whole and one that answers it in a paragraph both do well.
"""

import math
from collections.abc import Collection, Iterable
from typing import NamedTuple

from tantivy import Occur, Query

from indexer.search.corpus import Corpus
from indexer.search.index import IndexReader, TextIndex
from indexer.search.terms import Concept, Terms, all_of, any_of

POOL = 20  # notes that are scored in full, beyond those asked for
_PASSAGES_PER_NOTE = 10  # fetched in one round, on average
_BESIDE_GRAMS = 4  # grams multiply the weight of the text, so names and topics keep up


class Weights:
    """docs/benchmarks-ranking.md says how these were chosen."""

    note: float = 0.5
    name: float = 0.4
    topics: float = 0.2
    passage: float = 0.5
    heading: float = 0.1
    proximity: float = 0.2
    grams: float = 0.8
    slop: int = 1
    feedback: float = 0.35
    in_name: float = 0.5


WEIGHTS = Weights()


class Span(NamedTuple):
    """A scored passage."""

    score: float
    line: int
    end: int


class Scored:
    """A candidate file, with the parts that its score is the sum of and the factors that lower it."""

    __slots__ = ("factors", "note", "parts", "path", "spans")

    def __init__(self, path: str, note: int | None, parts: dict[str, float], spans: list[Span]) -> None:
        self.path = path
        self.note = note  # None for an attachment
        self.parts = parts
        self.spans = spans
        self.factors: dict[str, float] = {}

    @property
    def score(self) -> float:
        return sum(self.parts.values()) * math.prod(self.factors.values())


def best_first(candidates: Collection[Scored]) -> list[Scored]:
    return sorted(candidates, key=lambda candidate: (-round(candidate.score, 4), candidate.path))


def best_notes(
    index: TextIndex, terms: Terms, matching: Query, excluded: Collection[int], limit: int
) -> tuple[int, dict[int, float]]:
    """How many notes are `matching`, and the scores of the best of them as wholes."""
    clauses = [(Occur.Must, Query.const_score_query(matching, 0.0))]
    queries = _note_queries(index, terms.weights, terms.is_foreign) + _gram_queries(index, terms.concepts)
    clauses += [(Occur.Should, query) for query in queries]
    if excluded:
        clauses.append((Occur.MustNot, index.notes.among(excluded)))
    total, rows = index.notes.best(Query.boolean_query(clauses), limit)
    return total, {note: score for score, note in rows}


def widened(corpus: Corpus, terms: Terms, pool: dict[int, float], paths: Iterable[str]) -> dict[int, float]:
    """The pool with these notes too, whether or not they have any of the words."""
    missing = [note for note in corpus.catalog.ids(paths).values() if note not in pool]
    if not missing:
        return pool
    return pool | best_notes(corpus.index, terms, corpus.index.notes.among(missing), (), len(missing))[1]


def with_passages(corpus: Corpus, terms: Terms, pool: dict[int, float]) -> list[Scored]:
    """The pool as candidates, each with the score of its best passage added to that of the whole note."""
    paths = corpus.catalog.paths_of(pool)
    spans = _best_spans(corpus.index.passages, terms, set(pool))
    candidates = []
    for note, score in pool.items():
        found = spans.get(note, [])
        parts = {"whole note": score}
        if found:
            parts["best passage"] = found[0].score
        if note in paths:
            candidates.append(Scored(paths[note], note, parts, found))
    return candidates


def term_scores(index: TextIndex, terms: Terms, notes: Iterable[int]) -> dict[int, dict[str, float]]:
    """What each word of the query adds to each note's score as a whole."""
    scores: dict[int, dict[str, float]] = {note: {} for note in notes}
    among = index.notes.among(scores)
    for concept in terms.concepts:
        queries = _note_queries(index, concept.weights, terms.is_foreign) + _gram_queries(index, [concept])
        query = any_of(queries).and_must_match(among)
        for score, note in index.notes.best(query, len(scores)).rows:
            scores[note][concept.text] = score
    return scores


def _note_queries(index: TextIndex, weights: dict[str, float], beside_grams: bool) -> list[Query]:
    more = _BESIDE_GRAMS if beside_grams else 1
    fields = {"text": WEIGHTS.note, "name": more * WEIGHTS.name, "topics": more * WEIGHTS.topics}
    return _field_queries(index.notes, weights, fields)


def _gram_queries(index: TextIndex, concepts: list[Concept]) -> list[Query]:
    grams = dict.fromkeys(gram for concept in concepts for gram in concept.grams)
    return [Query.boost_query(index.notes.term(gram, "grams"), WEIGHTS.grams) for gram in grams]


def _passage_query(reader: IndexReader, terms: Terms, notes: set[int]) -> Query:
    among = reader.among(notes)
    queries = _field_queries(reader, terms.weights, {"text": WEIGHTS.passage, "heading": WEIGHTS.heading})
    for first, second, between in terms.pairs:
        near = Query.phrase_query(reader.schema, "text", [first, second], slop=between + WEIGHTS.slop)
        # On its own, a phrase would read positions all through the index.
        queries.append(Query.boost_query(all_of([among, near]), WEIGHTS.proximity))
    return all_of([among, any_of(queries)])


def _field_queries(reader: IndexReader, weights: dict[str, float], fields: dict[str, float]) -> list[Query]:
    return [
        Query.boost_query(reader.term(term, field), weight * boost)
        for term, weight in weights.items()
        for field, boost in fields.items()
    ]


def _best_spans(reader: IndexReader, terms: Terms, notes: set[int]) -> dict[int, list[Span]]:
    """Each note's best passages. A huge note can fill a round, so the others get another."""
    spans: dict[int, list[Span]] = {}
    while notes:
        query = _passage_query(reader, terms, notes)
        total, rows = reader.best(query, _PASSAGES_PER_NOTE * len(notes), ("note", "line", "end"))
        for score, note, line, end in rows:
            spans.setdefault(note, []).append(Span(score, line, end))
        notes = notes - spans.keys() if total > len(rows) else set()
    return spans

"""Fuse keyword scores with closeness in meaning and with the links between the best notes.

Scores are scaled and mixed. Fusing ranks instead loses how sure each side is, and measures worse than BM25.
"""

import os
from collections.abc import Collection
from itertools import islice
from typing import NamedTuple

import numpy as np

from indexer.model import Note
from indexer.search import ranking
from indexer.search.embedding import Embedder, load_embedder
from indexer.search.ranking import Span
from indexer.search.terms import Terms
from indexer.search.vectors import Vectors, load_vectors
from vault_kit.layouts.tables.search import SearchSettings
from vault_kit.searching.corpus import Candidate, Corpus

_NEAREST = 40  # notes that join the pool by meaning alone
_UNRELATED = 0.25  # below this cosine, a note with none of the words is no result


class Mix(NamedTuple):
    """docs/benchmarks-ranking.md says how these were chosen."""

    meaning: float = 0.4
    whole: float = 0.3  # of the meaning: all of a note's passages, beside its best one
    floor: float = 0.5


MIX = Mix()


def fuse(
    corpus: Corpus, about: str | Note, terms: Terms, found: list[Candidate], eligible: Collection[str] | None
) -> list[Candidate]:
    """Rescore what the keywords `found`, and add the `eligible` notes (None: any) nearest in meaning."""
    embedder, vectors = _prepare(corpus)
    if isinstance(about, Note) and about.path not in vectors.position:
        about = f"{about.title}: {about.summary}"  # a hidden note has no vectors
    if not vectors.paths:
        return found
    closeness = vectors.closeness(
        embedder.query(about) if isinstance(about, str) else vectors.centre(about.path)
    )
    best, mean = vectors.by_note(closeness)
    meaning = (1 - MIX.whole) * best + MIX.whole * mean
    near = (
        vectors.paths[at] for at in np.argsort(-meaning, kind="stable").tolist() if best[at] >= _UNRELATED
    )
    nearest = list(islice((path for path in near if eligible is None or path in eligible), _NEAREST))
    candidates = found + _scored(corpus, terms, set(nearest) - {candidate.path for candidate in found})
    notes = [candidate for candidate in candidates if candidate.path in vectors.position]
    if not notes:
        return candidates
    most_words = max(candidate.score for candidate in candidates) or 1
    top = max(float(meaning[vectors.position[candidate.path]]) for candidate in notes)
    # Models differ in how close unrelated texts are, so the vault's typical note sets the zero.
    zero = min(float(np.median(meaning)), top - 0.05)
    for candidate in notes:
        share = max(0.0, float(meaning[vectors.position[candidate.path]]) - zero) / (top - zero)
        candidate.parts["meaning"] = most_words * share * MIX.meaning / (1 - MIX.meaning)
        candidate.spans = _fuse_spans(candidate.spans, vectors.spans(candidate.path, closeness))
    return candidates


def _prepare(corpus: Corpus) -> tuple[Embedder, Vectors]:
    vault = corpus.vault
    model = vault.config.get(SearchSettings).model

    def load() -> tuple[Embedder, Vectors]:
        embedder = load_embedder(model, os.fspath(vault.root), vault.derived)
        return embedder, load_vectors(corpus.ids, corpus.catalog, vault.derived, embedder, vault.observer)

    return corpus.kept("vectors", load)


def _scored(corpus: Corpus, terms: Terms, paths: set[str]) -> list[Candidate]:
    """Candidates for notes that the keywords did not put in the pool."""
    index = corpus.index
    among = index.notes.among(corpus.ids[path] for path in paths)
    _, pool = ranking.best_notes(index, terms, among, (), len(paths))
    return corpus.candidates(ranking.with_passages(index, terms, pool))


def _fuse_spans(by_words: list[Span], by_meaning: list[Span]) -> list[Span]:
    """One note's passages, by the same mix as the notes."""
    scores: dict[int, Span] = {}
    for spans, weight in ((by_words, 1 - MIX.meaning), (by_meaning, MIX.meaning)):
        for score, line, end in spans:
            share = weight * max(score, 0) / spans[0].score if spans[0].score > 0 else 0
            earlier = scores.get(line, Span(0, line, end))
            scores[line] = earlier._replace(score=earlier.score + share)
    return sorted(scores.values(), key=lambda span: (-span.score, span.line))

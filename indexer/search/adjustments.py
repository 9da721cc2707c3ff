"""What changes a score after BM25: missing words, relevance feedback, chats and priors."""

import math
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cache

from tantivy import Query

from indexer.language import STOP_WORDS
from indexer.search.analysis import Analyzer
from indexer.search.corpus import Corpus
from indexer.search.index import TextIndex
from indexer.search.own_text import written_text
from indexer.search.ranking import WEIGHTS, Scored, best_first, best_notes
from indexer.search.terms import Terms, all_of, any_of

_QUESTION = 4  # words, stop words aside, from which a query gets feedback
_FEEDBACK_FROM = 5  # notes
_FREQUENT = 50  # terms whose rarity is looked up
_TELLING = 16  # terms that are searched for
_READ = 2000  # characters of each passage
_JUST_BELOW = 0.99


def charge_for_missing_words(index: TextIndex, terms: Terms, notes: dict[int, Scored]) -> None:
    """Lower each note that lacks some of the words. In a short query, each counts for more.

    A question that is not in English is left alone: its stop words are unknown, and would count as words.
    """
    words = len(terms.concepts)
    if words < 2 or not notes or (terms.is_foreign and words >= _QUESTION):
        return
    having = any_of(Query.const_score_query(c.query(index), 1.0) for c in terms.concepts)
    rows = index.notes.best(having.and_must_match(index.notes.among(notes)), len(notes)).rows
    most, power = rows[0][0] if rows else 0, max(0.25, 1 / words)
    for count, note in rows:
        if count < most:
            notes[note].parts["missing words"] = notes[note].score * ((count / most) ** power - 1)


def add_feedback(corpus: Corpus, terms: Terms, notes: dict[int, Scored]) -> None:
    """Raise the notes that use the words of the best passages, which are likely on the same subject.

    It only reorders the matches, and only for questions, which are worded least like their answers.
    """
    if len(terms.concepts) < _QUESTION or len(notes) <= _FEEDBACK_FROM or terms.is_foreign:
        return
    best = {c.path: c for c in best_first(notes.values())[:_FEEDBACK_FROM] if c.spans}
    top = max((candidate.score for candidate in best.values()), default=0) or 1
    passages = []
    for path, text in sorted(corpus.catalog.texts(best)):
        _, line, end = best[path].spans[0]
        passages.append(
            ("\n".join(written_text(text).split("\n", end)[line - 1 : end]), (best[path].score / top) ** 2)
        )
    for note, share in _likeness(corpus.index, passages, notes).items():
        notes[note].parts["like the best passages"] = WEIGHTS.feedback * top * share


def _likeness(
    index: TextIndex, passages: Iterable[tuple[str, float]], notes: Collection[int]
) -> dict[int, float]:
    """For each note, from 0 to 1, how much it has of the telling terms of some weighted passages."""
    reader, stop_terms = index.notes, _stop_terms(index.analyzer)
    shares: dict[str, float] = {}
    for text, weight in passages:
        terms = [term for term in index.analyzer.terms(text[:_READ]) if term not in stop_terms]
        for term, count in Counter(terms).items():
            shares[term] = shares.get(term, 0.0) + weight * count / len(terms)
    size, having = reader.searcher.num_docs, reader.searcher.doc_freq
    frequent = sorted(shares, key=shares.__getitem__, reverse=True)[:_FREQUENT]
    frequent.sort(key=lambda term: -shares[term] * math.log(1 + size / (having("text", term) or size)))
    query = any_of(Query.boost_query(reader.term(term), shares[term]) for term in frequent[:_TELLING])
    rows = reader.best(query.and_must_match(reader.among(notes)), len(notes)).rows
    return {note: score / rows[0][0] for score, note in rows if score > 0}


@cache
def _stop_terms(analyzer: Analyzer) -> frozenset[str]:
    return frozenset(map(analyzer.stem, STOP_WORDS))


def with_crowded_out(
    corpus: Corpus, terms: Terms, matching: Query, pool: dict[int, float]
) -> dict[int, float]:
    """The pool, with the best notes that chats have crowded out of it."""
    if not any(map(corpus.is_chat, corpus.catalog.paths_of(pool).values())):
        return pool
    chats = corpus.kept("chats", lambda: [note for path, note in corpus.ids.items() if corpus.is_chat(path)])
    return pool | best_notes(corpus.index, terms, matching, [*corpus.hidden_ids, *chats], len(pool))[1]


def put_chats_below(corpus: Corpus, terms: Terms, candidates: list[Scored], named: Collection[str]) -> None:
    """Rank an archived chat below every note that has all the query words that it has.

    A weight cannot promise that: a chat repeats a word far more often than the note distilled from it.
    """
    chats = [c for c in candidates if corpus.is_chat(c.path) and c.path not in named]
    if not chats:
        return
    index = corpus.index
    among = index.notes.among(c.note for c in candidates if c.note is not None)
    having = [index.notes.notes_matching(all_of([among, w.query(index)])) for w in terms.concepts]
    notes = [c for c in candidates if not corpus.is_chat(c.path) and not corpus.priors_of(c.path)]
    for chat in chats:
        shared = [found for found in having if chat.note in found]
        rivals = [note.score for note in notes if shared and all(note.note in found for found in shared)]
        chat.factors |= corpus.priors_of(chat.path)
        if rivals and chat.score > (ceiling := _JUST_BELOW * min(rivals)):
            chat.factors["chat"] = ceiling / chat.score


def with_priors(corpus: Corpus, candidates: Collection[Scored], limit: int) -> list[Scored]:
    """The best `limit` once priors are applied. Those only lower a score, so few notes need reading."""
    ranked, unchanged, read = best_first(candidates), 0, 0
    while unchanged < limit and read < len(ranked):
        batch = ranked[read : read + limit - unchanged]
        infos = corpus.catalog.infos(candidate.path for candidate in batch)
        for candidate in batch:
            priors = corpus.priors(infos[candidate.path]) if candidate.path in infos else {}
            candidate.factors |= priors
            unchanged += not priors
        read += len(batch)
    return (ranked if unchanged == read else best_first(ranked[:read]))[:limit]

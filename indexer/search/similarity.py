"""The words that set a text apart in its vault, and the notes most like a given one."""

import math
from collections import Counter
from collections.abc import Set
from typing import NamedTuple

from indexer.markdown import Note, stated_summary
from indexer.search.adjustments import with_priors
from indexer.search.analysis import chunks
from indexer.search.corpus import Corpus
from indexer.search.documents import names_of
from indexer.search.index import TextIndex
from indexer.search.matches import Ranking, matches_of
from indexer.search.ranking import POOL, best_notes, widened, with_passages
from indexer.search.snippets import Highlighter
from indexer.search.terms import Concept, Terms

_READ = 50_000  # characters of a note that say what it is about
_MOST_TERMS = 25
_FEW = 10
_PHRASE = 16  # characters; a longer run of an unspaced script is a sentence


class Telling(NamedTuple):
    word: str  # as the text has it; in an unspaced script, the phrase around it
    frequency: float  # from 1, growing with the logarithm of its count
    rarity: float

    @property
    def weight(self) -> float:
        return self.frequency * self.rarity


class Gist(dict[str, Telling]):
    """A text's telling terms."""

    def closeness(self, other: "Gist") -> float:
        """The cosine of two gists, from 0 to 1."""
        shared = sum(telling.weight * other[term].weight for term, telling in self.items() if term in other)
        lengths = (math.hypot(*(telling.weight for telling in each.values())) for each in (self, other))
        return shared / math.prod(lengths) if shared else 0.0


def gist(index: TextIndex, text: str, among: int | None = None) -> Gist:
    """The terms that are frequent in the text and rare elsewhere, but not in it alone; the best first.

    `among` saves time: only that many of the most frequent words are weighed.
    """
    analyzer = index.analyzer
    counts: Counter[str] = Counter()
    spelled: dict[str, str] = {}
    for chunk, count in Counter(chunks(text)).most_common(among):
        for word in analyzer.words(chunk.decode()):
            if not analyzer.is_stop_word(word) and not word.text.isdigit():
                for term in word.sought:
                    counts[term] += count
                    if word.term or len(word.text) <= _PHRASE:
                        spelled.setdefault(term, word.text)
    most = max(_FEW, index.notes.searcher.num_docs / 3)  # more than that, and it comes from a template
    telling = {
        term: Telling(spelled.get(term, term), 1 + math.log(count), index.idf(term))
        for term, count in counts.most_common(among)
        if 1 < index.notes.count(term) <= most
    }
    return Gist(sorted(telling.items(), key=lambda item: (-item[1].weight, item[0]))[:_MOST_TERMS])


def similar_notes(corpus: Corpus, note: Note, left_out: Set[str], limit: int) -> Ranking:
    """Search with a note's most telling words and, in hybrid mode, with its meaning."""
    index = corpus.index
    terms = _telling_terms(index, note)
    excluded = [*corpus.hidden_ids, *corpus.catalog.ids(left_out).values()]
    total, pool = best_notes(index, terms, terms.matching(index, False), excluded, limit + POOL)
    if corpus.hybrid:
        from indexer.search.meaning import Meaning

        meaning = Meaning(corpus, corpus.hybrid, note)
        pool = widened(corpus, terms, pool, meaning.nearest(corpus.ids.keys() - left_out))
        meaning.add_to(candidates := with_passages(corpus, terms, pool))
    else:
        candidates = with_passages(corpus, terms, pool)
    highlighter = Highlighter(index.analyzer, {term: index.idf(term) for term in terms.weights}, tags=False)
    matches = matches_of(corpus, with_priors(corpus, candidates, limit), highlighter)
    return Ranking(max(total, len(pool)), matches, [])


def _telling_terms(index: TextIndex, note: Note) -> Terms:
    about = " ".join([*names_of(note), *note.tags])
    linked = " ".join(link.path for link in note.links if link.kind == "property")  # a film's genre and cast
    telling = gist(index, f"{about} {about} {linked} {stated_summary(note.properties)} {note.prose(_READ)}")
    concepts = [Concept(term, {term: each.frequency}, [(term,)], []) for term, each in telling.items()]
    return Terms(concepts, [], [])

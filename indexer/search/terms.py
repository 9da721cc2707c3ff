"""The words of a query as weighted terms, and what it takes for a note to have each word."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from tantivy import Occur, Query

from indexer.search.analysis import GRAM, Word, chunks, foreign_stop_words
from indexer.search.index import NOT_ENGLISH, TextIndex

MOST_WORDS = 48  # of a longer text, the rarest are ranked
_MOST_GUESSES = 6
_MOST_PAIRS = 16
_MOST_GRAMS = 100
_FEW_WORDS = 3
_ENDING = 2  # letters that another form of a word may lack
_SHORTEST_ROOT = 6
_REPEATED = 2.0
_GUESSED = 0.7
_PART = 0.5  # an identifier's parts, beside the whole
_JOINED = 0.1  # two words as one, where that finds no note that the two do not
_CHARACTER = 0.3  # a run's characters, beside its pairs

# Any one of the tuples will do, if the note has every term in it.
Ways = list[tuple[str, ...]]


class Concept(NamedTuple):
    """One word of the query."""

    text: str
    weights: dict[str, float]
    loosely: Ways
    strictly: list[Ways]  # all of these, for `--all`
    root: str = ""  # outside English, a word that holds these letters will do too
    grams: tuple[str, ...] = ()  # and any that resembles it adds to the score
    meant: str = ""  # the likeliest guess, for a word that no note has

    def query(self, index: TextIndex, strict: bool = False) -> Query:
        """The notes that have the word."""
        whole = all_of(either(index, w) for w in self.strictly) if strict else either(index, self.loosely)
        return any_of([whole, index.notes.containing(self.root)]) if self.root else whole


class Terms(NamedTuple):
    concepts: list[Concept]
    pairs: list[tuple[str, str, int]]  # neighbours in the query, with the number of words between them
    notices: list[str]

    @property
    def is_foreign(self) -> bool:
        return any(concept.grams for concept in self.concepts)

    @property
    def weights(self) -> dict[str, float]:
        weights: dict[str, float] = {}
        for concept in self.concepts:
            for term, weight in concept.weights.items():
                weights[term] = max(weight, weights.get(term, 0.0))
        return weights

    def matching(self, index: TextIndex, require_all: bool) -> Query:
        """The notes that have any of the words, or all of them."""
        return (all_of if require_all else any_of)(each.query(index, require_all) for each in self.concepts)


def any_of(queries: Iterable[Query]) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def all_of(queries: Iterable[Query]) -> Query:
    return Query.boolean_query([(Occur.Must, query) for query in queries])


def either(index: TextIndex, ways: Ways) -> Query:
    term = index.notes.term
    return any_of(term(way[0]) if len(way) == 1 else all_of(map(term, way)) for way in dict.fromkeys(ways))


def read_terms(index: TextIndex, text: str, guess: bool = True) -> Terms:
    """With `guess`, a word that no note has gives way to completions and corrections."""
    words = index.analyzer.words(text)
    counts = Counter(index.content_words(words))
    kept = list(counts)
    if len(kept) > MOST_WORDS:
        rarest = set(sorted(kept, key=lambda word: _rarity(index, word))[:MOST_WORDS])
        kept = [word for word in kept if word in rarest]
    notices: list[str] = []
    concepts: dict[Word, Concept] = {}
    compounds = _compounds(index, words) if len(words) <= MOST_WORDS else {}
    is_foreign = _is_foreign(index, kept)
    if is_foreign and len(kept) > _FEW_WORDS:
        idle = foreign_stop_words(text)
        kept = [word for word in kept if word.text not in idle] or kept
    grams = _grams(index, text) if is_foreign else {}
    for word in kept:
        root = _root(index, word) if is_foreign or not word.text.isascii() else ""
        concept = (
            _word_concept(word, compounds.get(word, {})) if word.term else _run_concept(index, word, notices)
        )
        # In a question, other forms of the word are a better guess than other words.
        may_guess = guess and word.term and not (root and len(kept) > _FEW_WORDS)
        if may_guess and len(notices) < _MOST_GUESSES and not _occurs(index, concept):
            concept = _guessed(index, word, notices, len(kept) == 1, quiet=bool(root)) or concept
        if counts[word] > 1:
            concept = concept._replace(weights={t: w * _REPEATED for t, w in concept.weights.items()})
        concepts[word] = concept._replace(root=root, grams=grams.get(word, ()))
    return Terms(list(concepts.values()), _neighbours(words, concepts), notices)


def _grams(index: TextIndex, text: str) -> dict[Word, tuple[str, ...]]:
    """Those of each chunk, under its first word."""
    return {
        word: tuple(dict.fromkeys(index.analyzer.grams([chunk]).split()))[:_MOST_GRAMS]
        for chunk in chunks(text)[: 4 * MOST_WORDS]
        for word in index.analyzer.words(chunk.decode())[:1]
    }


def _is_foreign(index: TextIndex, words: list[Word]) -> bool:
    """Whether the words are mostly in another script, or mostly found in notes that are not in English."""
    notes = index.notes
    if 2 * sum(not word.text.isascii() for word in words) > len(words):
        return True
    if not notes.searcher.doc_freq("grams", NOT_ENGLISH):
        return False
    foreign = notes.term(NOT_ENGLISH, "grams")
    shares = [
        notes.best(all_of([foreign, notes.term(word.term)]), 1, ()).total / count
        for word in words
        if word.term and (count := notes.count(word.term))
    ]
    return 2 * sum(shares) >= len(shares)


def _root(index: TextIndex, word: Word) -> str:
    """What the word's compounds and its forms with other prefixes and endings hold; "" if no note has it."""
    text = word.text
    if not word.term or word.parts or text[0].isdigit():
        return ""
    root = text[: max(_SHORTEST_ROOT, len(text) - _ENDING)][: 4 * _SHORTEST_ROOT]
    if not text.isascii() and GRAM <= len(word.term) < len(root) and word.term in text:
        root = word.term
    if len(root) == GRAM - 1 and not text.isascii():  # a whole word, in a script that writes no vowels
        root += "_"
    return root if len(root) >= GRAM and index.notes.best(index.notes.containing(root), 1, ()).total else ""


def _rarity(index: TextIndex, word: Word) -> float:
    """Lowest for the rarest word that some note has."""
    return (index.notes.count(word.term) or float("inf")) if word.term else 1


def _occurs(index: TextIndex, concept: Concept) -> bool:
    return any(all(index.notes.count(term) for term in way) for way in concept.loosely)


def _compounds(index: TextIndex, words: list[Word]) -> dict[Word, dict[str, float]]:
    """Neighbours that the vault also writes as one word, such as "front matter", with that word's weight."""
    found: dict[Word, dict[str, float]] = {}
    for first, second in pairwise(words):
        if first.term and second.term and not any(map(index.analyzer.is_stop_word, (first, second))):
            joined = index.analyzer.stem(first.text + second.text)
            if joined.isalpha() and joined != first.term and (count := index.notes.count(joined)):
                # A note with `front_matter` has all three terms, and must not score twice for one mention.
                all_three = all_of(map(index.notes.term, (joined, first.term, second.term)))
                weight = max(_JOINED, 1 - index.notes.best(all_three, 1, ()).total / count)
                found.setdefault(first, {})[joined] = found.setdefault(second, {})[joined] = weight
    return found


def _word_concept(word: Word, compounds: dict[str, float]) -> Concept:
    weights = {word.term: 1.0} | compounds
    ways: Ways = [(term,) for term in weights]
    if len(word.parts) > 1:
        weights |= {part: _PART for part in word.parts if part not in weights}
        ways.append(word.parts)
    return Concept(word.text, weights, ways, [ways])


def _run_concept(index: TextIndex, run: Word, notices: list[str]) -> Concept:
    """Without a dictionary the words of a run are unknown, so any pair of its characters may be one."""
    run = run._replace(parts=run.parts[: 4 * MOST_WORDS])
    pairs = run.pairs
    known = [pair for pair in pairs if index.notes.count(pair)]
    if pairs and not known and any(map(index.notes.count, run.parts)):
        notices.append(f"no note has '{run.text}'; searched for its characters")
    weights = dict.fromkeys(run.parts, _CHARACTER if known else 1.0) | dict.fromkeys(known, 1.0)
    covering: list[Ways] = [
        [(pair,) for pair in pairs[max(at - 1, 0) : at + 1] if pair in known] or [(character,)]
        for at, character in enumerate(run.parts)
    ]
    return Concept(run.text, weights, [(term,) for term in known or run.parts], covering)


def _guessed(index: TextIndex, word: Word, notices: list[str], alone: bool, quiet: bool) -> Concept | None:
    from indexer.search.spelling import alternatives

    guesses = alternatives(index, word.text.replace("_", ""), shortest_prefix=2 if alone else 3)
    if not guesses:
        notices += [] if quiet else [f"no note has '{word.text}'"]
        return None
    shown = ", ".join(f"'{guess}'" for guess in guesses[:3]) + (" and more" if guesses[3:] else "")
    notices.append(f"no note has '{word.text}'; searched for {shown}")
    # BM25 would favour the rarest guess, which is the least likely one.
    rarity = {term: index.idf(term) for term in map(index.analyzer.stem, guesses)}
    weights = {term: _GUESSED * (min(rarity.values()) / idf) ** 2 for term, idf in rarity.items()}
    ways: Ways = [(term,) for term in weights]
    return Concept(word.text, weights, ways, [ways], meant=guesses[0])


def _neighbours(words: list[Word], concepts: dict[Word, Concept]) -> list[tuple[str, str, int]]:
    placed = [(at, next(iter(concepts[w].weights))) for at, w in enumerate(words) if w.term and w in concepts]
    pairs = [(a, b, j - i - 1) for (i, a), (j, b) in pairwise(placed) if a != b and j - i <= 3]
    return list(dict.fromkeys(pairs))[:_MOST_PAIRS]

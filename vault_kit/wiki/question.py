"""A question as weighted words: what it names, what it asks of that, and which of them a text has."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from rapidfuzz.distance import OSA

from indexer.language import find_values, root_of, split_words, word_list
from indexer.search import alternatives
from vault_kit.search import passages

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot

_FRAME_WEIGHT = 0.2
_VERB_WEIGHT = 0.6  # an answer keeps the question's nouns more often than its verb
_VERB = re.compile(r"\b(?:I|we|you) ([a-z]+)\b|\b([a-z]+ed)\?|^[Ww]ho ([a-z]+)\b")
_AFTER_DO = re.compile(r"(?i)\b(?:do|does|did) (?:the )?\S+ ([^?]+)")
_QUANTITY = re.compile(r"(?i)\bhow (?:many|much)\b")
# A way, a reason, or a yes or no.
_WANTS_MORE = re.compile(r"(?i)(?:why|(?:how )?(?:do|does|did|is|are|was|were|can|should)|how to|.* I)\b")
_MISSPELT_FROM = 6  # letters; a shorter word that no note has is more likely another word than a slip
_FEW_NOTES = 20
_MOST_WORDS = 30  # in which the names of notes are looked for
_DOTTED = re.compile(r"(?<![\w.])[A-Za-z]{1,2}(?:\.[A-Za-z]{1,2})+\b")
_CAPITALS = re.compile(r"\b[A-Z]{3,6}(?=s?\b)")


class Question:
    """Its terms are roots, on which a word's forms and spellings agree."""

    def __init__(self, vault: Snapshot, text: str) -> None:
        self._vault, self._index = vault, vault.text_index
        self.text = _reworded(_undotted(text), self._corrected)
        self._roots: dict[str, str] = {}
        self._frame = self._all_terms(" ".join(word_list("question_words")))
        idf = self._index.term_weights(self.text)
        self.weights: dict[str, float] = {}
        for word in _words(self.text):  # a word is as common as its commonest form
            for term in idf.keys() & self._index.analyzer.terms(word)[-1:]:
                idf[term] = min([idf[term], *map(self._index.idf, self._forms(word))])
        for term, rarity in idf.items():
            self.weights[root_of(term)] = (1 + rarity) * (
                _FRAME_WEIGHT if root_of(term) in self._frame else 1
            )
        self._alike = list(self._initialisms())
        verbs = " ".join("".join(found) for found in _VERB.findall(self.text))
        if after_do := _AFTER_DO.search(self.text):
            verbs += " " + next((word for word in after_do[1].split() if word in word_list("verbs")), "")
        for term in self.terms(verbs) - self._frame:
            self.weights[term] *= _VERB_WEIGHT
        self.names = {name: terms for name in self._names() if (terms := self.terms(name) - self._frame)}
        self.names = {name: terms for name, terms in self.names.items() if not self._is_everywhere(name)}
        self.subject = max(self.names.values(), key=self._rarest, default=set())
        # A question of how to do something asks for no one fact of what it names.
        is_how_to = any(found[0] for found in _VERB.findall(self.text))
        self.telling = self.weights.keys() - self._frame
        self.asked = set() if is_how_to else self.telling.difference(*self.names.values())
        self.wants_phrase = not _WANTS_MORE.match(self.text)
        self.notes = set(self._named_notes())
        self._wants_figure = bool(_QUANTITY.search(self.text))

    def wordings(self) -> list[str]:
        """What to search for: the question, and the same in the vault's other forms of its words."""

        def other(word: str) -> str:
            if sum(map(str.isupper, word)) > 1 and len(word) <= 4:
                return word if word.isupper() else " ".join(re.findall("[A-Z][a-z]*", word))
            return next(iter(self._forms(word).values()), word)

        alike = [words for words, _ in self._alike]
        return [" ".join([text, *alike]) for text in dict.fromkeys([self.text, _reworded(self.text, other)])]

    def terms(self, text: str) -> set[str]:
        """Those of the question that the text has: in any form, abbreviated or spelt out."""
        found = self.weights.keys() & self._all_terms(f"{text} {_undotted(' '.join(_DOTTED.findall(text)))}")
        return found.union(*(terms for words, terms in self._alike if _phrase(words).search(text)))

    def weight(self, terms: set[str]) -> float:
        return sum(self.weights[term] for term in terms)

    def share(self, terms: set[str]) -> float:
        return self.weight(terms) / sum(self.weights.values())

    def lacks_figure(self, text: str) -> bool:
        """Whether it asks how many or how much, and the text has no number."""
        if not self._wants_figure:
            return False
        for name in self.names:  # a version is no figure
            text = text.replace(name, "")
        return not re.search(r"\d", text) and not list(find_values(text))

    def _is_everywhere(self, name: str) -> bool:
        """Whether most notes have the name, so that an answer need not repeat it."""
        notes = self._index.notes
        having = min(map(notes.count, self._index.analyzer.terms(name)))
        return having > max(notes.searcher.num_docs / 2, _FEW_NOTES)

    def _rarest(self, terms: set[str]) -> float:
        return max(self.weights[term] for term in terms)

    def _all_terms(self, text: str) -> set[str]:
        terms = set(self._index.analyzer.terms(text))
        self._roots.update((term, root_of(term)) for term in terms - self._roots.keys())
        return {self._roots[term] for term in terms}

    def _names(self) -> Iterator[str]:
        """Runs of capitalised words with their version numbers, and hyphenated names of notes."""
        words = split_words(re.sub(r"['’]s\b|[,;:?]", " a ", self.text), joined_by=".-")
        if not any(word.islower() for word in split_words(self.text) if len(word) > 3) and len(words) > 5:
            return  # in title case, capitals say nothing
        run: list[str] = []
        for at, word in enumerate([*words, ""]):
            is_name = word[1:] != word[1:].lower() or (at and word[:1].isupper() and word != "I")
            if is_name or (run and word[:1].isdigit()) or ("-" in word and self._vault.catalog.named(word)):
                run.append(word)
            elif run:
                yield " ".join(run)
                run = []

    def _named_notes(self) -> Iterator[str]:
        """The notes that are called as one of its names is, or as a run of its words."""
        words = re.sub(r"['’]s\b|[?,]", "", self.text).split()[:_MOST_WORDS]
        runs = (
            " ".join(words[at : at + size]) for size in range(2, 7) for at in range(len(words) - size + 1)
        )
        for name in {*self.names, *runs}:
            for spelling in {name, name.replace(" ", "-")}:
                yield from self._vault.catalog.named(spelling)[:3]

    def _initialisms(self) -> Iterator[tuple[str, set[str]]]:
        """Other words for some of its terms, as "RMS" is for "root mean square" and the reverse."""
        for short in _CAPITALS.findall(self.text):
            if long := self._spelt_out(short):
                yield long, self.weights.keys() & self._all_terms(short)
        words = _words(self.text)
        for run in (words[at : at + size] for size in (3, 4) for at in range(len(words) - size + 1)):
            terms, short = self._all_terms(" ".join(run)), "".join(word[0] for word in run).upper()
            if len(own := terms & self.weights.keys()) > 1 and terms == self._all_terms(
                self._spelt_out(short)
            ):
                yield short, own

    def _spelt_out(self, short: str) -> str:
        """Initials match by chance, so only what a note writes right beside them counts."""
        if not self._index.notes.count(short.lower(), "spellings"):
            return ""
        long = "(?i:" + "[ -]".join(f"{letter}[a-z]+" for letter in short) + ")"
        beside = re.compile(rf"\b({long})[*_ ]*\([*_]*{short}s?\b|\b{short}s?[*_ ]*[(:=–—-][*_ ]*({long})")
        found = (beside.search(p.text) for p in passages(self._vault, short, mode="keyword"))
        return next((match[1] or match[2] for match in found if match), "")

    def _forms(self, word: str) -> dict[str, str]:
        """The vault's words with this one's root and another stem, by their stems."""
        stem = self._index.analyzer.stem
        own = stem(word.lower())
        if len(own) < 5:
            return {}
        near = self._index.notes.searcher.terms_with_prefix("spellings", root_of(own)[:-2])
        return {stem(w): w for w, _ in near if stem(w) != own and root_of(stem(w)) == root_of(own)}

    def _corrected(self, word: str) -> str:
        """A slip that no note has becomes the vault's word. A name stays: a near one is another name."""
        index = self._index
        if len(word) < _MISSPELT_FROM - 1 or not (word.isascii() and word.islower()):
            return word
        if any(map(index.notes.count, index.analyzer.terms(word))):
            return word
        near = alternatives(index, word, shortest_prefix=len(word) + 1)
        alike = (other for other in near if other[:2] == word[:2] and OSA.distance(word, other) == 1)
        return next((other for other in alike if max(len(word), len(other)) >= _MISSPELT_FROM), word)


def _words(text: str) -> list[str]:
    """Without figures and names such as "llama3", whose near spellings are other names."""
    return list(filter(str.isalpha, split_words(text, whole_runs=True)))


def _reworded(text: str, other: Callable[[str], str]) -> str:
    """The text with `other` of each of its `_words` in its place."""
    done = ""
    for word in split_words(text, whole_runs=True):
        before, _, text = text.partition(word)
        done += before + (other(word) if word.isalpha() else word)
    return done + text


def _phrase(words: str) -> re.Pattern[str]:
    pattern = r"\b" + re.sub("[ -]", "[ -]", words) + r"s?\b"
    return re.compile(pattern, 0 if words.isupper() else re.IGNORECASE)


def _undotted(text: str) -> str:
    """ "Ph.D" as "PhD"."""
    return _DOTTED.sub(lambda short: short[0].replace(".", ""), text)

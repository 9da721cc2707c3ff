"""What is known about one word, in any inflection."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from indexer.language import BASE_FORMS, fold, split_words
from indexer.search import analyzer
from lint.claims import lexicon

FUNCTION_WORDS = (
    lexicon.DETERMINERS | lexicon.PRONOUNS | lexicon.AUXILIARIES | lexicon.PREPOSITIONS | lexicon.NEGATIONS
    | lexicon.FILLERS | lexicon.JOINERS | lexicon.FORMERLY | {"or", "'s"}
)  # fmt: skip
_KNOWN = FUNCTION_WORDS.union(
    lexicon.VERBS, lexicon.NOUNS, lexicon.CATEGORIES, lexicon.PLAIN_HEADINGS, lexicon.SYNONYMS,
    lexicon.ATTRIBUTES, lexicon.SINGLE, lexicon.OPPOSITES, lexicon.OPPOSITES.values(),
    lexicon.LIGHT, lexicon.MANY, lexicon.HEDGES, lexicon.STATES, lexicon.SCOPES,
)  # fmt: skip
_ENDINGS = (
    ("ies", "y"),
    ("s", ""),
    ("es", ""),
    ("ied", "y"),
    ("ed", "e"),
    ("ed", ""),
    ("ing", "e"),
    ("ing", ""),
)
_IRREGULAR = {**BASE_FORMS, "led": "lead", "left": "leave", "rose": "rise", "had": "have", "has": "have"}
_ABSTRACT = re.compile(r".{3}(?:ing|tions?|sions?|ments?|ness|ship|ity|ance|ence|ly|able|ed)$")
_DAYS = {
    "day:weekday": ("day:mon", "day:tue", "day:wed", "day:thu", "day:fri"),
    "day:weekend": ("day:sat", "day:sun"),
}


class Lexeme(NamedTuple):
    lemmas: tuple[str, ...]  # the plain forms that it may have, itself first
    stem: str
    concept: str  # the same for synonyms; "" for a word that says nothing
    is_verb: bool
    ending: Literal["", "s", "past", "ing"]
    is_common: bool

    def among(self, words: frozenset[str]) -> bool:
        return not words.isdisjoint(self.lemmas)


@lru_cache(maxsize=200_000)
def word_of(lower: str) -> Lexeme:
    lemmas = _lemmas(lower)
    stem = analyzer("english").stem(lower if lower.isascii() else fold(lower))
    concept = stem
    for lemma in lemmas:
        if lemma in lexicon.SYNONYMS or lemma in lexicon.ATTRIBUTES:
            concept = lexicon.SYNONYMS.get(lemma, lemma)
            break
        if lemma in lexicon.LIGHT or lower in FUNCTION_WORDS:
            concept = ""
            break
    if lower.endswith("ly") and len(lower) > 6 and concept == stem and _KNOWN.isdisjoint(lemmas):
        concept = ""  # an adverb
    is_common = not _KNOWN.isdisjoint(lemmas) or _ABSTRACT.search(lower) is not None
    return Lexeme(lemmas, stem, concept, not lexicon.VERBS.isdisjoint(lemmas), _ending(lower), is_common)


def _lemmas(word: str) -> tuple[str, ...]:
    found = [word]
    if word in _IRREGULAR:
        found.append(_IRREGULAR[word])
    if word.endswith("ment") and word[:-4] in lexicon.SYNONYMS:
        found.append(word[:-4])
    for ending, plain in _ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) + len(plain) > 2:
            base = word.removesuffix(ending)
            found.append(base + plain)
            if not plain and ending in ("ed", "ing") and base[-1] == base[-2]:
                found.append(base[:-1])
    return tuple(found)


def _ending(word: str) -> Literal["", "s", "past", "ing"]:
    if word.endswith("s") and not word.endswith(("ss", "us", "is")):
        return "s"
    if (
        (word.endswith("ed") and not word.endswith("eed") and len(word) > 3)
        or word in _IRREGULAR
        or word == "born"
    ):
        return "past"
    return "ing" if word.endswith("ing") else ""


@lru_cache(maxsize=5_000)
def words_in(text: str) -> tuple[str, ...]:
    """In lower case, without possessives. A number keeps its dots."""
    text = re.sub(r"['’]s|\.(?!\d)", " ", text.lower())
    return tuple(split_words(text, joined_by=".", whole_runs=True))


@lru_cache(maxsize=50_000)
def name_stems(name: str) -> tuple[str, ...]:
    """A name without its case, punctuation and small words. A last letter stays: Plan A is not Plan B."""
    words = words_in(name)
    kept = [
        w
        for i, w in enumerate(words)
        if w not in FUNCTION_WORDS or (i and len(w) == 1 and i == len(words) - 1)
    ]
    return tuple(word_of(word).stem for word in kept or words)


def concepts(words: Iterable[str]) -> frozenset[str]:
    return frozenset(word_of(word).concept for word in words) - {""}


@lru_cache(maxsize=100)
def implied_by(family: str) -> frozenset[str]:
    """The concepts that go without saying beside a value of this family."""
    return concepts(lexicon.IMPLIED.get(family, ()))


def scopes_named(words: Iterable[str]) -> frozenset[str]:
    named = (lexicon.SCOPES[word] for word in words if word in lexicon.SCOPES)
    return frozenset(scope for name in named for scope in _DAYS.get(name, (name,)))


def scopes_in(text: str) -> frozenset[str]:
    """The circumstances that a heading, a path or a cell names."""
    found = set(scopes_named(words_in(text)))
    found.update(f"year:{year}" for year in re.findall(r"(?<![\w.-])(?:FY ?)?((?:19|20)\d\d)(?![\w-])", text))
    return frozenset(found | ({"region:usa"} if re.search(r"\bUS\b", text) else set()))


CATEGORY_STEMS = frozenset(word_of(word).stem for word in lexicon.CATEGORIES)
# "Limited", "subscription" and "building" name a kind, but their concepts are attributes.
CATEGORY_CONCEPTS = concepts(lexicon.CATEGORIES) - {"max", "price", "build"}

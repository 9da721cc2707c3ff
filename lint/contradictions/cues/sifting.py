"""A quick test of whether a sentence may hold a cue at all. Most prose does not."""

import re
from functools import lru_cache

from lint.contradictions.cues.facets import PLACES, ROLES
from lint.contradictions.english import lexicon
from lint.contradictions.english.vocabulary import word_of
from lint.contradictions.grammar.parsing import is_blurb, words_of
from lint.contradictions.reading import END
from lint.contradictions.values.finding import find_values
from lint.contradictions.values.units import NUMBERS, ORDINALS

_SPELLED = frozenset().union(NUMBERS, ORDINALS, lexicon.word_set("free hour day week month year dozen half"))
_ROLES = frozenset().union(
    ROLES, PLACES, lexicon.JOBS, lexicon.word_set("place report work run native grow marry")
)
_DEFINITION = re.compile(
    r"(?:['’]s|\b(?i:the|our|its|his|her|whose)) [^.,;]{3,60} is(?: \S+){1,3}(?:[,;]|$)|made of"
)


@lru_cache(maxsize=2_000)
def has_cue(text: str) -> bool:
    words = words_of(text)
    if any(map(_may_be_a_value, words)):
        return True
    if not words or is_blurb(text):
        return False
    has_name = END in text or any(word[0].isupper() for word in words[1:]) or words[-1] in lexicon.JOBS
    return (has_name and any(map(_is_role, words))) or (" is " in text and bool(_DEFINITION.search(text)))


@lru_cache(maxsize=100_000)
def _may_be_a_value(word: str) -> bool:
    return word.lower() in _SPELLED or any(find_values(word))


@lru_cache(maxsize=100_000)
def _is_role(word: str) -> bool:
    return word_of(word.lower()).among(_ROLES)

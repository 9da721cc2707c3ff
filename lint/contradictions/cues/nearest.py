"""The cue that is nearest to a value."""

from typing import NamedTuple

from lint.contradictions.cues.facets import CUES, facet_in, repeatable
from lint.contradictions.cues.sentence import Sentence

_FURTHEST = 14  # tokens
_FAR = 3  # what a comma adds to the distance, and each step past the value
_OVERRULING = ("excess", "deposit", "budget", "rent", "salary")  # "we pay £500 as a deposit"


class Cue(NamedTuple):
    distance: float
    at: int
    facet: str


def nearest_cue(sentence: Sentence, index: int, family: str, *, other_than: int | None = None) -> Cue | None:
    """No other value of the family may stand between them."""
    if family not in CUES:
        return None
    steps = (-1,) if sentence.word_at(index - 1) == "from" else (-1, 1)
    found = (_first_cue(sentence, index, step, family, other_than) for step in steps)
    return min(filter(None, found), default=None)


def _first_cue(sentence: Sentence, index: int, step: int, family: str, other_than: int | None) -> Cue | None:
    distance, end = 0.0, sentence.around(index).end
    for at in range(index + step, index + step * _FURTHEST, step):
        token = sentence.at(at)
        if token is None or token.lower == ";" or (token.value and token.value.family == family):
            break
        distance += 1 if step < 0 else 0.5 if at == index + 1 else _FAR
        distance += _FAR * (token.lower in (",", "and"))
        is_past = token.word.ending == "past"
        if (
            token.kind != "word"
            or at == other_than
            or (is_past and sentence.word_at(at - 1) in ("a", "an", "the"))
        ):
            continue
        if token.lower != "found" and (facet := facet_in(CUES[family], token.word)):  # that is of "find"
            return Cue(distance - _FAR * (token.lower in _OVERRULING), at, facet)
        if is_past and token.word.concept and (family == "date" or at >= end):  # another event begins
            return Cue(distance, at, repeatable(token.word.concept)) if family == "date" else None
    return None

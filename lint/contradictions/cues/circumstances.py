"""Whether, when and where a cued value is said to hold."""

from itertools import takewhile

from lint.contradictions.cues.facets import DUE, LASTING, UNCUED
from lint.contradictions.cues.found import Found
from lint.contradictions.cues.sentence import Sentence
from lint.contradictions.english.vocabulary import scopes_named
from lint.contradictions.grammar.parts import WHEN, billing_periods, concepts_of
from lint.contradictions.grammar.tokens import Token
from lint.contradictions.model import Tense, Value, Words


def is_lasting(found: Found) -> bool:
    return found.facet in LASTING or (found.value.kind == "date" and found.facet not in (UNCUED, *DUE))


def holds(sentence: Sentence, found: Found) -> bool:
    stretch = sentence.around(found.at)
    if found.value.kind == "name" and sentence.word_at(0) in ("a", "an"):
        return False  # "a video hosted by Ann" leaves room for another
    if (
        sentence.word_at(stretch.start) == "i"
        and found.value.kind == "amount"
        and found.value.family != "money"
    ):
        return False  # how far along I am, or what I took
    return sentence.is_asserted(found.at) and (is_lasting(found) or not sentence.is_over(stretch))


def tense_of(sentence: Sentence, found: Found) -> Tense:
    is_timeless = is_lasting(found) or sentence.is_attributive(found.at)
    return "event" if is_timeless else sentence.tense_of(sentence.around(found.at))


def scope_of(sentence: Sentence, found: Found) -> Words:
    """The circumstances that stand beside the value, or at the front of the sentence."""
    value, used = found.value, {found.at, *found.cues}
    beside = [token for part in set(map(sentence.around, used)) for token in sentence.of(part)]
    front = sentence.opening()
    opening = [] if used.intersection(front) else sentence.tokens[front.start : front.stop]
    scope = set(scopes_named(token.lower for token in (*beside, *opening)))
    if is_lasting(found):
        return frozenset(name for name in scope if name.startswith(("platform:", "region:")))
    if conditions := _conditions(opening):
        scope.add(f"condition:{conditions}")
    subject = (
        sentence.tokens[at].value for at in sentence.subject_of(sentence.around(found.at)) if at != found.at
    )
    scope.update(
        f"condition:{one.text.lower()}"
        for one in subject
        if one and one.kind == "amount" and one.low != one.scale
    )
    scope |= billing_periods(value, sentence.tokens)
    others = (token.value for token in (*beside, *opening) if token.value and token.value.text != value.text)
    return frozenset(scope.union(*(_told_by(other, value) for other in others)))


def _conditions(opening: list[Token]) -> str:
    """As in "In a fan oven, …", but not "In Kelpie, …"."""
    opening = list(takewhile(lambda token: token.kind != "name", opening))
    amounts = [token.text for token in opening if token.value and token.value.kind == "amount"]
    return " ".join([*sorted(concepts_of(opening)), *amounts])


def _told_by(other: Value, value: Value) -> list[str]:
    if other.kind == "date" and (value.kind not in WHEN or other.forms[0].endswith("?")):
        return [f"year:{other.forms[0].removesuffix('-?-?')}"]
    if other.kind == "weekday" and value.kind != "date":
        return [f"day:{day}" for day in other.forms]
    return [f"condition:{other.text.lower()}"] if other.kind == "version" else []

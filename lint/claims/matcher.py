"""Whether two claims speak of the same attribute of the same thing, and if so whether they agree."""

import math
from collections import defaultdict

from indexer.language import Relation, Value, compare_values
from lint.claims import lexicon
from lint.claims.model import Claim, Words
from lint.claims.vocabulary import CATEGORY_CONCEPTS, concepts

_LIMITS = frozenset({"max", "min", "capacity"})
_GENERAL = CATEGORY_CONCEPTS | concepts(lexicon.GENERAL)
_LABELS = {
    "date": "date", "time": "time", "weekday": "day", "money": "price", "mass": "weight", "length": "length",
    "duration": "duration", "ip": "address", "phone": "phone", "email": "email", "state": "status",
}  # fmt: skip
_PHYSICAL = ("area", "volume", "temperature")  # the unit alone says what is measured
_FAR = 5  # times: amounts further apart more likely measure two things
_USUAL = frozenset({"environment:production"})  # what a statement means when it names no circumstance


def relation(a: Claim, b: Claim) -> Relation:
    if a.subject != b.subject or a.value.family != b.value.family:
        return "unrelated"
    a, b = sorted((a, b), key=lambda claim: (claim.value[:2], claim.quote))  # so that order cannot matter
    if not _same_circumstances(a, b):
        return "unrelated"
    if a.value.kind == "truth":
        return _truths(a, b)
    if not _same_attribute(a, b) or (a.form == b.form == "sentence" and (a.value.is_open or b.value.is_open)):
        return "unrelated"
    found = compare_values(a.value, b.value, limits=all(_LIMITS & claim.attribute.said for claim in (a, b)))
    if a.negated or b.negated:
        return "unrelated" if found != "agree" else "agree" if a.negated == b.negated else "conflict"
    return found


def needed_by(claim: Claim) -> Words:
    """The concepts that another claim must know of, to be about the same attribute."""
    return (claim.attribute.said if claim.value.kind == "truth" else claim.attribute.core) - _GENERAL


def _same_circumstances(a: Claim, b: Claim) -> bool:
    if a.entry and b.entry and a.entry != b.entry:
        return False
    if {a.tense, b.tense} == {"past", "present"} and not (
        a.value.kind == "date" and not (a.attribute.core or b.attribute.core)
    ):
        return False
    if not (a.scope or b.scope or (a.setting and b.setting)):
        return True
    first, second = _by_dimension(a), _by_dimension(b)
    for dimension in first.keys() | second.keys():
        if first[dimension] and second[dimension]:
            if first[dimension].isdisjoint(second[dimension]):
                return False
        elif (first[dimension] & a.scope | second[dimension] & b.scope) - _USUAL:
            is_hour = a.value.kind == "time" and not {"open", "end"} & a.attribute.said
            if not (dimension == "day" and is_hour):  # what recurs on one day has one time
                return False
    return True


def _by_dimension(claim: Claim) -> defaultdict[str, set[str]]:
    """What the statement says of a dimension overrides what its path suggests."""
    found = defaultdict(set)
    for scope in claim.scope:
        found[scope.partition(":")[0]].add(scope)
    stated = set(found)
    for scope in claim.setting:
        if (dimension := scope.partition(":")[0]) not in stated:
            found[dimension].add(scope)
    return found


def _known(claim: Claim) -> Words:
    """Everything in or around the claim that the other's words may refer to."""
    words = claim.attribute.said | claim.attribute.detailed() | claim.topic
    return words.union(claim.naming, *(lexicon.COVERS.get(word, ()) for word in words))


def _same_attribute(a: Claim, b: Claim) -> bool:
    """Each side's nouns must be among the other's. Freer wording is for a reviewer."""
    known = _known(a), _known(b)
    general = frozenset() if a.path == b.path else _GENERAL
    if any(c.attribute.core - (general - c.attribute.strict) - k for c, k in ((a, known[1]), (b, known[0]))):
        return False
    shared = (a.attribute.said & known[1] | b.attribute.said & known[0]) - _GENERAL
    if not (shared or all(map(_speaks_for_itself, (a, b))) or a.attribute.said & b.attribute.said):
        return False
    spare = (
        (a.attribute.verbs | a.attribute.detailed()) - known[1],
        (b.attribute.verbs | b.attribute.detailed()) - known[0],
    )
    spare = spare[0] - general, spare[1] - general
    return not any(spare) or (not all(spare) and _may_be_wording(a, b, spare[0] | spare[1], shared))


def _may_be_wording(a: Claim, b: Claim, spare: Words, shared: Words) -> bool:
    """Whether a verb or a detail that only one side has leaves the attribute as it is."""
    if a.path == b.path or not spare.isdisjoint(lexicon.PHASES):
        return False
    if a.value.kind == "amount":
        if any(
            spare & claim.attribute.detailed(kind) for claim in (a, b) for kind in ("as ", "by ", "with ")
        ):
            return False  # it holds only in that way
        shared = shared & a.attribute.said & b.attribute.said
        is_bare = not (a.attribute.core or b.attribute.core)
        is_named = bool(shared) or (is_bare and a.value.family in _PHYSICAL)
        return is_named and a.tense == b.tense == "present" and _ratio(a.value, b.value) < _FAR
    if a.value.kind in ("time", "weekday"):  # one side may also say where
        return bool(shared) or spare.isdisjoint(a.attribute.verbs | b.attribute.verbs)
    return a.value.kind == "state" or (bool(shared) and a.value.kind != "date")


def _ratio(a: Value, b: Value) -> float:
    """How many times the larger of two amounts is the smaller."""
    small, large = sorted(abs(value.low if math.isfinite(value.low) else value.high) for value in (a, b))
    return large / small if small and a.kind == b.kind == "amount" else 1


def _speaks_for_itself(claim: Claim) -> bool:
    """A price or a date may stand alone; a bare number or a name needs an attribute."""
    value = claim.value
    if value.family == "number":
        return value.kind == "version" or (value.kind == "amount" and "." in "".join(value.forms))
    return value.kind != "name"


def _asserted(claim: Claim) -> Words:
    """The "team" of "the team has no lead" only stands for the subject."""
    return claim.attribute.core - CATEGORY_CONCEPTS | claim.attribute.verbs


def _truths(a: Claim, b: Claim) -> Relation:
    """A denial conflicts with a statement of just what it denies, which may add where or how."""
    if {a.value.unit, b.value.unit} == {"switch", "ability"}:
        return "unrelated"  # what is supported may be switched off
    ignored = a.naming | b.naming
    if a.negated == b.negated:
        first, second = ((_asserted(claim) | claim.attribute.detailed()) - ignored for claim in (a, b))
        return "agree" if first and first == second else "unrelated"
    denial, other = (a, b) if a.negated else (b, a)
    denied, said = _asserted(denial) - ignored, _asserted(other) - ignored
    denied |= denial.attribute.detailed() - ignored - CATEGORY_CONCEPTS
    if not denied or not denied <= said | other.attribute.detailed() | other.topic:
        return "unrelated"
    more = said - denied - CATEGORY_CONCEPTS
    are_descriptions = a.value.forms and b.value.forms and more <= other.attribute.verbs  # "is not a café"
    return "conflict" if not more or are_descriptions else "unrelated"


def difference(a: Claim, b: Claim) -> str:
    """The attribute that is disputed, such as "port"."""
    labels = [
        " ".join(
            word for word in claim.attribute.label.split() if not concepts([word]) & (a.naming | b.naming)
        )
        for claim in sorted((a, b), key=lambda claim: claim.form == "sentence")
    ]
    return next(filter(None, labels), _LABELS.get(a.value.family, ""))

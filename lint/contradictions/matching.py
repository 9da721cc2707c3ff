"""Whether two claims speak of the same attribute of the same thing, and if so whether they agree."""

import math
from collections import defaultdict

from lint.contradictions import lexicon
from lint.contradictions.agreement import compare_values
from lint.contradictions.model import Claim, Relation, Value, Words
from lint.contradictions.vocabulary import CATEGORY_CONCEPTS, CATEGORY_STEMS, concepts

_LIMITS = frozenset({"max", "min", "capacity"})
# Nouns so general that one side may leave them out.
_GENERAL = CATEGORY_CONCEPTS | concepts(
    ["staff", "user", "file", "item", "request", "customer", "batch", "entry", "object", "data", "guest"]
)
_TELLING = lexicon.ATTRIBUTES - {"max"} | concepts(lexicon.QUALIFIERS)
_LABELS = {
    "date": "date", "time": "time", "weekday": "day", "money": "price", "mass": "weight", "length": "length",
    "duration": "duration", "ip": "address", "phone": "phone", "email": "email", "state": "status",
}  # fmt: skip
_TELLING_UNITS = ("data", "percent", "power", "bandwidth", "temperature", "database", "host", "os")
_FAR = 5  # times
_USUAL = frozenset({"environment:production"})  # what a statement means when it names no circumstance


def relation(a: Claim, b: Claim) -> Relation:
    if not (_same_subject(a, b) and _same_circumstances(a, b)):
        return "unrelated"
    if a.value.kind == "truth" or b.value.kind == "truth":
        return _truths(a, b) if a.value.kind == b.value.kind else "unrelated"
    if not _same_attribute(a, b):
        return "unrelated"
    found = compare_values(a.value, b.value, limits=all(_LIMITS & _said(claim) for claim in (a, b)))
    if a.negated or b.negated:
        return "unrelated" if found != "agree" else "agree" if a.negated == b.negated else "conflict"
    return found


def _same_subject(a: Claim, b: Claim) -> bool:
    if a.path != b.path and (a.standing == b.standing == "own" or a.kin & b.kin):
        return False
    if a.path == b.path and not _comparable_in_one_note(a, b):
        return False
    if a.subject == b.subject:
        return True
    kinds = [CATEGORY_STEMS.intersection(claim.subject) for claim in (a, b)]
    if all(kinds) and kinds[0].isdisjoint(kinds[1]):
        return False
    short, long = sorted((a.subject, b.subject), key=len)
    if (
        len(short) == 2
        and len(long) == 3
        and short == long[::2]
        and not long[1][0].isdigit()
        and "guessed" not in (a.standing, b.standing)
    ):
        return True  # a middle name
    return all(stem in y.words or stem in CATEGORY_STEMS for x, y in ((a, b), (b, a)) for stem in x.subject)


def _comparable_in_one_note(a: Claim, b: Claim) -> bool:
    """One writer, on one page, seldom disagrees with themselves except about what they name outright."""
    if (
        a.line == b.line
        or "guessed" in (a.standing, b.standing)
        or (a.topic != b.topic and a.topic and b.topic)
    ):
        return False
    return (a.form == "property") != (b.form == "property") or (
        a.form == b.form == "sentence" and a.is_named and b.is_named
    )


def _same_circumstances(a: Claim, b: Claim) -> bool:
    if a.entry and b.entry and a.entry != b.entry:
        return False
    if {a.tense, b.tense} == {"past", "present"} and not (
        a.value.kind == "date" and not (a.attribute.core | b.attribute.core)
    ):
        return False
    if not (a.scope or b.scope or (a.setting and b.setting)):
        return True
    first, second = _by_dimension(a), _by_dimension(b)
    for dimension in first.keys() | second.keys():
        if first[dimension] and second[dimension]:
            if first[dimension].isdisjoint(second[dimension]):
                return False
        elif stated := (first[dimension] & a.scope | second[dimension] & b.scope) - _USUAL:
            recurs = (
                dimension == "day"
                and a.value.kind in ("time", "name", "code")
                and not {"open", "end"} & _said(a)
            )
            if stated and not recurs:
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


def _said(claim: Claim) -> Words:
    return claim.attribute.core | claim.attribute.verbs


def _details(claim: Claim) -> Words:
    return frozenset(detail.partition(" ")[2] for detail in claim.attribute.details)


def _known(claim: Claim) -> Words:
    """Everything in or around the claim that the other's words may refer to."""
    words = _said(claim) | _details(claim) | claim.topic
    return words.union(claim.naming, *(lexicon.COVERS.get(word, ()) for word in words))


def _same_attribute(a: Claim, b: Claim) -> bool:
    """Each side's words must be among the other's, but for a little that may be wording."""
    known = _known(a), _known(b)
    nouns = a.attribute.core - known[1], b.attribute.core - known[0]
    verbs = a.attribute.verbs - known[1], b.attribute.verbs - known[0]
    common = _said(a) & known[1] | _said(b) & known[0]
    shared = common - a.naming - b.naming - _GENERAL
    spare = (nouns[0] | nouns[1]) - _GENERAL
    is_narrower = nouns[0] & a.attribute.strict or nouns[1] & b.attribute.strict
    if is_narrower or all(nouns) or (spare and not _may_be_wording(a, b, spare, shared)):
        return False
    if any(verbs) and not _are_paraphrases(a, b, verbs, shared):
        return False
    if (spare or (any(verbs) and not shared)) and not _are_near(a.value, b.value):
        return False
    if not (common or all(map(_speaks_for_itself, (a, b)))):
        return False
    if "own" not in (a.standing, b.standing) and a.topic - known[1] and b.topic - known[0]:
        return False
    return not shared.isdisjoint(("birth", "death")) or not _contrast(a, b, known)


def _may_be_wording(a: Claim, b: Claim, spare: Words, shared: Words) -> bool:
    """Whether a noun that only one side has leaves the attribute as it is."""
    field, bare = (a, b) if _said(a) else (b, a)
    is_telling_unit = a.value.family in _TELLING_UNITS or (
        a.value.kind == "state" and a.value.unit in _TELLING_UNITS
    )
    if is_telling_unit and field.form != "sentence" and not _said(bare) and not bare.attribute.details:
        return (
            len(spare) == 1 and field.standing == "own" and a.path != b.path
        )  # "Storage: 5 GB", "you get 8 GB"
    are_rates = bool(a.value.per and b.value.per) and a.value.family != "money"
    is_guessed = any(claim.standing == "guessed" and claim.is_named for claim in (a, b))
    is_anchored = (bool(shared) or are_rates) and not is_guessed and a.path != b.path
    # A field that counts something needs only that noun: `shards: 6`, "the index is split into 12 shards".
    is_count = a.value.family == "number" and shared.isdisjoint(lexicon.ATTRIBUTES)
    most = 2 if is_count and (a.form == "sentence") != (b.form == "sentence") else 1
    return is_anchored and len(spare) <= most and spare.isdisjoint(_TELLING)


def _are_near(a: Value, b: Value) -> bool:
    """Amounts that are far apart more likely measure two things than misstate one."""
    sizes = sorted(abs(value.low if math.isfinite(value.low) else value.high) for value in (a, b))
    return a.kind != "amount" or b.kind != "amount" or sizes[1] <= _FAR * sizes[0]


def _speaks_for_itself(claim: Claim) -> bool:
    """A price or a date may stand alone; a bare number or a name needs an attribute."""
    value = claim.value
    if value.family == "number":
        return value.kind == "version" or (value.kind == "amount" and "." in "".join(value.forms))
    return value.kind != "name" or (claim.standing == "guessed" and claim.is_named)


def _are_paraphrases(a: Claim, b: Claim, verbs: tuple[Words, Words], shared: Words) -> bool:
    """Whether the verbs that only one side has may be taken to add nothing."""
    unmatched = verbs[0] | verbs[1]
    for words, claim, other in ((verbs[0], a, b), (verbs[1], b, a)):
        if words and claim.tense != "present" and other.tense == "present":
            return False  # something that happened once, against how things are
    if all(verbs):
        return bool(shared) and a.tense == b.tense == "present" and unmatched.isdisjoint(lexicon.PHASES)
    if shared:
        return unmatched.isdisjoint(lexicon.PHASES) or (len(shared) > 1 and a.value.kind == "amount")
    is_firm = "guessed" not in (a.standing, b.standing) and a.tense == b.tense == "present"
    return is_firm and unmatched.isdisjoint(lexicon.ATTRIBUTES - {"keep"})


def _contrast(a: Claim, b: Claim, known: tuple[Words, Words]) -> bool:
    """As with "… in the hall" against "… in the garden"."""
    prepositions = [
        {
            preposition
            for preposition, _, concept in (d.partition(" ") for d in claim.attribute.details)
            if concept not in other
        }
        for claim, other in ((a, known[1]), (b, known[0]))
    ]
    return bool(prepositions[0] & prepositions[1])


def _asserted(claim: Claim) -> Words:
    """The "team" of "the team has no lead" only stands for the subject."""
    return claim.attribute.core - CATEGORY_CONCEPTS | claim.attribute.verbs


def _truths(a: Claim, b: Claim) -> Relation:
    """A denial conflicts with a statement of just what it denies, which may add where or how."""
    if {a.value.unit, b.value.unit} == {"switch", "ability"}:
        return "unrelated"  # what is supported may be switched off
    ignored = a.naming | b.naming
    if a.negated == b.negated:
        first, second = ((_asserted(claim) | _details(claim)) - ignored for claim in (a, b))
        return "agree" if first and first == second else "unrelated"
    denial, other = (a, b) if a.negated else (b, a)
    denied, said = _asserted(denial) - ignored, _asserted(other) - ignored
    denied |= _details(denial) - ignored - CATEGORY_CONCEPTS
    if not denied or not denied <= said | _details(other) | other.topic:
        return "unrelated"
    more = said - denied - CATEGORY_CONCEPTS
    are_descriptions = a.value.forms and b.value.forms and more <= other.attribute.verbs  # "is not a café"
    return "conflict" if not more or are_descriptions else "unrelated"


def difference(a: Claim, b: Claim) -> str:
    """What is disputed, such as "port of Heron DB"."""
    subject = max((a, b), key=lambda claim: (claim.standing != "guessed", len(claim.subject)))
    labels = [
        " ".join(
            word for word in claim.attribute.label.split() if not concepts([word]) & (a.naming | b.naming)
        )
        for claim in sorted((a, b), key=lambda claim: claim.form == "sentence")
    ]
    label = next(filter(None, labels), _LABELS.get(a.value.family, ""))
    return f"{subject.subject_label}, {label}" if label else subject.subject_label

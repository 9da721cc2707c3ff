"""Whether two claims that were read by their cues give the same attribute.

Each sign for or against has a weight, and the pair counts if their sum is above zero. The weights come from
`python -m benchmarks.contradiction_weights`, a logistic regression on the tuning cases.
"""

from typing import NamedTuple

from lint.contradictions.cues.facets import KIN, LABELS, UNCUED, USUAL, is_repeatable
from lint.contradictions.english import lexicon
from lint.contradictions.english.vocabulary import CATEGORY_CONCEPTS, concepts, name_stems, words_in
from lint.contradictions.model import Claim, Value, Words
from lint.contradictions.values.agreement import ratio_of

Signs = dict[str, float]
WEIGHTS: Signs = {
    "the same words": 1.0,
    "shared words": 0.9,
    "a verb that the other lacks": 0.8,
    "one only says more": 0.8,
    "a field": 0.7,
    "the same cue": 0.7,
    "echoed words": 0.6,
    "another subject in its own note": -0.1,
    "words that the other lacks, on both sides": -0.1,
    "like cues": -0.2,
    "a pair": -0.4,
    "an echo": -0.4,
    "headings that the other lacks": -0.4,
    "narrowing words": -0.4,
    "echo: names that the other lacks": -0.5,
    "a count, a sum or a time": -0.6,
    "both are narrowed": -0.9,
    "both are past": -0.9,
    "a journal entry": -1.4,
    "far apart": -1.5,
    "twice as large": -1.5,
    "names that the other lacks": -1.6,
    "echo: far apart": -1.8,
    "a date with no cue": -2.1,
    "an event that may recur": -2.1,
    "echo: may recur": -2.1,
    "in one note": -2.1,
}
_QUALIFIERS = concepts(lexicon.QUALIFIERS)
_ROOT = 5  # letters that two words of one root share: "auditor" and "audited"
_YEARS_APART = 20


class _Unmatched(NamedTuple):
    """What one claim says and the other does not."""

    subject: Words  # it narrows the subject or the attribute
    near: Words  # the other words of its clause
    verbs: Words
    names: Words  # those of them that are parts of names
    attribute: Words  # those that stand right by the value or its cue: "of sugar"

    @property
    def words(self) -> Words:
        return self.subject | self.near | self.verbs


def same_facet(a: Claim, b: Claim) -> bool:
    return sum(WEIGHTS[sign] * count for sign, count in signs(a, b).items()) > 0


def signs(a: Claim, b: Claim) -> Signs:
    """Empty if the two cannot be of one attribute."""
    match = _match(a, b)
    is_repeated = set(name_stems(a.value.text)) <= b.words or set(name_stems(b.value.text)) <= a.words
    if not match or is_repeated or any(map(_is_initials, (a, b))):
        return {}
    unmatched = _unmatched(a, b), _unmatched(b, a)
    if any(words.subject & _QUALIFIERS or words.attribute & lexicon.PHASES for words in unmatched):
        return {}
    if a.standing == "nearby":
        return _echo_signs(a, b, *unmatched)
    return _facet_signs(a, b, match, *unmatched) | _word_signs(a, b, *unmatched) | _setting_signs(a, b)


def _is_initials(claim: Claim) -> bool:
    """A "CD" or an "EU" in a sentence is seldom what it is about."""
    return claim.is_named and len("".join(claim.subject)) < 3


def _match(a: Claim, b: Claim) -> str:
    facets = {a.attribute.facet, b.attribute.facet}
    if len(facets) == 1:
        return "no cue" if UNCUED in facets else "same cue"
    usual = {USUAL.get(a.value.family, UNCUED) if facet == UNCUED else facet for facet in facets}
    if len(usual) == 1 or frozenset(usual) in KIN:
        return "like cues"
    if a.value.kind == "amount" and (
        a.attribute.facet in b.attribute.said or b.attribute.facet in a.attribute.said
    ):
        return "crossed cues"  # "Quorum: 5", "a quorum of 7 members"
    is_open = UNCUED in facets and a.value.kind not in ("time", "weekday")
    is_open = is_open and not any(is_repeatable(f) or f in ("birth", "death") for f in facets)
    return "one cue" if is_open else ""


def _facet_signs(a: Claim, b: Claim, match: str, first: _Unmatched, second: _Unmatched) -> Signs:
    family, facet = a.value.family, a.attribute.facet
    is_exact = match in ("same cue", "like cues") and not (first.subject or second.subject)
    is_a_size = facet not in LABELS  # ports 22 and 2222 are not far apart
    return {
        "a pair": 1,
        "the same cue": match == "same cue",
        "like cues": match == "like cues",
        "an event that may recur": is_repeatable(facet),
        "a date with no cue": family == "date" and UNCUED in (facet, b.attribute.facet),
        "a count, a sum or a time": family in ("number", "money", "time", "weekday"),
        "twice as large": is_a_size and not is_exact and ratio_of(a.value, b.value) > 2.2,
        "far apart": is_a_size and _are_far(a.value, b.value, 5),
    }


def _word_signs(a: Claim, b: Claim, first: _Unmatched, second: _Unmatched) -> Signs:
    both = a.attribute.said & _known(b) | b.attribute.said & _known(a)
    return {
        "the same words": not (first.words or second.words),
        "one only says more": not (first.subject or second.subject or (first.words and second.words)),
        "shared words": min(len(both - a.naming - b.naming - CATEGORY_CONCEPTS), 3),
        "narrowing words": min(len(first.subject | second.subject), 4),
        "both are narrowed": bool(first.subject and second.subject),
        "another subject in its own note": any(
            claim.standing == "own" and claim.form == "sentence" and words.subject
            for claim, words in ((a, first), (b, second))
        ),
        "names that the other lacks": bool(first.names) + bool(second.names),
        "words that the other lacks, on both sides": min(len(first.words), len(second.words), 3),
        "a verb that the other lacks": bool(first.verbs) != bool(second.verbs),
    }


def _setting_signs(a: Claim, b: Claim) -> Signs:
    return {
        "a field": a.form != "sentence" or b.form != "sentence",
        "both are past": a.tense == b.tense == "past",
        "in one note": a.path == b.path,
        "a journal entry": bool(a.entry or b.entry),
        "headings that the other lacks": bool(a.topic - _known(b)) + bool(b.topic - _known(a)),
    }


def _echo_signs(a: Claim, b: Claim, first: _Unmatched, second: _Unmatched) -> Signs:
    """With no subject to go by, the two sentences must have much else in common."""
    both = a.attribute.detailed() & b.attribute.detailed() - concepts(words_in(a.attribute.label))
    return {
        "an echo": 1,
        "echoed words": min(len(both), 5),
        "echo: names that the other lacks": bool(first.names) + bool(second.names),
        "echo: may recur": is_repeatable(a.attribute.facet) or a.attribute.facet in ("launch", "happen"),
        "echo: far apart": _are_far(a.value, b.value, 2.5),
    }


def _known(claim: Claim) -> Words:
    """Everything in or around the claim that the other's words may refer to."""
    words = claim.attribute.detailed() | claim.topic | claim.naming | {claim.attribute.facet}
    return words.union(*(lexicon.COVERS.get(word, ()) for word in words))


def _unmatched(claim: Claim, other: Claim) -> _Unmatched:
    roots = {word[:_ROOT] for word in _known(other).union(lexicon.IMPLIED.get(claim.value.family, ()))}
    core, strict, verbs = (
        frozenset(word for word in words if word[:_ROOT] not in roots) for words in claim.attribute[:3]
    )
    return _Unmatched(
        strict,
        core - strict,
        verbs,
        core & claim.attribute.detailed("name"),
        core & claim.attribute.detailed("narrowing"),
    )


def _are_far(a: Value, b: Value, times: float) -> bool:
    """Values that are far apart more likely belong to two things than misstate one."""
    if a.kind == "date" and (years := a.forms[0][:4] + b.forms[0][:4]).isdecimal():
        return abs(int(years[:4]) - int(years[4:])) > _YEARS_APART
    return ratio_of(a, b) > times

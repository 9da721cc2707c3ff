"""The keys under which a claim is stored. Only claims that share one are compared."""

from typing import NamedTuple

from lint.contradictions.cues.facets import ECHOED
from lint.contradictions.english import lexicon
from lint.contradictions.english.vocabulary import CATEGORY_STEMS, concepts, is_specific, name_stems, word_of
from lint.contradictions.model import Claim
from lint.contradictions.subjects import Subject


class Keyed(NamedTuple):
    claim: Claim
    keys: frozenset[str]


def keys_of(claim: Claim, subject: Subject) -> frozenset[str]:
    """A subject's first and last telling words; the first also with each word after the name."""
    if subject.standing == "nearby":
        facet = ECHOED.get(claim.attribute.facet, claim.attribute.facet)
        return frozenset({f"{claim.subject[0]}|{claim.value.family}|near {facet}"})
    is_guessed = subject.standing == "guessed"
    first, *others = [stem for stem in claim.subject if stem not in CATEGORY_STEMS] or claim.subject
    tail = [
        stem for word in subject.tail for stem in name_stems(word) if is_guessed or stem not in CATEGORY_STEMS
    ]
    anchors = {f"{first} {last}" for last in (*others[-1:], *tail)}
    tail_adds_nothing = CATEGORY_STEMS.issuperset(tail) or concepts(subject.tail) <= lexicon.ATTRIBUTES
    if not others and (not is_guessed or tail_adds_nothing or is_specific(subject.label)):
        anchors.add(first)
    family = claim.value.family
    facets = claim.attribute.core | claim.attribute.verbs if family == "truth" else [""]
    if claim.attribute.facet:
        facets = ["cued"]
        surname = (first, *others)[-1]
        anchors.update([] if is_guessed or word_of(surname).is_common else [surname])
    return frozenset(f"{anchor}|{family}|{facet}" for anchor in anchors for facet in facets)

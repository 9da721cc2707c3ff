"""Claims that their own note shows to be one of a series."""

from collections import defaultdict

from lint.contradictions.keys import Keyed
from lint.contradictions.model import Claim


def without_series(claims: list[Keyed]) -> list[Keyed]:
    """Where one section gives an attribute several values, it is a list, a log or a procedure."""

    def slot(claim: Claim) -> tuple[object, ...]:
        place = (claim.section, claim.form, claim.topic, claim.scope, claim.entry)
        return *place, claim.subject, claim.attribute[:4], claim.attribute.facet, claim.value.family

    values = defaultdict(set)
    for claim, _ in claims:
        if claim.value.kind != "truth" and not claim.negated and claim.tense != "past":
            values[slot(claim)].add(claim.value.text)
    return [keyed for keyed in claims if len(values.get(slot(keyed.claim), ())) < 2]


def without_overtaken(claims: list[Keyed]) -> list[Keyed]:
    """Of a note's dated entries on one attribute, only the last still speaks."""

    def slot(claim: Claim) -> tuple[object, ...]:
        return claim.subject, claim.attribute.core, claim.attribute.facet, claim.value.family

    latest: dict[tuple[object, ...], str] = {}
    for claim, _ in claims:
        if claim.entry:
            latest[slot(claim)] = max(claim.entry, latest.get(slot(claim), ""))
    return [
        keyed for keyed in claims if not keyed.claim.entry or keyed.claim.entry == latest[slot(keyed.claim)]
    ]

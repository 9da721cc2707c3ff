"""Compare two short texts, with no vault."""

from functools import lru_cache

from indexer.parse import parse_note
from lint.contradictions.claims import claims_of
from lint.contradictions.keys import Keyed
from lint.contradictions.matching import difference, relation
from lint.contradictions.model import Verdict

_UNNAMED = "It"  # the subject of what names none


def compare_statements(first: str, second: str) -> Verdict:
    """Whether the two give one attribute of one subject different values, the same value, or neither."""
    found = Verdict("unrelated")
    for a, a_keys in _claims(first, "a"):
        for b, b_keys in _claims(second, "b"):
            if a_keys.isdisjoint(b_keys) or (outcome := relation(a, b)) == "unrelated":
                continue
            if outcome == "conflict":
                what = difference(a, b).removeprefix(_UNNAMED + ", ")
                values = f"{a.stated} or {b.stated}"
                return Verdict(outcome, values if what == _UNNAMED else f"{what}: {values}")
            found = Verdict("agree")
    return found


@lru_cache(maxsize=4096)
def _claims(text: str, side: str) -> list[Keyed]:
    claims = claims_of(parse_note(f"{_UNNAMED}.md", text), lambda name, is_link: "")
    return [
        Keyed(
            claim._replace(path=side, standing="named" if claim.standing == "own" else claim.standing), keys
        )
        for claim, keys in claims
    ]

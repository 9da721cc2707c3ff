"""The one comparer of two short texts. It needs no vault."""

from collections.abc import Callable
from functools import lru_cache
from itertools import product
from typing import TYPE_CHECKING, Literal, NamedTuple

from lint.claims.wording import Wording

if TYPE_CHECKING:
    from lint.claims.model import Claim

# Any two statements; a fact and a later one; or two records of events, of which neither replaces the other.
Footing = Literal["any", "facts", "events"]
Bearing = Literal["same", "counter", "changed", "conflict", "close", "agree", "unrelated"]
_CLASHES = ("changed", "conflict")
_PAGE = "It.md"  # both texts are read as this page's, so whatever they name is part of the attribute


class Comparison(NamedTuple):
    relation: Bearing
    difference: str = ""


_UNRELATED = Comparison("unrelated")


def _has_capital(word: str) -> bool:
    return word != word.lower()


def compare_statements(
    first: str, second: str, footing: Footing = "any", is_name: Callable[[str], bool] = _has_capital
) -> Comparison:
    """How the second statement bears on the first.

    Any two `conflict` where their claims give one attribute two values, and `agree` where they give it one.
    A later fact or event is known to be worded alike, so its words count too: it is the `same`, `close`, or
    only moves a `counter`. A later fact has `changed` a value, or is in `conflict` if it denies the first.
    """
    if footing == "any":
        return _by_claims(first, second, "conflict")
    wording = Wording(first, second)
    if wording.is_same:
        return Comparison("same")
    if wording.is_of_another_period or wording.narrows_subject:
        return _UNRELATED
    found = _by_wording(wording, is_name)
    is_open = wording.gone and wording.come and not (wording.number_roles or wording.both_can_hold)
    may_matter = found.relation == "close" if footing == "events" else found.relation != "conflict"
    if is_open and may_matter and (claimed := _by_claims(first, second, "changed")).relation in _CLASHES:
        found = claimed
    return _UNRELATED if footing == "events" and found.relation in _CLASHES else found


def _by_claims(first: str, second: str, other_value: Bearing) -> Comparison:
    from lint.claims.matcher import difference, relation

    found = _UNRELATED
    for a, b in product(_claims(first, "a"), _claims(second, "b")):
        outcome = relation(a, b)
        if outcome == "conflict":
            what = ": ".join(filter(None, (difference(a, b), f"{a.stated} or {b.stated}")))
            return Comparison("conflict" if a.negated != b.negated else other_value, what)
        if outcome == "agree":
            found = Comparison(outcome)
    return found


@lru_cache(maxsize=4096)
def _claims(text: str, side: str) -> "list[Claim]":
    # The grammar is slow to load, and a repeat or a new number does not need it.
    from indexer.markdown import parse_note
    from lint.claims.names import NoteNames, key_of
    from lint.claims.reader import ClaimReader
    from lint.claims.statements import statements_of

    note = parse_note(_PAGE, text)
    reader = ClaimReader(note, NoteNames({}, lambda link, source: key_of(link)))
    return [claim._replace(path=side) for claim in reader.claims(statements_of(note), lambda subject: True)]


def _by_wording(wording: Wording, is_name: Callable[[str], bool]) -> Comparison:
    differing = len(wording.gone) + len(wording.come)
    changed = Comparison("changed", wording.difference)
    close = Comparison("close") if wording.is_close else _UNRELATED
    if moved := wording.moved_number:
        return Comparison("changed", moved)
    if wording.one_denies:
        return Comparison("conflict", "one denies the other") if differing <= 1 else _UNRELATED
    if not (wording.gone and wording.come):
        return Comparison("conflict", "the same names in another order") if wording.is_reordered else close
    if (roles := wording.number_roles) == {"counter"}:
        return Comparison("counter", wording.difference)
    if roles:
        return _UNRELATED if "label" in roles or wording.both_can_hold else changed
    if wording.has_opposites:
        return Comparison("conflict", wording.difference) if differing == 2 else _UNRELATED
    if wording.both_can_hold or wording.has_another_subject:
        return _UNRELATED
    if wording.has_another_setting:
        return changed
    if wording.swaps_names(is_name):
        return changed if wording.fills_one_place else _UNRELATED
    return close

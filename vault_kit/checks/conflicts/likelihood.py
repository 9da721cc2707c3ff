"""How worth a reviewer's time a pair of statements is. This orders a list; it decides nothing."""

import re
from typing import NamedTuple

from vault_kit.checks.conflicts.excerpts import Excerpt, ExcerptStatement

_PROSE = ("paragraph", "item", "row")  # the kinds of excerpt that are worth reading by themselves
_RIVALS = 2.0  # how much likelier a pair is whose figures could be two values of one thing
_FIGURES = 1.3  # and one whose figures merely differ
_RATIO = 5  # rivals are at most this many times each other
_FIGURE = re.compile(
    r"(?<![\w.,/#])(?<![^\W\d]-)"  # not a part of a name, a path or a ticket
    r"(v|[^\w\s(\[/#:.,~≈–-]?)(\d{1,9}(?:,\d{3}){0,4}(?:\.\d{1,9})?)(?= ?([^\W\d]|%)|)"
)
_MOST_FIGURES = 8
_RAREST = 4
_ECHO = 0.6  # of their words in common, and no figure differs: one note repeats another
_LESSER = 0.5  # for an echo, and for two statements of one page, which share its words anyway


class Figure(NamedTuple):
    unit: str  # the sign before it and the first letter after it, so that "$5M" is like "$7 million"
    value: float


class Weighed(NamedTuple):
    """A statement, as it is compared."""

    excerpt: Excerpt
    statement: ExcerptStatement
    own: frozenset[str]  # its terms, without figures
    weights: dict[str, float]  # of those and of its setting's
    length: float
    figures: frozenset[Figure]


class Pair(NamedTuple):
    score: float
    ours: Weighed
    theirs: Weighed

    @property
    def figures_differ(self) -> bool:
        return _tension(self.ours, self.theirs) > 1


def figures_in(text: str) -> frozenset[Figure]:
    found = _FIGURE.findall(text)[:_MOST_FIGURES]
    return frozenset(
        Figure(sign + after.lower(), float(digits.replace(",", ""))) for sign, digits, after in found
    )


def likelihood(one: Weighed, other: Weighed) -> float:
    """Between the cosine, which favours fragments, and the plain overlap, which favours long sentences."""
    if one.excerpt is other.excerpt or one.own.isdisjoint(other.own):
        return 0.0
    if one.excerpt.kind == other.excerpt.kind == "property":  # each is of its own note
        return 0.0
    if one.own == other.own and one.statement.quote == other.statement.quote:
        return 0.0
    shared = one.weights.keys() & other.weights.keys()
    if one.excerpt.path == other.excerpt.path:  # the page's title ties nothing in it together
        shared &= one.own | other.own
    overlap = sum(sorted(one.weights[term] * other.weights[term] for term in shared))
    return float(overlap / (one.length * other.length) ** 0.75 * _tension(one, other))


def may_have_merit(one: Weighed, other: Weighed) -> bool:
    """Whether both are prose and share two words. Given one statement twice, it tests that one alone."""
    return one.excerpt.kind in _PROSE and other.excerpt.kind in _PROSE and len(one.own & other.own) >= 2


def merit(pair: Pair) -> float:
    """How a pair ranks among those of other pages, where it must be worth reading by itself. 0 if it is not.

    Only its rarest shared words count, or the longest lists of names would lead.
    """
    _, one, other = pair
    if not may_have_merit(one, other):
        return 0.0
    shared, tension = one.own & other.own, _tension(one, other)
    ours, theirs = one.statement.quote, other.statement.quote
    if ours in theirs or theirs in ours:
        return 0.0
    rarest = sum(sorted((one.weights[term] ** 2 for term in shared), reverse=True)[:_RAREST])
    is_echo = tension == 1 and len(shared) >= _ECHO * len(one.own | other.own)
    return rarest * tension * (_LESSER if is_echo or one.excerpt.path == other.excerpt.path else 1)


def _tension(one: Weighed, other: Weighed) -> float:
    if not (one.figures and other.figures):
        return 1.0
    ours, theirs = _without(one.figures, other.figures), _without(other.figures, one.figures)
    if any(
        a.unit == b.unit and a.value / _RATIO <= b.value <= a.value * _RATIO for a in ours for b in theirs
    ):
        return _RIVALS
    return _FIGURES if ours and theirs else 1.0


def _without(figures: frozenset[Figure], others: frozenset[Figure]) -> list[Figure]:
    values = {other.value for other in others}
    return [figure for figure in figures if figure.value not in values]

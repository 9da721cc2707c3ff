"""How likely two related sentences are to disagree. This orders a list; it decides nothing."""

import re
from collections.abc import Callable
from typing import NamedTuple

from indexer.model import Note
from indexer.search.analysis import Analyzer
from indexer.search.english import STOP_WORDS
from lint.contradictions.english import lexicon
from lint.contradictions.english.common import VERBS
from lint.contradictions.english.vocabulary import concepts, is_specific, scopes_in, words_in
from lint.contradictions.model import Value, Words
from lint.contradictions.reading import Statement
from lint.contradictions.values.agreement import compare_values
from lint.contradictions.values.finding import as_year, find_values

_DENIAL = re.compile(r"(?i)n['’]t\b|\b(?:not|no|never|cannot|without|only|exclusively)\b")
_ADVICE = re.compile(r"(?i)\b(?:you|your|if|please|let's|example|e\.g|should|might|could)\b")
_NAME = re.compile(r"(?<= )[A-Z][^\W\d_]+")
_OPENING = re.compile(r"(?:^|, (?:and |then )?)(\w+)")
_RARE = 0.6  # the weight of one term that can tie two sentences alone
_ADDRESS = re.compile(r"https?://\S+")


class Sentence(NamedTuple):
    line: int
    section: int
    quote: str
    terms: Words  # as the index has them, without values
    topic: Words  # the terms of its note's title
    names: Words
    attributes: Words
    values: tuple[Value, ...]
    scope: Words
    denies: bool
    firmness: float  # 1 for a statement of fact; less for advice, a command or a fragment


def sentence_of(statement: Statement, note: Note, analyzer: Analyzer) -> Sentence | None:
    text = _ADDRESS.sub("", statement.quote)
    words = words_in(text)
    terms = frozenset(
        analyzer.terms(" ".join(w for w in words if w not in STOP_WORDS and not w[0].isdigit()))
    )
    if len(terms) < (2 if statement.form == "sentence" else 1) or text.rstrip().endswith(("?", ":")):
        return None
    values = tuple(as_year(value) or value for _, _, value in find_values(text))
    firmness = 1.0
    is_command = statement.form == "sentence" and not VERBS.isdisjoint(_OPENING.findall(text.lower()))
    if _ADVICE.search(text) or (is_command and not values):
        firmness = 0.5
    elif len(words) < 5 and not values and text.isascii():
        firmness = 0.6
    return Sentence(
        line=statement.line,
        section=statement.section,
        quote=statement.quote,
        terms=terms,
        topic=frozenset(analyzer.terms(note.title)),
        names=frozenset(filter(is_specific, _NAME.findall(text))),
        attributes=concepts(words) & lexicon.ATTRIBUTES,
        values=values[:8],
        scope=scopes_in(re.sub(r"\d", "", " ".join((text, *statement.above)))),
        denies=_DENIAL.search(text) is not None,
        firmness=firmness,
    )


def weigh(
    ours: list[Sentence], theirs: list[Sentence], weight: Callable[[str], float]
) -> tuple[float, str, Sentence, Sentence] | None:
    """The likeliest pair of two passages, with its score and the reason."""

    def total(terms: Words) -> float:
        return sum(sorted((weight(term) ** 2 for term in terms), reverse=True)[:6])

    around = total(
        frozenset().union(*(s.terms for s in ours)) & frozenset().union(*(s.terms for s in theirs))
    )
    copied = {s.quote for s in ours} & {s.quote for s in theirs}
    best = None
    for a in ours:
        for b in theirs:
            shared = a.terms & b.terms | a.terms & b.topic | a.topic & b.terms
            links = len(shared) + len(a.attributes & b.attributes)
            if a.quote == b.quote or a.terms.isdisjoint(b.terms) or (links < 2 and total(shared) < _RARE):
                continue
            factor, reason = _tension(a, b)
            related = total(shared) + 0.5 * around + 0.5 * bool(a.attributes & b.attributes)
            score = (
                related
                * factor
                * a.firmness
                * b.firmness
                * (0.7 if a.quote in copied or b.quote in copied else 1)
            )
            if score > (best[0] if best else 0):
                best = (score, reason, a, b)
    return best


def _tension(a: Sentence, b: Sentence) -> tuple[float, str]:
    only_a, only_b = a.terms - b.terms, b.terms - a.terms
    are_parallel = bool(
        only_a & a.topic - b.topic and only_b & b.topic - a.topic
    )  # each speaks of its own note
    damping = 0.3 if are_parallel or (a.scope and b.scope and a.scope.isdisjoint(b.scope)) else 1.0
    if values := _differing(a, b):
        return 3 * damping, f"the values differ: {values[0].text} or {values[1].text}"
    if a.denies != b.denies:
        return 1.4 * damping, "one denies or limits what the other says"
    if not only_a or not only_b:
        return 0.8 if a.values or b.values else 0.2, "one says more than the other"
    if (first := a.names - b.names) and (second := b.names - a.names):
        return 1.6 * damping, f"the names differ: {min(first)} or {min(second)}"
    likeness = len(a.terms & b.terms) / len(a.terms | b.terms)
    return (0.6 if likeness > 0.6 else 1.0) * damping, "the same subject, in other words"


def _differing(a: Sentence, b: Sentence) -> tuple[Value, Value] | None:
    """A value on each side that the other contradicts, and nowhere repeats."""
    table = [[compare_values(x, y) for y in b.values] for x in a.values]
    for x, row in zip(a.values, table, strict=True):
        for column, y in enumerate(b.values):
            if row[column] == "conflict" and "agree" not in row and all(r[column] != "agree" for r in table):
                return x, y
    return None

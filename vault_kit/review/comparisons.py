"""Whether a claim gives one party's figure to another, where its quote compares several. In English.

A figure belongs to the words of its clause: "the 16e weighs 167g; the 16 Pro 199g".
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from indexer.language import Value, find_values, word_list, word_pattern
from vault_kit.review.polarity import stems_of, words_of
from vault_kit.review.specifics import agrees, respelled

_CLAUSE_END = re.compile(rf"[;|()—]|[.,!?](?!\w)|\b(?:{word_pattern('contrasts', __file__)})\b")
_NAME = re.compile(r"(?<!\S)(?:(?:\w*[A-Z]|\d)[\w.-]*(?: |\b))+")


class _Figure(NamedTuple):
    value: Value
    clause: str  # without the figure
    lead: str  # the clauses before it in its sentence, back to the last figure

    @property
    def words(self) -> str:
        return f"{self.lead}, {self.clause}"


def misattributed(text: str, sentences: str) -> Iterator[str]:
    theirs, is_copied = _figures(sentences), set(words_of(text)) <= set(words_of(sentences))
    claimed = _figures(text)
    for mine in claimed:
        if any(f is not mine and stems_of(f.clause) == stems_of(mine.clause) for f in claimed):
            continue  # the same words for two figures tell neither's owner
        given = [figure for figure in theirs if agrees(mine.value, figure.value)]
        for rival in (f for f in theirs if f not in given and f.value.family == mine.value.family):
            if given and all(_is_about(mine, rival, own, is_copied) for own in given):
                yield f"the quote has {rival.value.text} where this has {mine.value.text}"


def _is_about(mine: _Figure, rival: _Figure, own: _Figure, is_copied: bool) -> bool:
    """Whether the claim speaks of the rival's owner, and not of the one whose figure it has."""
    ours, others = set(stems_of(own.words)), set(stems_of(rival.words))
    said, context = set(stems_of(mine.clause)), set(stems_of(mine.words))
    if not word_list("pronouns").isdisjoint(words_of(mine.clause)):
        return False  # "it beat Vega with 71.3"
    our_names, other_names = _names(own.words, others), _names(rival.words, ours)
    if our_names and other_names:
        return bool(said & other_names) and not context & our_names
    # Without a name on each side, only a claim in the quote's own words can be judged.
    return is_copied and set() < set(stems_of(rival.clause)) - ours <= said and not ours - others <= context


def _names(words: str, shared: set[str]) -> set[str]:
    """Of each name, the last word that is not shared: "iPhone" may be left out of "iPhone 16e"."""
    names = ([stem for stem in stems_of(name) if stem not in shared] for name in _NAME.findall(words))
    return {name[-1] for name in names if name}


def _figures(text: str) -> list[_Figure]:
    """Each amount that is the only one of its kind in its clause."""
    text = respelled(text)
    amounts = [
        (start, end, value)
        for start, end, value in find_values(text)
        if value.kind == "amount" and (value.unit or not _is_in_name(text, start, end))
    ]
    for start, end, _ in amounts:
        text = text[:start] + "\0" * (end - start) + text[end:]
    text = re.sub(r"\(([^()\0]*)\)", r" \1 ", text)  # "167g (16e)" is one clause
    figures, lead, start = [], "", 0
    for end, after in [*(found.span() for found in _CLAUSE_END.finditer(text)), (len(text), 0)]:
        clause = text[start:end].replace("\0", " ")
        values = [value for at, _, value in amounts if start <= at < end]
        families = [value.family for value in values]
        figures += [_Figure(value, clause, lead) for value in values if families.count(value.family) == 1]
        is_over = values or re.match(r"[.;!?]|\|\s*\|", text[end:])  # a sentence or a table's row
        lead, start = "" if is_over else f"{lead}, {clause}", after
    return figures


def _is_in_name(text: str, start: int, end: int) -> bool:
    """The 16 of "16 Pro", or the 8 of "Pixel 8"."""
    return bool(re.match(r"\w| [A-Z]", text[end:]) or re.search(r"[A-Z]\w* $", text[:start][-30:]))

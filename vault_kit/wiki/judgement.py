"""Whether the likeliest passages answer a question, as two small models and their words have it together.

Each alone errs too often: words miss a paraphrase, the cross-encoder takes any passage on the subject, and
the reader gives one thing's figure for another's. docs/benchmarks.md says how the weights were chosen.
"""

from __future__ import annotations

import math
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from vault_kit.wiki.facts import joined

if TYPE_CHECKING:
    from indexer.search import Judge
    from vault_kit.wiki.question import Question
    from vault_kit.wiki.retrieval import PassageMatch

SHORTLIST = 10  # passages that the cross-encoder sees
_READ = 3  # of those, how many the reader sees
# In points of the cross-encoder's score:
_COVERAGE = 7.0  # what enough of the question's words adds
_MARGIN = 0.5  # what a unit of the reader's margin adds
_ENOUGH = 5.0
_HOPELESS = -3.0  # no margin makes up for less
_SCALE = 12.0  # what makes one passage e times as good as another
_LEAST_MARGIN = -4.0  # where the answer is no short phrase, that the reader finds none says little


class Verdict(NamedTuple):
    strength: float  # 1 is enough for an answer
    sentence: int | None  # of the match's `sentences`, the one in which the reader found the answer


def verdicts(judge: Judge, question: Question, matches: list[PassageMatch]) -> list[Verdict]:
    """One for each match. A passage that is not read is taken to be no better than those that are."""
    texts = [_titled(match) for match in matches]
    fits = [
        judge.fit(question.text, text) + _COVERAGE * match.coverage
        for match, text in zip(matches, texts, strict=True)
    ]
    likeliest = sorted(range(len(fits)), key=lambda at: -fits[at])[:_READ]
    readings = {at: judge.read(question.text, texts[at]) for at in likeliest if fits[at] > _HOPELESS}
    least = -math.inf if question.wants_phrase else _LEAST_MARGIN
    margins = {at: max(reading.margin, least) for at, reading in readings.items()}
    unread = min([0, *margins.values()])
    found = []
    for at, match in enumerate(matches):
        score = fits[at] + _MARGIN * margins.get(at, unread)
        is_pointed_at = question.wants_phrase and margins.get(at, 0) > 0
        sentence = _sentence_at(match, readings[at].start) if is_pointed_at else None
        found.append(Verdict(math.exp((score - _ENOUGH) / _SCALE), sentence))
    return found


def _titled(match: PassageMatch) -> str:
    names = dict.fromkeys(filter(None, [match.passage.title, match.passage.heading]))
    return f"{', '.join(names)}.\n{joined(match.sentences)}"


def _sentence_at(match: PassageMatch, character: int) -> int | None:
    """None for a place in the title."""
    character -= len(_titled(match)) - len(joined(match.sentences))
    ends = accumulate(len(sentence.text) + 1 for sentence in match.sentences)
    return next((at for at, end in enumerate(ends) if 0 <= character < end), None)

"""Ranked candidates as what a search returns: notes with their snippets, or passages."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from indexer.markdown import Note
from indexer.paths import name_of
from indexer.search.corpus import Corpus
from indexer.search.own_text import as_written
from indexer.search.ranking import Scored, term_scores
from indexer.search.snippets import Highlighter, Snippet, heading_at
from indexer.search.terms import Terms

_CLOSE_ENOUGH = 0.3  # of the best passage's score, for another to be shown in its place
# The line on which a note passes the query's filters, if there is one; best within the given lines.
Locator = Callable[[Note, tuple[int, int] | None], int | None]


class Explanation(NamedTuple):
    """A score is the sum of `parts`, times each of `factors`."""

    parts: dict[str, float]
    factors: dict[str, float]
    words: dict[str, float]  # what each word of the query adds to the "whole note" part

    def lines(self, score: float) -> Iterator[str]:
        parts = (f"{'−' if value < 0 else '+'} {name} {abs(value):.2f}" for name, value in self.parts.items())
        total = " ".join(parts).removeprefix("+ ") or "no word to rank by"
        factors = "".join(f" × {name} {value:.2f}" for name, value in self.factors.items())
        yield f"score {score:.2f} = ({total}){factors}" if factors else f"score {score:.2f} = {total}"
        if self.words:
            yield "whole note, by word: " + ", ".join(
                f"{word} {value:.2f}" for word, value in self.words.items()
            )


class RankedFile(NamedTuple):
    """One file, at its best section."""

    path: str
    title: str
    score: float
    snippet: Snippet
    explanation: Explanation | None = None


class Ranking(NamedTuple):
    total: int  # every match, also those past the limit
    matches: list[RankedFile]
    notices: list[str]


class ScoredPassage(NamedTuple):
    """The file's lines from `line` to `end`, as written."""

    path: str
    title: str
    heading: str
    line: int
    end: int
    text: str
    score: float


def matches_of(
    corpus: Corpus, candidates: list[Scored], highlighter: Highlighter, locate: Locator | None = None
) -> list[RankedFile]:
    notes = corpus.notes([candidate.path for candidate in candidates])
    matches = []
    for candidate in candidates:
        note = notes.get(candidate.path)
        title = note.title if note else name_of(candidate.path)
        snippet = _snippet(candidate, note, highlighter, locate) if note else Snippet("", 1, "", [])
        matches.append(RankedFile(candidate.path, title, round(candidate.score, 4), snippet))
    return matches


def _snippet(candidate: Scored, note: Note, highlighter: Highlighter, locate: Locator | None) -> Snippet:
    best = candidate.spans[0] if candidate.spans else None
    if locate and (line := locate(note, best and (best.line, best.end))):
        return highlighter.at_line(note, line)
    if "name" in candidate.parts or "start of the name" in candidate.parts:
        return highlighter.opening(note)
    if highlighter.seeks_only(name_of(note.path)) and (opening := highlighter.opening(note)).text:
        return opening
    if best is None:
        return highlighter.anywhere(note)
    close = [span for span in candidate.spans[:3] if span.score >= _CLOSE_ENOUGH * best.score]
    return highlighter.snippet(note, [(span.line, span.end) for span in close])


def explanations(corpus: Corpus, terms: Terms, candidates: list[Scored]) -> Iterator[Explanation]:
    words = term_scores(corpus.index, terms, [c.note for c in candidates if c.note is not None])
    for candidate in candidates:
        by_word = {} if candidate.note is None else words[candidate.note]
        yield Explanation(_rounded(candidate.parts), _rounded(candidate.factors), _rounded(by_word))


def _rounded(scores: dict[str, float]) -> dict[str, float]:
    return {name: round(score, 4) for name, score in scores.items() if score}


def passages_of(corpus: Corpus, candidate: Scored, limit: int) -> list[ScoredPassage]:
    """A note's best passages. The first has the note's score, and the others less in proportion."""
    note = corpus.catalog.note(candidate.path)
    if note is None:
        return []
    note = as_written(note)
    lines = note.lines()
    found: list[ScoredPassage] = []
    for span in candidate.spans:
        filled = [
            n
            for n in range(max(span.line, note.body_line), min(span.end, len(lines)) + 1)
            if lines[n - 1].strip()
        ]
        if not filled and span.line < note.body_line:  # it has properties and no text
            filled = [1, note.body_line - 1]
        if filled and len(found) < limit:
            line, end = filled[0], filled[-1]
            score = candidate.score * span.score / (candidate.spans[0].score or 1)
            heading = heading_at(note, line)
            text = "\n".join(lines[line - 1 : end])
            found.append(ScoredPassage(note.path, note.title, heading, line, end, text, round(score, 4)))
    return found

"""What a search returns."""

from collections.abc import Callable
from typing import NamedTuple

from indexer.search import Explanation


class Hit(NamedTuple):
    """One note, at its best section."""

    path: str
    title: str
    heading: str  # "" above the first heading
    line: int
    score: float  # comparable within one search only
    snippet: str  # plain text
    zone: str
    uri: str
    highlights: list[tuple[int, int]]  # slices of `snippet`
    explanation: Explanation | None = None
    page: int | None = None  # in a PDF

    def marked(self, mark: Callable[[str], str], escape: Callable[[str], str] = str) -> str:
        """The snippet with `mark` applied to each highlight, and `escape` to all text before that."""
        pieces, at = [], 0
        for start, end in self.highlights:
            pieces += [escape(self.snippet[at:start]), mark(escape(self.snippet[start:end]))]
            at = end
        return "".join(pieces) + escape(self.snippet[at:])


class SearchResults(NamedTuple):
    query: str
    total: int  # every match, also those past the limit
    results: list[Hit]
    notices: list[str]  # how the query was read, where that is not obvious

    def as_json(self) -> dict[str, object]:
        """For `jsonify`: a hit has an `explanation` only on request, and a `page` in a PDF."""
        hits = [
            {key: value for key, value in hit._asdict().items() if value is not None} for hit in self.results
        ]
        return {**self._asdict(), "results": hits}


class PassageHit(NamedTuple):
    """A section, or a part of a long one: the file's lines from `line` to `end`, as written."""

    path: str
    title: str
    heading: str
    line: int
    end: int
    text: str
    score: float
    zone: str

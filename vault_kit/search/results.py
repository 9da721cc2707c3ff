"""What a search returns."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from indexer.search import Explanation, heading_preview

_MARK = "\ue000"  # stands for "==" while a snippet is escaped


class Hit(NamedTuple):
    """One note, at its best section."""

    path: str
    title: str
    heading: str  # as written, which is how a link names it; "" above the first heading
    line: int
    score: float  # comparable within one search only
    snippet: str  # plain text
    zone: str
    uri: str
    highlights: list[tuple[int, int]]  # slices of `snippet`
    explanation: Explanation | None = None
    page: int | None = None  # in a PDF

    @property
    def shown_heading(self) -> str:
        """The heading without its markup."""
        return heading_preview(self.heading)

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

    def markdown(self, link: Callable[[str, str], str]) -> Iterator[str]:
        """A list: a link to each hit's section, then its snippet, which adds no link or tag of its own."""
        from vault_kit.changes import inline

        for hit in self.results:
            marked = inline(hit.marked(lambda match: f"{_MARK}{match}{_MARK}"))
            snippet = re.sub(f"=(?=[={_MARK}])|(?<=[={_MARK}])=", r"\\=", marked).replace(_MARK, "==")
            yield f"- {link(hit.path, hit.heading)}" + (f" — {snippet}" if snippet else "")
            if hit.explanation:
                yield from (f"    - {inline(line)}" for line in hit.explanation.lines(hit.score))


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

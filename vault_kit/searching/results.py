"""What a search returns."""

from typing import NamedTuple


class Explanation(NamedTuple):
    """A score is the sum of `parts`, times each of `factors`."""

    parts: dict[str, float]
    factors: dict[str, float]
    words: dict[str, float]  # what each word of the query adds to the "whole note" part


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


class SearchResults(NamedTuple):
    query: str
    total: int  # every match, also those past the limit
    results: list[Hit]
    notices: list[str]  # how the query was read, where that is not obvious


class Passage(NamedTuple):
    """A section, or a part of a long one: the file's lines from `line` to `end`, as written."""

    path: str
    title: str
    heading: str
    line: int
    end: int
    text: str
    score: float
    zone: str

"""Find a word, a phrase or a regex in text, with Obsidian's meaning of each."""

import re
import time
from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import Any

from indexer.errors import QueryError
from indexer.language import classes, fold
from indexer.markdown import plain_text
from indexer.search.analysis import spellings_in
from indexer.search.syntax import Group, Operator, Text, Words, parse, sought, walk

REGEX_SECONDS = 1.0  # for one regex, and more for each character that it reads
_SECONDS_A_CHARACTER = 2e-7
_MOST_REPEATS = 100_000  # the engine unrolls counted repeats when it compiles
_QUOTES = "[\"'“”„‘’«»]{0,2}"
_BETWEEN_WORDS = rf"{_QUOTES}\s++{_QUOTES}"  # a phrase may be wrapped, or run into a quotation
_BLOCK_START = r"\n(?=[ \t>]*+(?:\n|#{1,6} |[-*+] |\d+[.)] |\||```))"


class Pattern:
    def __init__(self, node: Text) -> None:
        self.node = node
        self.problem = ""  # why a regex is searched as plain text instead
        self._needle = node.text if node.match_case else fold(node.text)
        self._regex: Any = self._compile() if node.kind == "regex" else None
        self._seconds_left = REGEX_SECONDS
        words = self._needle.split() if node.kind == "phrase" else []
        self._wrapped = re.compile(_BETWEEN_WORDS.join(map(re.escape, words))) if len(words) > 1 else None
        self._spellings = spellings_in(self._needle) if words else []

    def _compile(self) -> Any:
        try:
            return javascript_regex(
                self.node.text, re.MULTILINE | (0 if self.node.match_case else re.IGNORECASE)
            )
        except ValueError as error:
            self.problem = f"/{self.node.text}/ is not a regex ({error}); searched for it as text"
            return None

    def in_name(self, name: str) -> bool:
        """In a name or a path, even a phrase may be part of a word."""
        if self._regex:
            return self._search(name, 0) is not None
        return self._needle in self._prepared(name)

    def equals(self, text: str) -> bool:
        return self._needle == self._prepared(text)

    def first_line(self, text: str) -> int | None:
        """The line of the first match, from 0."""
        text = self._prepared(text)
        line = next((text.count("\n", 0, start) for start, _ in self._find(text)), None)
        return self._line_as_read(text) if line is None and self.node.kind == "phrase" else line

    def _line_as_read(self, text: str) -> int | None:
        """Where the phrase is once markup is gone. It does not run from one block into the next."""
        first = 0
        for block in re.split(_BLOCK_START, text) if self._spellings else ():
            if self.may_be_in(block) and self._is_read_in(block):
                lines = block.split("\n")
                lost = bisect_left(
                    range(1, len(lines)), True, key=lambda at: not self._is_read_in("\n".join(lines[at:]))
                )
                return first + lost
            first += block.count("\n") + 1
        return None

    def may_be_in(self, folded: str) -> bool:
        """A quick test that a word or a phrase passes wherever it matches, whatever markup cuts it."""
        if self.node.kind != "phrase":
            return self._needle in folded
        return all(map(folded.replace("]]", "").replace("**", "").__contains__, self._spellings))

    def _is_read_in(self, markdown: str) -> bool:
        return any(self._find(plain_text(markdown)))

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Every match in a short text, by its offsets there."""
        prepared = self._prepared(text)
        if len(prepared) == len(text):
            return [(start, end) for start, end in self._find(prepared) if end > start]
        pieces = [fold(character) for character in text]
        origins = [at for at, piece in enumerate(pieces) for _ in piece]
        return [(origins[s], origins[e - 1] + 1) for s, e in self._find("".join(pieces)) if e > s]

    def _prepared(self, text: str) -> str:
        return text if self._regex or self.node.match_case else fold(text)

    def _find(self, text: str) -> Iterator[tuple[int, int]]:
        at = 0
        while at <= len(text) and (span := self._search(text, at)):
            if self.node.kind != "phrase" or not (_splits_word(text, span[0]) or _splits_word(text, span[1])):
                yield span
                at = max(span[1], span[0] + 1)
            else:
                at = span[0] + 1

    def _search(self, text: str, at: int) -> tuple[int, int] | None:
        if self._regex:
            return self._timed_search(text, at)
        if self._wrapped:
            match = self._wrapped.search(text, at)
            return match.span() if match else None
        start = text.find(self._needle, at)
        return (start, start + len(self._needle)) if start >= 0 else None

    def _timed_search(self, text: str, at: int) -> tuple[int, int] | None:
        self._seconds_left += 0 if at else len(text) * _SECONDS_A_CHARACTER
        started = time.thread_time()
        try:
            match = self._regex.search(text, at, timeout=max(self._seconds_left, 0.001))
        except (TimeoutError, MemoryError):
            self._seconds_left = 0
        self._seconds_left -= time.thread_time() - started
        if self._seconds_left <= 0:
            raise QueryError(
                f"/{self.node.text}/ takes too long. "
                "Simplify it, or add a word or a path: to narrow the search."
            )
        return match.span() if match else None


def line_fit(query: str) -> Callable[[str], int]:
    """A measure of how many of a query's words, phrases and tags one line has. Alternatives count as one."""
    root = parse(query)
    texts: list[Text] = []
    for part in sought(root):
        texts += [Text("word", word) for word in part.text.split()] if isinstance(part, Words) else [part]
    for node in walk(root, negated=False):
        if isinstance(node, Operator) and node.name == "tag":
            tags = (re.escape(tag.text.lstrip("#")) for tag in sought(node.inner))
            texts += [Text("regex", rf"#{tag}(?![\w-])") for tag in tags]
    patterns = list(map(Pattern, texts))
    most = 1 if any(isinstance(node, Group) and node.join == "or" for node in walk(root)) else len(patterns)
    return lambda line: min(most, sum(pattern.first_line(line) is not None for pattern in patterns))


def javascript_regex(source: str, flags: int) -> Any:
    """A pattern of the `regex` package, whose searches take a timeout. Raises ValueError for a bad one."""
    import regex  # unlike `re`, it can be interrupted, and reads JavaScript's (?<name>…) and \p{L}

    if _repeats(source) > _MOST_REPEATS:
        raise QueryError(f"/{source}/ repeats too much. Use + or * in place of the large counts.")
    try:
        return regex.compile(re.sub(r"\\k<(\w+)>", r"\\g<\1>", source).replace("[^]", r"[\s\S]"), int(flags))
    except (regex.error, RecursionError, OverflowError, KeyError) as error:
        raise ValueError(error) from None


def _repeats(source: str) -> int:
    """At most how often counts repeat anything: those of groups may multiply, and the others only add up."""
    total, factor = 0, 1
    for before, count in re.findall(r"(?s)(?<=([^\\]))\{(\d{1,12})", source.replace("\\\\", "b")):
        if before in ")}" or before.isspace():
            factor *= max(1, int(count))
        else:
            total += int(count)
    return max(1, total) * factor


def _splits_word(text: str, at: int) -> bool:
    """Whether there are letters on both sides of `at`, in a script that puts spaces between its words."""
    around = text[at - 1 : at + 1] if at else ""
    return len(around) == 2 and classes(around) == "ww" and not any(c in "_'’+#" for c in around)

"""How much one query may ask for. Past a limit it is refused."""

import re
import time
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from graph.queries.errors import QueryFailure

T = TypeVar("T")
MOST_CHARACTERS = 100_000  # of a query's text
MOST_DEPTH = 100  # of nested expressions and filters
MOST_ROWS = 500_000  # at any step, and members of any list
MOST_TEXT = 10_000_000  # characters of a computed string
QUERY_SECONDS = 20.0
REGEX_SECONDS = 2.0  # for all the regexes of a query


def check_depth(depth: int, offset: int = 0) -> None:
    if depth > MOST_DEPTH:
        raise QueryFailure(f"the query is nested more than {MOST_DEPTH} deep", offset, "limit")


def check_rows(count: int, offset: int = 0) -> None:
    if count > MOST_ROWS:
        raise QueryFailure(f"the query makes more than {MOST_ROWS:,} rows; narrow it", offset, "limit")


def check_text(length: float, offset: int = 0) -> None:
    """Call it before a string is repeated or padded."""
    if length > MOST_TEXT:
        raise QueryFailure(f"the query makes a text of more than {MOST_TEXT:,} characters", offset, "limit")


def joined(texts: Iterable[str], separator: str) -> str:
    """Refuses as soon as the whole would be past the limit."""
    parts, length = [], 0
    for text in texts:
        parts.append(text)
        check_text(length := length + len(text) + len(separator))
    return separator.join(parts)


def concatenated(first: list[T], second: list[T]) -> list[T]:
    check_rows(len(first) + len(second))
    return first + second


class Budget:
    """The processor time that is left to one query. A `limit` failure ends the query, never just a row."""

    def __init__(self, seconds: float = QUERY_SECONDS) -> None:
        self._seconds = seconds
        self._end = time.thread_time() + seconds
        self._steps = 0
        self._regex_seconds = REGEX_SECONDS
        self._compiled: dict[tuple[str, str], Any] = {}

    def step(self) -> None:
        """Call it for each row, and each call of a lambda."""
        self._steps += 1
        if not self._steps % 64 and time.thread_time() > self._end:
            raise QueryFailure(f"the query takes more than {self._seconds:g} s; narrow it", 0, "limit")

    def regex(self, source: str, flags: str = "", offset: int = 0) -> "Regex":
        """A JavaScript regex. A bad one is a `failed` failure."""
        if (source, flags) not in self._compiled:
            import regex

            from indexer.search import javascript_regex

            bits = {"i": regex.IGNORECASE, "m": regex.MULTILINE, "s": regex.DOTALL}
            try:
                pattern = javascript_regex(source, sum(bits.get(flag, 0) for flag in set(flags)))
            except ValueError as error:
                raise QueryFailure(f"/{source}/ is not a regex ({error})", offset, "failed") from None
            self._compiled[source, flags] = Regex(pattern, self, offset)
        found: Regex = self._compiled[source, flags]
        return found

    def timed(self, call: Callable[[float], T], source: str, offset: int) -> T:
        started = time.thread_time()
        try:
            found = call(max(self._regex_seconds, 0.001))
            self._regex_seconds -= max(0.0, time.thread_time() - started - 1e-4)  # quick matches are free
            if self._regex_seconds > 0:
                return found
        except (TimeoutError, MemoryError):
            pass
        raise QueryFailure(f"/{source}/ takes too long; simplify it", offset, "limit")


class Regex:
    """As a compiled pattern of the `regex` package, within the query's time."""

    def __init__(self, pattern: Any, budget: Budget, offset: int) -> None:
        self._pattern, self._budget, self._offset = pattern, budget, offset

    def _call(self, method: str, *values: object) -> Any:
        call = getattr(self._pattern, method)
        return self._budget.timed(
            lambda left: call(*values, timeout=left), self._pattern.pattern, self._offset
        )

    def search(self, text: str) -> Any:
        return self._call("search", text)

    def fullmatch(self, text: str) -> Any:
        return self._call("fullmatch", text)

    def split(self, text: str) -> list[str | None]:
        return list(self._call("split", text))

    def replace(self, text: str, replacement: str, count: int = 0) -> str:
        """As JavaScript's `replace`, with `$1`, `$<name>`, `$&` and `$$`. A count of 0 means every match."""
        length = len(text)

        def expanded(match: Any) -> str:
            nonlocal length

            def part(sign: re.Match[str]) -> str:
                name = sign[1].strip("<>")
                if name.isdigit():
                    return (match[int(name)] or "") if 0 < int(name) <= len(match.groups()) else sign[0]
                return str({"$": "$", "&": match[0]}.get(name) or match.groupdict().get(name) or "")

            made = re.sub(r"\$([$&]|\d\d?|<\w+>)", part, replacement)
            length += len(made)
            check_text(length, self._offset)
            return made

        return str(self._call("sub", expanded, text, count))

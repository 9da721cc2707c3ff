"""Running a query of any language, with its failures placed in the file that holds it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from graph.queries.embedded import Query
from graph.queries.engines import Language, NameSpan, engine_for
from graph.queries.errors import QueryFailure
from graph.queries.limits import MOST_CHARACTERS
from graph.queries.results import Result, Shown
from graph.queries.source import RowSource
from indexer.errors import QueryError, UnreadableError

_STARTS: dict[Language, str] = {
    "dataview": r"(?i)\A(?:\s|//.*)*+(?:table|list|task|calendar)(?![\w/.-])",
    "bases": r"""(?m)^[ {]*["']?(?:filters|views|formulas|properties|summaries)["']?:""",
    "tasks": r"(?im)^\s*(?:(?:not )?done\b|\(|not \(|(?:sort|group|filter) by |limit (?:to|groups|\d)"
    r"|(?:due|scheduled|starts|happens|created|cancelled|priority|has|no|is|exclude) |status\.\w+ "
    r"|(?:path|root|folder|filename|heading|description|tags?|recurrence|id) "
    r"(?:includes?|do(?:es)? not|regex))",
}


class Answer(NamedTuple):
    """What one of a note's queries gave."""

    query: Query
    outcome: Result | Shown | QueryFailure


def language_of(text: str) -> Language | None:
    """The language that a query's first words show."""
    return next((name for name, start in _STARTS.items() if re.search(start, text[:2000])), None)


def run_query(query: Query, source: RowSource) -> Result | Shown:
    """`this` is the source's host. Raises QueryFailure."""
    query = opened(query, source)
    with _placing(query):
        engine = engine_for(query.language)
        if query.form == "inline":
            return engine.evaluate(query.text, source)
        return engine.run(query.text, source, query.view)


def answer(query: Query, source: RowSource) -> Answer:
    try:
        return Answer(query, run_query(query, source))
    except QueryFailure as failure:
        return Answer(query, failure)


def names_in(query: Query) -> list[NameSpan]:
    """The names that a query uses; `query.place` tells where each is. Raises QueryFailure."""
    with _placing(query):
        return engine_for(query.language).names(query.text, query.form == "inline")


def views_of(query: Query, source: RowSource) -> list[str]:
    """The names of a base's views; none if it cannot be read."""
    with suppress(QueryFailure):
        whole = opened(query, source)
        with _placing(whole):
            return engine_for(whole.language).views(whole.text)
    return []


def listed_paths(query: Query, source: RowSource, seconds: float) -> list[set[str]]:
    """The files that the query lists, for each view that a reader can turn to. One that fails lists none."""
    found = []
    with suppress(QueryFailure):
        whole = opened(query, source)
        for view in [whole.view] if whole.view else views_of(whole, source) or [""]:
            with suppress(QueryFailure):
                result = run_query(whole._replace(view=view), source.asked_from(query.path, seconds))
                found += [set(result.paths)] if isinstance(result, Result) else []
    return found


def opened(query: Query, source: RowSource) -> Query:
    """For an embed, the base that it shows; any other query as it is."""
    if query.form != "embed":
        return query
    path = source.resolve(query.text, query.path) or ""
    try:
        text = source.read(path)
        reason = f"there is no base '{query.text}' to read"
    except (OSError, UnreadableError) as error:
        text, reason = None, f"{path} cannot be read: {error}"
    if text is None:
        raise QueryFailure(reason, kind="failed").placed(query.line, query.column, query.path)
    return Query("bases", text, "file", path, view=query.view)


@contextmanager
def _placing(query: Query) -> Iterator[None]:
    try:
        if query.is_javascript:
            raise QueryFailure("dataviewjs is JavaScript, and is not run", kind="unsupported")
        if len(query.text) > MOST_CHARACTERS:
            raise QueryFailure(f"the query is over {MOST_CHARACTERS:,} characters long", kind="limit")
        yield
    except (QueryError, RecursionError) as error:
        reason = "the query is nested too deep" if isinstance(error, RecursionError) else str(error)
        failure = error if isinstance(error, QueryFailure) else QueryFailure(reason, kind="limit")
        raise failure.placed(*query.place(failure.offset), query.path) from None

"""The operations that list from the vault: Bases, Dataview and Tasks queries, tasks and properties."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple, get_args

from graph.queries import (
    Answer,
    Language,
    Query,
    QueryFailure,
    Result,
    RowSource,
    Shown,
    answer,
    json_of,
    language_of,
    names_in,
    opened,
    queries_in,
    run_query,
)
from indexer.errors import VaultError

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot
    from vault_kit.views import NoteView, PropertyCount, PropertyUse, TaskState, ValueCount, VaultTask

_NOTE_SECONDS = 30.0  # for all the queries of one note


class NoteAnswers(NamedTuple):
    path: str
    answers: list[Answer]


def run_text(
    vault: Snapshot,
    text: str,
    *,
    language: Language | None = None,
    this: str = "",
    view: str = "",
    expression: bool = False,
    warn: Callable[[str], None] | None = None,
) -> Result | Shown | NoteAnswers:
    """Run what a person gave: a query, an expression, a `.base` file, or a note with queries.

    `warn` is told why a result may be short. Without it, the vault's observer is.
    """
    from vault_kit.snapshot import UnknownNoteError

    warn = warn or vault.observer.warn
    if language not in (None, *get_args(Language)):
        raise VaultError(f"there is no query language '{language}'. Use dataview, bases or tasks.")
    if not text.strip():
        raise VaultError("the query is empty")
    host = vault.find(this) if this else ""
    if expression:
        return _run(vault, Query(language or "dataview", text, "inline"), host, warn)
    chosen = language or language_of(text)
    if chosen and not _names_a_file(vault, text, strictly=bool(language)):
        return _run(vault, Query(chosen, text, view=view), host, warn)
    try:
        path, part = vault.find_part(text)
    except UnknownNoteError as error:
        if "\n" not in text.strip() and not any(sign in text for sign in '="<>'):
            raise VaultError(f"{error}\nIf it is a query, name its language with --language.") from None
        raise VaultError(
            "this does not start as any query does. Name its language with --language."
        ) from None
    if path.lower().endswith(".base"):
        base = Query("bases", f"/{path}", "embed", view=view or part)
        return _run(vault, base, host or path, warn)
    from vault_kit.views import note_view

    found = answers_in(vault, note_view(vault.catalog, path, part), this=host, view=view, language=language)
    source = vault.row_source(host or path)
    for query, outcome in found:
        if isinstance(outcome, Result):
            for message in _unknown_names(vault, query, source, outcome):
                warn(f"{path}:{query.line}: {message}")
    return NoteAnswers(path, found)


def _run(vault: Snapshot, query: Query, host: str, warn: Callable[[str], None]) -> Result | Shown:
    if query.view and query.language != "bases":
        raise VaultError(f"only a base has views, and this is a {query.language.title()} query")
    if not host and re.search(r"\bthis\b[.[)]|\[\[#?\]\]|\{\{query\.", query.text):
        warn("the query refers to the note that holds it, and has none. Name one with --this NOTE.")
    source = vault.row_source(host)
    outcome = run_query(query, source)
    if isinstance(outcome, Result):
        for message in _unknown_names(vault, query, source, outcome):
            warn(message)
    return outcome


def _unknown_names(vault: Snapshot, query: Query, source: RowSource, result: Result) -> Iterator[str]:
    """A mistyped name is no error in any query language: it only leaves out rows, or a column's values.

    Looking names up is slow, so it waits for such a sign, or for a folder that holds no file.
    """
    try:
        names = names_in(opened(query, source))
    except QueryFailure:  # in a view that did not run
        return
    folders = {f"{one.name.strip('/')}/" for one in names if one.kind == "folder" and not one.partial}
    if names and (
        not result.rows
        or any(all(json_of(cell) is None for cell in column) for column in zip(*result.rows, strict=False))
        or not all(any(path.startswith(folder) for path in source.files()) for folder in folders)
    ):
        from lint import unknown_names
        from vault_kit.checks import context_of

        yield from unknown_names(context_of(vault), names, source.host, lambda: _unnamed(vault))


def _unnamed(vault: Snapshot) -> set[str]:
    """The files from which no name is suggested. The person at a terminal may be told of any."""
    if not vault.is_confined:
        return set()
    return {*vault.hidden_paths(), *vault.privacy.withheld(vault.catalog.paths())}


def _names_a_file(vault: Snapshot, text: str, strictly: bool) -> bool:
    """A note may be called "Task list". The bare keywords `LIST` and `TASK` are queries all the same."""
    name = text.strip()
    if "\n" in name or name.isupper():
        return False
    if strictly and not name.lower().endswith((".md", ".base", "]]")):
        return language_of(name) is None and bool(vault.graph.resolve(name))
    return bool(vault.graph.resolve(name.partition("#")[0] or name) or vault.catalog.named(name))


def answers_in(
    vault: Snapshot, shown: NoteView, *, this: str = "", view: str = "", language: Language | None = None
) -> list[Answer]:
    """What each query in the shown part of a note gives, in file order. A failure is an answer too."""
    note = vault.catalog.note(shown.path)
    lines = range(shown.line, shown.line + shown.text.count("\n") + 1)
    source, answers = vault.row_source(), []
    end = time.thread_time() + _NOTE_SECONDS
    for query in queries_in(note) if note and shown.path.lower().endswith(".md") else ():
        if query.line not in lines or language not in (None, query.language):
            continue
        if view and query.language == "bases":
            query = query._replace(view=view)
        if time.thread_time() > end:
            late = QueryFailure(f"the note's queries take more than {_NOTE_SECONDS:g} s", kind="limit")
            answers.append(Answer(query, late.placed(query.line, query.column, query.path)))
            continue
        found = answer(query, source.asked_from(this or shown.path))
        has_value = isinstance(found.outcome, Shown) and found.outcome.value is not None
        if has_value or not query.may_be_plain_code:
            answers.append(found)
    return answers


def rendered_lines(vault: Snapshot, shown: NoteView) -> list[tuple[int, str]]:
    """The shown text with each query's result in its place, each line with its line in the file."""
    from vault_kit.views import with_results

    return with_results(shown.text, shown.line, answers_in(vault, shown), vault.wikilink)


def rendered(vault: Snapshot, shown: NoteView) -> NoteView:
    return shown._replace(text="\n".join(text for _, text in rendered_lines(vault, shown)))


def list_tasks(
    vault: Snapshot,
    query: str = "",
    *,
    due: str = "",
    state: TaskState = "open",
    warn: Callable[[str], None] | None = None,
) -> list[VaultTask]:
    """`query` is a search, and `due` a period or a range, as in a search. `warn` is as for `run_text`."""
    from indexer.search import date_test
    from vault_kit.views import TaskState, tasks_in

    if state not in get_args(TaskState):
        raise VaultError(f"tasks cannot be '{state}'. Use open, done or all.")
    is_due = date_test(due.replace(" ", ""), vault.today) if due else None
    if due and is_due is None:
        raise VaultError(f"'{due}' names no dates. Write today, '<today', 2027-01 or 2027-01-05..2027-02-01.")
    source = vault.row_source()
    paths, fit = source.with_tasks(), None
    if query.strip():
        from indexer.search import line_fit
        from vault_kit.search import matching_paths

        paths, fit = sorted(matching_paths(vault, query, warn).intersection(paths)), line_fit(query)
    found = tasks_in(source, paths, state, fit)
    return [task for task in found if task.due and is_due(task.due.isoformat())] if is_due else found


def list_properties(vault: Snapshot) -> list[PropertyCount]:
    from vault_kit.views import property_counts

    assigned = vault.row_source().settings("types.json").get("types")
    return property_counts(_uses(vault), assigned if isinstance(assigned, dict) else {})


def property_values(vault: Snapshot, name: str) -> list[ValueCount]:
    from vault_kit.views import value_counts

    return value_counts(use for use in _uses(vault) if use.key.lower() == name.lower())


def _uses(vault: Snapshot) -> Iterator[PropertyUse]:
    from vault_kit.views import PropertyUse

    infos = vault.row_source().infos()
    for path, info in infos.items():
        yield from (PropertyUse(path, key, value, False) for key, value in info.properties.items())
    for path, fields in vault.catalog.fields(infos).items():
        yield from (PropertyUse(path, field.key, field.value, True) for field in fields if field.is_written)

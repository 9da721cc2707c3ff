"""`vk query`."""

import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import click

from indexer.errors import VaultError
from indexer.messages import counted, printable
from vault_kit.cli._commands import vk_command
from vault_kit.cli._completion import complete_note
from vault_kit.cli._notes import explain_nothing
from vault_kit.cli._options import FORMATS
from vault_kit.cli._session import NO_MATCH, Session

if TYPE_CHECKING:
    from graph.queries import Language, Result, Shown
    from vault_kit.service import NoteAnswers

_EXAMPLES = """\
vk query 'TABLE file.folder, tags FROM #health SORT file.name'
vk query 'LIST FROM [[]]' --this Varroa --format markdown
vk query --expression 'date(today) + dur(2 weeks)'"""


@vk_command("query", reports=True, formats=(*FORMATS, "csv"), negations=True, example=_EXAMPLES)
@click.argument("words", nargs=-1, required=True, metavar="TEXT|FILE.base|NOTE", shell_complete=complete_note)
@click.option(
    "--language",
    type=click.Choice(["dataview", "bases", "tasks"]),
    help="[default: as its first words show; dataview for an expression]",
)
@click.option(
    "--this", default="", metavar="NOTE", help="The note that `this` means.", shell_complete=complete_note
)
@click.option("--view", default="", metavar="NAME", help="A view of the base.  [default: its first]")
@click.option("--expression", is_flag=True, help="Evaluate one expression.")
def command(
    session: Session,
    words: tuple[str, ...],
    language: "Language | None",
    this: str,
    view: str,
    expression: bool,
) -> None:
    """Run a Bases, Dataview or Tasks query, or all the queries of a note."""
    from graph.queries import Result
    from vault_kit.service import NoteAnswers, run_text
    from vault_kit.snapshot import vault_path_of
    from vault_kit.views import outcome_json

    text, vault = session.text_argument(words), session.refreshed()
    if text.endswith(".base") and os.path.isfile(text) and vault_path_of(vault.folder, text) is None:
        from indexer.files import file_text

        with open(text, "rb") as stream:
            text, language = file_text(stream.read(), text), "bases"
    found = run_text(vault, text, language=language, this=this, view=view, expression=expression)
    if isinstance(found, NoteAnswers):
        _report_note(session, found)
        return
    data = outcome_json(found) if session.format == "json" else None
    session.report(data, lambda: _lines(session, found))
    if isinstance(found, Result) and session.format == "text":
        others = [name for name in found.views if name != found.view]
        if others:
            session.note(printable(f"View: {found.view}. With --view: {', '.join(others)}."))
        if not found.rows:
            explain_nothing(session, "The query gives no rows.")
    if isinstance(found, Result) and not found.rows:
        session.exit(NO_MATCH)


def _lines(session: Session, outcome: "Result | Shown") -> Iterable[str]:
    from graph.queries import Result, Shown
    from vault_kit.views import MarkdownWriter, TerminalWriter, result_csv

    if session.format == "markdown":
        return MarkdownWriter(session.snapshot.wikilink).outcome(outcome)
    if session.format == "csv":
        table = Result("list", [], [[outcome]]) if isinstance(outcome, Shown) else outcome
        return filter(None, [result_csv(table).removesuffix("\n")])
    if isinstance(outcome, Shown):
        return map(printable, outcome.text.split("\n"))
    return TerminalWriter().lines(outcome) if outcome.rows else []


def _report_note(session: Session, found: "NoteAnswers") -> None:
    """What ran is printed, even if the exit status is 2 for a query that did not."""
    from graph.queries import QueryFailure, Result
    from vault_kit.views import answer_json

    failures = [outcome for _, outcome in found.answers if isinstance(outcome, QueryFailure)]
    ran = [(query, outcome) for query, outcome in found.answers if not isinstance(outcome, QueryFailure)]
    tables = [outcome for _, outcome in ran if isinstance(outcome, Result)]
    if session.format == "csv" and len(tables) > 1:
        many = f"{found.path} has {len(tables)} queries, and a CSV file holds one"
        raise VaultError(f"{many}. Name its section as NOTE#HEADING, or use --json.")

    def lines() -> Iterator[str]:
        shown = [(q, o) for q, o in ran if session.format != "csv" or not tables or isinstance(o, Result)]
        for number, (query, outcome) in enumerate(shown):
            yield from [""] * bool(number)
            if session.format == "text":
                view = f", view {outcome.view}" if isinstance(outcome, Result) and outcome.view else ""
                rows = counted(len(outcome.rows), "row") if isinstance(outcome, Result) else f"= {query.text}"
                yield session.style(printable(f"{found.path}:{query.line}{view}: {rows}"), bold=True)
            yield from _lines(session, outcome)

    each = [answer_json(answer) for answer in found.answers] if session.format == "json" else []
    first = next((entry for entry in each if "rows" in entry), {})
    session.report({"path": found.path, **first, "queries": each}, lines)
    if errors := [failure for failure in failures if failure.kind != "unsupported" or not ran]:
        raise VaultError("\n".join(printable(str(failure)) for failure in failures or errors))
    for failure in failures:
        session.note(printable(str(failure)))
    if not found.answers:
        session.note(printable(f"{found.path} holds no query to run."))
    if len(tables) == len(ran) and not any(table.rows for table in tables):
        session.exit(NO_MATCH)

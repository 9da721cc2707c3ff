"""What the commands that read notes share: a note as an argument, and how hits, or none, are printed."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import click

from indexer.messages import printable
from vault_kit.cli._completion import complete_note
from vault_kit.cli._options import F, limit_option
from vault_kit.cli._session import NO_MATCH, Session

if TYPE_CHECKING:
    from vault_kit.search import SearchResults


def note_argument(metavar: str = "NOTE") -> Callable[[F], F]:
    """A note's name needs no quotes: `session.text_argument` joins its words."""
    return click.argument("note", nargs=-1, required=True, metavar=metavar, shell_complete=complete_note)


def explain_nothing(session: Session, reason: str = "") -> None:
    """Say why there is no result. The likeliest cause in an empty vault is that it is the wrong one."""
    vault = session.snapshot
    if not vault.catalog.has_notes():
        session.note(f"{vault.folder} has no notes yet. Write one, or name another vault with --vault PATH.")
    elif reason:
        session.note(reason)


hits_option = limit_option(10, "Show at most N notes.", least=0)
mode_option = click.option(
    "--mode",
    type=click.Choice(["keyword", "hybrid"]),
    help="hybrid also searches by meaning.  [default: search.mode, else keyword]",
)


def report_hits(session: Session, found: "SearchResults", nothing: str) -> None:
    """Print the results, or say `nothing` and exit 1."""
    for notice in found.notices:
        session.note(printable(notice))
    session.report(found.as_json(), lambda: _text(session, found), lambda: _markdown(session, found))
    if session.format == "text" and found.total > len(found.results):
        session.note(f"{len(found.results)} of {found.total:,} matches; --limit shows more.")
    if not found.total:
        if session.format != "json":
            explain_nothing(session, printable(nothing))
        session.exit(NO_MATCH)


def _text(session: Session, found: "SearchResults") -> Iterator[str]:
    def mark(text: str) -> str:
        return session.style(text, fg="yellow", bold=True)

    for hit in found.results:
        line = "" if hit.page else f":{hit.line}"  # a PDF has no lines, and its heading names the page
        place = session.style(printable(hit.path), fg="cyan", bold=True) + line
        if session.colour:
            place = f"\x1b]8;;{hit.uri}\x1b\\{place}\x1b]8;;\x1b\\"
        yield f"{place}  {printable(hit.shown_heading)}".rstrip()
        if hit.snippet:
            yield f"  {hit.marked(mark, printable)}"
        yield f"  {session.style(hit.uri, dim=True)}"
        if hit.explanation:
            yield from (f"  {line}" for line in hit.explanation.lines(hit.score))
        yield ""


def _markdown(session: Session, found: "SearchResults") -> Iterator[str]:

    return found.markdown(session.snapshot.wikilink)

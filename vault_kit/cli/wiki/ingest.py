"""`vk wiki ingest`."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._options import encoding_option
from vault_kit.cli._reviews import finish, reviewer_option
from vault_kit.cli._session import Session

if TYPE_CHECKING:
    from vault_kit.review import Run
    from vault_kit.wiki import Ingested

_LISTED = 20
_LONGEST_EMPHASIS = 500  # characters


@vk_command(
    "ingest",
    reports=True,
    writes=True,
    example="vk wiki ingest paper.pdf https://example.org/post\nvk wiki ingest Guides/ --no-input\n"
    "vk wiki ingest --recompile --reviewer llm",
)
@click.argument("sources", metavar="SOURCE...", nargs=-1)
@click.option(
    "--from-memory",
    is_flag=True,
    help="Use memory as the source: its facts, and the last 7 days' summaries of conversations.",
)
@click.option(
    "--recompile",
    is_flag=True,
    help="Write the pages of these sources again; with none named, of all that `rules` only quoted.",
)
@click.option("--title", metavar="TITLE", help="The title of a single source.")
@click.option("--emphasis", metavar="TEXT", help="What matters most to you in these sources.")
@click.option("--no-input", is_flag=True, help="Do not show the main points and ask what matters to you.")
@encoding_option
@reviewer_option
def command(
    session: Session,
    sources: tuple[str, ...],
    from_memory: bool,
    recompile: bool,
    title: str | None,
    emphasis: str | None,
    no_input: bool,
    reviewer: str | None,
) -> None:
    """Add sources to the wiki: keep a copy under raw/, and write pages that cite them.

    A SOURCE is a file (Markdown, text, HTML, PDF, docx, epub, vtt, srt or an image), a folder, a web address,
    `-` for stdin, or a note of the vault. A note is cited where it is, and not copied.
    """
    from vault_kit.changes import one_line
    from vault_kit.service import ingest_sources

    if not (sources or from_memory or recompile):
        raise click.UsageError("Name a SOURCE, or give --from-memory or --recompile.")
    run, results = ingest_sources(
        session.snapshot,
        [sys.stdin.buffer if source == "-" else source for source in sources],
        reviewer,
        trusted=True,
        encoding=session.encoding,
        from_memory=from_memory,
        recompile=recompile,
        title=title or "",
        emphasis=one_line(emphasis or "", _LONGEST_EMPHASIS),
        ask_emphasis=_ask_for_emphasis if session.interactive and not no_input else None,
    )
    lines = _lines(run, [result for result in results if not result.reason], session.format == "markdown")
    finish(session, run, data={"sources": [result._asdict() for result in results]}, lines=list(lines))


def _lines(run: Run, results: list[Ingested], markdown: bool) -> Iterator[str]:
    from vault_kit.wiki import wiki_of

    if markdown:
        yield from (f"- {r.status}: {wiki_of(run).link(r.page or r.source)}" for r in results)
        return
    for result in results[:_LISTED]:
        yield f"{result.status}: {' -> '.join(filter(None, [result.source, result.page]))}"
        if result.pages:
            yield f"  cited by {', '.join(result.pages)}"
    if len(results) > _LISTED:
        yield f"and {len(results) - _LISTED:,} more (--json has them all)"


def _ask_for_emphasis(title: str, takeaways: list[str], pages: list[str]) -> str:
    from vault_kit.changes import one_line

    lines = [one_line(title), *(f"  - {one_line(takeaway)}" for takeaway in takeaways)]
    click.echo("\n".join([*lines, f"Pages it touches: {', '.join(pages)}"]), err=True)
    emphasis = click.prompt("Anything to emphasise? (Enter for no)", "", show_default=False, err=True)
    return one_line(emphasis, _LONGEST_EMPHASIS)

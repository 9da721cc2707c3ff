"""`vk search`."""

import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import click

from indexer.errors import VaultError
from vault_kit.cli._commands import vk_command
from vault_kit.cli._completion import complete_query
from vault_kit.cli._notes import hits_option, mode_option, report_hits
from vault_kit.cli._session import Session
from vault_kit.settings import Mode

if TYPE_CHECKING:
    from indexer.search import Sort
    from vault_kit.search import SearchResults

EXAMPLES = """\
vk search how do we stop a swarm
vk search '"oxalic acid" tag:health -path:Daily'
vk search 'task-todo:"" path:Daily' --format markdown"""


@vk_command("search", reports=True, example=EXAMPLES, negations=True)
@click.argument("words", metavar="QUERY", nargs=-1, shell_complete=complete_query)
@hits_option
@mode_option
@click.option(
    "--sort",
    type=click.Choice(["relevance", "modified", "created", "name"]),
    default="relevance",
    help="Order the matches; by a date, the newest come first.",
)
@click.option("--all", "require_all", is_flag=True, help="Find only notes that hold every word.")
@click.option("--plain", is_flag=True, help="Read the query as words, with no syntax.")
@click.option("--explain", is_flag=True, help="Show what each score is made of.")
@click.option("--open", "open_best", is_flag=True, help="Open the best result in Obsidian.")
@click.option("--interactive", is_flag=True, help="Show results as you type, with a preview.")
@click.option("--batch", is_flag=True, help="Read one plain query a line; write one JSON result a line.")
@click.option("--no-refresh", is_flag=True, help="Do not check for changed notes first.")
def command(
    session: Session,
    words: tuple[str, ...],
    limit: int,
    mode: Mode | None,
    sort: "Sort",
    require_all: bool,
    plain: bool,
    explain: bool,
    open_best: bool,
    interactive: bool,
    batch: bool,
    no_refresh: bool,
) -> None:
    """Find the notes that best match QUERY (`-` reads it from stdin).

    A note need not hold every plain word; those that match best come first. Whatever else you write must
    match: "a phrase", a OR b, -word, /regex/, [property:value], and the operators file: path: tag: content:
    line: block: section: task: task-todo: task-done: match-case: zone: links-to: linked-from: modified:
    created:
    """
    if batch and (open_best or words not in ((), ("-",))):
        raise click.UsageError("--batch reads its queries from stdin, and takes no QUERY and no --open.")
    if interactive and (batch or open_best or explain or session.format != "text" or words == ("-",)):
        raise click.UsageError("--interactive goes with no --batch, --open, --explain, --format or `-`.")
    if interactive and not session.interactive:
        raise VaultError("--interactive needs a terminal. For a program, there is --batch.")
    query = "" if batch else session.text_argument(words).strip()
    if not (batch or interactive or query):
        raise VaultError('there is nothing to search for. Try: vk search "some words"')
    vault = session.vault
    search = partial(
        vault.search, limit=limit, mode=mode, require_all=require_all, explain=explain, sort=sort
    )
    if batch or interactive:
        if not no_refresh:
            vault.refresh()
        if batch:
            _answer_lines(session, partial(search, plain=True, refresh=False))
        else:
            _pick(session, partial(search, plain=plain, refresh=False), query)
        return
    found = search(query, plain=plain, refresh=not no_refresh)
    report_hits(session, found, f"No note matches {query[:80]!r}.")
    if open_best and found.results:
        _open(found.results[0].uri)


def _open(uri: str) -> None:
    if click.launch(uri):
        raise VaultError(f"could not start Obsidian. Open this address yourself: {uri}")


def _pick(session: Session, search: Callable[[str], "SearchResults"], query: str) -> None:
    from vault_kit.cli._picker import Picker, edit

    search("warm up")  # what a first search loads, or in hybrid mode embeds, comes before the screen
    match Picker(session.snapshot, search, query).application.run():
        case "open", hit:
            _open(hit.uri)
        case "edit", hit:
            edit(session.snapshot, hit)
        case "link", hit:
            session.print(session.snapshot.wikilink(hit.path, hit.heading))
        case _:
            session.exit(130)


def _answer_lines(session: Session, search: Callable[[str], "SearchResults"]) -> None:
    """Answer each line as it comes, so that another program can hold a conversation with this one."""
    from json import detect_encoding

    from indexer.errors import QueryError
    from indexer.files import file_text
    from vault_kit.system import dumps

    stdin = sys.stdin.buffer
    for raw in stdin:
        # UTF-16, as PowerShell saves it, cannot be cut into lines before it is decoded.
        wide = not detect_encoding(raw).startswith("utf-8")
        text = file_text(raw + stdin.read() if wide else raw, "stdin")
        for query in text.removesuffix("\n").split("\n"):
            try:
                answer = search(query.strip()).as_json()
            except QueryError as error:
                answer = {"query": query, "total": 0, "results": [], "notices": [str(error)]}
            session.print(dumps(answer))
            sys.stdout.flush()

"""`vk memory recall`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._options import limit_option
from vault_kit.cli._session import NO_MATCH, Session
from vault_kit.cli.memory import project_options

if TYPE_CHECKING:
    from vault_kit.memory import Recalled

_EXAMPLE = """\
vk memory recall "heron queue"
vk memory recall --check "what did we do last time about the queue?\""""


@vk_command("recall", reports=True, writes="on request", example=_EXAMPLE)
@click.argument("query", nargs=-1, required=True)
@limit_option(5, "Show at most N memories.")
@project_options
@click.option(
    "--hit",
    is_flag=True,
    help="Count this as a use of each memory that a name or other specific word matches, so that it lasts "
    "longer.",
)
@click.option(
    "--check",
    is_flag=True,
    help='Say whether the text has words that prompt a look-up, such as "last time", and what it would '
    "match.",
)
def command(
    session: Session,
    query: tuple[str, ...],
    limit: int,
    project: str,
    all_projects: bool,
    hit: bool,
    check: bool,
) -> None:
    """Search the memories, and show where each came from.

    It writes nothing, unless you give --hit.
    """
    from vault_kit.memory import recalled_lines
    from vault_kit.service import recall

    if hit and check:
        raise click.UsageError("--check only reads, so it cannot go with --hit.")
    session.writes = hit
    text, vault = session.text_argument(query), session.refreshed("memory")
    results, words, searched, reinforced, unrecorded = recall(
        vault, text, project, all_projects=all_projects, limit=limit, hit=hit, write=session.write
    )
    if unrecorded:
        session.note(f"No use was recorded: {unrecorded}")
    heading = [f"Trigger words: {', '.join(words)}" if words else "No trigger word."] if check else []
    data = {"query": text, "triggered": bool(words), "triggers": words}
    session.report(
        {**data, "results": results, "reinforced": reinforced},
        lambda: [*heading, *_lines(session, results, reinforced)],
        lambda: [*heading, *recalled_lines(results)],
    )
    if not results:
        others = searched and f" in {searched}, and --all-projects looks in the others"
        session.note(f"No memory matches{others}. `vk search` looks through every note.")
    elif hit and not (reinforced or unrecorded):
        session.note("None was reinforced: a use needs a strong keyword, and counts once in 24 hours.")
    if not (words if check else results):
        session.exit(NO_MATCH)


def _lines(session: Session, results: "list[Recalled]", reinforced: list[str]) -> Iterator[str]:
    from vault_kit.changes import one_line

    for result in results:
        used = "reinforced" if result.id in reinforced else ""
        about = ", ".join(
            filter(None, [result.stage, result.type, *result.labels, result.id and f"id {result.id}", used])
        )
        yield session.style(one_line(result.text), bold=True)
        yield f"  {result.path}:{result.line}  ({about})"
        if result.source:
            yield f"  from {result.source}" + (f": {result.preview}" if result.preview else "")

"""`vk ask`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._reviews import finish, reviewer_option
from vault_kit.cli._session import NO_MATCH, Session

if TYPE_CHECKING:
    from vault_kit.wiki import CitedAnswer


@vk_command(
    "ask",
    reports=True,
    writes="on request",
    example='vk ask "How do I make thick syrup?"\nvk ask "When do we treat for varroa?" --save',
)
@click.argument("words", metavar="QUESTION", nargs=-1, required=True)
@click.option("--save", is_flag=True, help="File the answer as a wiki page, or a miss as a stub.")
@reviewer_option
def command(session: Session, words: tuple[str, ...], save: bool, reviewer: str | None) -> None:
    """Answer from the wiki first, then from the rest of the vault, with citations.

    Offline you get the best passages; with an llm, prose whose citations are checked. Exit 1 means that the
    vault has no answer.
    """
    from vault_kit.service import ask, ask_and_save
    from vault_kit.system import jsonify
    from vault_kit.wiki import answer_markdown

    question = session.text_argument(words)
    if save:
        session.writes = True
        run, answer = ask_and_save(session.snapshot, question, reviewer)
        lines = answer_markdown(answer) if session.format == "markdown" else _text(session, answer)
        finish(session, run, data={**jsonify(answer), "reviewer": run.reviewer.label}, lines=[*lines, ""])
    else:
        answer = ask(session.snapshot, question, reviewer)
        session.report(answer, lambda: _text(session, answer), lambda: answer_markdown(answer))
    if not answer.found:
        if not save:
            session.note("Try the words that the note would use, or `vk search` for looser matches.")
        session.exit(NO_MATCH)


def _text(session: Session, answer: CitedAnswer) -> Iterator[str]:
    from vault_kit.changes import one_line, unescape
    from vault_kit.wiki import by_zone, cited

    if answer.has_prose:
        yield unescape(answer.answer)
    for number, (heading, citations) in enumerate(by_zone(answer).items()):
        if number or answer.has_prose:
            yield ""
        yield session.style(f"{heading}:", bold=True)
        for citation in citations:
            yield f"  {session.style(cited(citation), fg='cyan')}  {citation.path}:{citation.line}"
            yield from (f"    {one_line(line)}" for line in citation.text.split("\n"))
    if answer.reviewer != "rules":
        yield f"\nWritten by {answer.reviewer}."

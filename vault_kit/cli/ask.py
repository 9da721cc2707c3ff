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
@click.argument("words", metavar="QUESTION", nargs=-1)
@click.option(
    "--save", is_flag=True, help="Save the answer as a wiki page; with no answer, save a page to fill later."
)
@click.option(
    "--get-models",
    is_flag=True,
    help="Download two small models (420 MB) that from then on check whether a passage answers.",
)
@reviewer_option
def command(
    session: Session, words: tuple[str, ...], save: bool, get_models: bool, reviewer: str | None
) -> None:
    """Answer a question from the vault, and say which notes the answer comes from.

    It looks in the wiki first, if there is one. Without a language model you get the best passages. With one
    you get prose, whose quotes are checked. It exits 1 if it finds no answer.
    """
    from vault_kit.search import get_judge, lacks_judge
    from vault_kit.service import ask, ask_and_save
    from vault_kit.system import jsonify

    if get_models:
        get_judge(session.observer)
        session.note("The models are ready. `vk ask` now uses them in every vault, offline.")
        if not words:
            return
    if not words:
        raise click.UsageError("Missing argument 'QUESTION'.")
    question = session.text_argument(words)
    if save:
        session.writes = True
        run, answer = ask_and_save(session.snapshot, question, reviewer)
        lines = answer.markdown() if session.format == "markdown" else _text(session, answer)
        finish(session, run, data={**jsonify(answer), "reviewer": run.reviewer.label}, lines=[*lines, ""])
    else:
        answer = ask(session.snapshot, question, reviewer)
        session.report(answer, lambda: _text(session, answer), answer.markdown)
    if not answer.found:
        if not save:
            if answer.closest:
                session.note(f"The question names a note, which may say it in other words: {answer.closest}")
            session.note("Try the words that the note would use, or `vk search` for looser matches.")
            if lacks_judge(session.snapshot):
                session.note(
                    "This went by words alone. After `vk ask --get-models`, two small models read too."
                )
        session.exit(NO_MATCH)


def _text(session: Session, answer: CitedAnswer) -> Iterator[str]:
    from vault_kit.changes import one_line, unescape

    if answer.has_prose:
        yield unescape(answer.answer)
    for number, (heading, citations) in enumerate(answer.by_zone().items()):
        if number or answer.has_prose:
            yield ""
        yield session.style(f"{heading}:", bold=True)
        for citation in citations:
            yield f"  {session.style(citation.marked_link, fg='cyan')}  {citation.path}:{citation.line}"
            yield from (f"    {one_line(line)}" for line in citation.text.split("\n"))
    if answer.reviewer != "rules":
        yield f"\nWritten by {answer.reviewer}."

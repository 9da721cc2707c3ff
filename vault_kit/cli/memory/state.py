"""`vk memory state`."""

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._session import Session

_EXAMPLE = """\
vk memory state --project heron --task "Move the queue to SQLite" --decision "Keep WAL on"
vk memory state --flush"""
_EMPTY = "Nothing is in progress. `vk memory state --task TEXT` notes what is."


@vk_command("state", reports=True, writes="on request", example=_EXAMPLE)
@click.option("--task", multiple=True, metavar="TEXT", help="Replace the current task.")
@click.option("--context", multiple=True, metavar="TEXT", help="Add key context.")
@click.option("--action", "actions", multiple=True, metavar="TEXT", help="Add a pending action.")
@click.option("--decision", "decisions", multiple=True, metavar="TEXT", help="Add a recent decision.")
@click.option("--blocker", "blockers", multiple=True, metavar="TEXT", help="Add a blocker.")
@click.option("--done", multiple=True, metavar="WORDS", help="Remove the line that holds these words.")
@click.option("--project", metavar="NAME", help="The project whose lines to write, show, copy or clear.")
@click.option("--flush", is_flag=True, help="Copy what is new to today's journal.")
@click.option("--clear", is_flag=True, help="Do as --flush does, then remove the lines.")
def command(
    session: Session,
    done: tuple[str, ...],
    project: str | None,
    flush: bool,
    clear: bool,
    **values: tuple[str, ...],
) -> None:
    """Note work in progress in SESSION-STATE.md, or show it. Each option can be repeated."""
    from vault_kit.service import read_state, update_state

    given = {
        section: [session.text_argument([text]) for text in texts]
        for section, texts in values.items()
        if texts
    }
    session.writes = bool(given or done or flush or clear)
    if session.writes:
        entries, copied = update_state(
            session.snapshot, given, project, done=done, flush=flush, clear=clear, write=session.write
        )
    else:
        entries, copied = read_state(session.snapshot, project), 0
    data = [{"section": entry.section, "project": entry.project, "text": entry.text} for entry in entries]
    flushed = [f"Lines copied to the journal: {copied}."] if flush or clear else []
    shown = [entry.shown for entry in entries] or [_EMPTY]
    session.report({"entries": data, "flushed": copied}, lambda: flushed if session.writes else shown)

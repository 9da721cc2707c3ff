"""`vk memory forget`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._options import yes_option
from vault_kit.cli._session import NO_MATCH, Session

if TYPE_CHECKING:
    from vault_kit.memory import Forgetting

_EXAMPLE = 'vk memory forget "staging database" --dry-run'


@vk_command("forget", reports=True, writes=True, example=_EXAMPLE)
@click.argument("target", metavar="ID|WORDS", nargs=-1, required=True)
@yes_option()
@click.option(
    "--evidence",
    is_flag=True,
    help="Also erase it from archived conversations, the trash and the undo history.",
)
def command(session: Session, target: tuple[str, ...], yes: bool, evidence: bool) -> None:
    """Forget the memory with this ID, or all that hold these WORDS.

    It shows what matches, and asks. The text is also removed from generated pages and daily journals, and no
    sync brings it back. With --evidence it cannot be undone.
    """
    from indexer.errors import VaultError
    from indexer.messages import abridged
    from vault_kit.cli._writing import applied_as_asked, show
    from vault_kit.service import Erasure

    erasure = Erasure(session.refreshed("memory"), session.text_argument(target), evidence=evidence)
    found = erasure.found
    data = {name: getattr(found, name) for name in ("memories", "lines", "evidence", "remaining")}
    if not (any(data.values()) or erasure.copies):
        session.report(data, list)
        session.note("Nothing matches. `vk memory recall` shows each memory's id.")
        session.exit(NO_MATCH)
    for line in _lines(found):
        if session.format == "text":
            session.print(line)
        else:
            session.note(line)
    if found.remaining:
        hint = "" if evidence else " --evidence cuts it from archived conversations."
        session.note(f"It stays in {abridged(found.remaining, 5)}.{hint}")
    if evidence:
        click.echo(erasure.warning(), err=True)  # even with --quiet
    if not (yes or session.dry_run):
        session.flush()
        if not session.interactive:
            raise VaultError("nothing was forgotten. Give --yes to remove what matches.")
        if not click.confirm("Forget this?", err=True):
            raise VaultError("nothing was forgotten, as you chose.")
    applied = applied_as_asked(session, erasure.changes)
    if evidence and not session.dry_run:
        purged = erasure.purge(applied)
        summary = {**data, **applied.summary(), "id": None, "purged": purged}
        session.report(summary, lambda: [f"Forgotten for good. Files changed: {len(applied.files)}."])
    else:
        show(session, applied, report=True, more=data)


def _lines(found: "Forgetting") -> Iterator[str]:
    from indexer.messages import printable

    for title, mentions in (
        ("Memories", found.memories),
        ("Lines", found.lines),
        ("Evidence", found.evidence),
    ):
        yield from [f"{title}:"] if mentions else []
        for path, line, text, id, project in mentions:
            about = ", ".join(filter(None, [f"{path}:{line}", project, id and f"id {id}"]))
            yield printable(f"  {text}  ({about})")

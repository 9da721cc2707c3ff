"""How a command applies its changeset: the dry run, the prompt, and the outcome."""

from collections.abc import Callable, Iterator
from typing import Concatenate, ParamSpec, TypeVar

import click

from indexer.messages import abridged, counted
from vault_kit.changes import Applied, Changeset, apply, retrying
from vault_kit.cli._session import Session
from vault_kit.settings import Config, stranded
from vault_kit.snapshot import Snapshot

T = TypeVar("T")
_COLOURS = {"+": "green", "-": "red", "@": "cyan"}
_LISTED = 20  # files named in a text report


def write(session: Session, changeset: Changeset, *, report: bool = False) -> Applied:
    """Apply the changeset as the options say. With `report`, the outcome is the command's own result."""
    applied = applied_as_asked(session, changeset)
    show(session, applied, report=report)
    return applied


def applied_as_asked(session: Session, changeset: Changeset) -> Applied:
    if changeset.namesakes():
        from vault_kit.refactor import captured_links

        changeset.warnings += captured_links(session.snapshot, changeset)
    changeset.warnings += stranded(session.snapshot.config, changeset.changed_paths())
    return apply(
        session.snapshot.root,
        session.snapshot.config,
        changeset,
        allow=session.allow,
        dry_run=session.dry_run,
        confirm=(lambda planned: _confirm(session, planned)) if session.interactive else None,
    )


def root_without_settings(session: Session) -> str:
    """History and undo must work when the change in question has broken vault-kit.toml."""
    from vault_kit.settings import find_vault
    from vault_kit.snapshot import Snapshot

    return Snapshot(find_vault(session.vault_path), config=Config()).folder


def replanned(session: Session, plan_and_write: Callable[[], T]) -> T:
    """Try again when a file changes under the command, unless that would ask the person twice."""
    return plan_and_write() if session.interactive else retrying(session.snapshot.root, plan_and_write)


def show(session: Session, applied: Applied, *, report: bool, more: dict[str, object] | None = None) -> None:
    """Print the outcome. `more` joins the JSON report."""
    _warn(session, applied)
    if applied.dry_run and session.format == "markdown":
        from vault_kit.changes import fenced

        session.print(fenced(_printable(applied.diff), "diff"))
    elif applied.dry_run and session.format == "text":
        for line in coloured(session, applied.diff):
            session.print(line)
    if report:
        summary = {**(more or {}), **applied.summary()}
        session.report(summary, lambda: _lines(applied, "{}"), lambda: _lines(applied, "- `{}`"))
    else:
        session.note(_sentence(applied))


def _warn(session: Session, applied: Applied) -> None:
    for warning in applied.warnings[:_LISTED]:
        session.note(f"warning: {warning}")
    if len(applied.warnings) > _LISTED:
        session.note(f"warning: and {len(applied.warnings) - _LISTED} more, which --json lists")


def _lines(applied: Applied, form: str) -> Iterator[str]:
    if not applied.dry_run:
        yield from (form.format(change.described()) for change in applied.files[:_LISTED])
        if len(applied.files) > _LISTED:
            yield form.format(f"and {len(applied.files) - _LISTED} more")
    yield _sentence(applied)


def _sentence(applied: Applied) -> str:
    if not applied.changed:
        return "Nothing to change."
    outcome = applied.tally
    if applied.redactions:
        outcome += f"; {counted(applied.redactions, 'secret')} redacted"
    if not applied.dry_run:
        effect = "makes that change again" if applied.undid else "takes it back"
        return f"Change {applied.id}: {outcome}. `vk undo {applied.id}` {effect}."
    asked = f" {abridged(applied.needs_allow, 3)} would need your yes at the prompt, or --allow."
    return f"Dry run, nothing written: {outcome}.{asked if applied.needs_allow else ''}"


def _confirm(session: Session, planned: Applied) -> bool:
    click.echo("\n".join(coloured(session, planned.diff)), err=True)
    _warn(session, planned)
    yours = abridged(planned.needs_allow, 3)
    return click.confirm(f"This changes your own files: {yours}. Go ahead?", err=True)


def coloured(session: Session, diff: str) -> Iterator[str]:
    for line in _printable(diff).split("\n")[:-1]:
        yield session.style(line, fg=_COLOURS[line[0]]) if line[:1] in _COLOURS else line


def _printable(diff: str) -> str:
    """A note must not be able to hide lines of the diff with terminal codes."""
    return diff.replace("\x1b", "␛").replace("\x9b", "␛").replace("\b", "␈")


P = ParamSpec("P")


def refactor(
    session: Session,
    operation: Callable[Concatenate[Snapshot, Changeset, P], dict[str, object]],
    *names: P.args,
    **options: P.kwargs,
) -> None:
    """Plan one of the service's edits, ask about it, and report it."""
    from vault_kit.service import plan_edit

    def attempt() -> None:
        changeset, more = plan_edit(session.refreshed(), operation, *names, **options)
        show(session, applied_as_asked(session, changeset), report=True, more=more)

    replanned(session, attempt)

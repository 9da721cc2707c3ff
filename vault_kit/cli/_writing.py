"""How a command applies its changeset: the dry run, the prompt, and the outcome."""

from collections import Counter
from collections.abc import Iterable, Iterator

import click

from vault_kit.changes.apply import apply
from vault_kit.changes.changeset import Changeset
from vault_kit.changes.journal import FileChange
from vault_kit.changes.outcome import Applied
from vault_kit.cli._session import Session
from vault_kit.shadowing import captured_links

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}
_LISTED = 20  # files named in a text report


def write(session: Session, changeset: Changeset, *, report: bool = False) -> Applied:
    """Apply the changeset as the options say. With `report`, the outcome is the command's own result."""
    applied = applied_as_asked(session, changeset)
    show(session, applied, report=report)
    return applied


def applied_as_asked(session: Session, changeset: Changeset) -> Applied:
    warnings = captured_links(session.vault, changeset)
    applied = apply(
        session.vault.root,
        session.vault.config,
        changeset,
        allow=session.allow,
        dry_run=session.dry_run,
        confirm=(lambda planned: _confirm(session, planned)) if session.interactive else None,
    )
    applied.warnings += warnings
    return applied


def show(session: Session, applied: Applied, *, report: bool, more: dict[str, object] | None = None) -> None:
    """Print the outcome. `more` joins the JSON report."""
    for warning in applied.warnings[:_LISTED]:
        session.note(f"warning: {warning}")
    if len(applied.warnings) > _LISTED:
        session.note(f"warning: and {len(applied.warnings) - _LISTED} more, which --json lists")
    if applied.dry_run and session.format == "markdown":
        from vault_kit.changes.prose import fenced

        session.print(fenced(_printable(applied.diff), "diff"))
    elif applied.dry_run and session.format == "text":
        for line in coloured(session, applied.diff):
            session.print(line)
    if report:
        summary = {**(more or {}), **applied.summary()}
        session.report(summary, lambda: _lines(applied, "{}"), lambda: _lines(applied, "- `{}`"))
    else:
        session.note(_sentence(applied))


def counted(changes: Iterable[FileChange]) -> str:
    """Such as "1 moved, 12 edited"."""
    return ", ".join(f"{n} {action}" for action, n in Counter(change.action for change in changes).items())


def described(change: FileChange) -> str:
    return f"{change.action} {change.source + ' -> ' if change.source else ''}{change.path}"


def _lines(applied: Applied, form: str) -> Iterator[str]:
    if not applied.dry_run:
        yield from (form.format(described(change)) for change in applied.files[:_LISTED])
        if len(applied.files) > _LISTED:
            yield form.format(f"and {len(applied.files) - _LISTED} more")
    yield _sentence(applied)


def _sentence(applied: Applied) -> str:
    if not applied.changed:
        return "Nothing to change."
    outcome = counted(applied.files)
    if applied.redactions:
        outcome += f"; {applied.redactions} secret{'s' * (applied.redactions > 1)} redacted"
    if not applied.dry_run:
        return f"Change {applied.id}: {outcome}. `vk undo {applied.id}` takes it back."
    asked = (
        f" {_yours(applied)} would need your yes at the prompt, or --allow." if applied.needs_allow else ""
    )
    return f"Dry run, nothing written: {outcome}.{asked}"


def _yours(applied: Applied) -> str:
    paths = applied.needs_allow
    return ", ".join(paths[:3]) + (f" and {len(paths) - 3} more" if len(paths) > 3 else "")


def _confirm(session: Session, planned: Applied) -> bool:
    click.echo("\n".join(coloured(session, planned.diff)), err=True)
    return click.confirm(f"This changes your own files: {_yours(planned)}. Go ahead?", err=True)


def coloured(session: Session, diff: str) -> Iterator[str]:
    for line in _printable(diff).split("\n")[:-1]:
        yield session.style(line, fg=_COLOURS[line[0]]) if line[:1] in _COLOURS else line


def _printable(diff: str) -> str:
    """A note must not be able to hide lines of the diff with terminal codes."""
    return diff.replace("\x1b", "␛").replace("\x9b", "␛").replace("\b", "␈")

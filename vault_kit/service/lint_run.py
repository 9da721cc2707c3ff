"""One run of lint with all its options: check, fix, compare with a baseline, and save a report."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from lint import Suggestion, suggest
from lint.findings import Finding, Fix, Respell, Trash
from vault_kit.checks import check, context_of
from vault_kit.snapshot import Snapshot

if TYPE_CHECKING:
    from vault_kit.changes import Applied, Changeset
    from vault_kit.service.turns import Write


@dataclass(frozen=True)
class LintOptions:
    paths: tuple[str, ...] = ()
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    limit: int = 50
    suggest: bool = False
    fix: bool = False
    choose: Callable[[list[Finding]], Iterable[Fix]] | None = None  # asks about the fixes that need a choice
    allow: tuple[str, ...] = ()
    dry_run: bool = False
    baseline: str | None = None
    update_baseline: bool = False
    report: bool = False
    report_to: str | None = None


@dataclass
class LintResult:
    findings: list[Finding] = field(default_factory=list)
    suggestions: list[Suggestion] = field(default_factory=list)
    fixed: list[Fix] = field(default_factory=list)
    suggested_fixes: list[Fix] = field(default_factory=list)  # for the person's notes, so not made
    baselined: int | None = None  # findings that the baseline left out
    is_new_baseline: bool = False
    report: str | None = None  # the saved note's path
    applied: Applied | None = None


def run_lint(
    vault: Snapshot, options: LintOptions, render: Callable[[LintResult], Iterable[str]], write: Write
) -> LintResult:
    """`render` words the saved report. It is given the result without the notes more private than that."""
    if not (options.fix or options.baseline or options.report or options.report_to):
        return _checked(vault, options)
    from vault_kit.changes import Changeset
    from vault_kit.checks import save_report

    changes = Changeset(vault.root, "lint --fix" if options.fix else "lint")
    result = _fixed(vault, options, changes) if options.fix else _checked(vault, options)
    save_outside = _apply_baseline(vault, options, changes, result)
    if options.report or options.report_to:
        result.report = save_report(
            vault, changes, lambda shared: render(_shared(vault, shared, options, result)), options.report_to
        )
    if changes.changed_paths():
        result.applied = write(changes)
    if save_outside and not options.dry_run:
        save_outside()
    return result


def dismiss_suspicions(vault: Snapshot, ids: tuple[str, ...], write: Write) -> Applied:
    """Record that these suspected contradictions are fine."""
    from vault_kit.changes import Changeset
    from vault_kit.checks import dismiss

    changes = Changeset(vault.root, "lint --dismiss")
    dismiss(vault, changes, ids)
    return write(changes)


def shared_findings(
    vault: Snapshot, shared: Snapshot, find: Callable[[Snapshot], list[Finding]]
) -> list[Finding]:
    """What `find` gives for the vault, less what tells of the notes that `shared` withholds."""
    from vault_kit.checks import shareable

    findings = find(vault)
    return shareable(findings, find(shared)) if findings and shared.catalog is not vault.catalog else findings


def _checked(vault: Snapshot, options: LintOptions) -> LintResult:
    context = context_of(vault, options.paths, options.limit)
    findings = check(context, select=options.select, ignore=options.ignore)
    return LintResult(findings, suggest(context) if options.suggest else [])


def _fixed(vault: Snapshot, options: LintOptions, changes: Changeset) -> LintResult:
    from vault_kit.checks import plan_fixes

    last = LintResult()

    def findings_of(state: Snapshot) -> list[Finding]:
        nonlocal last
        last = _checked(state, options)
        return last.findings

    def refactor(changes: Changeset, action: Respell | Trash) -> None:
        from vault_kit.refactor import plan_tag_rename, plan_trash

        if isinstance(action, Trash):
            changes.warnings += plan_trash(vault, changes, [action.path]).warnings
        else:
            changes.warnings += plan_tag_rename(vault, changes, action.tag, action.tag).warnings

    repairs = plan_fixes(vault, changes, refactor, findings_of, options.allow, options.choose)
    findings = findings_of(vault) if options.dry_run and repairs.fixed else repairs.remaining
    return LintResult(findings, last.suggestions, repairs.fixed, repairs.suggested)


def _apply_baseline(
    vault: Snapshot, options: LintOptions, changes: Changeset, result: LintResult
) -> Callable[[], None] | None:
    """Keep only the new findings. Gives what saves a new baseline outside the vault, to call last."""
    if not options.baseline:
        return None
    from vault_kit.checks import load_baseline, save_baseline

    known, findings, save = load_baseline(options.baseline), result.findings, None
    if known is None or options.update_baseline:
        save = save_baseline(vault, changes, options.baseline, findings)
        result.findings, result.is_new_baseline = [], True
    else:
        result.findings = known.new_among(findings)
    result.baselined = len(findings) - len(result.findings)
    return save


def _shared(vault: Snapshot, shared: Snapshot, options: LintOptions, result: LintResult) -> LintResult:
    from vault_kit.checks import shareable

    if shared.catalog is vault.catalog:
        return result
    again = _checked(shared, options)
    findings = shareable(result.findings, again.findings)
    fixes = [found.fix for found in findings if found.fix and found.fix in result.suggested_fixes]
    return replace(again, findings=findings, suggested_fixes=fixes)

"""The report for a terminal: `path:line:column rule message`, then a summary."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import groupby, islice

from indexer.wording import printable
from lint.findings import Finding, Fix, Severity
from lint.reports.grouping import by_rule, summary
from lint.suggestions import TITLES, Suggestion

Paint = Callable[[str, Severity], str]
_SCREEN = 40  # up to this many findings are listed one by one
_FIXES = 20
_SUGGESTED = 3  # of each kind


def text_report(
    findings: list[Finding],
    paint: Paint,
    *,
    full: bool = False,
    uncut: Collection[str] = (),
    offer_fix: bool = True,
) -> Iterator[str]:
    """`uncut` names the rules whose findings are all listed, however many."""
    rules = by_rule(findings)
    if full or sum(finding.rule not in uncut for finding in findings) <= _SCREEN:
        yield from (line for finding in findings for line in _lines(finding, paint))
    else:
        for rule, groups in rules.items():
            shown = len(groups) if rule in uncut else max(_SCREEN // len(rules) - 1, 2)
            for first, *others in groups[:shown]:
                yield from _lines(first, paint, f" (and {len(others):,} more like it)" if others else "")
            if rest := sum(map(len, groups[shown:])):
                yield f"  … and {rest:,} more {rule}"
        yield "\nFindings with one cause are grouped. `--all` lists each; `--select RULE` or a path narrows."
    if findings:
        yield ""
        yield ", ".join(f"{rule} {sum(map(len, groups)):,}" for rule, groups in rules.items())
    fixable = sum(finding.fixable for finding in findings)
    yield summary(findings) + (f" {fixable:,} can be fixed with --fix." if fixable and offer_fix else "")


def _lines(finding: Finding, paint: Paint, more: str = "") -> Iterator[str]:
    place = printable(f"{finding.path}:{finding.line}:{finding.column}")
    yield f"{place} {paint(finding.rule, finding.severity)} {printable(finding.message)}{more}"
    yield from (printable(f'    {side.path}:{side.line} "{side.quote}"') for side in finding.quoted)
    if finding.id:
        yield f"    dismiss: vk lint --dismiss {finding.id}"


def text_fixes(title: str, fixes: Sequence[Fix], *, full: bool = False) -> Iterator[str]:
    if fixes:
        shown = fixes if full else fixes[:_FIXES]
        yield f"\n{title}"
        yield from (printable(f"  {fix.path}: {fix.description}") for fix in shown)
        if rest := len(fixes) - len(shown):
            yield f"  … and {rest:,} more"


def text_suggestions(suggestions: Sequence[Suggestion], *, full: bool = False) -> Iterator[str]:
    for kind, own in groupby(suggestions, lambda suggestion: suggestion.kind):
        yield f"\n{TITLES[kind]}:"
        for suggestion in islice(own, None if full else _SUGGESTED):
            where = "" if kind == "create-page" else f"{' and '.join(suggestion.paths)}: "
            yield printable(f"  {where}{suggestion.message}")

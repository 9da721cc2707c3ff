"""The report for a terminal: `path:line:column rule message`, then a summary."""

from collections.abc import Callable, Iterator

from lint.findings import Finding, Severity
from lint.reports.grouping import by_rule, summary

Paint = Callable[[str, Severity], str]
_SCREEN = 40  # up to this many findings are listed one by one


def text_report(findings: list[Finding], paint: Paint, *, full: bool = False) -> Iterator[str]:
    def line(finding: Finding) -> str:
        place = f"{finding.path}:{finding.line}:{finding.column}"
        return f"{place} {paint(finding.rule, finding.severity)} {finding.message}"

    rules = by_rule(findings)
    if full or len(findings) <= _SCREEN:
        yield from map(line, findings)
    else:
        shown = max(_SCREEN // len(rules) - 1, 2)
        for rule, groups in rules.items():
            for first, *others in groups[:shown]:
                yield line(first) + (f" (and {len(others):,} more like it)" if others else "")
            if rest := sum(map(len, groups[shown:])):
                yield f"  … and {rest:,} more {rule}"
        yield "\nFindings with one cause are grouped. `--all` lists each; `--select RULE` or a path narrows."
    if findings:
        yield ""
        yield ", ".join(f"{rule} {sum(map(len, groups)):,}" for rule, groups in rules.items())
    yield summary(findings)

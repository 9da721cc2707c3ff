"""The report for a note, with links to follow."""

from collections.abc import Callable, Iterator

from lint.findings import Finding
from lint.reports.grouping import by_rule, summary


def markdown_report(
    findings: list[Finding], link: Callable[[str], str], escape: Callable[[str], str]
) -> Iterator[str]:
    """`link` spells a link to a path; `escape` keeps a message from becoming links and tags."""
    yield summary(findings)
    for rule, groups in by_rule(findings).items():
        yield f"\n## {rule} ({sum(map(len, groups)):,})\n"
        for group in groups:
            if len(group) > 1 and len({finding.message for finding in group}) == 1:
                yield f"- {escape(group[0].message)}"
                yield from (f"    - {link(finding.path)}, line {finding.line}" for finding in group)
            else:
                yield from (f"- {link(f.path)}, line {f.line}: {escape(f.message)}" for f in group)

"""The report for programs."""

from collections import Counter
from typing import Any

from lint.findings import Finding


def json_report(findings: list[Finding]) -> dict[str, Any]:
    return {
        "findings": [
            {
                "rule": finding.rule,
                "severity": finding.severity,
                "path": finding.path,
                "line": finding.line,
                "column": finding.column,
                "message": finding.message,
                "related": [place._asdict() for place in finding.related],
                "fixable": finding.fixable,
            }
            for finding in findings
        ],
        "counts": dict(sorted(Counter(finding.rule for finding in findings).items())),
    }

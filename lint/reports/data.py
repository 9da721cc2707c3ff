"""The report for programs."""

from collections import Counter
from typing import Any

from lint.findings import Finding, Place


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
                "related": [_place(place) for place in finding.related],
                "fixable": finding.fixable,
                **({"fix": finding.fix.description} if finding.fix else {}),
                **({"id": finding.id} if finding.id else {}),
                **({"quote": finding.quote} if finding.quote else {}),
            }
            for finding in findings
        ],
        "counts": dict(sorted(Counter(finding.rule for finding in findings).items())),
    }


def _place(place: Place) -> dict[str, Any]:
    return {"path": place.path, "line": place.line, **({"quote": place.quote} if place.quote else {})}

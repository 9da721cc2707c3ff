"""Findings by rule and by cause, so that thousands of them still make a readable page."""

from collections import Counter

from indexer.messages import counted
from lint.findings import SEVERITIES, Finding


def by_rule(findings: list[Finding]) -> dict[str, list[list[Finding]]]:
    """For each rule, gravest first, its findings grouped by cause, the gravest and largest first."""
    rules: dict[str, dict[object, list[Finding]]] = {}
    for finding in sorted(findings, key=lambda f: (SEVERITIES.index(f.severity), f.rule)):
        cause = (finding.cause or id(finding), finding.severity)
        rules.setdefault(finding.rule, {}).setdefault(cause, []).append(finding)
    return {
        rule: sorted(groups.values(), key=lambda group: (SEVERITIES.index(group[0].severity), -len(group)))
        for rule, groups in rules.items()
    }


def by_cause(findings: list[Finding]) -> list[list[Finding]]:
    """The groups of every rule, the largest first."""
    return sorted((group for groups in by_rule(findings).values() for group in groups), key=len, reverse=True)


def summary(findings: list[Finding]) -> str:
    if not findings:
        return "No findings."
    counts = Counter(finding.severity for finding in findings)
    parts = [f"{counts[s]:,} info" if s == "info" else counted(counts[s], s) for s in SEVERITIES if counts[s]]
    return f"{', '.join(parts)} in {counted(len({finding.path for finding in findings}), 'file')}."

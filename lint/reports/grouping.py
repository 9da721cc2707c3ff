"""Findings by rule and by cause, so that thousands of them still make a readable page."""

from collections import Counter

from indexer.wording import counted
from lint.findings import SEVERITIES, Finding


def by_rule(findings: list[Finding]) -> dict[str, list[list[Finding]]]:
    """For each rule, gravest first, its findings grouped by cause, the largest group first."""
    rules: dict[str, dict[object, list[Finding]]] = {}
    for finding in sorted(findings, key=lambda f: (SEVERITIES.index(f.severity), f.rule)):
        rules.setdefault(finding.rule, {}).setdefault(finding.cause or id(finding), []).append(finding)
    return {rule: sorted(groups.values(), key=len, reverse=True) for rule, groups in rules.items()}


def summary(findings: list[Finding]) -> str:
    if not findings:
        return "No findings."
    counts = Counter(finding.severity for finding in findings)
    parts = [f"{counts[s]:,} info" if s == "info" else counted(counts[s], s) for s in SEVERITIES if counts[s]]
    return f"{', '.join(parts)} in {counted(len({finding.path for finding in findings}), 'file')}."

"""The reports for programs: JSON, and SARIF 2.1.0 for code-scanning tools."""

from collections import Counter
from typing import Any
from urllib.parse import quote

from lint.baseline import fingerprint
from lint.findings import Finding, Place
from lint.rule import Rule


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


_LEVELS = {"error": "error", "warning": "warning", "info": "note"}


def sarif_report(findings: list[Finding], rules: list[Rule], root_uri: str, version: str) -> dict[str, Any]:
    position = {rule.name: index for index, rule in enumerate(rules)}
    run = {
        "tool": {"driver": {"name": "vault-kit", "version": version, "rules": list(map(_rule, rules))}},
        "originalUriBaseIds": {"VAULT": {"uri": root_uri.rstrip("/") + "/"}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding, position[finding.rule]) for finding in findings],
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _rule(rule: Rule) -> dict[str, Any]:
    return {
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "help": {"text": rule.explanation, "markdown": rule.explanation},
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
        "properties": {"tags": [rule.group]},
    }


def _result(finding: Finding, rule_index: int) -> dict[str, Any]:
    # In a message, brackets would start a link and braces a placeholder.
    escapes = {"[": "\\[", "]": "\\]", "{": "{{", "}": "}}"}
    text = finding.message + "".join(f'\n{side.path}:{side.line} "{side.quote}"' for side in finding.quoted)
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": _LEVELS[finding.severity],
        "message": {"text": text.translate(str.maketrans(escapes))},
        "locations": [_location(finding.path, startLine=finding.line, startColumn=finding.column)],
        "relatedLocations": [
            {"id": number, **_location(place.path, startLine=place.line)}
            for number, place in enumerate(finding.related)
        ],
        "partialFingerprints": {"vaultKit/v1": fingerprint(finding)},
    }


def _location(path: str, **region: int) -> dict[str, Any]:
    file = {"uri": quote(path, errors="replace"), "uriBaseId": "VAULT"}
    return {"physicalLocation": {"artifactLocation": file, "region": region}}

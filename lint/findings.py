"""What a rule reports."""

from typing import Literal, NamedTuple

from indexer.edits import Edit

Severity = Literal["error", "warning", "info"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info")


class Place(NamedTuple):
    path: str
    line: int = 1


class Fix(NamedTuple):
    """A safe repair, as data. Lint never applies one."""

    path: str
    description: str
    edits: tuple[Edit, ...]


class Fault(NamedTuple):
    """What a rule's check yields. The runner adds the rule's name and severity."""

    path: str
    line: int
    column: int
    message: str
    related: tuple[Place, ...] = ()
    fix: Fix | None = None
    cause: str = ""  # faults of one rule with the same cause are shown as one group


class Finding(NamedTuple):
    rule: str
    severity: Severity
    path: str
    line: int
    column: int
    message: str
    related: tuple[Place, ...] = ()
    fix: Fix | None = None
    cause: str = ""

    @property
    def fixable(self) -> bool:
        return self.fix is not None


def reaches(findings: list[Finding], threshold: Severity) -> bool:
    """Whether any finding is at or above the severity."""
    return any(SEVERITIES.index(finding.severity) <= SEVERITIES.index(threshold) for finding in findings)

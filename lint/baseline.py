"""The findings that a vault already had, so that only new ones count.

A finding is known by its rule, file and subject, not by its line: editing above it does not make it new.
One for a folder is kept as those of its notes, and is known while any of them is.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass
from typing import ClassVar, Self

from indexer.errors import VaultError
from indexer.markdown import GENERATED_PROPERTY
from lint.findings import Finding

VERSION = 1


def fingerprint(finding: Finding) -> str:
    subject = finding.id or finding.cause or finding.message
    known_by = f"{finding.rule}\n{finding.path}\n{subject}"
    return hashlib.sha256(known_by.encode(errors="replace")).hexdigest()[:16]


@dataclass
class Baseline:
    KIND: ClassVar = "lint-baseline"
    known: Counter[str]  # by fingerprint

    @staticmethod
    def text_of(findings: list[Finding], unnamed: Container[str] = ()) -> str:
        """One finding a line, in order, so that its diff can be read. `unnamed` paths stay blank."""
        each = (part for finding in findings for part in finding.parts or [finding])
        cells = (["" if f.path in unnamed else f.path, f.rule, fingerprint(f)] for f in each)
        rows = sorted(json.dumps(row, ensure_ascii=False) for row in cells)
        listed = ",\n".join(rows)
        head = f'"{GENERATED_PROPERTY}": "{Baseline.KIND}", "version": {VERSION}'
        return f'{{{head}, "findings": [\n{listed}\n]}}\n'

    @classmethod
    def read(cls, text: str, name: str) -> Self:
        try:
            stored = json.loads(text)
            if stored[GENERATED_PROPERTY] == Baseline.KIND and stored["version"] > VERSION:
                raise VaultError(f"{name} was written by a newer vault-kit; upgrade it")
            return cls(Counter(row[2] for row in stored["findings"]))
        except json.JSONDecodeError as error:
            cause = f"line {error.lineno} is not valid JSON"
        except (ValueError, LookupError, TypeError, RecursionError):
            cause = f"it lacks the {GENERATED_PROPERTY}, version and findings that --baseline writes"
        raise VaultError(
            f"{name} is not a lint baseline: {cause}. Name another file, or delete it to record anew."
        )

    def new_among(self, findings: list[Finding]) -> list[Finding]:
        left, new = self.known.copy(), []
        for finding in findings:
            keys = [fingerprint(part) for part in finding.parts or [finding]]
            left.subtract(keys)
            if all(left[key] < 0 for key in keys):
                new.append(finding)
        return new

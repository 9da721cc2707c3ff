"""How a rule is declared: one function, whose docstring is the rule's explanation."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from lint.context import Context
from lint.findings import Fault, Severity

Check = Callable[[Context], Iterable[Fault]]


@dataclass(frozen=True)
class Rule:
    name: str
    group: str
    severity: Severity
    explanation: str  # Markdown; the first line is the summary
    check: Check
    default: bool = True  # False: it runs only when selected by name

    @property
    def summary(self) -> str:
        return self.explanation.partition("\n")[0]


def rule(name: str, group: str, severity: Severity, *, default: bool = True) -> Callable[[Check], Rule]:
    def declare(check: Check) -> Rule:
        return Rule(name, group, severity, inspect.cleandoc(check.__doc__ or ""), check, default)

    return declare

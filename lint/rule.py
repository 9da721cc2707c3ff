"""How a rule is declared: one function, whose docstring is the rule's explanation."""

import inspect
from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass
from typing import Any

from lint.findings import Fault, Severity

# A check takes a Context, or the application's subclass of it.
Check = Callable[[Any], Iterable[Fault]]


@dataclass(frozen=True)
class Rule:
    name: str
    group: str
    severity: Severity
    explanation: str  # Markdown; the first line is the summary
    check: Check
    default: bool = True  # False: it runs only when selected by name
    layout: bool = False  # True: it is silent in a vault that has no layout
    ranked: bool = False  # True: its findings come best first, and keep that order

    @property
    def summary(self) -> str:
        return self.explanation.partition("\n")[0]

    def is_among(self, names: Set[str]) -> bool:
        """Whether it is named, by itself, by its group or by `all`."""
        return not names.isdisjoint((self.name, self.group, "all"))


def rule(
    name: str,
    group: str,
    severity: Severity,
    *,
    default: bool = True,
    layout: bool = False,
    ranked: bool = False,
) -> Callable[[Check], Rule]:
    def declare(check: Check) -> Rule:
        return Rule(
            name, group, severity, inspect.cleandoc(check.__doc__ or ""), check, default, layout, ranked
        )

    return declare

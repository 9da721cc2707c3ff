"""Find the rules, choose among them, and run them."""

import pkgutil
from collections.abc import Iterable
from difflib import get_close_matches
from importlib import import_module

from indexer.errors import VaultError
from lint.context import Context
from lint.findings import Finding
from lint.rule import Rule


def rules_in(package: str) -> list[Rule]:
    """The rules that a package's modules declare. Adding a rule is adding a file."""
    names = (module.name for module in pkgutil.iter_modules(import_module(package).__path__))
    declared = (value for name in names for value in vars(import_module(f"{package}.{name}")).values())
    return sorted({value for value in declared if isinstance(value, Rule)}, key=lambda rule: rule.name)


def choose(rules: list[Rule], select: Iterable[str] = (), ignore: Iterable[str] = ()) -> list[Rule]:
    """The default rules, or those selected, less those ignored. A group stands for its default rules."""
    selected, ignored = _names(rules, select), _names(rules, ignore)
    return [
        rule
        for rule in rules
        if (rule.name in selected or (rule.default and (not selected or {rule.group, "all"} & selected)))
        and not {rule.name, rule.group, "all"} & ignored
    ]


def _names(rules: list[Rule], written: Iterable[str]) -> set[str]:
    entries = [written] if isinstance(written, str) else written
    names = {name.strip().lower() for entry in entries for name in entry.split(",")} - {""}
    known = sorted({"all"} | {name for rule in rules for name in (rule.name, rule.group)})
    for name in sorted(names.difference(known)):
        close = get_close_matches(name, known, n=1)
        hint = f"did you mean '{close[0]}'?" if close else f"use one of: {', '.join(known)}"
        raise VaultError(f"there is no lint rule or group '{name}'; {hint}")
    return names


def run(rules: Iterable[Rule], context: Context) -> list[Finding]:
    """The findings, by place."""
    findings = [
        Finding(rule.name, rule.severity, *fault)
        for rule in rules
        for fault in rule.check(context)
        if context.is_wanted(fault.path)
    ]
    return sorted(findings, key=lambda f: (f.path, f.line, f.column, f.rule))

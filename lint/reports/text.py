"""The report for a terminal: `path:line:column rule message`, or the first screen where that is too long."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from indexer.messages import counted, printable
from lint.findings import SEVERITIES, UNWRITTEN, Finding, Fix, Severity
from lint.reports.groups import by_cause, summary
from lint.rule import Rule
from lint.suggestions import TITLES, Suggestion

Paint = Callable[[str, Severity], str]
_SCREEN = 20  # lines of findings; with the totals they fill a terminal of 24
_ERRORS = 4  # the causes of errors on the first screen
_THEMES = 4  # and the kinds of warning
_FIXES = 20
_SUGGESTED = 3  # of each kind


def _unpainted(text: str, level: Severity) -> str:
    return text


class TextReport(NamedTuple):
    findings: list[Finding]
    paint: Paint = _unpainted
    full: bool = False  # nothing is grouped, moved or left out

    def fits_screen(self) -> bool:
        lines = (line for entry in _entries(self.findings) for line in _lines(entry, _unpainted))
        return next(islice(lines, _SCREEN, None), None) is None

    def listing(self) -> Iterator[str]:
        """Every finding, by place if they fit a screen, else gravest first."""
        entries = [[finding] for finding in self.findings] if self.full else _entries(self.findings)
        if not self.full and not self.fits_screen():
            entries.sort(key=lambda entry: (SEVERITIES.index(entry[0].severity), entry[0].theme, -len(entry)))
        for entry in entries:
            yield from _lines(entry, self.paint)
            if self.full:
                yield from (printable(f"    {part.path}") for part in entry[0].parts)
        if self.findings:
            yield f"\n{_counts(self.findings)}"

    def first_screen(self, rules: Sequence[Rule], command: str) -> Iterator[str]:
        """The errors, then the kinds of warning that are most common, each with a case and its command."""
        errors, warnings, infos = ([f for f in self.findings if f.severity == level] for level in SEVERITIES)
        lines: list[str] = []
        causes = by_cause(errors)
        for group in causes[:_ERRORS]:
            lines += _lines(group, self.paint)
        if errors:
            names = ",".join(sorted({finding.rule for finding in errors}))
            lines += [f"  {counted(len(errors), 'error')}: {command} --select {names}", ""]
        summaries = {rule.name: rule.summary.rstrip(".") for rule in rules}
        themes: dict[tuple[str, str], list[Finding]] = {}
        for finding in warnings:
            themes.setdefault((finding.rule, finding.theme or summaries[finding.rule]), []).append(finding)
        ranked = sorted(themes.items(), key=lambda theme: -len(theme[1]))
        shown = max(2, min(_THEMES, (_SCREEN - len(lines) - 5) // 3))
        for (rule, theme), own in ranked[:shown]:
            fix = " --fix" if all(finding.fixable for finding in own) else ""
            lines += [
                f"{theme}: {self.paint(counted(len(own), 'warning'), 'warning')}",
                f"  {next(_lines(by_cause(own)[0], self.paint))}",
                f"  {command} --select {rule}{fix}",
            ]
        if rest := [finding for _, own in ranked[shown:] for finding in own]:
            lines.append(f"Other warnings: {_counts(rest)}")
        if not errors and not warnings:
            for entry in sorted(_entries(infos), key=len, reverse=True)[: _SCREEN // 2]:
                lines.append(next(_lines(entry, self.paint)))
        yield from lines
        if warnings or not errors:
            yield ""
        if infos:
            yield f"Info: {_counts(infos)}"
        yield "`--select RULE` lists a rule's findings, and `--all` every one."

    def totals(self, *, offer_fix: bool) -> str:
        fixable = sum(finding.fixable for finding in self.findings)
        return summary(self.findings) + (
            f" {fixable:,} can be fixed with --fix." if fixable and offer_fix else ""
        )

    def fixes(self, title: str, fixes: Sequence[Fix]) -> Iterator[str]:
        if fixes:
            shown = fixes if self.full else fixes[:_FIXES]
            yield f"\n{title}"
            yield from (printable(f"  {fix.path}: {fix.description}") for fix in shown)
            if rest := len(fixes) - len(shown):
                yield f"  … and {rest:,} more"

    def suggestions(self, suggestions: Sequence[Suggestion]) -> Iterator[str]:
        for kind, own in groupby(suggestions, lambda suggestion: suggestion.kind):
            yield f"\n{TITLES[kind]}:"
            for suggestion in islice(own, None if self.full else _SUGGESTED):
                where = "" if kind == "create-page" else f"{' and '.join(suggestion.paths)}: "
                yield printable(f"  {where}{suggestion.message}")


def _entries(findings: list[Finding]) -> list[list[Finding]]:
    """Each finding alone, but all that is said of one unwritten note together."""
    entries: dict[object, list[Finding]] = {}
    for number, finding in enumerate(findings):
        key = (finding.cause, finding.severity) if finding.theme == UNWRITTEN else number
        entries.setdefault(key, []).append(finding)
    return [[f for f in entry if f.rule == "broken-link"] or entry for entry in entries.values()]


def _counts(findings: list[Finding]) -> str:
    return ", ".join(f"{rule} {n:,}" for rule, n in Counter(f.rule for f in findings).most_common())


def _lines(group: list[Finding], paint: Paint) -> Iterator[str]:
    finding = group[0]
    place = printable(f"{finding.path}:{finding.line}:{finding.column}")
    more = f" (and {len(group) - 1:,} more like it)" if len(group) > 1 else ""
    if finding.theme == UNWRITTEN and finding.rule == "broken-link":
        more = f" (not written yet; {counted(len(group), 'link')})"
    yield f"{place} {paint(finding.rule, finding.severity)} {printable(finding.message)}{more}"
    yield from (printable(f'    {side.path}:{side.line} "{side.quote}"') for side in finding.quoted)
    if finding.id:
        yield f"    dismiss: vk lint --dismiss {finding.id}"

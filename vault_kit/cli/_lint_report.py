"""How `vk lint` prints its result, and the question that `--interactive` puts for each finding."""

import shlex
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import click

from indexer.messages import counted, printable
from lint import TextReport, json_report, markdown_report
from lint.findings import Finding, Fix, Severity
from vault_kit import __version__
from vault_kit.changes import inline
from vault_kit.checks import all_rules, ignoring
from vault_kit.cli._session import Session
from vault_kit.service import LintOptions, LintResult
from vault_kit.snapshot import Snapshot

_TERMINAL = 24  # lines
_COLOURS = {"error": "red", "warning": "yellow", "info": "blue"}


class LintReport(NamedTuple):
    session: Session
    options: LintOptions
    full: bool
    must_suggest: bool  # even where the suggestions do not fit the screen

    def print(self, result: LintResult) -> None:
        session = self.session
        if result.is_new_baseline:
            verb = "Would record" if session.dry_run else "Recorded"
            findings = counted(result.baselined or 0, "finding")
            session.note(f"{verb} {findings} as the baseline in {self.options.baseline}.")
        if session.format == "sarif":
            from lint import sarif_report
            from vault_kit.system import dumps

            root = session.snapshot.root.as_uri()
            session.print(dumps(sarif_report(result.findings, all_rules(), root, __version__)))
            return
        data = self._data(result) if session.format == "json" else {}
        session.report(data, lambda: self._text(result), lambda: self._markdown(result, Snapshot.wikilink))

    def as_note(self, result: LintResult) -> Iterator[str]:
        from vault_kit.views import uri_link

        return self._markdown(result, uri_link)

    def _data(self, result: LintResult) -> dict[str, Any]:
        change = result.applied.summary() if result.applied else None
        extra = {"baselined": result.baselined, "report": result.report, "change": change}
        data = json_report(result.findings) | {"suggestions": result.suggestions}
        data |= {name: value for name, value in extra.items() if value is not None}
        if self.options.fix:
            data |= {"fixed": _described(result.fixed), "suggested_fixes": _described(result.suggested_fixes)}
        return data

    def _text(self, result: LintResult) -> Iterator[str]:
        def paint(text: str, level: Severity) -> str:
            return self.session.style(text, fg=_COLOURS[level])

        full, dry_run = self.full, self.session.dry_run
        report = TextReport(result.findings, paint, full)
        if full or self.options.select or report.fits_screen():
            lines = list(report.listing())
        else:
            lines = list(report.first_screen(all_rules(), self._command()))
        yield from lines
        yield report.totals(offer_fix=not self.options.fix)
        if result.baselined:
            yield f"{counted(result.baselined, 'finding')} in the baseline left out."
        yield from report.fixes("Would fix:" if dry_run else "Fixed:", result.fixed)
        title = "Suggested for your own notes (add --allow FOLDER, or --allow '**' for all, to make them):"
        yield from report.fixes(title, result.suggested_fixes)
        suggested = list(report.suggestions(result.suggestions))
        has_room = "\n".join([*lines, *suggested]).count("\n") + 2 < _TERMINAL
        if has_room or full or self.must_suggest:
            yield from suggested
        elif result.suggestions:
            yield f"`--suggest` shows {counted(len(result.suggestions), 'way')} for the vault to grow."
        if result.report and not dry_run:
            yield f"\nThe report is in {result.report}"

    def _command(self) -> str:
        """This run, to be repeated with other rules."""
        place = ["--vault", self.session.vault_path] if self.session.vault_path else []
        baseline = ["--baseline", self.options.baseline] if self.options.baseline else []
        return printable(shlex.join(["vk", "lint", *place, *self.options.paths, *baseline]))

    def _markdown(self, result: LintResult, spell: Callable[[Snapshot, str], str]) -> Iterator[str]:
        vault = self.session.snapshot
        files = set(vault.catalog.paths())

        def link(path: str) -> str:
            return spell(vault, path) if path in files else inline(path)

        yield from markdown_report(result.findings, link, inline, result.suggestions, full=self.full)
        if result.suggested_fixes:
            yield "\n## Fixes for your own notes\n"
            yield from (f"- {link(fix.path)}: {inline(fix.description)}" for fix in result.suggested_fixes)


def _described(fixes: list[Fix]) -> list[dict[str, str]]:
    return [{"path": fix.path, "description": fix.description} for fix in fixes]


def ask_about(vault: Snapshot, findings: list[Finding]) -> Iterator[Fix]:
    """The fixes that the person chooses. Nothing is written until the end."""
    ignored: set[tuple[str, str]] = set()
    for number, finding in enumerate(findings, 1):
        if (finding.path, finding.rule) in ignored or not (fix := finding.fix or finding.offer):
            continue
        texts = (text for _, text in vault.catalog.texts([finding.path]))
        line = "".join(next(texts, "").split("\n")[finding.line - 1 : finding.line])
        start = max(0, finding.column - 40)
        place = f"[{number}/{len(findings)}] {finding.path}:{finding.line} {finding.rule}: {finding.message}"
        shown = ["", place, f"  | {line[start : start + 120]}" * bool(line), f"  fix: {fix.description}"]
        click.echo("\n" + "\n".join(map(printable, filter(None, shown))), err=True)
        answer = click.prompt(
            "[f]ix, [s]kip, [i]gnore this rule in this file, [q]uit asking",
            type=click.Choice(["f", "s", "i", "q", "fix", "skip", "ignore", "quit"], case_sensitive=False),
            default="s",
            show_choices=False,
            err=True,
        )[0]
        if answer == "q":
            return
        if answer == "f":
            yield fix
        elif answer == "i":
            ignored.add((finding.path, finding.rule))
            yield ignoring(finding)

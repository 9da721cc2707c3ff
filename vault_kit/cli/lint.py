"""`vk lint`."""

import gc
from functools import partial
from typing import Any

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._completion import complete_note
from vault_kit.cli._options import FORMATS, exit_on, fail_on_option, limit_option
from vault_kit.cli._session import Session


@vk_command(
    "lint",
    reports=True,
    writes="on request",
    formats=(*FORMATS, "sarif"),
    example="vk lint\nvk lint Guides --select links --fail-on warning\n"
    "vk lint --fix --dry-run\nvk lint --explain stale",
)
@click.argument("paths", nargs=-1, metavar="[PATH]...", shell_complete=complete_note)
@click.option(
    "--select", multiple=True, metavar="RULES", help="Run only these rules or groups, separated by commas."
)
@click.option("--ignore", multiple=True, metavar="RULES", help="Skip these rules or groups.")
@click.option("--all", "full", is_flag=True, help="List every finding, ungrouped.")
@fail_on_option
@click.option(
    "--fix",
    is_flag=True,
    help="Make the safe fixes. In your own notes they are only listed, unless you add --allow.",
)
@click.option("--interactive", is_flag=True, help="With --fix: ask about each fix that needs a choice.")
@click.option("--report", is_flag=True, help="Save a dated report as a note.")
@click.option("--report-to", metavar="NOTE", help="Save the report at this vault path.")
@click.option(
    "--baseline",
    metavar="FILE",
    help="Hide the findings that FILE records. If there is no FILE yet, record them in it.",
)
@click.option("--update-baseline", is_flag=True, help="Record this run's findings in the baseline.")
@click.option(
    "--suggest/--no-suggest",
    default=None,
    help="Also suggest notes to write and links to add.  [default: unless --select]",
)
@limit_option(50, "List at most N possible contradictions.")
@click.option("--dismiss", multiple=True, metavar="ID", help="Record that a suspected contradiction is fine.")
@click.option("--explain", metavar="RULE", help="Explain a rule, a group or `all`, and stop.")
def command(session: Session, explain: str | None, dismiss: tuple[str, ...], **options: Any) -> None:
    """Find broken links, orphans and other faults, in the whole vault or in the given notes and folders."""
    if explain is not None:
        from vault_kit.checks import explained, explanation

        rules = explained(explain)
        fields = ("name", "group", "severity", "explanation")
        data = {"rules": [{field: getattr(rule, field) for field in fields} for rule in rules]}
        session.report(data, lambda: map(explanation, rules))
        return
    if options["update_baseline"] and not options["baseline"]:
        raise click.UsageError("--update-baseline needs --baseline FILE")
    if dismiss and any(options[name] for name in ("fix", "report", "report_to", "baseline")):
        raise click.UsageError("--dismiss only records; run --fix, --report or --baseline afterwards")
    if options["interactive"] and not (options["fix"] and session.interactive):
        raise click.UsageError("--interactive goes with --fix, and needs a terminal to ask in")
    gc.set_threshold(1_000_000)  # a vault's links are many small objects, and none is garbage
    session.writes = bool(dismiss or options["fix"] or options["report"] or options["report_to"])
    if dismiss:
        from vault_kit.service import dismiss_suspicions

        dismiss_suspicions(session.refreshed(), dismiss, partial(session.write, report=True))
    elif options["fix"]:
        from vault_kit.cli._writing import replanned

        replanned(session, partial(_lint, session, **options))
    else:
        _lint(session, **options)


def _lint(
    session: Session, full: bool, fail_on: str, suggest: bool | None, interactive: bool, **given: Any
) -> None:
    from vault_kit.cli._lint_report import LintReport
    from vault_kit.cli._notes import explain_nothing
    from vault_kit.service import LintOptions, run_lint

    if interactive:
        from vault_kit.cli._lint_report import ask_about

        given["choose"] = partial(ask_about, session.snapshot)
    suggests = not given["select"] and session.format != "sarif" if suggest is None else suggest
    options = LintOptions(suggest=suggests, allow=session.allow, dry_run=session.dry_run, **given)
    report = LintReport(session, options, full, must_suggest=bool(suggest))
    result = run_lint(session.refreshed(), options, report.as_note, session.write)
    report.print(result)
    if not result.findings:
        explain_nothing(session)
    exit_on(session, result.findings, fail_on)

"""`vk lint`."""

from typing import TYPE_CHECKING, Literal

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._session import Session

if TYPE_CHECKING:
    from lint.findings import Severity

_COLOURS = {"error": "red", "warning": "yellow", "info": "blue"}


@vk_command("lint", reports=True, example="vk lint\nvk lint Guides --select links --fail-on warning")
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--select", multiple=True, metavar="RULES", help="Only these rules or groups, with commas.")
@click.option("--ignore", multiple=True, metavar="RULES", help="Not these rules or groups.")
@click.option("--all", "full", is_flag=True, help="List every finding, ungrouped.")
@click.option(
    "--fail-on",
    type=click.Choice(["error", "warning", "info", "never"]),
    default="error",
    show_default=True,
    help="Exit 1 on a finding at or above this.",
)
def command(
    session: Session,
    paths: tuple[str, ...],
    select: tuple[str, ...],
    ignore: tuple[str, ...],
    full: bool,
    fail_on: "Severity | Literal['never']",
) -> None:
    """Find broken links, orphans and other faults, in the whole vault or in the given notes and folders."""
    from lint.findings import reaches
    from lint.reports.data import json_report
    from lint.reports.markdown import markdown_report
    from lint.reports.text import text_report
    from vault_kit.changes.prose import inline

    findings = session.vault.lint(paths, select=select, ignore=ignore)
    session.report(
        json_report(findings),
        lambda: text_report(findings, lambda text, level: session.style(text, fg=_COLOURS[level]), full=full),
        lambda: markdown_report(findings, session.vault.wikilink, inline),
    )
    if fail_on != "never" and reaches(findings, fail_on):
        session.exit(1)

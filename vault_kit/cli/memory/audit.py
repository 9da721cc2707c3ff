"""`vk memory audit`."""

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._session import Session


@vk_command("audit", reports=True, example="vk memory audit --fail-on warning")
@click.option(
    "--fail-on",
    type=click.Choice(["error", "warning", "info", "never"]),
    default="error",
    show_default=True,
    help="Exit 1 on a finding at or above this.",
)
def command(session: Session, fail_on: str) -> None:
    """Check memory without changing it: misplaced rules and facts, budgets, lifetimes and references."""
    from lint.findings import SEVERITIES, reaches
    from lint.reports.data import json_report
    from lint.reports.grouping import summary
    from vault_kit.changes.prose import inline, one_line
    from vault_kit.memory.audit import audit

    vault = session.vault
    vault.config.require("memory")
    vault.refresh()
    found = audit(vault)
    session.report(
        json_report(found),
        lambda: [*(one_line(f"{f.path}:{f.line}: {f.message} [{f.rule}]") for f in found), summary(found)],
        lambda: [f"- {vault.wikilink(f.path)}, line {f.line}: {inline(f.message)} ({f.rule})" for f in found],
    )
    if any(severity == fail_on and reaches(found, severity) for severity in SEVERITIES):
        session.exit(1)

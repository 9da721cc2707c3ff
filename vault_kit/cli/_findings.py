"""What the commands that report findings share."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

from vault_kit.cli._session import Session

if TYPE_CHECKING:
    from lint.findings import Finding

_GRAVEST_FIRST = ("error", "warning", "info")

fail_on_option = click.option(
    "--fail-on",
    type=click.Choice([*_GRAVEST_FIRST, "never"]),
    default="error",
    show_default=True,
    help="Exit 1 on a finding at or above this.",
)


def exit_on(session: Session, findings: Iterable["Finding"], fail_on: str) -> None:
    """Exit 1 if a finding is at or above `--fail-on`."""
    failing = () if fail_on == "never" else _GRAVEST_FIRST[: _GRAVEST_FIRST.index(fail_on) + 1]
    if any(finding.severity in failing for finding in findings):
        session.exit(1)

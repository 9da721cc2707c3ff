"""`vk status`."""

from vault_kit.cli._commands import vk_command
from vault_kit.cli._session import Session

_HEALTHY = "no broken links or invalid properties; `vk lint` checks more"


@vk_command("status", reports=True, example="vk status\nvk status --json")
def command(session: Session) -> None:
    """Show the vault's size, its cache, and what needs attention."""
    from vault_kit.changes import inline
    from vault_kit.service import status_of

    parts = status_of(session.snapshot)
    notices = [notice for part in parts for notice in part.notices]
    rows = [row for part in parts for row in part.rows.items()]
    health = [("Attention", notice) for notice in notices] or [("Health", _HEALTHY)]
    width = max(len(label) for label, _ in rows + health)
    session.report(
        {key: value for part in parts for key, value in part.data.items()} | {"notices": notices},
        lambda: (f"{session.style(label.ljust(width), bold=True)}  {text}" for label, text in rows + health),
        lambda: (f"- **{label}:** {inline(text)}" for label, text in rows + health),
    )

"""`audit`: the memory rules of lint, and unreadable properties and broken links in memory's own files."""

from typing import TYPE_CHECKING

from lint.findings import Finding
from vault_kit.checks import VaultContext, check, context_of

if TYPE_CHECKING:
    from vault_kit.memory.records.store import Store
    from vault_kit.snapshot import Snapshot

_OF_ANY_NOTE = ("invalid-frontmatter", "broken-link")


def audit(vault: "Snapshot") -> list[Finding]:
    vault.config.require("memory")
    context = context_of(vault)
    store = store_of(context)
    own = store.files if store else {}
    findings = check(context, select=("memory", *_OF_ANY_NOTE))
    return [finding for finding in findings if finding.rule not in _OF_ANY_NOTE or finding.path in own]


def store_of(context: VaultContext) -> "Store | None":
    """The memories, read once for all rules; None in a layout without memory."""
    from vault_kit.memory.records.store import Store

    if context.config.paths.memory and "memories" not in vars(context):
        vars(context)["memories"] = Store(context.vault)
    store: Store | None = vars(context).get("memories")
    return store

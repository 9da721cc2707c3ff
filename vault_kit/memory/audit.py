"""`audit`: the memory rules of lint, and unreadable properties and broken links in memory's own files."""

from typing import TYPE_CHECKING

from lint.findings import Finding
from vault_kit.checks import check, context_of

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot

_OF_ANY_NOTE = ("invalid-frontmatter", "broken-link")


def audit(vault: "Snapshot") -> list[Finding]:
    vault.config.require("memory")
    context = context_of(vault)
    store = store_of(context)
    own = store.files if store else {}
    findings = check(context, select=("memory", *_OF_ANY_NOTE))
    return [finding for finding in findings if finding.rule not in _OF_ANY_NOTE or finding.path in own]

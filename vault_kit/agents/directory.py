"""Memory's directory links to the briefs, the profile and the skills, so it must follow a new one."""

from vault_kit.changes.changeset import Changeset
from vault_kit.memory.pages import write_pages
from vault_kit.memory.store import Store
from vault_kit.roles import is_contributor
from vault_kit.vault import Vault


def follow_new_pages(vault: Vault, changeset: Changeset) -> None:
    has_new = any(not (vault.root / path).exists() for path in changeset.changed_paths())
    if has_new and vault.config.paths.memory and not is_contributor():
        vault.refresh()
        write_pages(Store.of(vault, changeset))

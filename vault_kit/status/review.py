"""The packs that wait for a review."""

from indexer.wording import counted
from vault_kit.review.pending import waiting
from vault_kit.status import Section
from vault_kit.vault import Vault


def section(vault: Vault) -> Section:
    packs = waiting(vault.root)
    notices = (
        [f"{counted(len(packs), 'pack')} waiting for review: `{packs[0].next_command}`"] if packs else []
    )
    return Section(15, {"pending_reviews": len(packs)}, {}, notices)

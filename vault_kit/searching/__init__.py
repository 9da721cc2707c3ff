"""Search as the application sees it: the index, with the vault's zones, links and hidden files.

None of these functions refreshes the cache; `Vault.search` and `Vault.similar` do that first.
"""

from vault_kit.searching.finding import matching_paths, passages, search, term_weights, terms
from vault_kit.searching.similarity import similar

__all__ = ["matching_paths", "passages", "search", "similar", "term_weights", "terms"]

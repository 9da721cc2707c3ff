"""Files that are only another name for a file of the same vault, as CLAUDE.md often is for AGENTS.md."""

import os
from collections.abc import Iterable

from indexer.catalog import Catalog
from indexer.paths import link_key
from vault_kit.naming import vault_path_of


def second_names(root: str, catalog: Catalog, paths: Iterable[str]) -> dict[str, str]:
    """Those of `paths` that are symbolic links to a file in the catalog, each with that file."""
    found = {}
    for path in paths:
        if os.path.islink(location := os.path.join(root, path)):
            real = vault_path_of(root, os.path.realpath(location))
            if real and real in catalog.files_named(link_key(real)):
                found[path] = real
    return found

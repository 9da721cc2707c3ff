"""A text file that the person names as an operation's input."""

import os
from collections.abc import Sequence
from pathlib import Path

from indexer.errors import UnreadableError, VaultError
from indexer.files import file_text
from vault_kit.snapshot import Snapshot, vault_path_of


def read_input(file: Path, longest: int, encoding: str = "") -> str:
    """All of it or, of a file over `longest` characters, enough to tell that it is."""
    try:
        with file.expanduser().open("rb") as opened:
            return file_text(opened.read(8 * longest + 8), file, encoding)
    except (OSError, UnreadableError) as error:
        raise VaultError(f"cannot read {file}: {getattr(error, 'strerror', None) or error}") from None


def read_shareable(vault: Snapshot, file: Path, targets: Sequence[str], longest: int, encoding: str) -> str:
    """As `read_input`, but a file of the vault must be no more private than where its text goes."""
    for spelling in (file.expanduser(), os.path.realpath(file.expanduser())):
        path = vault_path_of(vault.folder, str(spelling))
        if refusal := path and vault.privacy.refusal(path, *targets):
            raise VaultError(f"{path} was not read: {refusal}.")
    return read_input(file, longest, encoding)

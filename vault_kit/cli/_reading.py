"""A text file that is named on the command line."""

from pathlib import Path

from indexer.errors import UnreadableError, VaultError
from indexer.text import decode, readable


def read_text(file: Path, longest: int) -> str:
    """All of it or, of a file over `longest` characters, enough to tell that it is."""
    try:
        with file.expanduser().open("rb") as opened:
            return readable(decode(opened.read(8 * longest + 8)).text)
    except (OSError, UnreadableError) as error:
        raise VaultError(f"cannot read {file}: {getattr(error, 'strerror', None) or error}") from None

"""Why a changeset is refused. In each case nothing was written."""

from collections.abc import Sequence

from indexer.errors import VaultError


class ConflictError(VaultError):
    """A file is no longer as it was when the changeset read it."""

    def __init__(self, path: str) -> None:
        super().__init__(f"{path} changed after it was read, so nothing was written. Run the command again.")
        self.path = path


class ZoneError(VaultError):
    """The changeset touches files that the tool may not change, or not without being told to."""

    def __init__(self, message: str, paths: Sequence[str]) -> None:
        super().__init__(message)
        self.paths = tuple(paths)

"""A scan's writes, applied a few megabytes at a time, since a changeset is held in memory."""

from collections.abc import Callable

from vault_kit.changes.changeset import Changeset
from vault_kit.changes.outcome import Applied
from vault_kit.vault import Vault

BATCH_CHARS = 16_000_000
Apply = Callable[[Changeset], Applied]


class Batches:
    def __init__(self, vault: Vault, apply: Apply) -> None:
        self._root = vault.root
        self._apply = apply
        self.number = 0  # of the batch that is being filled
        self._start()

    def read(self, path: str) -> str | None:
        text = self.changeset.read(path)
        self._size += len(text or "")
        return text

    def mirror_clean(self, path: str, data: bytes) -> None:
        """For what has been searched for secrets already. Two more searches were a third of a scan."""
        if data != self.changeset.read_bytes(path):
            self.changeset.put(path, data, "mirror")
        self._size += len(data)

    @property
    def is_full(self) -> bool:
        return self._size > BATCH_CHARS

    def flush(self) -> None:
        if self.changeset.changed_paths():
            self._apply(self.changeset)
        self.changeset.drafts.clear()  # the tree refers to itself, so its bytes would wait for the collector
        self.number += 1
        self._start()

    def _start(self) -> None:
        self.changeset = Changeset(self._root, "agents scan")
        self._size = 0

"""The resident vault as the tools use it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from mcp.server.mcpserver.exceptions import ToolError

from indexer.errors import VaultError
from indexer.files import readable
from vault_kit.service import Resident, search_notes
from vault_kit.snapshot import Snapshot

_RECHECK_SECONDS = 30


class Served:
    def __init__(self, root: str, today: str | None = None) -> None:
        self._resident = Resident(Snapshot(root, today=today, workers=True, confined=True))
        self._closed = threading.Event()

    @contextmanager
    def vault(self, *, indexed: bool = True) -> Iterator[Snapshot]:
        """The SDK shows the caller no message but a ToolError's."""
        try:
            with self._resident.current(indexed=indexed) as vault:
                yield vault
        except (VaultError, OSError) as error:
            raise ToolError(readable(str(error))[:4000]) from None

    def keep_warm(self) -> None:
        """Build and open the index before the first call needs it, then rescan now and then. Blocks."""
        with suppress(ToolError), self.vault() as vault:  # the first call will tell of a fault
            search_notes(vault, "warm", limit=1, mode="keyword")
        threading.Thread(target=self._resident.follow_attachments, args=(self._closed,), daemon=True).start()
        while not self._closed.wait(_RECHECK_SECONDS):
            with suppress(VaultError, OSError):
                self._resident.recheck()

    def close(self) -> None:
        self._closed.set()
        self._resident.close()

"""The vault behind the tools: current at each call, and used by one call at a time."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from mcp.server.mcpserver.exceptions import ToolError

from indexer.errors import VaultError
from indexer.obsidian_settings import CONFIG_FOLDER
from indexer.text import readable
from vault_kit.confined import ConfinedVault
from vault_kit.layouts.config import CONFIG_NAME
from vault_kit.serve.mcp.witness import Witness

_RESCAN_SECONDS = 30  # for the one edit that no event tells of: through a hard link outside the vault
_SETTINGS = (CONFIG_NAME, f"{CONFIG_FOLDER}/app.json")


class Served:
    def __init__(self, root: str, today: str | None = None) -> None:
        self._root, self._today = root, today
        self._settings = self._settings_stamps()
        self._vault = ConfinedVault(root, today=today, workers=True)
        self._witness = Witness(str(self._vault.root))
        self._lock = threading.Lock()
        self._closed = threading.Event()

    @contextmanager
    def vault(self, *, indexed: bool = True) -> Iterator[ConfinedVault]:
        """The SDK shows the caller no message but a ToolError's."""
        with self._lock:
            try:
                if (settings := self._settings_stamps()) != self._settings:
                    self._vault.close()
                    self._vault = ConfinedVault(self._root, today=self._today, workers=True)
                    self._settings = settings
                    self._witness.forget()
                if indexed and not (self._witness.saw_nothing() and self._vault.cache.is_built()):
                    self._refresh()
                yield self._vault
            except (VaultError, OSError) as error:
                raise ToolError(readable(str(error))[:4000]) from None

    def keep_warm(self) -> None:
        """Build and open the index before the first call needs it, then rescan now and then. Blocks."""
        with suppress(ToolError), self.vault() as vault:  # the first call will tell of a fault
            vault.search("warm", mode="keyword", refresh=False)
        while not self._closed.wait(_RESCAN_SECONDS):
            with suppress(ToolError), self.vault(indexed=False):
                if self._witness.is_watching:
                    self._refresh()

    def close(self) -> None:
        """An update that is cut short costs a rebuild, so a short one is waited for."""
        self._closed.set()
        if self._lock.acquire(timeout=2):
            self._witness.close()
            self._vault.close()
            self._lock.release()

    def _refresh(self) -> None:
        self._witness.begin()
        is_whole = False
        try:
            self._vault.refresh()
            is_whole = not self._vault.cache.unreadable
        finally:
            if not is_whole:
                self._witness.forget()

    def _settings_stamps(self) -> list[tuple[int, ...]]:
        stamps: list[tuple[int, ...]] = []
        for name in _SETTINGS:
            with suppress(OSError):
                status = os.stat(os.path.join(self._root, name))
                stamps.append((status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
        return stamps

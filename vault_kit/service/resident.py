"""The vault that a long-running process keeps open, and how it knows that the vault is fresh."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from indexer.cache import Changes
from indexer.errors import DamagedCacheError, VaultError
from indexer.files import ignore_filters
from vault_kit.snapshot import Snapshot

if TYPE_CHECKING:
    from vault_kit.service.witness import Witness

_RETRY_SECONDS = 2
_ATTACHMENT_SECONDS = 0.5


class IndexUpdate(NamedTuple):
    vault: Snapshot
    changes: Changes
    seconds: float


class Resident:
    """Keeps one snapshot in step with the files and with vault-kit.toml.

    Ask for `current` where an answer must show every edit so far. Run `follow` to take edits in as they come.
    """

    def __init__(self, vault: Snapshot) -> None:
        self.vault = vault
        self.trouble = ""  # why `follow` cannot take edits in, for as long as that lasts
        self._witness: Witness | None = None  # from the first `current`: nothing else needs its watches
        self._filters: list[str] = []  # in a dot folder, which the witness does not watch
        self._lock = threading.Lock()

    @contextmanager
    def current(self, *, indexed: bool = True) -> Iterator[Snapshot]:
        """The vault as it is now, for one caller at a time. Without `indexed`, only its settings are."""
        from vault_kit.service.witness import Witness  # a plain `vk index` is spared ctypes

        with self._lock:
            earlier = self.vault
            try:
                self._witness = self._witness or Witness(earlier.folder)
                self._take_settings()
                if earlier is not self.vault:
                    earlier.close()
                if indexed and not self.is_fresh():
                    self._scan()
                yield self.vault
            except (VaultError, OSError):
                raise
            except BaseException as error:  # Tantivy's panics are no Exception
                if self.vault.cache.discard_if_damaged():
                    raise DamagedCacheError(repr(error)) from None
                raise
            finally:
                self.vault.cache.release()  # or another process's update would have to copy it

    def update(self, *, rebuild: bool = False) -> IndexUpdate:
        """Scan the files, whatever the witness says."""
        with self._lock:
            started = time.perf_counter()
            self._take_settings()
            changes = self._scan(rebuild)
            return IndexUpdate(self.vault, changes, time.perf_counter() - started)

    def recheck(self) -> None:
        """Scan for the one edit that the witness misses: through a hard link from outside the vault."""
        with self.current(indexed=False):
            if self._witness and self._witness.is_watching:
                self._scan()

    def follow(self, tell: Callable[[IndexUpdate], None], stop: threading.Event) -> None:
        """Update after each burst of edits, until `stop`. A half-typed setting or a lost drive warns."""
        from vault_kit.system import changes_in

        telling = threading.Lock()

        def tell_in_turn(update: IndexUpdate) -> None:
            with telling:
                tell(update)

        threading.Thread(target=self.follow_attachments, args=(stop, tell_in_turn), daemon=True).start()
        while not stop.is_set():
            try:
                for _ in changes_in(self.vault.root, stop):
                    tell_in_turn(self.update())
                    self.trouble = ""
            except BrokenPipeError:
                raise
            except (VaultError, OSError) as error:
                if self.trouble != str(error):
                    self.trouble = str(error)
                    self.vault.observer.warn(f"cannot follow the vault's changes, and keeps trying: {error}")
                stop.wait(_RETRY_SECONDS)

    def follow_attachments(
        self, stop: threading.Event, tell: Callable[[IndexUpdate], None] = lambda _: None
    ) -> None:
        """Read the attachments that come to wait, until `stop`. It takes the lock only to store them."""
        left: tuple[str, ...] = ()
        while not stop.wait(_ATTACHMENT_SECONDS):
            vault, started = self.vault, time.perf_counter()
            if vault.cache.waiting != left:
                with suppress(VaultError, OSError):  # the next refresh meets the same fault, and tells
                    asked = vault.cache.waiting
                    read = vault.cache.read_attachments(turn=partial(self.turn, vault))
                    left = () if read else asked  # a file may have changed while it was read
                    if read and vault is self.vault:
                        tell(IndexUpdate(vault, Changes(changed=read), time.perf_counter() - started))

    @contextmanager
    def turn(self, vault: Snapshot | None = None) -> Iterator[Snapshot]:
        """The vault as last updated, for one caller at a time. Given `vault`, it must still be that one."""
        with self._lock:
            if vault and vault is not self.vault:
                raise VaultError("the vault's settings have changed")
            try:
                yield self.vault
            finally:
                self.vault.cache.release()

    def close(self) -> None:
        """An update that is cut short costs a rebuild, so a short one is waited for."""
        if self._lock.acquire(timeout=2):
            if self._witness:
                self._witness.close()
            self.vault.close()
            self._lock.release()

    def _take_settings(self) -> None:
        if (vault := self.vault.with_current_settings()) is not self.vault:
            self.vault = vault
            if self._witness:
                self._witness.forget()

    def is_fresh(self) -> bool:
        """Within `current`: whether it is certain, without a scan, that the cache lacks nothing."""
        if not self._witness or self._filters != ignore_filters(self.vault.folder):
            return False
        return self._witness.saw_nothing() and self.vault.cache.is_built()

    def _scan(self, rebuild: bool = False) -> Changes:
        vault, witness = self.vault, self._witness
        if not witness:
            return vault.refresh(rebuild=rebuild)
        self._filters = ignore_filters(vault.folder)
        witness.begin()
        is_proof = False
        try:
            changes = vault.refresh(rebuild=rebuild)
            # The witness does not watch beyond a link that leaves the vault.
            is_proof = not vault.cache.unreadable and (vault.is_confined or not vault.exits())
            return changes
        finally:
            if not is_proof:
                witness.forget()

"""A vault's cache, kept current. Markdown is the truth: delete all of this and nothing is lost."""

import os
import sqlite3
import sys
import threading
import time
import zlib
from collections.abc import Sequence

from indexer.catalog import CATALOG_FILE, Catalog
from indexer.errors import UnreadableError, VaultError
from indexer.observer import Observer
from indexer.paths import glob_matcher, is_inside
from indexer.scan import Scan, scan
from indexer.seal import Changes, Seal, Setup, read_seal, seal_stamp
from indexer.search.store import FORMAT as TEXT_FORMAT
from indexer.search.store import TextIndex

FORMAT = 7  # raise it with any change to the catalog, or to what parsing gives


def cache_folder(root: str) -> str:
    """Where the cache of the vault at the real path `root` lives."""
    base = os.environ.get("VK_CACHE_DIR") or _user_cache_folder()
    path = os.fsencode(root)
    name = "".join(c if c.isascii() and c.isalnum() else "-" for c in os.path.basename(root))[:32]
    return os.path.join(
        os.path.abspath(os.path.expanduser(base)), f"{name}-{zlib.crc32(path):08x}{zlib.adler32(path):08x}"
    )


def _user_cache_folder() -> str:
    """platformdirs decides. Importing it is a tenth of a search, so its usual answer is tried first."""
    usual = {"linux": "~/.cache/vault-kit", "darwin": "~/Library/Caches/vault-kit"}.get(sys.platform)
    if usual and not os.environ.get("XDG_CACHE_HOME") and os.path.isdir(os.path.expanduser(usual)):
        return usual
    from platformdirs import user_cache_dir

    return user_cache_dir("vault-kit", appauthor=False)


class Cache:
    def __init__(
        self,
        root: str,
        *,
        exclude: Sequence[str] = (),
        stemmer: str = "english",
        workers: bool = False,
        observer: Observer | None = None,
    ) -> None:
        self.folder = cache_folder(root)
        key = f"{FORMAT}/{TEXT_FORMAT}/{stemmer}/{root}"
        self._setup = Setup(root, self.folder, key, stemmer, workers, observer or Observer())
        base = os.path.dirname(os.path.realpath(self.folder))
        if f"{base}{os.sep}".startswith(os.path.join(root, "")):  # the cache must not index itself
            exclude = [*exclude, os.path.relpath(os.path.realpath(self.folder), root)]
        self._excluded = glob_matcher(exclude) if exclude else None
        self._lock = threading.RLock()
        self._seal: Seal | None = None
        self._seal_stamp: tuple[int, ...] | None = None
        self._catalog: Catalog | None = None
        self._text_index: TextIndex | None = None

    @property
    def catalog(self) -> Catalog:
        """The same object for as long as nothing has changed, so it can key what is computed from it."""
        with self._lock:
            if self._catalog is None:
                self._catalog = Catalog(os.path.join(self._generation(), CATALOG_FILE))
            return self._catalog

    @property
    def text_index(self) -> TextIndex:
        with self._lock:
            if self._text_index is None:
                try:
                    self._text_index = TextIndex(self._generation(), self._setup.stemmer)
                except ValueError:  # removed or damaged since the refresh
                    self.refresh()
                    self._text_index = TextIndex(self._generation(), self._setup.stemmer)
            return self._text_index

    @property
    def unreadable(self) -> dict[str, str]:
        """The folders and notes that the last refresh could not read, with the reason."""
        return {**self._seal.unlisted, **self._seal.unread} if self._seal else {}

    def file_of(self, path: str) -> str:
        """Where the file at a vault path is on disk, where its name may be spelled another way."""
        return os.path.join(self._setup.root, self._seal.spellings.get(path, path) if self._seal else path)

    def is_built(self) -> bool:
        """Whether there is a whole cache, so that a refresh will not have to read every note."""
        with self._lock:
            return self._whole_seal() is not None

    def stale_paths(self) -> list[str] | None:
        """The files that a refresh would take in, without doing so. None if there is no whole cache."""
        with self._lock:
            if (seal := self._whole_seal()) is None:
                return None
            now = self._scan(seal).stamps
            if seal.has_stamps(now):
                return []
            return sorted({path for path, _ in now.items() ^ seal.stamps().items()})

    def reopen(self) -> None:
        """Take up what other processes have indexed. The vault is read only if there is no cache."""
        if not self.is_built():
            self.refresh()

    def refresh(self, *, rebuild: bool = False) -> Changes:
        with self._lock:
            seal = None if rebuild else self._whole_seal()
            if seal is not None:
                earlier = (time.time_ns(), self._scan(seal))
                if self._is_current(seal, earlier[1]):
                    return Changes()
                return self._update(rebuild, earlier)
            return self._update(rebuild, None)

    def close(self) -> None:
        with self._lock:
            if self._catalog is not None:
                self._catalog.close()
            self._catalog = self._text_index = None

    def _generation(self) -> str:
        if self._seal is None:
            self.refresh()
        assert self._seal is not None
        return os.path.join(self.folder, self._seal.generation)

    def _whole_seal(self) -> Seal | None:
        stamp = seal_stamp(self.folder)
        seal = self._seal if stamp == self._seal_stamp else read_seal(self.folder, self._setup.key)
        if seal is None or not seal.holds(self.folder):
            seal = read_seal(self.folder, self._setup.key)
            if seal is None or not seal.holds(self.folder):
                return None
        self._adopt(seal, stamp)
        return seal

    def _adopt(self, seal: Seal, stamp: tuple[int, ...] | None) -> None:
        if seal is not self._seal:
            self._seal, self._catalog, self._text_index = seal, None, None
        self._seal_stamp = stamp

    def _scan(self, seal: Seal | None) -> Scan:
        if not os.path.isdir(self._setup.root):
            raise VaultError(f"the vault {self._setup.root} is not there any more")
        found = scan(self._setup.root, self._excluded)
        if seal is not None:
            # A folder that cannot be listed for a moment has not been deleted: its entries stay.
            for folder in found.failed:
                found.stamps.update(entry for entry in seal.stamps().items() if is_inside(entry[0], folder))
        return found

    def _is_current(self, seal: Seal, found: Scan) -> bool:
        same = (found.spellings, found.failed) == (seal.spellings, seal.unlisted) and seal.has_stamps(
            found.stamps
        )
        return same and not any(_can_read(self.file_of(path)) for path in seal.unread)

    def _update(self, rebuild: bool, earlier: tuple[int, Scan] | None) -> Changes:
        from indexer.locking import folder_lock
        from indexer.update import update

        before = self._seal
        try:
            os.makedirs(self.folder, mode=0o700, exist_ok=True)
            with folder_lock(self.folder, lambda: os.path.join(self.folder, "update.lock")):
                seal = None if rebuild else self._whole_seal()
                if earlier and seal is before:
                    started, found = earlier
                else:  # another process has updated the cache meanwhile, from a later scan than ours
                    started, found = time.time_ns(), self._scan(seal)
                    if seal is not None and self._is_current(seal, found):
                        return Changes()
                seal, changes = update(self._setup, seal, found, started)
                self._adopt(seal, seal_stamp(self.folder))
                return changes
        except (OSError, sqlite3.Error, ValueError) as error:  # Tantivy raises ValueError for I/O
            raise VaultError(
                f"cannot write the cache in {self.folder}: {error}. Free some space and run this again, "
                "or set VK_CACHE_DIR to another folder."
            ) from error


def _can_read(file: str) -> bool:
    from indexer.reading import read_bytes

    try:
        read_bytes(file)
    except OSError:
        return False
    except UnreadableError:
        pass
    return True

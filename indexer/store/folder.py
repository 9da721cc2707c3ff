"""Where a vault's cache lives."""

import errno
import os
import sys
import zlib

from indexer.errors import UnwritableError, VaultError
from indexer.messages import Observer

LOCK_FILE = "update.lock"


def cache_folder(root: str) -> str:
    """Where the cache of the vault at the real path `root` lives."""
    path = os.fsencode(root)
    name = "".join(c if c.isascii() and c.isalnum() else "-" for c in os.path.basename(root))[:32]
    return os.path.join(caches_folder(), f"{name}-{zlib.crc32(path):08x}{zlib.adler32(path):08x}")


def caches_folder() -> str:
    """It holds each vault's cache, and what they share."""
    return os.path.abspath(os.path.expanduser(os.environ.get("VK_CACHE_DIR") or _user_cache_folder()))


def writable_folder(folder: str, observer: Observer) -> str:
    """`folder`, made if need be. If it is read-only, as in an agent's sandbox, a temporary one instead."""
    try:
        _prepare(folder)
    except OSError as error:
        if error.errno not in (errno.EROFS, errno.EACCES, errno.EPERM):
            raise
        try:
            spare = _spare_folder(folder)
        except OSError:
            raise UnwritableError(
                f"the index cannot be saved: neither {folder} nor a temporary folder can be written. "
                "Set VK_CACHE_DIR to one that can"
            ) from None
        if not os.path.isdir(spare):
            observer.warn(f"cannot write in {folder}, so the cache goes to {spare}")
        _prepare(spare)
        return spare
    return folder


def _prepare(folder: str) -> None:
    os.makedirs(folder, mode=0o700, exist_ok=True)
    os.close(os.open(os.path.join(folder, LOCK_FILE), os.O_WRONLY | os.O_CREAT, 0o600))


def _user_cache_folder() -> str:
    """platformdirs decides. Importing it is a tenth of a search, so its usual answer is tried first."""
    usual = {"linux": "~/.cache/vault-kit", "darwin": "~/Library/Caches/vault-kit"}.get(sys.platform)
    if usual and not os.environ.get("XDG_CACHE_HOME") and os.path.isdir(os.path.expanduser(usual)):
        return usual
    from platformdirs import user_cache_dir

    return user_cache_dir("vault-kit", appauthor=False)


def _spare_folder(folder: str) -> str:
    """It must be the user's alone: the cache holds the notes' text, and is trusted when read."""
    import tempfile

    user = os.getuid() if hasattr(os, "getuid") else 0
    base = os.path.join(tempfile.gettempdir(), f"vault-kit-{user}")
    os.makedirs(base, mode=0o700, exist_ok=True)
    status = os.lstat(base)
    if sys.platform != "win32" and (status.st_uid != user or status.st_mode != 0o40700):
        raise VaultError(
            f"{folder} is read-only, and {base} is not a private folder of yours. Set VK_CACHE_DIR."
        )
    return os.path.join(base, os.path.basename(folder))

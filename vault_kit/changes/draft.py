"""One file's bytes as they were read and as they are to be."""

import os
import stat
from typing import Literal

from indexer.edit import appendix
from indexer.errors import UnreadableError, VaultError
from indexer.files import Decoded, decode, placeholder_of
from vault_kit.system import read_or_none

# What an operation does to a file, as far as zones care. `zones.py` says who may do which, and where.
Act = Literal["add", "edit", "move", "mirror", "cut", "block", "output", "overwrite", "setting"]
_DATALESS = 0x40000000  # macOS: the content is in iCloud, and reading would wait for it


class Draft:
    """The pending content of one file.

    Appended lines wait in `appended`, and are added to whatever the file holds when they are written.
    Any other change sets `after`, and is written only if the file still equals `before`.
    """

    __slots__ = ("_before", "_location", "acts", "after", "appended", "header", "mode", "was_read")

    def __init__(self, location: str | None) -> None:
        self._location = location
        self.was_read = False
        self._before: bytes | None = None
        self.after: bytes | None = None
        self.appended: list[str] = []
        self.header = ""
        self.mode: int | None = None  # None keeps the file's own, or takes the usual one
        self.acts: set[Act] = set()

    @property
    def before(self) -> bytes | None:
        if not self.was_read and self._location:
            self._before, self.was_read = read_file(self._location), True
        return self._before

    @property
    def changed(self) -> bool:
        return bool(self.appended) or (self.after is not None and self.after != self.before)

    def data(self, path: str) -> bytes | None:
        """The bytes with everything pending."""
        data = self.before if self.after is None else self.after
        return (data or b"") + b"".join(self.addition(path, data)) if self.appended else data

    def set(self, data: bytes) -> None:
        self.after, self.appended = data, []

    def addition(self, path: str, data: bytes | None) -> tuple[bytes, bytes]:
        """What to write after `data`: the header or a missing line break, and then the appended lines."""
        source = decoded(path, data or b"")
        lead, lines = appendix(source.text, "".join(self.appended), self.header)
        end = Decoded("", source.encoding, is_guess=source.is_guess)
        return encoded(path, end, lead), encoded(path, end, lines)


def read_file(location: str) -> bytes | None:
    try:
        status = os.stat(location)
    except (FileNotFoundError, NotADirectoryError):
        folder, name = os.path.split(location)
        if os.path.lexists(os.path.join(folder, placeholder_of(name))):
            raise not_downloaded(location) from None
        return None
    if not stat.S_ISREG(status.st_mode):
        raise VaultError(f"{location} is not an ordinary file")
    if getattr(status, "st_flags", 0) & _DATALESS:
        raise not_downloaded(location)
    return read_or_none(location)


def not_downloaded(path: str) -> VaultError:
    return VaultError(f"{path} is not downloaded from iCloud. Download it, then run the command again.")


def decoded(path: str, data: bytes) -> Decoded:
    try:
        return decode(data).announced(path)
    except UnreadableError as error:
        raise UnreadableError(f"cannot read {path} as text: {error}") from None


def encoded(path: str, source: Decoded, text: str) -> bytes:
    try:
        return source.edited(text)
    except (UnreadableError, UnicodeEncodeError) as error:
        raise VaultError(
            f"cannot change {path}: {error}. Save it as UTF-8, then run the command again."
        ) from None

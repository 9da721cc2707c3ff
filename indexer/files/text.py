"""Bytes to text and back, without loss, and positions in that text."""

import re
import warnings
from contextlib import suppress
from typing import NamedTuple

from indexer.errors import UnreadableError

_MARK = "\ufeff"
_WORD = "[A-Za-z\x80-\U0010ffff]+"


class GuessWarning(UserWarning):
    """A file was read in an encoding that it does not state. The command line prints these."""


class Decoded(NamedTuple):
    """A file's text, with what is needed to write the same bytes again.

    `text` keeps its line ends and has no byte-order mark. A byte that the encoding cannot read stands in it
    as a lone surrogate: `readable` removes those before text is shown or stored.
    """

    text: str
    encoding: str = "utf-8"
    bom: bytes = b""
    is_guess: bool = False
    is_exact: bool = True  # whether `text` encodes to the bytes that were read; Shift-JIS has duplicates

    @property
    def remark(self) -> str:
        """What to say after the name of a file that is not UTF-8."""
        if self.encoding == "utf-8":
            return "is not valid UTF-8, and was read as utf-8 without its damaged bytes"
        return f"is not UTF-8, and was read as {self.encoding}{', which is a guess' * self.is_guess}"

    def warning(self, name: object) -> str:
        """Empty unless the encoding is a guess."""
        return f"{name} {self.remark}. Save it as UTF-8." if self.is_guess else ""

    def announced(self, name: object) -> "Decoded":
        """Itself, after a GuessWarning if its encoding is a guess."""
        if self.is_guess:
            warnings.warn(self.warning(name), GuessWarning, stacklevel=1)
        return self

    def encode(self, text: str) -> bytes:
        """`text` in this file's encoding. Raises UnicodeEncodeError where that lacks a character."""
        return self.bom + text.encode(self.encoding, _error_handler(self.encoding))

    def edited(self, text: str) -> bytes:
        """The file with `text` in place of its own. Raises UnreadableError if that would do harm.

        A legacy encoding is only a guess, and Obsidian would not read it, so no word beyond ASCII is added.
        """
        if not self.encoding.startswith("utf-"):
            from collections import Counter

            added = Counter(re.findall(_WORD, text)) - Counter(re.findall(_WORD, self.text))
            if word := next((word for word in added if not word.isascii()), ""):
                raise UnreadableError(f"it {self.remark}, so {word[:40]!r} cannot be written in it")
        if not self.is_exact:
            raise UnreadableError(f"it {self.remark}, and writing it would change other bytes")
        return self.encode(text)


def decode(data: bytes, encoding: str = "") -> Decoded:
    """UTF-8 is taken at its word, as by Obsidian. Other bytes are in `encoding`, or in what chardet says.

    Whoever shows or stores a guessed text has to say so, as `file_text` does.
    """
    if b"\0" not in data:  # UTF-16 of Latin letters is valid UTF-8 too
        with suppress(UnicodeDecodeError):
            text = data.decode()
            return Decoded(text[1:], bom=data[:3]) if text.startswith(_MARK) else Decoded(text)
    name = _keeping_the_mark(encoding or _guessed(data), data)
    try:
        text = data.decode(name, _error_handler(name))
        is_exact = text.encode(name, _error_handler(name)) == data
    except UnicodeError:
        raise UnreadableError(f"it is cut short or damaged, or is not in {name}") from None
    bom = _MARK.encode(name) if text.startswith(_MARK) else b""
    is_guess = not (encoding or bom or name == "utf-8")
    return Decoded(text.removeprefix(_MARK), name, bom, is_guess, is_exact)


def file_text(data: bytes, name: object, encoding: str = "") -> str:
    """The `readable` text of the file called `name`, with a GuessWarning if its encoding was guessed."""
    return readable(decode(data, encoding).announced(name).text)


def _guessed(data: bytes) -> str:
    import chardet

    # With DOS, Mac and the rarer ISO encodings to choose from, it misreads plain Windows-1252 more often.
    found = chardet.detect(
        data, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=False, compat_names=False
    )
    if found["encoding"] is None:
        raise UnreadableError("it holds binary data, not text")
    return found["encoding"]


def _keeping_the_mark(encoding: str, data: bytes) -> str:
    """Python's name for the codec that neither drops nor adds a byte-order mark, and keeps the byte order."""
    if encoding in ("utf-16", "utf-32"):
        return f"{encoding}-be" if data.startswith(_MARK.encode(f"{encoding}-be")) else f"{encoding}-le"
    return "utf-8" if encoding in ("ascii", "utf-8-sig") else encoding


def _error_handler(encoding: str) -> str:
    return "surrogatepass" if encoding.startswith(("utf-16", "utf-32")) else "surrogateescape"


def readable(text: str) -> str:
    """The text as it is parsed and shown: LF line ends, and U+FFFD for each NUL and unreadable byte.

    Lines and columns are the same as in `text`.
    """
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        text = text.replace("\0", "\ufffd")
    try:
        text.encode()
    except UnicodeEncodeError:
        text = re.sub("[\ud800-\udfff]", "\ufffd", text)
    return text


def line_starts(text: str) -> list[int]:
    """The offset of each line, so that line L, column C (both from 1) is at `starts[L - 1] + C - 1`."""
    return [0, *(match.end() for match in re.finditer(r"\r\n|\r|\n", text))]


class Positions:
    """Turns offsets in a text into lines and columns; quickest when asked in order."""

    def __init__(self, text: str, first_line: int = 1) -> None:
        self._text = re.sub(r"\r(?!\n)", "\n", text) if "\r" in text else text
        self._offset, self._line, self._line_start = 0, first_line, 0

    def at(self, offset: int) -> tuple[int, int]:
        offset, last = max(offset, 0), self._offset
        crossed = self._text.count("\n", last, offset) or -self._text.count("\n", offset, last)
        if crossed:
            self._line += crossed
            self._line_start = self._text.rfind("\n", 0, offset) + 1
        self._offset = offset
        return self._line, offset - self._line_start + 1


def digest_of(data: bytes) -> str:
    """The hash by which a file's content is known to the catalog and to changesets."""
    from hashlib import sha256

    return sha256(data).hexdigest()[:32]

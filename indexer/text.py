"""Bytes to text and back, without loss, and positions in that text."""

import codecs
import re
from typing import NamedTuple

from indexer.errors import UnreadableError

# UTF-32 LE starts with the mark of UTF-16 LE, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_LINE_END = r"\r\n|\r|\n"
_STRAY_BYTE = "[\udc80-\udcff]"


class Decoded(NamedTuple):
    """A file's text, with what is needed to write the same bytes again.

    `text` keeps its line ends and has no byte-order mark. A byte that the encoding cannot read stands in it
    as a lone surrogate: `readable` removes those before text is shown or stored.
    """

    text: str
    encoding: str = "utf-8"
    bom: bytes = b""

    def encode(self, text: str) -> bytes:
        """`text` in this file's encoding. Raises UnicodeEncodeError where that lacks a character."""
        return self.bom + text.encode(self.encoding, _error_handler(self.encoding))


def decode(data: bytes) -> Decoded:
    """As people save files: UTF-8 or UTF-16 with or without a mark, UTF-32 with one, or Windows-1252."""
    bom, encoding = next(((m, name) for m, name in _MARKS if data.startswith(m)), (b"", ""))
    if not encoding and b"\0" in data:
        encoding = _encoding_with_nuls(data)
    try:
        chosen = encoding or "utf-8"
        text = data[len(bom) :].decode(chosen, _error_handler(chosen))
    except UnicodeDecodeError:
        raise UnreadableError(f"it looks like {chosen.upper()} but is cut short or damaged") from None
    if not encoding and _is_legacy(text):
        return Decoded(data.decode("cp1252", "surrogateescape"), "cp1252")
    return Decoded(text, chosen, bom)


def _error_handler(encoding: str) -> str:
    return "surrogatepass" if encoding.startswith(("utf-16", "utf-32")) else "surrogateescape"


def _encoding_with_nuls(data: bytes) -> str:
    """UTF-16 without a mark has its NULs on one side. A few stray NULs are left in; more mean binary."""
    even, odd = data[0:8192:2].count(0), data[1:8192:2].count(0)
    pairs = min(len(data), 8192) / 2
    if len(data) % 2 == 0 and max(even, odd) > max(pairs / 16, 4 * min(even, odd), 1):
        return "utf-16-le" if odd > even else "utf-16-be"
    head = data[:8192].rstrip(b"\0")
    if not head or len(re.findall(rb"[\x00-\x08\x0e-\x1a]", head)) > 1 + len(head) / 50:
        raise UnreadableError("it holds binary data, not text")
    return ""


def _is_legacy(text: str) -> bool:
    """Whether bytes that are not UTF-8 outnumber those that are: one damaged character is still UTF-8."""
    if text.isascii():
        return False
    stray = len(re.findall(_STRAY_BYTE, text))
    return stray > 0 and stray > len(re.findall("[^\0-\x7f]", text)) - stray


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
    return [0, *(match.end() for match in re.finditer(_LINE_END, text))]


def line_end_of(text: str) -> str:
    """The line end that the text uses first."""
    match = re.search(_LINE_END, text)
    return match.group() if match else "\n"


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

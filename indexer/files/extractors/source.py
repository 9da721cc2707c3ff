"""What an extractor is given and what it returns, with the steps that all of them share."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from indexer.errors import UnreadableError
from indexer.files.text import Decoded, decode, readable
from indexer.messages import single_line

if TYPE_CHECKING:
    from zipfile import ZipFile

MAX_CHARACTERS = 2_000_000
SOURCE_FORMATS = "Markdown, text, HTML, PDF, docx, epub, subtitles or an image"
_MOST_UNPACKED = 200 * 2**20
# What would make a heading, a link or a tag of plain words, or hide the lines after them.
_MARKUP = (
    r"(?m)(?<!\S)(?=#[^\s\d])|^(?=#|```|~~~|=+$|--+$)|(?<=[^\n]\n)(?=-$)|(?<=\[)(?=\[)|(?<=\])(?=\()|(?<=%)(?=%)|(?<=\$)(?=\$)"
    r"|(?=<(?!/?(?i:private))[A-Za-z/!?])"
)
_COLOUR_CODE = r"\x1b\[[0-9;]*[A-Za-z]"  # in what a terminal program printed
# These are text, and would be read as markup with the words lost in it.
_OTHER_FORMATS = {
    rb"\{\\rtf": "it is rich text (RTF). Save it as plain text or PDF",
    rb"(?:[\w-]+: .*\n|[ \t].*\n){1,30}?Content-Type: multipart/related": (
        "it is a web archive (MHTML). Save the page as HTML only"
    ),
}


class Extracted(NamedTuple):
    text: str  # Markdown
    suffix: str  # of the format that the bytes were found to be in
    title: str = ""  # as the file states it: of any length, and perhaps on several lines
    author: str = ""
    published: str = ""
    doubt: str = ""  # how a file that is not UTF-8 was read
    address: str = ""  # where the file says that it is published
    gaps: str = ""  # what of it is not in the text, as in "pages 2-50 of 50 have no text"


class RawFile(NamedTuple):
    data: bytes
    stem: str  # the file's name without its suffix
    charset: str = ""  # the encoding that a server gave, which may be wrong
    encoding: str = ""  # the encoding that the person gave
    address: str = ""  # where it was fetched from
    ocr: str = ""  # tesseract's languages, if pictures are to be read

    def decoded(self, *, is_html: bool = False) -> Decoded:
        for opening, advice in _OTHER_FORMATS.items():
            if re.match(opening, self.data[:4096]):
                raise UnreadableError(advice)
        try:
            return decode(self.data, self.encoding or self._stated_encoding(is_html))
        except UnreadableError as error:
            raise UnreadableError(f"{error}. A source is {SOURCE_FORMATS}") from None

    def doubt(self, decoded: Decoded) -> str:
        """Empty if the encoding is certain."""
        is_certain = self.encoding or decoded.bom or decoded.text.encode(errors="replace") == self.data
        return "" if is_certain else decoded.remark

    def _stated_encoding(self, is_html: bool) -> str:
        """What a server or a page states, as a browser takes it: gb2312 means GBK."""
        from w3lib.encoding import html_body_declared_encoding, read_bom, resolve_encoding

        if read_bom(self.data)[0]:
            return ""
        label = resolve_encoding(self.charset) or (is_html and html_body_declared_encoding(self.data)) or ""
        return "" if label in ("replacement", "x-user-defined") else label  # Python has neither


def tidied(text: str) -> str:
    return unicodedata.normalize("NFC", re.sub(_COLOUR_CODE, "", text))


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise UnreadableError(f"it is over the limit of {MAX_CHARACTERS:,} characters. Split it first")


def as_markdown(text: str) -> str:
    """Plain words, with a backslash before what Markdown would take for structure."""
    return re.sub(_MARKUP, r"\\", text)


@contextmanager
def unzipped(source: RawFile, kind: str) -> Iterator["ZipFile"]:
    """A document that is a zip archive. Whatever goes wrong while it is read is damage."""
    from io import BytesIO
    from zipfile import ZipFile

    if source.data.startswith(b"\xd0\xcf\x11\xe0"):
        raise UnreadableError("it is locked with a password, or in Word's old format. Save a plain .docx")
    try:
        with ZipFile(BytesIO(source.data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MOST_UNPACKED:
                raise UnreadableError(f"it is over the limit of {_MOST_UNPACKED // 2**20} MB, unpacked")
            yield archive
    except UnreadableError:
        raise
    except Exception as error:  # the archive's and the parsers' errors are of every kind
        reason = single_line(readable(str(error)), 100)
        raise UnreadableError(f"it is a damaged {kind} file ({reason})") from None

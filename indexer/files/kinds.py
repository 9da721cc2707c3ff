"""The table of file kinds: which files are searched, edited and in the graph, and how their text is read."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from indexer.files.sync_names import is_conflict_copy

if TYPE_CHECKING:
    from indexer.files.extractors.source import Extracted, RawFile

Extractor: TypeAlias = "Callable[[RawFile], Extracted]"


class FileKind(NamedTuple):
    name: str  # as a message says it
    extractor: "Extractor | None" = None  # gives its text to the wiki, and to search unless it is a node
    is_searched: bool = False  # the index holds its text
    is_editable: bool = False  # its text is the file itself, so links and properties can be changed in place
    is_node: bool = False  # a note: it is parsed as it stands, its links are edges, and lint checks it
    media_type: str = ""  # what a server's Content-Type holds for it
    opening: bytes = b""  # what every such file starts with, whatever its name
    needs: tuple[str, ...] = ()  # the modules of the `ingest` extra that its extractor imports

    @property
    def is_installed(self) -> bool:
        from importlib.util import find_spec

        return all(map(find_spec, self.needs))


def _module(name: str) -> Extractor:
    """The `extract` of a module in extractors/, which is imported only when there is a file to read."""
    return lambda source: import_module(f"indexer.files.extractors.{name}").extract(source)


_MARKDOWN = FileKind("Markdown", _module("plain_text"), is_searched=True, is_editable=True, is_node=True)
_CANVAS = FileKind("Canvas", is_searched=True, is_editable=True, is_node=True)
_HTML = ("bs4", "markdownify", "lxml")
TEXT = FileKind("text", _module("plain_text"), is_searched=True)
WEB_PAGE = FileKind("HTML", _module("web_page"), True, media_type="html", needs=(*_HTML, "trafilatura"))
PDF = FileKind("PDF", _module("pdf"), True, media_type="application/pdf", opening=b"%PDF")
_WORD = FileKind("Word", _module("word"), True, media_type="wordprocessingml", needs=(*_HTML, "mammoth"))
_BOOK = FileKind("EPUB", _module("book"), True, media_type="epub", needs=_HTML)
SUBTITLES = FileKind("subtitle", _module("subtitles"), True, media_type="text/vtt")
IMAGE = FileKind("image", _module("image"), media_type="image/")  # searched only with OCR
_OTHER = FileKind("attachment")  # links reach it, and nothing opens it

KINDS = {
    ".md": _MARKDOWN,
    ".canvas": _CANVAS,
    ".markdown": TEXT,
    ".txt": TEXT,
    ".text": TEXT,
    ".pdf": PDF,
    ".html": WEB_PAGE,
    ".htm": WEB_PAGE,
    ".xhtml": WEB_PAGE,
    ".docx": _WORD,
    ".epub": _BOOK,
    ".vtt": SUBTITLES,
    ".srt": SUBTITLES,
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp"), IMAGE),
}

# Patterns for what a link's ending shows it to mean, though there may be no such file, or nothing to read it.
_PICTURES = "avif|bmp|gif|heic|jpe?g|png|svg|tiff?|webp"
_RECORDINGS = "flac|m4a|mp3|ogg|wav|3gp|mkv|mov|mp4|ogv|webm"
_DOCUMENTS = "pdf|epub|docx?|xlsx?|pptx?|od[tsp]|zip"
IMAGE_ENDING = rf"(?i)\.(?:{_PICTURES})\Z"
ATTACHMENT_ENDING = rf"(?i)\.(?:{_PICTURES}|{_RECORDINGS}|{_DOCUMENTS})\Z"


def kind_of(path: str) -> FileKind:
    return KINDS.get(path[path.rfind(".") :].lower(), _OTHER)


def is_searched_note(path: str) -> bool:
    """A sync's conflict copy is not: it is only a link target."""
    return kind_of(path).is_node and not is_conflict_copy(path)


def is_searched_attachment(path: str, ocr: bool) -> bool:
    kind = kind_of(path)
    if kind.is_node or not (kind.is_searched or (ocr and kind is IMAGE)):
        return False
    return not is_conflict_copy(path) and not path.rpartition("/")[2].startswith("~$")  # Word's lock file


def is_image(path: str) -> bool:
    return kind_of(path) is IMAGE


def page_of(path: str, heading: str) -> int | None:
    """The page that a heading of a PDF's text stands for."""
    number = heading.removeprefix("Page ")
    return int(number) if kind_of(path) is PDF and number.isdecimal() else None


def is_node(path: str) -> bool:
    return kind_of(path).is_node


def searched_suffixes() -> str:
    """Part of the cache's key, so that a newly searched kind is read though no file has changed."""
    return "".join(suffix for suffix, kind in KINDS.items() if kind.is_searched)

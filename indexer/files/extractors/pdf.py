"""A PDF's text, with a heading for each page. PDFium is for one thread, and may crash: see reader.py."""

import re
import unicodedata
from collections import Counter
from contextlib import closing
from itertools import groupby, islice

import pypdfium2

from indexer.errors import UnreadableError
from indexer.files.extractors.image import recognised
from indexer.files.extractors.source import Extracted, RawFile, as_markdown, check_length, tidied
from indexer.files.text import readable
from indexer.language import fold, split_words
from indexer.messages import single_line

MAX_PDF_PAGES = 2000
_SAYS_NOTHING = r"(?i)(?:[\W\d_]|download|document|file|main|paper|scan|v)*+"  # a name such as 2301.07041v2
_LETTERS_A_PAGE = 20  # fewer, and a page is a picture, with perhaps a number or a title
_LETTERS_A_STAMP, _OF_A_PAGE = 200, 0.2  # fewer letters, beside a larger picture, may be a scanner's footer
_OCR_SCALE, _OCR_PIXELS = 300 / 72, 5000  # the most, for a point and for a side
_BREAK = "\ufffe"  # PDFium's sign for a hyphen that ends a line


def extract(source: RawFile) -> Extracted:
    try:
        document = pypdfium2.PdfDocument(source.data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise UnreadableError("it is locked with a password. Save an unlocked copy") from None
        raise UnreadableError("it is a damaged PDF") from None
    with closing(document):
        if len(document) > MAX_PDF_PAGES:
            raise UnreadableError(f"it is over the limit of {MAX_PDF_PAGES:,} pages")
        pages = []
        for index in range(len(document)):
            pages.append(_page_text(document, index, source.ocr))
            check_length(sum(map(len, pages)))
        title, author, created = (_stated(document, key) for key in ("Title", "Author", "CreationDate"))
    empty = [number for number, page in enumerate(pages, 1) if not _letters(page)]
    if len(empty) == len(pages):
        advice = "" if source.ocr else ". Install tesseract, and set ocr = true under [search]"
        raise UnreadableError(f"it is a scanned PDF, with no text in it{advice}")
    spellings = Counter(re.findall(r"\w+(?:-\w+)?", " ".join(pages).lower()))
    pages = [_mended(_paragraphs(page), spellings) for page in pages]
    text = "\n\n".join(f"## Page {n}\n\n{as_markdown(page)}" for n, page in enumerate(pages, 1) if page)
    opening = "\n".join(islice(filter(None, pages), 2))
    title, author = _title(title, source.stem, opening), author if _is_shown(author, opening) else ""
    date = re.match(r"(?:D:)?(\d{4})(\d\d)(\d\d)", created)
    published = "-".join(date.groups()) if date else ""
    return Extracted(text, ".pdf", title, author, published, gaps=_without_text(empty, len(pages)))


def _stated(document: pypdfium2.PdfDocument, key: str) -> str:
    try:
        return readable(document.get_metadata_value(key))
    except UnicodeError:
        return ""


def _page_text(document: pypdfium2.PdfDocument, index: int, ocr: str) -> str:
    try:
        with closing(document[index]) as page:
            text = page.get_textpage().get_text_range()
            if ocr and _letters(text) < _LETTERS_A_PAGE:
                text = max(text, recognised(_picture(page), ocr), key=_letters)
            elif ocr and _letters(text) < _LETTERS_A_STAMP and _has_large_picture(page):
                seen, stamp = recognised(_picture(page), ocr).split("\n"), single_line(text)
                text = "\n".join([*(line for line in seen if single_line(line) not in stamp), text])
    except pypdfium2.PdfiumError:
        return ""  # so it is named among the pages without text
    text = re.sub("[\ufb00-\ufb06]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
    text = re.sub("[\ue000-\uf8ff]", " ", text)  # a symbol font's bullets mean nothing without the font
    return re.sub(f"[{_BREAK}\xad]\n?", "-\n", tidied(readable(text)))


def _has_large_picture(page: pypdfium2.PdfPage) -> bool:
    bounds = (picture.get_bounds() for picture in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
    least = page.get_width() * page.get_height() * _OF_A_PAGE
    return any((right - left) * (top - bottom) > least for left, bottom, right, top in bounds)


def _picture(page: pypdfium2.PdfPage) -> bytes:
    """The page as a grey PGM image."""
    bitmap = page.render(scale=min(_OCR_SCALE, _OCR_PIXELS / max(*page.get_size(), 1)), grayscale=True)
    pixels, width = bytes(bitmap.buffer), bitmap.width
    rows = (pixels[start : start + width] for start in range(0, len(pixels), bitmap.stride))
    return b"P5 %d %d 255\n" % (width, bitmap.height) + b"".join(rows)


def _letters(text: str) -> int:
    return sum(map(str.isalpha, text))


def _without_text(numbers: list[int], pages: int) -> str:
    runs = ([n for _, n in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    named = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    if len(numbers) > 1:
        return f"{len(numbers)} of its {pages} pages have no text: {named}"
    return named and f"page {named} of {pages} has no text"


def _is_shown(stated: str, opening: str) -> bool:
    """Programs fill in a title and an author by themselves, so these count only if the pages show them."""
    words = split_words(fold(stated))
    return bool(words) and all(map(fold(opening).__contains__, words))


def _title(stated: str, stem: str, opening: str) -> str:
    """The stated one, the file's name or the first line: the first that says something about the content."""
    if _is_shown(stated, opening):
        return stated
    first_line = opening.partition("\n")[0]
    return first_line if re.fullmatch(_SAYS_NOTHING, stem) and len(first_line.split()) > 1 else stem


def _paragraphs(page: str) -> str:
    """A PDF has lines, not paragraphs: a short line is taken to end one."""
    lines = [single_line(line) for line in page.split("\n")]
    full = 0.7 * max(map(len, lines), default=0)
    text = "".join(line + ("\n" if len(line) >= full else "\n\n") for line in lines if line)
    return re.sub(r"\n\n(?=(\w))", lambda gap: "\n" if gap[1].islower() else gap[0], text).strip()


def _mended(page: str, spellings: Counter[str]) -> str:
    """Join the words that a line's end has split. The document's own spelling says where a hyphen stays."""

    def joined(split: re.Match[str]) -> str:
        head, tail = split.groups()
        whole, hyphenated = head + tail, f"{head}-{tail}"
        is_name = not (head[-1].isalpha() and tail[0].isalpha()) or (
            tail[0].isupper() and not whole.isupper()
        )
        seen = spellings[hyphenated.lower()] - spellings[whole.lower()]
        are_words = (
            min(spellings[head.lower()], spellings[tail.lower()]) > 1 and min(map(len, split.groups())) > 3
        )
        return hyphenated if seen > 0 or (seen == 0 and (is_name or are_words)) else whole

    return re.sub(r"\b(\w+)-\n+(\w+)", joined, page)

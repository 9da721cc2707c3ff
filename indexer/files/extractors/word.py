"""A Word document, with its headings, lists, tables and footnotes."""

import io
import re
from xml.etree import ElementTree

import mammoth

from indexer.files.extractors.markup import markdown_of, parsed
from indexer.files.extractors.source import Extracted, RawFile, unzipped
from indexer.messages import counted

_PROPERTIES = "docProps/core.xml"
_LIST = rb'<w:numId w:val="(\d+)"'
_STYLES = "p[style-name='Title'] => h1:fresh\ncomment-reference => sup"


def extract(source: RawFile) -> Extracted:
    with unzipped(source, "Word") as archive:
        unread = mammoth.images.img_element(lambda _: {})
        converted = mammoth.convert_to_html(io.BytesIO(source.data), convert_image=unread, style_map=_STYLES)
        has_properties = _PROPERTIES in archive.namelist()
        about = ElementTree.fromstring(archive.read(_PROPERTIES) if has_properties else "<none/>")
        is_main = re.compile(r"word/document\d*\.xml").fullmatch
        body = b"".join(map(archive.read, filter(is_main, archive.namelist())))
    page = parsed(converted.value)
    lost = {"picture": len(page("img")), "equation": len(re.findall(rb"<m:oMath[ >]", body))}
    gaps = " and ".join(counted(number, what) for what, number in lost.items() if number)
    title, author, created = (about.findtext(f"{{*}}{key}") or "" for key in ("title", "creator", "created"))
    gaps = gaps and f"the text lacks its {gaps}"
    # mammoth joins lists that touch, and starts each from 1.
    if page.ol and (len(page("ol")) > 1 or len(set(re.findall(_LIST, body))) > len(page(["ol", "ul"]))):
        gaps = "; ".join(filter(None, [gaps, "its lists may have other numbers in the original"]))
    return Extracted(markdown_of(page), ".docx", title, author, created[:10], gaps=gaps)

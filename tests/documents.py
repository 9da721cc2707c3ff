"""Small documents in the formats that are read."""

import io
import zipfile

import pypdf
from pypdf.generic import DictionaryObject, NameObject, StreamObject

PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0"


def pdf(*pages, password=None, **stated):
    writer = pypdf.PdfWriter()
    writer.add_metadata({f"/{key}": value for key, value in stated.items()})
    font = {
        "/Type": "/Font",
        "/Subtype": "/Type1",
        "/BaseFont": "/Helvetica",
        "/Encoding": "/WinAnsiEncoding",
    }
    fonts = DictionaryObject(
        {NameObject("/F"): DictionaryObject({NameObject(k): NameObject(v) for k, v in font.items()})}
    )
    for text in pages:
        page = writer.add_blank_page(3000, 800)
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
        content = StreamObject()
        lines = " ".join(f"({line}) Tj T*" for line in text.split("\n"))
        content.set_data(f"BT /F 12 Tf 14 TL 20 700 Td {lines} ET".encode("cp1252"))
        page.replace_contents(content)
    if password:
        writer.encrypt(password, algorithm="RC4-128")
    writer.write(data := io.BytesIO())
    return data.getvalue()


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def docx(*paragraphs):
    main = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    body = "".join(f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>" for text in paragraphs)
    about = (
        "<p xmlns='dc'><title>Minutes</title><creator>Clerk</creator><created>2024-03-05T10:00Z</created></p>"
    )
    document = f"<w:document xmlns:w='{main}'><w:body>{body}</w:body></w:document>"
    return zipped({"word/document.xml": document, "docProps/core.xml": about})


def epub(*chapters, **more):
    numbers = range(len(chapters))
    items = "".join(f"<item id='c{n}' href='part%20{n}.xhtml'/>" for n in reversed(numbers))
    spine = "".join(f"<itemref idref='c{n}'/>" for n in numbers)
    about = "<title>Orchards</title><creator>Grower</creator><date>1911</date>"
    files = {
        "META-INF/container.xml": "<container><rootfile full-path='book/all.opf'/></container>",
        "book/all.opf": f"<package xmlns='opf'>{about}{items}{spine}</package>",
    }
    for n, text in enumerate(chapters):
        files[f"book/part {n}.xhtml"] = (
            f"<?xml version='1.0'?><html><head><title/></head><body>{text}</body></html>"
        )
    return zipped(files | more)

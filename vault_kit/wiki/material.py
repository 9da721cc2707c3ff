"""A source on its way into the wiki: the text that the indexer extracts, with a title and its origin."""

from pathlib import PurePosixPath
from typing import NamedTuple

from indexer.files import ReaderProcess, digest_of, extract_text, is_image
from indexer.markdown import Note, parse_note, plain_heading
from indexer.paths import normalise
from vault_kit.changes import one_line, redact, without_private

MAX_BYTES = 50 * 1024 * 1024  # of a file or a download
MEMORY = "memory"  # the type of what memory supplies: only some lines of a note
_UNREDACTABLE = (".pdf", ".docx", ".epub")


class Material(NamedTuple):
    title: str
    text: str  # Markdown; a file's own properties may lead it
    path: str = ""  # set for a note that is in the vault already: it is cited where it is, and not copied
    type: str = "note"  # note, memory, or the raw folder that it belongs in: web, document, session, external
    url: str = ""
    origin: str = ""  # the file that it came from, or the vault path of what it is a digest of
    author: str = ""
    published: str = ""
    original: bytes = b""  # the file itself, to keep beside the text, unless that is the file
    suffix: str = ""  # of the original
    problem: str = ""  # why a file of a folder could not be read
    doubt: str = ""  # how a file that is not UTF-8 was read
    gaps: str = ""  # what of the original is not in the text
    is_offered: bool = False  # by a sync, for a real reviewer to choose from; nobody asked for it

    @property
    def is_image(self) -> bool:
        return is_image(self.suffix)


def content_hash(body: str) -> str:
    """The same for a text however it is saved, wrapped or indented."""
    return digest_of(normalise(" ".join(body.split())).encode())[:16]


def extract(data: bytes, name: str, **options: str) -> Material:
    """The file's `name` gives the title if nothing else does. Raises UnreadableError with the reason.

    The options are those of `extract_text`.
    """
    if b"%PDF" in data[:1024]:
        with ReaderProcess() as reader:
            found = reader.extract(data, name, None, **options)
    else:
        found = extract_text(data, name, **options)
    stem = PurePosixPath(name).stem
    text = found.text if found.suffix in (".txt", ".html") else without_private(found.text)
    title = found.title or (stem if is_image(found.suffix) else _title(parse_note("source.md", text), stem))
    material = Material(
        one_line(title, 120) or "Untitled",
        text,
        type="web" if found.suffix == ".html" else "document",
        url=found.address if found.address.startswith(("http://", "https://")) else "",
        author=one_line(found.author, 200),
        published=found.published,
        suffix=found.suffix,
        doubt=found.doubt,
        gaps=found.gaps,
    )
    if found.suffix in _UNREDACTABLE and redact(found.text)[1]:
        reason = "its original is not kept, since it holds a secret or a private passage"
        return material._replace(gaps="; ".join(filter(None, [found.gaps, reason])))
    return material if found.suffix == ".txt" and not found.doubt else material._replace(original=data)


def _title(note: Note, stem: str) -> str:
    opens_with_title = note.headings and note.headings[0].level == 1 and note.blocks[0].kind == "heading"
    stated = note.title if "title" in note.properties else ""
    heading = plain_heading(note.headings[0].text) if opens_with_title else ""
    return stated or heading or stem or one_line(note.summary, 60).rstrip(".…")

"""The text of a file of any kind: tell what its bytes are, and call that kind's extractor."""

import re
from pathlib import PurePosixPath

from indexer.errors import UnreadableError
from indexer.extras import MissingExtraError
from indexer.files.extractors.source import Extracted, RawFile, check_length
from indexer.files.kinds import KINDS, SUBTITLES, TEXT, WEB_PAGE, FileKind, kind_of


def extract_text(
    data: bytes,
    name: str,
    *,
    media_type: str = "",
    charset: str = "",
    encoding: str = "",
    address: str = "",
    ocr: str = "",
) -> Extracted:
    """Raises UnreadableError with the reason.

    `media_type` and `charset` are a server's word, which may be wrong; `encoding` is the person's.
    """
    source = RawFile(data, PurePosixPath(name).stem, charset, encoding, address, ocr)
    kind = _kind(data, name, media_type)
    if not kind.extractor or (kind is TEXT and not kind_of(name).extractor):  # nothing says, as on stdin
        kind = _kind_of_text(source.decoded().text)
    if not kind.is_installed:
        raise MissingExtraError(f"Reading {kind.name} files", "ingest")
    assert kind.extractor
    found = kind.extractor(source)
    check_length(len(found.text))
    return found


def _kind(data: bytes, name: str, media_type: str) -> FileKind:
    """By its first bytes, else by the server's word, else by its name."""
    start, named = data[:1024].lstrip(), kind_of(name)
    if known := next((k for k in KINDS.values() if k.opening and start.startswith(k.opening)), None):
        return known
    if served := next((k for k in KINDS.values() if k.media_type and k.media_type in media_type), None):
        return served
    if named.opening and named.opening not in start:
        raise UnreadableError(f"it is named like a {named.name} but is not one")
    return TEXT if named is WEB_PAGE and media_type.startswith("text/") else named


def _kind_of_text(text: str) -> FileKind:
    if re.match(r"(?i)\s*<(?:!doctype html|html)", text):
        return WEB_PAGE
    return SUBTITLES if re.match(r"\s*(?:WEBVTT\b|\d+\s+[\d:,]+ --> )", text) else TEXT

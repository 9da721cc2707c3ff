"""An image, which has text only where tesseract is asked to read it."""

import os
import re
import subprocess

from indexer.errors import UnreadableError
from indexer.files.extractors.source import Extracted, RawFile, as_markdown, tidied
from indexer.files.text import readable
from indexer.messages import single_line

_OPENINGS = {
    ".png": rb"\x89PNG",
    ".jpg": rb"\xff\xd8\xff",
    ".gif": rb"GIF8",
    ".webp": rb"(?s)RIFF....WEBP",
    ".bmp": rb"(?s)BM....\0\0\0\0",
}
_SECONDS = 120


def extract(source: RawFile) -> Extracted:
    # tesseract takes what is no image for a list of files to open.
    suffix = next((suffix for suffix, opening in _OPENINGS.items() if re.match(opening, source.data)), "")
    if not suffix:
        raise UnreadableError("it is not a PNG, JPEG, GIF, WebP or BMP image. Save it as one")
    return Extracted(as_markdown(recognised(source.data, source.ocr)) if source.ocr else "", suffix)


def recognised(picture: bytes, languages: str) -> str:
    """The words that tesseract sees."""
    command = ["tesseract", "stdin", "stdout", "-l", languages, "--psm", "1"]  # turns it upright first
    env = {**os.environ, "OMP_THREAD_LIMIT": "1"}  # its threads cost more than they save
    try:
        done = subprocess.run(command, input=picture, capture_output=True, timeout=_SECONDS, env=env)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise UnreadableError(f"tesseract failed on it ({error})") from None
    if done.returncode:
        reason = single_line(done.stderr.decode(errors="replace"), 200)
        raise UnreadableError(f"tesseract failed on it ({reason})")
    return tidied(readable(done.stdout.decode(errors="replace"))).strip()

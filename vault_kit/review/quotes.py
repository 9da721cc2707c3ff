"""Whether a quote is in a text, as a reader would see it."""

import re
import unicodedata
from functools import cached_property

from indexer.markdown import plain_text

_MARKS = str.maketrans(
    dict.fromkeys("‘’‚‛`´", "'") | dict.fromkeys("“”„«»", '"') | dict.fromkeys("‐‑–—−⁻₋", "-")
)
_IGNORED = re.compile(r"[*_\\'\"\u00ad\u200b]")


def comparable(text: str) -> str:
    """Without what copying changes: case, line breaks, emphasis, escapes and the shapes of marks."""
    text = unicodedata.normalize("NFKC", text.translate(_MARKS)).casefold()
    return " ".join(_IGNORED.sub("", text).split())


class Quotable:
    """A text that may be quoted either as it is written or as it is shown, without its markup."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def written(self) -> str:
        return comparable(self.text)

    @cached_property
    def shown(self) -> str:
        # Paragraph by paragraph, so that a stray backtick cannot pair with one far away.
        return comparable(" ".join(map(plain_text, re.split(r"\n[ \t>]*\n", self.text))))

    def __contains__(self, quote: str) -> bool:
        wanted = comparable(quote)
        return bool(wanted) and (_holds(self.written, wanted) or _holds(self.shown, wanted))


def _holds(text: str, wanted: str) -> bool:
    """A quote may not begin or end inside a word or a figure: "5 GB" is not in "25 GB"."""
    start = text.find(wanted)
    while start >= 0:
        if not _splits(text, start) and not _splits(text, start + len(wanted)):
            return True
        start = text.find(wanted, start + 1)
    return False


def _splits(text: str, at: int) -> bool:
    pair = text[max(at - 1, 0) : at + 1]
    in_figure = re.search(r"\d[.,]\d", text[max(at - 2, 0) : at + 2]) is not None
    return in_figure or (len(pair) == 2 and pair.isascii() and pair.isalnum())

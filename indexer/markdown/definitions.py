"""A note's footnotes, and the definitions that a part of a note needs from the rest of it."""

import re

from indexer.markdown.model import Note

_DEFINITION = re.compile(
    r"^ {0,3}\[(?:(\^[^\[\]\s]+)\]:.*(?:\n(?![\[#>]|[-*+] |```)\S.*|\n\s*?^(?: {4}|\t).*)*"
    r"|([^\[\]\n]+)\]:[ \t]*\n?[ \t]*\S.*)",
    re.MULTILINE,
)
_CODE_OR_FOOTNOTE = r"(`++).+?\1|\[\^([^\[\]\s]+)\]"
_LABEL = re.compile(r"(?<!\[)\[([^\[\]\n]+)\]")


def definitions_for(note: Note, first: int, last: int) -> list[str]:
    """Those that lines `first` to `last` use and do not hold, as they are written."""
    if "]:" not in note.text:
        return []
    unread = {n for b in note.blocks if b.kind in ("code", "comment") for n in range(b.line, b.end + 1)}
    known: dict[str, str] = {}
    line, counted = 1, 0
    for found in _DEFINITION.finditer(note.text):
        line, counted = line + note.text.count("\n", counted, found.start()), found.start()
        if line >= note.body_line and line not in unread:
            known.setdefault((found[1] or found[2]).casefold(), "" if first <= line <= last else found[0])
    texts = ["\n".join(note.lines()[first - 1 : last])]
    for text in texts:  # a footnote may use further definitions
        texts += filter(None, (known.pop(label.casefold(), "") for label in _LABEL.findall(text)))
    return texts[1:]


def footnote_marks(note: Note) -> list[tuple[int, int, str]]:
    """The line, column and label of each `[^label]` outside code, whether used or defined."""
    verbatim = {n for b in note.blocks if not b.is_prose for n in range(b.line, b.end + 1)}
    prose = (
        pair for pair in enumerate(note.lines(), 1) if pair[0] >= note.body_line and pair[0] not in verbatim
    )
    return [
        (n, m.start() + 1, m[2]) for n, line in prose for m in re.finditer(_CODE_OR_FOOTNOTE, line) if m[2]
    ]

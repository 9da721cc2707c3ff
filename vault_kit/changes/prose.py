"""Users' text, written into a page so that it stays text: no link, tag, comment, markup or marker.

Escapes are backslashes, which Obsidian hides when it shows the page. Emphasis is harmless and is left alone.
Private passages go here, where each text still has its own end and nothing has been cut.
"""

import re

from indexer.files import readable
from indexer.markdown import BULLET
from indexer.messages import single_line
from vault_kit.changes.private_text import without_private

# The character comes first and its conditions after it, which lets the search skip plain text.
_ACTIVE = r"""(?xm) [\\<%&\#^:] (?:
    (?<=\\)(?=[!-/:-@\[-`{-~]|$) | (?<=<)(?=[A-Za-z/!?%]) | (?<=%%) | (?<=%)(?=%)
  | (?<=&)(?=\#?\w+;) | (?<=\#)(?<![^\W_].)(?<![/&\#].)(?=[^\s\#])
  | (?<=\^)(?<!\S.)(?=[A-Za-z0-9-]+[^\S\n]*$) | (?<=::)
)"""
# What would make a line a heading, a rule, a fence or a quote, also inside a list item.
_BLOCK_START = rf"^([ \t]*(?:{BULLET}[ \t]+)*?)(?=#|>|~~~|[-=_*][-=_* \t]*$)"


def one_line(text: str, limit: int | None = None) -> str:
    """The text on one line, cut at a word to at most `limit` characters. Nothing is escaped."""
    return single_line(_shown(text), limit)


def inline(text: str, limit: int | None = None) -> str:
    """One line of plain text, for a list item, a heading or a sentence."""
    return _escaped(one_line(text, limit))


def cell(text: str, limit: int | None = None) -> str:
    return inline(text, limit).replace("|", "\\|")


def text_block(text: str) -> str:
    """Plain text that keeps its lines."""
    return _escaped(_shown(text).strip("\n"))


def blockquote(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in text_block(text).split("\n"))


def fenced(text: str, language: str = "") -> str:
    """The text exactly as it is, in a code fence that it cannot close."""
    text = readable(text).removesuffix("\n")
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("```+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def unescape(text: str) -> str:
    """What was given to `inline`, `cell` or `text_block`."""
    return re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", text)


def _shown(text: str) -> str:
    return without_private(readable(text))


def _escaped(text: str) -> str:
    text = re.sub(_ACTIVE, lambda active: "\\" + active[0], text)
    for always_active in "[]`$":
        text = text.replace(always_active, "\\" + always_active)
    lines = text.split("\n")
    starts_block = re.compile(_BLOCK_START).match
    for number, line in enumerate(lines):
        if not line[:1].isalpha() and (start := starts_block(line[:200])):
            lines[number] = f"{start[1]}\\{line[start.end() :]}"
    return "\n".join(lines)

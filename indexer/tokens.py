"""A text's whole structure, for a feature that sends it out of the vault in another format."""

import re

from markdown_it.token import Token

from indexer.errors import UnreadableError
from indexer.render import _PARSER

_CLOSERS = {"%%": "%%", "<!--": "-->"}
_SIGNS = re.compile(r"\\.|(?<!`)(`{1,8})(?!`)[^\n]{1,2000}?(?<!`)\1(?!`)|%%|<!--")


def tokens_of(text: str) -> list[Token]:
    """markdown-it's tokens, with those of `render_rules`, and without comments.

    Raises UnreadableError past the work limit, and for a comment that is never closed.
    """
    tokens = _parse(text)
    return _parse(_without_comments(text, tokens)) if "%%" in text or "<!--" in text else tokens


def _parse(text: str) -> list[Token]:
    return _PARSER.parse(text, {"budget": 20_000 + len(text)})


def _without_comments(text: str, tokens: list[Token]) -> str:
    """Stricter than reading: whatever stands between two marks is private, even across paragraphs."""
    lines = text.split("\n")
    for token in tokens:
        if token.map and token.type in ("fence", "code_block", "math_block"):
            lines[slice(*token.map)] = [" " * len(line) for line in lines[slice(*token.map)]]
    prose, kept = "\n".join(lines), []
    done = position = 0
    while sign := _SIGNS.search(prose, position):
        position = sign.end()
        if closer := _CLOSERS.get(sign[0]):
            if (end := prose.find(closer, position)) < 0:
                raise UnreadableError(
                    f"a comment ({sign[0]}) is never closed. Close it, or write \\{sign[0]}"
                )
            position = end + len(closer)
            if not sign.start() or prose[sign.start() - 1] == "\n":
                position += prose.startswith("\n", position)  # a comment's own line leaves no gap
            kept.append(text[done : sign.start()])
            done = position
    return "".join([*kept, text[done:]])

"""A text's whole structure as markdown-it's tokens, to render it or to send it in another format."""

import re
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.parser_inline import ParserInline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from indexer.errors import UnreadableError
from indexer.markdown import limits
from indexer.markdown.obsidian_syntax import obsidian_syntax
from indexer.markdown.simple_blocks import leaves

_CLOSERS = {"%%": "%%", "<!--": "-->"}
_SIGNS = re.compile(r"\\.|(?<!`)(`{1,8})(?!`)[^\n]{1,2000}?(?<!`)\1(?!`)|%%|<!--")


def tokens_of(text: str) -> list[Token]:
    """The tokens of `parse_tokens`, without comments.

    Raises UnreadableError past the work limit, and for a comment that is never closed.
    """
    tokens = parse_tokens(text, {})
    return parse_tokens(_without_comments(text, tokens), {}) if "%%" in text or "<!--" in text else tokens


def parse_tokens(text: str, env: dict[str, Any]) -> list[Token]:
    """markdown-it's tokens, with those of `obsidian_syntax`. Raises UnreadableError past the work limit."""
    leaves(text)  # markdown-it's own block rules have no budget, and this has
    env["budget"] = 20_000 + len(text)
    return PARSER.parse(text, env)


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


class _Inline(ParserInline):
    def skipToken(self, state: StateInline) -> None:
        """A run of open brackets calls this for the same text again and again, so it has a budget."""
        state.env["budget"] -= 1
        if state.env["budget"] < 0:
            raise UnreadableError("its brackets are too tangled to render within the work limit")
        super().skipToken(state)


class _TokenParser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        return url  # Obsidian resolves a link as it was typed


def _parser() -> MarkdownIt:
    parser = _TokenParser()
    parser.inline = _Inline()
    parser.configure("commonmark", {"breaks": True, "maxNesting": limits.MARKDOWN_DEPTH})
    parser.enable(["table", "strikethrough"]).use(footnote_plugin).use(obsidian_syntax)
    return parser


PARSER = _parser()

"""Markdown as a line of plain words, for summaries and previews."""

import re
from collections.abc import Callable

# Each pass runs, and is compiled, only if the text holds one of its signs: every search shows previews.
_PASSES: tuple[tuple[str, str, str | Callable[[re.Match[str]], str]], ...] = (
    ("\n>#-*+.)", r"(?m)^[ \t>]*+(?:#{1,6} |(?:[-*+]|\d+[.)]) (?:\[.\] )?)?", ""),
    ("%<", r"%%(?:[^%]|%(?!%))*+%%|<!--(?:[^<-]|-(?!->)|<(?!!--))*+-->", ""),
    (
        "!^",
        r"!\[\[[^\[\]]*+\]\]|!\[[^\[\]]*+\]\([^()]*+\)|\[\^[^\[\]]++\]|\[![\w-]++\][+-]?|\s\^[\w-]++$",
        "",
    ),
    ("[", r"\[\[(?:[^\[\]|]*+\|)?([^\[\]]*+)\]\]", lambda link: link[1].lstrip("#").replace("#", " > ")),
    ("[", r"\[([^\[\]]*+)\]\((?:[^()]++|\([^()]*+\))*+\)", r"\1"),
    ("*_~=", r"\*\*|~~|==|(?<!\w)[*_]{1,2}(?=[^\s_])(?!\w+__)|(?<=[^\s_])[*_](?!\w)", ""),
    ("`<", r"`([^`]++)`|</?[A-Za-z][\w-]*+(?:\s[^<>]*+)?/?>", r"\1"),
)
_SENTENCE_END = r"(?<=[^\s.]{2}[.!?])\s(?=[^a-z])|(?<=[。！？])"


def plain_text(markdown: str) -> str:
    """What a reader sees, on one line: links become their text; comments, images and markup go."""
    for signs, pattern, replacement in _PASSES:
        if any(map(markdown.__contains__, signs)):
            markdown = re.sub(pattern, replacement, markdown)
    return " ".join(markdown.split())


def first_sentence(text: str, limit: int = 160) -> str:
    """The first sentence of plain text, or the first two if it is very short, cut at a word to fit."""
    end = re.compile(_SENTENCE_END).search(text, 20)
    text = text[: end.start()] if end else text
    if len(text) <= limit:
        return text
    cut = text[: limit - 1]
    return (cut.rpartition(" ")[0] if " " in cut[limit // 2 :] else cut).rstrip(" ,;:") + "…"

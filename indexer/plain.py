"""Markdown as a line of plain words, for summaries and previews."""

import re

_HIDDEN = re.compile(
    r"%%(?:[^%]|%(?!%))*+%%|<!--(?:[^<-]|-(?!->)|<(?!!--))*+-->|!\[\[[^\[\]]*+\]\]"
    r"|!\[[^\[\]]*+\]\([^()]*+\)|\[\^[^\[\]]++\]|\[![\w-]++\][+-]?|\s\^[\w-]++$"
)
_CODE_OR_TAG = re.compile(r"`([^`]++)`|</?[A-Za-z][\w-]*+(?:\s[^<>]*+)?/?>")
_WIKILINK = re.compile(r"\[\[(?:[^\[\]|]*+\|)?([^\[\]]*+)\]\]")
_MARKDOWN_LINK = re.compile(r"\[([^\[\]]*+)\]\((?:[^()]|\([^()]*+\))*+\)")
_MARKERS = re.compile(r"^[ \t>]*+(?:#{1,6} |(?:[-*+]|\d+[.)]) (?:\[.\] )?)?", re.MULTILINE)
_EMPHASIS = re.compile(r"\*\*|~~|==|(?<!\w)[*_]{1,2}(?=[^\s_])(?!\w+__)|(?<=[^\s_])[*_](?!\w)")
_SENTENCE_END = re.compile(r"(?<=[^\s.]{2}[.!?])\s(?=[^a-z])|(?<=[。！？])")


def plain_text(markdown: str) -> str:
    """What a reader sees, on one line: links become their text; comments, images and markup go."""
    text = _HIDDEN.sub("", _MARKERS.sub("", markdown))
    text = _WIKILINK.sub(lambda link: link[1].lstrip("#").replace("#", " > "), text)
    text = _EMPHASIS.sub("", _MARKDOWN_LINK.sub(r"\1", text))
    return " ".join(_CODE_OR_TAG.sub(r"\1", text).split())


def first_sentence(text: str, limit: int = 160) -> str:
    """The first sentence of plain text, or the first two if it is very short, cut at a word to fit."""
    end = _SENTENCE_END.search(text, 20)
    text = text[: end.start()] if end else text
    if len(text) <= limit:
        return text
    cut = text[: limit - 1]
    return (cut.rpartition(" ")[0] if " " in cut[limit // 2 :] else cut).rstrip(" ,;:") + "…"

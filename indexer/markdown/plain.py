"""Markdown as plain words: a line for a preview, a note's summary, and its prose."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from indexer.markdown.simple_blocks import Leaf

COMMENT = r"%%(?:[^%]++|%(?!%))*+%%|<!--(?:[^<-]++|-(?!->)|<(?!!--))*+-->"
_OPENS_OR_CLOSES = r"(?:(?<!\w.)[*_]?(?=[^\s_])(?!\w+__)|(?<=[^\s_].)(?!\w))"  # after a mark of emphasis
_SMALL = {  # or 10 to the 9 would read 109
    "sup": str.maketrans("-−+0123456789", "⁻⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹"),
    "sub": str.maketrans("-−+0123456789", "₋₋₊₀₁₂₃₄₅₆₇₈₉"),
}
# Each pass runs, and is compiled, only if the text holds one of its signs: every search shows previews.
# Each branch starts with a plain character, so that the search skips other text at C speed.
_PASSES: tuple[tuple[tuple[str, ...], str, str | Callable[[re.Match[str]], str]], ...] = (
    (("\n",), r"\n[ \t>]*+(?:\[\^[^\[\]\s]++\]:|(?:[-*+]|\d+[.)]) (?:\[.\] )?)?(?:#{1,6} )?", "\n"),
    (("%%", "<!--"), COMMENT, ""),
    (
        ("![", "[!", "[^"),
        r"!\[\[[^\[\]]*+\]\]|!\[[^\[\]]*+\]\([^()]*+\)|\[\^[^\[\]]++\]|\[![\w-]++\][+-]?",
        "",
    ),
    (("^",), r"\^(?<=\s\^)[\w-]++$", ""),
    (("[[",), r"\[\[(?:[^\[\]|]*+\|)?([^\[\]]*+)\]\]", lambda link: link[1].lstrip("#").replace("#", " > ")),
    (("](",), r"\[([^\[\]]*+)\]\((?:[^()]++|\([^()]*+\))*+\)", lambda link: link[1]),
    (("*_",), r"\*(_{1,2})([^*_\n]++)\1\*", lambda nested: nested[2]),
    (("__",), r"__(?<!\w__)([^\s_]++ [^_\n]++)__(?!\w)", lambda bold: bold[1]),  # one word may be `__init__`
    (("*", "_", "~~", "=="), rf"\*\*|~~|==|\*{_OPENS_OR_CLOSES}|_{_OPENS_OR_CLOSES}", ""),
    (("<su",), r"<(su[pb])>([-−+0-9]{1,9})</\1>", lambda small: small[2].translate(_SMALL[small[1]])),
    (("`", "<"), r"`([^`]++)`|</?[A-Za-z][\w-]*+(?:\s[^<>]*+)?/?>", lambda code: code[1] or ""),
)
# While the passes run, a noncharacter stands in for each escaped mark. In a table, `\|` still splits a link.
_MARKS = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{}~"
_STAND_INS = "".join(map(chr, range(0xFDD0, 0xFDD0 + len(_MARKS))))
_HIDE, _SHOW = str.maketrans(_MARKS, _STAND_INS), str.maketrans(_STAND_INS, _MARKS)
_ESCAPE_OR_CODE = r"\\([!-/:-@\[-`{-~])|`[^`]++`"
_SHORTEST_SENTENCE = 20  # characters
_LOOK_AHEAD = 30  # the next word tells whether a full stop ends a sentence
_compiled = cache(re.compile)


def plain_text(markdown: str) -> str:
    """What a reader sees, on one line: links become their text; comments, images and markup go."""
    has_escapes = "\\" in markdown
    if has_escapes:
        markdown = re.sub(_ESCAPE_OR_CODE, _hidden, markdown)
    if not markdown[:1].isalpha():  # it may start with a block's marker
        markdown = "\n" + markdown
    for signs, pattern, replacement in _PASSES:
        for sign in signs:
            if sign in markdown:
                markdown = _compiled(pattern).sub(replacement, markdown)
                break
    return " ".join((markdown.translate(_SHOW) if has_escapes else markdown).split())


def plain_heading(text: str) -> str:
    """`plain_text` for a heading's words, where a leading "1." is no list's marker."""
    return plain_text(f"# {text}")


def without_escapes(markdown: str) -> str:
    """Markdown for a terminal: its markup stays, and so do the backslashes in its code spans."""
    return re.sub(_ESCAPE_OR_CODE, lambda found: found[1] or found[0], markdown)


def _hidden(found: re.Match[str]) -> str:
    """In a code span a backslash is no escape, and stays."""
    if found[1]:
        return found[1].translate(_HIDE)
    return re.sub(r"(?<=\\)[^`]", lambda mark: mark[0].translate(_HIDE), found[0])


def first_sentence(text: str, limit: int = 160) -> str:
    """The first sentence of plain text, or the first two if it is very short, cut at a word to fit."""
    from indexer.language import sentence_ends  # a search shows previews, and never needs this

    starts = (text[:end].rstrip() for end in sentence_ends(text[: limit + _LOOK_AHEAD]))
    text = next((start for start in starts if len(start) >= _SHORTEST_SENTENCE), text)
    if len(text) <= limit:
        return text
    cut = text[: limit - 1]
    return (cut.rpartition(" ")[0] if " " in cut[limit // 2 :] else cut).rstrip(" ,;:") + "…"


_LABEL = r"(?i)(?:summary|tl;?dr|description|abstract)\s*:+\s*"
_ONLY_WEB_LINKS = r"(?:<[^<>]*+>|!?\[[^\[\]]*+\]\(http[^()]*+\)|[\s|·]++)*+"  # badges, footers
_FIELD = r"[^\W\d][\w -]{0,24}::?(?: |$)|https?://\S+$|#\S+(?: #\S+)*$"
_BLOCKS_READ = 12
_CHARACTERS_READ = 2000  # of each


def stated_summary(properties: dict[str, Any]) -> str:
    for key in ("summary", "description"):
        if isinstance(value := properties.get(key), str) and value.strip():
            return first_sentence(plain_text(value[:_CHARACTERS_READ]))
    return ""


def is_description(summary: str) -> bool:
    """Whether it is more than a task, a field or an address, on which a note with no sentence falls back."""
    is_field = _compiled(_FIELD).match(summary) and not summary.endswith((".", "!", "?", "…"))
    return not (is_field or re.match(r"\[.\] ", summary))


def found_summary(source: str, leaves: Iterable["Leaf"]) -> str:
    """The first real sentence; failing that, the first text of any kind."""
    fallbacks: list[str] = []  # as Markdown, since few are ever needed
    for leaf in islice((leaf for leaf in leaves if leaf.kind in ("paragraph", "item")), _BLOCKS_READ):
        if fallbacks and leaf.kind == "item":
            continue
        raw = source[leaf.start : min(leaf.end, leaf.start + _CHARACTERS_READ)]
        is_comment = raw.startswith("%%") and raw.rstrip().endswith("%%")
        if is_comment or _compiled(_ONLY_WEB_LINKS).fullmatch(raw):
            continue
        if _compiled(_FIELD).match(raw) and not _compiled(_LABEL).match(raw):
            fallbacks.append(raw)
        elif text := plain_text(raw):
            if label := _compiled(_LABEL).match(text):
                if sentence := first_sentence(text[label.end() :]):
                    return sentence
                break
            if leaf.kind == "paragraph" and len(text) > 11 and not _compiled(_FIELD).match(text):
                return first_sentence(text)
            fallbacks.append(raw)
    return first_sentence(plain_text(fallbacks[0])) if fallbacks else ""


# What is cut from a block. Each pattern runs only if the text holds its sign.
_CUTS = (
    ("%%", COMMENT),
    ("<", rf"{COMMENT}|<%(?:[^%<]++|%(?!>)|<(?!%))*+%>|</?[A-Za-z][\w-]*+(?:\s[^<>]*+)?/?>"),
    ("{{", r"\{\{[^{}]*+\}\}"),
    ("=", r"`\$?=[^`]*+`"),  # Dataview's inline queries
    ("$", r"\$\$[^$]*+\$\$|\$(?=\S)[^$\n]++(?<=\S)\$(?!\d)"),
    ("![", r"!\[\[[^\[\]]*+\]\]|!\[[^\[\]]*+(?=\]\()"),
    ("](", r"\]\((?:[^()\n]++|\([^()\n]*+\))*+\)"),
    ("://", r"https?://\S++"),
    ("[!", r"\[![\w-]++\]"),
    ("::", r"(?m)[\[(][^\[\]():\n]++::(?:\[\[[^\[\]]*+\]\]|[^\[\]()\n])*+[\])]"),  # fields, in a line
    ("::", r"(?m)^[ \t>*+-]*+[\w *-]{1,40}+::(?= |$).*"),  # and on their own
)


def only_prose(text: str) -> str:
    """Markdown without its fields, queries, maths, HTML, comments, embeds, addresses and placeholders."""
    for sign, pattern in _CUTS:
        if sign in text:
            text = re.sub(pattern, " ", text)
    return text

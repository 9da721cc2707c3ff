"""Inline Markdown as Notion's rich text."""

import html
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple
from urllib.parse import quote

from markdown_it.token import Token

from indexer.markdown import Link, markdown_link
from vault_kit.send.lengths import cut_to, length_of, shortened

Json = dict[str, Any]
Addresses = Callable[[Link], str]  # the Notion address of a link's target, or ""
TEXT = 2000  # units in a piece of text, and in an address
EQUATION = 1000
ITEMS = 100  # in any array
_BLOCK_BYTES = 100_000
_STYLES = {"strong": "bold", "em": "italic", "s": "strikethrough", "mark": "marked"}
_COMMENT = r"(?s)<!--.*?(?:-->|$)"
_TAG = (
    r"(?i)</?(?:a|abbr|b|big|blockquote|center|code|del|details|div|em|font|h[1-6]|hr|i|iframe|img|ins|kbd|li"
    r"|mark|ol|p|pre|s|small|span|strong|sub|summary|sup|table|tbody|td|th|thead|tr|u|ul)(?:\s[^<>]*)?/?>"
)


class TextRun(NamedTuple):
    text: str
    styles: frozenset[str] = frozenset()
    url: str = ""


def spans_of(tokens: Iterable[Token], addresses: Addresses) -> list[TextRun]:
    """Neighbours that look alike are joined, as a block holds only so many."""
    spans: list[TextRun] = []
    for span in _spans(tokens, addresses):
        if spans and spans[-1][1:] == span[1:] and "math" not in span.styles:
            spans[-1] = span._replace(text=spans[-1].text + span.text)
        elif span.text:
            spans.append(span)
    return spans


def _spans(tokens: Iterable[Token], addresses: Addresses) -> Iterator[TextRun]:
    depth: Counter[str] = Counter()
    url = ""
    for token in tokens:
        styles = frozenset(+depth)
        if style := _STYLES.get(token.type.rpartition("_")[0]):
            depth[style] += token.nesting
        elif token.type in ("link_open", "link_close"):
            url = _target(str(token.attrs.get("href", "")), addresses)
        elif token.type == "wikilink":
            yield TextRun(_label(token.meta["link"]), styles, addresses(token.meta["link"]))
        elif token.type == "image":
            source = str(token.attrs["src"])
            yield TextRun(token.content or shortened(source, 200), styles, url or web_address(source))
        elif token.type in ("code_inline", "math_inline"):
            is_math = token.type == "math_inline" and length_of(token.content) <= EQUATION
            yield TextRun(token.content, styles | {"math" if is_math else "code"}, url)
        else:
            yield TextRun(_words(token), styles, url)


def _label(link: Link) -> str:
    is_size = link.kind == "embed" and re.fullmatch(r"\d+(?:x\d+)?", link.display)
    return link.path if is_size else link.label


def _words(token: Token) -> str:
    match token.type:
        case "softbreak" | "hardbreak":
            return "\n"
        case "tag":
            return f"#{token.content}"
        case "footnote_ref":
            return f"[{token.meta['id'] + 1}]"
        case "html_inline":
            return without_html(token.content)
        case "checkbox":
            return ""
    return token.content


def without_html(text: str) -> str:
    """Comments and markup go. What only looks like a tag, as in `List<T>`, stays."""
    return html.unescape(re.sub(_TAG, "", re.sub(r"(?i)<br\s*/?>", "\n", re.sub(_COMMENT, "", text))))


def _target(address: str, addresses: Addresses) -> str:
    link = markdown_link("[", "", address) if address else None
    return addresses(link) if link else web_address(address)


def web_address(address: str) -> str:
    """Notion refuses a whole request for one address that it does not like."""
    address = quote(address, safe="%/:?#[]@!$&'()*+,;=", errors="replace")
    is_web = re.match(r"(?i)https?://[a-z0-9][a-z0-9.-]*(?::\d+)?(?:[/?#]|$)|mailto:[^@]+@", address)
    return address if is_web and len(address) <= TEXT else ""


def rich_text(spans: Iterable[TextRun]) -> list[Json]:
    items = []
    for text, styles, url in spans:
        if "math" in styles:
            items.append({"equation": {"expression": text}})
            continue
        marks: Json = dict.fromkeys(sorted(styles - {"marked"}), True)
        marks |= {"color": "yellow_background"} if "marked" in styles else {}
        start = 0
        while piece := cut_to(text[start : start + TEXT], TEXT):
            start += len(piece)
            item: Json = {"text": {"content": piece, **({"link": {"url": url}} if url else {})}}
            items.append(item | ({"annotations": marks} if marks else {}))
    return items


def portions(items: list[Json]) -> list[list[Json]]:
    """Rich text in as many parts as it needs blocks; at least one."""
    parts: list[list[Json]] = [[]]
    used = 0
    for item in items:
        if len(parts[-1]) == ITEMS or used + size(item) > _BLOCK_BYTES:
            parts.append([])
            used = 0
        parts[-1].append(item)
        used += size(item)
    return parts


def size(value: object) -> int:
    """Bytes on the wire, at most."""
    return len(json.dumps(value))

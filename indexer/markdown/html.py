"""Markdown as HTML, the way Obsidian's reading view shows it.

The result still holds whatever HTML the note held: the caller sanitises it.
"""

import html
import re
from collections.abc import Callable, Sequence
from html.parser import HTMLParser
from typing import Any, Protocol, cast

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token

from indexer.markdown.inline import markdown_link
from indexer.markdown.model import Link
from indexer.markdown.tokens import PARSER, parse_tokens

_ANCHORED = {"p", "li", "tr", "table", "blockquote", "div", "details", "h1", "h2", "h3", "h4", "h5", "h6"}
_WRAPPED = ("fence", "code_block", "math_block")  # in an element that carries their line
_WITH_SOURCE = re.compile(
    r"""(?i)<(?:img|audio|video|source|iframe|embed)\s(?:[^<>"']|"[^"]*+"|'[^']*+')*+>"""
)


class Linker(Protocol):
    """What only the vault, or the site that shows it, can know."""

    def link_attributes(self, link: Link) -> dict[str, str]: ...

    def embed(self, link: Link) -> str:
        """HTML for `![[…]]`, or for an image in the vault."""

    def remote_image(self, address: str, description: str) -> str: ...

    def html_media(self, tag: str, attributes: dict[str, str]) -> str:
        """What stands for an opening tag that loads something, such as `<img src="…">`."""

    def tag_address(self, tag: str) -> str: ...

    def code_block(self, code: str, language: str) -> str: ...

    def code(self, code: str) -> str: ...

    def math(self, source: str, is_block: bool) -> str: ...


def render(text: str, linker: Linker, *, first_line: int | None = None, name: str = "") -> str:
    """With `first_line`, each block gets its line as its id: `L12`. `name` keeps footnote ids apart.

    Raises UnreadableError for text that would take too long.
    """
    env = {"linker": linker, "docId": name or None}
    tokens = parse_tokens(text, env)
    anchored = set()
    for index, token in enumerate(tokens):
        if token.type == "paragraph_open" and _is_one_embed(tokens[index + 1]):
            token.tag = tokens[index + 2].tag = "div"  # an embedded note holds blocks, which a `p` cannot
        if style := token.attrs.pop("style", None):
            token.attrSet("align", str(style).removeprefix("text-align:"))
        is_block = token.tag in _ANCHORED or token.type in _WRAPPED
        if first_line and is_block and token.map and not token.hidden and token.map[0] not in anchored:
            anchored.add(token.map[0])
            token.attrSet("id", f"L{token.map[0] + first_line}")
    return _RENDERER.render(tokens, PARSER.options, env)


def render_inline(text: str, linker: Linker) -> str:
    """Text without blocks, such as a table's cell. Raises UnreadableError as `render` does."""
    env = {"linker": linker, "budget": 20_000 + len(text)}
    return _RENDERER.render(PARSER.parseInline(text, env), PARSER.options, env)


def element(tag: str, attributes: dict[str, Any], inside: str | None = None) -> str:
    """An element around `inside`, which is HTML; without it, the opening tag alone."""
    listed = "".join(f' {key}="{html.escape(str(value))}"' for key, value in attributes.items())
    return f"<{tag}{listed}>" + ("" if inside is None else f"{inside}</{tag}>")


def _is_one_embed(inline: Token) -> bool:
    children = inline.children or []
    return len(children) == 1 and children[0].type == "wikilink" and children[0].meta["link"].kind == "embed"


def _wikilink(token: Token, linker: Linker) -> str:
    link: Link = token.meta["link"]
    if link.kind == "embed":
        return linker.embed(link)
    return element("a", linker.link_attributes(link), html.escape(link.label))


def _link_open(token: Token, linker: Linker) -> str:
    address = str(token.attrs["href"])
    if link := markdown_link("[", "", address):
        return element("a", linker.link_attributes(link))
    return element("a", {**token.attrs, "class": "external"})


def _image(token: Token, linker: Linker) -> str:
    address = str(token.attrs["src"])
    link = markdown_link("![", token.content, address)
    return linker.embed(link) if link else linker.remote_image(address, token.content)


def _code(token: Token, linker: Linker) -> str:
    language = next(iter(token.info.split()), "")
    return element("div", token.attrs, linker.code_block(token.content, language))


class _Tag(HTMLParser):
    name = ""
    attributes: dict[str, str]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.name, self.attributes = tag, {key: value or "" for key, value in attrs}


def _html(token: Token, linker: Linker) -> str:
    def loaded(written: re.Match[str]) -> str:
        tag = _Tag()
        tag.feed(written[0])
        return linker.html_media(tag.name, tag.attributes) if tag.name else ""

    return _WITH_SOURCE.sub(loaded, token.content)


_RULES: dict[str, Callable[[Token, Linker], str]] = {
    "wikilink": _wikilink,
    "link_open": _link_open,
    "image": _image,
    "fence": _code,
    "code_block": _code,
    "code_inline": lambda token, linker: linker.code(token.content),
    "html_block": _html,
    "html_inline": _html,
    "field_key": lambda token, _: element("b", {}, html.escape(token.content)) + " ",
    "tag": lambda token, linker: element(
        "a", {"class": "tag", "href": linker.tag_address(token.content)}, html.escape(f"#{token.content}")
    ),
    "checkbox": lambda token, _: f'<input type="checkbox"{" checked" * (token.content != " ")}> ',
    "math_inline": lambda token, linker: linker.math(token.content, token.markup == "$$"),
    "math_block": lambda token, linker: element("div", token.attrs, linker.math(token.content, True)),
}


def _by_rule(tokens: Sequence[Token], index: int, _options: Any, env: Any) -> str:
    return _RULES[tokens[index].type](tokens[index], env["linker"])


_RENDERER = RendererHTML()
_PARSERS_RULES: Any = cast(RendererHTML, PARSER.renderer).rules
_RENDERER.rules = _PARSERS_RULES | dict.fromkeys(_RULES, _by_rule)

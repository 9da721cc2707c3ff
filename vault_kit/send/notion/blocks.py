"""A note's body as a tree of Notion blocks, each within the limits of one block."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from markdown_it.token import Token

from indexer.errors import VaultError
from indexer.markdown import tokens_of
from vault_kit.send.lengths import length_of
from vault_kit.send.notion.rich_text import (
    EQUATION,
    ITEMS,
    Addresses,
    Json,
    TextRun,
    portions,
    rich_text,
    size,
    spans_of,
    without_html,
)

_ROW_BYTES = 300_000
_ICONS = {"warning": "⚠️", "caution": "⚠️", "danger": "🚨", "error": "🚨", "question": "❓", "quote": "💬"}


@dataclass
class NotionBlock:
    type: str
    content: Json
    children: list["NotionBlock"] = field(default_factory=list)


@dataclass
class _Node:
    token: Token
    children: list["_Node"] = field(default_factory=list)

    @property
    def type(self) -> str:
        return self.token.type.removesuffix("_open")

    @property
    def inline(self) -> list[Token]:
        return [token for child in self.children for token in child.token.children or ()]


def blocks_of(markdown: str, addresses: Addresses) -> list[NotionBlock]:
    stack = [_Node(Token("root", "", 0))]
    for token in tokens_of(markdown):
        if token.nesting < 0:
            stack.pop()
            continue
        stack[-1].children.append(node := _Node(token))
        if token.nesting:
            stack.append(node)
    return _BlockConverter(addresses).all(stack[0].children)


def plain_text(blocks: list[NotionBlock]) -> str:
    """The words of the prose, a line for each block."""
    lines = []
    for block in blocks:
        if block.type != "code" and not block.type.startswith("heading"):
            lines += [words_of(block), plain_text(block.children)]
    return "\n".join(filter(None, lines))


def words_of(block: NotionBlock) -> str:
    items = block.content.get("rich_text", ())
    return "".join(i["text"]["content"] if "text" in i else i["equation"]["expression"] for i in items)


class _BlockConverter:
    def __init__(self, addresses: Addresses) -> None:
        self._addresses = addresses

    def all(self, nodes: list[_Node]) -> list[NotionBlock]:
        return [block for node in nodes for block in self._blocks(node)]

    def _blocks(self, node: _Node) -> Iterator[NotionBlock]:
        token = node.token
        match node.type:
            case "paragraph":
                yield from _paragraphs(self._spans(node))
            case "html_block":
                yield from _paragraphs([TextRun(without_html(token.content).strip())])
            case "heading":
                yield from _texts(f"heading_{min(int(token.tag[1]), 3)}", self._spans(node))
            case "fence" | "code_block":
                yield from _code(token.content.removesuffix("\n"), token.info)
            case "math_block" if 0 < length_of(token.content) <= EQUATION:
                yield NotionBlock("equation", {"expression": token.content})
            case "math_block":
                yield from _code(token.content, "latex")
            case "hr":
                yield NotionBlock("divider", {})
            case "bullet_list" | "ordered_list":
                yield from (self._item(item, node.type) for item in node.children)
            case "blockquote" if "data-callout" in token.attrs:
                emoji = _ICONS.get(str(token.attrs["data-callout"]), "💡")
                yield self._container("callout", node, icon={"emoji": emoji})
            case "blockquote":
                yield self._container("quote", node)
            case "table":
                yield self._table([row for part in node.children for row in part.children])
            case "footnote_block":
                yield NotionBlock("divider", {})
                yield from (self._container("numbered_list_item", note) for note in node.children)

    def _spans(self, node: _Node) -> list[TextRun]:
        return spans_of(node.inline, self._addresses)

    def _item(self, item: _Node, kind: str) -> NotionBlock:
        if classes := str(item.token.attrs.get("class", "")):
            return self._container("to_do", item, checked="done" in classes)
        return self._container("bulleted_list_item" if kind == "bullet_list" else "numbered_list_item", item)

    def _container(self, type: str, node: _Node, **content: object) -> NotionBlock:
        """Its first paragraph is its own text, and the rest are its children."""
        has_text = bool(node.children) and node.children[0].type in ("paragraph", "callout_title")
        first, *more = _texts("paragraph", self._spans(node.children[0]) if has_text else [])
        return NotionBlock(type, first.content | content, more + self.all(node.children[has_text:]))

    def _table(self, rows: list[_Node]) -> NotionBlock:
        width = len(rows[0].children)
        blocks = [
            NotionBlock("table_row", {"cells": [self._cell(cell) for cell in row.children]}) for row in rows
        ]
        if width > ITEMS or any(size(row.content) > _ROW_BYTES for row in blocks):
            raise VaultError(f"a table has over {ITEMS} columns, or a row too large for Notion. Split it.")
        return NotionBlock("table", {"table_width": width, "has_column_header": True}, blocks)

    def _cell(self, cell: _Node) -> list[Json]:
        """A cell cannot run on in a second block, so one with too many styles loses them."""
        spans = self._spans(cell)
        items = rich_text(spans)
        return items if len(items) <= ITEMS else rich_text([TextRun("".join(span.text for span in spans))])


def _texts(type: str, spans: list[TextRun], **content: object) -> list[NotionBlock]:
    return [NotionBlock(type, {"rich_text": part, **content}) for part in portions(rich_text(spans))]


def _paragraphs(spans: list[TextRun]) -> list[NotionBlock]:
    return _texts("paragraph", spans) if any(span.text.strip() for span in spans) else []


def _code(text: str, info: str) -> list[NotionBlock]:
    return _texts("code", [TextRun(text)], language=_language_of(info))


# Notion refuses any code language outside this list.
_LANGUAGES = (
    "abap,abc,agda,arduino,assembly,bash,basic,bnf,c,c#,c++,clojure,coffeescript,coq,css,dart,dhall,diff,docker,"
    "ebnf,elixir,elm,erlang,f#,flow,fortran,gherkin,glsl,go,graphql,groovy,haskell,hcl,html,idris,java,"
    "javascript,json,julia,kotlin,latex,less,lisp,livescript,lua,makefile,markdown,markup,matlab,mathematica,"
    "mermaid,nix,objective-c,ocaml,pascal,perl,php,powershell,prolog,protobuf,purescript,python,r,racket,reason,"
    "ruby,rust,sass,scala,scheme,scss,shell,smalltalk,solidity,sql,swift,toml,typescript,vb.net,verilog,vhdl,"
    "webassembly,xml,yaml"
)
_LANGUAGE_NAMES = {name: name for name in _LANGUAGES.split(",")} | {
    "py": "python", "js": "javascript", "jsx": "javascript", "ts": "typescript", "tsx": "typescript",
    "sh": "shell", "zsh": "shell", "console": "shell", "yml": "yaml", "md": "markdown", "rs": "rust",
    "rb": "ruby", "cpp": "c++", "cs": "c#", "csharp": "c#", "golang": "go", "dockerfile": "docker",
    "make": "makefile", "ps1": "powershell", "tex": "latex", "kt": "kotlin", "jsonc": "json",
    "terraform": "hcl", "proto": "protobuf",
}  # fmt: skip


def _language_of(info: str) -> str:
    return _LANGUAGE_NAMES.get(next(iter(info.lower().split()), ""), "plain text")

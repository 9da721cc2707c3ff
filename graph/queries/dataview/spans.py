"""The names of folders, tags, notes and properties that a query uses, with their places."""

import re
from collections.abc import Iterator

from graph.queries.dataview.pages import ITEM_KEYS
from graph.queries.dataview.syntax import ParsedQuery, SyntaxNode
from graph.queries.engines import NameSpan

_BUILT_IN = frozenset(("file", "this", "row"))


def query_names(query: ParsedQuery, text: str) -> list[NameSpan]:
    found = list(_in_source(query.source, text, False)) if query.source else []
    if query.source and "csv(" in text[query.source.start : query.source.end]:
        return found  # its names are those of columns
    defined = _BUILT_IN | (ITEM_KEYS if query.type == "task" else frozenset())
    for clause in query.clauses:
        for column in clause.columns:
            found += expression_names(column.node, text, defined)
            title = column.title(text)
            if clause.keyword in ("FLATTEN", "GROUP") and title != column.node.value:
                defined |= {title}
        if clause.keyword == "GROUP":
            defined |= {"key", "rows"}
    for column in query.columns:
        found += expression_names(column.node, text, defined)
    return sorted(found, key=lambda span: span.start)


def _in_source(node: SyntaxNode, text: str, excluded: bool) -> Iterator[NameSpan]:
    if node.kind == "tag" and node.value != "#":
        yield NameSpan("tag", node.value[1:], node.start + 1, node.end, excluded)
    elif node.kind == "folder" and (name := node.value.rstrip("/")):
        end = node.end - 1 - (len(node.value) - len(name))
        yield NameSpan("folder", name, node.start + 1, end, excluded)
    elif node.kind in ("incoming", "outgoing"):
        yield from _linked(node, text, excluded)
    for part in node.parts:
        yield from _in_source(part, text, excluded != (node.kind == "not"))


def _linked(node: SyntaxNode, text: str, excluded: bool) -> Iterator[NameSpan]:
    if match := re.compile(r"\[\[([^\]#|]+)").search(text, node.start, node.end):
        yield NameSpan("note", match[1], *match.span(1), excluded)


def expression_names(
    node: SyntaxNode, text: str, defined: frozenset[str] = _BUILT_IN, excluded: bool = False
) -> Iterator[NameSpan]:
    parts = node.parts
    if node.kind == "link":
        yield from _linked(node, text, excluded)
    elif node.kind == "name" and node.value not in defined:
        yield NameSpan("property", node.value, node.start, node.end, excluded)
    elif node.kind == "function":
        defined |= set(node.value)
    elif node.kind == "call" and parts[0].kind == "name":
        function, *parts = parts
        if [part.kind for part in parts[:2]] == ["index", "string"] and function.value == "econtains":
            tags, tag = parts[:2]
            if text[tags.start : tags.end] in ("file.tags", "file.etags") and tag.value[:1] == "#":
                yield NameSpan("tag", tag.value[1:], tag.start + 2, tag.end - 1, excluded)
        elif function.value == "link" and parts and parts[0].kind == "string" and parts[0].value:
            yield NameSpan("note", parts[0].value, parts[0].start + 1, parts[0].end - 1, excluded)
    elif node.kind == "index" and parts[1].kind in ("key", "string"):
        whole, key = parts
        owner = text[whole.start : whole.end]
        of_a_page = whole.kind == "link" or owner == "this" or owner.endswith("file.frontmatter")
        of_a_row = owner == "row" or (owner == "rows" and owner in defined)
        if (of_a_page and key.value != "file") or (of_a_row and key.value not in defined):
            quote = key.kind == "string"
            yield NameSpan("property", key.value, key.start + quote, key.end - quote, excluded)
    for part in parts:
        yield from expression_names(part, text, defined, excluded != (node.kind == "not"))

"""The folders, tags, notes and properties that a base names, and where."""

from collections.abc import Iterator

from graph.queries.bases.document import Base, Junction, Written, split_id
from graph.queries.bases.evaluator import LOOPS, is_name, member_name
from graph.queries.bases.trees import Expression
from graph.queries.engines import NameKind, NameSpan

_ARGUMENTS: dict[str, NameKind] = {
    "inFolder": "folder", "hasTag": "tag", "hasProperty": "property",
    "hasLink": "note", "linksTo": "note", "link": "note", "file": "note",
}  # fmt: skip
# What a string names when it is compared with one of these fields of a file.
_FIELDS: dict[str, NameKind] = {"folder": "folder", "path": "note"}
_RESERVED = frozenset(("file", "note", "formula", "this"))


def base_names(base: Base) -> list[NameSpan]:
    found = list(_in_filter(base.filters, False))
    ids = list(base.titles)
    for view in base.views:
        found += _in_filter(view.filters, False)
        orderings = [*view.sort, *filter(None, [view.group])]
        ids += [*view.columns, *view.summaries, *view.other_ids, *(one.property for one in orderings)]
    for formula in base.formulas.values():
        found += expression_names(formula)
    for summary in base.summaries.values():
        found += _in_node(summary.tree, summary, False, _RESERVED | {"values"})
    for written in ids:
        kind, name = split_id(written)
        if kind == "note" and name:
            found.append(NameSpan("property", name, *written.span(len(written) - len(name), len(written))))
    return sorted(set(found), key=lambda span: span.start)


def expression_names(expression: Written) -> list[NameSpan]:
    return sorted(_in_filter(expression, False), key=lambda span: span.start)


def _in_filter(part: Junction | Written, excluded: bool) -> Iterator[NameSpan]:
    if isinstance(part, Written):
        yield from _in_node(part.tree, part, excluded, _RESERVED)
    else:
        for inner in part.parts:
            yield from _in_filter(inner, excluded != (part.word == "not"))


def _in_node(node: Expression, text: Written, excluded: bool, bound: frozenset[str]) -> Iterator[NameSpan]:
    parts = node.parts
    if node.kind in ("unary", "binary", "call") and node.value in ("!", "!=", "not"):
        excluded = not excluded
    if node.kind == "name" and node.value not in bound:
        yield NameSpan("property", node.value, *text.span(node.start, node.end), excluded)
    elif member_name(node) is not None and _holds_properties(parts[0], member_name(node)):
        if node.kind == "member":
            yield NameSpan("property", node.value, *text.span(node.start, node.end), excluded)
        else:
            yield from _in_string("property", parts[1], text, excluded)
    elif node.kind in ("call", "method") and node.value in _ARGUMENTS:
        arguments = parts[node.kind == "method" :]
        for argument in arguments if node.value == "hasTag" else arguments[:1]:
            yield from _in_string(_ARGUMENTS[node.value], argument, text, excluded)
    elif node.kind == "method" and node.value.startswith("contains") and _field(parts[0]) == "tags":
        for argument in parts[1:]:
            yield from _in_string("tag", argument, text, excluded)
    elif node.kind == "binary" and node.value in ("==", "!="):
        for field, other in (parts, parts[::-1]):
            if (name := _field(field)) in _FIELDS:
                yield from _in_string(_FIELDS[name], other, text, excluded)
    for place, part in enumerate(parts):
        loops = node.kind == "method" and node.value in LOOPS and place == 1
        names = {"value", "index", "acc"} if node.value == "reduce" else {"value", "index"}
        yield from _in_node(part, text, excluded, bound | names if loops else bound)


def _holds_properties(owner: Expression, name: str | None) -> bool:
    if is_name(owner, "this"):
        return name not in ("file", "note")
    is_hosts = member_name(owner) == "note" and is_name(owner.parts[0], "this")
    return is_hosts or is_name(owner, "note") or member_name(owner) == "properties"


def _field(node: Expression) -> str:
    """The field of a file that `node` reads, or "tags" for that property."""
    if node.kind == "call" and node.value == "list" and node.parts:
        return _field(node.parts[0])
    name = node.value if node.kind == "name" else member_name(node) or ""
    owner = node.parts[0] if node.parts else node
    return name if name == "tags" or is_name(owner, "file") or member_name(owner) == "file" else ""


def _in_string(kind: NameKind, node: Expression, text: Written, excluded: bool) -> Iterator[NameSpan]:
    if node.kind != "literal" or not isinstance(node.value, str) or "://" in node.value:
        return

    def trimmed(written: str) -> tuple[int, str]:
        name = written.lstrip({"tag": "#", "folder": "/", "note": "![ "}.get(kind, ""))
        skipped = len(written) - len(name)
        if kind == "note":
            name = name.removesuffix("]]").partition("|")[0].partition("#")[0].rstrip()
        return skipped, name.rstrip("/") if kind == "folder" else name

    skipped, spelled = trimmed(text[node.start + 1 : node.end - 1])
    if spelled:
        start = node.start + 1 + skipped
        yield NameSpan(kind, trimmed(node.value)[1], *text.span(start, start + len(spelled)), excluded)

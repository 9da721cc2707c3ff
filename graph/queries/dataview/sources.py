"""The files that FROM chooses, and the rows that they give."""

import io
import re

from graph.queries.dataview.durations import NUMBER
from graph.queries.dataview.operators import Environment
from graph.queries.dataview.syntax import SyntaxNode
from graph.queries.dataview.values import Value, plain_key, property_value, read_link
from graph.queries.errors import Failure, QueryFailure
from graph.queries.limits import check_rows
from indexer.errors import UnreadableError
from indexer.paths import folder_of, is_markdown, normalise


def chosen_paths(node: SyntaxNode | None, context: Environment) -> list[str]:
    source = context.source
    if node is None:
        return source.note_paths()
    match node.kind:
        case "group":
            return chosen_paths(node.parts[0], context)
        case "not":
            left_out = set(chosen_paths(node.parts[0], context))
            return [path for path in source.note_paths() if path not in left_out]
        case "chain":
            paths = set(chosen_paths(node.parts[0], context))
            for sign, part in zip(node.value, node.parts[1:], strict=True):
                context.budget.step()
                (paths.intersection_update if sign == "&" else paths.update)(chosen_paths(part, context))
            return sorted(paths)
        case "tag":
            return source.tagged(node.value) if node.value[-1] not in "#/" else []
        case "folder":
            name = normalise(node.value) if node.value.strip("/") else ""
            folder = f"{name.rstrip('/')}/" if name else ""
            inside = [path for path in source.note_paths() if path.startswith(folder)]
            return inside or [path for path in (name, f"{name}.md") if source.has(path)][:1]
        case "csv":
            beside = f"{folder_of(source.host)}/{node.value}".lstrip("/")
            if not (found := [path for path in map(normalise, (beside, node.value)) if source.has(path)]):
                kind: Failure = "unsupported" if "://" in node.value else "failed"
                raise QueryFailure(f'the vault has no file "{node.value}"', node.start, kind)
            return found[:1]
    link = read_link(node.value, context.resolve)
    if link.file is None:
        return source.naming(link.path)
    page = context.pages.linked(link.file)
    if node.kind == "incoming":
        return source.backlinks(link.file) if page is None else page.sources()
    edges = [] if page is None else page.edges
    return list(dict.fromkeys(edge.target for edge in edges if edge.target and source.has(edge.target)))


def source_rows(path: str, context: Environment) -> list[tuple[Value, Value]]:
    """The id and the data of each row that the file gives."""
    if is_markdown(path):
        page = context.pages.page(path)
        return [(page.link, page)]
    if not path.lower().endswith(".csv"):
        return []
    import csv

    rows: list[tuple[Value, Value]] = []
    try:
        lines = (line for line in io.StringIO(context.source.read(path) or "") if not line.startswith("#"))
        for number, row in enumerate(csv.DictReader(lines)):
            check_rows(number)
            data = {key: property_value(_typed(text), context.resolve) for key, text in row.items() if key}
            rows.append((f"{path}#{number}", {plain_key(key): value for key, value in data.items()} | data))
    except (csv.Error, OSError, UnreadableError) as error:
        raise QueryFailure(f"{path} cannot be read as CSV: {error}", 0, "failed") from None
    return rows


def _typed(text: str | None) -> Value:
    if text and re.fullmatch(NUMBER, text.strip()):
        return float(text)
    return {"true": True, "TRUE": True, "false": False, "FALSE": False}.get(text, text) if text else None

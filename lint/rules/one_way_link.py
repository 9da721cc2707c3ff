from collections.abc import Iterator

from indexer.edits import AddToList
from indexer.paths import is_markdown
from indexer.references import is_address, page_names
from lint.context import Context
from lint.findings import Fault, Fix, Place
from lint.rule import rule

_KEY = "related"


@rule("one-way-link", "links", "warning")
def one_way_link(context: Context) -> Iterator[Fault]:
    """A note lists another under `related`, and the other does not list it back.

    `related` says that two notes belong together, so a reader should find that from either side.
    """
    related = {
        path: _related(context, path) for path, info in context.infos.items() if _KEY in info.properties
    }
    for source, targets in related.items():
        if (
            not context.is_wanted(source)
            or context.roles.is_template(source)
            or context.roles.is_archive(source)
        ):
            continue
        for target in targets:
            if source not in related.get(target, ()) and not context.roles.is_archive(target):
                back = f"[[{context.graph.resolver.link_text(source, target)}]]"
                yield Fault(
                    source,
                    *_place(context, source, target),
                    f"{target} does not list this note under '{_KEY}'",
                    related=(Place(target),),
                    fix=Fix(target, f"add {back} to '{_KEY}'", (AddToList(_KEY, back),)),
                    cause=target,
                )


def _related(context: Context, path: str) -> list[str]:
    names = page_names(context.infos[path].properties[_KEY])
    targets = (context.graph.resolve(name, path) for name in names if not is_address(name))
    return list(
        dict.fromkeys(t for t in targets if t and t != path and t in context.infos and is_markdown(t))
    )


def _place(context: Context, source: str, target: str) -> tuple[int, int]:
    for edge in context.graph.edges[source]:
        if edge.link.key == _KEY and edge.target == target:
            return edge.link.line, edge.link.column
    note = context.catalog.note(source)
    return note.property_lines.get(_KEY, 1) if note else 1, 1

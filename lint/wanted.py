"""The pages that are linked to and not yet written."""

import re
from collections.abc import Iterator

from graph import Edge
from indexer.files import ATTACHMENT_ENDING
from indexer.language import parse_date
from indexer.paths import link_key, name_of
from lint.context import Context, has_placeholder

_NO_PAGE = r"(?i)\.(?:base|canvas|excalidraw|css|csv|json|txt|html?|com|org)\Z|^www\.|^\d{4}-W?\d\d\Z|/\Z"


def wanted_pages(context: Context) -> dict[str, list[Edge]]:
    """Each name that two or more notes want, most wanted first, with the first link from each of them."""
    by_key: dict[str, dict[str, Edge]] = {}
    for edge in _unresolved(context):
        link = edge.link
        if not (link.commented or link.generated or has_placeholder(link.path)):
            by_key.setdefault(link_key(link.path), {}).setdefault(edge.source, edge)
    wanted = {}
    for key, sources in by_key.items():
        if len(sources) < 2 or not key or re.search(ATTACHMENT_ENDING, key) or re.search(_NO_PAGE, key):
            continue
        edges = [edge for source, edge in sources.items() if _has_a_say(context, source)]
        if len(edges) > 1 and not parse_date(key) and not context.catalog.named(key):
            wanted[name_of(edges[0].link.path)] = edges
    return dict(sorted(wanted.items(), key=lambda item: (-len(item[1]), item[0])))


def _unresolved(context: Context) -> Iterator[Edge]:
    """The links that reach no file; for a single note, only those to the names that it wants too."""
    graph = context.graph
    if not context.is_single:
        yield from (edge for edges in graph.edges.values() for edge in edges if edge.target is None)
        return
    own = (edge for path in context.notes for edge in context.edges(path))
    keys = {link_key(edge.link.path) for edge in own if edge.target is None}
    for key in sorted(keys):
        for source, link in context.catalog.links_named(key):
            if source not in graph.generated and graph.resolve(link.path, source) is None:
                yield Edge(source, None, link)


def _has_a_say(context: Context, path: str) -> bool:
    roles = context.roles
    return path in context.infos and (
        context.is_tended(path)
        or not (roles.is_template(path) or roles.is_archive(path) or roles.is_listing(path))
    )

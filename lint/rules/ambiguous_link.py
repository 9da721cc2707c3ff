from collections.abc import Iterator

from indexer.paths import folder_of
from indexer.wording import abridged
from lint.context import Context
from lint.findings import Fault, Place
from lint.rule import rule


@rule("ambiguous-link", "links", "warning")
def ambiguous_link(context: Context) -> Iterator[Fault]:
    """A link's name fits several files.

    Obsidian prefers a file at the root, then one in or below the linking note's folder, then the shortest
    path, and between equals it may choose differently on each device. Add the folder to the link. A link to
    the file beside the note is clear enough, and is not reported.
    """
    shared = context.catalog.namesakes()
    edges = [edge for edge in context.written_links if edge.target in shared]
    resolver = context.graph.resolver
    for source, target, link in edges:
        if target is None or not link.path or link.syntax == "card" or folder_of(target) == folder_of(source):
            continue
        # A bare name that is also a path at the root reaches that file, but hides the others of that name.
        fitting = resolver.matches(link.path, source) if "/" in link.path else resolver.namesakes(target)
        if others := [path for path in fitting if path != target]:
            listed = abridged(others, 2)
            yield Fault(
                source,
                link.line,
                link.column,
                f"'{link.path}' opens {target}, but also fits {listed}; add the folder to the link",
                related=tuple(Place(path) for path in (target, *others[:20])),
                cause=f"{link.path.lower()}\n{target}",
            )

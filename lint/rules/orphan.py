from collections.abc import Iterator

from indexer.paths import folder_of
from indexer.references import REFERENCE_KEYS
from lint.context import Context
from lint.findings import Fault
from lint.rule import rule


@rule("orphan", "links", "warning")
def orphan(context: Context) -> Iterator[Fault]:
    """No other note links to this one.

    It can be found only by searching. Links from indexes, logs and generated blocks do not count, since they
    reach everything. Daily notes, templates, archives, memories, pages that summarise or were compiled from
    sources, and the layout's own files are never orphans.
    """
    # Some wikis connect their pages only by `related: [other-page.md]`.
    named = {
        target
        for path, info in context.infos.items()
        for key in info.properties.keys() & REFERENCE_KEYS
        for name, target in context.named(path, key).items()
        if target != path and name.lower().endswith(".md")
    }
    for path, info in context.notes.items():
        if (
            not context.graph.inbound[path]
            and path not in named
            and context.needs_links(path)
            and info.properties.get("type") != "source-summary"
            and not info.properties.keys() >= {"reviewer", "sources"}
        ):
            yield Fault(path, 1, 1, "no other note links to this one", cause=f"{folder_of(path)}/")

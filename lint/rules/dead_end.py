from collections.abc import Iterator

from indexer.paths import folder_of, is_markdown, is_note
from indexer.references import REFERENCE_KEYS
from lint.context import Context
from lint.findings import Fault
from lint.rule import rule


@rule("dead-end", "links", "info")
def dead_end(context: Context) -> Iterator[Fault]:
    """A note links to no other note.

    A reader who arrives has nowhere to go on to. A link to a note that is not written yet counts, and so does
    a page named under `related` or `sources`. Daily notes, templates, archives, memories and the layout's own
    files are left alone.
    """
    unread = {path for path, problem in context.catalog.problems() if problem.kind == "unreadable-file"}
    for path in context.notes:
        if any(
            target is None or (target != path and is_note(target))
            for _, target, _ in context.graph.edges[path]
        ):
            continue
        if is_markdown(path) and context.needs_links(path) and path not in unread:
            named = (target for key in REFERENCE_KEYS for target in context.named(path, key).values())
            if not any(named):
                yield Fault(path, 1, 1, "it links to no other note", cause=f"{folder_of(path)}/")

from collections.abc import Iterator

from indexer.paths import folder_of
from lint.context import Context
from lint.findings import Fault
from lint.rule import rule


@rule("orphan", "links", "warning")
def orphan(context: Context) -> Iterator[Fault]:
    """No other note links to this one.

    It can be found only by searching. Links from indexes, logs and generated blocks do not count, since
    they reach everything. Daily notes, templates, archives and the layout's own files are never orphans.
    """
    roles = context.roles
    exemptions = (roles.is_daily, roles.is_template, roles.is_archive, roles.is_entry_point)
    for path in context.notes:
        if not context.graph.inbound[path] and not any(exempt(path) for exempt in exemptions):
            yield Fault(path, 1, 1, "no other note links to this one", cause=f"{folder_of(path)}/")

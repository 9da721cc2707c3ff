from collections.abc import Iterator

from lint.findings import Fault
from lint.rule import rule
from vault_kit.checks import VaultContext, word


@rule("no-sources", "wiki", "warning", layout=True)
def no_sources(context: VaultContext) -> Iterator[Fault]:
    """A wiki page names no source.

    Nothing on it can be checked. List what it rests on under `sources`. Stubs and superseded pages are left
    alone, and so are the pages of a layout that has no such property.
    """
    schemas = [schema for schema in context.config.schemas.values() if "sources" in schema.required]
    for path, info in context.current_pages.items():
        expected = "sources" in info.properties or any(s.covers(path, info.properties) for s in schemas)
        is_stub = word(info, "status") == "stub" or "stub" in info.tags
        if expected and not is_stub and not context.named(path, "sources"):
            yield Fault(path, context.line_of(path, "sources"), 1, "it names no source", cause="sources")

"""The rules about the wiki's index."""

from collections.abc import Iterator

from indexer.edit import EditError, SetBlock, read_block
from lint.findings import Fault, Fix
from lint.rule import rule
from vault_kit.checks import VaultContext


@rule("index-mismatch", "wiki", "warning", layout=True)
def index_mismatch(context: VaultContext) -> Iterator[Fault]:
    """The wiki's index is out of date, over its cap, or names a page that does not exist.

    Agents read the index first, and trust it. `--fix` or `vk wiki index` rebuilds the generated list. A list
    that is kept by hand is checked only for its length and its links.
    """
    from vault_kit.wiki.index import INDEX_BLOCK, build_index

    path = context.config.paths.wiki_index
    if not path or not context.is_wanted(path):
        return
    text = context.text(path)
    try:
        block = read_block(text or "", INDEX_BLOCK)
    except EditError as error:
        yield Fault(path, 1, 1, str(error))
        return
    fix = None
    if block is not None or (text is None and context.pages and context.config.zone(path) == "machine"):
        wanted = build_index(context.vault).markdown(context.vault)
        if (block or "").strip() != wanted.strip():
            fix = Fix(path, "rebuild the index", (SetBlock(INDEX_BLOCK, wanted),))
            yield Fault(path, 1, 1, "it is out of date" if text else "it does not exist", fix=fix)
    for _, target, link in context.graph.edges.get(path, ()):
        if target is None and not link.commented:
            message = f"it names '{link.path}', which does not exist"
            yield Fault(path, link.line, link.column, message, fix=fix if link.generated else None)
    yield from _over_cap(context, path, text or "", by_hand=block is None)


def _over_cap(context: VaultContext, path: str, text: str, by_hand: bool) -> Iterator[Fault]:
    caps, lines = context.config.caps, text.rstrip("\n").count("\n") + 1
    if caps.index_lines and lines > caps.index_lines:
        yield Fault(
            path,
            caps.index_lines + 1,
            1,
            f"it has {lines} lines, over the cap of {caps.index_lines}",
            cause="lines",
        )
    listed = sum(map(context.config.is_wiki_page, _listed(context, path)))
    if by_hand and caps.index_pages and listed > caps.index_pages:
        yield Fault(path, 1, 1, f"it lists {listed} pages, over the cap of {caps.index_pages}", cause="pages")


@rule("not-in-index", "wiki", "info", layout=True)
def not_in_index(context: VaultContext) -> Iterator[Fault]:
    """A wiki page is not in the index.

    That is expected once there are more pages than `caps.index_pages`: the index keeps the most linked ones,
    and search finds the rest.
    """
    index = context.config.paths.wiki_index
    if index in context.infos:
        listed = _listed(context, index)
        for path in context.current_pages:
            if path not in listed:
                yield Fault(path, 1, 1, f"{index} does not list it", cause=index)


def _listed(context: VaultContext, index: str) -> set[str]:
    return {edge.target for edge in context.graph.edges.get(index, ()) if edge.target}

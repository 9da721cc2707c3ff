"""`vk wiki index`."""

import click

from indexer.messages import counted
from vault_kit.cli._commands import vk_command
from vault_kit.cli._options import limit_option
from vault_kit.cli._session import Session


@vk_command(
    "index", reports=True, writes=True, example="vk wiki index\nvk wiki index --folder Guides --limit 10"
)
@click.option("--folder", metavar="FOLDER", help="Index this folder instead, with index.md in it.")
@limit_option(None, "List at most N pages.  [default: caps.index_pages, 30]")
@click.option("--rank", is_flag=True, help="Put the lines of a hand-kept index in order, most linked first.")
def command(session: Session, folder: str | None, limit: int | None, rank: bool) -> None:
    """Write index.md, a list of the most linked pages.

    It covers the wiki's folder or, where there is none, the whole vault. Pages are grouped by type, or else
    by folder or by how they are linked. Only a marked block of the file is written, so your own text around
    it stays. If you keep a wiki's index by hand, it only gains the pages that it lacks.
    """
    from vault_kit.service import write_wiki_index

    vault = session.refreshed()
    path, index, added, applied = write_wiki_index(vault, folder, limit, rank=rank, write=session.write)
    if index is None:
        lines = f"{counted(added, 'line')} {'to add' if session.dry_run else 'added'}"
        said = f"{path} is kept by hand: {'ranked' if rank else lines}."
        session.report({"path": path, "added": added, **applied.summary()}, lambda: [said])
        return
    state = "is up to date with" if not applied.changed else "would list" if session.dry_run else "lists"
    said = f"{index.path} {state} {len(index.pages):,} of {counted(index.total, 'page')}."
    if not index.total:
        said = f"{index.path} has no pages to list yet."
        said += " `vk wiki ingest SOURCE` makes some." if vault.config.paths.wiki and not folder else ""
    session.report({**index._asdict(), **applied.summary()}, lambda: [said], lambda: [index.markdown(vault)])

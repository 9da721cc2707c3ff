"""An index that someone wrote line by line. It is added to and, on request, ranked; never reworded."""

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from graph import rank
from indexer.markdown import parse_note
from indexer.paths import folder_of
from vault_kit.changes import Changeset, inline, previewed
from vault_kit.settings import require_publisher

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot

_OTHERS = "## Other pages"


class IndexLine(NamedTuple):
    """An item or a row that links to a page, with whatever is indented below it."""

    link: str
    line: int
    end: int
    section: int  # the line of its heading
    is_row: bool


def entries_of(path: str, text: str) -> list[IndexLine]:
    note = parse_note(path, text)
    lines = note.lines()
    links = {link.line: link.path for link in reversed(note.links) if link.kind == "link" and link.path}
    entries, section = [], 0
    for block in note.blocks:
        section = block.line if block.kind == "heading" else section
        if block.kind in ("item", "row") and block.line in links and not lines[block.line - 1][0].isspace():
            end = block.end
            while end < len(lines) and lines[end][:1].isspace() and lines[end].strip():
                end += 1
            entries.append(IndexLine(links[block.line], block.line, end, section, block.kind == "row"))
    return entries


def add_missing(vault: "Snapshot", changeset: Changeset, path: str, pages: Iterable[str]) -> int:
    """List those of the pages that the index does not link to, each beside its like. Returns how many."""
    text = changeset.read(path) or ""
    note = parse_note(path, text)
    with previewed(vault, changeset) as after:
        graph = after.graph
        listed = {graph.resolve(link.path, path) for link in note.links if link.path}
        missing = [page for page in sorted(pages) if page not in listed]
        withheld = after.privacy.withheld(missing, path)
        entries = {graph.resolve(e.link, path) or "": e for e in entries_of(path, text) if not e.is_row}
        ends = {entry.section: entry.end for entry in sorted(entries.values(), key=lambda entry: entry.end)}
        added: dict[int, list[str]] = {}
        for page, info in after.catalog.infos(page for page in missing if page not in withheld).items():
            # The section with most pages of its folder or, in a flat wiki, most that it links to.
            linked = {edge.target for edge in graph.outgoing(page)}
            alike = [p for p in entries if folder_of(p) == folder_of(page) and (folder_of(p) or p in linked)]
            sections = Counter(entries[other].section for other in alike if other).most_common(1)
            summary = info.summary.removeprefix("Summary: ")
            line = f"- {after.wikilink(page)} — {inline(summary)}".removesuffix(" — ")
            added.setdefault(ends[sections[0][0]] if sections else 0, []).append(line)
    count = sum(map(len, added.values()))
    lines = text.removesuffix("\n").split("\n")
    if others := added.pop(0, []):
        is_last = [line for line in lines if line.startswith("#")][-1:] == [_OTHERS]
        lines += others if is_last else ["", _OTHERS, "", *others]
    for at in sorted(added, reverse=True):
        lines[at:at] = added[at]
    if count:
        changeset.rewrite(path, "\n".join(lines) + "\n")
    return count


def rank_lines(vault: "Snapshot", changeset: Changeset, path: str) -> None:
    """Put each unbroken list of the index in order, the most linked page first."""
    text = changeset.read(path) or ""
    lines, entries = text.split("\n"), entries_of(path, text)
    targets = {entry: vault.graph.resolve(entry.link, path) or "" for entry in entries}
    inbound = {page.path: page.inbound for page in rank(vault.graph, sorted({*targets.values()} - {""}))}
    lists: list[list[IndexLine]] = []
    for entry in entries:
        if not lists or lists[-1][-1].end + 1 != entry.line:
            lists.append([])
        lists[-1].append(entry)
    for run in lists:
        ranked = sorted(run, key=lambda entry: -inbound.get(targets[entry], 0))
        lines[run[0].line - 1 : run[-1].end] = [t for e in ranked for t in lines[e.line - 1 : e.end]]
    changeset.rewrite(path, "\n".join(lines))


def mend_index(vault: "Snapshot", changeset: Changeset, *, rank: bool = False) -> int:
    """Add every page of the wiki that the index lacks, and say how many; or else rank its lines."""
    config, path = vault.config, vault.config.require("wiki_index")
    if config.zone(path) == "machine":
        require_publisher(changeset.command)
    if rank:
        rank_lines(vault, changeset, path)
        return 0
    pages = (page for page in vault.catalog.note_paths() if config.is_wiki_page(page))
    return add_missing(vault, changeset, path, (page for page in pages if not vault.is_hidden(page)))

"""index.md: a generated block of the most linked pages, or someone's own list, which is never reworded."""

from collections import Counter
from collections.abc import Iterable
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

from graph import rank
from indexer.edit import read_block
from indexer.errors import VaultError
from indexer.language import fold
from indexer.markdown import NoteInfo, line_parts, page_names, parse_note
from indexer.paths import folder_of, is_inside, is_markdown, name_of
from vault_kit.changes import Changeset, inline, previewed
from vault_kit.settings import require_publisher
from vault_kit.snapshot import INDEX_NAME, WIKI_FOLDER, left_out, vault_path_of
from vault_kit.wiki.maths import with_maths
from vault_kit.wiki.page import is_superseded, type_of

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot

INDEX_BLOCK = "index"
_HEADER = "# Index\n"
_UNTYPED = "note"
_OTHERS = "Other pages"
_TEMPLATED = 4  # a summary that more pages share comes from a template


class IndexEntry(NamedTuple):
    path: str
    type: str
    summary: str  # "" where it would say nothing
    inbound: int
    group: str  # its heading
    superseded: bool = False


class Index(NamedTuple):
    path: str  # of the index file
    pages: list[IndexEntry]  # best first
    total: int  # pages that could have been listed
    left_out: list[str]  # what a report says of those that are too private

    def markdown(self, vault: "Snapshot") -> str:
        """The block's text. Groups stand in the order of their best page."""
        groups: dict[str, list[str]] = {}
        for page in self.pages:
            summary = f" — {with_maths(page.summary)}" if page.summary else ""
            marks = [inline(page.type)] * (page.type != _UNTYPED) + ["superseded"] * page.superseded
            kind = f" ({', '.join(marks)})" if marks else ""
            groups.setdefault(page.group, []).append(f"- {vault.wikilink(page.path)}{summary}{kind}")
        sections = [f"## {inline(group)}\n\n" + "\n".join(lines) for group, lines in groups.items()]
        return "\n\n".join(sections) or "No pages yet."

    def write(self, vault: "Snapshot", changeset: Changeset) -> None:
        if vault.config.zone(self.path) == "machine":
            require_publisher(changeset.command)
        changeset.warnings += self.left_out
        changeset.write_block(self.path, INDEX_BLOCK, self.markdown(vault), header=_HEADER)


def build_index(vault: "Snapshot", folder: str | None = None, limit: int | None = None) -> Index:
    """The index of `folder`; by default of the wiki, or of the whole vault where there is none."""
    config, conventions = vault.config, vault.conventions
    infos = vault.catalog.infos()
    if folder is None and config.paths.wiki:
        path = config.paths.wiki_index or f"{config.paths.wiki}/{INDEX_NAME}".removeprefix("./")
        covered = [page for page in infos if config.is_wiki_page(page)]
    else:
        place = _folder(vault, folder, list(infos))
        path = f"{place}/{INDEX_NAME}".lstrip("/")
        covered = [page for page in infos if is_inside(page, place) and is_markdown(page)]
    unlisted = (vault.is_hidden, conventions.is_entry_point, conventions.is_template)
    pages = [
        page
        for page in covered
        if page.lower() != path.lower()
        and config.zone(page) != "evidence"
        and not infos[page].is_drawing
        and not any(test(page) for test in unlisted)
    ]
    withheld = vault.privacy.withheld(pages, path)
    pages = [page for page in pages if page not in withheld]
    best = rank(vault.graph, pages)[: (config.caps.index_pages if limit is None else limit) or None]
    untyped = [page for page in pages if not type_of(infos[page].properties)]
    groups = _groups(vault, [page.path for page in best if not type_of(infos[page.path].properties)], untyped)
    uses = Counter(infos[page].summary for page in pages)
    entries = []
    for page in best:
        info = infos[page.path]
        kind = type_of(info.properties) or _UNTYPED
        summary = _summary(vault, info) if uses[info.summary] <= _TEMPLATED else ""
        group = groups.get(page.path, kind.capitalize())
        entries.append(
            IndexEntry(page.path, kind, summary, page.inbound, group, is_superseded(info.properties))
        )
    return Index(path, entries, len(pages), left_out(withheld))


def _groups(vault: "Snapshot", listed: list[str], untyped: list[str]) -> dict[str, str]:
    """Each listed page's heading: the first folder in which they differ or, in one folder, its cluster."""
    folders = {page: page.split("/")[:-1] for page in listed}
    depth = len(list(takewhile(lambda level: len(set(level)) == 1, zip(*folders.values(), strict=False))))
    if any(len(names) > depth for names in folders.values()):
        return {page: (names[: depth + 1] or [_OTHERS])[-1] for page, names in folders.items()}
    clusters = _clusters(vault, listed, untyped)
    return {
        page: clusters.get(page, _OTHERS) if clusters else (names or ["Pages"])[-1]
        for page, names in folders.items()
    }


def _clusters(vault: "Snapshot", listed: list[str], untyped: list[str]) -> dict[str, str]:
    """For pages that share a cluster with some of the others, a heading that names its best page."""
    if len(listed) < 4:  # too few to part, so networkx need not load
        return {}
    from graph import UNLINKED, add_clusters, build_network

    network = build_network(vault.graph, vault.catalog.infos(untyped).values(), zone_of=vault.config.zone)
    add_clusters(network)
    members: dict[int, list[str]] = {}
    for page in listed:
        members.setdefault(network.nodes[page]["cluster"], []).append(page)
    return {
        page: f"Around {network.nodes[pages[0]]['title']}"
        for number, pages in members.items()
        if number != UNLINKED and 1 < len(pages) < len(listed)
        for page in pages
    }


def _folder(vault: "Snapshot", named: str | None, notes: list[str]) -> str:
    """The folder as the vault spells it. Only `wiki`, so spelled, is an agent's: a `Wiki` is the person's."""
    if named is None:
        return WIKI_FOLDER if any(path.startswith(f"{WIKI_FOLDER}/") for path in notes) else ""
    place = vault_path_of(str(vault.root), str(vault.root / named))
    if place is None:
        raise VaultError(f"{named} is outside the vault; give --folder a folder inside it")
    spelled = next((path[: len(place)] for path in notes if is_inside(path, place) and path != place), None)
    if spelled is None and not (vault.root / place).is_dir():
        raise VaultError(f"the vault has no folder '{named}'; check --folder")
    return place if spelled is None else spelled


def _summary(vault: "Snapshot", info: NoteInfo) -> str:
    """A page's summary or else its title; "" if neither says more than the file's name."""
    summary = info.description
    if (summary.endswith(")") or summary.startswith("“")) and vault.config.is_wiki_page(info.path):
        summary = _without_citation(vault, info.path, summary)
    name = _letters(name_of(info.path))
    return next((text for text in (summary, info.title) if _letters(text) not in ("", name)), "")


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))


def _without_citation(vault: "Snapshot", path: str, summary: str) -> str:
    """The first statement's words, without its quotation marks or the name of its source."""
    from vault_kit.wiki.statements import read_statements

    statements = (s for _, text in vault.catalog.texts([path]) for s in read_statements(text))
    first = next(statements, None)
    return first.words if first and summary.lstrip("“").startswith(first.words) else summary


def rebuild_index(vault: "Snapshot", changeset: Changeset) -> None:
    """Bring the wiki's index up to date with the vault and with what the changeset has done so far."""
    with previewed(vault, changeset) as after:
        index = build_index(after)
        changeset.write_block(index.path, INDEX_BLOCK, index.markdown(after), header=_HEADER)


def is_hand_kept(vault: "Snapshot", changeset: Changeset) -> bool:
    """Whether the wiki's index is someone's own list, and has no generated one to bring up to date."""

    path = vault.config.paths.wiki_index
    text = changeset.read(path) if path else None
    if not text or read_block(text, INDEX_BLOCK) is not None:
        return False
    return vault.config.zone(path) != "machine" or bool(entries_of(path, text))


_OTHERS_HEADING = "## Other pages"
_SEVERAL = 10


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
    """List those of the pages that the index does not link to, each beside its like. Returns how many.

    A person's folder of several pages, of which their index has none, is taken to be left out on purpose.
    """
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
        sizes, covered = Counter(map(folder_of, missing)), {folder_of(page) for page in listed if page}
        apart = {folder for folder, size in sizes.items() if covered and size >= _SEVERAL} - covered
        for page, info in after.catalog.infos(page for page in missing if page not in withheld).items():
            if folder_of(page) in apart and "reviewer" not in info.properties:
                continue
            # The section with most pages of its folder or, in a flat wiki, most that it links to.
            linked = {edge.target for edge in graph.outgoing(page)}
            alike = [p for p in entries if folder_of(p) == folder_of(page) and (folder_of(p) or p in linked)]
            sections = Counter(entries[other].section for other in alike if other).most_common(1)
            summary = info.summary.removeprefix("Summary: ")
            line = f"- {after.wikilink(page)} — {with_maths(summary)}".removesuffix(" — ")
            added.setdefault(ends[sections[0][0]] if sections else 0, []).append(line)
    count = sum(map(len, added.values()))
    lines = text.removesuffix("\n").split("\n")
    if others := added.pop(0, []):
        is_last = [line for line in lines if line.startswith("#")][-1:] == [_OTHERS_HEADING]
        lines += others if is_last else ["", _OTHERS_HEADING, "", *others]
    for at in sorted(added, reverse=True):
        lines[at:at] = added[at]
    if count:
        changeset.rewrite(path, "\n".join(lines) + "\n")
    return count


def mark_superseded_lines(vault: "Snapshot", changeset: Changeset, path: str) -> None:
    """Name its successor under the item of each superseded page, unless the item links to that already."""
    text = changeset.read(path) or ""
    lines, links = text.split("\n"), parse_note(path, text).links
    with previewed(vault, changeset) as after:
        resolve = after.graph.resolve
        entries = {e: resolve(e.link, path) or "" for e in entries_of(path, text) if not e.is_row}
        infos = after.catalog.infos(entries.values())
        for entry, page in reversed(entries.items()):
            names = page_names(infos[page].properties.get("superseded_by")) if page in infos else []
            later = {found for name in names if (found := resolve(name, page))}
            if later:
                later -= {resolve(link.path, path) for link in links if entry.line <= link.line <= entry.end}
            if shown := sorted(later - after.privacy.withheld(later, path).keys() if later else ()):
                indent = " " * len(line_parts(lines[entry.line - 1]).bullet.expandtabs(4))
                lines.insert(entry.end, f"{indent}- superseded by {', '.join(map(after.wikilink, shown))}")
    if "\n".join(lines) != text:
        changeset.rewrite(path, "\n".join(lines))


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
    added = add_missing(vault, changeset, path, (page for page in pages if not vault.is_hidden(page)))
    mark_superseded_lines(vault, changeset, path)
    return added

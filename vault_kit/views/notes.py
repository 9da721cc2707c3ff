"""What the API and the command line show of one note, its links, and a vault's tags."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from graph import LinkGraph
from indexer.errors import VaultError
from indexer.files import GuessWarning
from indexer.markdown import Heading, LinkKind, NoteInfo
from indexer.paths import name_of
from indexer.store import Catalog

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot

_CONTEXT = 200  # characters
_WORD = 20


class NoteView(NamedTuple):
    path: str
    title: str
    properties: dict[str, Any]
    tags: list[str]
    aliases: list[str]
    headings: list[Heading]
    text: str  # the body, or the section or block that was asked for
    line: int  # where `text` starts
    definitions: Sequence[str] = ()  # the footnotes and link definitions that it uses from elsewhere


class OutgoingLink(NamedTuple):
    raw: str
    target: str | None
    subpath: str | None
    line: int
    kind: LinkKind
    column: int


class Backlink(NamedTuple):
    path: str
    line: int
    context: str


class NoteLinks(NamedTuple):
    path: str
    outgoing: list[OutgoingLink]
    backlinks: list[Backlink]
    mentions: list[Backlink]  # unlinked; filled only on request

    def outgoing_markdown(self, wikilink: Callable[[str], str]) -> Iterator[str]:
        from vault_kit.changes import inline

        yield f"## Links from {wikilink(self.path)}\n"
        for link in self.outgoing:
            shown = wikilink(link.target) if link.target else f"{inline(link.raw)} (unresolved)"
            yield f"- {shown}, line {link.line}"
        if not self.outgoing:
            yield "None."


class TagCount(NamedTuple):
    tag: str
    notes: int


def note_view(catalog: Catalog, path: str, subpath: str) -> NoteView:
    from graph import locate
    from indexer.files import is_conflict_copy
    from indexer.markdown import definitions_for

    note = catalog.note(path)
    if note is None:
        kind = "a sync's conflict copy" if is_conflict_copy(path) else "an attachment"
        raise VaultError(f"{path} is {kind}, not a note")
    for problem in note.problems:
        if problem.kind == "unreadable-file":
            raise VaultError(f"{path}: {problem.message}")
        if problem.kind == "not-utf8":
            warning = f"{path} {problem.message.removeprefix('it ')}. Save it as UTF-8."
            warnings.warn(warning, GuessWarning, stacklevel=1)
    span = locate(note, subpath)
    if span is None:
        headings = ", ".join(heading.text for heading in note.headings[:20])
        known = f". Its headings: {headings}" if headings else ""
        raise VaultError(f"{path} has no {'block' if subpath[0] == '^' else 'heading'} '{subpath}'{known}")
    first, last = span
    text = "\n".join(note.lines()[first - 1 : last]) if subpath else note.body()
    view = NoteView(path, note.title, note.properties, note.tags, note.aliases, note.headings, text, first)
    return view._replace(definitions=definitions_for(note, first, last) if subpath else [])


def note_links(graph: LinkGraph, path: str) -> NoteLinks:
    outgoing = [
        OutgoingLink(link.raw, target, link.subpath or None, link.line, link.kind, link.column)
        for _, target, link in graph.outgoing(path)
    ]
    places: dict[str, list[tuple[int, int]]] = {}
    for source, _, link in graph.backlinks(path):
        places.setdefault(source, []).append((link.line, link.column))
    backlinks = []
    for source, text in graph.catalog.texts(places):
        lines = text.split("\n", places[source][-1][0])
        backlinks += [Backlink(source, n, _context(lines, n, column)) for n, column in places[source]]
    return NoteLinks(path, outgoing, sorted(backlinks, key=lambda link: link[:2]), [])


def unlinked_mentions(catalog: Catalog, path: str, skip: Callable[[str], bool]) -> list[Backlink]:
    from indexer.markdown import mentions, name_pattern

    info = catalog.info(path)
    names = [name_of(path), *(info.aliases if info else ())]
    folded = [name.lower() for name in names]
    candidates = [
        source
        for source, text in catalog.texts()
        if source != path and any(map(text.lower().__contains__, folded)) and not skip(source)
    ]
    pattern = name_pattern(names)
    found: dict[tuple[str, int], Backlink] = {}
    for note in catalog.notes(candidates):
        lines = note.lines()
        for line, column, _ in mentions(note, pattern):
            found.setdefault((note.path, line), Backlink(note.path, line, _context(lines, line, column)))
    return sorted(found.values())


def _context(lines: list[str], line: int, column: int) -> str:
    """The line, or the part of a long one around the column."""
    text = lines[line - 1] if line <= len(lines) else ""
    if len(text) <= _CONTEXT:
        return text.strip()
    start = max(min(column - _CONTEXT // 3, len(text) - _CONTEXT), 0)
    end = start + _CONTEXT
    if start:  # cut between words, where there is a space nearby
        start = text.find(" ", start - 1, start + _WORD) + 1 or start
    if end < len(text):
        end = max(text.rfind(" ", end - _WORD, end + 1), 0) or end
    return f"{'…' * (start > 0)}{text[start:end].strip()}{'…' * (end < len(text))}"


def tag_counts(notes: Iterable[NoteInfo]) -> list[TagCount]:
    """Most used first. Case is ignored, and each tag is shown as it is most often spelled."""
    spellings = Counter(tag for note in notes for tag in note.tags)
    counts: Counter[str] = Counter()
    shown: dict[str, str] = {}
    for tag, count in spellings.most_common():
        counts[shown.setdefault(tag.lower(), tag)] += count
    return [
        TagCount(*entry) for entry in sorted(counts.items(), key=lambda entry: (-entry[1], entry[0].lower()))
    ]


def inbound_markdown(wikilink: Callable[[str], str], sections: dict[str, list[Backlink]]) -> Iterator[str]:
    from indexer.markdown import plain_text
    from vault_kit.changes import inline

    for title, places in sections.items():
        yield f"\n## {title}\n"
        for place in places:
            yield f"- {wikilink(place.path)}, line {place.line}: {inline(plain_text(place.context))}"
        if not places:
            yield "None."


def uri_link(vault: "Snapshot", path: str, heading: str = "") -> str:
    """An obsidian:// link that reads as the wikilink would, and adds no edge to the graph."""
    from vault_kit.changes import inline

    name = vault.graph.resolver.link_text(path)
    label = name if heading in ("", name) else f"{name} > {heading}"
    return f"[{inline(label)}]({vault.uri(path, heading)})"

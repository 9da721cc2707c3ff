"""What gives way in the wiki: a superseded or duplicate page, and the lines of superseded memories."""

from collections.abc import Callable, Iterator

from indexer.errors import VaultError
from indexer.markdown import is_address
from indexer.paths import without_md
from vault_kit.review import Run, comparable
from vault_kit.wiki import citations
from vault_kit.wiki.compiler import grade
from vault_kit.wiki.material import MEMORY
from vault_kit.wiki.page import KEY_POINTS, WikiPage, is_numbered, is_superseded, status_of
from vault_kit.wiki.statements import MARKER, Basis, PageStatement
from vault_kit.wiki.workspace import Wiki, is_linkable, wiki_of


def supersede(run: Run, old: str, new: str) -> None:
    wiki = wiki_of(run)
    for path in (old, new):
        if not wiki.config.is_wiki_page(path) or not is_linkable(path):
            raise VaultError(f"{path} is not a page of the wiki")
    if old == new:
        raise VaultError(f"{old} cannot supersede itself")
    chain = [new]
    for path in chain:
        later = wiki.targets(path, wiki.open(path).properties, "superseded_by")
        if old in later:
            raise VaultError(f"{old} supersedes {new} already. Remove superseded_by from {path} first.")
        chain += [page for page in later if page not in chain and wiki.config.is_wiki_page(page)]
    mark_superseded(wiki, wiki.open(old), wiki.open(new))
    if wiki.flush():
        wiki.log("update", wiki.link(old), f"superseded by {wiki.link(new)}")


def mark_superseded(wiki: Wiki, old: WikiPage, new: WikiPage) -> None:
    old.settable = new.settable = None  # also on an adopted wiki's own pages, since it was asked for
    if not old.named("superseded_by"):
        old.set("superseded_by", wiki.reference(new.path))
    wiki.list_under(old, "superseded_by", new.path)
    wiki.list_under(new, "supersedes", old.path)
    wiki.relate(old, new)


def merge(wiki: Wiki, one: str, other: str) -> None:
    pages = [wiki.open(one), wiki.open(other)]
    poorer, richer = sorted(
        pages, key=lambda page: (len(page.note().body()), len(page.named("sources")), page.path)
    )
    # iCloud and file managers name a copy `Page 2` or `Page copy`, and keep its title: the original stays.
    if poorer.title == richer.title and richer.path.startswith(f"{without_md(poorer.path)} "):
        poorer, richer = richer, poorer
    # Stubs for two names that one sentence lists are alike, and still about different things.
    if any(is_superseded(page.properties) or status_of(page.properties) == "stub" for page in pages):
        return
    inward = (e for e in wiki.vault.graph.backlinks(poorer.path) if e.link.subpath)
    if edge := next(inward, None):
        wiki.run.note(f"{poorer.path} is not merged: {edge.source} links to a part of it")
        return
    _move_text(poorer, richer)
    for name in filter(is_address, poorer.named("sources")):
        richer.add_to("sources", name)
    for source in wiki.targets(poorer.path, poorer.properties, "sources"):
        wiki.list_under(richer, "sources", source)
    for path in wiki.targets(poorer.path, poorer.properties, "related"):
        if path in wiki.directory.properties and path != richer.path:
            wiki.relate(richer, wiki.open(path))
    for tag in poorer.properties["tags"] if isinstance(poorer.properties.get("tags"), list) else ():
        richer.add_to("tags", tag)
    poorer.text = f"{poorer.text.removesuffix(poorer.note().body())}\nMerged into {wiki.link(richer.path)}.\n"
    mark_superseded(wiki, poorer, richer)
    wiki.flush()
    wiki.run.count("merged")
    wiki.run.note(f"merged {poorer.path} into {richer.path}")


def _move_text(poorer: WikiPage, richer: WikiPage) -> None:
    """Give the richer page what it lacks. Numbered footnotes get new numbers there."""
    last = richer.last_footnote()
    text = MARKER.sub(lambda m: f"[^{int(m[1]) + last}]" if is_numbered(m[1]) else m[0], poorer.text)
    copy = WikiPage(poorer.path, text)
    there = {statement.hash for statement in richer.statements()}
    copy.remove([s for s in copy.statements() if s.label and s.hash in there and not s.is_edited])
    lines = copy.text.split("\n")
    footnotes = dict.fromkeys(lines[s.footnote_line - 1] for s in copy.statements() if s.label)
    copy.text = "\n".join(line for line in lines if line not in footnotes)
    for section, stretch in _lacking(copy, richer):
        richer.add_lines(section, stretch)
    if footnotes:
        richer.text = "\n".join([richer.text.rstrip("\n"), "", *footnotes, ""])


def _lacking(poorer: WikiPage, richer: WikiPage) -> Iterator[tuple[str, list[str]]]:
    """Each stretch of the poorer page that the richer one does not have, with its section."""
    note, present = poorer.note(), comparable(richer.note().body())
    lines = note.lines()
    inside = {n for block in note.blocks for n in range(block.line + 1, block.end + 1)}
    items = {block.line for block in note.blocks if block.kind == "item"}
    headings = {b.line: b.end for b in note.blocks if b.kind == "heading"}
    for section in note.sections():
        stretches: list[list[str]] = []
        first = headings[section.line] + 1 if section.heading else section.line
        for number in range(first, min(section.end, len(lines)) + 1):
            line = lines[number - 1]
            is_free = number not in inside and line[:1].strip()
            if not stretches or (is_free and (number in items or not lines[number - 2].strip())):
                stretches.append([])
            stretches[-1].append(line)
        is_title = (
            bool(note.headings) and note.headings[0].level == 1 and section.line == note.headings[0].line
        )
        for stretch in stretches:
            text = "\n".join(stretch).strip("\n")
            if text.strip() and comparable(text) not in present:
                yield KEY_POINTS if is_title or not section.heading else section.heading, text.split("\n")


def withdraw_memories(run: Run, is_outdated: Callable[[str], bool]) -> None:
    """Lines that a person has edited stay, as do those of any other source."""
    wiki = wiki_of(run)
    fed = {path for path, row in wiki.register.items() if row.type == MEMORY}

    def is_gone(statement: PageStatement) -> bool:
        said = (statement.quoted or statement.words, statement.disputed)
        return not statement.is_edited and any(is_outdated(words) for words in said if words)

    for path, properties in list(wiki.directory.properties.items()) if fed else ():
        if not (sources := fed.intersection(wiki.targets(path, properties, "sources"))):
            continue
        page = wiki.open(path)
        gone = [
            s for source in sorted(sources) for s in citations.cited_from(wiki, page, source) if is_gone(s)
        ]
        if not gone:
            continue
        wiki.take_back(page, gone)
        run.count("superseded lines taken off the wiki", len(gone))
        if page.type == "contradiction":
            close_contradiction(wiki, page, "superseded")
        else:
            grade(wiki, page)
    wiki.flush()


def close_contradiction(wiki: Wiki, page: WikiPage, how: str) -> None:
    """Mark a contradiction's page as settled, since one side has gone, and remove the pointers to it."""
    page.set("status", "superseded")
    if (lead := page.lead()) and not lead.is_edited:
        settled = PageStatement(Basis.PASSING, f"Settled: one side has been {how}.", is_lead=True)
        page.replace(lead, settled)
    for path in wiki.targets(page.path, page.properties, "related"):
        if path in wiki.directory.properties:
            other, link = wiki.open(path), wiki.link(page.path)
            other.remove(s for s in other.statements() if link in s.text and not (s.citation or s.is_edited))

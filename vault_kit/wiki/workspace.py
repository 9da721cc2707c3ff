"""The wiki as one run sees it: the pages on the disk, and those that the run has changed so far."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import count
from typing import Any

from graph import Resolver
from indexer.edit import RemoveFromList
from indexer.errors import UnreadableError
from indexer.markdown import NoteInfo, empty_note, is_address, page_names, parse_note
from indexer.paths import is_inside, is_markdown, link_key, name_of
from vault_kit.changes import legal_name, one_line
from vault_kit.review import Run
from vault_kit.snapshot import wiki_targets
from vault_kit.wiki.confidence import confidence_of
from vault_kit.wiki.directory import SOURCE_PAGE, Directory, PageNames
from vault_kit.wiki.evidence import SourceText
from vault_kit.wiki.index import add_missing, is_hand_kept, mark_superseded_lines, rebuild_index
from vault_kit.wiki.log import LogEntry, log_in_passing
from vault_kit.wiki.page import WikiPage, is_superseded, status_of, title_of
from vault_kit.wiki.page_style import PageStyle
from vault_kit.wiki.records import Records
from vault_kit.wiki.register import RegisterRow, read_register, with_sources
from vault_kit.wiki.statements import PageStatement

_LONGEST_CHAIN = 20  # of pages that supersede each other
_HAND_OVER = "`vk init --yes` lets vault-kit write there."


def wiki_of(run: Run) -> Wiki:
    return run.shared(Wiki)


class Wiki:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.vault, self.config, self.changeset = run.vault, run.vault.config, run.changeset
        self.config.require("wiki")
        self.records = Records(run)
        self.style = PageStyle(self.config, self.vault.today)
        self._open: dict[str, WikiPage] = {}
        self._created: set[str] = set()
        self._patched: set[str] = set()
        self._evidence: dict[str, SourceText] = {}
        self._rows: dict[str, RegisterRow] = {}
        self._added: dict[str, list[str]] = {}
        self._resolver = Resolver(lookup=self._files_named)
        self.notice(self.changeset.changed_paths())

    # Files and links

    def notice(self, paths: Iterable[str]) -> None:
        """Let links reach these files, which the run has added."""
        for path in paths:
            known = self._files_named(link_key(path))
            if path not in known and self.changeset.exists(path):
                self._added.setdefault(link_key(path), []).append(path)
                self._resolver = Resolver(lookup=self._files_named)

    def resolve(self, name: str, source: str = "") -> str | None:
        return self._resolver.resolve(name, source) if name and not is_address(name) else None

    def targets(self, path: str, properties: dict[str, Any], key: str) -> list[str]:
        """The files that a property names."""
        found = (self.resolve(name, path) for name in page_names(properties.get(key)))
        return list(dict.fromkeys(target for target in found if target))

    def link(self, path: str, heading: str = "", label: str = "") -> str:
        target = self._resolver.link_text(path) + (f"#{heading}" if heading else "")
        label = one_line(re.sub(r"[\[\]|<>`$\\]|%%", " ", label), 80)
        return f"[[{target}|{label}]]" if label and label != target else f"[[{target}]]"

    def reference(self, path: str) -> str:
        return self.config.formats.reference(self._resolver.link_text(path))

    def free_path(self, folder: str, names: list[str], suffixes: Iterable[str] = (".md",)) -> str:
        """A path, without its suffix, by the first of `names` that takes no link from another file."""
        numbered = (f"{names[-1]} {number}" for number in count(2))
        for options in (names, numbered):
            for name in options:
                name = self.config.formats.name("page", date=self.vault.today, name=name)
                stem = f"{folder}/{name}".removeprefix("./")
                paths = [stem + suffix for suffix in suffixes]
                keys = map(link_key, paths)
                is_taken = any(self.vault.graph.files_named(key) or key in self._added for key in keys)
                if not is_taken and not any(map(self.changeset.exists, paths)):
                    return stem
        raise AssertionError("the numbers never end")

    def evidence(self, path: str) -> SourceText:
        if path not in self._evidence or self.config.is_wiki_page(path):
            try:
                text = self.changeset.read(path) if is_markdown(path) else None
                self._evidence[path] = SourceText(parse_note(path, text) if text else empty_note(path))
            except UnreadableError:
                self._evidence[path] = SourceText(empty_note(path))
        return self._evidence[path]

    @cached_property
    def infos(self) -> dict[str, NoteInfo]:
        """Every note of the vault, as it was when the run began."""
        return self.vault.catalog.infos()

    def _files_named(self, key: str) -> list[str]:
        return self.vault.catalog.files_named(key) + self._added.get(key, [])

    # Pages

    @cached_property
    def directory(self) -> Directory:
        """The pages that the tool may patch: in the machine zone, with properties that it can read."""
        catalog, config = self.vault.catalog, self.config
        damaged = {path for path, problem in catalog.problems() if problem.is_damage}
        paths = set(filter(config.is_machine_page, catalog.note_paths()))
        paths -= self.run.withhold(paths, *wiki_targets(config)).keys()
        infos = catalog.infos(p for p in paths if p not in damaged and not self.vault.is_hidden(p))
        pages = {path: info.properties for path, info in infos.items() if is_linkable(path)}
        directory = Directory()
        for path in sorted(pages, key=lambda path: is_superseded(pages[path])):
            current = path
            for _ in range(_LONGEST_CHAIN):
                successors = self.targets(current, pages[current], "superseded_by")
                current = next((page for page in successors if page in pages), current)
            directory.add(path, pages[path], current)
        return directory

    @cached_property
    def _persons_pages(self) -> PageNames:
        """An adopted flat wiki's pages, while they are not handed over."""
        pages = (path for path in self.infos if "/" not in path and self.config.is_wiki_page(path))
        return PageNames((name_of(path), path) for path in pages if self.config.zone(path) == "human")

    @cached_property
    def source_pages(self) -> dict[str, str]:
        """The page that summarises each source."""
        pages = {path: self.directory.properties[path] for path in self.directory.of_type(SOURCE_PAGE)}
        return {s: path for path in pages for s in self.targets(path, pages[path], "sources")[:1]}

    def open(self, path: str) -> WikiPage:
        if path not in self._open:
            page = WikiPage(path, self.changeset.read(path) or "", is_new=path in self._created)
            self._open[path] = self.style.restrict(page)
        return self._open[path]

    def create(self, type: str, title: str) -> WikiPage:
        folders = self.config.folders.pages
        title = one_line(title, 200)
        name = legal_name(title)
        names = [f"{name} (summary)"] if type == SOURCE_PAGE else [name, f"{name} ({type})"]
        names = [name, *names] if self.style.is_adopted else names
        path = self.free_path(folders.get(type) or self.config.paths.wiki, names) + ".md"
        if type != SOURCE_PAGE and (namesake := self._persons_pages.get(title)):
            self.run.note(f"{namesake} is yours, so {path} stands beside it. {_HAND_OVER}")
        page = self.style.restrict(WikiPage(path, self.style.new_text(path, type, title), is_new=True))
        self.changeset.create(path, page.text)
        self.notice([path])
        self.directory.add(path, page.properties)
        self._open[path] = page
        self._created.add(path)
        self.run.count("pages created")
        return page

    def take_back(self, page: WikiPage, statements: list[PageStatement]) -> None:
        """Remove the tool's statements. Unlike those that a person removes, they may be written again."""
        page.remove(statements)
        for statement in statements:
            self.records.mark(page, statement, written=False)

    def source_of(self, page: WikiPage, statement: PageStatement) -> str | None:
        return self.resolve(statement.source, page.path)

    def list_under(self, page: WikiPage, key: str, path: str) -> None:
        if path != page.path and path not in self.targets(page.path, page.properties, key):
            page.add_to(key, self.reference(path))

    def unlist(self, page: WikiPage, key: str, path: str) -> None:
        written = page.properties.get(key)
        for item in written if isinstance(written, list) and page.may_set(key) else ():
            if self.targets(page.path, {key: item}, key) == [path]:
                page.edit(RemoveFromList(key, item))

    def relate(self, one: WikiPage, other: WikiPage) -> None:
        self.list_under(one, "related", other.path)
        self.list_under(other, "related", one.path)

    def mark_stub(self, page: WikiPage, is_stub: bool) -> None:
        if self.style.is_adopted:  # where `status` means something else
            return
        if is_stub:
            page.set("status", "stub")
        elif status_of(page.properties) == "stub":
            schemas = (s for s in self.config.schemas.values() if s.covers(page.path, page.properties))
            page.set("status", "active" if any("status" in s.required for s in schemas) else None)

    def flush(self) -> list[str]:
        """Date and grade the pages that changed, put them in the changeset, and return their paths."""
        changed = [page for page in self._open.values() if page.changed]
        for page in changed:
            self.directory.properties[page.path] = page.properties
        for page in changed:
            if page.has_new_facts:
                cited = (self.source_of(page, statement) for statement in page.statements())
                self.style.stamp(page, [self.link(path) for path in dict.fromkeys(cited) if path])
            if page.properties.keys() & {"confidence", "reviewer", "superseded_by"}:
                page.set("confidence", confidence_of(self, page))
            self.changeset.rewrite(page.path, page.text)
            self.directory.add(page.path, page.properties)
        self._open = {}
        first_time = {page.path for page in changed} - self._created - self._patched
        self._patched |= first_time
        self.run.count("pages updated", len(first_time))
        if changed:
            self.run.last("index", write_back)
        return [page.path for page in changed]

    # The register and the log

    @cached_property
    def register(self) -> dict[str, RegisterRow]:
        """The rows of sources.md, by the path of their source."""
        path = self.config.paths.wiki_sources
        rows = read_register(self.changeset.read(path) or "") if path else []
        files = self.vault.catalog.paths() if rows else []
        # In a register kept by hand, a raw source wins over the page that was named after it.
        raw = Resolver(file for file in files if is_inside(file, self.config.paths.raw)).resolve
        anywhere = Resolver(files).resolve
        named = [row for row in rows if not is_address(row.source)]
        found = [(raw(row.source, path) or anywhere(row.source, path), row) for row in named]
        # A note that was moved outside Obsidian is still reached by its page's link, which has no folder.
        moved = ((anywhere(name_of(row.source), path), row) for source, row in found if not source)
        followed = {source: row for source, row in moved if source and self._is_quoted(source)}
        return followed | {source: row for source, row in found if source}

    def _is_quoted(self, source: str) -> bool:
        """Whether its page quotes it, which another note of the same name would not bear out."""
        statements = self.open(page).statements() if (page := self.source_pages.get(source)) else []
        return any(statement.quoted in self.evidence(source) for statement in statements)

    def enter(self, path: str, row: RegisterRow) -> None:
        old = self.register.get(path)
        if old is None or _facts(self, old) != _facts(self, row):
            self.register[path] = self._rows[path] = row
            self.run.last("index", write_back)

    def save_register(self) -> None:
        if self._rows:
            path = self.config.require("wiki_sources")
            self.changeset.rewrite(path, with_sources(self.changeset.read(path), self._rows.values()))
            self._rows = {}

    def log(self, kind: str, subject: str, detail: str = "") -> None:
        """`subject` and `detail` are Markdown."""
        entry = LogEntry(self.vault.today, kind, subject, detail, self.changeset.author)
        path = self.config.paths.wiki_log
        if not log_in_passing(self.config, self.changeset, entry):
            self.run.last("log", lambda run: run.note(f"{path} is yours, so it gets no entry. {_HAND_OVER}"))

    def title(self, path: str) -> str:
        """Of a page or a source."""
        page = self.source_pages.get(path, path)
        if page in self.directory.properties:
            return self.directory.title(page)
        return title_of(path, self.evidence(path).note.properties) if is_markdown(path) else name_of(path)


def write_back(run: Run) -> None:
    """Write the pages, the ledger, the register and the index. Every run that changed the wiki ends so."""
    wiki = wiki_of(run)
    wiki.flush()
    wiki.records.flush()
    wiki.save_register()
    path = wiki.config.paths.wiki_index
    if is_hand_kept(run.vault, run.changeset):
        pages = wiki.directory.properties
        written = [page for page in run.changeset.changed_paths() if "reviewer" in pages.get(page, {})]
        if written and wiki.config.zone(path) == "machine":
            run.count("lines added", add_missing(run.vault, run.changeset, path, written))
        elif written:
            run.note(f"{path} is kept by hand, and is left alone; `vk wiki index` adds what it lacks")
        is_news = any(is_superseded(pages.get(page, {})) for page in run.changeset.changed_paths())
        if is_news and wiki.config.zone(path) == "machine":
            mark_superseded_lines(run.vault, run.changeset, path)
        return
    before = run.changeset.read(path) if path else None
    rebuild_index(run.vault, run.changeset)
    run.count("rebuilt", bool(path) and run.changeset.read(path) != before)


def is_linkable(path: str) -> bool:
    return not re.search(r"[\[\]#^|`]|%%", path)


def _facts(wiki: Wiki, row: RegisterRow) -> object:
    return row.type, row.added, row.processed, row.hash, {wiki.resolve(page) for page in row.pages}

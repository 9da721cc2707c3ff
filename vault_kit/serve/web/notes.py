"""A note as safe HTML, with its links resolved, and its embeds and queries filled in."""

import html
import re
import secrets
import textwrap
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from markupsafe import Markup

from graph import locate
from graph.queries import (
    LinkCell,
    Query,
    QueryFailure,
    Result,
    RowSource,
    Shown,
    answer,
    views_of,
)
from indexer.errors import UnreadableError, VaultError
from indexer.markdown import (
    Link,
    Note,
    definitions_for,
    element,
    markdown_link,
    render,
    render_inline,
    whole_link,
)
from indexer.paths import is_canvas, is_markdown, name_of
from vault_kit.serve.web.addresses import PDF, file_address, media_type, note_address, tag_address
from vault_kit.serve.web.canvas import canvas_html
from vault_kit.serve.web.figures import code_html, diagram_html, math_html
from vault_kit.serve.web.results import Choices, ResultWriter, remark, search_html
from vault_kit.serve.web.sanitise import sanitise
from vault_kit.serve.web.site import Site

RENDERED_CHARACTERS = 500_000  # for a page with its embeds; a longer note is shown as plain text
MOST_EMBEDS = 200
EMBED_DEPTH = 4
_QUERY_SECONDS = 30.0  # no further query of a page starts after this
_SEARCH_HITS = 20
_SIZE = re.compile(r"(?:^|\|)\s*(\d{1,5})(?:x(\d{1,5}))?\s*$")
_PDF_PAGE = re.compile(r"(?<![^&])page=\d+")
_WEB_LINK = re.compile(r"\[([^\[\]\n]+)\]\((https?://\S+)\)|https?://\S+")


@dataclass
class NotePage:
    """One page being rendered. Its embeds share one budget, so notes that embed each other stay quick."""

    site: Site
    remote_images: bool
    parameters: Mapping[str, str] = field(default_factory=dict)  # of the page's address
    characters: int = RENDERED_CHARACTERS
    embeds: int = 0
    queries: int = 0
    targets: dict[str, Note | None] = field(default_factory=dict)
    _held: dict[str, str] = field(default_factory=dict)
    _started: float = field(default_factory=time.thread_time)

    def note(self, path: str) -> Note | None:
        if path not in self.targets:
            self.targets[path] = self.site.catalog.note(path)
        return self.targets[path]

    def body(self, note: Note) -> Markup:
        text, linker = note.body(), _Linker(self, ((note.path, ""),))
        self.characters -= len(text)
        if self.characters < 0:
            return _as_written(text, "it is too long to render")
        try:
            if is_canvas(note.path):
                return self.safe(linker.canvas())
            return self.safe(render(text, linker, first_line=note.body_line))
        except UnreadableError as error:
            return _as_written(text, str(error))

    def attachment(self, path: str) -> Markup:
        return self.safe(_Linker(self, ((path, ""),)).file(path, "", ""))

    def value(self, source: str, value: object) -> Markup:
        """A property's value. One that is a link, or a web address, can be followed."""
        if isinstance(value, list):
            return Markup(", ").join(self.value(source, item) for item in value)
        if isinstance(value, dict):
            return Markup("; ").join(
                Markup("{}: {}").format(k, self.value(source, v)) for k, v in value.items()
            )
        text = "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
        shown = _Linker(self, ((source, ""),)).plain(text)
        return self.safe(shown) if "<" in shown else Markup(shown)

    @cached_property
    def rows(self) -> RowSource:
        return self.site.vault.row_source()

    @property
    def is_late(self) -> bool:
        return time.thread_time() > self._started + _QUERY_SECONDS

    def outcome(self, query: Query) -> Result | Shown | QueryFailure:
        if self.is_late:
            return QueryFailure(f"the page's queries take more than {_QUERY_SECONDS:g} s", kind="limit")
        return answer(query, self.rows.asked_from(query.path)).outcome

    def trusted(self, made: str) -> str:
        """A mark that `safe` turns into this HTML, which a note could not hold. No note can guess it."""
        mark = f'<span id="held-{secrets.token_hex(8)}"></span>'
        self._held[mark] = made
        return mark

    def safe(self, rendered: str) -> Markup:
        clean = sanitise(rendered, remote_images=self.remote_images)
        return Markup(re.sub(r'<span id="held-\w+"></span>', lambda mark: self._held.pop(mark[0], ""), clean))


class _Linker:
    """`trail` holds the notes and subpaths that are being embedded, the page's own first."""

    def __init__(self, page: NotePage, trail: tuple[tuple[str, str], ...], in_result: bool = False) -> None:
        self._page, self._trail, self._source = page, trail, trail[-1][0]
        self._in_result = in_result  # a query's result runs no query

    def link_attributes(self, link: Link) -> dict[str, str]:
        return self._attributes(self._page.site.resolve(link.path, self._source), link.subpath)

    def _attributes(self, target: str | None, subpath: str) -> dict[str, str]:
        if target is None:
            return {"class": "unresolved", "title": "No file has this name"}
        if subpath and media_type(target) == PDF:
            return {"href": note_address(target) + _pdf_page(subpath)}
        if subpath and _is_base(target):
            return {"href": note_address(target) + Choices({}, 1).address(view=subpath)}
        note = self._page.note(target) if subpath else None
        span = locate(note, subpath) if note else None
        return {"href": note_address(target) + (f"#L{span[0]}" if span else "")}

    def embed(self, link: Link) -> str:
        target = self._page.site.resolve(link.path, self._source)
        named = link._replace(subpath="") if link.subpath.startswith("^") else link  # an id tells nothing
        return self._embedded(target, link.subpath, link.display, named.label)

    def _embedded(self, target: str | None, subpath: str, display: str, label: str) -> str:
        page, attributes, label = (
            self._page,
            self._attributes(target, subpath),
            html.escape(label or name_of(target or "")),
        )
        if target and media_type(target).startswith(("image/", "audio/", "video/")):
            return self.file(target, subpath, display)
        place = (target or "", subpath)
        has_room = page.embeds < MOST_EMBEDS and len(self._trail) <= EMBED_DEPTH and place not in self._trail
        inside = ""
        if target and has_room:
            page.embeds += 1
            inner = _Linker(page, (*self._trail, place), self._in_result)
            inside = inner.part(subpath) if page.note(target) else ""
            inside = inside or self.file(target, subpath, display)
        if not inside or _is_base(place[0]):
            return inside or element("a", attributes, label)
        title = element("a", {**attributes, "class": "embed-title"}, label)
        return element("div", {"class": "embed"}, title + inside)

    def part(self, subpath: str) -> str:
        """A section or block of the source, or all of it; "" if there is none, or no room for it."""
        page, note = self._page, self._page.note(self._source)
        is_drawn = is_canvas(self._source)
        span = locate(note, subpath) if note and (is_drawn or is_markdown(self._source)) else None
        if note is None or span is None:
            return ""
        text = textwrap.dedent("\n".join(note.lines()[span[0] - 1 : span[1]]))
        text = "\n\n".join([text, *definitions_for(note, *span)])
        if len(text) > page.characters:
            return ""
        page.characters -= len(text)
        try:
            return self.canvas() if is_drawn else render(text, self, name=str(page.embeds))
        except UnreadableError:
            return ""

    def file(self, path: str, subpath: str, display: str) -> str:
        """A file that is no note, in place; "" if it cannot be shown."""
        kind, source, sized = media_type(path).partition("/")[0], file_address(path), _sized(display)
        if kind == "image":
            return element("img", {"src": source, **sized, "alt": sized["alt"] or name_of(path)})
        if kind in ("audio", "video"):
            return element(kind, {"src": source, "controls": "", **sized}, "")
        if media_type(path) == PDF:
            frame = {"class": "pdf", "src": source + _pdf_page(subpath), "title": name_of(path)}
            return self._page.trusted(element("iframe", {**frame, "loading": "lazy"}, ""))
        if _is_base(path) and not self._in_result:
            return self._query(Query("bases", f"/{path}", "embed", self._source, view=subpath))
        return ""

    def canvas(self) -> str:
        source = self._page.site.source(self._source)
        return self._page.trusted(canvas_html(source, self._card, anchored=len(self._trail) == 1))

    def _card(self, node: dict[str, Any]) -> str:
        page, kind = self._page, node.get("type")
        if kind == "file":
            file, subpath = str(node.get("file", "")), str(node.get("subpath") or "").removeprefix("#")
            target = page.site.resolve(file, self._source) if file else None
            return page.safe(self._embedded(target, subpath, "", name_of(file)))
        if kind == "link":
            return page.safe(_external(str(node.get("url", "")), str(node.get("url", ""))))
        return page.safe(render(str(node.get("text", "")), self, name=str(node.get("line"))))

    def remote_image(self, address: str, description: str) -> str:
        """Fetching it would tell its host who reads the note and when, so by default it is only named."""
        if address.startswith("data:") or (self._page.remote_images and address.startswith("https://")):
            return element("img", {"src": address, **_sized(description)})
        return _external(address, f"Image: {_sized(description)['alt'] or address.rpartition('/')[2][:60]}")

    def html_media(self, tag: str, attributes: dict[str, str]) -> str:
        address = attributes.get("src", "").strip()
        if not address:
            return "" if tag == "iframe" else element(tag, attributes)
        link = markdown_link("![", "", address)
        target = self._page.site.resolve(link.path, self._source) if link and link.path else None
        if link and (target is None or tag in ("iframe", "embed")):
            return (
                self.embed(link) if target else element("a", self._attributes(None, ""), html.escape(address))
            )
        if target:
            return element(tag, attributes | {"src": file_address(target)})
        if tag == "img":
            width = attributes.get("width", "")
            return self.remote_image(address, attributes.get("alt", "") + f"|{width}" * width.isdigit())
        address = f"https:{address}" if address.startswith("//") else address
        label = attributes.get("title") or address.partition("//")[2].partition("?")[0]
        closed = "</audio></video>" * (tag == "source")  # a player would hide the link
        return closed + _external(address, f"Embedded: {label}")

    def tag_address(self, tag: str) -> str:
        return tag_address(tag)

    def math(self, source: str, is_block: bool) -> str:
        return math_html(source, is_block)

    def code_block(self, code: str, language: str) -> str:
        if language == "mermaid":
            return diagram_html(code)
        if language == "query" and not self._page.is_late:
            return self._search(code.strip())
        query = None if self._in_result else Query.of_block(code, language, self._source)
        return self._query(query) if query else code_html(code, language)

    def code(self, code: str) -> str:
        query = None if self._in_result else Query.of_inline(code, self._source)
        outcome = self._page.outcome(query) if query else None
        is_meant = query and not query.may_be_plain_code
        if query and isinstance(outcome, Shown) and (is_meant or outcome.value is not None):
            return self._writer(query, Choices({}, 0)).cell(outcome)
        told = (
            {"title": f"Not run: {outcome.reason}"} if is_meant and isinstance(outcome, QueryFailure) else {}
        )
        return element("code", told, html.escape(code))

    def _search(self, words: str) -> str:
        """Obsidian's embedded search."""
        try:
            found = self._page.site.search(words, _SEARCH_HITS)
        except VaultError as error:
            return remark(f"Not run: {error}") + code_html(words, "query")
        return search_html(found)

    def _query(self, query: Query) -> str:
        page = self._page
        page.queries += 1
        choices = Choices(page.parameters, page.queries)
        views = views_of(query, page.rows)
        if choices.text("view") in views:
            query = query._replace(view=choices.text("view"))
        outcome = page.outcome(query)
        if isinstance(outcome, Result):
            inside = self._writer(query, choices).result(outcome)
        else:
            inside = remark(f"Not run: {outcome.reason}") if isinstance(outcome, QueryFailure) else ""
            if query.form == "block":
                inside += code_html(query.text, "js" if query.is_javascript else query.language)
        shown = query.view or next(iter(views), "")
        return element("div", {"class": "query"}, choices.tabs(views, shown) + inside)

    def _writer(self, query: Query, choices: Choices) -> ResultWriter:
        page = self._page

        def link(cell: LinkCell) -> str:
            target = cell.path if cell.resolved and cell.path in page.site.files else None
            if cell.embed:
                inner = _Linker(page, self._trail, in_result=True)
                return inner._embedded(target, cell.subpath, cell.display, cell.label())
            return element("a", self._attributes(target, cell.subpath), html.escape(cell.label()))

        def words(text: str, source: str) -> str:
            """Dataview and Tasks show text as Markdown, and Bases as it is."""
            inner = _Linker(page, (*self._trail, (source or self._source, "")), in_result=True)
            if query.language == "bases":
                return inner.plain(text)
            shown = render_inline(text, inner)
            return page.trusted(page.safe(shown)) if "<" in text else shown  # a stray tag stays in its cell

        return ResultWriter(choices, link, words)

    def plain(self, text: str) -> str:
        """Text as it is, unless all of it is a link."""
        if link := whole_link(text):
            return element("a", self.link_attributes(link), html.escape(link.label))
        web = _WEB_LINK.fullmatch(text)
        return _external(web[2] or text, web[1] or text) if web else html.escape(text)


def _as_written(text: str, reason: str) -> Markup:
    return Markup('<p class="notice">This note is shown as plain text: {}.</p><pre>{}</pre>').format(
        reason, text
    )


def _external(address: str, label: str) -> str:
    return element("a", {"href": address, "class": "external"}, html.escape(label))


def _is_base(path: str) -> bool:
    return path.lower().endswith(".base")


def _pdf_page(subpath: str) -> str:
    return f"#{page[0]}" if (page := _PDF_PAGE.search(subpath)) else ""


def _sized(display: str) -> dict[str, str]:
    """`text|300x200` as attributes."""
    size = _SIZE.search(display)
    if size is None:
        return {"alt": display}
    return {"alt": display[: size.start()], "width": size[1]} | ({"height": size[2]} if size[2] else {})

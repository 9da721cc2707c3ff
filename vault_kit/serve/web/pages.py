"""The pages. Each works without scripts; `static/site.js` adds search as you type and live updates."""

import datetime
import heapq
import re
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from indexer.files import is_node
from indexer.markdown import plain_text
from indexer.messages import counted
from indexer.paths import folder_of, is_canvas, name_of
from indexer.search import heading_preview
from lint import by_rule, summary
from vault_kit.checks import all_rules
from vault_kit.search import Hit
from vault_kit.serve.web.addresses import PDF, file_address, media_type, note_address, tag_address
from vault_kit.serve.web.figures import diagram_svg
from vault_kit.serve.web.requests import MOST_RESULTS, found, note_page, number, site_of
from vault_kit.service import links_at
from vault_kit.snapshot import UnknownNoteError
from vault_kit.views import ASSETS, Backlink, content_policy, graph_page

_HERE = Path(__file__).parent
_STATIC = {file.name: file for file in (*(_HERE / "static").iterdir(), *ASSETS.glob("theme.*"))}
_STATIC_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_ON_HOME = 8
_A_PAGE = 100  # of files, backlinks or findings
_MOST = 1_000_000
_MEDIA_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src 'self' data:; media-src 'self'"


def marked(hit: Hit) -> Markup:
    parts, done = [], 0
    for start, end in hit.highlights:
        parts.append(Markup("{}<mark>{}</mark>").format(hit.snippet[done:start], hit.snippet[start:end]))
        done = end
    return Markup().join([*parts, hit.snippet[done:]])


def hit_address(hit: Hit) -> str:
    return note_address(hit.path) + f"#page={hit.page}" if hit.page else note_address(hit.path, hit.line)


def context(line: str) -> str:
    """A line that holds a link, as plain words. It may be a table's row or a property."""
    cells = re.sub(r'\["|"\]|\]\]|\[\[', "", plain_text(line)).split("|")
    return " · ".join(cell.strip() for cell in cells if cell.strip())


def day(seconds: float) -> str:
    try:
        local = datetime.date.fromtimestamp(seconds)
    except (ValueError, OverflowError, OSError):  # an archive can give a file any time
        return ""
    return f"{local.day} {local:%b %Y}"


_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_HERE / "templates"),
    autoescape=True,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)
_FILTERS = (
    note_address,
    file_address,
    tag_address,
    hit_address,
    name_of,
    folder_of,
    plain_text,
    heading_preview,
    counted,
    marked,
    context,
    day,
)
_TEMPLATES.filters.update({function.__name__: function for function in _FILTERS})


def page(request: Request, template: str, status: int = 200, /, **values: Any) -> Response:
    text = _TEMPLATES.get_template(f"{template}.html").render(
        request=request, **{"site": site_of(request), **values}
    )
    return HTMLResponse(text, status)


def home(request: Request) -> Response:
    site = site_of(request)
    notes, inbound = site.notes.values(), site.vault.graph.inbound
    return page(
        request,
        "home",
        site=site,
        inbound=inbound,
        linked=heapq.nlargest(_ON_HOME, (n for n in notes if inbound[n.path]), key=lambda n: inbound[n.path]),
        recent=heapq.nlargest(_ON_HOME, notes, key=lambda note: note.modified),
        listing=site.folder(""),
    )


def folder(request: Request) -> Response:
    site, path = site_of(request), request.path_params["path"].strip("/")
    limit = number(request, "limit", _A_PAGE, _MOST)
    return page(request, "folder", site=site, path=path, listing=site.folder(path), limit=limit)


def note(request: Request) -> Response:
    rendering, name = note_page(request), request.path_params["name"]
    site = rendering.site
    if (path := site.find(name)) != name:
        return RedirectResponse(note_address(path))
    whole = rendering.note(path)
    backlinks: dict[str, list[Backlink]] = {}
    for link in links_at(site.vault, path).backlinks:
        backlinks.setdefault(link.path, []).append(link)
    values = {
        "site": site,
        "path": path,
        "backlinks": backlinks,
        "limit": number(request, "limit", 30, _MOST),
    }
    if whole is None or media_type(path) == PDF:
        return page(request, "attachment", body=rendering.attachment(path), **values)
    shown = {key: value for key, value in whole.properties.items() if key.lower() not in ("tags", "title")}
    properties = {key: text for key, value in shown.items() if (text := rendering.value(path, value))}
    first = whole.headings[0] if whole.headings else None
    titled = bool(first and first.level == 1 and whole.blocks[0].line == first.line)
    return page(
        request,
        "note",
        note=whole,
        body=rendering.body(whole),
        properties=properties,
        titled=titled,
        is_canvas=is_canvas(path),
        is_attachment=not is_node(path),
        **values,
    )


def file(request: Request) -> Response:
    """Only media is shown in place, and in a sandbox: an SVG file can hold scripts."""
    path = request.path_params["path"]
    real, kind = site_of(request).real_file(path), media_type(path)
    shown = kind.startswith(("image/", "audio/", "video/")) or kind == PDF
    # Browsers do not start their PDF viewer in a sandbox, and it runs nothing as this site.
    policy = _MEDIA_POLICY + ("; object-src 'self'" if kind == PDF else "; sandbox")
    disposition = f"{'inline' if shown else 'attachment'}; filename*=utf-8''{quote(path.rpartition('/')[2])}"
    headers = {"Content-Security-Policy": policy, "Content-Disposition": disposition}
    headers |= {"X-Frame-Options": "SAMEORIGIN"} if kind == PDF else {}
    return FileResponse(real, headers=headers, media_type=kind if shown else "application/octet-stream")


async def diagram(request: Request) -> Response:
    headers = {"Content-Security-Policy": f"{_MEDIA_POLICY}; sandbox"}
    return Response(await diagram_svg(request.path_params["key"]), 200, headers, "image/svg+xml")


async def search(request: Request) -> Response:
    return page(request, "search", found=await found(request, 20), most=MOST_RESULTS)


def tags(request: Request) -> Response:
    return page(request, "tags")


def graph(request: Request) -> Response:
    site = site_of(request)
    text = site.kept("graph.html", lambda: graph_page(site.network(), site.name, site.version))
    return HTMLResponse(text, headers={"Content-Security-Policy": content_policy()})


def lint(request: Request) -> Response:
    site, chosen = site_of(request), request.query_params.get("rule")
    is_opened = "text/html" in request.headers.get("accept", "") and "wait" not in request.query_params
    if is_opened and not site.has_kept("findings"):  # the page's script then asks again, and waits
        return page(request, "checking", site=site)
    findings, explained = site.findings(), {rule.name: rule.summary for rule in all_rules()}
    rules = by_rule(findings)
    if chosen and chosen not in explained and chosen not in rules:
        near = "".join(f". Did you mean '{name}'?" for name in get_close_matches(chosen, explained, 1))
        raise UnknownNoteError(f"there is no rule '{chosen}'{near}")
    return page(
        request,
        "lint",
        site=site,
        summary=summary(findings),
        rules=rules,
        explained=explained,
        chosen=chosen,
        limit=number(request, "limit", _A_PAGE if chosen else 10, _MOST),
    )


def static(request: Request) -> Response:
    asset = _STATIC.get(request.path_params["name"])
    if asset is None:
        raise UnknownNoteError("there is no such page")
    return FileResponse(
        asset, media_type=_STATIC_TYPES[asset.suffix], headers={"Cache-Control": "max-age=600"}
    )


ROUTES = [
    Route("/", home),
    Route("/note/{name:path}", note),
    Route("/file/{path:path}", file),
    Route("/diagram/{key}", diagram),
    Route("/folder/{path:path}", folder),
    Route("/search", search),
    Route("/tags", tags),
    Route("/graph", graph),
    Route("/lint", lint),
    Route("/static/{name}", static),
]

"""The JSON routes. Their shapes are those of the commands of the same name."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from graph import ExportFormat
from lint import json_report
from vault_kit.serve.web.requests import found, note_page, site_of
from vault_kit.service import links_at
from vault_kit.system import jsonify
from vault_kit.views import note_view


async def status(request: Request) -> Response:
    site, notice = site_of(request), request.app.state.live.notice
    state = {"vault": site.name, "files": len(site.files), "version": site.version}
    return JSONResponse(state | ({"notice": notice} if notice else {}))


async def search(request: Request) -> Response:
    return JSONResponse(jsonify((await found(request, 10)).as_json()))


def note(request: Request) -> Response:
    site, page = site_of(request), note_page(request)
    view = note_view(site.catalog, site.find(request.path_params["name"]), "")
    whole = page.note(view.path)
    return JSONResponse({**jsonify(view), "html": page.body(whole) if whole else ""})


def links(request: Request) -> Response:
    site = site_of(request)
    return JSONResponse(jsonify(links_at(site.vault, site.find(request.path_params["name"]))))


def tags(request: Request) -> Response:
    return JSONResponse({"tags": jsonify(site_of(request).tags)})


def graph(request: Request) -> Response:
    site = site_of(request)
    return Response(
        site.kept("graph.json", lambda: ExportFormat("json").render(site.network())),
        media_type="application/json",
    )


def lint(request: Request) -> Response:
    return JSONResponse(json_report(site_of(request).findings()))


ROUTES = [
    Route("/api/status", status),
    Route("/api/search", search),
    Route("/api/note/{name:path}", note),
    Route("/api/links/{name:path}", links),
    Route("/api/tags", tags),
    Route("/api/graph", graph),
    Route("/api/lint", lint),
]

"""What the pages and the API both read from a request."""

import re
from typing import cast

from starlette.requests import Request

from indexer.errors import VaultError
from indexer.search import Sort
from vault_kit.search import SearchResults
from vault_kit.serve.web.notes import NotePage
from vault_kit.serve.web.searchers import Searchers
from vault_kit.serve.web.site import Site

LONGEST_QUERY = 2000
MOST_RESULTS = 1000


def site_of(request: Request) -> Site:
    site: Site = request.app.state.live.site
    return site


def note_page(request: Request) -> NotePage:
    return NotePage(site_of(request), request.app.state.access.remote_images, request.query_params)


def number(request: Request, name: str, default: int, most: int) -> int:
    text = request.query_params.get(name) or str(default)
    if not re.fullmatch(r"[0-9]{1,9}", text) or not 1 <= int(text) <= most:
        raise VaultError(f"{name} must be a whole number from 1 to {most:,}")
    return int(text)


async def found(request: Request, default_limit: int) -> SearchResults:
    query, limit = request.query_params.get("q", ""), number(request, "limit", default_limit, MOST_RESULTS)
    if len(query) > LONGEST_QUERY:
        raise VaultError(f"q may have up to {LONGEST_QUERY:,} characters")
    searchers: Searchers = request.app.state.searchers
    sort = cast(Sort, request.query_params.get("sort") or "relevance")  # the search refuses any other word
    return await searchers.search(site_of(request), query, limit, sort)

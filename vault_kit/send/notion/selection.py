"""Which wiki pages go to Notion, and why the others do not."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from indexer.errors import VaultError
from indexer.markdown import NoteInfo
from vault_kit.send.notion.databases import id_in
from vault_kit.send.notion.rich_text import Json
from vault_kit.settings import NotionSettings
from vault_kit.wiki import Publishable, distrust, type_of

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot

Status = Literal["created", "updated", "unchanged", "skipped", "untrusted", "deleted", "failed"]


@dataclass
class PageResult:
    path: str
    status: Status
    reason: str = ""
    database: str = ""  # the route's name
    url: str = ""
    requests: list[Json] = field(default_factory=list)  # in a dry run


def wiki_pages(vault: "Snapshot") -> dict[str, NoteInfo]:
    return vault.catalog.infos(filter(vault.config.is_wiki_page, vault.catalog.note_paths()))


def select(
    vault: "Snapshot", notes: Collection[str], databases: Collection[str]
) -> tuple[list[PageResult], dict[str, Publishable]]:
    """A result for each wiki page (or each of `notes`) as it would end, and the pages that qualify."""
    config = vault.config
    paths = {vault.find(note) for note in notes}
    if stranger := next((path for path in paths if not config.is_wiki_page(path)), None):
        raise VaultError(f"{stranger} is not a wiki page, and only those are published")
    routes = config.get(NotionSettings).routes()
    results, pages = [], {}
    infos = wiki_pages(vault)
    for path in sorted(paths or infos):
        properties = infos[path].properties
        type = type_of(properties)
        url = str(properties.get("notion-url") or "")
        name = next((name for name, route in routes.items() if type in (route.types or ())), "")
        if refusal := vault.privacy.refusal(path):
            result = PageResult(path, "skipped", refusal)
        elif vault.is_hidden(path):
            result = PageResult(path, "skipped", "it is excluded or generated")
        elif doubt := distrust(vault, properties):
            status: Status = "untrusted" if properties.get("notion-id") else "skipped"
            result = PageResult(path, status, doubt, name, url)
        elif not name:
            result = PageResult(path, "skipped", f"no database takes the type '{type}'")
        elif name not in databases:
            result = PageResult(path, "skipped", f"the database '{name}' is not connected", name)
        else:
            page = pages[path] = Publishable.of(next(iter(vault.catalog.notes([path]))))
            status = "created" if not page.notion_id else "updated" if page.is_due(vault) else "unchanged"
            result = PageResult(path, status, "", name, url)
        results.append(result)
    owners: dict[str, list[str]] = {}
    for path, info in infos.items():
        owners.setdefault(id_in(str(info.properties.get("notion-id"))), []).append(path)
    for result in results:
        if result.path in pages and (fault := _id_fault(pages[result.path], owners)):
            result.status, result.reason = "failed", fault
            del pages[result.path]
    return results, pages


def _id_fault(page: Publishable, owners: dict[str, list[str]]) -> str:
    if not page.notion_id:
        return ""
    if not (id := id_in(page.notion_id)):
        return "its notion-id is not a Notion id. Correct it, or remove it."
    if twin := next((path for path in owners[id] if path != page.path), None):
        return f"{twin} has the same notion-id. Remove the notion- properties from the copy."
    return ""

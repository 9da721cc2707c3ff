"""Which database each route means on this device, and how a page fills its properties."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from indexer.errors import VaultError
from indexer.language import parse_date
from indexer.markdown import plain_text
from vault_kit.changes import redact
from vault_kit.send.lengths import shortened
from vault_kit.send.notion.rich_text import ITEMS, TEXT, Json, TextRun, rich_text
from vault_kit.settings import NotionRoute, NotionSettings, device_table, nearest, save_settings

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot
    from vault_kit.wiki import Publishable

# The kinds of property that can hold each part of a page. A dry run assumes the first.
_KINDS = {
    "title": ("title",),
    "domain": ("select", "multi_select", "rich_text"),
    "body": ("rich_text",),
    "tags": ("multi_select", "rich_text"),
    "created": ("date", "rich_text"),
    "type": ("select", "multi_select", "rich_text"),
}
_OPTION = 100  # units in the name of an option


@dataclass(frozen=True)
class _Connections:
    vaults: Mapping[str, Mapping[str, str]] = field(default_factory=dict)


class NotionDatabase(NamedTuple):
    source: str  # the id of its data source
    columns: dict[str, tuple[str, str]]  # for each part of a page, the property's name and kind

    def values(self, page: "Publishable", prose: str) -> Json:
        stated = page.properties
        created = parse_date(stated.get("created"))
        parts = {
            "title": [redact(page.title)[0]],
            "domain": _words(stated.get("domain")),
            "body": [prose],
            "tags": [tag for text in _words(stated.get("tags")) for tag in re.findall(r"[^\s,#]+", text)],
            "created": [str(created)] if created else [],
            "type": [page.type],
        }
        return {name: {kind: _value(kind, parts[part])} for part, (name, kind) in self.columns.items()}


def connected(vault: "Snapshot") -> Mapping[str, str]:
    """The database ids that the person gave this vault on this device, by route."""
    ids = device_table("notion", _Connections).vaults.get(str(vault.root), {})
    return {name: _database_id(link) for name, link in ids.items()}


def connect(vault: "Snapshot", links: Mapping[str, str], *, dry_run: bool) -> dict[str, str | None]:
    """Save each route's database. An empty link disconnects it."""
    routes = vault.config.get(NotionSettings).routes()
    for name, link in links.items():
        if link and name not in routes:
            raise VaultError(f"no database is called '{name}' in [notion.databases]; {nearest(name, routes)}")
    ids = {name: _database_id(link) if link else None for name, link in links.items()}
    if not dry_run:
        save_settings({"notion": {"vaults": {str(vault.root): ids}}})
    return ids


def id_in(link: str) -> str:
    """The id in a Notion link or id, without dashes, or "". What follows `?` names a view."""
    path = re.split(r"[?#]", link.strip())[0].rstrip("/")
    found = re.search(r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}$", path.lower())
    return found[0].replace("-", "") if found else ""


def _database_id(link: str) -> str:
    if id := id_in(link):
        return id
    raise VaultError('that is no link to a Notion database. Use "Copy link" in its menu, with --connect.')


def assumed(name: str, route: NotionRoute) -> NotionDatabase:
    named = {"title": "Name"} | route.properties()
    return NotionDatabase(
        f"<data source of {name}>", {part: (n, _KINDS[part][0]) for part, n in named.items()}
    )


def checked(name: str, route: NotionRoute, source: Json) -> NotionDatabase:
    """The route against the real schema. Raises one error that lists all that does not fit."""
    kinds = {key: value["type"] for key, value in source["properties"].items()}
    named = {"title": next(key for key in kinds if kinds[key] == "title")} | route.properties()
    faults = []
    for part, key in named.items():
        if key not in kinds:
            fitting = [other for other in kinds if kinds[other] in _KINDS[part]]
            hint = f" ({nearest(key, fitting)})" if fitting else ""
            faults.append(f"{part} goes to '{key}', which it lacks{hint}")
        elif kinds[key] not in _KINDS[part]:
            faults.append(f"{part} needs {' or '.join(_KINDS[part])}, but '{key}' is {kinds[key]}")
    if faults:
        raise VaultError(
            f"the Notion database for '{name}' does not fit, so nothing was sent: {'; '.join(faults)}. "
            f'Change the database, or [notion.databases.{name}] in vault-kit.toml ("" leaves a part out).'
        )
    return NotionDatabase(source["id"], {part: (key, kinds[key]) for part, key in named.items()})


def _words(value: object) -> list[str]:
    if isinstance(value, list):
        return [word for item in value for word in _words(item)]
    return [] if value is None or isinstance(value, dict) else [plain_text(redact(str(value))[0])]


def _value(kind: str, words: list[str]) -> object:
    if kind in ("title", "rich_text"):
        return rich_text([TextRun(shortened(", ".join(words), TEXT))])
    if kind == "date":
        return {"start": words[0]} if words else None
    # An option's name cannot hold a comma, nor differ from another's only by case.
    names = (shortened(" ".join(word.replace(",", " ").split()), _OPTION) for word in words)
    options = list({name.lower(): {"name": name} for name in names if name}.values())
    return options[:ITEMS] if kind == "multi_select" else next(iter(options), None)

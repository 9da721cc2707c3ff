"""The properties and headings of a new page: the layout's or, in an adopted wiki, those of its own pages."""

import datetime
import re
from typing import Any

from indexer.edit import render_properties
from vault_kit.changes import inline
from vault_kit.settings import AdoptedSettings, Config
from vault_kit.wiki.directory import SOURCE_PAGE
from vault_kit.wiki.page import KEY_POINTS, WikiPage

DATED = re.compile(r"(?i)updated|modified|created|ingested|added|^date$")  # properties that start as today
UPDATED = re.compile(r"(?i)updated|modified")
# The properties that vault-kit needs on its own pages, even in a wiki that has none of them.
_OURS = ("reviewer", "aliases", "question", "conflict_id", "supersedes", "superseded_by")
_OURS_BY_TYPE = {SOURCE_PAGE: ("sources", "source_hash"), "contradiction": ("sources", "related", "status")}


class PageStyle:
    def __init__(self, config: Config, today: datetime.date) -> None:
        self._config, self._today = config, today
        self._learned = config.get(AdoptedSettings)
        self.is_adopted = bool(self._learned.properties)

    def written_type(self, type: str) -> str:
        return self._learned.source_type if type == SOURCE_PAGE else type

    def is_learned(self, type: str) -> bool:
        return self.written_type(type) in self._learned.properties

    def keys(self, type: str) -> tuple[str, ...]:
        """The properties that the wiki's own pages of this type have."""
        known = self._learned.properties
        return known.get(self.written_type(type), known.get("concept", ()))

    def sections(self, type: str) -> tuple[str, ...]:
        return self._learned.sections.get(self.written_type(type), ())

    def lead_section(self, page: WikiPage) -> str:
        """The heading that a page opens with, in a wiki whose pages have no title."""
        return "" if self._learned.heading else next(iter(self.sections(page.type)), "")

    def lead_label(self) -> str:
        return next((f"**{label}**: " for label in self._learned.fields[:1] if not DATED.search(label)), "")

    def points_section(self) -> str:
        return next(iter(self.sections(SOURCE_PAGE)[not self._learned.heading :]), KEY_POINTS)

    def links_section(self, page: WikiPage, *, were_updated: bool) -> str:
        """Where a page lists others. A heading such as "Pages updated" is only for those that were."""
        usual = self.sections(page.type) or self.sections("concept")
        fitting = (name for name in usual if were_updated or not UPDATED.search(name))
        return next((name for name in fitting if re.search(r"(?i)related|pages|see also", name)), "Related")

    def sources_section(self, page: WikiPage) -> str:
        """Where an adopted wiki's pages list their sources; "" if this page should not."""
        usual = () if self.is_theirs(page) or page.may_set("sources") else self.sections(page.type)
        return next((name for name in usual if re.search(r"(?i)sources|references", name)), "")

    def is_theirs(self, page: WikiPage) -> bool:
        return self.is_adopted and not (page.is_new or page.properties.keys() & {"reviewer", "source_hash"})

    def restrict(self, page: WikiPage) -> WikiPage:
        """An adopted wiki's pages keep their properties, and new ones get few that theirs lack."""
        if self.is_adopted:
            type = SOURCE_PAGE if page.type == self._learned.source_type else page.type
            ours = (*self.keys(type), *_OURS, *_OURS_BY_TYPE.get(type, ()))
            page.settable = () if self.is_theirs(page) else ours
            page.order = self.sections(type)
        return page

    def new_text(self, path: str, type: str, title: str) -> str:
        today, config = self._today, self._config
        properties: dict[str, Any] = {"title": title, "type": self.written_type(type)}
        if self.is_adopted:
            known = properties | {"name": title}
            own = {key: today if DATED.search(key) else known.get(key) for key in self.keys(type)}
            properties = {key: value for key, value in own.items() if value}
            properties |= {"type": known["type"]} | ({} if "name" in own else {"title": title})
        else:
            properties |= {"sources": [], "related": [], "created": today, config.formats.updated: today}
            properties |= {"last_confirmed": today, "confidence": "low"}
        for schema in config.schemas.values():
            if schema.covers(path, properties):
                for key, value in schema.starting_values(title, today).items():
                    properties.setdefault(key, value)
        blocks = [f"# {inline(title)}"] if self._learned.heading else []
        blocks += [f"**{label}**:" for label in self._learned.fields[bool(self.lead_label()) :]]
        return "\n".join([render_properties(properties), *(f"{block}\n" for block in blocks)])

    def stamp(self, page: WikiPage, sources: list[str]) -> None:
        """Date a page whose facts have changed. `sources` are links to what it cites."""
        page.set(self._config.formats.updated, self._today)
        for label in () if self.is_theirs(page) else self._learned.fields:
            # Only a field that is empty, or still holds nothing but what was put there.
            field = rf"(?m)^(\*\*{re.escape(label)}\*\*:)(?: [\d-]{{10}}|(?:,? \[\[[^\]]*\]\])*)$"
            value = str(self._today) if DATED.search(label) else ", ".join(sources)
            found = re.search(field, page.text)
            if found and re.search(r"(?i)updated|modified|source", label):
                page.text = page.text.replace(found[0], f"{found[1]} {value}".strip(), 1)

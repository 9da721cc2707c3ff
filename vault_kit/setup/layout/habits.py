"""What a wiki's own pages show of its folders, properties, headings, file names and log."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import mean
from typing import Any, NamedTuple

from indexer.markdown import Note
from indexer.paths import folder_of, name_of
from vault_kit.settings import Config
from vault_kit.wiki import SOURCE_PAGE, SOURCE_TYPES, UPDATED, log_style_of, type_of

_LEAST_PAGES = 5  # fewer show no habit
_USUAL_HEADING = 0.3  # of a type's pages
_FIELD = re.compile(r"(?m)^\*\*([\w ]{1,30})\*\*: ")
_RAW = re.compile(r"(?<![\w/.-])(_?raw)/")


class Habits(NamedTuple):
    folders: dict[str, str]  # by type of page; "." for the top of the vault
    settings: dict[tuple[str, str], Any]  # by table and key


def habits_of(config: Config, pages: Sequence[Note], log: str, schema: str) -> Habits:
    """The settings that would make new pages look like these. Empty if they fit the layout."""
    habits = Habits({}, {})
    if (style := log_style_of(log)) and style != config.formats.log:
        habits.settings["formats", "log"] = style
    if len(pages) < _LEAST_PAGES or _most(_fits(config, page) for page in pages):
        return habits
    by_type: dict[str, list[Note]] = {}
    for page in pages:
        in_sources = name_of(folder_of(page.path)).lower() == "sources"
        by_type.setdefault(type_of(page.properties) or ("source" if in_sources else "concept"), []).append(
            page
        )
    by_type = {type: own for type, own in by_type.items() if len(own) > 1}
    if not by_type:
        return habits
    source_type = next((type for type in SOURCE_TYPES if type in by_type), SOURCE_PAGE)
    for type, own in by_type.items():
        folder = Counter(folder_of(page.path) or "." for page in own).most_common(1)[0][0]
        habits.folders[SOURCE_PAGE if type == source_type else type] = folder
    general = habits.folders.get("concept") or next(iter(habits.folders.values()))
    habits.folders.update({type: general for type in config.folders.pages if type not in habits.folders})
    properties = {type: _usual([list(page.properties) for page in own], 0.5) for type, own in by_type.items()}
    headings = {
        type: _usual([[h.text for h in page.headings if h.level == 2] for page in own], _USUAL_HEADING)
        for type, own in by_type.items()
    }
    dated = Counter(key for keys in properties.values() for key in keys if UPDATED.search(key))
    is_slugged = _most(name_of(page.path) == name_of(page.path).lower().replace(" ", "-") for page in pages)
    learned = {
        ("formats", "page"): "{slug}" if is_slugged else "{name}",
        ("formats", "updated"): dated.most_common(1)[0][0] if dated else config.formats.updated,
        ("adopted", "source_type"): source_type,
        ("adopted", "heading"): _most(bool(p.headings) and p.headings[0].level == 1 for p in pages),
        ("adopted", "fields"): _usual([_FIELD.findall(p.body().partition("\n## ")[0]) for p in pages], 0.5),
        ("adopted", "properties"): properties,
        ("adopted", "sections"): {type: names for type, names in headings.items() if names},
    }
    habits.settings.update(learned)
    # The layout's own schemas would only find fault with pages that never followed them.
    habits.settings.update({("schemas", name): {"folders": []} for name in config.schemas if "page" in name})
    if raw := Counter(_RAW.findall(f"{schema}\n{log}")).most_common(1):
        habits.settings["paths", "raw"] = raw[0][0]
    return habits


def _fits(config: Config, page: Note) -> bool:
    schemas = [schema for schema in config.schemas.values() if schema.covers(page.path, page.properties)]
    return bool(schemas) and not any(next(schema.faults(page.properties), None) for schema in schemas)


def _most(facts: Iterable[bool]) -> bool:
    return mean(facts) > 0.5


def _usual(lists: Sequence[Sequence[str]], share: float) -> list[str]:
    """What more than this share of the lists has, and three if there are so many, in its usual order."""
    places: dict[str, list[float]] = {}
    for items in lists:
        for at, item in enumerate(dict.fromkeys(items)):
            places.setdefault(item, []).append(at / len(items))
    usual = [
        item for item, seen in places.items() if len(seen) > max(share * len(lists), min(2, len(lists) - 1))
    ]
    return sorted(usual, key=lambda item: mean(places[item]))

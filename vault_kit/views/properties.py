"""A vault's properties, with their types, counts and values."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from vault_kit.system import dumps

PropertyType = Literal["text", "list", "number", "checkbox", "date", "datetime", "object"]
_ASSIGNED: dict[str, PropertyType] = {
    **dict.fromkeys(("multitext", "tags", "aliases"), "list"),
    **{name: name for name in ("text", "number", "checkbox", "date", "datetime")},
}


class PropertyUse(NamedTuple):
    path: str
    key: str
    value: Any
    is_inline: bool


class PropertyCount(NamedTuple):
    name: str
    type: PropertyType  # as assigned in Obsidian, else that of most values
    notes: int
    types: dict[PropertyType, int]  # how many values are of each type; empty values are of none
    inline: int  # how many of the notes have it as `key:: value`


class ValueCount(NamedTuple):
    value: Any
    notes: int

    @property
    def text(self) -> str:
        return _as_text(self.value)


def property_counts(uses: Iterable[PropertyUse], assigned: Mapping[str, Any]) -> list[PropertyCount]:
    """Most used first. Case is ignored, and each name is shown as it is most often spelled."""
    by_name: dict[str, list[PropertyUse]] = {}
    for use in uses:
        by_name.setdefault(use.key.lower(), []).append(use)
    chosen = {name.lower(): _ASSIGNED.get(str(kind)) for name, kind in assigned.items()}
    counts = []
    for name, found in by_name.items():
        types = dict(Counter(filter(None, map(_type_of, found))).most_common())
        spelling = Counter(use.key for use in found).most_common(1)[0][0]
        notes, inline = {use.path for use in found}, {use.path for use in found if use.is_inline}
        kind = chosen.get(name) or next(iter(types), "text")
        counts.append(PropertyCount(spelling, kind, len(notes), types, len(inline)))
    return sorted(counts, key=lambda count: (-count.notes, count.name.lower()))


def value_counts(uses: Iterable[PropertyUse]) -> list[ValueCount]:
    """Most used first. Each member of a list counts by itself, and every empty value is null."""
    values: dict[str, tuple[Any, set[str]]] = {}
    for use in uses:
        for member in (use.value or [None]) if isinstance(use.value, list) else [use.value]:
            value = None if member == "" else member
            values.setdefault(_as_text(value), (value, set()))[1].add(use.path)
    ordered = sorted(values.items(), key=lambda entry: (-len(entry[1][1]), entry[0].lower()))
    return [ValueCount(value, len(paths)) for _, (value, paths) in ordered]


def _as_text(value: object) -> str:
    return "(empty)" if value is None else value if isinstance(value, str) else dumps(value)


def _type_of(use: PropertyUse) -> PropertyType | None:
    match use.value:
        case None | "":
            return None
        case bool():
            return "checkbox"
        case int() | float():
            return "number"
        case list():
            return "list"
        case dict():
            return "object"
    if use.value.startswith(("{{", "<%")):  # a template has yet to fill it in
        return None
    if day := re.fullmatch(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d\S*)?", use.value):
        return "datetime" if day[1] else "date"
    if use.is_inline and re.fullmatch(r"-?\d+(\.\d+)?", use.value):
        return "number"
    return "checkbox" if use.is_inline and use.value.lower() in ("true", "false") else "text"

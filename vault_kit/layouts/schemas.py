"""`[schemas.NAME]`: the properties that the notes of a folder or a type must have."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from indexer.paths import glob_matcher

PropertyType = Literal["text", "list", "number", "checkbox", "date", "pages", "kebab-list", "staleness"]


@dataclass(frozen=True)
class Schema:
    folders: tuple[str, ...] = ()  # globs of the notes that it covers
    note_types: tuple[str, ...] = ()  # or the values of `type` that it covers; with both, a note needs both
    skip: tuple[str, ...] = ()  # globs that it leaves out
    required: tuple[str, ...] = ()  # properties that must be present
    values: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # allowed values, by property
    types: Mapping[str, PropertyType] = field(default_factory=dict)  # the type of each property
    unknown: str = ""  # a value that is legal everywhere, such as "Unknown"

    def covers(self, path: str, properties: Mapping[str, Any]) -> bool:
        in_folders, skipped = self._matchers
        if not (self.folders or self.note_types) or (self.folders and not in_folders(path)) or skipped(path):
            return False
        written = properties.get("type")
        types = {str(value).lower() for value in (written if isinstance(written, list) else [written])}
        return not self.note_types or any(name.lower() in types for name in self.note_types)

    @cached_property
    def _matchers(self) -> tuple[Callable[[str], bool], Callable[[str], bool]]:
        return glob_matcher(self.folders), glob_matcher(self.skip)

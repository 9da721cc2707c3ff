"""Which pages there are and what they are called, with those that a run has not written yet."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from indexer.language import name_key, name_words
from vault_kit.wiki.page import title_of, type_of

SOURCE_PAGE = "source-summary"
# Pages about one source, one question or one disagreement. Any other page has a subject.
SOURCE_TYPES = (SOURCE_PAGE, "source", "summary")  # the others are those of adopted wikis
_NO_SUBJECT = (*SOURCE_TYPES, "contradiction", "raw")
_LONGEST_NAME = 12  # words
_DISTINCTIVE = 8  # letters; a shorter word in lower case, such as "search", is seldom meant as the name


class NameMatch(NamedTuple):
    start: int
    end: int
    value: str


class PageNames:
    """Finds known names in plain text, the longest first."""

    def __init__(self, names: Iterable[tuple[str, str]] = ()) -> None:
        self._values: dict[str, str] = {}
        self._closed_up: dict[str, str] = {}  # "ClusterQueue" for "cluster queue"
        self._starts: set[str] = set()
        for name, value in names:
            self.add(name, value)

    def add(self, name: str, value: str) -> None:
        """The first value for a name stays."""
        key = name_key(name)
        self._values.setdefault(key, value)
        closed_up = name_key(name, closed_up=True)
        self._closed_up.setdefault(closed_up, value)
        self._starts.update([key.partition(" ")[0], closed_up])

    def get(self, name: str) -> str | None:
        return self._value(name_key(name))

    def _value(self, key: str) -> str | None:
        return self._values.get(key) or self._closed_up.get(key)

    def within(self, text: str, *, loosely: str = "") -> Iterator[NameMatch]:
        """`loosely` is a value whose name counts however it is written."""
        words = name_words(text)
        keys = [word.key for word in words]
        at = 0
        while at < len(words):
            sizes = range(min(_LONGEST_NAME, len(words) - at), 0, -1) if keys[at] in self._starts else ()
            for size in sizes:
                value = self._value(" ".join(keys[at : at + size]))
                start, end = words[at].start, words[at + size - 1].end
                if value and (value == loosely or _is_meant(text, start, end, size)):
                    yield NameMatch(start, end, value)
                    at += size - 1
                    break
            at += 1


def _is_meant(text: str, start: int, end: int, size: int) -> bool:
    written = text[start:end]
    if re.search(r"[\w][./\\@-]$", text[max(start - 2, 0) : start]) or re.match(r"[./\\@]\w", text[end:]):
        return False  # part of a file name, an address or a longer word
    if size > 1:
        return not re.search(r"[,;()\[\]|]|[.:] ", written)
    if written.islower():
        return len(written.removesuffix("s")) >= _DISTINCTIVE
    return not re.match(r" [A-Z][a-z]", text[end:])  # else it only begins a longer name


class Directory:
    def __init__(self) -> None:
        self.properties: dict[str, dict[str, Any]] = {}
        self.subjects = PageNames()

    def add(self, path: str, properties: dict[str, Any], stands_for: str = "") -> None:
        """`stands_for` is the page that its names lead to, where that is another."""
        self.properties[path] = properties
        if type_of(properties) not in _NO_SUBJECT:
            aliases = properties.get("aliases")
            names = [title_of(path, properties), *(aliases if isinstance(aliases, list) else [aliases])]
            for name in [*names, title_of(path, {})]:
                if isinstance(name, str) and name.strip():
                    self.subjects.add(name, stands_for or path)

    def has_subject(self, path: str) -> bool:
        return path in self.properties and type_of(self.properties[path]) not in _NO_SUBJECT

    def of_type(self, type: str) -> list[str]:
        types = SOURCE_TYPES if type == SOURCE_PAGE else (type,)
        return [path for path, properties in self.properties.items() if type_of(properties) in types]

    def title(self, path: str) -> str:
        return title_of(path, self.properties.get(path, {}))

"""A note's properties: where they are, their values, and the tags, aliases and links among them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Any, NamedTuple

from frontmatter.default_handlers import YAMLHandler

from indexer.errors import UnreadableError
from indexer.files import Positions
from indexer.markdown import yaml_reader
from indexer.markdown.inline import TAG, whole_link
from indexer.markdown.model import Link, Problem
from indexer.markdown.references import REFERENCE_KEYS

# Obsidian's fences: the first opens the file and stands alone, and the second is any line that starts so.
_FENCE = re.compile(r"---(?:(?<=\A---)[ \t]*(?:\r\n|\r|\n)|(?<=[\r\n]---)[^\r\n]*(?:\r\n|\r|\n|\Z))")
# `frontmatter.loads` is not used, since it strips the text and so moves every line.
_HANDLER = YAMLHandler(fm_boundary=_FENCE)
# These three are for slips, so most runs never compile them.
_STARTS_LIKE_YAML = r"(?:[ \t]*+(?:#.*+)?\n)*+[ \t]*+(?:\{|[^\s>*!\[-][^\n:]{0,60}:(?!//))"
_UNQUOTED_LINK = r"\[\[[^\[\]\n]+\]\]"
_TAG_AS_COMMENT = rf"(?m)(?::|^[ \t]*-)((?:[ \t]+#{TAG},?)+)[ \t]*$"
_WHOLE_TAG = re.compile(TAG)


class Frontmatter(NamedTuple):
    """Offsets in the text: the YAML is `text[start:end]`, and the body begins at `body`."""

    start: int
    end: int
    body: int


class Properties(NamedTuple):
    values: dict[str, Any]
    lines: dict[str, int]  # of each top-level key
    title: str
    aliases: list[str]
    tags: list[str]
    links: list[Link]
    problems: list[Problem]
    body: int  # the offset of the body; 0 when a leading `---` is only a rule

    @property
    def invalid(self) -> Problem | None:
        return next((problem for problem in self.problems if problem.kind == "invalid-frontmatter"), None)


def split_frontmatter(text: str) -> Frontmatter | None:
    """Where the two fences are, with any line ends. `read_properties` says whether properties lie between."""
    if not (opening := _FENCE.match(text)):
        return None
    try:
        source, body = _HANDLER.split(text)
    except ValueError:  # there is no second fence
        return None
    return Frontmatter(opening.end(), opening.end() + len(source), len(text) - len(body))


def read_properties(text: str) -> Properties:
    """The properties of a note with LF line ends. Raises UnreadableError past a limit."""
    place = split_frontmatter(text)
    if place is None:
        return no_properties()
    source = text[place.start : place.end]
    positions = Positions(source, first_line=2)
    try:
        document = yaml_reader.load(source)
    except yaml_reader.YamlError as error:
        if not re.match(_STARTS_LIKE_YAML, source):
            return no_properties()
        line, column = positions.at(min(error.offset, len(source) - 1))
        advice = _advice(source.split("\n")[line - 2]) or error
        message = f"the properties are not valid YAML, so Obsidian ignores them all: {advice}"
        return no_properties(place.body, Problem("invalid-frontmatter", message, line, column))
    if not isinstance(document.value, dict):
        return no_properties(place.body if document.value is None else 0)
    return _PropertyReader(source, document, positions).read(place.body)


def _advice(line: str) -> str:
    """The way out of the commonest slips with links, for which the YAML parser's own words are no help."""
    if re.search(r"\]\]\"?,? *+\"?\[\[", line) and re.match(r"[^:]++: ++\"?\[\[", line):
        return 'write several links as a list: ["[[a]]", "[[b]]"]'
    if re.match(r"(?:[^:\[]++:| *+-) ++\[(?:\[[^\[\]]++\]\] *+\S|[^\[\]]*+\]\()", line):
        return "put a value that starts with a link in quotes"
    return ""


def no_properties(body: int = 0, *problems: Problem) -> Properties:
    return Properties({}, {}, "", [], [], [], list(problems), body)


class _PropertyReader:
    """Reads what the writer meant, and notes where Obsidian would not."""

    def __init__(self, source: str, document: yaml_reader.YamlDocument, positions: Positions) -> None:
        self._source = source
        self._document = document
        self._positions = positions
        self._values: dict[str, Any] = dict(document.value)
        self._problems: list[Problem] = []

    def read(self, body: int) -> Properties:
        title = ""
        aliases: list[str] = []
        tags: list[str] = []
        links = list(self._quoted_links())
        for key, value in self._document.value.items():
            name = key.lower()
            if name in ("tags", "tag"):
                tags += self._tags(key)
            elif name in ("aliases", "alias"):
                aliases += self._aliases(key)
            elif name == "title" and not isinstance(value, list | dict) and not _is_placeholder(value):
                title = " ".join(" ".join(self._texts(key)).split()) if value is not None else ""
            elif name in REFERENCE_KEYS:  # elsewhere, an unquoted [[x]] is only a list in a list
                links += self._unquoted_links(key)
            if name in ("tag", "alias", "cssclass") and value:
                plural = f"{name}es" if name.endswith("s") else f"{name}s"
                self._legacy(key, f"Obsidian ignores '{key}'; rename it to '{plural}' and make it a list")
        lines = {key: self._positions.at(offset)[0] for key, offset in self._document.keys.items()}
        links.sort(key=lambda link: (link.line, link.column))
        return Properties(self._values, lines, title, aliases, tags, links, self._problems, body)

    def _legacy(self, key: str, message: str) -> None:
        line, column = self._positions.at(self._document.keys[key])
        if all(problem.line != line for problem in self._problems):
            self._problems.append(Problem("legacy-property", message, line, column))

    def _texts(self, key: str) -> list[str]:
        return [scalar.text for scalar in self._document.scalars if scalar.key == key]

    def _items(self, key: str) -> list[Any]:
        value = self._values[key]
        items = value if isinstance(value, list) else [value]
        return [item for item in items if isinstance(item, str | int | float) and not _is_placeholder(item)]

    def _span(self, key: str) -> tuple[int, int]:
        start = self._document.keys[key]
        return start, min(
            (at for at in self._document.keys.values() if at > start), default=len(self._source)
        )

    def _tags(self, key: str) -> list[str]:
        words: list[str] = []
        for item in (item.strip() for item in self._items(key) if isinstance(item, str)):
            parts = item.replace(",", " ").split()
            if len(parts) > 1 and key.lower() == "tags":
                self._legacy(key, f"Obsidian ignores the tag '{item}'; list each tag alone, without spaces")
            one_name = len(parts) > 1 and isinstance(self._values[key], list) and not {",", "#"} & set(item)
            words += [] if one_name else parts
        for comment in self._tags_as_comments(key) if "#" in self._source else ():
            self._legacy(key, f"YAML reads '{comment[1].strip()}' as a comment; drop the # or quote the tag")
            words += comment[1].replace(",", " ").split()
        tags = (word.removeprefix("#") for word in words)
        return [tag for tag in tags if _WHOLE_TAG.fullmatch(tag) and not tag.isdigit()]

    def _tags_as_comments(self, key: str) -> Iterator[re.Match[str]]:
        return re.compile(_TAG_AS_COMMENT).finditer(self._source, *self._span(key))

    def _aliases(self, key: str) -> list[str]:
        items = self._items(key)
        if key.lower() == "alias" and isinstance(self._values[key], str):
            items = [part for item in items for part in item.split(",")]
        elif not all(isinstance(item, str) for item in items):
            self._legacy(key, "Obsidian ignores an alias that is a number, true or false; put it in quotes")
            items = [text for text in self._texts(key) if text not in ("null", "~")]
        return [item.strip() for item in items if item.strip()]

    def _quoted_links(self) -> Iterator[Link]:
        for scalar in self._document.scalars:
            if scalar.text.startswith("[") and (link := whole_link(scalar.text)):
                line, column = self._positions.at(max(self._source.find("[", scalar.start), scalar.start))
                yield link._replace(kind="property", line=line, column=column, key=scalar.key)

    def _unquoted_links(self, key: str) -> list[Link]:
        value = self._values[key]
        if not isinstance(value, list) or not any(isinstance(item, list) for item in value):
            return []
        scalars = [scalar for scalar in self._document.scalars if scalar.key == key]
        starts = [scalar.start for scalar in scalars]
        links: list[Link] = []
        meant: list[tuple[int, str]] = []
        inside: set[int] = set()
        for match in re.compile(_UNQUOTED_LINK).finditer(self._source, *self._span(key)):
            within = starts[bisect_right(starts, match.start()) : bisect_left(starts, match.end())]
            if within and match.group()[2] not in "\"'" and (link := whole_link(match.group())):
                line, column = self._positions.at(match.start())
                links.append(
                    link._replace(kind="property", syntax="unquoted", line=line, column=column, key=key)
                )
                meant.append((match.start(), match.group()))
                inside.update(within)
        if links:
            self._legacy(key, f'Obsidian ignores an unquoted link; write "{links[0].raw}"')
            meant += [(s.start, s.text) for s in scalars if s.start not in inside and s.text]
            self._values[key] = [text for _, text in sorted(meant)]
        return links


def _is_placeholder(value: object) -> bool:
    return isinstance(value, str) and ("{{" in value or "<%" in value)


class SplitNote(NamedTuple):
    properties: dict[str, Any]
    body: str
    is_valid: bool = True  # whether its properties could be read

    @property
    def heading(self) -> str:
        """The title that it opens with, if any."""
        first = self.body.lstrip().partition("\n")[0]
        return first[2:].strip() if first.startswith("# ") else ""


def split_note(text: str) -> SplitNote:
    try:
        properties = read_properties(text)
    except UnreadableError:
        return SplitNote({}, text, is_valid=False)
    return SplitNote(properties.values, text[properties.body :], properties.invalid is None)

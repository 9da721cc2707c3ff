"""Where tags, fields and properties are written in a note (LF), for edits that change them.

The parser keeps no columns for tags and fields. So every candidate gets a numbered mark and the text is
parsed again: the marks that come back stand on real ones, and no rule of the syntax is written twice.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from indexer.markdown import yaml_reader
from indexer.markdown.canvas import after_characters
from indexer.markdown.inline import TAG
from indexer.markdown.model import Note
from indexer.markdown.parser import parse_note
from indexer.markdown.properties import split_frontmatter
from indexer.paths import is_canvas

_MARK = "\ua66e"  # a letter, so that it is part of a tag or a key
_MARKED = re.compile(rf"{_MARK}(\d+){_MARK}")
_AFTER_HASH = re.compile(r"#(?=[^\s#])")
_LISTED_TAG = re.compile(rf"""(?<![^\s,\["']){TAG}""")
_KEY = re.compile(r""""(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'|.*?(?=[ \t]*:(?!\S)|$)""", re.MULTILINE)


class NamePlace(NamedTuple):
    name: str
    start: int
    end: int


def is_tag(name: str) -> bool:
    return re.fullmatch(TAG, name) is not None and not name.isdigit() and all(name.split("/"))


class Places:
    """Finds names in one note."""

    def __init__(self, note: Note) -> None:
        self._note = note

    def of_tags(self, text: str, tags: Sequence[str]) -> list[NamePlace]:
        """Every use of these of the note's tags, without the `#`, in the file's `text`."""
        note = self._note
        lower = text.lower()
        is_literal = len(lower) == len(text) and not is_canvas(note.path)
        if is_literal and all(lower.count(tag.lower()) == 1 and tag in text for tag in tags):
            return [
                NamePlace(tag, at := text.index(tag), at + len(tag)) for tag in tags
            ]  # no other candidate
        starts = {found.end() for found in _AFTER_HASH.finditer(text)}
        if any(key.lower() in ("tags", "tag") for key in note.properties):
            for scalar in (s for s in self.of_values() if s.key.lower() in ("tags", "tag")):
                starts |= {word.start() for word in _LISTED_TAG.finditer(text, scalar.start, scalar.end)}
        offsets, real = sorted(starts), {tag.lower() for tag in tags}
        places = []
        for marked in parse_note(note.path, _with_marks(text, offsets)).tags:
            if (mark := _MARKED.match(marked)) and (tag := marked[mark.end() :]).lower() in real:
                start = offsets[int(mark[1])]
                end = after_characters(text, start, len(tag)) if is_canvas(note.path) else start + len(tag)
                places.append(NamePlace(tag, start, end))
        return places

    def of_keys(self) -> list[NamePlace]:
        """The top-level keys of the properties, each with any quotes."""
        note = self._note
        if not note.properties or (yaml := split_frontmatter(note.text)) is None:
            return []
        keys = yaml_reader.load(note.text[yaml.start : yaml.end]).keys
        written = ((key, _KEY.match(note.text, yaml.start + at)) for key, at in keys.items())
        return [NamePlace(key, *found.span()) for key, found in written if found]

    def of_values(self) -> list[yaml_reader.Scalar]:
        """The values among the note's properties, with their offsets in its text."""
        note = self._note
        place = split_frontmatter(note.text)
        if place is None or not note.properties:
            return []
        scalars = yaml_reader.load(note.text[place.start : place.end]).scalars
        return [s._replace(start=s.start + place.start, end=s.end + place.start) for s in scalars]

    def of_field(self, key: str) -> list[NamePlace]:
        """The inline fields with this key, in any letter case, outside code."""
        note = self._note
        pattern = re.compile(rf"{re.escape(key)}(?=[*~`]*[ \t]*::)", re.IGNORECASE)
        found = [
            match for match in pattern.finditer(note.text) if not _in_code_span(note.text, match.start())
        ]
        if not found:
            return []
        places = []
        for field in parse_note(note.path, _with_marks(note.text, [match.end() for match in found])).fields:
            mark = _MARKED.search(field.key)
            if mark and field.is_written and _MARKED.sub("", field.key).strip("*~` ").lower() == key.lower():
                match = found[int(mark[1])]
                places.append(NamePlace(match[0], *match.span()))
        return places


def _in_code_span(text: str, at: int) -> bool:
    start = text.rfind("\n", 0, at) + 1
    spans = re.finditer(r"(`++).+?(?<!`)\1(?!`)", text[start:].partition("\n")[0])
    return any(span.start() < at - start < span.end() and "::" in span[0] for span in spans)


def _with_marks(text: str, offsets: Sequence[int]) -> str:
    pieces = (text[start:end] for start, end in zip([0, *offsets], offsets, strict=False))
    marked = "".join(f"{piece}{_MARK}{number}{_MARK}" for number, piece in enumerate(pieces))
    return marked + text[offsets[-1] if offsets else 0 :]

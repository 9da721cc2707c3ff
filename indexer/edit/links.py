"""Point a note's links at other paths or headings, changing nothing else in them."""

import json
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import quote

from indexer.edit.edits import EditError, Replace
from indexer.edit.yaml_editor import inline_yaml
from indexer.files import Positions, line_starts
from indexer.markdown import (
    REFERENCE_KEYS,
    Link,
    Note,
    Places,
    Scalar,
    after_characters,
    is_address,
    page_names,
    parse_note,
)
from indexer.paths import is_canvas

Choose = Callable[[Link], str | None]  # a link's new path, or None to leave it
_Span = tuple[int, int, str]  # a stretch of the text, and what takes its place
_Part = Callable[[Link, str], _Span]  # `_path_span` or `_subpath_span`


class LinkEditor:
    """The links of a note or a Canvas, whose `text` has LF line ends. Raises UnreadableError past a limit."""

    def __init__(self, path: str, text: str) -> None:
        self._note, self._text = parse_note(path, text), text

    def all(self) -> list[Link]:
        """Its links, and then the pages that `related` and its like name without brackets."""
        return self._note.links + [link for link, _ in _bare_names(self._note)]

    def retarget(self, choose: Choose) -> list[Replace]:
        """The edits that give each of `all` the path chosen for it."""
        bare = ((scalar, choose(link)) for link, scalar in _bare_names(self._note))
        renamed = (_scalar_span(self._note.text, scalar, new) for scalar, new in bare if new is not None)
        return self._edits([*self._spans(choose, _path_span), *renamed])

    def reanchor(self, choose: Choose) -> list[Replace]:
        """As `retarget`, for the heading or block after the `#` of links that have one."""
        return self._edits(self._spans(choose, _subpath_span))

    def _spans(self, choose: Choose, part: _Part) -> Iterator[_Span]:
        if is_canvas(self._note.path):
            return _canvas_spans(self._note, self._text, choose, part)
        return _note_spans(self._note, choose, part)

    def _edits(self, spans: Iterable[_Span]) -> list[Replace]:
        positions = Positions(self._text)
        return [Replace(*positions.at(start), self._text[start:end], new) for start, end, new in spans]


def _note_spans(note: Note, choose: Choose, part: _Part) -> Iterator[_Span]:
    starts, scalars = line_starts(note.text), Places(note).of_values()
    scalar_starts = [scalar.start for scalar in scalars]
    for link in note.links:
        if (path := choose(link)) is None:
            continue
        at = starts[link.line - 1] + link.column - 1
        start, end, written = part(link, path)
        raw = link.raw[:start] + written + link.raw[end:]
        if link.kind != "property":
            yield at + start, at + end, written
        elif link.syntax == "unquoted":
            yield at, at + len(link.raw), raw if inline_yaml(path, in_flow=True) == path else inline_yaml(raw)
        else:
            holder = scalars[bisect_right(scalar_starts, at) - 1]
            if holder.start <= at < holder.end and holder.text == link.raw:
                yield _scalar_span(note.text, holder, raw)


def _path_span(link: Link, path: str) -> _Span:
    """Where the path stands in the link as it was typed, and the new one as that syntax spells it."""
    if link.syntax != "markdown":
        match = re.match(r"!?\[\[\s*+(.?[^#|]*+)(#?)", link.raw[:-2])
        assert match is not None
        old = match[1] if match[2] else match[1].rstrip().removesuffix("\\")  # that of a table's `\|`
        return match.start(1), match.start(1) + len(old.rstrip()), path
    opening = link.raw.index("[") + len(link.display) + 2
    match = re.compile(r"\(\s*+(?:<((?:&#|[^#>])*)|((?:&#|[^#\s])*))").match(link.raw[:-1], opening)
    assert match is not None
    group = 2 if match[1] is None else 1
    return *match.span(group), _as_destination(path, match[group], angled=group == 1)


def _subpath_span(link: Link, subpath: str) -> _Span:
    path_start, path_end, _ = _path_span(link, "")
    start = link.raw.index("#", path_end if link.path else path_start) + 1
    if link.syntax != "markdown":
        old = link.raw[start:-2].partition("|")[0].rstrip().removesuffix("\\")
        return start, start + len(old), subpath
    angled = link.raw[path_start - 1] == "<"
    old = re.split(">" if angled else r"\s", link.raw[start:-1])[0]
    return start, start + len(old), _as_destination(subpath, old, angled)


def _as_destination(path: str, old: str, angled: bool) -> str:
    """Escaped as far as Markdown needs, and as far as the old destination was."""
    unsafe = r"%<>\\|`"
    unsafe += r"\s" if not angled or "%20" in old else ""
    unsafe += "\x80-\U0010ffff" if re.search("%[C-Fc-f][0-9A-Fa-f]", old) else ""
    if "%28" in old or (not angled and re.search(r"[()]", re.sub(r"\([^()]*\)", "", path))):
        unsafe += "()"
    escaped = re.sub(f"[{unsafe}]", lambda found: quote(found[0]), path)
    return re.sub(r"&(?=\w+;)", r"\\&", escaped)


def _scalar_span(text: str, scalar: Scalar, value: str) -> _Span:
    written = text[scalar.start : scalar.end].rstrip()
    mark = written[-1] if written[-1] in "'\"" and written != scalar.text else ""
    start = scalar.start + (written.index(mark) if mark else 0)  # after any anchor
    return start, scalar.start + len(written), inline_yaml(value, in_flow=True, quote=mark)


def _bare_names(note: Note) -> Iterator[tuple[Link, Scalar]]:
    named = {key: set(page_names(v)) for key, v in note.properties.items() if key.lower() in REFERENCE_KEYS}
    positions = Positions(note.text)
    unquoted = (link for link in note.links if link.syntax == "unquoted")
    in_links = {(link.line, link.column + step) for link in unquoted for step in range(1, len(link.raw))}
    for scalar in Places(note).of_values() if named else ():
        name = scalar.text
        line, column = positions.at(scalar.start)
        if name in named.get(scalar.key, ()) and (line, column) not in in_links and not is_address(name):
            yield Link(name, name, "", "", "property", "unquoted", line, column, scalar.key), scalar


def _canvas_spans(note: Note, text: str, choose: Choose, part: _Part) -> Iterator[_Span]:
    starts = line_starts(text)
    is_escaped = text.isascii() and "\\u" in text  # scripts escape other letters; Obsidian does not
    for link in note.links:
        if (path := choose(link)) is None:
            continue
        at = starts[link.line - 1] + link.column - 1
        if link.syntax == "card" and part is _subpath_span:
            (start, end), written = _card_subpath(text, at), path
        else:
            first, last, written = (0, len(link.raw), path) if link.syntax == "card" else part(link, path)
            start = after_characters(text, at, first)
            end = after_characters(text, start, last - first)
        yield start, end, json.dumps(written, ensure_ascii=is_escaped)[1:-1]


def _card_subpath(text: str, at: int) -> tuple[int, int]:
    """A card has it under a key of its own, in the object whose file stands at `at`."""
    objects: list[tuple[int, int] | None] = []
    depth = 0
    for token in re.finditer(r'"subpath"\s*:\s*"#?((?:[^"\\]|\\.)*+)"|"(?:[^"\\]|\\.)*+"|[{}]', text):
        if token[0] == "{":
            objects.append(None)
        elif token[0] == "}":
            if (span := objects.pop()) and len(objects) + 1 == depth:
                return span
        elif token[1] is not None:
            objects[-1] = token.span(1)
        elif token.start() < at <= token.end():
            depth = len(objects)
    raise EditError("a card's heading is not written as text")

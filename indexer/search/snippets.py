"""The line of a note to show for a hit, without its markup, and the words to highlight in it."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import TYPE_CHECKING, NamedTuple

from indexer.language import classes, fold
from indexer.markdown import Block, Heading, Note, plain_text
from indexer.search.analysis import Analyzer, blank_separators, chunks

if TYPE_CHECKING:
    from indexer.search.patterns import Pattern

SNIPPET_SIZE = 200
_LEAD = 50  # characters kept before the first highlight
_SHORT_LINE = 40  # a shorter line is shown with those after it
_LONG_ENOUGH = 120
_LINES_TRIED = 6
_LABEL = 25  # characters
_LONG_LINE = 8000  # a longer one is cut down before it is tidied
# Obsidian shows a diagram or a query's results in place of a fence in these languages.
_DRAWN = ("mermaid", "query", "base", "dataview", "dataviewjs", "tasks")
# The Admonition plugin's options. Of these a reader sees only the title's text.
_ADMONITION_OPTION = r"^[ \t>]*+(?:title:|(?:collapse|icon|color):.*)"

Range = tuple[int, int]


class Snippet(NamedTuple):
    heading: str
    line: int
    text: str
    highlights: list[Range]


class Highlighter:
    """`weights` are those of the terms to show, and `roots` those of letters inside words.

    Without `tags`, a line of nothing but tags is never shown for the terms that it has.
    """

    def __init__(
        self,
        analyzer: Analyzer,
        weights: dict[str, float],
        patterns: Sequence["Pattern"] = (),
        roots: dict[str, float] | None = None,
        tags: bool = True,
    ) -> None:
        self._tags = tags
        self._analyzer = analyzer
        self._roots = roots or {}
        self._weights = weights
        self._patterns = patterns

    def snippet(self, note: Note, stretches: Sequence[Range]) -> Snippet:
        """The best line of the first of these stretches of lines that has a match to show."""
        lines = note.lines()
        spare, to_beat = 0, 0.0
        for first, last in stretches:
            for line in self._best_lines(note, lines, first, min(last, len(lines))):
                text = _plain(note, lines, line, self._near_match(lines[line - 1]))
                worth, is_prose = self._worth(text), line >= note.body_line and not _only_tags(text)
                if is_prose and worth and worth >= to_beat:
                    return self._from(note, lines, line, text)
                # Properties or tags show if no prose has as much of the query; an address, if none has any.
                if not is_prose and worth > to_beat:
                    spare, to_beat = line, worth
                spare = spare or line
        first, last = stretches[0]
        return self.at_line(
            note, spare or _first_prose(note, lines, first, last if self._tags else len(lines))
        )

    def opening(self, note: Note) -> Snippet:
        """The start of a note, for one that was found by its name or by no word at all.

        One that shows no text is told by its properties, unless it is a drawing, whose plugin wrote them.
        """
        lines = note.lines()
        line = min(_first_prose(note, lines, 1, len(lines)), len(lines))
        start = self._from(note, lines, line, _plain(note, lines, line))
        if start.text or note.is_drawing or not (text := _properties(note)):
            return start
        return Snippet("", 1, *_window(text, []))

    def seeks_only(self, name: str) -> bool:
        """Whether the words to show are those of a name, stop words apart, as in "what is wax"."""
        words = [word for word in self._analyzer.words(name) if not self._analyzer.is_stop_word(word)]
        terms = {word.term for word in words}
        joined = self._analyzer.stem("".join(word.text for word in words))
        return bool(terms) and terms <= self._weights.keys() <= {*terms, joined}

    def anywhere(self, note: Note) -> Snippet:
        """For a note that has no passage with a whole word of the query."""
        return self.snippet(note, [(1, note.text.count("\n") + 1)]) if self._roots else self.opening(note)

    def at_line(self, note: Note, line: int) -> Snippet:
        lines = note.lines()
        line = min(line, len(lines))
        return self._from(note, lines, line, self._tidy(note, lines, line))

    def _from(self, note: Note, lines: list[str], line: int, text: str) -> Snippet:
        """A snippet that starts with the `text` of a line, and goes on if that is short."""
        joint = " — " if _level(note, line) else " "
        for following, same_block in _continuation(note, lines, line):
            # A sentence that is wrapped over lines is followed further than one that has ended.
            unfinished = same_block and not text.endswith((".", "!", "?", "。"))
            if len(text) > (_LONG_ENOUGH if unfinished else _SHORT_LINE) and joint == " ":
                break
            is_heading = _level(note, following) > 0
            if is_heading and joint == " ":  # a subheading is shown only in place of any text
                break
            if (more := _plain(note, lines, following)) and not _only_tags(more):
                joint = " / " if joint == " " and lines[following - 1].startswith("|") else joint
                text, joint = f"{text}{joint}{more}" if text else more, " — " if is_heading else " "
        return Snippet(heading_at(note, line), line, *_window(text, self._highlights(text)))

    def _best_lines(self, note: Note, lines: list[str], first: int, last: int) -> list[int]:
        ranked = []
        cut = blank_separators("\n".join(lines[first - 1 : last]))
        matching = self._matching(cut.split())
        for number, text in enumerate(cut.split(b"\n"), first):
            if text and (found := matching.intersection(text.split())):
                if not self._tags and _only_tags(lines[number - 1]):
                    continue
                worth = self._worth_of(list(found))
                # Prose says more than a property with the same words, or a heading that is shown anyway.
                worth *= 0.45 if number < note.body_line or _level(note, number) else 1
                ranked.append((-worth, number))
        return [number for _, number in sorted(ranked)[:_LINES_TRIED]]

    def _matching(self, pieces: list[bytes]) -> set[bytes]:
        found = set(self._analyzer.having(pieces, self._weights.keys()))
        return (
            found.union(piece for piece in set(pieces) if self._roots_in([piece])) if self._roots else found
        )

    def _roots_in(self, pieces: list[bytes]) -> list[str]:
        words = fold(b"_ ".join([*pieces, b""]).decode())
        return [root for root in self._roots if root in words]

    def _worth(self, text: str) -> float:
        return self._worth_of(list(self._matching(chunks(text))))

    def _worth_of(self, pieces: list[bytes]) -> float:
        terms = self._weights.keys() & self._analyzer.joined(pieces).split()
        worth = math.fsum(map(self._weights.__getitem__, terms))
        return (
            worth + math.fsum(map(self._roots.__getitem__, self._roots_in(pieces))) if self._roots else worth
        )

    def _tidy(self, note: Note, lines: list[str], line: int) -> str:
        """The line as it reads; if that loses the match, with what is unseen, or as it was typed."""
        typed = self._near_match(lines[line - 1])
        if typed.lstrip(" \t>").startswith("```"):  # only a fence's language matched
            return typed.strip(" \t>`")
        found, has_word = self._found(typed), self._worth(typed) > 0
        for form in (str, with_unseen):
            text = _plain(note, lines, line, form(typed))
            if self._found(text) >= found and (self._worth(text) or not has_word):
                return text
        return " ".join(typed.split())

    def _found(self, text: str) -> int:
        return sum(pattern.first_line(text) is not None for pattern in self._patterns)

    def _near_match(self, line: str) -> str:
        if len(line) <= _LONG_LINE:
            return line
        pieces = (line[at : at + _LONG_LINE] for at in range(0, len(line), _LONG_LINE - SNIPPET_SIZE))
        return max(pieces, key=lambda piece: (self._found(piece), self._worth(piece)))

    def _highlights(self, text: str) -> list[Range]:
        ranges = [span for pattern in self._patterns for span in pattern.spans(text)]
        # Cutting keeps every character's place, so a chunk can be looked for between spaces.
        cut = f" {blank_separators(text).decode()} "
        for chunk in self._matching(chunks(text)):
            written = chunk.decode()
            inside, at = self._inside(written), -1
            while (at := cut.find(f" {written} ", at + 1)) >= 0:
                ranges += [(at + start, at + end) for start, end in inside]
        merged: list[Range] = []
        for start, end in sorted(ranges):
            if merged and start <= merged[-1][1]:
                merged[-1] = merged[-1][0], max(end, merged[-1][1])
            else:
                merged.append((start, end))
        return merged

    def _inside(self, chunk: str) -> list[Range]:
        """The words of a chunk that match; of an unspaced run, the characters."""
        if chunk.isascii():
            return [(len(chunk) - len(chunk.lstrip("'#_")), len(chunk.rstrip("'_")))]
        units = [match.span() for match in re.finditer("w+|[um]m*|e", classes(chunk))]
        ranges = [(s, e) for s, e in units if self._worth(chunk[s:e])]
        pairs = ((first[0], second[1]) for first, second in pairwise(units))
        return ranges + [(s, e) for s, e in pairs if fold(chunk[s:e]) in self._weights]


def heading_at(note: Note, line: int) -> str:
    """The heading of the section that holds a line."""
    above = bisect_right(note.headings, line, key=_line)
    return note.headings[above - 1].text if above else ""


def _line(part: Heading | Block) -> int:
    return part.line


def _first_prose(note: Note, lines: list[str], first: int, last: int) -> int:
    """The first line that shows some text: not a heading, a comment or an image.

    A block of tags, with whatever labels stand on the lines above them, is shown only if there is no other.
    """
    blocks = note.blocks[bisect_left(note.blocks, first, key=_line) :]
    shown = (b for b in blocks if b.line <= last and b.kind not in ("html", "comment", "heading"))
    spare = 0
    for block in islice(shown, _LINES_TRIED):
        end = min(block.end, len(lines))
        tried = _LINES_TRIED if "```ad-" in lines[block.line - 1] else 1  # its text starts after its options
        for line in range(block.line, min(block.line + tried, end + 1)):
            if _plain(note, lines, line):
                if not _is_label_block(lines[block.line - 1 : end]):
                    return line
                spare = spare or line
    return spare or max(first, note.body_line)


def _properties(note: Note) -> str:
    """Those with plain values, but for addresses, which would fill the snippet."""
    shown = []
    for key, value in note.properties.items():
        values = value[:_LINES_TRIED] if isinstance(value, list) else [value]
        plain = (str(v) for v in values if isinstance(v, str | int | float) and "://" not in str(v))
        if text := ", ".join(filter(None, (prose_preview(v[:SNIPPET_SIZE]) for v in plain))):
            shown.append(f"{key}: {text}")
    return " · ".join(shown)


def _only_tags(line: str) -> bool:
    """Whether a line is tags and no more, after at most a label such as "Tags:"."""
    if "#" not in line:
        return False
    words = line.replace(",", " ").split()
    words = words[words[0].endswith(":") :]
    return bool(words) and all(word[0] == "#" and word.strip("#0123456789") for word in words)


def _is_label_block(lines: list[str]) -> bool:
    """Whether these are lines of tags, alone or among lines such as "Date: 3 May"."""
    others = [line for line in lines if not _only_tags(line)]
    return len(others) < len(lines) and all(":" in line[:_LABEL] for line in others)


def _plain(note: Note, lines: list[str], line: int, text: str | None = None) -> str:
    """A line, or some `text` of it, as its kind of block shows it."""
    text = lines[line - 1][:_LONG_LINE] if text is None else text
    above = bisect_right(note.blocks, line, key=_line)
    block = note.blocks[above - 1] if above else None
    if block is None or block.end < line:
        return prose_preview(text)
    if block.kind == "heading" and not text.strip(" \t>-="):  # its underline
        return ""
    is_admonition = "```ad-" in lines[block.line - 1] and not text.lstrip(" \t>").startswith("```")
    if block.kind in ("code", "math") and not is_admonition:
        return verbatim_preview(text)
    if is_admonition:
        text = re.sub(_ADMONITION_OPTION, "", text)
    return prose_preview(text, is_row=block.kind in ("row", "header"))


def _level(note: Note, line: int) -> int:
    """That of the heading on this line; 0 for any other line."""
    above = bisect_right(note.headings, line, key=_line)
    return note.headings[above - 1].level if above and note.headings[above - 1].line == line else 0


def _continuation(note: Note, lines: list[str], line: int) -> Iterator[tuple[int, bool]]:
    """The next few lines of the section that a reader sees, and whether each is in the block of `line`.

    After a heading, the section takes in its subsections.
    """
    at, level = bisect_right(note.blocks, line, key=_line), _level(note, line)
    for block in note.blocks[max(at - 1, 0) : at + (6 if level else 3)] if line >= note.body_line else ():
        if block.kind == "heading" and block.line > line and not 0 < level < _level(note, block.line):
            break
        is_drawn = block.kind == "code" and lines[block.line - 1].strip(" \t>`~").lower() in _DRAWN
        if block.line <= line or not (is_drawn or block.kind in ("html", "comment")):
            following = range(max(block.line, line + 1), min(block.end, line + 12, len(lines)) + 1)
            yield from ((number, block.line <= line) for number in following)


def _window(text: str, ranges: list[Range]) -> tuple[str, list[Range]]:
    """At most SNIPPET_SIZE characters, around the most highlights, cut between words."""
    if len(text) <= SNIPPET_SIZE:
        return text, ranges

    def variety(start: int) -> int:
        return len({text[s:e].lower() for s, e in ranges if start <= s and e <= start + SNIPPET_SIZE - _LEAD})

    anchor = max((start for start, _ in ranges[:50]), key=variety, default=0)
    start = max(0, min(anchor - _LEAD, len(text) - SNIPPET_SIZE))
    if start:
        start = text.find(" ", start, anchor) + 1 or start
    end = min(len(text), start + SNIPPET_SIZE)
    if end < len(text):
        end = max(text.rfind(" ", end - 30, end + 1), 0) or end
    before, after = "…" if start else "", "…" if end < len(text) else ""
    shift = len(before) - start
    kept = [(max(s, start) + shift, min(e, end) + shift) for s, e in ranges if s < end and e > start]
    return f"{before}{text[start:end]}{after}", kept


_VERBATIM = r"(?<![\\`])(`++)(.+?)(?<!`)\1(?!`)"
_FORMULA = r"(?<![\\$])(\$\$?+)(?=\S|(?<=\$\$))([^$]++)(?:(?<=\S)|(?=\$\$))\1(?!\d)"
_ENTITY = r"&#?\w{1,31};"  # `unescape` alone would also read the "&copy" of an address
_HELD = "\ufffc"  # stands for a verbatim stretch while the markup around it goes
_LEFT_OPEN = ("%%", "<!--", "-->", "$$", "`", "__")  # their other half is on another line
# What a reader does not see, put in words.
_UNSEEN = (
    (r"!\[\[([^\[\]|]*+)(?:\|[\d x]*+(?=\]))?\|?([^\[\]]*+)\]\]", r"\1 \2"),  # without its size
    (r"\[\[([^\[\]|]*+)\|([^\[\]]*+)\]\]", r"\2 (\1)"),
    (r"!?\[([^\[\]]*+)\]\(((?:[^()]++|\([^()]*+\))*+)\)", r"\1 (\2)"),
    (r"\[[!^]([^\[\]]++)\][+-]?", r"\1"),
    (r"%%|<!--|-->", " "),
)


def prose_preview(line: str, is_row: bool = False) -> str:
    if line[:1].isalpha() and not is_row and not any(map(line.__contains__, "[*_`<>%=~^$&\\")):
        return " ".join(line.split())
    held: list[str] = []

    def hold(found: re.Match[str]) -> str:
        held.append(found[2])
        return f"{_HELD}{len(held)}{_HELD}"

    line = line.replace(_HELD, "")
    for sign, pattern in (("`", _VERBATIM), ("$", _FORMULA)):
        if line.count(sign) > 1:
            line = re.sub(pattern, hold, line)
    text = plain_text(line.replace("<br", " <br").replace("**", ""))  # bold alone needs no pattern
    for mark in _LEFT_OPEN:
        text = text.replace(mark, "")
    if is_row:
        text = " · ".join(filter(None, map(str.strip, text.replace("\\|", "/").split("|"))))
    pieces = text.split(_HELD)
    if "&" in text and ";" in text:
        from html import unescape

        pieces[::2] = (re.sub(_ENTITY, lambda found: unescape(found[0]), piece) for piece in pieces[::2])
    pieces[1::2] = (held[int(number) - 1] for number in pieces[1::2])
    return " ".join("".join(pieces).split())


def heading_preview(heading: str) -> str:
    """A heading's text as it reads. The "1." that starts one is no list's marker."""
    return prose_preview(f"# {heading}") if heading else ""


def verbatim_preview(line: str) -> str:
    """A line of a block of code or maths. Its fences show nothing."""
    text = line.lstrip(" \t>")
    return "" if text.startswith(("```", "~~~")) else " ".join(text.replace("$$", " ").split())


def with_unseen(line: str) -> str:
    """The line with its addresses, embeds and comments as text, for a match that is in one of them."""
    for pattern, replacement in _UNSEEN:
        line = re.sub(pattern, replacement, line)
    return line

"""Finding the marked blocks of a note, and splitting messy text by topic."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from indexer.language import fold, split_sentences
from indexer.markdown import Note, Places, line_parts, plain_text, without_comments
from indexer.search import analyzer
from vault_kit.memory.captures.actions import is_action
from vault_kit.memory.records.facts import extent
from vault_kit.memory.wording.keywords import is_generic, is_han, words
from vault_kit.memory.wording.vocabulary import CONTINUES, NEW_TOPIC, REFERS_BACK
from vault_kit.settings import MemorySettings

Line = tuple[int, str]


class Piece(NamedTuple):
    line: int
    text: str  # Markdown, as it was written


def marked_blocks(note: Note, names: Sequence[str]) -> list[list[Line]]:
    """The lines under such a heading, in such a callout, or in a block with such a tag."""
    spelled = (re.sub(r"[\s#_-]", "", name) for name in names if name.strip())
    name = "|".join(r"[\s_-]?".join(map(re.escape, letters)) for letters in spelled)
    if not name:
        return []
    tags = [tag for tag in note.tags if re.fullmatch(rf"(?i)(?:{name})(?:/.+)?", tag)]
    rows, tagged = without_comments(note.text).split("\n"), set[int]()
    spans = []
    for place in Places(note).of_tags(note.text, tags) if tags else ():
        number = note.text.count("\n", 0, place.start) + 1
        if number < note.body_line:
            spans.append((note.body_line, len(rows)))
        elif f"#{place.name}" in rows[number - 1]:  # and so not in a comment
            rows[number - 1] = re.sub(rf"#{re.escape(place.name)}(?![\w/-])", "", rows[number - 1])
            tagged.add(number)
    spans += [*_under_headings(note, name, tagged), *_in_blocks(note, rows, name, tagged)]
    seen = {n for b in note.blocks if b.kind in ("code", "comment") for n in range(b.line, b.end + 1)}
    blocks = []
    for start, end in sorted(spans):
        blocks.append([(n, _unquoted(rows[n - 1])) for n in range(start, end + 1) if n not in seen])
        seen.update(range(start, end + 1))
    return blocks


def pieces(lines: Sequence[Line], settings: MemorySettings) -> Iterator[Piece]:
    for line, unit in _units(lines):
        gathered: list[str] = []
        for sentence in split_sentences(unit, any_case=True):
            if gathered and _starts_anew(gathered, sentence, settings):
                yield Piece(line, " ".join(gathered))
                gathered = []
            gathered.append(sentence)
        if any(map(str.isalnum, plain_text(unit))):
            yield Piece(line, " ".join(gathered))


def subject(text: str, settings: MemorySettings) -> dict[str, str]:
    """The terms that say what a text is about, each with its spelling."""
    stem = analyzer("english").stem
    found: dict[str, str] = {}
    for word in words(text):
        if is_han(word[0]):
            found |= {word[i : i + 2]: word for i in range(len(word) - 1)}
        elif len(word) > 1 and not word.isdigit() and not is_generic(word, settings):
            found.setdefault(stem(fold(word)), word)
    return found


def _starts_anew(gathered: list[str], sentence: str, settings: MemorySettings) -> bool:
    if re.match(NEW_TOPIC, sentence) or is_action(sentence) or is_action(gathered[0]):
        return True
    if re.match(CONTINUES, sentence) or re.search(REFERS_BACK, sentence):
        return False
    terms = subject(sentence, settings)
    return len(terms) > 1 and terms.keys().isdisjoint(subject(" ".join(gathered), settings))


def _units(lines: Sequence[Line]) -> list[Line]:
    """A thought starts on a new line, unless that line is indented or carries on a wrapped one."""
    units: list[Line] = []
    previous = ""
    for number, row in lines:
        parts = line_parts(row.replace("• ", "- ", 1) if row.lstrip().startswith("• ") else row)
        is_item = bool(parts.bullet)
        text = " ".join((parts.checkbox + parts.text if is_item else row).split())
        if _is_frame(row):
            text = ""
        wraps = len(previous) > 50 and previous[-1] not in ".!?。！？" and not is_item
        is_child = bool(previous) and row[:1] in (" ", "\t") and not is_action(text)
        if text and (is_child or (wraps and not text[0].isupper() and not is_action(text))):
            joint = "; " if is_item else " "
            units[-1] = (units[-1][0], units[-1][1] + joint + text)
        elif text:
            units.append((number, text))
        previous = text
    return units


def _is_frame(row: str) -> bool:
    """Whether it is a heading or a rule."""
    first, _, rest = row.strip().partition(" ")
    return not first.strip("#") if rest else len(first) > 2 and not first.strip("-*_")


def _unquoted(row: str) -> str:
    """Without its quote marks. The title of a callout is no thought."""
    parts = line_parts(row)
    quoted = parts.margin.rfind(">") + 1
    return "" if parts.callout else row[quoted:].removeprefix(" " if quoted else "")


def _under_headings(note: Note, name: str, tagged: set[int]) -> Iterator[tuple[int, int]]:
    for index, heading in enumerate(note.headings):
        if heading.line in tagged or re.match(rf"(?i)\W*(?:{name})s?(?!\w)", heading.text):
            ends = (other.line - 1 for other in note.headings[index + 1 :] if other.level <= heading.level)
            yield heading.line + 1, next(ends, note.text.count("\n") + 1)


def _in_blocks(note: Note, rows: list[str], name: str, tagged: set[int]) -> Iterator[tuple[int, int]]:
    """A callout, a tagged block, or all that follows a paragraph which was only the tag."""
    for block in (block for block in note.blocks if block.kind in ("paragraph", "item")):
        own = rows[block.line - 1 : block.end]
        if re.fullmatch(name, line_parts(own[0]).callout, re.IGNORECASE):
            ends = (n for n in range(block.line, len(rows)) if ">" not in line_parts(rows[n]).margin)
            yield block.line, next(ends, len(rows))
        elif not tagged.isdisjoint(range(block.line, block.end + 1)):
            is_label = block.kind == "paragraph" and not "".join(own).strip("-*+>: ")
            ends = (heading.line - 1 for heading in note.headings if heading.line > block.line)
            yield block.line, next(ends, len(rows)) if is_label else extent(rows, block.end)

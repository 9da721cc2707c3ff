"""A note's statements: its properties, fields, table cells and sentences, each with what stands above it."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from indexer.language import sentence_ends
from indexer.markdown import (
    BULLET,
    CALLOUT,
    FOOTNOTE_MARKER,
    WIKILINK,
    Block,
    Marker,
    Note,
    plain_text,
    table_cells,
)
from lint.claims.lexicon import QUOTING_CALLOUTS, any_phrase
from lint.claims.model import Form
from lint.context import has_placeholder

# In a statement's text a link is LINK target SHOWN words END, and inline code is CODE words END.
LINK, SHOWN, END, CODE = "\ue000", "\ue001", "\ue002", "\ue003"
LONGEST_BLOCK = 20_000  # characters; anything longer is data, not prose
LONGEST_SENTENCE = 600
MOST_STATEMENTS = 5_000  # of one note
_KEY_WORDS, _TITLE_WORDS = 6, 6

_UNSEEN = re.compile(
    r"%%(?:[^%]++|%(?!%))*+(?:%%|\Z)|<!--.*?(?:-->|\Z)|~~[^~]*+~~|\[\d{4}-\d\d-\d\d:\w+\]", re.DOTALL
)
_MARKED = re.compile(
    rf"(?<!`)`++(?P<code>[^`\n]++)`++|(?<!!){WIKILINK}"
    r"|(?<!!)\[(?P<words>[^\[\]\n]++)\]\(<?(?P<path>[^():<>\n]+?)\.md(?:#[^()\n]*+)?>?\)"
)
# A work's title in italics: several words, the first and the last with capitals.
_PLAIN = f"[^*_ .!?{LINK}-{CODE}]"
_TITLE = re.compile(
    rf"(?<![\w*])([*_])(?:__)?([A-Z]{_PLAIN}*+(?: {_PLAIN}++){{0,10}} \(?[A-Z\d]{_PLAIN}*+)(?:__)?\1(?!\*)"
)
_MARKUP = re.compile(r"[\[`*_<=^#~%\\]")
_ADDRESS = re.compile(r"\]\(\w++:[^()]*+\)")
_MARKS = re.compile(f"{LINK}[^{SHOWN}]*{SHOWN}|[{END}{CODE}]")
_INSIDE = re.compile(f"[{LINK}{CODE}][^{END}]*{END}")
_PREFIX = re.compile(rf"[ \t>]*+(?:{BULLET}[ \t]++)?")
_TASK = re.compile(rf"{_PREFIX.pattern}\[.\] ")
_CALLOUT = re.compile(CALLOUT)
_INLINE_FIELD = re.compile(r"[\[(]([^\W\d][\w -]{0,40}):: ?([^\[\]()]++)[\])]")
_SEPARATOR = re.compile(r"[:：=—–]| - ")
_FIELD = re.compile(
    r"([^:：.!?\"]{1,80}(?:\.\w[^:：.!?\"]{0,30})?)(?:::|:(?= )|：| =(?= )| [—–-](?= )) ?(\S.*)"
)
_UNASSERTED = re.compile(
    rf"(?i)\W*(?:(?:an?|some|for|worked|possible) )?(?:{any_phrase('unasserted_headings')}|option \w)"
    r"\b(?:\W*$|:| \d| for | to )"
)
_LEADS_TO_EXAMPLE = re.compile(rf"(?i)\b(?:{any_phrase('leads_to_example')}|e\.g)\b")
_REMARK = re.compile(rf"(?i)(?:{any_phrase('remarks')}|\w+ news)[:,] (?=\S+ \S+ \S)")
_REFERRING = re.compile(r"(?:It|He|She|They)\b")
_BARE_LINK = re.compile(rf"{_PREFIX.pattern}{WIKILINK}\s*+")
# Properties about the note, and not about its subject.
_BOOKKEEPING = re.compile(
    r"(?i)created|updated|modified|confirmed|captured|(?<![a-z])u?id$|^(?:title|alias(?:es)?|tags?|cssclass(?:es)?"
    r"|summary|description|publish|permalink|staleness|(?:memory_)?type|confidence|stage)$"
)


class NoteStatement(NamedTuple):
    line: int
    form: Form
    text: str  # a sentence, or a field's value; links and code are marked
    quote: str
    key: str = ""  # a field's name, or a cell's column
    row: tuple[str, ...] = ()  # the cells of its table row
    above: tuple[str, ...] = ()  # its headings, then the line or the items that its list hangs from
    section: int = 0
    before: str = ""  # for a sentence that opens with "it" or "she", the last one that does not


def unmarked(text: str) -> str:
    return _MARKS.sub("", text) if END in text else text


def statements_of(note: Note, only_if: Callable[[str], bool] = lambda markdown: True) -> list[NoteStatement]:
    """What the note asserts. Not code, comments, quotations, tasks, examples or generated blocks.

    A block is read only if its Markdown passes `only_if`, or that of a short heading or item above it does.
    """
    found = list(properties_of(note))
    for statement in _BodyStatements(note, only_if).statements():
        if len(found) >= MOST_STATEMENTS:
            break
        if len(statement.quote) <= LONGEST_SENTENCE and not has_placeholder(statement.quote):
            found.append(statement)
    return found


def properties_of(note: Note) -> Iterator[NoteStatement]:
    lines = note.lines() if note.properties else []
    for key, value in note.properties.items():
        line = note.property_lines.get(key)
        if line is None or _BOOKKEEPING.search(key) or value is None or isinstance(value, list | dict):
            continue
        written = lines[line - 1].partition(":")[2].partition(" #")[0].strip()
        is_number = isinstance(value, int | float) and written  # 3.10 is not 3.1
        text = marked(written if is_number else str(value))
        if text and len(text) <= LONGEST_SENTENCE and not has_placeholder(text):
            yield NoteStatement(line, "property", text, f"{key}: {unmarked(text)}", re.sub(r"[_-]", " ", key))


def marked(markdown: str) -> str:
    """Plain text in which links and code can still be told."""
    text = re.sub(f"[{LINK}-{CODE}]", "", markdown) if not markdown.isascii() else markdown
    return _marked(_ADDRESS.sub("](:)", text) if "](" in text else text)


@lru_cache(maxsize=10_000)
def _marked(text: str) -> str:
    if not _MARKUP.search(text):
        return " ".join(text.split())
    text = _MARKED.sub(_mark, text.replace("\\|", "|"))
    return plain_text(_TITLE.sub(rf"{CODE}\2{END}", text) if "*" in text or "_" in text else text).replace(
        "\\", ""
    )


def _mark(match: re.Match[str]) -> str:
    if match["code"]:
        return f"{CODE}{match['code']}{END}"
    if match["words"]:
        return f"{LINK}{match['path'].replace('%20', ' ')}{SHOWN}{match['words']}{END}"
    target, _, shown = match["inside"].partition("|")
    whole = target.lstrip("#").replace("#", " > ")
    return f"{LINK}{whole}{SHOWN}{shown or whole}{END}"


@lru_cache(maxsize=10_000)
def _is_unasserted(title: str) -> bool:
    return _UNASSERTED.match(title) is not None


def blanked(text: str, filler: str = "Xx") -> str:
    """The text with its links and code filled in, so that their words and punctuation do not count."""
    return _INSIDE.sub(lambda match: filler.ljust(len(match[0]), filler[-1]), text) if END in text else text


class _Title(NamedTuple):
    """A heading, or a line that a list hangs from."""

    depth: int  # a level or an indent; a paragraph that leads into a list has -1
    markdown: str
    is_wanted: bool


class _BodyStatements:
    def __init__(self, note: Note, only_if: Callable[[str], bool]) -> None:
        self._note, self._only_if = note, only_if
        self._lines = note.lines()
        self._headings: list[_Title] = []
        self._parents: list[_Title] = []
        self._section = 0
        self._header = _Title(0, "", False)  # of the last table

    def statements(self) -> Iterator[NoteStatement]:
        headings = {heading.line: heading for heading in self._note.headings}
        is_generated = False
        for block in self._note.blocks:
            if block.kind == "html" and (marker := Marker.read(self._lines[block.line - 1])):
                is_generated = marker.edge == "begin"
            elif heading := headings.get(block.line):
                text = heading.text[:LONGEST_SENTENCE]
                self._headings = [above for above in self._headings if above.depth < heading.level]
                self._headings.append(
                    _Title(heading.level, text, is_short_title(text) and self._only_if(text))
                )
                self._parents, self._section = [], block.line
            elif block.kind in ("paragraph", "item", "header", "row") and not is_generated:
                yield from self._read(block)

    def _is_own(self, block: Block) -> bool:
        """A callout is the writer's own voice; a plain quote is someone else's."""
        if any(above.depth > 1 and _is_unasserted(marked(above.markdown)) for above in self._headings):
            return False
        if not block.quoted:
            return True
        for line in reversed(self._lines[max(0, block.line - 50) : block.line]):
            if callout := _CALLOUT.match(line):
                return callout[1].lower() not in QUOTING_CALLOUTS
            if not line.lstrip().startswith(">"):
                break
        return False

    def _read(self, block: Block) -> Iterator[NoteStatement]:
        raw = "\n".join(self._lines[block.line - 1 : block.end])
        if len(raw) > LONGEST_BLOCK:
            return
        if "[^" in raw:  # a footnote that opens with a quotation is someone else's voice
            raw = "" if re.match(f"{FOOTNOTE_MARKER}: “", raw) else re.sub(f"{FOOTNOTE_MARKER}:?", "", raw)
        if "%%" in raw or "<!--" in raw or "~~" in raw or "[2" in raw:
            raw = _UNSEEN.sub(_line_ends, raw)
        if raw.startswith(("<span", "<div")) or not raw.strip():
            return
        indent = len(raw) - len(raw.lstrip(" \t>")) if block.kind == "item" else -1
        if block.kind in ("paragraph", "item"):
            self._parents = [parent for parent in self._parents if parent.depth < indent]
        passes = self._only_if(raw)
        is_wanted = passes or any(above.is_wanted for above in self._headings + self._parents)
        if block.kind == "header":
            self._header = _Title(0, raw, passes)
        elif block.kind == "row":
            if (is_wanted or self._header.is_wanted) and self._is_own(block):
                yield from self._row(block, raw)
        else:
            is_task = _TASK.match(raw) is not None
            if (
                is_wanted
                and not (is_task or _BARE_LINK.fullmatch(raw))
                and self._is_own(block)
                and not self._is_under_example()
            ):
                yield from self._paragraph(block, [_PREFIX.sub("", line, 1) for line in raw.split("\n")])
            last = _PREFIX.sub("", raw.rpartition("\n")[2], 1).rstrip()
            if block.kind == "item" or last.rstrip("*_").endswith(":") or last[:2] == last[-2:] == "**":
                self._parents.append(
                    _Title(indent, "todo" if is_task else last, passes and is_short_title(last))
                )

    def _is_under_example(self) -> bool:
        texts = (marked(parent.markdown) for parent in self._parents)
        return any(_LEADS_TO_EXAMPLE.search(text) or _UNASSERTED.match(text) for text in texts)

    def _paragraph(self, block: Block, lines: list[str]) -> Iterator[NoteStatement]:
        """A line goes on with the one before, unless that was a field or this starts anew."""
        texts = [marked(line) if line and not _CALLOUT.match(line) else "" for line in lines]
        runs: list[list[tuple[int, str]]] = []
        title: tuple[str, ...] = ()
        for number, text in enumerate(texts, block.line):
            if (
                number == block.line
                and len(texts) > 1
                and re.fullmatch(r"\*\*[^*]+\*\*:?\s*|[^:]{1,40}:\s*", lines[0])
            ):
                title = (text,)
            elif text and runs and not _field(text) and (text[0].islower() or _runs_on(runs[-1][-1][1])):
                runs[-1].append((number, text))
            elif text:
                runs.append([(number, text)])
        if not (title and _UNASSERTED.match(title[0])):
            for run in runs:
                yield from self._sentences(run, self._above() + title)

    def _above(self) -> tuple[str, ...]:
        return tuple([marked(above.markdown) for above in self._headings + self._parents])

    def _sentences(self, run: list[tuple[int, str]], above: tuple[str, ...]) -> Iterator[NoteStatement]:
        text = " ".join(part for _, part in run)
        ends, antecedent = sentence_ends(blanked(text)), ""
        for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
            sentence = text[start:end].strip()
            if not sentence:
                continue
            if ":" in sentence[:30] and _UNASSERTED.match(sentence):
                return
            line, quote = _line_at(run, start), unmarked(sentence)
            if remark := _REMARK.match(sentence):
                sentence = sentence[remark.end() :]
            inline = _INLINE_FIELD.findall(sentence) if "::" in sentence else []
            named = _INLINE_FIELD.sub("", sentence).strip() if inline else ""
            under = (*above, named) if _INSIDE.fullmatch(named) else above  # "[[Lease]] (ends:: May)"
            before, antecedent = (antecedent, antecedent) if _REFERRING.match(sentence) else ("", sentence)
            for key, value in inline or [_field(sentence) or ("", sentence)]:
                form: Form = "field" if key else "sentence"
                yield NoteStatement(line, form, value, quote, key, (), under, self._section, before)

    def _row(self, block: Block, raw: str) -> Iterator[NoteStatement]:
        row = _cells(raw)
        line, quote = block.line, unmarked(" | ".join(row))
        for column, cell in zip(_cells(self._header.markdown)[1:], row[1:], strict=False):
            if cell and not _is_unasserted(column):
                yield NoteStatement(line, "row", cell, quote, column, row, self._above(), self._section)


def _line_ends(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")


def is_short_title(title: str) -> bool:
    """Whether it may be a name, of which what stands under it is said."""
    return title.count(" ") < _TITLE_WORDS


@lru_cache(maxsize=16)
def _cells(row: str) -> tuple[str, ...]:
    return tuple(map(marked, table_cells(row.lstrip(" \t>"))[:50]))


@lru_cache(maxsize=1_000)
def _field(text: str) -> tuple[str, str] | None:
    match = _FIELD.match(blanked(text)) if _SEPARATOR.search(text) else None
    if not match or match[1].count(" ") >= (_KEY_WORDS if text[match.end(1)] != " " else _KEY_WORDS // 2):
        return None
    return text[: match.end(1)].strip(), text[match.start(2) :]


def _runs_on(line: str) -> bool:
    """Whether a line was wrapped in mid-sentence."""
    return len(line) > 55 and line[-1] not in ".!?" and not _field(line)


def _line_at(run: list[tuple[int, str]], offset: int) -> int:
    for number, text in run:
        offset -= len(text) + 1
        if offset < 0:
            return number
    return run[-1][0]

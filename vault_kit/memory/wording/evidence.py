"""What a sync reads: statements, the sources that supply them, and the turns that must not be repeated."""

import datetime
import re
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

from indexer.language import split_sentences
from indexer.markdown import line_parts, without_comments
from vault_kit.changes import Changeset, one_line, unescape, without_private
from vault_kit.memory.wording.secrets import without_bare_secrets
from vault_kit.memory.wording.vocabulary import CONFIDENTIAL, CONTINUES
from vault_kit.settings import MemorySettings

if TYPE_CHECKING:
    from vault_kit.memory.records.model import MemoryKind
    from vault_kit.snapshot import Snapshot

# "agent" is an agent in its own notes, and "" is anything else from outside a conversation.
Speaker = Literal["", "user", "assistant", "tool", "agent"]
_LONGEST = 400  # characters in a statement that is kept whole
_BOLD = r"(?<![\\/0-9A-Za-z])\*\*([^\s*/](?:[^*]|\*(?!\*)){0,600}+)(?<![\s/])\*\*"  # not a glob, nor a power


class Evidence(NamedTuple):
    """One statement that might be worth remembering."""

    text: str
    date: datetime.date | None = None
    agent: str = ""
    project: str = ""
    heading: str = ""
    speaker: Speaker = ""
    stage: int = 0  # where it starts, 1 to 4; 0 leaves that to the rules
    curated: bool = False  # someone already chose to keep it
    title: str = ""
    body: str = ""  # the whole Markdown of a curated memory
    type: str = ""
    kind: "MemoryKind" = ""
    naming: str = "memory_note"
    in_long_turn: bool = False  # of a briefing or of pasted material, most likely


class Document(NamedTuple):
    path: str  # in the vault: the source of whatever is remembered from it
    version: str
    read: Callable[[], Iterable[Evidence]]  # called only while this version is not settled


class Source(NamedTuple):
    name: str
    documents: Callable[["Snapshot", Changeset], Iterable[Document]]


def statements(markdown: str) -> list[str]:
    """The list items and sentences of a text, without its properties, headings, code and tables.

    A sentence that only gave a secret, since removed, is no statement.
    """
    found = []
    for is_item, text in _units(without_private(markdown)):
        text = without_bare_secrets(one_line(re.sub(_BOLD, r"\1", text)))
        whole = is_item and len(text) <= _LONGEST
        found += [unescape(part) for part in ([text] if whole else _thoughts(text)) if part]
    return found


def without_markup(line: str) -> str:
    """A line without its bullet, quote marks and bold."""
    line = _unbulleted(line)
    return re.sub(_BOLD, r"\1", line) if "**" in line else line


def _unbulleted(line: str) -> str:
    """A checkbox stays unless it is ticked."""
    parts = line_parts(line)
    return parts.text if parts.status in ("x", "X") else parts.checkbox + parts.text


def _thoughts(paragraph: str) -> list[str]:
    found: list[str] = []
    for sentence in split_sentences(paragraph, any_case=True):
        leans = (
            found and (re.match(CONTINUES, sentence) or len(found[-1]) < 25) and not found[-1].endswith("?")
        )
        if leans and not sentence.endswith("?") and len(found[-1]) + len(sentence) < _LONGEST:
            found[-1] += f" {sentence}"
        else:
            found.append(sentence)
    return found


def _units(markdown: str) -> Iterator[tuple[bool, str]]:
    from indexer.markdown import parse_note

    note = parse_note("evidence.md", markdown.replace("\u00a0", " "))  # pasted lists have one after the dash
    lines = without_comments(note.text).split("\n")
    for block in note.blocks:
        if block.kind in ("item", "paragraph"):
            text = " ".join(map(_unbulleted, lines[block.line - 1 : block.end]))
            is_open = text.startswith("[ ]") and (parts := line_parts(text)).checkbox
            yield block.kind == "item", f"TODO: {parts.text}" if is_open else text


TURN_HEADING = r"(\d+)\. (User|Assistant|Task|Command) \(\d\d:\d\d\)"  # the heading of one in a transcript
_CUES = ("confidential", "record", "remember", "save", "密", "记录")  # spare most turns the pattern


class Discretion:
    """Follows one conversation. What answers a confidential prompt is confidential too."""

    def __init__(self, settings: MemorySettings) -> None:
        self._is_on = settings.builtin_filters
        self._prompt_was = False

    def withholds(self, speaker: str, text: str) -> bool:
        lower = text.lower()
        sounds_so = (
            self._is_on and any(cue in lower for cue in _CUES) and bool(re.search(CONFIDENTIAL, lower))
        )
        if speaker in ("user", "task"):
            self._prompt_was = sounds_so
        return sounds_so or self._prompt_was


def withheld_lines(text: str, settings: MemorySettings) -> set[int]:
    """The numbers of the lines of a transcript, or of a digest, that must not be repeated."""
    if not Discretion(settings).withholds("", text):
        return set()
    lines, discretion = text.split("\n"), Discretion(settings)
    turns = {
        n: turn[2].lower()
        for n, line in enumerate(lines)
        if (turn := re.fullmatch(f"## {TURN_HEADING}", line))
    }
    if "type: session-digest" in lines:
        turns = dict.fromkeys(range(len(lines)), "")
    spans = zip(turns, [*turns, len(lines)][1:], strict=True)
    hidden = [
        (start, end)
        for start, end in spans
        if discretion.withholds(turns[start], "\n".join(lines[start:end]))
    ]
    return {number + 1 for start, end in hidden for number in range(start, end)}

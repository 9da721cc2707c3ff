"""An archived day, in parts small enough to open: NAME.jsonl holds every entry, NAME.md what was said."""

import datetime
import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

import msgspec

from indexer.edit import render_properties
from indexer.errors import NewerFormatError
from vault_kit.agents.conversation import Conversation, Event, Rewind, Role
from vault_kit.agents.markup import as_markdown
from vault_kit.agents.privacy import all_cleaned
from vault_kit.changes import PLACEHOLDER, inline, redact, without_private
from vault_kit.memory import SHARED_FORMAT, TURN_HEADING

_SPEAKERS = {"user": "User", "assistant": "Assistant", "task": "Task", "command": "Command"}


class Header(msgspec.Struct, omit_defaults=True):
    v: int
    agent: str
    id: str
    title: str = ""
    project: str = ""
    directory: str = ""
    parent: str = ""
    start: str = ""  # in a fork, the id of the first entry that is its own


class ArchiveEntry(msgspec.Struct, omit_defaults=True, gc=False):
    id: str
    time: str  # ISO, in the time zone in which it was first archived
    role: Role
    text: str
    tool: str = ""
    failed: bool = False

    @property
    def day(self) -> str:
        return self.time[:10]


class Turn(NamedTuple):
    heading: str
    speaker: str
    text: str


_ENCODER = msgspec.json.Encoder()
_DECODER = msgspec.json.Decoder(ArchiveEntry)


def json_lines(records: Iterable[Header | ArchiveEntry]) -> bytes:
    return _ENCODER.encode_lines(records)


def redact_as_stored(entries: list[ArchiveEntry]) -> int:
    """Take out, and count, the secrets that show only once an entry is one line of JSON.

    A password on a later line of a command is one. What was said stands in the readable file too, with its
    lines, so a second look would hide nothing there.
    """
    calls = [entry for entry in entries if entry.role not in _SPEAKERS]
    if not redact(_ENCODER.encode_lines(calls).decode())[1]:
        return 0
    count = 0
    for entry in calls:
        line, secrets = redact(_ENCODER.encode(entry.text).decode())
        count += secrets
        try:
            entry.text = msgspec.json.decode(line, type=str)
        except ValueError:
            entry.text = PLACEHOLDER
    return count


def read_start(text: str) -> str:
    try:
        return msgspec.json.decode(text.partition("\n")[0], type=Header).start
    except ValueError:
        return ""


def read_entries(path: str, text: str) -> Iterator[ArchiveEntry]:
    first, *lines = text.split("\n")
    if (version := re.match(r'\{"v":(\d+)', first)) and int(version[1]) > SHARED_FORMAT:
        raise NewerFormatError(path)
    for line in lines:
        try:
            yield _DECODER.decode(line)
        except ValueError:
            continue


def readable_top(header: Header, day: str) -> str:
    properties = {
        "subject": header.title,  # as a title, it would lift a chat above the notes on that subject
        "type": "conversation",
        "agent": header.agent,
        "date": datetime.date.fromisoformat(day),
        "project": header.project,
        "conversation": header.id,
        "parent": header.parent,
        "format": SHARED_FORMAT,
    }
    return render_properties({key: value for key, value in properties.items() if value}).rstrip() + "\n"


def readable_turns(entries: Iterable[ArchiveEntry], stored: list[ArchiveEntry], text: str) -> str:
    """What to add to a readable file's `text`. Numbers go on from its own, so links to headings hold."""
    numbers = (int(number) for number, _ in re.findall(f"(?m)^## {TURN_HEADING}$", text))
    number = max([sum(entry.role in _SPEAKERS for entry in stored), *numbers]) if text else 0
    waiting = takewhile(lambda entry: entry.role not in _SPEAKERS, reversed(stored))
    blocks: list[str] = []
    tools: dict[str, int] = {}
    for entry in (*reversed(list(waiting)), *entries):
        if entry.role == "tool":
            tools[entry.tool] = tools.get(entry.tool, 0) + 1
        elif entry.role in _SPEAKERS:
            number += 1
            blocks.append(f"## {number}. {_SPEAKERS[entry.role]} ({entry.time[11:16]})")
            if tools:
                used = ", ".join(name + f" ×{count}" * (count > 1) for name, count in tools.items())
                blocks.append(f"> After tools: {inline(used, 200)}")
                tools = {}
            blocks.append(as_markdown(entry.text))
    return "".join(f"\n{block}\n" for block in blocks)


def read_turns(path: str, text: str) -> Iterator[Turn]:
    """From the readable file, which reaches devices that sync only Markdown."""
    from indexer.markdown import parse_note

    lines = text.split("\n")
    headings = [
        heading for heading in parse_note(path, text).headings if re.fullmatch(TURN_HEADING, heading.text)
    ]
    for heading, following in zip(headings, [*headings[1:], None], strict=False):
        own = lines[heading.line : following.line - 1 if following else None]
        said = "\n".join(line for line in own if not line.startswith("> After tools: ")).strip()
        yield Turn(heading.text, heading.text.split()[1].lower(), said)


PART_CHARS = 2_000_000
_OVERHEAD = 100  # of one event


def parts_of(chat: Conversation, fallback_time: float) -> Iterator[list[Event]]:
    """Each event once and with a time, without those that were taken back.

    A part ends before a prompt where it can. Its end depends only on what came before, so a conversation
    that grows keeps its parts.
    """
    held: dict[str, Event] = {}
    passed: set[int] = set()
    size, time = 0, None
    for item in chat.events():
        if isinstance(item, Rewind):
            while item.id in held:
                held.popitem()
            continue
        if hash(item.id) in passed:
            continue
        time = item.time or time or chat.started or fallback_time
        for event in _pieces(item if item.time else item._replace(time=time)):
            is_full = size > PART_CHARS and (event.role == "user" or size > 2 * PART_CHARS)
            if is_full and held and event.id not in held:
                yield list(held.values())
                passed.update(map(hash, held))
                held, size = {}, 0
            held[event.id] = event
            size += len(event.text) + _OVERHEAD
    if held:
        yield list(held.values())


def is_continuation(id: str) -> bool:
    """Whether this is a later piece of a message that was too long for one part."""
    return "…" in id


def entries_of(events: list[Event]) -> tuple[list[ArchiveEntry], int]:
    """The events as they may be stored, and how many secrets they held."""
    texts, secrets = all_cleaned([field for event in events for field in (event.text, event.tool)])
    entries = [
        ArchiveEntry(_storable(event.id), _local(event.time or 0), event.role, text, tool, event.failed)
        for event, text, tool in zip(events, texts[::2], texts[1::2], strict=True)
    ]
    return entries, secrets + redact_as_stored(entries)


def _pieces(event: Event) -> Iterator[Event]:
    if len(event.text) <= PART_CHARS:
        yield event
        return
    start, event = 0, event._replace(text=without_private(event.text))  # a passage may span pieces
    while start < len(event.text):
        stop = start + PART_CHARS
        gaps = (event.text.rfind(gap, stop - 50_000, stop) for gap in ("\n\n", "\n", " "))
        end = next((gap for gap in gaps if gap > start), stop) if stop < len(event.text) else stop
        yield event._replace(id=f"{event.id}…{start}" if start else event.id, text=event.text[start:end])
        start = end


def _storable(id: str) -> str:
    return id if id.isascii() else id.encode(errors="replace").decode()


def _local(time: float) -> str:
    return datetime.datetime.fromtimestamp(time, datetime.UTC).astimezone().isoformat(timespec="seconds")

"""A Canvas file as a note: its text cards are Markdown, and its file cards are links."""

import json
import re
from collections import defaultdict, deque
from collections.abc import Callable
from typing import Any

from indexer.errors import UnreadableError
from indexer.markers import GENERATED_PROPERTY
from indexer.model import Block, Link, Note, empty_note
from indexer.paths import normalise
from indexer.text import Positions, readable

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_MEMBER = re.compile(rf"({_STRING})(?:\s*+:\s*+({_STRING}))?")
_CONTENT_KEYS = {"text": ("text",), "file": ("file",), "group": ("label", "background")}


def parse_canvas(path: str, source: str, parse_card: Callable[[str], Note]) -> Note:
    note = empty_note(path)
    canvas, nodes = _load(source)
    if isinstance(kind := canvas.get(GENERATED_PROPERTY), str):
        note.properties[GENERATED_PROPERTY] = readable(kind)
    places = _string_places(source)
    positions = Positions(source)
    shown: dict[int, list[str]] = defaultdict(list)
    for node in nodes:
        for key in _CONTENT_KEYS.get(str(node.get("type")), ()):
            if not isinstance(value := node.get(key), str) or not value:
                continue
            start, end = places[key, value].popleft()
            line, column = positions.at(start)
            if key in ("file", "background"):
                subpath = readable(str(node.get("subpath") or "")).removeprefix("#")
                target = normalise(readable(value))
                note.links.append(
                    Link(readable(value), target, subpath, "", "embed", "card", line, column + 1)
                )
                continue
            shown[line].append(" ".join(readable(value).split()))
            if key == "text":
                card = parse_card(readable(value))
                note.links.extend(_placed(card.links, source, start, end, positions))
                note.tasks.extend(task._replace(line=line) for task in card.tasks)
                note.tags.extend(card.tags)
                note = note._replace(summary=note.summary or card.summary)
    note.links.sort(key=lambda link: (link.line, link.column))
    note.blocks.extend(Block("paragraph", line, line) for line in sorted(shown))
    text = "\n".join(" ".join(shown.get(n, ())) for n in range(1, source.count("\n") + 2))
    return note._replace(text=text, tags=list(dict.fromkeys(note.tags)))


def _load(source: str) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    try:
        canvas = json.loads(source) if source.strip() else {}
    except RecursionError:
        raise UnreadableError("its JSON nests too deeply") from None
    except ValueError as error:
        raise UnreadableError(f"it is not valid JSON: {error}") from None
    nodes = canvas.get("nodes") or [] if isinstance(canvas, dict) else None
    if not isinstance(nodes, list):
        raise UnreadableError("it is not a Canvas: there is no list of nodes")
    return canvas, [node for node in nodes if isinstance(node, dict)]


def _string_places(source: str) -> dict[tuple[str, str], deque[tuple[int, int]]]:
    """Where each `"key": "value"` pair has its value, quotes included. The JSON reader does not say."""
    places: dict[tuple[str, str], deque[tuple[int, int]]] = defaultdict(deque)
    for member in _MEMBER.finditer(source):
        if member[2]:
            places[json.loads(member[1]), json.loads(member[2])].append(member.span(2))
    return places


def _placed(links: list[Link], source: str, start: int, end: int, positions: Positions) -> list[Link]:
    """A card's links at their places in the JSON; one that is spelled with unusual escapes, at the card's."""
    placed = []
    cursor = start
    is_escaped = source[start:end].isascii()  # scripts escape other letters; Obsidian does not
    for link in links:
        found = source.find(json.dumps(link.raw, ensure_ascii=is_escaped)[1:-1], cursor, end)
        cursor = max(cursor, found + 1)
        line, column = positions.at(max(found, start))
        placed.append(link._replace(line=line, column=column))
    return placed

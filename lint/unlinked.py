"""Notes that need no links: those that stand alone, and folders where it is the habit not to link."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from posixpath import commonpath

from indexer.markdown import NoteInfo
from indexer.paths import folder_of, is_canvas, name_of
from lint.context import Context
from lint.findings import Finding

# Opened by their name: by people, by GitHub, or by an agent.
_OPENED_BY_NAME = (
    "readme",
    "index",
    "home",
    "license",
    "changelog",
    "contributing",
    "agents",
    "claude",
    "gemini",
)
_UPWARD = ("up", "parent", "parents")


def is_folder_note(path: str) -> bool:
    return name_of(path).lower() == name_of(folder_of(path)).lower()


def stands_alone(context: Context, path: str) -> bool:
    """Whether the note is a drawing, a way in, placed under a parent, or no living text."""
    info, name = context.infos[path], name_of(path)
    # Claude.md in a folder may well be about Claude.
    is_way_in = name.lower() in _OPENED_BY_NAME and (name.isupper() or not folder_of(path) or name == "index")
    is_drawing = is_canvas(path) or info.is_drawing or ".excalidraw." in path
    return (
        not context.needs_links(path)
        or is_drawing
        or is_way_in
        or is_folder_note(path)
        or _has_parent(context, info)
    )


def _has_parent(context: Context, info: NoteInfo) -> bool:
    keys = [key.lower() for key in info.properties if key.lower() in _UPWARD]
    return any(any(context.named(info.path, key).values()) for key in keys) or any(
        edge.link.key.lower() in _UPWARD for edge in (context.edges(info.path) if keys else ())
    )


def is_filed(context: Context, path: str) -> bool:
    """Whether the note names its parent in a field, `up:: [[Parent]]`, or is listed by a query.

    A property that links to a note with a query, as `category: "[[Books]]"` does, is how a note is listed.
    """
    edges = context.edges(path)
    if edges and re.search(rf"(?i)\b(?:{'|'.join(_UPWARD)})\W{{0,2}}::\s*\[", context.text(path) or ""):
        return True
    above = {target for _, target, link in edges if link.key and target and target != path}
    return any(context.holds_query(target) for target in above)


_ENOUGH = 5  # fewer notes show no habit


def habitual(notes: Collection[str], lacking: Collection[str], share: float = 1 / 2) -> dict[str, str]:
    """Those of `lacking` in a folder where over `share` of the notes are, each with the widest such folder.

    Subfolders count, but one large one does not speak for the folder above it. The root, ".", holds what is
    in no folder of enough notes.
    """
    total = Counter(folder for path in notes for folder in _folders(path))
    lack = Counter(folder for path in lacking for folder in _folders(path))

    def above(path: str) -> list[str]:
        return [folder for folder in _folders(path) if total[folder] >= _ENOUGH] or ["."]

    # In rising order, so that each folder is left with the subfolder that lacks most.
    heaviest = {folder_of(folder): folder for folder in sorted(lack, key=lack.__getitem__)}
    total["."], lack["."] = (sum(above(path) == ["."] for path in paths) for paths in (notes, lacking))

    def is_usual(folder: str) -> bool:
        child = heaviest.get(folder, "")
        rest = total[folder] - total[child]
        holds_for_rest = not rest or total[child] < _ENOUGH or lack[folder] - lack[child] > share * rest
        return (
            lack[folder] > max(share * total[folder], _ENOUGH / 2)
            and total[folder] >= _ENOUGH
            and holds_for_rest
        )

    return {path: usual[-1] for path in lacking if (usual := list(filter(is_usual, above(path))))}


def gather_habits(findings: list[Finding]) -> list[Finding]:
    """The findings, with one for the folder in place of those that are its habit."""
    groups: dict[object, list[Finding]] = {}
    for number, finding in enumerate(findings):
        key = (finding.rule, finding.severity, finding.habit) if finding.habit else number
        groups.setdefault(key, []).append(finding)
    return [_for_folder(group) if len(group) > 1 else group[0] for group in groups.values()]


def _for_folder(parts: list[Finding]) -> Finding:
    first = parts[0]
    assert first.habit
    folder = commonpath([folder_of(part.path) for part in parts]) or "."
    return replace(
        first,
        path=folder,
        message=f"{len(parts):,} notes here {first.habit.words}",
        cause=f"{folder}/*",
        parts=tuple(parts),
        related=tuple(part.place for part in parts),
    )


def _folders(path: str) -> Iterator[str]:
    """The folders above a note, nearest first, without the root."""
    while path := folder_of(path):
        yield path

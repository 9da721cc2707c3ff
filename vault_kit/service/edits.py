"""Edits, moves, renames, merges and the trash, by the names that a person gives.

Each fills a changeset, warnings included, and gives what its report adds. The snapshot must be fresh.
"""

import datetime
import re
from collections.abc import Callable, Iterable
from typing import Concatenate, ParamSpec

from indexer.errors import VaultError
from indexer.paths import is_markdown, normalise
from vault_kit.changes import Changeset, name_fault, split_path
from vault_kit.refactor import (
    NoteEditor,
    captured_links,
    meant_path,
    meant_paths,
    plan_daily,
    plan_heading_rename,
    plan_links,
    plan_merge,
    plan_move,
    plan_property,
    plan_property_rename,
    plan_tag_rename,
    plan_trash,
)
from vault_kit.snapshot import Snapshot

Report = dict[str, object]
P = ParamSpec("P")


class NoMatchError(VaultError):
    """A search chose no note to edit."""


def plan_edit(
    vault: Snapshot,
    edit: Callable[Concatenate[Snapshot, Changeset, P], Report],
    *names: P.args,
    **options: P.kwargs,
) -> tuple[Changeset, Report]:
    """The edit's name is the command's: `rename_tag` is `vk rename tag`."""
    changes = Changeset(vault.root, edit.__name__.replace("_", " "))
    return changes, edit(vault, changes, *names, **options)


def create(vault: Snapshot, changes: Changeset, path: str, text: str) -> Report:
    parts = split_path(normalise(path if is_markdown(path) else f"{path}.md"))
    for part in parts:
        if fault := name_fault(part):
            raise VaultError(f"cannot create {path}: {fault}")
    changes.create("/".join(parts), text.removesuffix("\n") + "\n")
    changes.warnings += captured_links(vault, changes)
    return {"path": "/".join(parts)}


def edit_append(vault: Snapshot, changes: Changeset, note: str, text: str) -> Report:
    path, part = vault.find_part(note)
    NoteEditor(vault, changes, path, part).add("append", text)
    return {"path": path}


def edit_prepend(vault: Snapshot, changes: Changeset, note: str, text: str) -> Report:
    path, part = vault.find_part(note)
    NoteEditor(vault, changes, path, part).add("prepend", text)
    return {"path": path}


def edit_section(vault: Snapshot, changes: Changeset, note: str, text: str) -> Report:
    path, part = vault.find_part(note)
    NoteEditor(vault, changes, path, part).replace_part(text)
    return {"path": path}


def edit_replace(
    vault: Snapshot, changes: Changeset, note: str, old: str, new: str, every: bool = False
) -> Report:
    path, part = vault.find_part(note)
    NoteEditor(vault, changes, path, part).replace(old, new, every=every)
    return {"path": path}


def edit_set(vault: Snapshot, changes: Changeset, note: str, key: str, value: str, where: str = "") -> Report:
    plan_property(vault, changes, paths := _chosen(vault, note, where), key, value)
    return {"matched": len(paths)}


def edit_unset(vault: Snapshot, changes: Changeset, note: str, key: str, where: str = "") -> Report:
    plan_property(vault, changes, paths := _chosen(vault, note, where), key, None)
    return {"matched": len(paths)}


def edit_task(vault: Snapshot, changes: Changeset, place: str, status: str = "x", day: str = "") -> Report:
    """`place` is `NOTE:LINE`, and `day` the one on which it was done, if not today."""
    if not (match := re.fullmatch(r"(.+):([0-9]{1,9})", place)):
        raise VaultError(f"'{place}' names no line. Write NOTE:LINE, as `vk tasks` shows it.")
    path, today = vault.find(match[1]), datetime.date.fromisoformat(day) if day else vault.today
    NoteEditor(vault, changes, path).tick(int(match[2]), status or " ", today)
    return {"path": path}


def edit_link(vault: Snapshot, changes: Changeset, note: str = "", to: str = "") -> Report:
    return {"links": plan_links(vault, changes, note and vault.find(note), to and vault.find(to))}


def daily(vault: Snapshot, changes: Changeset, text: str) -> Report:
    return {"path": plan_daily(vault, changes, text)}


def _chosen(vault: Snapshot, note: str, where: str) -> list[str]:
    if note:
        return [vault.find(note)]
    from vault_kit.search import matching_paths

    if not where.strip():
        raise VaultError("name a note, or give --where a search")
    if not (paths := sorted(filter(is_markdown, matching_paths(vault, where)))):
        raise NoMatchError(f"No note matches '{where}', so nothing was changed.")
    return paths


def move(vault: Snapshot, changes: Changeset, old: str, new: str) -> Report:
    old, new = meant_paths(vault, old, new)
    moved = plan_move(vault, changes, {old: new})
    changes.warnings += moved.warnings
    return {"old": old, "new": new, "links": moved.links}


def rename_tag(vault: Snapshot, changes: Changeset, old: str, new: str) -> Report:
    uses, warnings = plan_tag_rename(vault, changes, old, new)
    changes.warnings += warnings
    return {"old": old, "new": new, "uses": uses}


def rename_property(vault: Snapshot, changes: Changeset, old: str, new: str) -> Report:
    uses, warnings = plan_property_rename(vault, changes, old, new)
    changes.warnings += warnings
    return {"old": old, "new": new, "uses": uses}


def rename_heading(vault: Snapshot, changes: Changeset, old: str, new: str) -> Report:
    """`old` is `NOTE#HEADING`."""
    path, heading = vault.find_part(old)
    links, warnings = plan_heading_rename(vault, changes, path, heading, new)
    changes.warnings += warnings
    return {"path": path, "old": heading, "new": new, "links": links}


def merge(vault: Snapshot, changes: Changeset, source: str, target: str) -> Report:
    source, target = _whole(vault, source), _whole(vault, target)
    links, warnings = plan_merge(vault, changes, source, target)
    changes.warnings += warnings
    return {"old": source, "new": target, "links": links}


def trash(vault: Snapshot, changes: Changeset, names: Iterable[str]) -> Report:
    paths = [meant_path(vault, name) for name in names]
    links, warnings = plan_trash(vault, changes, paths)
    changes.warnings += warnings
    return {"links": links}


def _whole(vault: Snapshot, name: str) -> str:
    path, part = vault.find_part(name)
    if part:
        raise VaultError(f"'{name}' is a part of {path}, and only whole notes are merged")
    return path

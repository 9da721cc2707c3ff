"""Rename a property in notes, inline fields, queries and Obsidian's list of types."""

import json
import re
from typing import Any

from graph.queries import plain_key
from indexer.edit import Edit, RemoveProperty, SetProperty, inline_yaml
from indexer.errors import VaultError
from indexer.markdown import Note, Places, parse_note, split_note
from indexer.messages import abridged
from indexer.paths import is_markdown, normalise
from vault_kit.changes import Changeset
from vault_kit.refactor.obsidian_settings import LIST_PROPERTIES, follow_in_searches, follow_property_type
from vault_kit.refactor.queries import NameUse, Renaming, follow_in_queries
from vault_kit.refactor.rewriter import Refactored, Rewriter
from vault_kit.settings import nearest
from vault_kit.snapshot import Snapshot

CLASH: Any = object()


def plan_property_rename(vault: Snapshot, changeset: Changeset, old: str, new: str) -> Refactored:
    """`old` is matched in any letter case. A note that has both names keeps the values of both."""
    old, new = normalise(old.strip()), normalise(new.strip())
    if not new or not new.isprintable():
        raise VaultError("the new name of a property must be one line of text")
    rewriter = Rewriter(vault, changeset)
    keys = {path: set(info.properties) for path, info in vault.catalog.infos().items() if is_markdown(path)}
    for path, fields in vault.catalog.fields().items():
        keys.setdefault(path, set()).update(f.key.strip("*~` ") for f in fields if f.place != "sign")
    every = set().union(*keys.values())
    if not (spellings := {key for key in every if normalise(key).lower() == old.lower()}):
        near = nearest(old, sorted(every))
        way_out = near if "mean" in near else "`vk properties` lists them"
        raise VaultError(f"no note has the property '{old}'; {way_out}")
    count, clashing = 0, []
    for note, _ in rewriter.notes(path for path, own in keys.items() if own & spellings):
        count += _rename_fields(rewriter, note, old, new)
        if (renamed := _rename_key(rewriter, note, old, new)) is None:
            clashing.append(note.path)
        count += renamed or 0
    if clashing:
        raise VaultError(
            f"'{old}' and '{new}' have different values in {abridged(clashing, 5)}. Nothing was changed; "
            "remove one of the two there first."
        )
    for path, problem in vault.catalog.problems():
        is_invalid = problem.kind == "invalid-frontmatter"
        if is_invalid and re.search(rf"(?im)^{re.escape(old)}:", rewriter.read(path).partition("\n---")[0]):
            rewriter.warn(path, problem.line, f"has invalid properties, so '{old}' there stays as it is")
    renaming = _PropertyRenaming(old, new, spellings, every)
    follow_in_queries(rewriter, renaming)
    follow_in_searches(changeset, renaming)
    follow_property_type(changeset, old, new)
    return Refactored(count, rewriter.warnings)


def joined(key: str, kept: Any, other: Any) -> Any:
    """One value that holds both, or CLASH."""
    if other in (None, "", []) or json.dumps(kept) == json.dumps(other):
        return kept
    if kept in (None, "", []):
        return other
    if not (isinstance(kept, list) or isinstance(other, list) or key.lower() in LIST_PROPERTIES):
        return CLASH
    first, second = (_items(key, value) for value in (kept, other))
    return first + [item for item in second if item not in first]


def _items(key: str, value: Any) -> list[Any]:
    if isinstance(value, str) and key.lower() == "tags":
        return value.replace(",", " ").split()
    return value if isinstance(value, list) else [value]


def _rename_fields(rewriter: Rewriter, note: Note, old: str, new: str) -> int:
    def named(note: Note, key: str) -> list[int]:
        return [field.line for field in note.fields if field.key.strip("*~` ").lower() == key.lower()]

    if not named(note, old):
        return 0
    spans = [(start, end, new) for _, start, end in Places(note).of_field(old)]
    count = rewriter.replace(note.path, note.text, spans)
    after = parse_note(note.path, rewriter.read(note.path))
    if count and len(Places(after).of_field(new)) < len(spans):
        raise VaultError(
            f"'{new}' cannot be the name of an inline field, as in {note.path}. Nothing was changed; "
            "use letters, digits, spaces, _ and -."
        )
    if old.lower() != new.lower() and (count or not spans):
        for line in named(after, old):
            rewriter.warn(note.path, line, f"'{old}::' in code stays as it is, though Dataview reads it")
    return count


def _rename_key(rewriter: Rewriter, note: Note, old: str, new: str) -> int | None:
    """None if the note has two values that cannot be joined."""
    alike = [key for key in note.properties if normalise(key).lower() in (old.lower(), new.lower())]
    olds = [key for key in alike if normalise(key).lower() == old.lower() and key != new]
    if not olds or not rewriter.may_edit(note.path, [(note.property_lines[olds[0]], f"'{olds[0]}'")]):
        return 0
    kept, *others = sorted(alike, key=lambda key: (key != new, key in olds))
    value = note.properties[kept]
    for key in others:
        if (value := joined(new, value, note.properties[key])) is CLASH:
            return None
    if others:
        edits: list[Edit] = [*map(RemoveProperty, others), SetProperty(kept, value)]
        rewriter.edit(note.path, edits)
    note = parse_note(note.path, rewriter.read(note.path))
    for key, start, end in Places(note).of_keys():
        if key == kept:
            quote = note.text[start] if note.text[start] in "'\"" else ""
            rewriter.replace(
                note.path, note.text, [(start, end, inline_yaml(new, in_flow=True, quote=quote))]
            )
    if list(split_note(rewriter.read(note.path)).properties) != [
        new if k == kept else k for k in note.properties
    ]:
        raise VaultError(f"cannot rename '{kept}' in {note.path}: it would not read back. Edit it by hand.")
    return 1


class _PropertyRenaming(Renaming):
    sign = r"(?<!file)\."

    def __init__(self, old: str, new: str, spellings: set[str], every: set[str]) -> None:
        # Dataview minds letter case, but also takes `due-date` for `Due Date`.
        self._exact = spellings | ({plain_key(old)} - every)
        self._old, self._new = old, new
        super().__init__(sorted(self._exact))

    def renamed(self, use: NameUse) -> str | None:
        is_old = use.name in self._exact if use.is_exact else use.name.lower() == self._old.lower()
        return self._new if use.kind == "property" and is_old else None

"""Carry new names into Obsidian's bookmarks and settings, changing nothing else in their JSON."""

import json
import re
from collections.abc import Callable, Mapping

from indexer.files import settings_folder
from indexer.paths import is_inside, normalise, without_md
from vault_kit.changes import Changeset
from vault_kit.refactor.queries import Renaming, search_spans
from vault_kit.refactor.rewriter import spliced

_STRING = r'"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+"'
# The keys whose values are paths from the top of the vault.
_PATH_KEYS = {
    "bookmarks.json": "path",
    "app.json": "attachmentFolderPath|newFileFolderPath",
    "daily-notes.json": "folder|template",
    "templates.json": "folder",
    "zk-prefixer.json": "folder|template",
    "note-composer.json": "template",
    "plugins/periodic-notes/data.json": "folder|template|templatePath",
    "plugins/templater-obsidian/data.json": "templates_folder|user_scripts_folder|folder|template",
}
_SEARCH_KEYS = {"bookmarks.json": "query", "graph.json": "search|query"}
LIST_PROPERTIES = ("tags", "aliases", "cssclasses")  # Obsidian fixes their type


def follow_paths(changeset: Changeset, moves: Mapping[str, str]) -> None:
    def followed(written: str) -> str:
        path = normalise(written.strip("/ "))
        for old, new in moves.items():
            if is_inside(path, old):
                return written.replace(written.strip("/ "), new + path[len(old) :], 1)
            if f"{path}.md" == old and not changeset.exists(path):  # a template is named without its suffix
                return written.replace(written.strip("/ "), without_md(new), 1)
        return written

    for name, keys in _PATH_KEYS.items():
        _change(changeset, name, rf'"(?:{keys})"\s*:\s*', followed)


def follow_in_searches(changeset: Changeset, renaming: Renaming) -> None:
    """Bookmarked searches, and the graph's filter and groups."""

    def followed(search: str) -> str:
        return spliced(search, (span for _, span in search_spans(search, renaming) if span))

    for name, keys in _SEARCH_KEYS.items():
        _change(changeset, name, rf'"(?:{keys})"\s*:\s*', followed)


def follow_bookmarked_places(changeset: Changeset, path: str, choose: Callable[[str], str | None]) -> None:
    """`choose` gives the new subpath of each bookmark on a heading or a block of the note."""
    before = rf'"path"\s*:\s*{re.escape(json.dumps(path, ensure_ascii=False))}\s*,\s*"subpath"\s*:\s*'
    _change(changeset, "bookmarks.json", before, lambda old: f"#{choose(old[1:]) or old[1:]}" if old else old)


def follow_property_type(changeset: Changeset, old: str, new: str) -> None:
    """Give the old property's type to the new name, unless that has one."""
    text = changeset.read(f"{settings_folder(changeset.root)}/types.json") or ""
    typed = {json.loads(key).lower() for key in re.findall(rf'({_STRING})\s*:\s*"', text)} - {old.lower()}
    if new.lower() not in typed and old.lower() not in LIST_PROPERTIES:
        _change(
            changeset, "types.json", "", lambda key: new if key.lower() == old.lower() else key, r'\s*:\s*"'
        )


def _change(
    changeset: Changeset, name: str, before: str, change: Callable[[str], str], after: str = ""
) -> None:
    """Pass each JSON string that stands between the two patterns through `change`."""

    def changed(found: re.Match[str]) -> str:
        old = json.loads(found[2])
        return found[0] if (new := change(old)) == old else found[1] + json.dumps(new, ensure_ascii=False)

    file = f"{settings_folder(changeset.root)}/{name}"
    if text := changeset.read(file):
        changeset.write_setting(file, re.sub(rf"(?<!\\)({before})({_STRING})(?={after})", changed, text))

"""Obsidian's JSON settings, and those that suit a layout. None replaces a choice that the person made."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from indexer.errors import VaultError
from indexer.files import settings_folder
from vault_kit.changes import Changeset
from vault_kit.settings import Config, LintSettings, ZonesSettings


@contextmanager
def editing(changeset: Changeset, name: str) -> Iterator[dict[str, Any]]:
    """The file's settings, to change in place. It is written only if they did change."""
    path = f"{settings_folder(changeset.root)}/{name}"
    text = (changeset.read(path) or "").strip() or "{}"
    try:
        settings = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise VaultError(
            f"{path} is not valid JSON ({error}), so it was left alone. Repair it first."
        ) from None
    if not isinstance(settings, dict):
        raise VaultError(f"{path} does not hold settings, so it was left alone. Repair it first.")
    yield settings
    if settings != json.loads(text):
        written = json.dumps(settings, indent=2, ensure_ascii=False)
        changeset.write_setting(path, written.encode(errors="backslashreplace").decode())


def list_in(settings: dict[str, Any], key: str, name: str) -> list[dict[str, Any]]:
    """A list of objects in the settings; an absent one is empty."""
    entries = settings.get(key) or []
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise VaultError(
            f"'{key}' in Obsidian's {name} has an old or unknown form, so the file was left alone. "
            "Update Obsidian and the plugin, open the vault once, and run this again."
        )
    return entries


_TYPE_COLOURS = {
    "concept": 0x4C8DF6, "entity": 0x3FB27F, "source-summary": 0xE0A030, "comparison": 0x30B0C0,
    "synthesis": 0xC070E0, "contradiction": 0xE5484D,
}  # fmt: skip
_EVIDENCE_COLOUR, _MACHINE_COLOUR = 0x8B8D98, 0x8E7CE8
_PROPERTY_TYPES = {
    **dict.fromkeys(("created", "updated", "last_updated", "last_confirmed", "captured"), "date"),
    **dict.fromkeys(("related", "sources", "supersedes"), "multitext"),
    **dict.fromkeys(("confidence", "summary", "memory_type", "stage"), "text"),
}
_ATTACHMENTS = "Attachments"
_BASE = "vault-kit views.base"


def colour_groups(changeset: Changeset, config: Config) -> None:
    """The first group that matches wins, so the person's come first, then types, then zones."""
    with editing(changeset, "graph.json") as settings:
        groups = list_in(settings, "colorGroups", "graph.json")
        present = [group.get("query") for group in groups]
        settings["colorGroups"] = groups + [g for g in _colour_groups(config) if g["query"] not in present]


def remove_colour_groups(changeset: Changeset, config: Config) -> None:
    with editing(changeset, "graph.json") as settings:
        if isinstance(groups := settings.get("colorGroups"), list):
            settings["colorGroups"] = [group for group in groups if group not in _colour_groups(config)]


def _colour_groups(config: Config) -> list[dict[str, Any]]:
    queries = {f'["type":"{kind}"]': colour for kind, colour in _TYPE_COLOURS.items()}
    zones = config.get(ZonesSettings)
    for globs, colour in ((zones.evidence, _EVIDENCE_COLOUR), (zones.machine, _MACHINE_COLOUR)):
        if globs:
            human = f" -{_path_query(zones.human)}" if zones.human else ""
            queries[_path_query(globs) + human] = colour
    return [{"query": query, "color": {"a": 1, "rgb": colour}} for query, colour in queries.items()]


def _path_query(globs: tuple[str, ...]) -> str:
    """A regex, because Obsidian's plain `path:` matches anywhere in a path."""

    def pattern(glob: str) -> str:
        escaped = re.sub(r"[\\/^$.|+()[\]{}]", r"\\\g<0>", "*" if glob == "." else glob)
        return escaped.replace("*", ".*").replace("?", ".")

    return f"path:/^({'|'.join(dict.fromkeys(map(pattern, globs)))})(\\/|$)/"


def attachment_folder(changeset: Changeset, config: Config) -> None:
    """Keeps pasted images out of the root and out of the machine's folders."""
    with editing(changeset, "app.json") as settings:
        if settings.get("attachmentFolderPath") in (None, "", "/"):
            settings["attachmentFolderPath"] = config.folders.raw.get("assets") or _ATTACHMENTS


def property_types(changeset: Changeset, _config: Config) -> None:
    with editing(changeset, "types.json") as settings:
        if isinstance(types := settings.setdefault("types", {}), dict):
            types.update({name: kind for name, kind in _PROPERTY_TYPES.items() if name not in types})


def bases_views(changeset: Changeset, config: Config) -> None:
    """Write a Base of the wiki's views. An edit in Obsidian drops our mark, and the file then stays."""
    import yaml

    path = f"{config.paths.dashboard or config.paths.reports}/{_BASE}".lstrip("/")
    updated, wiki, lint = config.formats.updated, config.paths.wiki, config.get(LintSettings)
    scope = ['file.ext == "md"']
    scope += [f"file.inFolder({json.dumps(wiki, ensure_ascii=False)})"] if wiki not in ("", ".") else []
    scope += (
        [f"!file.inFolder({json.dumps(config.paths.raw, ensure_ascii=False)})"] if config.paths.raw else []
    )
    unsent = f'!note["notion-synced"] || date(note["notion-synced"]) < date({updated})'
    views = {
        "Stale pages": [
            f'file.hasProperty("{updated}")',
            f'date({updated}) < today() - "{lint.stale_days}d"',
        ],
        "Low confidence": ['confidence == "low"'],
        "Publish queue": [
            'confidence == "high"',
            f'date(last_confirmed) >= today() - "{lint.confirm_days}d"',
            unsent,
        ],
    }
    columns = ("file.name", "type", "confidence", updated, "last_confirmed")
    base = {
        "filters": {"and": scope},
        "views": [
            {"type": "table", "name": name, "filters": {"and": filters}, "order": list(columns)}
            for name, filters in views.items()
        ],
    }
    if changeset.can_generate(path):
        text = yaml.safe_dump(base, sort_keys=False, allow_unicode=True, width=200)
        changeset.write_generated(path, f"# vk-generated: views v1\n{text}", "views")


EXTRAS: dict[str, Callable[[Changeset, Config], None]] = {
    "colours": colour_groups,
    "attachments": attachment_folder,
    "types": property_types,
    "bases": bases_views,
}

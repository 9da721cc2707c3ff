"""New notes: the right folder, name, properties and headings for each kind."""

import datetime
import re
from collections.abc import Mapping
from typing import NamedTuple

from indexer.errors import VaultError
from indexer.language import parse_date
from indexer.markdown import is_address, page_names
from indexer.paths import name_of, without_md
from vault_kit.changes import Changeset, inline, legal_name, one_line, redact
from vault_kit.memory import index_line
from vault_kit.settings import Config, NameFormat, nearest, require_publisher
from vault_kit.setup.template_loader import render
from vault_kit.snapshot import Snapshot
from vault_kit.wiki import is_hand_kept, rebuild_index

# Each kind of memory note, with its `memory_type` and its `kind` property.
_MEMORIES = {
    "episodic": ("episodic", ""),
    "semantic": ("semantic", ""),
    "procedural": ("procedural", ""),
    "person": ("semantic", ""),
    "project": ("semantic", ""),
    "decision": ("semantic", "decision"),
    "learning": ("semantic", "learning"),
    "external_ref": ("semantic", "external_ref"),
    "gotcha": ("semantic", "gotcha"),
    "convention": ("procedural", "convention"),
    "pattern": ("procedural", "pattern"),
    "failed_approach": ("episodic", "failed_approach"),
}


class _Start(NamedTuple):
    folder: str
    name_format: NameFormat | None
    properties: dict[str, object]
    template: str  # used where the kind has none of its own


def kinds(config: Config) -> list[str]:
    folders = config.folders
    memories = _MEMORIES if folders.memories else {}
    return list(dict.fromkeys(["note", *folders.pages, *folders.notes, *memories]))


def plan_note(
    changes: Changeset,
    config: Config,
    kind: str,
    title: str,
    today: datetime.date,
    given: Mapping[str, str],
) -> str:
    """Add a new note to `changes` and return its path. `given` are properties that the person chose."""
    config.require("machine")
    title = one_line(redact(title)[0])
    if not title:
        raise VaultError('a note needs a title, as in: vk new concept "Swarm control"')
    kind = _known_kind(config, kind)
    start = _start(config, kind, title, today)
    name = legal_name(title)
    if start.name_format:
        number = config.formats.next_number(start.name_format, map(name_of, changes.files()))
        name = config.formats.name(start.name_format, date=today, name=name, number=number)
    path = changes.new_path(start.folder, name)
    properties = start.properties | {key: _typed(config, key, text) for key, text in given.items()}
    if name_of(path) != title:
        properties = {"title": title, **properties}
    _complete(config, path, properties, title, today)
    body = render("notes/body.md.j2", title=inline(title), kind=kind, fallback=start.template)
    if "memory_type" in start.properties and start.name_format:
        body += _card_links(changes, config, start.name_format, properties)
    changes.create(path, body, properties, output=True)
    if any(config.zone(changed) == "machine" for changed in changes.changed_paths()):
        require_publisher(f"new {kind}")
    return path


def list_in_index(vault: Snapshot, changes: Changeset, path: str) -> None:
    """Rebuild the wiki's index if the new note is one of its pages."""
    if vault.config.is_machine_page(path) and not is_hand_kept(vault, changes):
        vault.refresh()
        rebuild_index(vault, changes)


def _card_links(changes: Changeset, config: Config, naming: NameFormat, properties: dict[str, object]) -> str:
    if not (index := index_line(changes, config, naming)):
        return ""
    names = page_names(properties["sources"])
    sources = (inline(name) if is_address(name) else f"[[{without_md(name)}]]" for name in names)
    return "\n" + "".join(f"Source: {source}\n" for source in sources) + f"{index}\n"


def _typed(config: Config, key: str, text: str) -> object:
    """A value from the command line, as the type that the schemas give its property."""
    stated = (schema.types[key] for schema in config.schemas.values() if key in schema.types)
    kind = next(stated, "list" if key in ("tags", "aliases") else "text")
    items = [item.strip() for item in re.split(r",(?![^\[]*\]\])", text) if item.strip()]
    if kind == "pages":
        return [name if is_address(name) else config.formats.reference(name) for name in page_names(items)]
    if kind in ("list", "kebab-list"):
        return items
    if kind == "number" and re.fullmatch(r"-?\d+(\.\d+)?", text):
        return float(text) if "." in text else int(text)
    if kind == "checkbox":
        return {"true": True, "false": False}.get(text.lower(), text)
    return (parse_date(text) or text) if kind == "date" else text


def _known_kind(config: Config, written: str) -> str:
    known = {kind.replace("_", "-").lower(): kind for kind in kinds(config)}
    if kind := known.get(written.replace("_", "-").lower()):
        return kind
    hint = nearest(written, known.values())
    raise VaultError(f"the '{config.layout}' layout has no kind of note '{written}'; {hint}")


def _start(config: Config, kind: str, title: str, today: datetime.date) -> _Start:
    folders = config.folders
    if kind in folders.pages:
        page: dict[str, object] = {
            "title": title,
            "type": kind,
            "sources": [],
            "related": [],
            "created": today,
        }
        page |= {config.formats.updated: today, "tags": []}
        return _Start(folders.pages[kind], "page", page, "concept")
    if kind in folders.notes:
        return _Start(folders.notes[kind], None, {"title": title, "type": kind}, "doc")
    if kind == "note":
        folder = config.paths.human or config.paths.machine
        return _Start(folder, None, {"created": today, "tags": []}, "note")
    memory_type, memory_kind = _MEMORIES[kind]
    folder = folders.memories.get(kind) or folders.memories.get(memory_type) or config.require("memory")
    properties: dict[str, object] = {
        "memory_type": memory_type,
        **({"kind": memory_kind} if memory_kind else {}),
        "summary": title,
        "tags": [],
        "status": "active",
        "created": today,
        "updated": today,
        "sources": [],
        "related": [],
        "stage": "S4",  # a note that was added on purpose never expires
    }
    return _Start(folder, "episode" if memory_type == "episodic" else "memory_note", properties, memory_type)


def _complete(
    config: Config, path: str, properties: dict[str, object], title: str, today: datetime.date
) -> None:
    """Add what the note's schemas require, and refuse a value that they forbid."""
    for name, schema in config.schemas.items():
        if not schema.covers(path, properties):
            continue
        starting = schema.starting_values(title, today)
        if "type" in starting:
            starting["type"] = config.type_in(path, schema.values.get("type", ())) or starting["type"]
        properties.update({key: value for key, value in starting.items() if key not in properties})
        for fault in schema.faults(properties):
            hint = f". Give it with --set {fault.key}=VALUE." if fault.kind == "missing" else ""
            raise VaultError(f"the schema '{name}' refuses this note: {fault.message}{hint}")

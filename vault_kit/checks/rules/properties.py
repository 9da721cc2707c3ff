"""The rules that hold notes to their schemas."""

from collections.abc import Iterator

from indexer.edit import SetProperty
from indexer.language import parse_date
from indexer.markdown import plain_heading
from indexer.paths import folder_of, name_of
from lint.findings import Fault, Fix
from lint.rule import rule
from vault_kit.checks.context import VaultContext, last_update
from vault_kit.settings import Schema, SchemaFault


@rule("missing-property", "schema", "warning")
def missing_property(context: VaultContext) -> Iterator[Fault]:
    """A note lacks a property that its schema requires.

    Schemas come from the layout and from `[schemas]` in vault-kit.toml; with neither, this is silent. An
    empty list is a value; a key with nothing after it is not. `--fix` fills in what follows from the note:
    `title` from its heading or name, its type from its folder, `created` from a date in its name, an
    empty `related` or `tags`, and `updated` from the note's other dates.
    """
    for path, name, schema, fault in _faults(context):
        if fault.kind == "missing":
            value = _derived(context, path, schema, fault.key)
            edits = (SetProperty(fault.key, value),)
            fix = None if value is None else Fix(path, f"set '{fault.key}' to {value}", edits)
            line = context.line_of(path, fault.key) if fault.key in context.infos[path].properties else 1
            yield Fault(path, line, 1, f"{fault.message} (schema {name})", fix=fix, cause=fault.key)


@rule("invalid-property", "schema", "error")
def invalid_property(context: VaultContext) -> Iterator[Fault]:
    """A property has a value or a type that its schema does not allow.

    Searches, Bases views and agents rely on these values. Case is ignored, a single value counts as a list of
    one, and a date may be in any spelling that can be read in only one way.
    """
    for path, name, _, fault in _faults(context):
        if fault.kind != "missing":
            line = context.line_of(path, fault.key)
            yield Fault(path, line, 1, f"{fault.message} (schema {name})", cause=fault.message)


def _faults(context: VaultContext) -> Iterator[tuple[str, str, Schema, SchemaFault]]:
    seen = set()
    for name, schema in context.config.schemas.items():
        for path, info in context.described.items():
            if schema.covers(path, info.properties):
                for fault in schema.faults(info.properties):
                    if (path, fault) not in seen:
                        seen.add((path, fault))
                        yield path, name, schema, fault


def _derived(context: VaultContext, path: str, schema: Schema, key: str) -> object:
    """Only what is certain: a guess would look like a fact from then on."""
    if key == "title":
        note = context.catalog.note(path)
        heading = next((h.text for h in note.headings[:1] if h.level == 1), "") if note else ""
        return plain_heading(heading) or name_of(path)
    if key == "type":
        return context.config.type_in(path, schema.values.get(key, ()))
    if key == "memory_type":
        kinds = [kind for kind, home in context.config.folders.memories.items() if home == folder_of(path)]
        return kinds[0] if len(kinds) == 1 else None
    if key in ("created", "captured"):
        return parse_date(name_of(path))
    if key in ("updated", "last_updated"):
        written_as, day = last_update(context.infos[path])
        return day if written_as else None  # a copy or a clone resets the file's own time
    return [] if key in ("related", "tags") else None

"""The rules for what parsing itself found."""

import re
from collections.abc import Iterator
from dataclasses import replace

from indexer.edit import AddToList, Edit, RemoveProperty, Replace, SetProperty
from indexer.markdown import Note, ProblemKind, is_tag
from lint.context import Context, has_placeholder
from lint.findings import Fault, Fix
from lint.rule import rule

_PLURALS = {"alias": "aliases", "tag": "tags", "tags": "tags", "cssclass": "cssclasses"}


@rule("invalid-frontmatter", "files", "error")
def invalid_frontmatter(context: Context) -> Iterator[Fault]:
    """A note's properties are not valid YAML.

    Obsidian then ignores all of them, with their tags, aliases and links. The body is still searched and
    linked. Most often a value that holds `: ` or starts with `@` needs quotes. A template whose placeholders
    are the cause is only information.
    """
    faults = list(_problems(context, "invalid-frontmatter"))
    texts = dict(context.catalog.texts(fault.path for fault in faults))
    for fault in faults:
        text = texts.get(fault.path, "")
        properties = text.partition("\n---")[0]
        line = "".join(text.split("\n")[fault.line - 1 : fault.line])
        if has_placeholder(properties if context.roles.is_template(fault.path) else line):
            message = "the properties are not valid YAML until the template is filled in"
            fault = replace(fault, message=message, cause="template", severity="info")
        yield fault


@rule("legacy-property", "files", "warning")
def legacy_property(context: Context) -> Iterator[Fault]:
    """A property is written in a way that today's Obsidian ignores.

    Examples are `tags: a, b`, the singular `alias:`, and an unquoted `related: [[x]]`. vault-kit reads them
    as they were meant, but Obsidian's tag pane, suggestions and backlinks do not. `--fix` writes
    these three as Obsidian reads them.
    """
    for fault in _problems(context, "legacy-property"):
        note = context.catalog.note(fault.path) if context.is_wanted(fault.path) else None
        yield replace(fault, fix=note and _modernised(note, fault))


def _modernised(note: Note, fault: Fault) -> Fix | None:
    key = next((key for key, line in note.property_lines.items() if line == fault.line), "")
    value, name = note.properties.get(key), key.lower()
    if any(link.syntax == "unquoted" and link.key == key for link in note.links):
        return Fix(note.path, f"quote the links of '{key}'", (SetProperty(key, value),))
    items = value if isinstance(value, list) else [value]
    if name not in _PLURALS or not all(isinstance(item, str) and not has_placeholder(item) for item in items):
        return None
    if name == "alias":
        words = items if value is items else [part.strip() for part in str(value).split(",") if part.strip()]
    else:
        # In a list, "machine learning" may be one tag or two.
        parts = [part for item in items for part in re.split("," if value is items else r"[,\s]", str(item))]
        words = list(dict.fromkeys(part.strip().removeprefix("#") for part in parts if part.strip()))
        if not all(map(is_tag, words)):
            return None
    plural = _PLURALS[name]
    edits: tuple[Edit, ...]
    if name == plural:
        edits = (SetProperty(key, words),) if words != value else ()
    elif any(other.lower() == plural for other in note.properties):
        edits = (RemoveProperty(key), *(AddToList(plural, word) for word in words))
    else:
        edits = (Replace(fault.line, fault.column, key, plural), SetProperty(plural, words))
    wanted = "a list" if name == plural else f"the list '{plural}'"
    return Fix(note.path, f"write '{key}' as {wanted}", edits) if edits else None


@rule("unreadable-file", "files", "error")
def unreadable_file(context: Context) -> Iterator[Fault]:
    """A note or folder cannot be read, is not text, or is past a limit.

    Such a note stays a link target, but its text is not searched and its links are not known. After a read
    that failed, what was known of the file is kept, and it is tried again on every run.
    """
    yield from _problems(context, "unreadable-file")
    for path, reason in context.unreadable.items():
        yield Fault(path or ".", 1, 1, f"it cannot be read: {reason}", cause=reason)


@rule("not-utf8", "files", "warning")
def not_utf8(context: Context) -> Iterator[Fault]:
    """A note is not saved as UTF-8, the only encoding that Obsidian reads.

    Obsidian shows it garbled, and saving it there loses its other characters for good. The message names the
    encoding that vault-kit read it as. Unless the note has a byte-order mark, that is a guess, which can be
    wrong for a short note or for UTF-8 with a damaged byte. Open it in a text editor, and save it as UTF-8.
    """
    return _problems(context, "not-utf8")


def _problems(context: Context, kind: ProblemKind) -> Iterator[Fault]:
    for path, problem in context.catalog.problems():
        if problem.kind == kind:
            # Each unquoted link's message quotes that link, but they have one cause.
            is_quoting = "unquoted" in problem.message
            cause = re.sub("'.*'|\".*\"", "", problem.message) if is_quoting else problem.message
            yield Fault(path, problem.line, problem.column, problem.message, cause=cause)

"""Change one property of a note and leave every other character alone.

`yaml_editor` proposes the changed YAML, and each proposal is read back before it is accepted.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from indexer.edit.edits import AddToList, EditError, PropertyEdit, RemoveFromList, SetProperty
from indexer.edit.yaml_editor import ABSENT, as_json_value, attempts, entry, identity
from indexer.errors import UnreadableError
from indexer.markdown import read_properties, split_frontmatter


def render_properties(values: Mapping[str, object]) -> str:
    """The block that opens a new note."""
    return "".join(["---\n", *(f"{entry(k, v)}\n" for k, v in as_json_value(values).items()), "---\n"])


def with_properties(text: str, values: Mapping[str, object]) -> str:
    """A new note's text (LF) with these properties, among any that it has."""
    if split_frontmatter(text) is None:
        return render_properties(values) + text
    for key, value in values.items():
        text = edit_property(text, SetProperty(key, value))
    return text


def edit_property(text: str, edit: PropertyEdit, *more: PropertyEdit) -> str:
    """`text` (LF) with the edits to one key made. Like Obsidian, it takes `Tags` and `tags` for one."""
    try:
        return _edited(text, edit, more)
    except UnreadableError as error:
        raise EditError(str(error)) from None


def _edited(text: str, edit: PropertyEdit, more: Sequence[PropertyEdit]) -> str:
    before = read_properties(text)
    if before.invalid:
        raise EditError(f"line {before.invalid.line}: {before.invalid.message}. Repair them first")
    alike = (key for key in before.values if key.lower() == edit.key.lower())
    key = edit.key if edit.key in before.values else next(alike, edit.key)
    old = before.values.get(key, ABSENT)
    new = _wanted(old, (edit, *more))
    is_same = identity(old) == identity(new)
    # Setting `related: [[x]]` to the list that it is taken for is how it gets its quotes.
    is_unquoted = any(link.syntax == "unquoted" and link.key == key for link in before.links)
    if is_same and not (is_unquoted and isinstance(edit, SetProperty)):
        return text
    place = split_frontmatter(text)
    if place is None or not before.body:
        return render_properties({key: new}) + text
    expected = identity({k: v for k, v in {**before.values, key: new}.items() if v is not ABSENT})
    for source in attempts(text[place.start : place.end], key, old, new, afresh=is_unquoted):
        result = text[: place.start] + source + text[place.end :]
        after = read_properties(result)
        if (
            not after.invalid
            and identity(after.values) == expected
            and result[after.body :] == text[before.body :]
        ):
            return result
    raise EditError(
        f"'{key}' would not read back as it was set, or other properties would change with it "
        "(YAML anchors and tags do that); edit it by hand"
    )


def _wanted(old: Any, edits: Sequence[PropertyEdit]) -> Any:
    """The value after one edit, or after several additions."""
    edit = edits[0]
    if isinstance(edit, SetProperty):
        return as_json_value(edit.value)
    if not isinstance(edit, AddToList | RemoveFromList):
        return ABSENT
    items = old if isinstance(old, list) else [] if old in (ABSENT, None, "") else [old]
    if isinstance(edit, RemoveFromList):
        unwanted = identity(as_json_value(edit.item))
        changed = [item for item in items if identity(item) != unwanted]
    else:
        present = set(map(identity, items))
        added = (as_json_value(each.item) for each in edits if isinstance(each, AddToList))
        changed = [
            *items,
            *{name: item for item in added if (name := identity(item)) not in present}.values(),
        ]
    return old if len(changed) == len(items) else changed

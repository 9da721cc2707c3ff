"""Edit a note's text, properties and tasks at the places that a person names, and add to the day's note."""

import datetime
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

from graph import Outline, fold_heading, locate
from graph.queries import TASKS_SETTINGS, ticked
from indexer.edit import NotePart, RemoveProperty, Replace, SetProperty, addition
from indexer.errors import VaultError
from indexer.files import read_settings, readable
from indexer.language import format_moment
from indexer.markdown import WIKILINK, Note, parse_note, split_note, whole_link
from indexer.messages import abridged
from indexer.paths import is_markdown, name_of, normalise
from vault_kit.changes import Changeset, split_path
from vault_kit.refactor.headings import meant_heading
from vault_kit.refactor.obsidian_settings import LIST_PROPERTIES
from vault_kit.snapshot import Snapshot

End = Literal["append", "prepend"]


class NoteEditor:
    """One edit of one note. `part` is a heading, a `^block` or, if empty, all that follows the properties."""

    def __init__(self, vault: Snapshot, changes: Changeset, path: str, part: str = "") -> None:
        if not is_markdown(path):
            raise VaultError(f"{path} is not a note, and only notes are edited")
        self._vault, self._changes, self._part = vault, changes, part
        self._note = parse_note(path, changes.read(path) or "")
        self._passage = _passage(self._note, part)

    def add(self, end: End, text: str, *, output: bool = False) -> None:
        if not (text := _trimmed(text)):
            raise VaultError(f"there is no text to {end}")
        with self._naming():
            if end == "append" and not self._part:
                self._changes.append(self._note.path, addition(self._note, text), output=output)
                return
            edit = self._passage.insertion(text, at_start=end == "prepend")
        self._make([edit])

    def replace_part(self, text: str) -> None:
        if not self._part:
            raise VaultError(f"name a part of {self._note.path}, as NOTE#HEADING or NOTE#^BLOCK")
        text, is_block = _trimmed(text), self._part.startswith("^")
        top = [heading for heading in parse_note(self._note.path, text).headings[:1] if heading.line == 1]
        if top and text.startswith("#") and not is_block:  # as `vk show` gives it, with its own heading
            own = meant_heading(self._note, self._part)
            if (top[0].level, fold_heading(top[0].text)) == (own.level, fold_heading(own.text)):
                text = _trimmed(text.partition("\n")[2])
        with self._naming():
            edit = (
                self._passage.block_replacement(text) if is_block else self._passage.section_replacement(text)
            )
        self._make([edit])

    def replace(self, old: str, new: str, *, every: bool = False) -> None:
        passage = self._passage if self._part else self._passage._replace(first=1)
        with self._naming():
            edits = passage.exact_replacements(readable(old), readable(new), every=every)
        self._make(edits)

    def tick(self, line: int, status: str, today: datetime.date) -> None:
        note, lines = self._note, self._note.lines()
        if len(status) != 1 or not status.isprintable() or status in "[]":
            raise VaultError(f"a status is one character, such as x, - or a space; not '{status}'")
        if all(task.line != line for task in note.tasks):
            near = sorted(
                sorted(note.tasks, key=lambda task: abs(task.line - line))[:5], key=lambda t: t.line
            )
            choices = "".join(f"\n  {task.line}: [{task.status}] {task.text[:80]}" for task in near)
            raise VaultError(
                f"{note.path}:{line} is no task. {'Nearest:' + choices if near else 'It has none.'}"
            )
        with self._naming():
            new = ticked(lines[line - 1], status, today, read_settings(self._vault.root, TASKS_SETTINGS))
        gone = "\n" * (not new and line < len(lines))
        self._make([Replace(line, 1, lines[line - 1] + gone, "\n".join(new))])

    @contextmanager
    def _naming(self) -> Iterator[None]:
        try:
            yield
        except VaultError as error:
            raise VaultError(f"cannot change {self._note.path}: {error}") from None

    def _make(self, edits: Sequence[Replace]) -> None:
        """Warns of the links that lose their heading or block."""
        note = self._note
        self._changes.edit(note.path, *edits)
        after = parse_note(note.path, self._changes.read(note.path) or "")
        if not any(p.is_damage for p in note.problems) and (
            harm := [p for p in after.problems if p.is_damage]
        ):
            raise VaultError(f"cannot change {note.path}: then {harm[0].message}")
        was, now = Outline(note), Outline(after)
        own = [(note.path, link) for link in after.links if not link.path]
        others = [(edge.source, edge.link) for edge in self._vault.graph.backlinks(note.path)]
        for source, link in dict.fromkeys(own + others):
            if link.subpath and was.line_of(link.subpath) and not now.line_of(link.subpath):
                self._changes.warnings.append(f"{source}:{link.line} {link.raw} will lose its place")


def plan_property(
    vault: Snapshot, changes: Changeset, paths: Sequence[str], key: str, text: str | None
) -> None:
    """Set a property or, without `text`, remove it. Among several notes, one that refuses is a warning."""
    if not (key := key.strip()) or "\n" in key:
        raise VaultError("a property's name is one line of text")
    types = read_settings(vault.root, "types.json").get("types")
    kind = {k.lower(): v for k, v in types.items()}.get(key.lower()) if isinstance(types, dict) else None
    for path in paths:
        try:
            if not is_markdown(path):
                raise VaultError(f"{path} is not a note, and has no properties")
            if len(paths) > 1 and vault.config.zone(path) == "evidence":
                raise VaultError(f"{path} is evidence, which is never rewritten")
            if text is None:
                changes.edit(path, RemoveProperty(key))
            else:
                old = {k.lower(): v for k, v in changes.properties(path).items()}.get(key.lower())
                changes.edit(path, SetProperty(key, _value(key.lower(), text, kind, old)))
        except VaultError as error:
            if len(paths) == 1:
                raise
            changes.warnings.append(f"skipped: {error}")


def _value(key: str, text: str, kind: object, old: object) -> Any:
    """Text stays text, unless it is a number, true, false or a `[list]` just as YAML writes one."""
    text = text.strip()
    is_list = key in LIST_PROPERTIES or kind == "multitext" or isinstance(old, list)
    if not text:
        return [] if is_list else None
    if text[0] in "[\"'" and not text.startswith("[[") and not whole_link(text) and "\n" not in text:
        read = split_note(f"---\nvalue: {text}\n---\n").properties.get("value")
        if text[-1] in "]\"'" and read is not None:
            return [read] if is_list and not isinstance(read, list) else read
    if key == "tags":
        return [tag.removeprefix("#") for tag in text.replace(",", " ").split()]
    links = [link[0] for link in re.finditer(WIKILINK, text)]
    if len(links) > 1 and ", ".join(links) == text:
        return links
    if is_list or kind == "text":
        return [text] if is_list else text
    if re.fullmatch(r"0|-?[1-9]\d{0,14}", text):
        return int(text)
    if re.fullmatch(r"-?\d+\.\d+", text) and (str(float(text)) == text or kind == "number"):
        return float(text)
    return {"true": True, "false": False}.get(text, text)


def _passage(note: Note, part: str) -> NotePart:
    end = note.text.count("\n") + 1
    if not part:
        return NotePart(note, note.body_line, end)
    if part.startswith("^"):
        if not (span := locate(note, part)):
            has = abridged([f"^{name}" for name in note.block_ids], 10) or "none"
            raise VaultError(f"{note.path} has no block '{part}'. Its blocks are: {has}")
        return NotePart(note, *span)
    heading = meant_heading(note, part)
    first = next((block.end for block in note.blocks if block.line == heading.line), heading.line) + 1
    following = (h.line - 1 for h in note.headings if h.line > heading.line and h.level <= heading.level)
    return NotePart(note, first, next(following, end))


def _trimmed(text: str) -> str:
    """Without the blank lines around it."""
    lines = readable(text).split("\n")
    used = [number for number, line in enumerate(lines) if line.strip()]
    return "\n".join(lines[used[0] : used[-1] + 1]) if used else ""


_DAY = "YYYY-MM-DD"


def daily_path(vault: Snapshot) -> str:
    settings, app = _daily_settings(vault), read_settings(vault.root, "app.json")
    for_new_notes = app.get("newFileFolderPath") if app.get("newFileLocation") == "folder" else ""
    name = format_moment(vault.now, settings.get("format") or _DAY).removesuffix(".md")
    return normalise(
        "/".join(split_path(f"{settings.get('folder') or for_new_notes or ''}/{name}.md".lstrip("/")))
    )


def plan_daily(vault: Snapshot, changes: Changeset, text: str) -> str:
    """Append to the day's note, which is made if need be, and give its path."""
    path = daily_path(vault)
    if not changes.exists(path):
        changes.create(path, _from_template(vault, changes, path), output=True)
    NoteEditor(vault, changes, path).add("append", text, output=True)
    return path


def _daily_settings(vault: Snapshot) -> dict[str, str]:
    """The Periodic Notes plugin takes over from the core one while its daily notes are on."""
    periodic = read_settings(vault.root, "plugins/periodic-notes/data.json").get("daily")
    is_periodic = isinstance(periodic, dict) and periodic.get("enabled")
    settings = periodic if periodic and is_periodic else read_settings(vault.root, "daily-notes.json")
    return {key: value.strip() for key, value in settings.items() if isinstance(value, str)}


def _from_template(vault: Snapshot, changes: Changeset, path: str) -> str:
    if not (name := _daily_settings(vault).get("template", "").strip("/")):
        return ""
    template = f"{name.removesuffix('.md')}.md"
    template = template if changes.exists(template) else vault.graph.resolve(name, "") or template
    if (text := changes.read(template)) is None:
        raise VaultError(
            f"the daily template {template} is missing. Choose one in Obsidian's Daily notes settings."
        )
    if "<%" in text:
        changes.warnings.append(f"{template} has Templater commands, which are copied and not run")
    formats = read_settings(vault.root, "templates.json")
    usual = {"date": formats.get("dateFormat") or _DAY, "time": formats.get("timeFormat") or "HH:mm"}

    def filled(match: re.Match[str]) -> str:
        word = match[1].lower()
        return name_of(path) if word == "title" else format_moment(vault.now, match[2] or str(usual[word]))

    return re.sub(r"(?i)\{\{ *(title|date|time) *(?::([^{}]+))?\}\}", filled, text)

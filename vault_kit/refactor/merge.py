"""Merge one note into another: its text, properties and name, and the links to it."""

import re
from collections.abc import Container, Iterator
from itertools import count

from graph import Outline, fold_heading, heading_link_text
from indexer.edit import AddToList, Edit, Replace, SetProperty, apply_edits
from indexer.errors import VaultError
from indexer.files import decode
from indexer.markdown import Note, footnote_marks, link_definitions, parse_note, split_frontmatter, split_note
from indexer.paths import is_markdown, link_key, name_of
from vault_kit.changes import Changeset
from vault_kit.refactor.headings import follow_headings, retitling, words_of
from vault_kit.refactor.move import follow_files
from vault_kit.refactor.properties import CLASH, joined
from vault_kit.refactor.rewriter import Refactored, Rewriter
from vault_kit.snapshot import Snapshot

# These say what a note is, so the other note does not take them on.
_OWN_PROPERTIES = ("title", "publish", "permalink", "id")


def plan_merge(vault: Snapshot, changeset: Changeset, source: str, target: str) -> Refactored:
    """Add `source` to the end of `target`, and trash it."""
    rewriter = Rewriter(vault, changeset)
    _check(rewriter, source, target)
    _part_places(rewriter, _note(rewriter, source), _note(rewriter, target))
    follow_headings(rewriter)
    links = follow_files(rewriter, {source: target}, {source: target})
    text = _merged(rewriter, _note(rewriter, source), _note(rewriter, target))
    changeset.rewrite(target, text, is_own=True)
    changeset.keep_as_private_as(target, vault.cache.file_of(source))
    changeset.trash(source)
    return Refactored(links, rewriter.warnings)


def _note(rewriter: Rewriter, path: str) -> Note:
    return parse_note(path, rewriter.read(path))


def _check(rewriter: Rewriter, source: str, target: str) -> None:
    if source == target:
        raise VaultError(f"cannot merge {source} into itself")
    for path in (source, target):
        if reason := _obstacle(rewriter, path):
            raise VaultError(f"cannot merge {path}: {reason}")
    if refusal := rewriter.vault.privacy.refusal(source, target):
        raise VaultError(f"cannot merge {source}: {refusal}")
    written = decode(rewriter.changeset.read_bytes(source) or b"").text
    if rewriter.read(source).count("\ufffd") > written.count("\ufffd"):
        raise VaultError(f"cannot merge {source}: some of its bytes are not text. Save it as UTF-8 first.")


def _obstacle(rewriter: Rewriter, path: str) -> str:
    if not is_markdown(path):
        return "only Markdown notes can be merged"
    if rewriter.vault.config.zone(path) == "evidence":
        return "it is evidence, which is never rewritten"
    if path in rewriter.symlinks:
        return f"it is a symbolic link to {rewriter.symlinks[path]}"
    note = _note(rewriter, path)
    if invalid := next((problem for problem in note.problems if problem.is_damage), None):
        return f"line {invalid.line}: {invalid.message}. Repair them first."
    if note.is_generated:
        return "vault-kit generates it, and would write it again"
    return "it is a drawing" if note.is_drawing else ""


def _part_places(rewriter: Rewriter, source: Note, target: Note) -> None:
    """Rename the block ids, footnotes and linked headings of `source` that `target` has too."""
    edits = [*_block_edits(source, target), *_footnote_edits(source, target)]
    links = [link for _, link in rewriter.vault.catalog.links_named(link_key(source.path))]
    subpaths = {link.subpath for link in [*links, *(own for own in source.links if not own.path)]}
    outline, name = Outline(source), heading_link_text(name_of(source.path))
    ahead = Outline(parse_note(target.path, f"{target.text}\n\n{_title(source)}"))
    # `A#B` could also start at the other note's A, so each of its headings is made unique.
    parts = (subpath.split("#") for subpath in subpaths if subpath.strip("# ")[:1] not in ("", "^", "["))
    linked = {outline.line_of("#".join(p[: depth + 1])) for p in parts for depth in range(len(p))}
    taken = {fold_heading(heading.text) for heading in [*source.headings, *target.headings]}
    for heading in source.headings:
        if heading.line in linked and ahead.line_of(heading_link_text(heading.text)):
            words = words_of(heading)
            names = (f"{words} ({name}{f' {number}' * (number > 1)})" for number in count(1))
            new = next(new for new in names if fold_heading(new) not in taken)
            taken.add(fold_heading(new))
            edits.append(retitling(source, heading, new))
    for old, new in dict.fromkeys((edit.old, edit.new) for edit in edits):
        rewriter.warnings.append(f"both notes have '{old}', so that of {source.path} becomes '{new}'")
    theirs = {label.lower(): to for label, to in link_definitions(target.text)}
    for label, to in link_definitions(source.text):
        if theirs.get(label.lower(), to) != to:
            rewriter.warnings.append(f"both notes define [{label}], and the first will count; rename one")
    if edits:
        rewriter.retitled[source.path] = source.text
        rewriter.edit(source.path, edits)


def _free(name: str, taken: Container[str]) -> str:
    return next(new for number in count(2) if (new := f"{name}-{number}").lower() not in taken)


def _block_edits(source: Note, target: Note) -> Iterator[Replace]:
    lines = source.lines()
    for name, line in source.block_ids.items():
        if name in target.block_ids:
            at = lines[line - 1].rindex("^")
            old = lines[line - 1][at:].rstrip()
            yield Replace(line, at + 1, old, "^" + _free(old[1:], source.block_ids | target.block_ids))


def _footnote_edits(source: Note, target: Note) -> Iterator[Replace]:
    own, theirs = footnote_marks(source), {label.lower() for _, _, label in footnote_marks(target)}
    taken = theirs | {label.lower() for _, _, label in own}
    for line, column, label in own:
        if label.lower() in theirs and f"[^{label}]:".lower() in source.text.lower():
            yield Replace(line, column, f"[^{label}]", f"[^{_free(label, taken)}]")


def _title(source: Note) -> str:
    """A top heading ends the other note's last section, so that an embed of that does not grow."""
    first = source.headings[0] if source.headings else None
    has_one = first and first.level == 1 and first.line == source.blocks[0].line
    return "" if has_one or not source.body().strip() else f"# {name_of(source.path)}\n\n"


def _merged(rewriter: Rewriter, source: Note, target: Note) -> str:
    text, clashes = _with_properties(source, target)
    name = name_of(source.path)
    if name.lower() not in (
        alias.lower() for alias in [name_of(target.path), *source.aliases, *target.aliases]
    ):
        text = apply_edits(text, [AddToList("aliases", name)])
    body, listed = re.sub(r"\A(?:[ \t]*\n)+", "", source.body()), ""
    for key in clashes:
        value = " ".join(_lines_of(source, key).split())
        rewriter.warnings.append(f"{target.path} keeps its own '{key}'; `{value}` goes into its text")
        listed += f"- {value}\n"
    parts = [text, listed and f"# Properties of {name}\n\n{listed}", body.strip() and _title(source) + body]
    merged = ""
    for part in filter(None, parts):
        merged += "\n" * (2 - len(merged[-2:]) + len(merged[-2:].rstrip("\n"))) if merged else ""
        first, merged = merged.count("\n") + 1, merged + part
        starts = {(block.kind, block.line) for block in parse_note(target.path, merged).blocks}
        if part is not text and ("heading", first) not in starts:
            raise VaultError(f"cannot merge into {target.path}: it ends in an open code block or comment")
    return merged


def _lines_of(note: Note, key: str) -> str:
    """A property as it is written, with the comments below it."""
    first = note.property_lines[key]
    following = min(
        (line for line in note.property_lines.values() if line > first), default=note.body_line - 1
    )
    return "".join(f"{line}\n" for line in note.lines()[first - 1 : following - 1])


def _with_properties(source: Note, target: Note) -> tuple[str, list[str]]:
    """The target's text with the properties of both, and the keys whose values could not be joined."""
    text, clashes = target.text, []
    for key, value in source.properties.items():
        now = split_note(text).properties
        own = key if key in now else next((other for other in now if other.lower() == key.lower()), key)
        both = joined(key, now.get(own), value)
        if both is CLASH or (key.lower() in _OWN_PROPERTIES and both != now.get(own)):
            clashes.append(key)
        elif own in now or split_note(copied := _added(text, _lines_of(source, key))).properties != {
            **now,
            key: value,
        }:
            edits: list[Edit] = [SetProperty(own, both)] if own not in now or both != now[own] else []
            text = apply_edits(text, edits)
        else:
            text = copied
    return text, clashes


def _added(text: str, lines: str) -> str:
    """Copied lines keep their comments and spelling, such as the zero of `1.10`."""
    place = split_frontmatter(text)
    if place is None or parse_note("note.md", text).body_line == 1:
        return f"---\n{lines}---\n{text}"
    return text[: place.end] + lines + text[place.end :]

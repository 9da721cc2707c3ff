"""Rename a heading, and keep the links to headings and blocks on their lines."""

import re
from collections.abc import Callable
from functools import cache, partial

from graph import Outline, Resolver, fold_heading, heading_link_text
from indexer.edit import LinkEditor, Replace, apply_edits
from indexer.errors import UnreadableError, VaultError
from indexer.markdown import HEADING_MARKS, Heading, Link, Note, parse_note, split_block_id
from indexer.messages import abridged
from indexer.paths import is_markdown, link_key
from vault_kit.changes import Changeset
from vault_kit.refactor.obsidian_settings import follow_bookmarked_places
from vault_kit.refactor.queries import Renaming, follow_in_queries
from vault_kit.refactor.rewriter import Refactored, Rewriter
from vault_kit.snapshot import Snapshot


def plan_heading_rename(vault: Snapshot, changeset: Changeset, path: str, old: str, new: str) -> Refactored:
    """`old` is a link's subpath: a heading, or `Parent#Heading`."""
    new = re.sub(f"^{HEADING_MARKS}", "", new.strip())
    if not is_markdown(path):
        raise VaultError(f"{path} is not a note, and has no headings to rename")
    if not fold_heading(new) or len(new.splitlines()) > 1:
        raise VaultError("the new heading must be one line, with something in it that a link can name")
    rewriter = Rewriter(vault, changeset)
    path = rewriter.symlinks.get(path, path)
    note = parse_note(path, rewriter.read(path))
    heading = meant_heading(note, old)
    rewriter.retitled[path] = note.text
    changeset.edit(path, retitling(note, heading, new), is_own=True)
    links = follow_headings(rewriter)
    follow_in_queries(rewriter, Renaming([heading.text]))
    return Refactored(links, rewriter.warnings)


def words_of(heading: Heading) -> str:
    """Its text without a block id."""
    return split_block_id(heading.text)[0].rstrip()


def retitling(note: Note, heading: Heading, new: str) -> Replace:
    """The edit that gives a heading other words. Its level and block id stay."""
    line, old = note.lines()[heading.line - 1], words_of(heading)
    marks = re.match(rf"[ \t]*(?:{HEADING_MARKS})?", line)
    edit = Replace(heading.line, (marks.end() if marks else 0) + 1, old, new)
    if line.startswith(old, edit.column - 1):
        wanted = heading._replace(text=new + heading.text[len(old) :])
        after = parse_note(note.path, apply_edits(note.text, [edit])).headings
        if after == [wanted if one == heading else one for one in note.headings]:
            return edit
    raise VaultError(f"{note.path}:{heading.line}: '{new}' would not read as this heading. Edit it by hand.")


def follow_headings(rewriter: Rewriter) -> int:
    """Mend the links to the headings and block ids that edits have changed, and give their number.

    A heading changes too when a link or a tag in it does, so this goes on until none is left.
    """
    count = 0
    for _ in range(len(rewriter.paths)):
        if not rewriter.retitled:
            break
        path, text = rewriter.retitled.popitem()
        if is_markdown(path):
            before, after = parse_note(path, text), parse_note(path, rewriter.read(path))
            if (before.headings, before.block_ids) != (after.headings, after.block_ids):
                count += _follow(rewriter, path, cache(partial(_subpath_now, before, after)))
    return count


def _follow(rewriter: Rewriter, path: str, subpath_now: Callable[[str], str | None]) -> int:
    home, count = rewriter.home(path), 0
    namesakes = (rewriter.home(p) for p in rewriter.paths if link_key(rewriter.home(p)) == link_key(home))
    resolver = Resolver(namesakes)
    linking = [source for source, link in rewriter.vault.catalog.links_named(link_key(path)) if link.subpath]
    for source, text in rewriter.texts([path, *linking]):

        def choose(link: Link, source: str = source) -> str | None:
            if not link.subpath or resolver.resolve(link.path, rewriter.home(source)) != home:
                return None
            new = subpath_now(link.subpath)
            return new if new and rewriter.may_edit(source, [(link.line, link.raw)]) else None

        try:
            edits = LinkEditor(source, text).reanchor(choose)
        except UnreadableError:
            continue
        if edits:
            rewriter.edit(source, edits)
            count += len(edits)
    follow_bookmarked_places(rewriter.changeset, home, subpath_now)
    return count


def _subpath_now(before: Note, after: Note, subpath: str) -> str | None:
    """What names the same line in the changed note. None if `subpath` can stay, or named nothing."""
    was, now = Outline(before), Outline(after)
    line = was.line_of(subpath)
    if line is None or subpath.startswith("[^") or not subpath.strip("# "):
        return None
    if subpath.startswith("^"):
        ids = (f"^{name}" for name, at in after.block_ids.items() if at == line)
        return None if now.line_of(subpath) == line else next(ids, None)
    changed = {new.line: new.text for new in after.headings if new not in before.headings}
    parts = [part for part in subpath.split("#") if part.strip()]
    lines = [was.line_of("#".join(parts[: depth + 1])) for depth in range(len(parts))]
    own = [heading_link_text(changed[at]) if at in changed else p for p, at in zip(parts, lines, strict=True)]
    for spelling in ["#".join(own), *_subpaths(after, line)]:
        if now.line_of(spelling) == line:
            return None if spelling == "#".join(parts) else spelling
    raise VaultError(
        f"links to {before.path}#{subpath} would reach another heading, which has the same words. "
        "Nothing was changed; choose another name."
    )


def _subpaths(note: Note, line: int) -> list[str]:
    """The heading of that line, under ever more of its parents."""
    trails = ([*s.trail, s.heading] for s in note.sections() if s.line == line)
    names = [heading_link_text(name) for name in next(trails, [])]
    return ["#".join(names[start:]) for start in reversed(range(len(names)))]


def meant_heading(note: Note, subpath: str) -> Heading:
    wanted = [fold_heading(part) for part in subpath.split("#") if part.strip()]
    fitting = []
    for section in note.sections() if wanted else ():
        above = map(fold_heading, section.trail)
        if fold_heading(section.heading) == wanted[-1] and all(part in above for part in wanted[:-1]):
            fitting.append(section.line)
    found = [h for h in note.headings if h.line in fitting]
    found = found or [h for h in note.headings if wanted and fold_heading(h.text) == fold_heading(subpath)]
    if len(found) == 1:
        return found[0]
    if found:
        choices = "".join(f"\n  line {h.line}: {_subpaths(note, h.line)[-1]}" for h in found[:10])
        raise VaultError(
            f"{note.path} has '{subpath}' {len(found)} times; name one with its parent:{choices}"
        )
    has = abridged([heading.text for heading in note.headings], 10) or "none"
    raise VaultError(f"{note.path} has no heading '{subpath}'. Write NOTE#HEADING; its headings are: {has}")

"""Move notes, attachments and folders so that every link, query and setting still reaches its file."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from graph import Relinker
from indexer.edit import LinkEditor, Replace, apply_edits
from indexer.errors import UnreadableError, VaultError
from indexer.files import settings_folder
from indexer.markdown import REFERENCE_KEYS, Link, lookalike_links, page_names
from indexer.paths import folder_of, is_inside, is_markdown, link_key, name_of, without_md
from vault_kit.changes import Changeset, catalog_spelling, split_path
from vault_kit.refactor.headings import follow_headings
from vault_kit.refactor.obsidian_settings import follow_in_searches, follow_paths
from vault_kit.refactor.queries import NameUse, Renaming, follow_in_queries
from vault_kit.refactor.rewriter import Rewriter
from vault_kit.settings import CONFIG_NAME
from vault_kit.snapshot import Snapshot, vault_path_of

_FEW_NAMES = 50  # with more, reading every note is quicker than searching it for each name


class Moved(NamedTuple):
    files: dict[str, str]  # each file's old path and its new one
    links: int  # how many were rewritten
    warnings: list[str]


def plan_move(vault: Snapshot, changeset: Changeset, moves: Mapping[str, str]) -> Moved:
    """Add the moves, and the edits that they call for. The vault must be freshly refreshed."""
    rewriter = Rewriter(vault, changeset)
    moved = _move_files(changeset, moves)
    rewriter.homes = moved
    rewritten = follow_files(rewriter, moves, moved)
    follow_headings(rewriter)
    return Moved(moved, rewritten, rewriter.warnings)


def follow_files(rewriter: Rewriter, moves: Mapping[str, str], moved: Mapping[str, str]) -> int:
    """Point links, queries and settings at the files' new paths, and give the number of links.

    `moves` are the files and folders as they were named; `moved` has every file among them.
    """
    vault, changeset = rewriter.vault, rewriter.changeset
    _refuse_broken_symlinks(rewriter, moved)
    nested = _nested_vaults(vault, changeset)
    relinker = Relinker(sorted(rewriter.paths.union(moved)), moved, nested)
    rewritten = 0
    rewriter.warnings += [
        f"{path} may hold links that were not found: {problem.message}"
        for path, problem in vault.catalog.problems()
        if problem.kind == "not-utf8" and not "".join(moved).isascii()
    ]
    for source, text in rewriter.texts(_sources(vault, relinker, moved)):
        try:
            links = LinkEditor(source, text).all()
        except UnreadableError:
            continue
        changing = [link for link in links if _would_change(relinker, link, source)]
        for link in links:
            if relinker.leaves_its_vault(link, source):
                rewriter.warn(
                    source, link.line, f"{link.raw} is in a nested vault, which its file is leaving"
                )
        if changing and rewriter.may_edit(source, [(link.line, link.raw) for link in changing]):
            rewriter.edit(source, _checked_edits(relinker, source, text, links))
            rewritten += len(changing)
    renaming = _PathRenaming(rewriter.paths, relinker, moves, moved, nested)
    follow_in_queries(rewriter, renaming)
    follow_paths(changeset, moves)
    follow_in_searches(changeset, renaming)
    rewriter.warnings += _left_behind(vault, relinker, moved)
    return rewritten


def _nested_vaults(vault: Snapshot, changeset: Changeset) -> dict[str, str]:
    """The folders that have settings of their own, each with where it will be."""
    nested: dict[str, str] = {}
    seen = {""}
    for path in vault.catalog.paths():
        folder, location = folder_of(path), os.path.dirname(vault.cache.file_of(path))
        while folder not in seen:
            seen.add(folder)
            if any(
                os.path.exists(os.path.join(location, n)) for n in (CONFIG_NAME, settings_folder(location))
            ):
                nested[folder] = folder
            folder, location = folder_of(folder), os.path.dirname(location)
    for move in changeset.relocations:
        old, new = catalog_spelling(move.source), catalog_spelling(move.target or move.source)
        nested |= {was: new + now[len(old) :] for was, now in nested.items() if is_inside(now, old)}
    return nested


def _refuse_broken_symlinks(rewriter: Rewriter, moved: Mapping[str, str]) -> None:
    """The move must leave each of the vault's symbolic links to its own files leading to its file."""
    root = str(rewriter.vault.root)
    for path, real in rewriter.symlinks.items():
        home = moved.get(path, path)
        written = os.readlink(os.path.join(root, path))
        before, after = (
            os.path.normpath(os.path.join(root, os.path.dirname(p), written)) for p in (path, home)
        )
        if (real in moved or before != after) and vault_path_of(root, after) != moved.get(real, real):
            raise VaultError(
                f"{path} is a symbolic link to {real}, and the move would break it. Nothing was moved; "
                "remove the link first, and make it again afterwards."
            )


def _left_behind(vault: Snapshot, relinker: Relinker, moved: Mapping[str, str]) -> Iterator[str]:
    """Warnings about text that only looks like a link, and so is not rewritten."""
    # The longest word of a name is there however its spaces are spelled.
    words = {max(re.split(r"[\s()]", link_key(path)), key=len) for path in moved}
    suspects = [
        path
        for path, text in vault.catalog.texts()
        if is_markdown(path)
        and (path in moved or len(words) > _FEW_NAMES or any(map(text.lower().__contains__, words)))
    ]
    for note in vault.catalog.notes(suspects):
        for link in lookalike_links(note):
            if _would_change(relinker, link, note.path):
                place = f"{relinker.place_of(note.path)}:{link.line}"
                yield f"{place} {link.raw} is no link to Obsidian, so it stays as it is; update it by hand"


def _move_files(changeset: Changeset, moves: Mapping[str, str]) -> dict[str, str]:
    tree = changeset.tree
    nodes = [node for old in moves if (node := tree.find(old))]
    places = {file: catalog_spelling(file.path) for node in nodes for file in tree.files(node)}
    for old, new in moves.items():
        names = split_path(new)
        for depth, name in enumerate(names, 1):
            is_new = name != old.rpartition("/")[2] and not changeset.exists("/".join(names[:depth]))
            if is_new and (unsafe := re.search(r"[#^\[\]|]|%%|^\.", name)):
                raise VaultError(
                    f"Obsidian cannot link to a name with '{unsafe[0]}'. Choose another than {name}"
                )
        changeset.move(old, new)
    return {
        old: catalog_spelling(file.path) for file, old in places.items() if old != catalog_spelling(file.path)
    }


def _sources(vault: Snapshot, relinker: Relinker, moved: Mapping[str, str]) -> set[str]:
    """The notes worth reading. Only a link in a moved note, or to an old or a new name, can be affected."""
    keys = {link_key(path) for pair in moved.items() for path in pair}
    links = [pair for key in keys for pair in vault.catalog.links_named(key)]
    links += [(path, link) for path, own in vault.catalog.links(moved).items() for link in own]
    sources = {source for source, link in links if _would_change(relinker, link, source)}
    for path, info in vault.catalog.infos().items():
        lists = (value for key, value in info.properties.items() if key.lower() in REFERENCE_KEYS)
        if any(path in moved or link_key(name) in keys for value in lists for name in page_names(value)):
            sources.add(path)
    return sources


def _would_change(relinker: Relinker, link: Link, source: str) -> bool:
    return relinker.new_path(link, source) is not None or not relinker.reaches(link, link.path, source)


def _checked_edits(relinker: Relinker, source: str, text: str, links: Iterable[Link]) -> list[Replace]:
    """The note is parsed again as it would be saved, and each link must reach what it did."""
    edits = LinkEditor(source, text).retarget(lambda link: relinker.new_path(link, source))
    results = iter(LinkEditor(source, apply_edits(text, edits)).all())
    for old in links:
        new = next(results, None)
        if new is None or new.subpath != old.subpath or not relinker.reaches(old, new.path, source):
            raise VaultError(
                f"{source}:{old.line}: {old.raw} cannot be written so that it still reaches its file. "
                "Nothing was moved; choose a plainer name."
            )
    return edits


class _PathRenaming(Renaming):
    """What a query must call a note or a folder after a move."""

    def __init__(
        self,
        paths: Collection[str],
        relinker: Relinker,
        moves: Mapping[str, str],
        moved: Mapping[str, str],
        nested: Mapping[str, str],
    ) -> None:
        self._paths, self._relinker, self._moves, self._moved = paths, relinker, moves, moved
        self._nested = nested
        names = [without_md(old) for old in moves]
        names += [name_of(old) for old, new in moves.items() if name_of(old) != name_of(new)]
        named = [*moves.items(), *moved.items()]
        parts = {part for pair in named for path in pair for part in without_md(path).split("/")}
        super().__init__(names, sorted(parts))

    def is_moving(self, source: str) -> bool:
        return source in self._moved

    def renamed(self, use: NameUse) -> str | None:
        if use.kind not in ("note", "folder"):
            return None
        if use.is_text:
            return self._as_text(use)
        # In a nested vault, paths start at its top.
        top = max((f"{f}/" for f in self._nested if is_inside(use.source, f)), key=len, default="")
        new_top = top and f"{self._nested[top[:-1]]}/"
        path = top + use.name
        if use.kind == "note" and path not in self._moved:
            link = Link(use.name, use.name, "", "", "link", "wiki", 0, 0)
            return self._relinker.new_path(link, use.source)
        new = self._below(path)
        if new is None and f"{path}.md" in self._moved and not any(is_inside(p, path) for p in self._paths):
            new = without_md(self._moved[f"{path}.md"])  # Dataview's FROM "a/Note"
        return new.removeprefix(new_top) if new and new.startswith(new_top) else None

    def doubt(self, use: NameUse) -> str:
        if use.kind not in ("note", "folder") or not use.is_text:
            return ""
        old, new = use.name.lower(), (self._as_text(use) or use.name).lower()

        def text(path: str) -> str:
            return (path.rpartition("/")[2] if use.kind == "note" else path).lower()

        for path in sorted(self._paths if old != new else self._moved):
            was, now = old in text(path), new in text(self._moved.get(path, path))
            if was != now:
                return f"{'no longer' if was else 'now also'} matches {self._moved.get(path, path)}"
        return ""

    def _below(self, path: str) -> str | None:
        return next(
            (new + path[len(old) :] for old, new in self._moves.items() if is_inside(path, old)), None
        )

    def _as_text(self, use: NameUse) -> str | None:
        """Text is rewritten only where it is a whole path or a whole name."""
        name = use.name.lower()
        for old, new in self._moves.items():
            last = old.rpartition("/")[2], new.rpartition("/")[2]
            pairs = [last] if use.kind == "note" and "/" not in name else [(old, new), last]
            if use.kind == "note" and old not in self._moved:
                pairs = [(old, new)] if "/" in name else []  # a file's name is not its folder's
            for was, now in [*pairs, *((without_md(was), without_md(now)) for was, now in pairs)]:
                if name == was.lower() or (was == old and name.startswith(f"{was.lower()}/")):
                    return now + use.name[len(was) :] if was != now else None
        return None

"""Move notes, attachments and folders so that every link, query and setting still reaches its file."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from graph import Relinker, Resolver
from indexer.edit import NoteLinks, Replace, apply_edits
from indexer.errors import UnreadableError, VaultError
from indexer.files import is_node, settings_folder
from indexer.markdown import REFERENCE_KEYS, Link, lookalike_links, page_names
from indexer.paths import folder_of, is_inside, is_markdown, link_key, normalise
from vault_kit.changes import Changeset, FileChange, Tree, shown, split_path
from vault_kit.refactor.headings import follow_headings
from vault_kit.refactor.obsidian_settings import follow_in_searches, follow_paths
from vault_kit.refactor.path_renaming import PathRenaming
from vault_kit.refactor.queries import follow_in_queries
from vault_kit.refactor.rewriter import Rewriter
from vault_kit.settings import CONFIG_NAME
from vault_kit.snapshot import Snapshot, UnknownNoteError, vault_path_of

_FEW_NAMES = 50  # with more, reading every note is quicker than searching it for each name


class Moved(NamedTuple):
    files: dict[str, str]  # each file's old path and its new one
    links: int  # how many were rewritten
    warnings: list[str]


def meant_paths(vault: Snapshot, old: str, new: str) -> tuple[str, str]:
    """The two vault paths that a person means. As with `mv`, NEW may be the folder to move into."""
    if not new.strip():
        raise VaultError("NEW is empty. Give the new path, or . for the top of the vault.")
    tree = Tree(str(vault.root))
    into = new.endswith(("/", "\\"))
    are_names = not re.search(r"[/\\]", old + new)
    old, new = _in_vault(vault, old), _in_vault(vault, new.removeprefix("[[").removesuffix("]]"))
    node = tree.find(old) or tree.find(_found(vault, old))
    if node is None or node is tree.top:
        raise VaultError("name a note, an attachment or a folder of the vault to move")
    there = tree.find(new)
    if into or (there and there.is_folder and there is not node):
        return normalise(node.path), normalise("/".join([*split_path(new), node.name]))
    # A dot in a note's name is no suffix ("Dr. Finch"), but an attachment may be given another.
    suffix = "" if node.is_folder else os.path.splitext(node.name)[1]
    has_own = not is_node(node.name) and re.search(r"\.[A-Za-z][A-Za-z0-9]{0,4}$", new)
    new += "" if has_own or new.lower().endswith(suffix.lower()) else suffix
    if are_names and new != node.name:  # a rename, as in Obsidian
        new = f"{folder_of(node.path)}/{new}".removeprefix("/")
    return normalise(node.path), normalise("/".join(split_path(new)))


def meant_path(vault: Snapshot, name: str) -> str:
    """The file or folder that a person means by a path, name, alias or link."""
    tree, name = Tree(str(vault.root)), _in_vault(vault, name)
    node = tree.find(name) or tree.find(_found(vault, name))
    if node is None or node is tree.top:
        raise VaultError("name a note, an attachment or a folder of the vault")
    return normalise(node.path)


def links_left_astray(vault: Snapshot, undone: Iterable[FileChange]) -> list[str]:
    """After the undo of a move: warnings about links, written since, to the names that have gone again."""
    moves = {change.path: change.source for change in undone if change.source}
    vault.refresh()
    paths = vault.catalog.paths()
    inside = ((path, now) for now in moves for path in paths if is_inside(path, now))
    earlier = {moves[now] + path.removeprefix(now): path for path, now in inside}
    resolver = Resolver(earlier)
    return [
        f"{source}:{link.line} {link.raw} was written after the move; that file is {earlier[meant]} again"
        for key in sorted({link_key(path) for path in earlier})
        for source, link in vault.catalog.links_named(key)
        if not vault.graph.resolve(link.path, source) and (meant := resolver.resolve(link.path, source))
    ]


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
            links = NoteLinks(source, text).all()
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
    renaming = PathRenaming(rewriter.paths, relinker, moves, moved, nested)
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
        old, new = shown(move.source), shown(move.target or move.source)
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


def _found(vault: Snapshot, name: str) -> str:
    try:
        return vault.find(name, unread=True)
    except UnknownNoteError:
        from difflib import get_close_matches

        parts = (path.split("/") for path in vault.catalog.paths())
        folders = {"/".join(names[:depth]) for names in parts for depth in range(1, len(names))}
        if close := get_close_matches(name.strip("/")[:200], folders, 1, 0.8):
            raise VaultError(f"there is no '{name}'. Did you mean the folder {close[0]}?") from None
        raise


def _in_vault(vault: Snapshot, path: str) -> str:
    written = path.replace("\\", "/")
    # As in the shell, `./a` and `../a` start from the working directory, when that is in the vault.
    from_here = written.partition("/")[0] in (".", "..") and vault_path_of(str(vault.root), ".")
    if not from_here and not os.path.isabs(os.path.expanduser(path)):
        return written
    if (inside := vault_path_of(str(vault.root), path)) is None:
        raise VaultError(f"{path} is outside the vault {vault.root}")
    return inside


def _move_files(changeset: Changeset, moves: Mapping[str, str]) -> dict[str, str]:
    tree = changeset.tree
    nodes = [node for old in moves if (node := tree.find(old))]
    places = {file: shown(file.path) for node in nodes for file in tree.files(node)}
    for old, new in moves.items():
        names = split_path(new)
        for depth, name in enumerate(names, 1):
            is_new = name != old.rpartition("/")[2] and not changeset.exists("/".join(names[:depth]))
            if is_new and (unsafe := re.search(r"[#^\[\]|]|%%|^\.", name)):
                raise VaultError(
                    f"Obsidian cannot link to a name with '{unsafe[0]}'. Choose another than {name}"
                )
        changeset.move(old, new)
    return {old: shown(file.path) for file, old in places.items() if old != shown(file.path)}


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
    edits = NoteLinks(source, text).retarget(lambda link: relinker.new_path(link, source))
    results = iter(NoteLinks(source, apply_edits(text, edits)).all())
    for old in links:
        new = next(results, None)
        if new is None or new.subpath != old.subpath or not relinker.reaches(old, new.path, source):
            raise VaultError(
                f"{source}:{old.line}: {old.raw} cannot be written so that it still reaches its file. "
                "Nothing was moved; choose a plainer name."
            )
    return edits

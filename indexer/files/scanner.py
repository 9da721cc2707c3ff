"""List a vault's files with what is needed to see a change. Every command pays for this, so it is lean."""

import os
import re
import sys
from collections.abc import Callable, Sequence
from typing import NamedTuple

from indexer.files.sync_names import evicted_name
from indexer.files.text import readable
from indexer.paths import folder_of, glob_matcher, is_inside, normalise

# Size, mtime and ctime in nanoseconds, and inode: a file keeps its times when its folder is renamed.
Stamp = tuple[int, ...]
EVICTED = -2  # the size of a file of which iCloud has left only a placeholder
# Listing through a descriptor saves the kernel a walk down the whole path for each file.
_BY_DESCRIPTOR = os.scandir in os.supports_fd


class Scan(NamedTuple):
    stamps: dict[str, Stamp]  # by vault path
    spellings: dict[str, str]  # the name on disk, where it is not the vault path (NFD, no-break spaces)
    failed: dict[str, str]  # folders and files that could not be listed, with the reason


def scan(root: str, excluded: Callable[[str], bool] | None = None) -> Scan:
    """Every file but those in dot folders. `root` is a real path.

    As in Obsidian, a symlinked folder is followed unless it overlaps the vault or another such folder.
    """
    found = Scan({}, {}, {})
    visited = [root]
    folders = [""]
    symlinked: list[str] = []
    while folders or symlinked:
        if folders:
            folder = folders.pop()
            try:
                _list(root, folder, found, folders, symlinked, excluded)
            except (FileNotFoundError, NotADirectoryError):
                continue  # removed since its parent was listed
            except OSError as error:
                found.failed[_vault_path(folder.rstrip("/"))] = error.strerror or str(error)
            continue
        symlinked.sort(reverse=True)
        target = os.path.realpath(os.path.join(root, folder := symlinked.pop()))
        if not any(_overlap(target, seen) for seen in visited):
            visited.append(target)
            folders.append(folder)
    return found


def _list(
    root: str,
    folder: str,
    found: Scan,
    folders: list[str],
    symlinked: list[str],
    excluded: Callable[[str], bool] | None,
) -> None:
    where = os.path.join(root, folder)
    descriptor = os.open(where, os.O_RDONLY | getattr(os, "O_DIRECTORY", 0)) if _BY_DESCRIPTOR else None
    stamps = found.stamps
    try:
        # A listing on Windows has no inodes, and asking for each is slow. The folder's stands in.
        folder_inode = os.stat(where).st_ino if descriptor is None else 0
        with os.scandir(where if descriptor is None else descriptor) as entries:
            for entry in entries:
                name, is_evicted = entry.name, False
                if name[0] == ".":
                    name, is_evicted = evicted_name(name), True
                    if not name or os.path.lexists(os.path.join(where, name)):
                        continue
                on_disk = folder + name
                path = on_disk if on_disk.isascii() else _vault_path(on_disk)
                if excluded and excluded(path):
                    continue
                try:
                    if entry.is_file():
                        if path != on_disk:
                            if path in stamps:  # two spellings of one name: Obsidian's own wins
                                continue
                            found.spellings[path] = on_disk
                        elif path in found.spellings:
                            del found.spellings[path]
                        stat = entry.stat()
                        size = EVICTED if is_evicted else stat.st_size
                        stamps[path] = (size, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino or folder_inode)
                    elif not is_evicted and entry.is_dir():
                        (symlinked if _is_link(entry) else folders).append(f"{on_disk}/")
                except FileNotFoundError:
                    continue
                except OSError as error:
                    if not entry.is_symlink():  # a loop of links is no file at all
                        found.failed[path] = error.strerror or str(error)
    finally:
        if descriptor is not None:
            os.close(descriptor)


def _is_link(entry: os.DirEntry[str]) -> bool:
    junction = (
        os.name == "nt" and getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0) == 0xA0000003
    )
    return entry.is_symlink() or junction


def _vault_path(on_disk: str) -> str:
    """Names are UTF-8 whatever the locale. One that is not valid is shown with U+FFFD."""
    on_disk = os.fsencode(on_disk).decode(errors=sys.getfilesystemencodeerrors())
    return normalise(on_disk if on_disk.isprintable() else "".join(_shown(c) for c in on_disk))


def _shown(character: str) -> str:
    return character if character.isascii() else readable(character)


def _overlap(one: str, other: str) -> bool:
    one, other = os.path.join(one, ""), os.path.join(other, "")
    return one.startswith(other) or other.startswith(one)


def unread_files(root: str, exclude: Sequence[str]) -> frozenset[str]:
    """The files under `exclude`: links reach them, but nothing opens them. Only their folders are listed."""
    if not exclude:
        return frozenset()
    starts = [folder_of(re.split(r"[*?]", glob)[0]) if re.search(r"[*?]", glob) else glob for glob in exclude]

    def is_elsewhere(path: str) -> bool:
        return not any(is_inside(path, start) or is_inside(start.strip("/"), path) for start in starts)

    return frozenset(filter(glob_matcher(exclude), scan(root, is_elsewhere).stamps))

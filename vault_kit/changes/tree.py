"""The vault's files and folders as a changeset sees them: the disk, read lazily, plus what is pending.

Names are matched as macOS and Windows match them, so that no system gets two that differ only by case.
"""

import os
import re
from collections.abc import Iterator

from indexer.errors import VaultError
from indexer.files import evicted_name
from indexer.paths import as_typed, normalise
from vault_kit.changes.names import name_fault


def fold(name: str) -> str:
    return catalog_spelling(name).lower()


def catalog_spelling(name: str) -> str:
    """A name on the disk as the catalog spells it: in NFC, with U+FFFD for each byte that is not UTF-8."""
    return normalise(name if name.isascii() else re.sub("[\udc80-\udcff]", "\ufffd", as_typed(name)))


def split_path(path: str) -> list[str]:
    """The names in a vault path, with `.` and `..` worked out."""
    if path.startswith("/") or re.match(r"[A-Za-z]:[\\/]", path) or "\0" in path:
        raise VaultError(f"{path!r} is not a path relative to the vault")
    names: list[str] = []
    for name in path.replace(os.sep, "/").split("/"):
        if name == "..":
            if not names:
                raise VaultError(f"{path} is outside the vault")
            names.pop()
        elif name not in ("", "."):
            names.append(name)
    return names


class TreeNode:
    """A file or folder. `origin` is where it lies on the disk now; None when it is yet to be made."""

    __slots__ = ("children", "is_evicted", "is_folder", "name", "origin", "parent")

    def __init__(self, name: str, parent: "TreeNode | None", origin: str | None, is_folder: bool) -> None:
        self.name = name
        self.parent = parent
        self.origin = origin
        self.is_folder = is_folder
        self.is_evicted = False  # iCloud has left only a placeholder: the name is taken, the bytes are away
        self.children: dict[str, list[TreeNode]] | None = None  # by folded name

    @property
    def path(self) -> str:
        """Where it will be, in the disk's spelling."""
        above = self.parent.path if self.parent else ""
        return f"{above}/{self.name}" if above else self.name


class Tree:
    """Finds, adds and moves nodes in memory. A folder is listed when it is first entered."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.top = TreeNode("", None, "", is_folder=True)
        self.new_folders: list[str] = []
        self.verbatim = False  # an undo gives back names as they were, legal everywhere or not

    def find(self, path: str) -> TreeNode | None:
        node: TreeNode | None = self.top
        for name in split_path(path):
            node = self.child(node, name) if node else None
        return node

    def child(self, folder: TreeNode, name: str) -> TreeNode | None:
        alike = self._children(folder).get(fold(name), [])
        spelled = [node for node in alike if normalise(node.name) == normalise(name)] or alike
        return next((node for node in spelled if node.name == name), spelled[0] if spelled else None)

    def place(self, node: TreeNode, path: str) -> None:
        """Put a new or detached node at a free path, making the folders that lead there."""
        *folders, last = split_path(path)
        parent = self.top
        for index, name in enumerate([*folders, last]):
            found = self.child(parent, name)
            if found and not found.is_folder:
                raise VaultError(f"cannot write {path}: {found.path} is a file, not a folder")
            if found is None:
                if not self.verbatim and (fault := name_fault(name)):
                    raise VaultError(f"cannot write {path}: {fault}. Choose another name.")
                found = node if index == len(folders) else TreeNode(name, None, None, is_folder=True)
                found.name = name if self.verbatim else normalise(name)
                self.attach(found, parent)
                if found is not node:
                    self.new_folders.append(found.path)
            parent = found

    def attach(self, node: TreeNode, parent: TreeNode) -> None:
        node.parent = parent
        self._children(parent).setdefault(fold(node.name), []).append(node)

    def detach(self, node: TreeNode) -> None:
        if node.parent:
            self._children(node.parent)[fold(node.name)].remove(node)

    def files(self, node: TreeNode, hidden: bool = False) -> Iterator[TreeNode]:
        """The node itself if it is a file, else the files below it. A linked folder is entered once."""
        seen, waiting = set(), [node]
        while waiting:
            node = waiting.pop()
            if not node.is_folder:
                yield node
                continue
            real = node if node.origin is None else os.path.realpath(os.path.join(self.root, node.origin))
            if real not in seen:
                seen.add(real)
                below = (child for alike in self._children(node).values() for child in alike)
                waiting += [child for child in below if hidden or not child.name.startswith(".")]

    def real_path(self, node: TreeNode) -> str:
        """Where the bytes are or will be, with every symbolic link followed."""
        rest: list[str] = []
        while node.origin is None and node.parent:
            rest.insert(0, node.name)
            node = node.parent
        return os.path.join(os.path.realpath(os.path.join(self.root, node.origin or "")), *rest)

    def _children(self, folder: TreeNode) -> dict[str, list[TreeNode]]:
        if folder.children is None:
            children: dict[str, list[TreeNode]] = {}
            if folder.is_folder and folder.origin is not None:
                prefix = f"{folder.origin}/" if folder.origin else ""
                entries = _entries(os.path.join(self.root, folder.origin))
                for entry in entries:
                    node = TreeNode(entry.name, folder, prefix + entry.name, _is_folder(entry))
                    children.setdefault(fold(entry.name), []).append(node)
                for name in filter(None, (evicted_name(entry.name) for entry in entries)):
                    if fold(name) not in children:
                        node = TreeNode(name, folder, prefix + name, is_folder=False)
                        node.is_evicted = True
                        children[fold(name)] = [node]
            folder.children = children
        return folder.children


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return sorted(entries, key=lambda entry: entry.name)
    except FileNotFoundError:  # `vk init` plans a vault before its folder exists
        return []
    except OSError as error:
        raise VaultError(f"cannot read the folder {folder}: {error.strerror}") from None


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a link that leads to itself
        return False

"""The file or folder that a person means by what they typed for a move or the trash."""

import os
import re

from indexer.errors import VaultError
from indexer.files import is_node
from indexer.paths import folder_of, normalise
from vault_kit.changes import Tree, split_path
from vault_kit.snapshot import Snapshot, UnknownNoteError, vault_path_of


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

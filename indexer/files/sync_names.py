"""The names that sync clients give to conflict copies, and to files whose content is only in the cloud."""

import re

# Obsidian Sync, Dropbox, Nextcloud and Seafile put their mark in brackets; then Syncthing, ownCloud, rclone.
_CONFLICT_MARK = (
    r"(?i) ?\((?:[^()/]*conflicted copy[^()/]*|(?:case|selective sync|unicode encoding) conflict(?: \d+)?"
    r"|conflict(?:ed)? (?:on )?\d{4}-?\d\d-?\d\d[\d .:_T-]*|SFConflict [^()/]*)\)"
    r"|\.sync-conflict-\d{8}-\d{6}(?:-\w+)?|_conflict-\d{8}-\d{6}|\.conflict\d+(?=\.|\Z)"
)


def original_of(path: str) -> str:
    """The path without the marks of a conflict, in the file's name or in a folder's."""
    return re.sub(_CONFLICT_MARK, "", path) if "conflict" in path.lower() else path


def is_conflict_copy(path: str) -> bool:
    return original_of(path) != path


def evicted_name(name: str) -> str:
    """The file that iCloud's placeholder `.Name.md.icloud` stands for; "" for any other name."""
    return name[1:-7] if name.endswith(".icloud") and name[0] == "." != name[1] else ""


def placeholder_of(name: str) -> str:
    return f".{name}.icloud"

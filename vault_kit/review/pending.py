"""The packs that wait for an answer: one JSON file each, in this device's private folder.

This module stays light, since every brief and status asks what is waiting.
"""

import json
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from indexer.errors import NewerFormatError, VaultError
from vault_kit.changes import PRIVATE, device_folder
from vault_kit.system import discard, read_or_none, write_atomically

VERSION = 1
_FOLDER = "review"
_ID = re.compile("[0-9a-f]{8}")
# The kinds of stored packs that another kind has taken over.
_RENAMED = dict.fromkeys(("memory-sync", "memory-learn", "memory-retro"), "memory-intake")


class PackInfo(NamedTuple):
    id: str
    kind: str
    candidates: int
    tokens: int
    created: str
    problem: str = ""

    @property
    def next_command(self) -> str:
        return f"vk review prepare {self.id}"


def waiting(root: str | os.PathLike[str]) -> list[PackInfo]:
    """Oldest first."""
    return [info_of(pack) for pack in stored(root)]


def info_of(pack: Mapping[str, Any]) -> PackInfo:
    return PackInfo(
        pack["id"], pack["kind"], len(pack["candidates"]), pack["tokens"], pack["created"], pack["problem"]
    )


def stored(root: str | os.PathLike[str]) -> list[dict[str, Any]]:
    """Every usable pack. One that is damaged is left out, so the next run that needs it makes it again."""
    packs = [pack for pack in _each(root) if isinstance(pack, dict) and pack["candidates"]]
    return sorted(packs, key=lambda pack: (pack["created"], pack["id"]))


def unreadable(root: str | os.PathLike[str]) -> list[VaultError]:
    """Why the packs that `stored` leaves out cannot be used."""
    return [error for error in _each(root) if isinstance(error, VaultError)]


def _each(root: str | os.PathLike[str]) -> Iterator[dict[str, Any] | VaultError]:
    for path in _folder(root).glob("*.json") if os.path.isdir(os.path.join(root, PRIVATE)) else ():
        try:
            yield read(root, path.stem)
        except VaultError as error:
            if _ID.fullmatch(path.stem) and path.exists():  # else a sync's copy, or answered meanwhile
                yield error


def read(root: str | os.PathLike[str], id: str) -> dict[str, Any]:
    """A pack, without the candidates whose evidence has gone, as it has after `vk undo`."""
    path = _folder(root) / f"{id}.json"
    data = read_or_none(path) if _ID.fullmatch(id) else None
    if data is None:
        raise VaultError(f"no pack '{id}' is waiting. `vk review list` shows those that are.")
    try:
        pack: dict[str, Any] = json.loads(data)
        if pack["version"] > VERSION:
            raise NewerFormatError(path)
        info_of(pack)
        pack["kind"] = _RENAMED.get(pack["kind"], pack["kind"])
        pack["candidates"] = [c for c in pack["candidates"] if Path(root, c.get("path", "")).exists()]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise VaultError(f"{path} is damaged. Run the command that made it again.") from None
    return pack


def save(root: str | os.PathLike[str], pack: Mapping[str, Any]) -> None:
    folder = device_folder(root) / _FOLDER
    write_atomically(folder / f"{pack['id']}.json", json.dumps(pack, ensure_ascii=False).encode())
    discard(folder / f"{pack['id']}.done")


def close(root: str | os.PathLike[str], id: str) -> None:
    """Leave an empty marker in the pack's place, so that a second answer is known to be a repeat."""
    folder = device_folder(root) / _FOLDER
    write_atomically(folder / f"{id}.done", b"")
    discard(folder / f"{id}.json")


def is_closed(root: str | os.PathLike[str], id: str) -> bool:
    return bool(_ID.fullmatch(id)) and (_folder(root) / f"{id}.done").exists()


def _folder(root: str | os.PathLike[str]) -> Path:
    return device_folder(root, create=False) / _FOLDER

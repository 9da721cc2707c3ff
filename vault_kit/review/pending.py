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
from vault_kit import files
from vault_kit.changes.journal import PRIVATE, device_folder

VERSION = 1
_FOLDER = "review"
_ID = re.compile("[0-9a-f]{8}")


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


def waiting(root: files.AnyPath) -> list[PackInfo]:
    """Oldest first."""
    return [info_of(pack) for pack in stored(root)]


def info_of(pack: Mapping[str, Any]) -> PackInfo:
    return PackInfo(
        pack["id"], pack["kind"], len(pack["candidates"]), pack["tokens"], pack["created"], pack["problem"]
    )


def stored(root: files.AnyPath) -> list[dict[str, Any]]:
    """Every usable pack. One that is damaged is left out, so the next run that needs it makes it again."""
    packs = [pack for pack in _each(root) if isinstance(pack, dict) and pack["candidates"]]
    return sorted(packs, key=lambda pack: (pack["created"], pack["id"]))


def unreadable(root: files.AnyPath) -> list[VaultError]:
    """Why the packs that `stored` leaves out cannot be used."""
    return [error for error in _each(root) if isinstance(error, VaultError)]


def _each(root: files.AnyPath) -> Iterator[dict[str, Any] | VaultError]:
    for path in _folder(root).glob("*.json") if os.path.isdir(os.path.join(root, PRIVATE)) else ():
        try:
            yield read(root, path.stem)
        except VaultError as error:
            if _ID.fullmatch(path.stem) and path.exists():  # else a sync's copy, or answered meanwhile
                yield error


def read(root: files.AnyPath, id: str) -> dict[str, Any]:
    """A pack, without the candidates whose evidence has gone, as it has after `vk undo`."""
    path = _folder(root) / f"{id}.json"
    data = files.read_or_none(path) if _ID.fullmatch(id) else None
    if data is None:
        raise VaultError(f"no pack '{id}' is waiting. `vk review list` shows those that are.")
    try:
        pack: dict[str, Any] = json.loads(data)
        if pack["version"] > VERSION:
            raise NewerFormatError(path)
        info_of(pack)
        pack["candidates"] = [c for c in pack["candidates"] if Path(root, c.get("path", "")).exists()]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise VaultError(f"{path} is damaged. Run the command that made it again.") from None
    return pack


def save(root: files.AnyPath, pack: Mapping[str, Any]) -> None:
    folder = device_folder(root) / _FOLDER
    files.write_atomically(folder / f"{pack['id']}.json", json.dumps(pack, ensure_ascii=False).encode())
    files.discard(folder / f"{pack['id']}.done")


def close(root: files.AnyPath, id: str) -> None:
    """Leave an empty marker in the pack's place, so that a second answer is known to be a repeat."""
    folder = device_folder(root) / _FOLDER
    files.write_atomically(folder / f"{id}.done", b"")
    files.discard(folder / f"{id}.json")


def is_closed(root: files.AnyPath, id: str) -> bool:
    return bool(_ID.fullmatch(id)) and (_folder(root) / f"{id}.done").exists()


def _folder(root: files.AnyPath) -> Path:
    return device_folder(root, create=False) / _FOLDER

"""The packs that wait for an answer: one JSON file each, in this device's private folder.

This module stays light, since every brief and status asks what is waiting.
"""

import json
import os
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from indexer.errors import NewerFormatError, VaultError
from vault_kit.changes import VK_FOLDER, device_folder, history, vault_lock
from vault_kit.system import discard, read_or_none, write_atomically

Root = str | os.PathLike[str]
VERSION = 1
_FOLDER = "review"
_APPLYING = "applying"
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


def waiting(root: Root) -> list[PackInfo]:
    """Oldest first."""
    return [info_of(pack) for pack in stored(root)]


def info_of(pack: Mapping[str, Any]) -> PackInfo:
    return PackInfo(
        pack["id"], pack["kind"], len(pack["candidates"]), pack["tokens"], pack["created"], pack["problem"]
    )


def stored(root: Root) -> list[dict[str, Any]]:
    """Every usable pack. One that is damaged is left out, so the next run that needs it makes it again."""
    packs = [pack for pack in _each(root) if isinstance(pack, dict) and pack["candidates"]]
    return sorted(packs, key=lambda pack: (pack["created"], pack["id"]))


def unreadable(root: Root) -> list[VaultError]:
    """Why the packs that `stored` leaves out cannot be used."""
    return [error for error in _each(root) if isinstance(error, VaultError)]


def _each(root: Root) -> Iterator[dict[str, Any] | VaultError]:
    for path in _folder(root).glob("*.json") if os.path.isdir(os.path.join(root, VK_FOLDER)) else ():
        try:
            yield read(root, path.stem)
        except VaultError as error:
            if _ID.fullmatch(path.stem) and path.exists():  # else a sync's copy, or answered meanwhile
                yield error


def read(root: Root, id: str) -> dict[str, Any]:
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


def save(root: Root, pack: Mapping[str, Any]) -> None:
    folder = device_folder(root) / _FOLDER
    write_atomically(folder / f"{pack['id']}.json", json.dumps(pack, ensure_ascii=False).encode())
    discard(folder / f"{pack['id']}.done")


def withdraw(root: Root, is_gone: Callable[[str, dict[str, Any]], bool]) -> None:
    """Take candidates out of the packs that wait. `is_gone` is given a pack's kind and one of them."""
    for pack in stored(root):
        left = [candidate for candidate in pack["candidates"] if not is_gone(pack["kind"], candidate)]
        if not left:
            close(root, pack["id"])
        elif left != pack["candidates"]:
            save(root, {**pack, "candidates": left})


@contextmanager
def applying(root: Root, command: str, judged: Collection[tuple[str, str]]) -> Iterator[None]:
    """Hold the lock while the decisions on these (kind, id) are written and they leave their packs.

    Those are two steps, so a record of the attempt lets `settle` take the second after a kill.
    """
    with vault_lock(root):
        settle(root)
        newest = max((int(change.entry.id) for change in history(root, 1)), default=0)
        record = {"version": VERSION, "command": command, "after": newest, "judged": sorted(judged)}
        file = device_folder(root) / _FOLDER / _APPLYING
        write_atomically(file, json.dumps(record).encode())
        try:
            yield
        except BaseException:
            settle(root)
            raise
        discard(file)


def settle(root: Root) -> None:
    """If a run was stopped after its change reached the journal, withdraw the candidates that it judged."""
    if not os.path.isdir(os.path.join(root, VK_FOLDER)) or not (file := _folder(root) / _APPLYING).exists():
        return
    with vault_lock(root):
        with suppress(ValueError, LookupError, TypeError):  # settled meanwhile, or damaged
            record = json.loads(read_or_none(file) or b"")
            if record["version"] > VERSION:
                raise NewerFormatError(file)
            later = (change.entry for change in history(root) if int(change.entry.id) > record["after"])
            if any(entry.command == record["command"] for entry in later):
                withdraw(root, lambda kind, candidate: [kind, candidate["id"]] in record["judged"])
        discard(file)


def close(root: Root, id: str) -> None:
    """Leave an empty marker in the pack's place, so that a second answer is known to be a repeat."""
    folder = device_folder(root) / _FOLDER
    write_atomically(folder / f"{id}.done", b"")
    discard(folder / f"{id}.json")


def is_closed(root: Root, id: str) -> bool:
    return bool(_ID.fullmatch(id)) and (_folder(root) / f"{id}.done").exists()


def _folder(root: Root) -> Path:
    return device_folder(root, create=False) / _FOLDER

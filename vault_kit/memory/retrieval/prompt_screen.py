"""Whether a prompt could match any memory. Most cannot, and are spared the index and the import of recall."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from indexer.language import fold, split_words, word_list
from vault_kit.settings import MemorySettings

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot

_READ = 65_536  # bytes of a file


def is_question(prompt: str) -> bool:
    return prompt.rstrip().endswith(("?", "？"))


def may_match(vault: "Snapshot", prompt: str) -> bool:
    """It errs towards yes: a trigger word will do, or a memory that has the beginnings of two words."""
    folded, triggers = fold(prompt), vault.config.get(MemorySettings).triggers
    if any(all(word in folded for word in fold(trigger).split()) for trigger in triggers):
        return True
    if not (prompt.isascii() or "".join(split_words(prompt)).isascii()):  # bytes do not fold
        return True
    words = set(split_words(folded)) - word_list("stop_words")
    starts = [start.encode() for start in {w.removesuffix("s")[: max(4, len(w) - 4)] for w in words}]
    needed = 1 if is_question(prompt) and len(starts) < 5 else 2
    for text, is_list in _texts(vault) if len(starts) >= needed else ():
        held = [start for start in starts if start in text]
        parts = text.split(b"\n") if is_list and len(held) >= needed else [text]
        if len(held) >= needed and any(sum(map(part.__contains__, held)) >= needed for part in parts):
            return True
    return False


def _texts(vault: "Snapshot") -> Iterator[tuple[bytes, bool]]:
    """Straight from the files, each with whether it is a list of facts."""
    config, root = vault.config, vault.folder
    lists = list(_files(root, config.paths.topics))
    lists += [f"{root}/{config.paths.router}", f"{root}/{config.paths.memory}/Proposed rules.md"]
    yield from ((_lowered(file), True) for file in lists)
    queue = config.paths.sources and f"{config.paths.sources}/vault-kit/memories"
    for folder in {*config.folders.memories.values(), queue}:
        yield from ((_lowered(file), False) for file in _files(root, folder))


def _files(root: str, folder: str) -> Iterator[str]:
    for above, _, names in os.walk(f"{root}/{folder}") if folder else ():
        yield from (f"{above}/{name}" for name in names if name.endswith(".md"))


def _lowered(path: str) -> bytes:
    with suppress(OSError), open(path, "rb", buffering=0) as file:
        return file.read(_READ).lower()
    return b""

"""What Obsidian's own settings say about a vault. A missing or damaged file means the defaults."""

import os
import re
from collections.abc import Callable
from typing import Any

from indexer.errors import UnreadableError
from indexer.paths import normalise
from indexer.text import decode

CONFIG_FOLDER = ".obsidian"


def read_json(file: str) -> dict[str, Any]:
    try:
        with open(file, "rb") as stream:
            data = stream.read()
        import json

        settings = json.loads(decode(data).text)
    except (OSError, ValueError, RecursionError, UnreadableError):
        return {}
    return settings if isinstance(settings, dict) else {}


def read_settings(root: str | os.PathLike[str], name: str) -> dict[str, Any]:
    """One file of the vault's settings folder, such as "app.json"."""
    return read_json(os.path.join(root, CONFIG_FOLDER, name))


def excluded_files(root: str | os.PathLike[str]) -> Callable[[str], bool] | None:
    """A test for "Excluded files", if there are any: `/regex/` or a path prefix, both ignoring case."""
    filters = read_settings(root, "app.json").get("userIgnoreFilters")
    prefixes, patterns = [], []
    for entry in filters if isinstance(filters, list) else ():
        if not isinstance(entry, str) or not (entry := normalise(entry.strip())):
            continue
        if len(entry) > 2 and entry[0] == entry[-1] == "/":
            try:
                patterns.append(re.compile(re.sub(r"\(\?<(?=\w)", "(?P<", entry[1:-1]), re.IGNORECASE))
            except re.error:
                continue
        else:
            prefixes.append(entry.lower())
    if not prefixes and not patterns:
        return None
    starts = tuple(prefixes)
    return lambda path: path.lower().startswith(starts) or any(p.search(path) for p in patterns)

"""Which note a link, an alias or a plain name means."""

import re
import sqlite3
from zlib import crc32

from graph.links import LinkGraph
from indexer.model import NoteInfo
from indexer.paths import folder_of, name_of
from lint.contradictions.vocabulary import name_stems

_FILE_NAME, _ALIAS, _FIRST_NAME = range(3)  # a name of a lower rank hides the others
_PERSON = re.compile(r"(?i)\b(?:people|persons?|contacts?|colleagues?|friends?|family)\b")


def key_of(name: str) -> str:
    return " ".join(name_stems(name))


def hash_of(key: str) -> int:
    return crc32(key.encode("utf-8", "replace"))


def names_of(info: NoteInfo) -> set[tuple[str, int]]:
    name = name_of(info.path)
    found = {(key_of(alias), _ALIAS) for alias in (info.title, *info.aliases)} | {(key_of(name), _FILE_NAME)}
    words = info.title.split()
    if len(words) in (2, 3) and _PERSON.search(
        f"{folder_of(info.path)} {info.properties.get('type')} {info.tags}"
    ):
        found.add((key_of(words[0]), _FIRST_NAME))
    return {(key, rank) for key, rank in found if key and (rank == _FILE_NAME or key != key_of(name))}


class Names:
    """Remembers what it was asked, so that a note is read again when one of those names comes or goes."""

    def __init__(self, db: sqlite3.Connection, graph: LinkGraph) -> None:
        self._db, self._graph = db, graph
        self._known: dict[str, list[str]] = {}
        self._source = ""
        self.asked: set[int] = set()

    def start(self, source: str) -> None:
        self._source, self.asked = source, set()

    def __call__(self, text: str, is_link: bool) -> str:
        paths = self._paths(name_of(text) if is_link else text)
        if len(paths) > 1 and is_link:
            paths = [path for path in [self._graph.resolve(text, self._source)] if path]
        if len(paths) != 1:
            return ""
        name = name_of(paths[0])
        has_namesake = len(self._paths(name)) > 1
        return f"{name_of(folder_of(paths[0]))} {name}".strip() if has_namesake else name

    def _paths(self, name: str) -> list[str]:
        key = key_of(name)
        self.asked.add(hash_of(key))
        if key not in self._known:
            rows = self._db.execute(
                "SELECT rank, path FROM names WHERE name = ? ORDER BY rank", [key]
            ).fetchall()
            self._known[key] = [path for rank, path in rows if rank == rows[0][0]]
        return self._known[key]

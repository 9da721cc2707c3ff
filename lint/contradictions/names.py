"""Which note a link, an alias or a plain name means."""

import re
from collections.abc import Callable, Sequence
from zlib import crc32

from graph.resolve import Resolver
from indexer.model import NoteInfo
from indexer.paths import folder_of, name_of
from lint.contradictions.english.vocabulary import name_stems

# The notes that have a name, given its key.
Lookup = Callable[[str], Sequence[str] | None]
# The name of the one note that a link's target (second argument: true) or a phrase means, or "".
Naming = Callable[[str, bool], str]
_FILE_NAME, _ALIAS, _FIRST_NAME = range(3)  # a name of a lower rank hides the others
_PERSON = re.compile(r"(?i)\b(?:people|persons?|contacts?|colleagues?|friends?|family)\b")


def key_of(name: str) -> str:
    return " ".join(name_stems(name))


def hash_of(key: str) -> int:
    return crc32(key.encode("utf-8", "replace"))


def names_of(info: NoteInfo) -> set[tuple[str, int]]:
    """The keys of the note's names, each with its rank."""
    ranks = {key_of(alias): _ALIAS for alias in (info.title, *info.aliases)}
    ranks[key_of(name_of(info.path))] = _FILE_NAME
    words, kind = info.title.split(), f"{folder_of(info.path)} {info.properties.get('type')} {info.tags}"
    if len(words) in (2, 3) and _PERSON.search(kind):
        ranks.setdefault(key_of(words[0]), _FIRST_NAME)
    return {(key, rank) for key, rank in ranks.items() if key}


class Names:
    """Answers for one note, which must be read again when a name in `asked` comes or goes."""

    def __init__(self, lookup: Lookup, source: str) -> None:
        self._lookup, self._source = lookup, source
        self.asked: set[str] = set()

    def __call__(self, text: str, is_link: bool) -> str:
        paths = self._paths(name_of(text) if is_link else text)
        if len(paths) > 1 and is_link:
            paths = Resolver(paths).matches(text, self._source)[:1]
        if len(paths) != 1:
            return ""
        name = name_of(paths[0])
        has_namesake = len(self._paths(name)) > 1
        return f"{name_of(folder_of(paths[0]))} {name}".strip() if has_namesake else name

    def _paths(self, name: str) -> Sequence[str]:
        self.asked.add(key := key_of(name))
        return self._lookup(key) or ()

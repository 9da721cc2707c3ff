"""Which note a link or a plain name means."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import compress, count

from indexer.language import split_words
from indexer.markdown import WIKILINK, NoteInfo, wikilink
from indexer.paths import name_of
from lint.claims.sieve import short_pieces
from lint.claims.statements import END, LINK, SHOWN, blanked
from lint.claims.vocabulary import word_of

_words = partial(split_words, whole_runs=True)
_LINK = re.compile(f"{LINK}([^{SHOWN}]*){SHOWN}")
_RAW_LINK = re.compile(rf"{WIKILINK}|\]\(<?(?P<path>[^():<>]+?)\.md")
_NO_SUBJECT = re.compile(
    r"\[[^\[\]]*+\]\(\w++:[^()]*+\)|://\S*+|`[^`]*+`"  # the web, and code
    r"|: \[\[[^\[\]]*+\]\] *+$"  # a field's whole value
    r"| \([^()]*+\)| — .*"  # an aside, a citation or a gloss
    r"|\[\[[^\[\]]*+\]\]\**+(?::| [—–-]) (?:\S++ ){8}.*"  # a link with its description
)
# A word that stands free, and is no part of an address, a file's name or a number.
_FREE_BEFORE, _FREE_AFTER = re.compile(r"(?<![/@#\\-])(?<!\w\.)"), re.compile(r"(?![/@_-]|[.:,]\w)")


@lru_cache(maxsize=10_000)
def key_of(name: str) -> str:
    """A name without its case, its punctuation and a leading "the"."""
    return " ".join(_words(name.lower())).removeprefix("the ")


def keys_of(info: NoteInfo) -> list[str]:
    """The keys of the note's file name, title and aliases."""
    return [key_of(name) for name in dict.fromkeys((name_of(info.path), info.title, *info.aliases))]


class NoteNames:
    def __init__(self, keys: dict[str, list[str]], resolve: Callable[[str, str], str | None]) -> None:
        """`keys` has those of each note; `resolve` follows a link from a note."""
        self._resolve = resolve
        self._scanned = lru_cache(maxsize=10_000)(self._scan)  # templates repeat their lines
        self._paths: dict[str, str] = {}  # "" for a name that several notes share
        self._lengths: dict[str, int] = {}  # in words, of the longest name that a word opens
        for path, names in keys.items():
            for key in names:
                self._paths[key] = path if self._paths.get(key, path) == path else ""
                first = key.partition(" ")[0]
                self._lengths[first] = max(self._lengths.get(first, 0), key.count(" ") + 1)

    def in_raw(self, markdown: str, source: str) -> list[str]:
        """The notes that a short statement of this block may be about, found without reading its markup."""
        links, named = self._scanned(markdown)
        return named + [self._linked(link, source) for link in links]

    def _scan(self, markdown: str) -> tuple[list[str], list[str]]:
        text = " . ".join(_NO_SUBJECT.sub(" ", piece) for piece in short_pieces(markdown))
        links: list[str] = []

        def taken(link: re.Match[str]) -> str:
            target = wikilink(link[0]).path if link["inside"] else link["path"].replace("%20", " ")
            if not target:  # a link within the note counts by its words
                return link[0]
            links.append(target)
            return " "

        words = _words(_RAW_LINK.sub(taken, text).lower())
        return links, [path for _, _, path in self._spans(words)]

    def _linked(self, target: str, source: str) -> str:
        return self._resolve(target, source) or self._paths.get(key_of(target), "")

    def in_title(self, text: str, source: str) -> str:
        """A heading, a key or a cell, with each link's target as a path. A name counts if it is all of it."""
        if END in text:
            return self._with_paths(text, source)
        path = self._note(key_of(text))
        return f"{LINK}{path}{SHOWN}{text}{END}" if path else text

    def in_prose(self, text: str, source: str) -> str:
        """The text with each link's target as a path, and each plain name of a note as a link."""
        text = self._with_paths(text, source) if END in text else text
        bare = blanked(text, "\0")
        words = _words(bare)
        spans = list(self._spans([word.lower() for word in words]))
        ends = [0]
        for word in words if spans else ():
            ends.append(bare.index(word, ends[-1]) + len(word))
        for first, last, path in reversed(spans):
            start, end = ends[first + 1] - len(words[first]), ends[last + 1]
            is_whole = _FREE_BEFORE.match(text, start) and _FREE_AFTER.match(text, end)
            if is_whole and END not in text[start:end]:
                text = f"{text[:start]}{LINK}{path}{SHOWN}{text[start:end]}{END}{text[end:]}"
        return text

    def _with_paths(self, text: str, source: str) -> str:
        def with_path(link: re.Match[str]) -> str:
            path = self._linked(link[1], source)
            return f"{LINK}{path}{SHOWN}" if path else link[0]

        return _LINK.sub(with_path, text)

    def _note(self, key: str) -> str:
        """One everyday word, or a number, names no note unless it is linked."""
        path = self._paths.get(key, "")
        is_plain = not key.strip("0123456789 ") or (" " not in key and path and word_of(key).is_common)
        return "" if is_plain else path

    def _spans(self, words: list[str]) -> Iterator[tuple[int, int, str]]:
        """The first and last word of each name, the longest that fits, with its note."""
        free = 0
        for index in compress(count(), map(self._lengths.__contains__, words)):
            if index >= free:
                for end in range(min(index + self._lengths[words[index]], len(words)), index, -1):
                    if (key := " ".join(words[index:end])) in self._paths and (path := self._note(key)):
                        yield index, end - 1, path
                        free = end
                        break


def mentioning(keys: Iterable[str]) -> Callable[[str], bool]:
    """A quick test that passes every text with one of these names, and some without."""
    names = [sorted(key.split(), key=len, reverse=True) for key in set(keys)]

    def test(text: str) -> bool:
        holds = text.lower().__contains__
        for words in names:  # noqa: SIM110 - it runs for every line, and a generator doubles its time
            if all(map(holds, words)):
                return True
        return False

    return test


def targets_in(text: str) -> list[str]:
    return _LINK.findall(text)

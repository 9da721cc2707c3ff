"""Notes that say nearly the same, or speak of the same, found without comparing all pairs.

Each note is reduced once to a sketch: the smallest hashes of its word pairs, and its most frequent words.
Only notes that share much of a sketch are ever compared.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import chain, combinations, pairwise
from typing import NamedTuple
from zlib import crc32

from indexer.model import Note
from indexer.paths import is_markdown
from indexer.plain import COMMENT
from indexer.search.english import STOP_WORDS
from indexer.search.folding import NOT_ASCII, Memo
from lint.context import Context

OVERLAP = 0.8
_FEWEST_PAIRS = 12  # a shorter note is like too many others
_SKETCH = 48
_WORTH_MEASURING = 0.45  # the share of a sketch that two notes must have in common
_KEYWORDS = 12
_SHARED_KEYWORDS = 5
_COMMON = 25  # what more notes than this share comes from a template
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]{2,}")
_TO_SPACES = bytes(byte if byte > 127 or chr(byte).isalnum() else ord(" ") for byte in range(256))
# Pairs are hashed as tuples of numbers: the same in every run, but perhaps not in every build of Python.
_HASHING = f"{hash((1, 2)):x}"


class Sketch(NamedTuple):
    whole: int  # a hash of all its word pairs
    smallest: list[int]
    keywords: list[str]


class Pair(NamedTuple):
    first: str
    second: str
    overlap: float


def _spaced(code: int) -> str:
    character = chr(code)
    if _UNSPACED.match(character * 2):
        return f" {character} "  # without a dictionary, each character stands for a word
    return character if character.isalnum() else " "


_SPACED = Memo(_spaced)


def _words(text: str) -> list[bytes]:
    """As bytes, which are cut and hashed several times as fast as text."""
    seen = re.sub(COMMENT, " ", text)
    if not seen.isascii():
        seen = re.sub(NOT_ASCII, lambda run: run[0].lower().translate(_SPACED), seen)
    return seen.encode().lower().translate(_TO_SPACES).split()


def _word_pairs(words: list[bytes]) -> set[int]:
    return set(map(hash, pairwise(map(crc32, words))))


def _sketch(note: Note) -> tuple[int, list[int], list[str]] | None:
    body = note.body()
    words = _words(body)
    pairs = sorted(_word_pairs(words))
    if len(pairs) < _FEWEST_PAIRS:
        return None
    smallest = [pair & 0x3FFFFFFF for pair in pairs[:_SKETCH]]  # 30 bits load and count fastest
    return hash(tuple(pairs)), smallest, _keywords(body, words)


def _keywords(text: str, words: list[bytes]) -> list[str]:
    repeated = {word.decode(): count for word, count in Counter(words).items() if count > 1 and len(word) > 3}
    terms = Counter({w: n for w, n in repeated.items() if len(w) > 3 and w.isalpha() and w not in STOP_WORDS})
    if not text.isascii():
        terms.update(a + b for run in _UNSPACED.findall(text) for a, b in pairwise(run))
    return [term for term, count in terms.most_common()[:_KEYWORDS] if count > 1]


def sketches(context: Context) -> dict[str, Sketch]:
    paths = [
        path
        for path, info in context.infos.items()
        if is_markdown(path) and context.is_tended(path) and "excalidraw-plugin" not in info.properties
    ]
    facts = context.facts(f"sketch-3-{_HASHING}", _sketch, paths)
    return {path: Sketch._make(fact) for path, fact in facts.items()}


def near_duplicates(context: Context) -> list[Pair]:
    """Pairs in which more than OVERLAP of each note's word pairs are in the other."""
    originals: dict[int, str] = {}
    own: dict[str, list[int]] = {}
    found = []
    for path, sketch in sketches(context).items():
        original = originals.setdefault(sketch.whole, path)
        if original == path:
            own[path] = sketch.smallest
        else:
            found.append(Pair(original, path, 1.0))
    candidates = [
        pair
        for pair in _sharing(own, lambda sketch: _WORTH_MEASURING * len(sketch))
        if any(map(context.is_wanted, pair))
    ]
    return found + [pair for pair in _measured(context, candidates) if pair.overlap > OVERLAP]


def _measured(context: Context, candidates: list[tuple[str, str]]) -> list[Pair]:
    paths = set(chain.from_iterable(candidates))
    stored = context.facts(f"word-pairs-2-{_HASHING}", lambda note: _word_pairs(_words(note.body())), paths)
    return [
        Pair(a, b, len(stored[a] & stored[b]) / max(len(stored[a]), len(stored[b])))
        for a, b in candidates
        if a in stored and b in stored
    ]


def alike(context: Context) -> list[tuple[str, str, list[str]]]:
    """Pairs that dwell on the same uncommon words, with those words; the closest first, and no copies."""
    all_sketches = sketches(context)
    keywords = {path: sketch.keywords for path, sketch in all_sketches.items()}
    close = [(-count, pair) for pair, count in _sharing(keywords, lambda _: _SHARED_KEYWORDS).items()]
    return [
        (a, b, [word for word in keywords[a] if word in keywords[b]])
        for _, (a, b) in sorted(close)
        if len(set(all_sketches[a].smallest).intersection(all_sketches[b].smallest)) < _SKETCH / 2
    ]


def _sharing(
    features: Mapping[str, Sequence[Hashable]], least: Callable[[Sequence[Hashable]], float]
) -> dict[tuple[str, str], int]:
    """The pairs that share the `least` that each note needs, with how many. Common features do not count."""
    counts = Counter(chain.from_iterable(features.values()))
    telling = {feature for feature, count in counts.items() if 1 < count <= _COMMON}
    holders: dict[Hashable, list[str]] = {}
    needed = {}
    for path, own in features.items():
        if len(shared := telling.intersection(own)) >= (enough := least(own)):
            needed[path] = enough
            for feature in shared:
                holders.setdefault(feature, []).append(path)
    pairs: Counter[tuple[str, str]] = Counter()
    # Copies hold most of their features together, so each set of holders is paired off only once.
    for paths, count in Counter(map(tuple, holders.values())).items():
        for pair in combinations(paths, 2):
            pairs[pair] += count
    return {(a, b): count for (a, b), count in pairs.items() if count >= max(needed[a], needed[b])}

"""Notes that say nearly the same, or speak of the same, found without comparing all pairs.

Each note is reduced once to a sketch: the smallest hashes of its word pairs, and its most frequent words.
Only notes that share much of a sketch are ever compared.
"""

import heapq
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import chain, combinations, pairwise
from typing import NamedTuple
from zlib import crc32

from indexer.model import Note
from indexer.paths import is_markdown
from indexer.search.english import STOP_WORDS
from lint.context import Context

OVERLAP = 0.8
_FEWEST_PAIRS = 12  # a shorter note is like too many others
_SKETCH = 24
_KEYWORDS = 12
_SHARED_KEYWORDS = 5
_COMMON = 25  # what more notes than this share comes from a template
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+"
_UNSEEN = r"%%(?:[^%]|%(?!%))*+%%|<!--(?:[^<-]|-(?!->)|<(?!!--))*+-->"


class Sketch(NamedTuple):
    whole: int  # a hash of all its word pairs
    smallest: list[int]
    keywords: list[str]


class Pair(NamedTuple):
    first: str
    second: str
    overlap: float


def _words(note: Note) -> list[str]:
    return re.findall(_WORD, re.sub(_UNSEEN, " ", note.body()).lower())


def _word_pairs(words: list[str]) -> set[int]:
    # CRC32 alone is too regular for its smallest values to be a fair sample.
    return {crc32(f"{a} {b}".encode()) * 2654435761 & 0x3FFFFFFF for a, b in pairwise(words)}


def _sketch(note: Note) -> tuple[int, list[int], list[str]] | None:
    words = _words(note)
    pairs = _word_pairs(words)
    if len(pairs) < _FEWEST_PAIRS:
        return None
    terms = Counter(word for word in words if len(word) > 3 and word.isalpha() and word not in STOP_WORDS)
    terms.update(re.findall(f"(?=([{_UNSPACED}]{{2}}))", note.body()))
    keywords = [term for term, count in terms.most_common(_KEYWORDS) if count > 1]
    return sum(pairs) * 1_000_003 + len(pairs), heapq.nsmallest(_SKETCH, pairs), keywords


def sketches(context: Context) -> dict[str, Sketch]:
    paths = [
        path
        for path, info in context.infos.items()
        if is_markdown(path) and context.is_tended(path) and "excalidraw-plugin" not in info.properties
    ]
    return {
        path: Sketch._make(fact) for path, fact in context.facts("sketch-1", _sketch, paths).items() if fact
    }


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
        for pair, shared in _sharing(own, _COMMON).items()
        if shared >= 0.45 * len(own[pair[0]]) and any(map(context.is_wanted, pair))
    ]
    return found + [pair for pair in _measured(context, candidates) if pair.overlap > OVERLAP]


def _measured(context: Context, candidates: list[tuple[str, str]]) -> list[Pair]:
    paths = set(chain.from_iterable(candidates))
    stored = context.facts("word-pairs-1", lambda note: _word_pairs(_words(note)), paths)
    return [
        Pair(a, b, len(stored[a] & stored[b]) / max(len(stored[a]), len(stored[b])))
        for a, b in candidates
        if a in stored and b in stored
    ]


def alike(context: Context) -> list[tuple[str, str, list[str]]]:
    """Pairs that dwell on the same uncommon words, with those words; the closest first, and no copies."""
    all_sketches = sketches(context)
    keywords = {path: sketch.keywords for path, sketch in all_sketches.items()}
    close = [
        (-count, pair) for pair, count in _sharing(keywords, _COMMON).items() if count >= _SHARED_KEYWORDS
    ]
    return [
        (a, b, [word for word in keywords[a] if word in keywords[b]])
        for _, (a, b) in sorted(close)
        if len(set(all_sketches[a].smallest).intersection(all_sketches[b].smallest)) < _SKETCH / 2
    ]


def _sharing(features: Mapping[str, Sequence[Hashable]], most: int) -> Counter[tuple[str, str]]:
    """How many features each pair of notes shares, counting only those that at most `most` notes have."""
    counts = Counter(chain.from_iterable(features.values()))
    telling = {feature for feature, count in counts.items() if 1 < count <= most}
    holders: dict[Hashable, list[str]] = {}
    for path, own in features.items():
        if len(shared := telling.intersection(own)) >= _SHARED_KEYWORDS:
            for feature in shared:
                holders.setdefault(feature, []).append(path)
    pairs: Iterable[tuple[str, str]] = chain.from_iterable(
        combinations(paths, 2) for paths in holders.values()
    )
    return Counter(pairs)

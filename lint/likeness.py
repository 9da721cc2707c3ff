"""Notes whose prose says nearly the same, or speaks of the same, found without comparing all pairs.

Each note is reduced once to a sketch. Only notes that share much of a sketch are read again and compared.
"""

import re
from array import array
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from heapq import nsmallest
from itertools import chain, combinations, islice, pairwise
from typing import NamedTuple
from zlib import crc32

from indexer.language import STOP_WORDS, Memo, byte_words, character_pairs
from indexer.markdown import Note
from indexer.paths import is_markdown, name_of
from lint.context import Context

OVERLAP = 0.8
_OVERLAP_OF_ALL = 0.5  # one sentence over two different programs is no copy
_FEWEST_PAIRS = 12  # a shorter note is like too many others
_SKETCHED = 4000  # characters of prose, from which word pairs and keywords are taken
_READ = 10_000  # and those that say what a note dwells on
_SKETCH = 32
_WORTH_MEASURING = 0.35  # the share of a sketch that two notes must have in common
_KEYWORDS = 16
_SHARED_KEYWORDS = 4
_COMMON = 25  # a pair of words or a keyword that more notes share leads nowhere
_TEMPLATED = 4  # a line that stands in more different notes than this comes from a template
_WEIGHED = 40  # pairs of notes that may be alike
_CLOSE = 0.3
_NUMBER = r"[\W_]*\d+[a-z]?(?![a-z])"
_STOP_WORDS = frozenset(word.encode() for word in STOP_WORDS)
# Pairs are hashed as tuples of numbers: the same in every run, but perhaps not in every build of Python.
_HASHING = f"{hash((1, 2)):x}"


class Sketch(NamedTuple):
    """Its lists are packed, since a whole vault's sketches are loaded to lint one note."""

    whole: int  # a hash of all its prose
    pairs: bytes  # the smallest hashes of its word pairs
    lines: bytes  # a hash of each line
    keywords: bytes  # its most frequent words


class Copy(NamedTuple):
    first: str
    second: str
    overlap: float
    named_apart: bool  # they may be two things that are described alike


class Alike(NamedTuple):
    first: str
    second: str
    words: list[str]  # what both dwell on


def near_duplicates(context: Context) -> list[Copy]:
    """Pairs in which more than OVERLAP of each note's own word pairs are in the other."""
    sketches = _sketches(context)
    originals: dict[int, str] = {}
    candidates = []
    for path, sketch in sketches.items():
        if (original := originals.setdefault(sketch.whole, path)) != path:
            candidates.append((original, path))
    samples = {path: _unpacked(sketches[path].pairs) for path in originals.values()}
    candidates = [pair for pair in candidates if any(map(context.is_wanted, pair))]
    candidates += _sharing(context, samples, lambda sample: _WORTH_MEASURING * len(sample))
    if not candidates:
        return []
    templated = _templated_lines(context, sketches)
    notes = {note.path: note for note in context.catalog.notes(set(chain.from_iterable(candidates)))}
    own = {path: _word_pairs(byte_words(_without(note.prose(), templated))) for path, note in notes.items()}
    whole = Memo[str, set[int]](lambda path: _word_pairs(byte_words(notes[path].body())))
    return [
        Copy(a, b, overlap, _are_named_apart(notes[a], notes[b]))
        for a, b in candidates
        if len(own[a]) >= _FEWEST_PAIRS
        and (overlap := _overlap(own[a], own[b])) > OVERLAP
        and _overlap(whole[a], whole[b]) > _OVERLAP_OF_ALL
    ]


def are_in_series(first: str, second: str) -> bool:
    """Whether two notes have one name with different numbers. "Plan" and "Plan 1" do not: that is a copy."""
    (a, a_count), (b, b_count) = (re.subn(_NUMBER, "", name_of(path)) for path in (first, second))
    return a == b != "" and a_count == b_count > 0 and name_of(first) != name_of(second)


def _are_named_apart(*notes: Note) -> bool:
    """Whether they are entries in a series, or each is headed by its own name."""
    titles = [note.headings[0].text.casefold() if note.headings else "" for note in notes]
    named = (name_of(note.path).casefold() in title for note, title in zip(notes, titles, strict=True))
    return (len(set(titles)) > 1 and all(named)) or are_in_series(*(note.path for note in notes))


def alike(context: Context, is_of_use: Callable[[str, str], bool]) -> list[Alike]:
    """Pairs that dwell on the same uncommon words, the closest first.

    A line that both notes have was copied, or comes from a template, and does not count.
    """
    sketches = _sketches(context)
    keywords = {path: sketch.keywords.split() for path, sketch in sketches.items()}
    shared = _sharing(context, keywords, lambda _: _SHARED_KEYWORDS)
    likely = (
        (a, b)
        for a, b in sorted(shared, key=lambda pair: (-shared[pair], pair))
        if is_of_use(a, b) and _overlap(*(set(_unpacked(sketches[p].pairs)) for p in (a, b))) < 0.5
    )
    candidates = list(islice(_spread(likely), _WEIGHED))
    if not candidates:
        return []
    from indexer.search import gist

    index, templated = context.text_index(), _templated_lines(context, sketches)
    notes = context.catalog.notes(set(chain.from_iterable(candidates)))
    prose = {note.path: _without(note.prose(_READ), templated) for note in notes}
    found = []
    for a, b in candidates:
        first, second = (
            gist(index, _without(prose[own], set(_unpacked(sketches[other].lines))), among=100)
            for own, other in ((a, b), (b, a))
        )
        both = [term for term in first if term in second and term[0].isalnum()]
        both.sort(key=lambda term: -first[term].weight * second[term].weight)
        if len(both) >= _SHARED_KEYWORDS and (close := first.closeness(second)) >= _CLOSE:
            found.append((-close, Alike(a, b, list(dict.fromkeys(first[term].word for term in both)))))
    return [pair for _, pair in sorted(found)]


def _spread(pairs: Iterable[tuple[str, str]]) -> Iterable[tuple[str, str]]:
    """One pair for each note, so that one series of notes does not fill the list."""
    seen: set[str] = set()
    for pair in pairs:
        if seen.isdisjoint(pair):
            seen.update(pair)
            yield pair


def _sketches(context: Context) -> dict[str, Sketch]:
    paths = [
        path
        for path, info in context.infos.items()
        if is_markdown(path) and context.is_tended(path) and not info.is_drawing
    ]
    if not any(map(context.is_wanted, paths)):
        return {}
    facts = context.facts(f"sketch-4-{_HASHING}", _sketch, paths)
    return {path: Sketch._make(fact) for path, fact in facts.items()}


def _sketch(note: Note) -> tuple[int, bytes, bytes, bytes] | None:
    prose = note.prose()
    words = byte_words(prose[:_SKETCHED])
    pairs = _word_pairs(words)
    if len(pairs) < _FEWEST_PAIRS:
        return None
    sample = _packed(pair & 0xFFFFFFFF for pair in nsmallest(_SKETCH, pairs))
    keywords = b" ".join(_keywords(prose[:_SKETCHED], words))
    return crc32(prose.encode()), sample, _packed(set(_line_hashes(prose))), keywords


def _keywords(prose: str, words: list[bytes]) -> Iterable[bytes]:
    counts = Counter(words)
    if not prose.isascii():
        counts.update(character_pairs(prose))
    repeated = (word for word, count in counts.most_common() if count > 1 and len(word) > 3)
    return islice((word for word in repeated if word not in _STOP_WORDS and not word.isdigit()), _KEYWORDS)


def _templated_lines(context: Context, sketches: Mapping[str, Sketch]) -> set[int]:
    """The lines of the vault's templates, and those that many notes have. Identical files count as one."""
    lines = {context.infos[path].digest: sketch.lines for path, sketch in sketches.items()}
    counts = Counter(_unpacked(b"".join(lines.values())))
    templates = filter(context.roles.is_template, context.infos)
    written = context.facts("lines-1", lambda note: set(_line_hashes(note.prose())), templates)
    return {line for line, count in counts.items() if count > _TEMPLATED}.union(*written.values())


def _line_hashes(prose: str) -> Iterable[int]:
    return map(crc32, map(bytes.strip, prose.encode().split(b"\n")))


def _without(prose: str, lines: set[int]) -> str:
    hashed = zip(prose.split("\n"), _line_hashes(prose), strict=True)
    return "\n".join([line for line, number in hashed if number not in lines])


def _word_pairs(words: list[bytes]) -> set[int]:
    return set(map(hash, pairwise(map(crc32, words))))


def _overlap(first: set[int], second: set[int]) -> float:
    return len(first & second) / max(len(first), len(second), 1)


def _packed(numbers: Iterable[int]) -> bytes:
    return array("I", numbers).tobytes()


def _unpacked(packed: bytes) -> list[int]:
    return array("I", packed).tolist()


def _sharing(
    context: Context,
    features: Mapping[str, Collection[Hashable]],
    least: Callable[[Collection[Hashable]], float],
) -> dict[tuple[str, str], int]:
    """The pairs with a note to check that share the `least` that each needs, with how many.

    Common features do not count.
    """
    wanted = [own for path, own in features.items() if path in context.notes]
    held: Iterable[Hashable] = chain.from_iterable(features.values())
    if len(wanted) < len(features):
        held = filter(set(chain.from_iterable(wanted)).__contains__, held)
    telling = {feature for feature, count in Counter(held).items() if 1 < count <= _COMMON}
    holders: dict[Hashable, list[str]] = {}
    needed = {}
    for path, own in features.items():
        if (shared := telling.intersection(own)) and len(shared) >= (enough := least(own)):
            needed[path] = enough
            for feature in shared:
                holders.setdefault(feature, []).append(path)
    pairs: Counter[tuple[str, str]] = Counter()
    for paths in holders.values():
        pairs.update(combinations(paths, 2))
    return {
        (a, b): count
        for (a, b), count in pairs.items()
        if count >= needed[a] and count >= needed[b] and (a in context.notes or b in context.notes)
    }

"""Which memory a new statement repeats, rewords, replaces or disputes."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz import fuzz, process

from indexer.language import STOP_WORDS, fold, is_negated, is_negation, word_list
from indexer.search import analyzer
from lint.claims import Bearing, compare_statements, wording_of
from vault_kit.memory.records.model import Memory
from vault_kit.memory.wording.keywords import is_specific, words
from vault_kit.memory.wording.routes import has
from vault_kit.memory.wording.vocabulary import GENERIC, REVISING

_ORDER: tuple[Bearing, ...] = ("same", "counter", "changed", "conflict", "close")
_MOST_RIVALS = 2
_ONE_IN = 12  # of two texts' words, so many to each that they share; long ones share some by chance


class Match(NamedTuple):
    relation: Bearing
    memory: Memory
    difference: str = ""


def nearest(text: str, memories: Iterable[Memory], *, is_event: bool = False) -> Match | None:
    """The memory that the text bears on most directly, if any."""
    known = list(memories)
    keys = [wording_of(memory.text) for memory in known]
    alike = process.extract(wording_of(text), keys, scorer=fuzz.ratio, score_cutoff=55, limit=8)
    matches = []
    for memory in (known[index] for _, _, index in alike):
        are_events = is_event or memory.type == "episodic"
        found = compare_statements(memory.text, text, "events" if are_events else "facts", is_specific)
        if found.relation in _ORDER:
            matches.append(Match(found.relation, memory, found.difference))
    return min(matches, key=lambda match: _ORDER.index(match.relation), default=None)


def related(text: str, project: str, memories: Iterable[Memory]) -> list[Memory]:
    """The project's and the general memories that share words with the text, those with rarer ones first."""
    ours = set(_terms(text)) - set(_terms(project))
    sharing = [
        (memory, shared)
        for memory in memories
        if any(term[:3] in memory.text.lower() for term in ours)  # spares most of them the stemmer
        if memory.bears_on(project) and memory.text != text and (shared := ours & set(_terms(memory.text)))
    ]
    counts = Counter(term for _, shared in sharing for term in shared)
    weights = {term: (0.3 if term in _generic() else 1) / math.sqrt(n) for term, n in counts.items()}
    sharing.sort(
        key=lambda pair: (sum(weights[term] for term in sorted(pair[1])), pair[0].stated), reverse=True
    )
    return [memory for memory, _ in sharing]


def rivals_of(text: str, project: str, memories: Iterable[Memory]) -> list[Memory]:
    """The memories that the text may reverse, in words too unlike for the comparer to tell.

    It shares a telling word with such a memory, and either says that something has changed, or says
    something else of that memory's subject. Or it gives that subject another name or number.
    """
    name, is_revising = set(_terms(project)), has(REVISING, text)
    ours, found = set(_terms(text)) - name, []
    # That two things have both "moved" does not make them one thing.
    changing = set(_terms(" ".join(cue[0] for cue in re.finditer(REVISING, text, re.IGNORECASE))))
    for memory in related(text, project, (m for m in memories if not m.is_episode and m.form != "queued")):
        theirs = [term for term in _terms(memory.text) if term not in name]
        shared = ours.intersection(theirs) - changing
        is_telling = any(term not in _generic() and not term.isdigit() for term in shared)
        differs = bool(ours - shared and set(theirs) - shared) or is_negated(text) != is_negated(memory.text)
        is_about = theirs[0] in ours or len(shared) > 1
        is_alike = is_about and 2 * len(shared) >= min(len(ours), len(theirs))
        is_enough = len(shared) * _ONE_IN >= len(ours) + len(theirs)
        is_reworded = (is_telling or len(shared) > 1) and (is_revising or (differs and is_alike))
        is_refilled = theirs[0] in shared and _has_other_value(text, memory.text, name, is_telling)
        if is_enough and (is_reworded or is_refilled):
            found.append(memory)
    return found[:_MOST_RIVALS]


def _has_other_value(new: str, old: str, project: set[str], anywhere: bool) -> bool:
    """Whether each has a name, or a number, that the other lacks: after the same word, or `anywhere`."""

    def places(text: str, other: str) -> set[tuple[str, bool]]:
        return {
            ("" if anywhere else fold(before), word[0].isdigit())
            for before, word in pairwise(words(text))
            if (word.isdigit() or is_specific(word)) and set(_terms(word)) - project - set(_terms(other))
        }

    return not places(new, old).isdisjoint(places(old, new))


@lru_cache(maxsize=20_000)
def _terms(text: str) -> tuple[str, ...]:
    empty = STOP_WORDS | word_list("prepositions")
    kept = (word for word in map(fold, words(text)) if word not in empty and not is_negation(word))
    return tuple(dict.fromkeys(map(analyzer("english").stem, kept)))


@lru_cache(maxsize=1)
def _generic() -> frozenset[str]:
    return frozenset(_terms(" ".join(GENERIC)))

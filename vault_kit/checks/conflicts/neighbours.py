"""The statements that may bear on those of a page, best first. This orders them; it decides nothing.

They come from the rest of the page, from what other notes state about the page and about the things that it
links to, and from the passages that search finds nearest.
"""

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import filterfalse
from operator import itemgetter
from typing import NamedTuple

from tantivy import Occur, Query

from indexer.language import STOP_WORDS
from indexer.paths import name_of
from lint.claims import is_retired, may_speak, superseded_paths
from lint.context import Context
from vault_kit.checks.conflicts.excerpts import Excerpt, excerpts_of
from vault_kit.checks.conflicts.likelihood import Pair, Weighed, figures_in, likelihood, may_have_merit

_QUERY_TERMS = 12
_EVERYWHERE, _MANY_PASSAGES = 0.1, 1_000  # a term in this share of the passages, and so many, leads nowhere
_SUBJECTS = 5  # that are asked about for one excerpt
_NAMESAKES = 3
_DEPTH = 8  # passages that are read for one query
_CLOSEST = 3  # the notes that search finds most often are read from the top,
_CLOSEST_LINES = 1_000  # this far
_FEW = 4  # excerpts in one query of the quick search
_EACH = 8  # neighbours that are kept for one statement
_QUICK_EACH = 2
_WEIGHED = 12  # statements are weighed for each that is kept
_LABEL_WORDS = 6  # a heading no longer than this states nothing
_SETTING = 0.5  # what a word of the title, heading or header counts for, beside one of the statement
_NEAR = 1.3  # how much likelier a pair is across a link, or in one of the closest notes
_DECAY = 0.85  # for each better neighbour of the same statement, and again if it is of the same note
_PARSED_NOTES = 10_000  # whose excerpts are kept: search comes back to the same notes all through a run
_KEPT_NOTES = 1_500  # whose weighed statements are kept, which are far larger
_ADDRESS = re.compile(r"https?://\S+")


class _Place(NamedTuple):
    path: str
    first: int
    last: int


class Neighbours:
    """`may_show` keeps notes out, beyond those that do not speak for the vault."""

    def __init__(self, context: Context, may_show: Callable[[str], bool] = lambda path: True) -> None:
        self._context, self._may_show = context, may_show
        self._index = context.text_index()
        self._ids = context.catalog.ids()
        self._paths = {number: path for path, number in self._ids.items()}
        self._superseded = superseded_paths(context)
        self.speaks = cache(self._speaks)
        self.excerpts = lru_cache(_PARSED_NOTES)(self._excerpts)
        self._readings = lru_cache(40 * _KEPT_NOTES)(self._readings_of)
        self._having = cache(lambda term: self._index.passages.searcher.doc_freq("text", term))
        self._everywhere = max(_MANY_PASSAGES, _EVERYWHERE * self._index.passages.searcher.num_docs)
        self._weight = cache(self._weight_of)
        self._terms = lru_cache(_KEPT_NOTES)(self._terms_of)
        self._about = cache(self._about_query)
        self._is_daily = cache(context.roles.is_daily)
        self._stop_terms = frozenset(self._index.analyzer.terms(" ".join(STOP_WORDS)))

    def of(self, part: Sequence[Excerpt]) -> list[Pair]:
        """The pairs of a statement in `part`, which is all or some of one page, and one outside it."""
        path, graph = part[0].path, self._context.graph
        edges = [edge for edge in graph.outgoing(path) if edge.target in self._context.infos]
        linked: dict[int, list[str]] = defaultdict(list)
        for edge in edges:
            linked[edge.link.line].append(str(edge.target))
        own_subjects = [path, *self._named(self._context.infos[path].title)]
        near = {*own_subjects, *(edge.target for edge in edges), *(e.source for e in graph.backlinks(path))}
        places: set[_Place] = set()
        votes: Counter[str] = Counter()
        for excerpt in part:
            lines = range(excerpt.line, excerpt.statements[-1].line + 1)
            things = [
                *(target for line in lines for target in linked.get(line, ())),
                *self._named(excerpt.text),
            ]
            nearest = self._passages([excerpt], _DEPTH)
            votes.update(dict.fromkeys((place.path for place in nearest), 1))
            places.update(nearest)
            for subject in list(dict.fromkeys(own_subjects + things))[:_SUBJECTS]:
                places.update(self._passages([excerpt], _DEPTH, subject))
        closest = [other for other, _ in votes.most_common(_CLOSEST)] + own_subjects[1:]
        places.update(_Place(other, 1, _CLOSEST_LINES) for other in closest if other != path)
        inside, ours = set(part), self._all(part)
        rest = [excerpt for excerpt in self.excerpts(path) if excerpt not in inside]
        pairs = self._ranked(ours, self._all(rest), each=_EACH // 2)
        pairs += self._ranked(ours, self._all(self._at(places, path)), {*filter(None, near), *closest})
        return sorted(pairs, key=lambda pair: -pair.score)

    def nearest(self, part: Sequence[Excerpt], depth: int) -> list[Pair]:
        """A quick share of those that may have merit, for a whole vault: one query for a few excerpts."""
        pairs = []
        for start in range(0, len(part), _FEW):
            few = part[start : start + _FEW]
            if ours := [one for one in self._all(few) if self._is_telling(one)]:
                pool = self._all(self._at(self._passages(few, depth, is_quick=True), few[0].path))
                pairs += self._ranked(ours, pool, each=_QUICK_EACH, wanted=may_have_merit)
        return pairs

    def within(self, part: Sequence[Excerpt]) -> list[Pair]:
        """The pairs of statements under different headings of `part` that may have merit."""
        readings = self._all(part)
        ours = list(filter(self._is_telling, readings))

        def is_wanted(one: Weighed, other: Weighed) -> bool:
            return one.excerpt.heading != other.excerpt.heading and may_have_merit(one, other)

        return self._ranked(ours, readings, each=_QUICK_EACH, wanted=is_wanted)

    def _is_telling(self, one: Weighed) -> bool:
        """Whether it may have merit, and is more than the boilerplate of a template."""
        return may_have_merit(one, one) and not all(map(self._is_everywhere, one.own))

    def _is_everywhere(self, term: str) -> bool:
        return self._having(term) > self._everywhere

    def _all(self, excerpts: Iterable[Excerpt]) -> list[Weighed]:
        return [reading for excerpt in excerpts for reading in self._readings(excerpt)]

    def _named(self, text: str) -> list[str]:
        """The notes whose name, title or alias stands in the text, linked or not."""
        terms = self._index.analyzer.terms(text)
        runs = (tuple(terms[at : at + size]) for size in (3, 2, 1) for at in range(len(terms) - size + 1))
        return list(dict.fromkeys(path for run in runs for path in self._names.get(run, ())))

    @cached_property
    def _names(self) -> dict[tuple[str, ...], list[str]]:
        """Not the names that many notes bear, such as "index"."""
        names: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for path, info in self._context.infos.items():
            for terms in {
                tuple(self._index.analyzer.terms(n)) for n in (name_of(path), info.title, *info.aliases)
            }:
                if not self._stop_terms.issuperset(terms):
                    names[terms].append(path)
        return {terms: paths for terms, paths in names.items() if len(paths) <= _NAMESAKES}

    def _passages(
        self, asked: Sequence[Excerpt], depth: int, subject: str = "", *, is_quick: bool = False
    ) -> list[_Place]:
        """Those of other notes that are nearest to the excerpts: of all, or of those about the subject."""
        passages = self._index.passages
        terms = {term for reading in self._all(asked) for term in reading.own}
        if is_quick:  # a query takes as long as its commonest terms have passages
            terms = set(filterfalse(self._is_everywhere, terms))
        rarest = heapq.nlargest(_QUERY_TERMS, terms, key=lambda term: (self._weight(term), term))
        if not rarest:
            return []
        words = Query.boolean_query([(Occur.Should, passages.term(term)) for term in rarest])
        clauses = [(Occur.Must, words), (Occur.MustNot, passages.among([self._ids[asked[0].path]]))]
        clauses += [(Occur.Must, self._about(subject))] if subject else []
        rows = passages.best(Query.boolean_query(clauses), 4 * depth, ("note", "line", "end")).rows
        places = (_Place(self._paths.get(note, ""), first, last) for _, note, first, last in rows)
        return [place for place in places if self.speaks(place.path)][:depth]

    def _about_query(self, path: str) -> Query:
        """The note's own passages, and those that name it or link to it."""
        passages, info = self._index.passages, self._context.infos[path]
        ways = [passages.among([self._ids[path]])]
        for name in dict.fromkeys((name_of(path), info.title, *info.aliases)):
            if terms := self._index.analyzer.terms(name):
                ways.append(Query.boolean_query([(Occur.Must, passages.term(term)) for term in terms]))
        return Query.const_score_query(Query.boolean_query([(Occur.Should, way) for way in ways]), 0.0)

    def _at(self, places: Iterable[_Place], page: str) -> Iterator[Excerpt]:
        lines: dict[str, set[int]] = defaultdict(set)
        for path, first, last in places:
            lines[path].update(range(first, last + 1))
        for path in filter(self.speaks, sorted(lines)):
            if not (self._is_daily(path) and self._is_daily(page)):  # two days may differ
                yield from (excerpt for excerpt in self.excerpts(path) if excerpt.line in lines[path])

    def _ranked(
        self,
        ours: list[Weighed],
        pool: list[Weighed],
        near: Container[str] = (),
        each: int = _EACH,
        wanted: Callable[[Weighed, Weighed], bool] = lambda one, other: True,
    ) -> list[Pair]:
        """The `wanted` ones among the best `each` pairs of each of `ours`."""
        holders: dict[str, list[int]] = defaultdict(list)
        for number, reading in enumerate(pool):
            for term in reading.own:
                holders[term].append(number)
        pairs = []
        for one in ours:
            shared: dict[int, float] = defaultdict(float)
            for term, weight in one.weights.items():
                for number in holders.get(term, ()):
                    shared[number] += weight * weight
            likeliest = [
                pool[number] for number in heapq.nlargest(_WEIGHED * each, shared, key=shared.__getitem__)
            ]
            if not any(wanted(one, other) for other in likeliest):
                continue
            scored = [(likelihood(one, r) * (_NEAR if r.excerpt.path in near else 1), r) for r in likeliest]
            notes: Counter[str] = Counter()
            for rank, (score, other) in enumerate(heapq.nlargest(each, scored, key=itemgetter(0))):
                if score and wanted(one, other):
                    pairs.append(Pair(score * _DECAY ** (rank + notes[other.excerpt.path]), one, other))
                notes[other.excerpt.path] += 1
        return pairs

    def _readings_of(self, excerpt: Excerpt) -> list[Weighed]:
        is_label = excerpt.kind == "heading" and len(excerpt.text.split()) <= _LABEL_WORDS
        if is_label or excerpt.kind in ("header", "math"):
            return []
        title = self._context.infos[excerpt.path].title
        setting = self._terms(f"{title} {excerpt.heading} {excerpt.lead}")
        readings = []
        for statement in excerpt.statements:
            text = _ADDRESS.sub("", statement.quote)
            if own := self._terms_of(text):
                weights = {term: self._weight(term) * _SETTING for term in sorted(setting)}
                weights |= {term: self._weight(term) for term in sorted(own)}
                length = math.hypot(*weights.values())
                figures = figures_in(text)
                readings.append(Weighed(excerpt, statement, own, weights, length, figures))
        return readings

    def _terms_of(self, text: str) -> frozenset[str]:
        terms = self._index.analyzer.terms(text)
        return frozenset(term for term in terms if not term[0].isdigit()) - self._stop_terms

    def _weight_of(self, term: str) -> float:
        """From about 1, for a term of two passages, towards 0."""
        size = max(self._index.passages.searcher.num_docs, 50)
        return math.log(1 + size / max(self._having(term), 2)) / math.log(size)

    def _excerpts(self, path: str) -> list[Excerpt]:
        note = self._context.catalog.note(path)
        return [] if note is None or is_retired(note) else excerpts_of(note)

    def _speaks(self, path: str) -> bool:
        """Not a template, an archive, a source, an index, a drawing or a note that another has replaced."""
        info = self._context.infos.get(path)
        if info is None or "excalidraw-plugin" in info.properties or path in self._superseded:
            return False
        quotes_both_sides = info.properties.get("type") == "contradiction"
        return may_speak(self._context, path) and not quotes_both_sides and self._may_show(path)

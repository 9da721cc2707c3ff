"""From a query to ranked notes or passages: the steps of a search, in order."""

import re
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from tantivy import Query

from indexer.files import ATTACHMENT_ENDING
from indexer.search import adjustments, names
from indexer.search.corpus import Corpus, Hybrid, Sort
from indexer.search.matches import Ranking, ScoredPassage, explanations, matches_of, passages_of
from indexer.search.ranking import POOL, Scored, best_notes, widened, with_passages
from indexer.search.snippets import Highlighter
from indexer.search.syntax import Group, Node, Operator, Text, Words, parse, sought, unknown_operators, walk
from indexer.search.terms import Terms, all_of, any_of, read_terms

if TYPE_CHECKING:
    from indexer.search.filters import Filter
    from indexer.search.meaning import Meaning


class Search:
    """One query against a corpus.

    A `plain` query has no syntax. `within` tests which paths may be found.
    """

    def __init__(
        self,
        corpus: Corpus,
        query: str,
        *,
        plain: bool = False,
        require_all: bool = False,
        within: Callable[[str], bool] | None = None,
    ) -> None:
        self._corpus = corpus
        self._index = self._corpus.index
        self._query = query
        self._plain = plain
        self._require_all = require_all
        self._within = within
        self._node = parse(query, plain)
        self._bare = " ".join(part.text for part in sought(self._node) if isinstance(part, Words)).strip()
        self._terms = read_terms(self._index, self._bare)
        if isinstance(self._node, Words) and self._bare and not self._terms.concepts and not plain:
            self._node = Text("word", self._bare)  # only punctuation, such as "->"
        self._literals = [part for part in sought(self._node) if isinstance(part, Text) and part.text]
        self._wording = " ".join([self._bare, *(t.text for t in self._literals if t.kind != "regex")]).strip()
        if self._literals:
            more = read_terms(self._index, self._wording[len(self._bare) :], guess=False)
            self._terms = Terms(
                self._terms.concepts + more.concepts, self._terms.pairs + more.pairs, self._terms.notices
            )
        self._may_be_a_name = isinstance(self._node, Words) and not plain
        self._misspelt = [] if plain else unknown_operators(self._node)
        self._filter = None if isinstance(self._node, Words) and within is None else self._new_filter()

    def best_notes(self, limit: int, explain: bool = False, sort: Sort = "relevance") -> Ranking:
        """The best notes, each at its best section."""
        total, best = self._rank(limit) if sort == "relevance" else self._sorted(limit, sort)
        matcher = self._filter.matcher if self._filter and not isinstance(self._node, Words) else None
        patterns = [matcher.patterns[text] for text in self._literals] if matcher else []
        roots = {c.root: self._index.idf(next(iter(c.weights))) for c in self._terms.concepts if c.root}
        highlighter = Highlighter(self._index.analyzer, self._highlight_weights(), patterns, roots)
        locate = partial(matcher.locate, self._node) if matcher else None
        matches = matches_of(self._corpus, best, highlighter, locate)
        if explain:
            reasons = explanations(self._corpus, self._terms, best)
            matches = [match._replace(explanation=why) for match, why in zip(matches, reasons, strict=True)]
        return Ranking(total, matches, self._notices(found=total > 0))

    def best_passages(self, limit: int, per_note: int) -> list[ScoredPassage]:
        _, best = self._rank(limit)
        found = [passage for candidate in best for passage in passages_of(self._corpus, candidate, per_note)]
        return sorted(found, key=lambda passage: -passage.score)[:limit]

    def paths(self) -> tuple[set[str], list[str]]:
        """Every file that matches, unranked, and the notices."""
        allowed = self._allowed(self._node)
        named = self._named(allowed)
        if allowed is None and self._terms.concepts:
            notes, paths = self._index.notes.notes_matching(self._matching(None, {})), self._corpus.paths
            allowed = {paths[note] for note in notes if note in paths}
        found = (allowed or set()) | named.keys()
        return found, self._notices(found=bool(found))

    def _new_filter(self) -> "Filter":
        from indexer.search.filters import Filter

        return Filter(self._corpus, self._require_all)

    def _notices(self, found: bool) -> list[str]:
        notices = self._terms.notices + (self._filter.notices if self._filter else []) + self._corpus.notices
        if self._filter and not found and not notices:
            notices += self._filter.blockers(self._node)
        if self._may_be_a_name and (
            not found or ("." in self._bare and re.search(ATTACHMENT_ENDING, self._bare))
        ):
            notices += names.attachments_named(self._corpus, self._bare)
        return list(dict.fromkeys(self._misspelt + notices))

    def _highlight_weights(self) -> dict[str, float]:
        """Only terms that make a match: not the single characters of a run, which merely add to a score."""
        weights = self._terms.weights
        matching = {term for concept in self._terms.concepts for way in concept.loosely for term in way}
        return {term: weights[term] * self._index.idf(term) for term in matching}

    def _rank(self, limit: int) -> tuple[int, list[Scored]]:
        """How many files match, and the best of them."""
        wordless = not self._terms.concepts
        allowed = set() if wordless and isinstance(self._node, Words) else self._allowed(self._node)
        named = self._named(allowed)
        if allowed is not None:
            allowed |= named.keys()
        if wordless:
            candidates = self._by_path(allowed or set(), named, limit)
            names.put_names_first(candidates, named)
            return len(allowed or ()), candidates
        half = names.half_named(self._corpus, self._bare) if self._may_be_a_name else {}
        if self._may_be_a_name and not (named or half):
            meant = names.misspelt_names(self._corpus, self._bare, self._terms)
            named = {path: close for path, close in meant.items() if allowed is None or path in allowed}
        half = {path: likely for path, likely in half.items() if not self._within or self._within(path)}
        if allowed is not None:
            allowed |= half.keys()
        total, candidates = self._by_words(allowed, named | half, limit + POOL)
        named = names.nearly_named(self._bare, candidates) | named
        if not self._plain:
            names.reward_names(self._corpus, self._terms, candidates)
        names.lift_half_named(candidates, half)
        adjustments.put_chats_below(self._corpus, self._terms, candidates, named)
        names.put_names_first(candidates, named)
        return total, adjustments.with_priors(self._corpus, candidates, limit)

    def _sorted(self, limit: int, sort: Sort) -> tuple[int, list[Scored]]:
        """Every match by its words, in another order than that of their scores."""
        from indexer.search.times import in_order

        corpus, terms, (found, _) = self._corpus, self._terms, self.paths()
        first = in_order(corpus, found, sort)[:limit]
        pool = widened(corpus, terms, {}, first) if terms.concepts else {}
        scored = {candidate.path: candidate for candidate in with_passages(corpus, terms, pool)}
        return len(found), [scored.get(path) or Scored(path, corpus.ids.get(path), {}, []) for path in first]

    def _allowed(self, node: Node | None) -> set[str] | None:
        """The files that pass the filters; None when there are none to pass."""
        if self._filter is None:
            return None
        # As in Obsidian, a query about names also finds attachments.
        about_files = node is not None and any(
            isinstance(part, Operator) and part.name in ("file", "path", "linked-from")
            for part in walk(node, negated=False)
        )
        among = self._corpus.files() if about_files else set(self._corpus.ids)
        passed = among if node is None else self._filter.select(node, among)
        return set(filter(self._within, passed)) if self._within else passed

    def _named(self, allowed: set[str] | None) -> dict[str, int]:
        """A name wins even where it reads as syntax, as "[WIP] Plan" does."""
        named = names.named_by(self._corpus, self._query)
        if allowed is not None and self._wording != self._query.strip():
            inside = names.named_by(self._corpus, self._wording)
            named = {path: closeness for path, closeness in inside.items() if path in allowed} | named
        return {
            path: closeness for path, closeness in named.items() if not self._within or self._within(path)
        }

    def _by_words(
        self, allowed: set[str] | None, named: dict[str, int], size: int
    ) -> tuple[int, list[Scored]]:
        corpus, index, terms = self._corpus, self._index, self._terms
        matching = self._matching(allowed, named)
        total, pool = best_notes(index, terms, matching, corpus.hidden_ids, size)
        pool = adjustments.with_crowded_out(corpus, terms, matching, pool)
        attachments = sorted(allowed - corpus.ids.keys()) if allowed else []
        meaning, nearest = self._meaning(corpus.hybrid, matching) if corpus.hybrid else (None, [])
        if nearest:
            ids = [corpus.ids[path] for path in nearest]
            total += len(ids) - len(index.notes.notes_matching(all_of([matching, index.notes.among(ids)])))
        candidates = with_passages(corpus, terms, widened(corpus, terms, pool, [*named, *nearest]))
        notes = {candidate.note: candidate for candidate in candidates if candidate.note is not None}
        adjustments.charge_for_missing_words(index, terms, notes)
        adjustments.add_feedback(corpus, terms, notes)
        if meaning:
            meaning.add_to(candidates)
        return total + len(attachments), candidates + [Scored(p, None, {}, []) for p in attachments[:size]]

    def _matching(self, allowed: set[str] | None, named: dict[str, int]) -> Query:
        corpus, among = self._corpus, self._index.notes.among
        if allowed is not None:
            return among(map(corpus.ids.__getitem__, allowed & corpus.ids.keys()))
        matching = self._terms.matching(self._index, self._require_all)
        return any_of([matching, among(corpus.catalog.ids(named).values())]) if named else matching

    def _meaning(self, hybrid: Hybrid, matching: Query) -> tuple["Meaning", list[str]]:
        """A note that is near in meaning needs none of the bare words, but must pass every filter."""
        from indexer.search.meaning import Meaning

        meaning, paths = Meaning(self._corpus, hybrid, self._wording), self._corpus.paths
        if self._require_all:
            return meaning, meaning.nearest(
                {paths[n] for n in self._index.notes.notes_matching(matching) if n in paths}
            )
        return meaning, meaning.nearest(self._allowed(_without_bare_words(self._node)))

    def _by_path(self, allowed: set[str], named: dict[str, int], limit: int) -> list[Scored]:
        """With no words to rank by: notes and then attachments, in the order of their paths."""
        ids = self._corpus.ids
        order = sorted(allowed, key=lambda path: (-named.get(path, 0), path not in ids, path.lower(), path))
        return [Scored(path, ids.get(path), {}, []) for path in order[:limit]]


def _without_bare_words(node: Node) -> Node | None:
    if isinstance(node, Group) and node.join == "and":
        return Group("and", tuple(member for member in node.members if not isinstance(member, Words)))
    return None if isinstance(node, Words) else node

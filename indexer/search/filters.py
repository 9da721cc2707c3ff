"""The set of files that a query's filters let through.

The index narrows each filter to the notes that could pass, and only those are read and tested.
"""

import re
from collections.abc import Callable, Iterator
from functools import cached_property

from tantivy import Query

from indexer.language import Memo, classes, fold
from indexer.paths import name_of
from indexer.search.analysis import spellings_in
from indexer.search.corpus import Corpus
from indexer.search.matcher import Matcher, holds
from indexer.search.own_text import as_written, written_text
from indexer.search.ranges import date_test
from indexer.search.syntax import (
    SUPPLIED_OPERATORS,
    TEXT_OPERATORS,
    Group,
    Node,
    Not,
    Operator,
    Property,
    Text,
    Words,
    walk,
)
from indexer.search.terms import all_of, read_terms
from indexer.search.times import created_times, modified_times

_WORTH_NARROWING = 30  # fewer notes are quicker read than looked up
_LONGEST_PART = 24  # Tantivy refuses the automaton for a much longer substring


class Filter:
    """Evaluates the filters of one query."""

    def __init__(self, corpus: Corpus, require_all: bool) -> None:
        self._corpus = corpus
        self._catalog = corpus.catalog
        self._index = corpus.index
        self._paths = corpus.paths
        self._require_all = require_all
        self._notices: list[str] = []
        self._tests: Memo[tuple[str, Text], Callable[[str], bool]] = Memo(lambda key: self._test(*key))
        self.matcher = Matcher(corpus.today, lambda node, path: bool(self.select(node, {path})))

    @property
    def notices(self) -> list[str]:
        problems = [pattern.problem for pattern in self.matcher.patterns.values() if pattern.problem]
        return list(dict.fromkeys(self._notices + problems))

    def select(self, node: Node, among: set[str]) -> set[str]:
        """Those of `among` that satisfy `node`."""
        if not among:
            return among
        if isinstance(node, Words):
            return self._with_words(node, among)
        if isinstance(node, Not):
            return among - self.select(node.inner, among)
        if isinstance(node, Group):
            return self._group(node, among)
        if isinstance(node, Property):
            return self._with_property(node, among)
        if isinstance(node, Text):
            return self._with_name_or_text(node, among)
        if node.name in TEXT_OPERATORS:
            return self._in_scope(node, among)
        if isinstance(node.inner, Text):
            return set(filter(self._tests[node.name, node.inner], among))
        return {path for path in among if self._passes(node, path)}

    def blockers(self, query: Node) -> Iterator[str]:
        """Why a query found nothing: a notice for each filter that no note passes, whatever else is asked."""
        members = query.members if isinstance(query, Group) and query.join == "and" else (query,)
        for member in members:
            # A regex is too dear to run twice, and bare words have their own notices.
            if isinstance(member, Words) or any(
                isinstance(p, Text) and p.kind == "regex" for p in walk(member)
            ):
                continue
            hint = _hint(self._corpus, member)
            if (hint or len(members) > 1) and not self.select(member, self._corpus.files()):
                yield f"no note passes {_written(member)[:80]}{hint}"

    def _passes(self, node: Operator, path: str) -> bool:
        return holds(node.inner, lambda text: self._tests[node.name, text](path))

    def _group(self, node: Group, among: set[str]) -> set[str]:
        if node.join == "or":
            found: set[str] = set()
            for member in node.members:
                found |= self.select(member, among - found)
            return found
        # Beside a phrase, bare words only rank. Beside other filters, they are what is being filtered.
        optional = not self._require_all and any(map(_asks_for_words, node.members))
        for member in sorted(node.members, key=_cost):
            if not (optional and isinstance(member, Words)):
                among = self.select(member, among)
        return among

    def _with_words(self, node: Words, among: set[str]) -> set[str]:
        terms = read_terms(self._index, node.text)
        if not terms.concepts:
            return among  # stray punctuation asks for nothing
        return self._matching(terms.matching(self._index, self._require_all)) & among

    def _matching(self, query: Query) -> set[str]:
        return set(map(self._paths.__getitem__, self._index.notes.notes_matching(query) & self._paths.keys()))

    def _with_name_or_text(self, node: Text, among: set[str]) -> set[str]:
        pattern, folded = self.matcher.patterns[node], fold(node.text)
        plain = node.kind == "word" and not node.match_case and _searchable(folded) == [folded]
        # The spellings hold every word of a note and of its name, so they settle a plain word.
        settled = among & self._notes if plain and len(among) > _WORTH_NARROWING else set()
        named = {path for path in among - settled if pattern.in_name(name_of(path))}
        if settled:
            return named | (self._matching(all_of(self._needed(node))) & settled)
        return named | self._with_text(node, among - named)

    @cached_property
    def _notes(self) -> set[str]:
        return set(self._paths.values())

    def _with_text(self, node: Text, among: set[str]) -> set[str]:
        pattern, texts = self.matcher.patterns[node], self._catalog.texts(self._candidates(node, among))
        return {path for path, text in texts if pattern.first_line(written_text(text)) is not None}

    def _in_scope(self, node: Operator, among: set[str]) -> set[str]:
        if node.name == "content" and isinstance(node.inner, Text):
            return self._with_text(node.inner, among)
        candidates = self._candidates(node.inner, among)
        if node.name.startswith("task"):
            candidates = {
                path for path, text in self._catalog.texts(candidates) if re.search(r"\[.\](?!\S)", text)
            }
        notes = map(as_written, self._catalog.notes(candidates, links=False))
        return {note.path for note in notes if self.matcher.line_of(node, note) is not None}

    def _with_property(self, node: Property, among: set[str]) -> set[str]:
        infos = self._catalog.infos(self._candidates(node.key, among)).values()
        found = {info.path for info in infos if self.matcher.matching_key(node, info.properties) is not None}
        inline = self._catalog.fields(info.path for info in infos)
        return found | {path for path, fields in inline.items() if self.matcher.field_line(node, fields)}

    def _candidates(self, node: Node, among: set[str]) -> set[str]:
        """The notes that have the words without which `node` cannot match."""
        if isinstance(node, Group) and node.join == "or":
            return set().union(*(self._candidates(member, among) for member in node.members))
        if isinstance(node, Group):
            for member in node.members:
                among = self._candidates(member, among)
        elif isinstance(node, Text) and len(among) > _WORTH_NARROWING and (needed := self._needed(node)):
            return self._matching(all_of(needed)) & among
        return among & self._notes

    def _needed(self, node: Text) -> list[Query]:
        notes, words = self._index.notes, [] if node.kind == "regex" else _searchable(fold(node.text))
        whole = [word for word in words if node.kind == "phrase" or classes(word[0]) != "w"]
        if whole or not words:
            return [notes.term(word, "spellings") for word in whole]
        return [Query.regex_query(notes.schema, "spellings", f".*{words[0]}.*")]

    def _test(self, operator: str, text: Text) -> Callable[[str], bool]:
        """A test of paths, for an operator that does not read the text."""
        if operator in SUPPLIED_OPERATORS:
            return self._corpus.supply(operator, text.text).__contains__
        if operator in ("modified", "created"):
            return self._dated(operator, text.text)
        pattern = self.matcher.patterns[text]
        if operator == "tag" and text.kind == "regex":
            infos = self._catalog.infos().values()
            return {info.path for info in infos if any(map(pattern.in_name, info.tags))}.__contains__
        if operator == "tag":
            return set(self._catalog.tagged(text.text)).__contains__
        return (
            pattern.in_name if operator == "path" else lambda path: pattern.in_name(path.rpartition("/")[2])
        )

    def _dated(self, operator: str, written: str) -> Callable[[str], bool]:
        test = date_test(written, self._corpus.today)
        if test is None:
            self._notices.append(
                f"'{written}' is not a date; try {operator}:2025-03, >2025-03-01, a..b or 7d"
            )
            return lambda path: False
        times = created_times(self._corpus) if operator == "created" else modified_times(self._corpus)
        return lambda path: path in times and test(times[path])


def _searchable(folded: str) -> list[str]:
    """The spellings that the index can look for, longest first."""
    return sorted(
        (word for word in spellings_in(folded) if len(word) <= _LONGEST_PART), key=len, reverse=True
    )


def _asks_for_words(node: Node) -> bool:
    """Whether the node is a phrase, or a choice between words and phrases."""
    if isinstance(node, Group) and node.join == "or":
        return all(isinstance(member, Words) or _asks_for_words(member) for member in node.members)
    return isinstance(node, Text) and node.kind == "phrase"


def _cost(node: Node) -> int:
    """Cheap filters go first, so that the dear ones read fewer notes."""
    if isinstance(node, Not):
        return _cost(node.inner) + 1
    if isinstance(node, Words) or (isinstance(node, Operator) and node.name not in TEXT_OPERATORS):
        return 0
    return 4 if any(isinstance(part, Text) and part.kind == "regex" for part in walk(node)) else 2


def _hint(corpus: Corpus, node: Node) -> str:
    if isinstance(node, Text) and node.kind == "phrase" and " " in node.text.strip():
        return "; for its words in any order or with other punctuation, leave out the quotes and add --all"
    if isinstance(node, Not) and isinstance(node.inner, Text) and node.inner.kind == "word":
        return f'; to leave out only the whole word, write -"{node.inner.text[:80]}"'
    if isinstance(node, Operator) and node.name == "tag" and isinstance(node.inner, Text):
        from difflib import get_close_matches

        close = get_close_matches(node.inner.text[:80].lower().lstrip("#"), corpus.catalog.tags(), n=1)
        return f"; did you mean tag:{close[0]}?" if close else "; `vk tags` lists the tags"
    return ""


def _written(node: Node) -> str:
    if isinstance(node, Words):
        return node.text
    if isinstance(node, Text):
        return f'"{node.text}"' if node.kind == "phrase" else node.text
    if isinstance(node, Not):
        return f"-{_written(node.inner)}"
    if isinstance(node, Operator):
        return f"{node.name}:{_written(node.inner)}"
    if isinstance(node, Property):
        return f"[{':'.join(_written(part) for part in (node.key, node.value) if part)}]"
    return f"({(' OR ' if node.join == 'or' else ' ').join(map(_written, node.members))})"

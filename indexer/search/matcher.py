"""Test one note, or one value, against a part of a query."""

import datetime
import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from indexer.language import Memo, fold
from indexer.markdown import Field, Note
from indexer.search.patterns import Pattern
from indexer.search.ranges import Test, is_range, value_test
from indexer.search.syntax import TEXT_OPERATORS, Group, Node, Not, Operator, Property, Text

Lines = tuple[int, int]  # the first and the last


def holds(node: Node, leaf: Callable[[Text], bool]) -> bool:
    """The truth of `node`, given that of each word, phrase and regex in it."""
    if isinstance(node, Group):
        return (all if node.join == "and" else any)(holds(member, leaf) for member in node.members)
    if isinstance(node, Not):
        return not holds(node.inner, leaf)
    if isinstance(node, Operator):  # operators do not nest here
        return holds(node.inner, leaf)
    return isinstance(node, Text) and leaf(node)


class Matcher:
    """Holds the compiled patterns of one query."""

    def __init__(self, today: datetime.date, elsewhere: Callable[[Node, str], bool]) -> None:
        """`elsewhere` decides, for a path, the parts of a query that do not depend on the text."""
        self.patterns = Memo(Pattern)
        self._ranges: Memo[str, Test | None] = Memo(lambda written: value_test(written, today))
        self._elsewhere = elsewhere
        # A vault has few distinct keys, and most values repeat too.
        self._keys: Memo[tuple[Node, str], bool] = Memo(lambda asked: self._key_matches(*asked))
        self._values: dict[tuple[Node, str], bool] = {}

    def line_of(self, node: Node, note: Note) -> int | None:
        """The first line on which the note's text satisfies `node`: 0 if none in particular, or None."""
        lines = note.lines()
        return self._find(node, note, lines, (1, len(lines)))

    def locate(self, node: Node, note: Note, preferred: Lines | None) -> int | None:
        """A line to show for a note that matches: where a filter does, in the `preferred` lines if it can."""
        lines = note.lines()
        parts = list(_placed(node))
        for scope in filter(None, (preferred, (1, len(lines)))):
            for part in parts:
                if not isinstance(part, Property) and (line := self._find(part, note, lines, scope)):
                    return line
        places = (
            note.property_lines.get(self.matching_key(part, note.properties) or "")
            or self.field_line(part, note.fields)
            for part in parts
            if isinstance(part, Property)
        )
        return None if preferred else next(filter(None, places), None)

    def _find(self, node: Node, note: Note, lines: list[str], scope: Lines) -> int | None:
        if isinstance(node, Text):
            found = self.patterns[node].first_line("\n".join(lines[scope[0] - 1 : scope[1]]))
            return None if found is None else scope[0] + found
        if isinstance(node, Not):
            return 0 if self._find(node.inner, note, lines, scope) is None else None
        if isinstance(node, Group):
            results = [self._find(member, note, lines, scope) for member in node.members]
            if (any if node.join == "and" else all)(result is None for result in results):
                return None
            return min(filter(None, results), default=0)
        if isinstance(node, Operator) and node.name in TEXT_OPERATORS:
            for inner in self._likely(node, lines, scope, _scopes(node, note, scope)):
                if (found := self._find(node.inner, note, lines, inner)) is not None:
                    return found or inner[0]
            return None
        return 0 if self._elsewhere(node, note.path) else None

    def _likely(
        self, node: Operator, lines: list[str], within: Lines, scopes: Iterator[Lines]
    ) -> Iterator[Lines]:
        """The scopes that may hold all that the operator requires. Most do not, and this is the quick way."""
        inner = node.inner
        members = inner.members if isinstance(inner, Group) and inner.join == "and" else (inner,)
        texts = (m for m in members if isinstance(m, Text) and m.kind != "regex" and not m.match_case)
        if not (tests := [self.patterns[text].may_be_in for text in texts]):
            yield from scopes
            return
        start = within[0]
        folded = fold("\n".join(lines[start - 1 : within[1]])).split("\n")
        for first, last in scopes:
            text = "\n".join(folded[first - start : last - start + 1])
            if last > within[1] or all(test(text) for test in tests):
                yield first, last

    def matching_key(self, node: Property, properties: dict[str, Any]) -> str | None:
        """The first property that satisfies `[key]` or `[key:value]`."""
        for key, value in properties.items():
            if self._keys[node.key, key] and (node.value is None or self._has_remembered(node.value, value)):
                return key
        return None

    def field_line(self, node: Property, fields: Iterable[Field]) -> int | None:
        """The line of the first inline field that satisfies it. A repeated key is a list."""
        named = [field for field in fields if field.is_written and self._keys[node.key, field.key]]
        if not named or node.value is None:
            return named[0].line if named else None
        if not self._has_remembered(node.value, [field.value or None for field in named]):
            return None
        return next(
            (f.line for f in named if self._has_remembered(node.value, f.value or None)), named[0].line
        )

    def _key_matches(self, node: Node, key: str) -> bool:
        def leaf(text: Text) -> bool:
            pattern = self.patterns[text]
            return pattern.equals(key) if text.kind == "phrase" else pattern.in_name(key)

        return holds(node, leaf)

    def _has_remembered(self, node: Node, value: object) -> bool:
        asked = node, repr(value)
        if asked not in self._values:
            self._values[asked] = self._has(node, value)
        return self._values[asked]

    def _has(self, node: Node, value: object) -> bool:
        """A list is tested item by item; a negation holds when no item has what it names."""
        if isinstance(node, Not):
            return not self._has(node.inner, value)
        if isinstance(value, list) and value:
            return any(self._has(node, item) for item in value)
        return holds(node, lambda text: self._value_matches(text, value))

    def _value_matches(self, text: Text, value: object) -> bool:
        if text.kind == "word":
            if text.text in ("null", "EMPTY"):
                return value is None or (text.text == "EMPTY" and value in ("", [], {}))
            if text.text in ("TRUE", "FALSE"):
                return value is (text.text == "TRUE")
        if value is None:
            return False
        written = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        test = self._ranges[text.text] if text.kind == "word" else None
        if test and (test(written) or is_range(text.text)):
            return test(written)
        return self.patterns[text].first_line(written) is not None


def _placed(node: Node) -> Iterator[Node]:
    """The filters that match at some line of a note."""
    if isinstance(node, Group):
        for member in node.members:
            yield from _placed(member)
    elif isinstance(node, Text | Property) or (isinstance(node, Operator) and node.name in TEXT_OPERATORS):
        yield node


def _scopes(node: Operator, note: Note, within: Lines) -> Iterator[Lines]:
    first, last = within
    if node.name == "content":
        yield within
    elif node.name == "line":
        yield from ((line, line) for line in range(first, last + 1))
    elif node.name == "section":
        yield from _sections(node, note, within)
    else:
        stretches = _blocks(note) if node.name == "block" else _tasks(note, node.name)
        yield from ((line, end) for line, end in stretches if first <= line <= last)


def _sections(node: Operator, note: Note, within: Lines) -> Iterator[Lines]:
    """The stretches between headings. With a `section:` inside, a section takes in its subsections."""
    members = node.inner.members if isinstance(node.inner, Group) else (node.inner,)
    nested = any(isinstance(member, Operator) and member.name == "section" for member in members)
    sections = [section for section in note.sections() if within[0] <= section.line <= within[1]]
    for at, section in enumerate(sections):
        end = section.end
        for below in sections[at + 1 :] if nested and section.heading else ():
            if len(below.trail) <= len(section.trail):
                break
            end = below.end
        yield section.line, end


def _blocks(note: Note) -> Iterator[Lines]:
    """As in Obsidian, the properties are one block, and so is a table."""
    if note.body_line > 1:
        yield 1, note.body_line - 1
    table: Lines | None = None
    for block in note.blocks:
        if block.kind == "row" and table:
            table = table[0], block.end
            continue
        if table:
            yield table
        table = (block.line, block.end) if block.kind == "header" else None
        if not table:
            yield block.line, block.end
    if table:
        yield table


def _tasks(note: Note, operator: str) -> Iterator[Lines]:
    ends = {block.line: block.end for block in note.blocks} if note.tasks else {}
    for task in note.tasks:
        if operator == "task" or (task.status == " ") == (operator == "task-todo"):
            yield task.line, ends.get(task.line, task.line)

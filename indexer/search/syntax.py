"""The query language: Obsidian's grammar, made total. Whatever does not parse as syntax is words."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

from indexer.errors import QueryError

LONGEST_QUERY = 100_000
MOST_FILTERS = 100

TEXT_OPERATORS = ("content", "line", "block", "section", "task", "task-todo", "task-done")
FILE_OPERATORS = ("file", "path", "tag", "modified", "created")
SUPPLIED_OPERATORS = ("zone", "links-to", "linked-from")  # the application knows their paths
CASE_OPERATORS = ("match-case", "ignore-case")
OPERATORS = (*TEXT_OPERATORS, *FILE_OPERATORS, *SUPPLIED_OPERATORS, *CASE_OPERATORS)
_BOOLEAN = {"AND": "To require every word, add --all", "NOT": "To leave a word out, write -word"}


class Words(NamedTuple):
    """Bare words: optional, stemmed and ranked."""

    text: str


class Text(NamedTuple):
    """Something that must be there as written. A `word` may be part of a longer one."""

    kind: Literal["word", "phrase", "regex"]
    text: str
    match_case: bool = False


class Not(NamedTuple):
    inner: "Node"


class Group(NamedTuple):
    join: Literal["and", "or"]
    members: tuple["Node", ...]


class Operator(NamedTuple):
    name: str
    inner: "Node"


class Property(NamedTuple):
    key: "Node"
    value: "Node | None"


Node: TypeAlias = Words | Text | Not | Group | Operator | Property


def parse(query: str, plain: bool = False) -> Node:
    if len(query) > LONGEST_QUERY:
        raise QueryError(f"the query is longer than {LONGEST_QUERY:,} characters. Search for a part of it.")
    if plain or not (any(sign in query for sign in '"“„:[/') or "OR" in query or "-" in query):
        return Words(query)
    from indexer.search.grammar import tree_of

    node = tree_of(query)
    if sum(isinstance(part, Text | Words) for part in walk(node)) > MOST_FILTERS:
        raise QueryError(f"the query has more than {MOST_FILTERS} filters. For pasted text, use --plain.")
    return node


def walk(node: Node, negated: bool = True) -> Iterator[Node]:
    """The node and all below it; with `negated` off, only what counts in a note's favour."""
    yield node
    below: tuple[Node, ...] = ()
    if isinstance(node, Group):
        below = node.members
    elif isinstance(node, Property):
        below = (node.key, node.value) if node.value else (node.key,)
    elif isinstance(node, Operator) or (isinstance(node, Not) and negated):
        below = (node.inner,)
    for inner in below:
        yield from walk(inner, negated)


def sought(node: Node) -> Iterator[Words | Text]:
    """What the query looks for in a note's text: the parts that are ranked and highlighted."""
    if isinstance(node, Words | Text):
        yield node
    elif isinstance(node, Group):
        for member in node.members:
            yield from sought(member)
    elif isinstance(node, Operator) and node.name in TEXT_OPERATORS:
        yield from sought(node.inner)


def unknown_operators(node: Node) -> list[str]:
    """A notice for each `word:value`, AND or NOT that was read as words."""
    texts = (p.text for p in walk(node) if isinstance(p, Words) or (isinstance(p, Text) and p.kind == "word"))
    words = [word for text in texts for word in text.split()]
    is_shouted = all(word == word.upper() for word in words)
    notices = [
        f"{w} is not an operator. {hint}" for w, hint in _BOOLEAN.items() if w in words and not is_shouted
    ]
    for name, _, value in (word.partition(":") for word in words if ":" in word):
        if 1 < len(name) < 30 and name.replace("-", "").isalpha() and value[:1] not in ":/\\":
            from difflib import get_close_matches

            close = get_close_matches(name.lower(), OPERATORS, n=1, cutoff=0.75)
            hint = f"Did you mean {close[0]}:?" if close else f"For a property, write [{name}:{value[:40]}]"
            if name.lower() not in OPERATORS:
                notices.append(f"'{name}:' is not an operator; searched for it as words. {hint}")
    return notices[:3]

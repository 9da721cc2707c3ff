"""The tree of a Bases expression, and the store that spares parsing a base twice."""

import marshal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

from indexer.files import digest_of
from indexer.store import Derived

_STORED = "bases-trees-2"  # raise it when the grammar or `Expression` changes
Kind = Literal["literal", "regex", "name", "array", "index", "member", "call", "method", "unary", "binary"]


class Expression(NamedTuple):
    kind: Kind
    value: Any  # a literal's value, else the name or the operator
    parts: tuple["Expression", ...]  # a method's or member's subject comes first
    start: int  # of its own token, in the expression
    end: int
    depth: int

    def walk(self) -> Iterator["Expression"]:
        yield self
        for part in self.parts:
            yield from part.walk()


def _plain(node: Expression) -> tuple[Any, ...]:
    return (*node[:2], tuple(map(_plain, node.parts)), *node[3:])


def _revived(plain: tuple[Any, ...]) -> Expression:
    return Expression._make((*plain[:2], tuple(map(_revived, plain[2])), *plain[3:]))


@contextmanager
def stored_trees(base: str, store: Derived) -> Iterator[dict[str, Expression]]:
    """The known trees of this base's expressions. Those added are kept.

    Loading lark and building its tables costs as much as a whole search.
    """
    key = digest_of(base.encode(errors="surrogatepass"))
    stored = store.get_many(_STORED, [key]).get(key)
    trees = {text: _revived(plain) for text, plain in marshal.loads(stored).items()} if stored else {}
    known = len(trees)
    yield trees
    if len(trees) > known:
        store.put_many(_STORED, {key: marshal.dumps({text: _plain(tree) for text, tree in trees.items()})})

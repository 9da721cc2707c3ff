"""Statements that plainly disagree, found by code.

A note is cut into `statements`, and `grammar` makes assertions of the short ones, each of one value. With the
note that it is about (`names`, `reader`), an assertion is a claim. `matcher` compares two claims.

In a vault, `pairs` sets a note's own page against what other notes claim of it, `store` keeps the result, and
`disputes` reports it fact by fact. Two bare texts, such as a memory and a later one, go to `comparer`.
"""

from indexer.rooms import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)

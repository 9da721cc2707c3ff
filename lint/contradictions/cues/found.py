"""A value whose facet has been told."""

from typing import NamedTuple

from lint.contradictions.model import Value


class Found(NamedTuple):
    value: Value
    at: int  # the index of its token
    facet: str
    label: str = ""  # the cue, as written
    cues: tuple[int, ...] = ()  # the tokens that told it, the cue first
    narrowing: tuple[int, ...] = ()  # the "read" of "read timeout", the "oats" of "250 g of oats"

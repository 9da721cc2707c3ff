"""A tree of blocks as the requests that append it, each within Notion's limits."""

from collections.abc import Iterator
from typing import NamedTuple

from vault_kit.send.notion.blocks import Block
from vault_kit.send.notion.rich_text import ITEMS, Json, size

_BLOCKS = 1000
_BYTES = 450_000  # of Notion's 500 KB
_WITH_CHILDREN = 150_000  # bytes of one block and the children that travel with it


class Append(NamedTuple):
    parent: tuple[int, ...]  # the way down from the page, as places among siblings; () is the page
    start: int  # how many children the parent has before this request
    children: list[Json]


def appends(blocks: list[Block], start: int = 0, parent: tuple[int, ...] = ()) -> Iterator[Append]:
    """In an order in which each parent exists before it is needed."""
    batch: list[Json] = []
    later = []
    count = used = 0
    first = start
    for place, block in enumerate(blocks, start):
        taken = _travelling(block)
        payload = _payload(block, taken)
        if batch and (len(batch) == ITEMS or count + 1 + taken > _BLOCKS or used + size(payload) > _BYTES):
            yield Append(parent, first, batch)
            batch, first, count, used = [], place, 0, 0
        batch.append(payload)
        count, used = count + 1 + taken, used + size(payload)
        later.append((block.children[taken:], taken, (*parent, place)))
    if batch:
        yield Append(parent, first, batch)
    for rest in later:
        yield from appends(*rest)


def _travelling(block: Block) -> int:
    """How many of its first children go in the same request: those that have none of their own."""
    used = size(block.content)
    for taken, child in enumerate(block.children[:ITEMS]):
        used += size(child.content)
        is_needed = block.type == "table" and not taken  # a table cannot be made without a row
        if child.children or (used > _WITH_CHILDREN and not is_needed):
            return taken
    return min(len(block.children), ITEMS)


def _payload(block: Block, taken: int) -> Json:
    children = [_payload(child, 0) for child in block.children[:taken]]
    return {"type": block.type, block.type: block.content | ({"children": children} if children else {})}

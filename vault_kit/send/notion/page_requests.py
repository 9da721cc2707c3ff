"""The requests that publish one page, each within Notion's limits. A dry run and a real one both use them."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from indexer.files import digest_of
from indexer.markdown import Link
from vault_kit.changes import redact
from vault_kit.send.notion.blocks import NotionBlock, blocks_of, plain_text, words_of
from vault_kit.send.notion.databases import NotionDatabase
from vault_kit.send.notion.rich_text import ITEMS, Json, size, web_address
from vault_kit.wiki import Publishable

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot

_BLOCKS = 1000
_BYTES = 450_000  # of Notion's 500 KB
_WITH_CHILDREN = 150_000  # bytes of one block and the children that travel with it


class Append(NamedTuple):
    parent: tuple[int, ...]  # the way down from the page, as places among siblings; () is the page
    start: int  # how many children the parent has before this request
    children: list[Json]


def appends(blocks: list[NotionBlock], start: int = 0, parent: tuple[int, ...] = ()) -> Iterator[Append]:
    """The requests that add these blocks, ordered so that each parent exists before its children."""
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


def _travelling(block: NotionBlock) -> int:
    """How many of its first children go in the same request: those that have none of their own."""
    used = size(block.content)
    for taken, child in enumerate(block.children[:ITEMS]):
        used += size(child.content)
        is_needed = block.type == "table" and not taken  # a table cannot be made without a row
        if child.children or (used > _WITH_CHILDREN and not is_needed):
            return taken
    return min(len(block.children), ITEMS)


def _payload(block: NotionBlock, taken: int) -> Json:
    children = [_payload(child, 0) for child in block.children[:taken]]
    return {"type": block.type, block.type: block.content | ({"children": children} if children else {})}


class PageRequests:
    """A page is created with its properties and one line. Its body follows when all have an address.

    So pages that link to each other can be published together.
    """

    def __init__(self, vault: "Snapshot", page: Publishable, database: NotionDatabase) -> None:
        self._vault, self.page, self.database = vault, page, database
        self._markdown = redact(page.body)[0]
        self.properties = database.values(page, plain_text(blocks_of(self._markdown, lambda _: "")))
        title = self.properties[database.columns["title"][0]]["title"]
        self.title = "".join(item["text"]["content"] for item in title)
        self.digest = digest_of(page.body.encode())[:16]
        identity = f"{vault.root.name}\n{page.path}\n{page.properties.get('created')}"
        self.mark = f"vk:{digest_of(identity.encode(errors='replace'))[:12]}"

    def creation(self) -> Json:
        children = next(appends([self._notice()])).children
        parent = {"data_source_id": self.database.source}
        return {"parent": parent, "properties": self.properties, "children": children}

    def body(self, urls: Mapping[str, str], kept: int | None) -> Iterator[Append]:
        """`kept` is how many blocks an emptied page still has, or None for a page just created."""
        blocks = blocks_of(self._markdown, lambda link: self._address(link, urls))
        if blocks and blocks[0].type == "heading_1" and words_of(blocks[0]) == self.title:
            del blocks[0]  # Notion shows the title above the body
        return appends(blocks, 1) if kept is None else appends([self._notice(), *blocks], kept)

    def requests(self, id: str, urls: Mapping[str, str]) -> list[Json]:
        """The writes that would be made to the page `id`, or to a new page."""
        if id:
            body = {"properties": self.properties, "erase_content": True}
            requests = [{"method": "PATCH", "path": f"/v1/pages/{id}", "body": body}]
        else:
            requests = [{"method": "POST", "path": "/v1/pages", "body": self.creation()}]
        for parent, _, children in self.body(urls, 0 if id else None):
            place = f"<block {'.'.join(str(n + 1) for n in parent)}>" if parent else id or "<new page>"
            path = f"/v1/blocks/{place}/children"
            requests.append({"method": "PATCH", "path": path, "body": {"children": children}})
        return requests

    def _notice(self) -> NotionBlock:
        """The page's first block. It warns against edits, and its mark finds the page after a crash."""
        words = f"Published from a vault: edit it there, as an edit here stops its updates. ({self.mark})"
        item = {"text": {"content": words}, "annotations": {"italic": True, "color": "gray"}}
        return NotionBlock("paragraph", {"rich_text": [item]})

    def _address(self, link: Link, urls: Mapping[str, str]) -> str:
        target = self._vault.graph.resolve(link.path, self.page.path) if link.path else None
        return web_address(urls.get(target or "", ""))

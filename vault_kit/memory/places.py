"""The files that memory keeps beside those that the layout names, and how it links to any file."""

import datetime
import re
from typing import TYPE_CHECKING

from indexer.markdown import is_address
from indexer.paths import without_md
from vault_kit.changes import inline
from vault_kit.settings import Config, device_id

if TYPE_CHECKING:
    from vault_kit.settings import Lane

OWN_AGENT = "vault-kit"  # our own name among the agents whose evidence is archived


def proposals(config: Config) -> str:
    return f"{config.require('memory')}/Proposed rules.md"


def inbox_archive(config: Config) -> str:
    return f"{config.require('archive')}/Inbox archive.md"


def lane(config: Config, name: "Lane") -> str:
    """Where `captures`, `memories`, `daily` lines or other `evidence` lie, a folder for each device."""
    return f"{config.require('sources')}/{OWN_AGENT}/{name}"


def is_linkable(source: str) -> bool:
    return not re.search(r"[<>\s]" if is_address(source) else r"[#|\[\]\n]", source)


def link(source: str, label: str = "") -> str:
    """A link by the whole path, which no later file of the same name can take."""
    if not is_linkable(source):
        return inline(source)
    if is_address(source):
        return f"<{source if ':' in source else 'https://' + source}>"
    return f"[[{without_md(source)}|{label}]]" if label else f"[[{without_md(source)}]]"


def reference(config: Config, source: str) -> str:
    """A source as the value of a property."""
    if is_address(source) or not is_linkable(source):
        return source
    return config.formats.reference(without_md(source))


def queue_file(config: Config, name: "Lane", day: datetime.date) -> str:
    """A contributor never writes a shared file: it queues in its own, and the publisher takes them in."""
    device = device_id()
    return f"{lane(config, name)}/{device}/{device} {name} {day}.md"

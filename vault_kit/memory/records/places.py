"""Where memory keeps its files, how it links to any file, and the format of what devices share."""

import datetime
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from indexer.errors import NewerFormatError
from indexer.markdown import is_address
from indexer.paths import without_md
from vault_kit.changes import Changeset, inline
from vault_kit.settings import Config, NameFormat, device_id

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


def source_link(source: str, label: str = "") -> str:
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


SHARED_FORMAT = 1  # of queued memories and sources, handoffs, copies, archives and the retro's checkpoint


def require_known(path: str, fields: Mapping[str, object], key: str = "format") -> None:
    if isinstance(version := fields.get(key), int) and version > SHARED_FORMAT:
        raise NewerFormatError(path)


def index_line(changes: Changeset, config: Config, naming: NameFormat) -> str:
    """The card's link to the memory index, which is started if need be. "" for a note with a name."""
    index = config.paths.memory_index
    if not (index and config.formats.is_numbered(naming)):
        return ""
    if not changes.exists(index):
        changes.write_generated(index, "# Memory index\n", "memory-index")
    return f"Index: [[{without_md(index)}]]"

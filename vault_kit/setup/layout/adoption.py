"""What a folder already holds, and how a wiki kept by hand or by another tool is taken in."""

import datetime
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from graph import Resolver
from indexer.errors import VaultError
from indexer.files import is_node
from indexer.language import parse_date
from indexer.markdown import Note, page_names, parse_note
from indexer.paths import glob_matcher, is_inside
from vault_kit.changes import Changeset
from vault_kit.settings import Config, ZonesSettings, layout_names, layout_signs
from vault_kit.wiki import register_as_processed


class Occupied(NamedTuple):
    """A folder or file that the layout gives to the tool, and that has notes in it."""

    path: str
    notes: int


def recognise(root: str, files: Sequence[str]) -> str | None:
    """The preset with the most signs in the vault. A sign is a set of paths that are all there."""
    # Folders count even while they are empty.
    tops = _entries(root, "")
    paths = [*files, *tops, *(f"{top}/{name}" for top in tops for name in _entries(root, top))]

    def present(glob: str) -> bool:
        return any(map(glob_matcher([glob]), paths))

    scores = {}
    for name in layout_names():
        signs = layout_signs(name)
        if not any(map(present, signs.get("unless", ()))):
            scores[name] = sum(all(map(present, sign)) for sign in signs.get("signs", ()))
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else None


def _entries(root: str, folder: str) -> list[str]:
    try:
        return os.listdir(os.path.join(root, folder))
    except OSError:
        return []


def outermost(places: Iterable[str]) -> list[str]:
    unique = list(dict.fromkeys(places))
    return [place for place in unique if not any(o != place and is_inside(place, o) for o in unique)]


def loose_pages(config: Config, files: Sequence[str]) -> list[str]:
    """The pages at the top of a vault that is itself the wiki, while they are the person's."""
    kept = glob_matcher(config.get(ZonesSettings).human)
    pages = (path for path in files if "/" not in path and config.is_wiki_page(path))
    return [path for path in pages if config.zone(path) == "human" and not kept(path)]


def occupied(config: Config, files: Sequence[str]) -> list[Occupied]:
    """The outermost places outside the human zone that hold notes."""
    zones = config.get(ZonesSettings)
    notes = [path for path in files if is_node(path) and config.zone(path) != "human"]
    places = outermost((*zones.machine, *zones.evidence))
    counts = ((place, sum(is_inside(note, place) for note in notes)) for place in places)
    return [Occupied(place, count) for place, count in counts if count]


# A path as prose cites it: "(source: raw/talk.md)".
_CITED_FILE = r"(?<![\w./-])[\w./-]{1,300}\.(?:md|pdf|txt|html?)\b"


def register_cited(changes: Changeset, config: Config, files: Sequence[str], today: datetime.date) -> int:
    """Enter the raw sources that pages cite as processed, so that they are not compiled a second time."""
    raw = config.paths.raw
    sources = Resolver(path for path in files if raw and is_inside(path, raw))
    names = Resolver(files)
    citing: dict[str, dict[str, datetime.date]] = {}
    for page in wiki_pages(changes, config, files) if any(is_inside(path, raw) for path in files) else ():
        written = parse_date(page.properties.get(config.formats.updated)) or today
        for source in _cited(page, sources, names):
            citing.setdefault(source, {})[page.path] = written
    return register_as_processed(config, changes, citing, sources, names)


def wiki_pages(changes: Changeset, config: Config, files: Sequence[str]) -> Iterator[Note]:
    for path in filter(config.is_wiki_page, files):
        try:
            yield parse_note(path, changes.read(path) or "")
        except VaultError:
            continue  # lint names the files that cannot be read


def _cited(page: Note, sources: Resolver, everything: Resolver) -> set[str]:
    """A link goes where Obsidian takes it. A name under `sources` means a source, even if a page has it."""
    stated = page_names([page.properties.get("sources"), page.properties.get("source")])
    linked = (everything.resolve(link.path, page.path) for link in page.links)
    names = [*stated, *re.findall(_CITED_FILE, page.body()), *(f"/{path}" for path in linked if path)]
    return {source for name in names if (source := sources.resolve(name, page.path))}

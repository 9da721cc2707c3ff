"""index.md: the most linked pages, grouped by type, in a marked block of that file."""

from typing import TYPE_CHECKING, NamedTuple

from graph.rank import rank
from indexer.errors import VaultError
from indexer.marked_blocks import read_block
from indexer.model import NoteInfo
from indexer.paths import is_inside, is_markdown
from vault_kit.changes.changeset import Changeset
from vault_kit.changes.prose import inline
from vault_kit.conventions import INDEX_NAME, WIKI_FOLDER
from vault_kit.naming import vault_path_of
from vault_kit.roles import require_publisher
from vault_kit.wiki.properties import type_of

if TYPE_CHECKING:
    from vault_kit.vault import Vault

BLOCK = "index"
_HEADER = "# Index\n"
_UNTYPED = "note"


class Entry(NamedTuple):
    path: str
    type: str
    summary: str
    inbound: int


class Index(NamedTuple):
    path: str  # of the index file
    pages: list[Entry]  # best first
    total: int  # pages that could have been listed


def build_index(vault: "Vault", folder: str | None = None, limit: int | None = None) -> Index:
    """The index of `folder`; by default of the wiki, or of the whole vault where there is none."""
    config, conventions = vault.config, vault.conventions
    infos = vault.catalog.infos()
    if folder is None and config.paths.wiki:
        path = config.paths.wiki_index or f"{config.paths.wiki}/{INDEX_NAME}".removeprefix("./")
        covered = [page for page in infos if config.is_wiki_page(page)]
    else:
        place = _folder(vault, folder, list(infos))
        path = f"{place}/{INDEX_NAME}".lstrip("/")
        covered = [page for page in infos if is_inside(page, place) and is_markdown(page)]
    left_out = (vault.is_hidden, conventions.is_entry_point, conventions.is_template)
    pages = [
        page
        for page in covered
        if page.lower() != path.lower()
        and config.zone(page) != "evidence"
        and not any(test(page) for test in left_out)
    ]
    best = rank(vault.graph, pages)[: (config.caps.index_pages if limit is None else limit) or None]
    return Index(path, [_entry(vault, infos[page.path], page.inbound) for page in best], len(pages))


def _folder(vault: "Vault", named: str | None, notes: list[str]) -> str:
    """The folder as the vault spells it."""
    place = WIKI_FOLDER if named is None else vault_path_of(str(vault.root), str(vault.root / named))
    if place is None:
        raise VaultError(f"{named} is outside the vault; give --folder a folder inside it")
    spelled = next((path[: len(place)] for path in notes if is_inside(path, place) and path != place), None)
    if spelled is None and named is not None and not (vault.root / place).is_dir():
        raise VaultError(f"the vault has no folder '{named}'; check --folder")
    return spelled if spelled is not None else "" if named is None else place


def _entry(vault: "Vault", info: NoteInfo, inbound: int) -> Entry:
    summary = info.summary or info.title
    if summary.endswith(")") and vault.config.is_wiki_page(info.path):
        summary = _without_citation(vault, info.path, summary)
    return Entry(info.path, type_of(info.properties) or _UNTYPED, summary, inbound)


def _without_citation(vault: "Vault", path: str, summary: str) -> str:
    """A first statement with no full stop of its own runs on into the name of its source."""
    from vault_kit.wiki.statements import read_statements

    statements = (s for _, text in vault.catalog.texts([path]) for s in read_statements(text))
    first = next(statements, None)
    return first.words if first and summary.lstrip("“").startswith(first.words) else summary


def render(vault: "Vault", index: Index) -> str:
    """The block's text. Types stand in the order of their best page."""
    groups: dict[str, list[str]] = {}
    for page in index.pages:
        line = f"- {vault.wikilink(page.path)} — {inline(page.summary)} ({inline(page.type)})"
        groups.setdefault(page.type, []).append(line)
    sections = [f"## {inline(kind.capitalize())}\n\n" + "\n".join(lines) for kind, lines in groups.items()]
    return "\n\n".join(sections) or "No pages yet."


def write_index(vault: "Vault", changeset: Changeset, index: Index) -> None:
    if vault.config.zone(index.path) == "machine":
        require_publisher(changeset.command)
    changeset.write_block(index.path, BLOCK, render(vault, index), header=_HEADER)


def rebuild_index(vault: "Vault", changeset: Changeset) -> None:
    """Bring the wiki's index up to date with the vault and with what the changeset has done so far."""
    from vault_kit.preview import previewed

    with previewed(vault, changeset) as after:
        index = build_index(after)
        changeset.write_block(index.path, BLOCK, render(after, index), header=_HEADER)


def is_hand_kept(vault: "Vault", changeset: Changeset) -> bool:
    """Whether the wiki's index is the person's, and has no generated list to bring up to date."""
    path = vault.config.paths.wiki_index
    text = changeset.read(path) if path else None
    return bool(text) and vault.config.zone(path) != "machine" and read_block(text or "", BLOCK) is None

"""Which part of the vault a graph shows. The caller has refreshed the vault."""

from collections.abc import Collection
from typing import TYPE_CHECKING, NamedTuple

from graph import Extra, Network, add_clusters, build_network, nodes_around, part_of
from indexer.errors import VaultError
from indexer.files import is_conflict_copy, is_node
from indexer.paths import is_inside
from vault_kit.search import matching_paths
from vault_kit.snapshot import vault_path_of

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot

_SLOW_FROM = 10_000  # nodes


class Selection(NamedTuple):
    """A note must pass every filter. Tags, attachments and unresolved targets come with their notes."""

    query: str = ""
    folders: tuple[str, ...] = ()
    around: str = ""
    depth: int = 1
    include: tuple[Extra, ...] = ()

    @property
    def is_filtered(self) -> bool:
        return bool(self.query or self.folders or self.around)

    def network(self, vault: "Snapshot") -> Network:
        """The selected nodes, with the links and the clusters among them."""
        network = whole_network(vault, self.include)
        if self.is_filtered:
            network = part_of(network, _kept(vault, self, network))
        if len(network) > _SLOW_FROM:
            vault.observer.waiting(f"Finding the clusters among {len(network):,} nodes")
        add_clusters(network)
        return network


def whole_network(vault: "Snapshot", include: Collection[Extra] = ()) -> Network:
    """Every note but the hidden ones, without clusters."""
    left_out = vault.hidden_paths()
    return build_network(
        vault.graph,
        (info for path, info in vault.catalog.infos().items() if path not in left_out),
        zone_of=vault.config.zone,
        attachments={path for path in vault.catalog.paths() if not is_node(path)} - left_out,
        include=include,
    )


def node_of(vault: "Snapshot", network: Network, note: str) -> str:
    """The node that a path, link, name or alias means."""
    path = vault.find(note)
    if path not in network:
        why = "is excluded in Obsidian's settings or generated" if is_node(path) else "is an attachment"
        why = "is a sync's conflict copy" if is_conflict_copy(path) else why
        raise VaultError(f"{path} {why}, so it is not in the graph. Name another note.")
    return path


def _kept(vault: "Snapshot", selection: Selection, network: Network) -> set[str]:
    notes = {name for name, node in network.nodes(data=True) if node["kind"] == "note"}
    extras = set(network) - notes
    if selection.folders:
        folders = [_folder(vault, folder) for folder in selection.folders]
        notes = {path for path in notes if any(is_inside(path, folder) for folder in folders)}
    if selection.query:
        notes &= matching_paths(vault, selection.query)  # every word, as in Obsidian's graph filter
    if selection.around:
        near = nodes_around(network, node_of(vault, network, selection.around), selection.depth)
        notes, extras = notes & near, extras & near
    return notes | {target for note in notes for target in network[note] if target in extras}


def _folder(vault: "Snapshot", named: str) -> str:
    folder = vault_path_of(vault.folder, str(vault.root / named.replace("\\", "/")))
    if folder is None or not any(is_inside(path, folder) for path in vault.catalog.paths()):
        raise VaultError(f"the vault has no folder '{named}' with files in it; check --folder")
    return folder

"""The shape of a graph in a few figures."""

from typing import NamedTuple

import networkx as nx

from graph.clusters import Cluster
from graph.network import Network, Web, web_of

_EXACT_UP_TO = 500  # notes; exact betweenness takes one walk of the graph for each
_SAMPLED_WALKS = 64


class Component(NamedTuple):
    size: int
    central: str  # its most connected note


class Hub(NamedTuple):
    path: str
    inbound: int
    outbound: int


class Bridge(NamedTuple):
    path: str
    betweenness: float  # the share of all shortest paths that pass through it
    clusters: int  # how many clusters its links touch


class Stats(NamedTuple):
    notes: int
    links: int  # pairs of notes, counted once for each direction
    unlinked: int  # notes with no link in or out
    component_count: int  # of two notes or more
    cluster_count: int
    components: list[Component]
    hubs: list[Hub]
    bridges: list[Bridge]
    clusters: list[Cluster]


def stats_of(network: Network, limit: int) -> Stats:
    """For a network that has its clusters. Each list holds the first `limit`."""
    ids, web = list(network), web_of(network)
    degree = {index: len(web[index]) for index in web}
    groups = [group for group in nx.connected_components(web) if len(group) > 1]
    components = [Component(len(group), ids[min(group, key=lambda n: (-degree[n], n))]) for group in groups]
    hubs = [
        Hub(path, node["inbound"], len(network[path]))
        for path, node in network.nodes(data=True)
        if node["inbound"]
    ]
    clusters = network.graph["clusters"]
    return Stats(
        notes=len(network),
        links=network.number_of_edges(),
        unlinked=nx.number_of_isolates(web),
        component_count=len(components),
        cluster_count=len(clusters),
        components=sorted(components, key=lambda part: (-part.size, part.central))[:limit],
        hubs=sorted(hubs, key=lambda hub: (-hub.inbound, -hub.outbound, hub.path))[:limit],
        bridges=_bridges(network, web)[:limit],
        clusters=clusters[:limit],
    )


def _bridges(network: Network, web: Web) -> list[Bridge]:
    """The notes that link clusters together, by how much of the traffic passes through them."""
    ids = list(network)
    cluster = [network.nodes[path]["cluster"] for path in ids]
    walks = _SAMPLED_WALKS if len(web) > _EXACT_UP_TO else None
    bridges = [
        Bridge(ids[index], round(share, 4), len({cluster[n] for n in (index, *web[index])}))
        for index, share in nx.betweenness_centrality(web, k=walks, seed=1).items()
        if share > 0
    ]
    return sorted((b for b in bridges if b.clusters > 1), key=lambda b: (-b.betweenness, b.path))

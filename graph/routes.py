"""How notes reach each other. An index or a log links to everything, so it is never a stepping stone."""

from typing import Literal, NamedTuple

import networkx as nx

from graph.network import Network


class Hop(NamedTuple):
    source: str
    target: str
    direction: Literal["forward", "backward", "both"]  # forward: `source` links to `target`


def shortest_path(network: Network, start: str, end: str, *, directed: bool = False) -> list[Hop] | None:
    """The fewest links from `start` to `end`. Of equally short ways, one that follows the links wins."""
    skipped = network.graph["listings"] - {start, end}
    usable = nx.restricted_view(network, skipped, ())
    ways = [_way(usable, start, end)]
    if not directed:
        both_ways: nx.Graph[str] = nx.Graph(usable.edges)
        both_ways.add_nodes_from((start, end))
        ways.append(_way(both_ways, start, end))
    best = min(filter(None, ways), key=len, default=None)
    return None if best is None else [_step(network, *pair) for pair in nx.utils.pairwise(best)]


def _way(graph: "nx.Graph[str]", start: str, end: str) -> list[str] | None:
    try:
        return list(nx.shortest_path(graph, start, end))
    except nx.NetworkXNoPath:
        return None


def _step(network: Network, source: str, target: str) -> Hop:
    if not network.has_edge(target, source):
        return Hop(source, target, "forward")
    return Hop(source, target, "both" if network.has_edge(source, target) else "backward")


def nodes_around(network: Network, centre: str, depth: int) -> set[str]:
    """The nodes within `depth` links of `centre`, in either direction. Only notes lead further."""
    reached, frontier = {centre}, {centre}
    for _ in range(depth):
        found = {other for node in frontier for other in nx.all_neighbors(network, node)} - reached
        reached |= found
        frontier = {n for n in found if network.nodes[n]["kind"] == "note"} - network.graph["listings"]
        if not frontier:
            break
    return reached

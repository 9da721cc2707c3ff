"""Groups of notes that link more to each other than to the rest."""

from collections import Counter
from typing import NamedTuple

import networkx as nx

from graph.network import Network, Web, web_of

UNLINKED = 0  # the cluster number of a node that no link ties to another
_CENTRAL = 3
_SEED = 1


class Cluster(NamedTuple):
    id: int  # from 1, the largest first
    name: str  # the title of its most central note
    size: int  # in notes
    central: list[str]  # the notes with the most links within it


def add_clusters(network: Network) -> None:
    """Give every node its `cluster`, and the network its list of `clusters`.

    Only links between notes decide, so asking for tags or attachments never regroups the notes.
    """
    ids, web = list(network), web_of(network)
    extras = [index for index in web if network.nodes[ids[index]]["kind"] != "note"]
    notes = web.copy() if extras else web
    notes.remove_nodes_from(extras)

    numbers: dict[int, int] = {}
    clusters = []
    for number, members in enumerate(_communities(notes), 1):
        numbers |= dict.fromkeys(members, number)
        ranked = sorted(
            members,
            key=lambda n: (-len(members.intersection(notes[n])), -network.nodes[ids[n]]["inbound"], n),
        )
        central = [ids[index] for index in ranked[:_CENTRAL]]
        clusters.append(Cluster(number, network.nodes[central[0]]["title"], len(members), central))
    for index in extras:
        around = Counter(numbers[other] for other in web[index] if other in numbers)
        numbers[index] = min(around, key=lambda number: (-around[number], number), default=UNLINKED)
    for index, node in enumerate(ids):
        network.nodes[node]["cluster"] = numbers.get(index, UNLINKED)
    network.graph["clusters"] = clusters


def _communities(web: Web) -> list[set[int]]:
    found = nx.community.louvain_communities(web, seed=_SEED, threshold=1e-4)
    return sorted((group for group in found if len(group) > 1), key=lambda group: (-len(group), min(group)))

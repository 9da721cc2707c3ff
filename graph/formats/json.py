"""Node-link JSON, which D3 and `networkx.node_link_graph` read."""

import json
from collections.abc import Iterable

from graph.formats import EXPORT_KIND
from graph.network import Network
from indexer.markdown import GENERATED_PROPERTY


def render(network: Network) -> str:
    """One node or edge a line: a diff can be read, and indenting would take Python's slow encoder."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    head = {GENERATED_PROPERTY: EXPORT_KIND, "version": 1, "directed": True, "multigraph": False}
    lists: dict[str, Iterable[object]] = {
        "clusters": (cluster._asdict() for cluster in network.graph["clusters"]),
        "nodes": ({"id": name, **node} for name, node in network.nodes(data=True)),
        "edges": ({"source": a, "target": b, **edge} for a, b, edge in network.edges(data=True)),
    }
    lines = ["{", *(f"  {encode(key)}: {encode(value)}," for key, value in head.items())]
    for key, items in lists.items():
        lines += [f'  "{key}": [', *(f"    {encode(item)}," for item in items)]
        lines[-1] = lines[-1].removesuffix(",")
        lines.append("  ],")
    lines[-1] = "  ]\n}\n"
    return "\n".join(lines)

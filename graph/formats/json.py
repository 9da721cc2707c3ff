"""Node-link JSON, which D3 and `networkx.node_link_graph` read."""

import json

import networkx as nx

from graph.formats import KIND
from graph.network import Network
from indexer.markers import GENERATED_PROPERTY


def render(network: Network) -> str:
    data = nx.node_link_data(network, edges="edges")
    document = {
        GENERATED_PROPERTY: KIND,
        "version": 1,
        "directed": True,
        "multigraph": False,
        "clusters": [cluster._asdict() for cluster in network.graph["clusters"]],
        "nodes": [{"id": node["id"], **node} for node in data["nodes"]],
        "edges": [{"source": edge["source"], "target": edge["target"], **edge} for edge in data["edges"]],
    }
    return json.dumps(document, ensure_ascii=False, indent=2) + "\n"

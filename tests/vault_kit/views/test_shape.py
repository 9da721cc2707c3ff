"""Clusters, statistics, paths and the layout."""

import itertools

import networkx as nx
import pytest

from graph.clusters import add_clusters
from graph.positions import positions_of
from graph.routes import shortest_path
from tests.support import json_in_process, vk_in_process
from vault_kit.snapshot.snapshot import Snapshot
from vault_kit.views.graph_selection import whole_network


def ring(centre, names):
    return {f"{a}.md": f"[[{centre}]] [[{b}]]" for a, b in zip(names, names[1:] + names[0], strict=True)}


# Two wheels that one note joins, a pair apart, a lone note, and an index and a log that link across.
TWO_TOPICS = {
    **ring("Bees", "abcde"), **ring("Sensors", "wxyz"),
    "Bees.md": "", "Sensors.md": "", "Scale.md": "[[Bees]] [[Sensors]] [[a]]",
    "p.md": "[[q]]", "q.md": "", "Alone.md": "",
    "index.md": "[[Alone]] [[p]] [[Bees]]", "log.md": "",
}  # fmt: skip


def test_stats(make_vault):
    stats = json_in_process(make_vault(TWO_TOPICS), "graph", "stats")
    assert [(c["name"], c["size"]) for c in stats["clusters"]] == [("Bees", 7), ("Sensors", 5), ("q", 2)]
    assert [component["size"] for component in stats["components"]] == [12, 2]
    assert stats["hubs"][0] == {"path": "Bees.md", "inbound": 6, "outbound": 0}
    assert [bridge["path"] for bridge in stats["bridges"]] == ["Scale.md", "Sensors.md"]
    assert stats["unlinked"] == 3


def test_stats_of_an_empty_vault(make_vault):
    assert vk_in_process(make_vault({}), "graph", "stats").stdout.startswith("0 notes and 0 links")


def test_path(make_vault):
    root = make_vault(TWO_TOPICS)
    assert (
        vk_in_process(root, "graph", "path", "Bees", "Sensors").stdout
        == "  Bees.md\n← Scale.md\n→ Sensors.md\n"
    )
    assert json_in_process(root, "graph", "path", "Bees", "p", expect=1)["found"] is False


@pytest.mark.parametrize(
    ("start", "end", "directed", "length"),
    [("a", "a", False, 0), ("b", "a", False, 1), ("b", "a", True, 4), ("Bees", "a", True, None),
     ("index", "q", True, 2), ("Alone", "Bees", False, None)],
)  # fmt: skip
def test_path_lengths(make_vault, start, end, directed, length):
    with Snapshot(make_vault(TWO_TOPICS)) as vault:
        steps = shortest_path(whole_network(vault), f"{start}.md", f"{end}.md", directed=directed)
    assert (None if steps is None else len(steps)) == length


@pytest.mark.parametrize(("nodes", "edges"), [(1, 0), (2, 1), (7, 0), (60, 200), (300, 200), (900, 300)])
def test_layout_keeps_nodes_apart(nodes, edges):
    network = nx.relabel_nodes(nx.gnm_random_graph(nodes, edges, seed=nodes, directed=True), str)
    network.graph["listings"] = set()
    for node in network.nodes.values():
        node.update(kind="note", title="", inbound=0)
    add_clusters(network)
    places = positions_of(network)
    assert places.keys() == set(network)
    assert all(abs(a - b) > 0.999 for a, b in itertools.combinations(places.values(), 2))

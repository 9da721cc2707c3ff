"""Every export format, read back by its own parser."""

import csv
import io
import itertools
import json
import shutil
import subprocess
from xml.etree import ElementTree

import networkx as nx
import pytest

from graph.formats import ExportFormat
from indexer.errors import VaultError
from indexer.markdown.markers import Marker
from tests.support import REPOSITORY, snapshot, vk, vk_in_process
from vault_kit.snapshot.snapshot import Snapshot
from vault_kit.views.graph_selection import Selection

TITLES = ['"a" <b> & =c', '=HYPERLINK("x")', "back\\slash\\", "&amp; \\N %% `x`", "蜂蜜 🐝", "a;=1+1"]
ODD = {f"n{n}.md": f"---\ntitle: '{title}'\n---\n[[n{n + 1}]]" for n, title in enumerate(TITLES)}
HIVES = {
    "Hives/Lime.md": '---\ntype: "[[Hive]]"\ntags: bees\n---\n[[Queens]] [[Queens#Age]] [[Lime]] ![[m.png]]',
    "Queens.md": "Marked blue. [[Feeding]] [[Unwritten]] #bees #Guide",
    "Feeding.md": f"Syrup. [[Smoker]]\n\n{Marker('begin', 'x')}\n[[Lime]]\n{Marker('end', 'x')}\n",
    "Smoker.md": "Cool blue smoke.",
    "Report.md": "---\nvk-generated: lint-report\n---\n[[Lime]]",
    "Private/Diary.md": "[[Smoker]]",
    ".obsidian/app.json": '{"userIgnoreFilters": ["Private/"]}',
    "m.png": b"",
    "unused.png": b"",
}


def render(network, name):
    return ExportFormat(name).render(network)


def network_of(root, **filters):
    with Snapshot(root) as vault:
        vault.refresh()
        return Selection(**filters).network(vault)


def test_nodes_are_notes_and_edges_count_occurrences(make_vault):
    root = make_vault(HIVES)
    before = snapshot(root)
    data = json.loads(vk_in_process(root, "graph", "export").stdout)
    assert [node["id"] for node in data["nodes"]] == ["Feeding.md", "Hives/Lime.md", "Queens.md", "Smoker.md"]
    assert data["edges"] == [
        {"source": "Feeding.md", "target": "Smoker.md", "weight": 1},
        {"source": "Hives/Lime.md", "target": "Queens.md", "weight": 2},
        {"source": "Queens.md", "target": "Feeding.md", "weight": 1},
    ]
    assert data["nodes"][1] == {
        "id": "Hives/Lime.md", "title": "Lime", "kind": "note", "type": "hive", "zone": "human",
        "tags": ["bees"], "inbound": 0, "cluster": data["nodes"][2]["cluster"],
    }  # fmt: skip
    assert snapshot(root) == before


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"query": "blue"}, {"Queens.md", "Smoker.md"}),
        ({"query": "blue smoke"}, {"Smoker.md"}),
        ({"query": "tag:bees", "folders": ("hives/",)}, {"Hives/Lime.md"}),
        ({"around": "Queens"}, {"Hives/Lime.md", "Queens.md", "Feeding.md"}),
        ({"around": "Lime", "depth": 2}, {"Hives/Lime.md", "Queens.md", "Feeding.md"}),
        ({"around": "Lime", "depth": 0}, {"Hives/Lime.md"}),
        ({"folders": ("Hives",), "include": ("tags", "attachments")}, {"Hives/Lime.md", "#bees", "m.png"}),
        (
            {"query": "marked", "include": ("unresolved", "tags")},
            {"Queens.md", "[[Unwritten]]", "#bees", "#guide"},
        ),
    ],
)
def test_filters(make_vault, filters, expected):
    assert set(network_of(make_vault(HIVES), **filters)) == expected


@pytest.mark.parametrize(
    ("filters", "message"),
    [({"folders": ("Nope",)}, "no folder 'Nope'"), ({"around": "m.png"}, "an attachment")],
)
def test_bad_filters_are_named(make_vault, filters, message):
    with pytest.raises(VaultError, match=message):
        network_of(make_vault(HIVES), **filters)


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("json", lambda text: nx.node_link_graph(json.loads(text), edges="edges")),
        ("graphml", lambda text: nx.read_graphml(io.BytesIO(text.encode()))),
        ("gexf", lambda text: nx.read_gexf(io.BytesIO(text.encode()))),
    ],
)
def test_networkx_reads_it_back(make_vault, name, read):
    network = network_of(make_vault({**ODD, "z.md": '---\ntitle: "bell\\a"\n---\n'}))
    back = read(render(network, name))
    assert [title for _, title in back.nodes(data="title")][:-1] == TITLES
    assert back.is_directed() and list(back.edges(data="weight")) == list(network.edges(data="weight"))
    for attribute in ("type", "zone", "inbound", "cluster"):
        assert dict(back.nodes(data=attribute)) == dict(network.nodes(data=attribute))


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_graphviz_draws_titles_as_text(make_vault):
    text = render(network_of(make_vault(ODD)), "dot")
    svg = subprocess.run(["dot", "-Tsvg"], input=text.encode(), capture_output=True, check=True).stdout
    drawing = ElementTree.fromstring(svg)
    assert [label.text for label in drawing.iterfind(".//{*}text")] == TITLES
    assert len(drawing.findall(".//{*}g[@class='edge']")) == len(TITLES) - 1


def test_csv_cells_are_never_formulas(make_vault):
    network = network_of(make_vault({**ODD, "-1+2.md": "[[n0]]"}))
    edges, nodes = (list(csv.DictReader(io.StringIO(render(network, name)))) for name in ("csv", "nodes-csv"))
    assert list(edges[0].values()) == ["'-1+2.md", "n0.md", "1", "'-1+2", TITLES[0]]
    assert [node["title"] for node in nodes[1:]] == [TITLES[0], f"'{TITLES[1]}", *TITLES[2:5], "a;'=1+1"]


def test_mermaid_labels_hold_no_markup(make_vault):
    lines = render(network_of(make_vault(ODD)), "mermaid").splitlines()
    assert '  n0["#34;a#34; #60;b#62; #38; =c"]' in lines
    assert "  n0 --> n1" in lines


def test_canvas_cards_do_not_overlap():
    network = network_of(REPOSITORY / "sample_vault", include=("tags", "unresolved"))
    canvas = json.loads(render(network, "canvas"))
    cards = {card["id"]: card for card in canvas["nodes"]}
    assert len(cards) == len(network)
    assert all((REPOSITORY / "sample_vault" / c["file"]).is_file() for c in cards.values() if "file" in c)
    assert {edge[end] for edge in canvas["edges"] for end in ("fromNode", "toNode")} <= cards.keys()
    for a, b in itertools.combinations(cards.values(), 2):
        assert abs(a["x"] - b["x"]) >= a["width"] or abs(a["y"] - b["y"]) >= a["height"]


def test_a_large_canvas_is_refused(make_vault):
    with pytest.raises(VaultError, match="up to 500 nodes"):
        render(network_of(make_vault({f"{n}.md": "" for n in range(501)})), "canvas")


@pytest.mark.parametrize("name", ExportFormat.names())
def test_an_empty_vault_exports(make_vault, name):
    assert render(network_of(make_vault({})), name).endswith("\n")


def test_output_is_the_same_in_every_run():
    arguments = ("graph", "export", "--format", "canvas", "--tags", "--around", "Home", "--depth", "2")
    runs = [vk(REPOSITORY / "sample_vault", *arguments, env={"PYTHONHASHSEED": s}).stdout for s in "12"]
    assert runs[0] == runs[1]


@pytest.mark.parametrize("name", ["Map.canvas", "Map.md"])
def test_an_export_in_the_vault_is_not_part_of_the_graph(make_vault, name):
    root = make_vault(HIVES)
    before = render(network_of(root), "json")
    vk_in_process(root, "graph", "export", "--around", "Lime", "--output", root / name)
    assert render(network_of(root), "json") == before
    vk(root, "graph", "export", "--output", name, cwd=root)
    assert "Smoker" in (root / name).read_text(encoding="utf-8")


def test_a_persons_note_is_not_overwritten(make_vault):
    root = make_vault(HIVES)
    before = snapshot(root)
    assert (
        "--allow" in vk_in_process(root, "graph", "export", "--output", root / "Queens.md", expect=2).stderr
    )
    assert snapshot(root) == before


def test_the_suffix_picks_the_format(make_vault, tmp_path):
    root, file = make_vault(HIVES), tmp_path / "out" / "bees.graphml"
    vk_in_process(root, "graph", "export", "--output", file, "--dry-run")
    assert not file.exists()
    assert vk_in_process(root, "graph", "export", "--output", file).stdout == ""
    assert len(nx.read_graphml(file)) == 4
    assert (
        "--format" in vk_in_process(root, "graph", "export", "--output", tmp_path / "x.png", expect=2).stderr
    )


def test_an_earlier_export_is_replaced_whole_and_a_link_is_followed(make_vault, tmp_path):
    root, file, link = make_vault({"a.md": ""}), tmp_path / "g.dot", tmp_path / "link.dot"
    file.write_text("earlier")
    with file.open() as earlier:
        vk_in_process(root, "graph", "export", "-o", file)
        assert (earlier.read(), file.read_text()[:7]) == ("earlier", "digraph")
    link.symlink_to(file)
    vk_in_process(root, "graph", "export", "--format", "mermaid", "-o", link)
    assert link.is_symlink() and file.read_text().startswith("flowchart")

"""The graph as one HTML page that needs nothing else."""

import base64
import hashlib
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from graph import Network, dot_radius, positions_of

KIND = "graph-view"
ASSETS = Path(__file__).parent / "assets"
_SCRIPTS = ("theme.js", "vendor/force-graph.min.js", "model.js", "drawing.js", "panels.js")


def graph_page(network: Network, vault_name: str, version: str = "") -> str:
    """`version` is given by the site: the page then links to it, and follows the vault's changes."""
    environment = jinja2.Environment(autoescape=True)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment.from_string(_asset("graph.html")).render(
        name=vault_name,
        served=bool(version),
        data={"vault": vault_name, "version": version, **_data(network)},
        policy=content_policy(),
        style=_asset("theme.css") + _asset("graph.css"),
        scripts=map(_asset, _SCRIPTS),
        licences=_asset("vendor/LICENSES.txt"),
    )


@cache
def content_policy() -> str:
    """Only the page's own scripts run. Styles may be inline, as the renderer adds its own."""
    digests = (base64.b64encode(hashlib.sha256(_asset(name).encode()).digest()).decode() for name in _SCRIPTS)
    scripts = " ".join(f"'sha256-{digest}'" for digest in digests)
    return (
        f"default-src 'none'; script-src {scripts}; style-src 'unsafe-inline'; img-src data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'"
    )


@cache
def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


def _data(network: Network) -> dict[str, Any]:
    places, clusters = positions_of(network), network.graph["clusters"]
    aliases = network.graph["aliases"]
    number = {name: index for index, name in enumerate(network)}
    nodes = [
        {
            "id": name,
            **node,
            **({"aliases": aliases[name]} if name in aliases else {}),
            "x": round(places[name].real, 2),
            "y": round(places[name].imag, 2),
            "radius": round(dot_radius(node["inbound"]), 2),
        }
        for name, node in network.nodes(data=True)
    ]
    for cluster in clusters:
        if cluster.size * 50 >= len(network):  # large enough for its name to be a landmark
            nodes[number[cluster.central[0]]]["central"] = True
    return {
        "clusters": [cluster.name for cluster in clusters],
        "nodes": nodes,
        "links": [(number[source], number[target]) for source, target in network.edges],
    }

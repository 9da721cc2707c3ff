"""JSON Canvas, laid out, for Obsidian."""

import hashlib
import json
import re
from typing import Any

from graph.clusters import UNLINKED
from graph.formats import EXPORT_KIND
from graph.network import Network
from graph.positions import positions_of
from indexer.errors import VaultError
from indexer.markdown import GENERATED_PROPERTY

MOST_NODES = 500
_WIDTH, _HEIGHT = 320, 200
# Layout points are a unit apart, so one of these steps always exceeds the card's side times the root of two.
_STEP_X, _STEP_Y = 560, 380
_COLOURS = "546231"  # Obsidian's six, by their numbers


def render(network: Network) -> str:
    if len(network) > MOST_NODES:
        raise VaultError(
            f"a Canvas takes up to {MOST_NODES} nodes, and this graph has {len(network):,}. "
            "Narrow it with --around NOTE, --folder or --query, or use `vk graph view`."
        )
    places = positions_of(network)
    nodes = [_card(name, node, places[name]) for name, node in network.nodes(data=True)]
    edges = [
        _arrow(source, target, places[target] - places[source], both=network.has_edge(target, source))
        for source, target in network.edges
        if source < target or not network.has_edge(target, source)
    ]
    canvas = {"nodes": nodes, "edges": edges, GENERATED_PROPERTY: EXPORT_KIND}
    return json.dumps(canvas, ensure_ascii=False, indent="\t") + "\n"


def _id(*names: str) -> str:
    return hashlib.sha256("\0".join(names).encode()).hexdigest()[:16]


def _card(name: str, node: dict[str, Any], place: complex) -> dict[str, Any]:
    if node["kind"] in ("note", "attachment"):
        content = {"type": "file", "file": name}
    else:
        content = {"type": "text", "text": re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", node["title"])}
    colour = {} if node["cluster"] == UNLINKED else {"color": _COLOURS[(node["cluster"] - 1) % len(_COLOURS)]}
    corner = {"x": round(place.real * _STEP_X), "y": round(place.imag * _STEP_Y)}
    return {"id": _id(name), **content, **corner, "width": _WIDTH, "height": _HEIGHT, **colour, "vk": node}


def _arrow(source: str, target: str, way: complex, *, both: bool) -> dict[str, str]:
    across = abs(way.real) >= abs(way.imag)
    sides = ("right", "left") if across else ("bottom", "top")
    leaves, arrives = sides if (way.real if across else way.imag) > 0 else sides[::-1]
    ends = {"fromNode": _id(source), "fromSide": leaves, "toNode": _id(target), "toSide": arrives}
    return {"id": _id(source, target), **ends, **({"fromEnd": "arrow"} if both else {})}

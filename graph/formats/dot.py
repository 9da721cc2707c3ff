"""DOT, for Graphviz."""

import re

from graph.formats._flat import MARK, flat
from graph.network import Network


def render(network: Network) -> str:
    lines = [
        "digraph vault {",
        f"  // {MARK}",
        '  overlap="false";',
        '  node [shape="box", style="rounded"];',
    ]
    for name, node in network.nodes(data=True):
        attributes = flat(node)
        # In a label Graphviz reads entities, so an ampersand that starts one is itself written as one.
        attributes["label"] = re.sub(r"&(?=#?\w+;)", "&amp;", attributes["title"])
        listed = ", ".join(f"{key}={_quoted(value)}" for key, value in attributes.items())
        lines.append(f"  {_quoted(name)} [{listed}];")
    for source, target, edge in network.edges(data=True):
        lines.append(f"  {_quoted(source)} -> {_quoted(target)} [weight={edge['weight']}];")
    return "\n".join([*lines, "}\n"])


def _quoted(value: object) -> str:
    return '"' + str(value).replace("\\", "\\\\").replace('"', '\\"') + '"'

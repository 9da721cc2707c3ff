"""A Mermaid flowchart, which Obsidian and GitHub draw. Each node's facts stand in a comment above it."""

import re

from graph.formats._flat import MARK, flat
from graph.network import Network

_MOST_EDGES = 500  # Mermaid's own default
_SHAPES = {"note": '["{}"]', "tag": '(["{}"])', "attachment": '[["{}"]]', "unresolved": '("{}")'}


def render(network: Network) -> str:
    ids = {name: f"n{index}" for index, name in enumerate(network)}
    lines = ["flowchart LR", f"  %% {MARK}"]
    for name, node in network.nodes(data=True):
        facts = flat(node)
        label = _text(facts.pop("title")) or " "
        lines.append("  %% " + ", ".join(f"{k}: {_text(str(v))}" for k, v in {"id": name, **facts}.items()))
        lines.append(f"  {ids[name]}{_SHAPES[node['kind']].format(label)}")
    for source, target, edge in network.edges(data=True):
        weight = edge["weight"]
        lines.append(f"  {ids[source]} -->{f'|{weight}|' if weight > 1 else ''} {ids[target]}")
    return "\n".join(lines) + "\n"


def caveat(network: Network) -> str:
    if (edges := network.number_of_edges()) <= _MOST_EDGES:
        return ""
    return f"Mermaid draws up to {_MOST_EDGES} edges, and this has {edges:,}. Narrow it with --around NOTE."


def _text(text: str) -> str:
    """Labels may hold HTML, Markdown, maths and icons, so most punctuation is written as a character code."""
    special = r"""[\x00-\x1f"#$%&*:;<>\[\\\]_`{|}~]|^[-+]|(?<=\d)[.)](?= |$)"""
    return re.sub(special, lambda match: f"#{ord(match[0])};", text)

"""What the formats without lists share."""

import re
from collections.abc import Iterable
from typing import Any

from graph.formats import EXPORT_KIND
from graph.network import Network
from indexer.markdown import GENERATED_PROPERTY

MARK = f"{GENERATED_PROPERTY}: {EXPORT_KIND}"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def flat(node: dict[str, Any]) -> dict[str, Any]:
    """A node's attributes as numbers and single lines. Tags hold no spaces, so spaces separate them."""
    joined = {**node, "tags": " ".join(node["tags"])}
    return {k: " ".join(_legal(v).split()) if isinstance(v, str) else v for k, v in joined.items()}


def _legal(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text)


def for_xml(network: Network) -> Network:
    """A copy that networkx can write as XML, with the `label` that Gephi and yEd show."""
    copy = Network()
    for name, node in network.nodes(data=True):
        attributes = flat(node)
        copy.add_node(_legal(name), label=attributes["title"], **attributes)
    copy.add_edges_from((_legal(a), _legal(b), edge) for a, b, edge in network.edges(data=True))
    return copy


def xml_document(lines: Iterable[str]) -> str:
    return "\n".join(['<?xml version="1.0" encoding="utf-8"?>', f"<!-- {MARK} -->", *lines]).rstrip() + "\n"

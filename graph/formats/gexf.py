"""GEXF, Gephi's own format."""

import re

import networkx as nx

from graph.formats._flat import for_xml, xml_document
from graph.network import Network


def render(network: Network) -> str:
    text = xml_document(nx.generate_gexf(for_xml(network)))
    # networkx stamps the day, which would make the same graph differ tomorrow.
    return re.sub(r'<meta lastmodifieddate="[^"]*"', "<meta", text, count=1)

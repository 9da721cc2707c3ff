"""GraphML, for yEd, Cytoscape and Gephi."""

import networkx as nx

from graph.formats._flat import for_xml, xml_document
from graph.network import Network


def render(network: Network) -> str:
    return xml_document(nx.generate_graphml(for_xml(network), named_key_ids=True))

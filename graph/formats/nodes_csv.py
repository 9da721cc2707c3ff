"""The nodes as a table. `csv` is its other half."""

from graph.formats._flat import flat, table
from graph.network import Network

_COLUMNS = ("title", "kind", "type", "zone", "tags", "inbound", "cluster")


def render(network: Network) -> str:
    rows = [(name, *map(flat(node).get, _COLUMNS)) for name, node in network.nodes(data=True)]
    return table([("id", *_COLUMNS), *rows])

"""A place for every node: each cluster an island, linked islands side by side, loose notes in a belt.

Force layouts take many seconds for thousands of nodes, and networkx's need numpy. This one takes a fraction
of a second, is the same in every run, and keeps any two nodes at least one unit apart.
"""

import cmath
import math
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import count

from graph.clusters import UNLINKED
from graph.network import Network, Web, web_of

_ISLANDS = 80  # smaller clusters join the belt
_ROW = math.sqrt(3) / 2
_SHORE = 1.2  # the least gap between islands
Cell = tuple[int, int]  # on a hexagonal grid


def dot_radius(inbound: int) -> float:
    """How large a node may be drawn. Its area grows with its inbound links, and it is given the room."""
    return 0.26 + 0.07 * math.sqrt(inbound)


def positions_of(network: Network) -> dict[str, complex]:
    """For a network that has its clusters. A point's real part is x, and its imaginary part y."""
    ids, web = list(network), web_of(network)
    cluster = [network.nodes[node]["cluster"] for node in ids]
    members: dict[int, list[int]] = {}
    for index in sorted(web, key=lambda index: (cluster[index] == UNLINKED, cluster[index])):
        members.setdefault(cluster[index], []).append(index)
    sizes = [dot_radius(network.nodes[node]["inbound"]) for node in ids]
    islands = {n: _island(web, group, sizes) for n, group in members.items() if UNLINKED < n <= _ISLANDS}
    radii = {
        n: max(abs(point) + sizes[index] for index, point in island.items()) for n, island in islands.items()
    }
    ties = Counter(
        pair for a, b in web.edges for pair in ((cluster[a], cluster[b]), (cluster[b], cluster[a]))
    )
    centres = _pack(radii, ties)

    places = {index: centres[n] + point for n, island in islands.items() for index, point in island.items()}
    middle, radius = _enclosing(list(places.values()))
    places = {index: point - middle for index, point in places.items()}
    loose = [index for group in members.values() for index in group if index not in places]
    places |= zip(loose, _belt(len(loose), radius + 2 * _SHORE if places else 0), strict=True)
    return {node: places[index] for index, node in enumerate(ids)}


def _island(web: Web, members: list[int], sizes: list[float]) -> dict[int, complex]:
    """The busiest node in the middle; each other one as near as it can get to the node it hangs from."""
    inside = set(members)
    near = {node: sorted(inside.intersection(web[node])) for node in members}
    order = sorted(members, key=lambda node: (-len(near[node]), node))
    cells: dict[int, Cell] = {}
    taken: set[Cell] = set()
    searches: dict[int, Iterator[Cell]] = {}  # resumed for each small node, so no cell is tried twice
    for root in order:
        waiting = [(root, order[0])]
        while waiting:
            node, parent = waiting.pop()
            if node in cells:
                continue
            search, reach = _outward(cells.get(parent, (0, 0))), sizes[node] + dot_radius(1)
            if reach <= 1:
                search = searches.setdefault(parent, search)
            free = (cell for cell in search if cell not in taken)
            cells[node] = next(cell for cell in free if taken.isdisjoint(_within(cell, reach)))
            taken.update(_within(cells[node], reach))
            # Leaves come first, so that they stay close. A busier neighbour is left to a busier node.
            hanging = [n for n in near[node] if n not in cells and len(near[n]) <= len(near[node])]
            waiting += [(n, node) for n in sorted(hanging, key=lambda n: (-len(near[n]), -n))]
    middle, _ = _enclosing([_point(cell) for cell in cells.values()])
    return {node: _point(cell) - middle for node, cell in cells.items()}


def _point(cell: Cell) -> complex:
    return complex(cell[0] + cell[1] / 2, cell[1] * _ROW)


def _outward(start: Cell) -> Iterator[Cell]:
    """Every cell, the nearest to `start` first."""
    return ((start[0] + q, start[1] + r) for distance in count() for q, r in _ring(distance))


def _within(start: Cell, reach: float) -> list[Cell]:
    near = (cell for distance in range(math.ceil(reach) + 1) for cell in _ring(distance))
    return [(start[0] + q, start[1] + r) for q, r in near if q * q + q * r + r * r < reach * reach]


@cache
def _ring(distance: int) -> list[Cell]:
    span = range(-2 * distance, 2 * distance + 1)
    ring = [(q, r) for q in span for r in span if (distance - 1) ** 2 < q * q + q * r + r * r <= distance**2]
    return sorted(ring, key=lambda cell: cmath.phase(_point(cell))) if distance else [(0, 0)]


def _enclosing(points: list[complex]) -> tuple[complex, float]:
    """The middle and radius of a circle round the points, close to the smallest."""
    if not points:
        return 0j, 0
    middle = sum(points) / len(points)
    for step in range(3, 40):
        middle += (max(points, key=lambda point: abs(point - middle)) - middle) / step
    return middle, max(abs(point - middle) for point in points)


def _pack(radii: dict[int, float], ties: Counter[tuple[int, int]]) -> dict[int, complex]:
    """Set each disc against one that is already placed, near both the middle and those it links to."""
    centres: dict[int, complex] = {}
    for disc, radius in radii.items():
        reach = {other: radius + radii[other] + _SHORE + min(radius, radii[other]) / 5 for other in centres}
        pull = sum(ties[disc, other] for other in centres)
        wanted = sum(ties[disc, other] * centre for other, centre in centres.items()) / (pull or 1)
        spots = [
            centre + cmath.rect(reach[other] + 1e-6, turn * math.tau / 36)
            for other, centre in centres.items()
            for turn in range(36)
        ]
        spots.sort(key=lambda spot: round(abs(spot - wanted) + 2 * abs(spot), 6))
        free = (s for s in spots if all(abs(s - centre) >= reach[o] for o, centre in centres.items()))
        centres[disc] = next(free, 0j)
    return centres


def _belt(size: int, radius: float) -> list[complex]:
    """Points on rings from `radius` outwards."""
    points: list[complex] = []
    radius = max(radius, 1)
    while len(points) < size:
        room = min(int(6 * radius), size - len(points))
        points += [cmath.rect(radius, math.tau * n / room + radius) for n in range(room)]
        radius += 1
    return points

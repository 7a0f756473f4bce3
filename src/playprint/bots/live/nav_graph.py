"""The navigation graph: the cells of a map that people have been in, and the ways between them."""

from dataclasses import dataclass

import numpy as np

from playprint.bots.live.clips import Points
from playprint.bots.live.graph import Graph
from playprint.kernels import Floats, Ints, kernel

_ROWS_PER_NODE = 24  # the most that a search takes from one node, so that more data costs no time
_MAX_ROWS = 2048  # the most that a search returns, for the same reason


@dataclass(frozen=True, eq=False)
class NavGraph:
    """A node is a cell that somebody has been in.

    Attributes:
        height_weight: Being above or below a place counts this much more than being beside it.
        node: The node of each recorded row.
        visits: The number of rows in each node.
        centres: The mean x, y and z of those rows. `places` is the same in the plane.
        rows: The recorded rows in order of node, and `bounds` where each node's begin.
        entrances: For the two nodes of each teleport, a place to run at so as to be taken by it.
    """

    cell: float
    height_weight: float
    node: Ints
    visits: Ints
    centres: Floats
    places: Points
    rows: Ints
    bounds: Ints
    graph: Graph
    entrances: dict[tuple[int, int], complex]

    def nearest(self, place: complex, height: float) -> int:
        return _nearest(self.centres, (place.real, place.imag, height, self.height_weight))

    def rows_near(
        self, place: complex, height: float, cells: float, among: tuple[int, int], draw: float
    ) -> Ints:
        """Some rows in the range `among` that lie within `cells` beyond the nearest node."""
        at = (place.real, place.imag, height, self.height_weight)
        return _rows_near(self.centres, self.bounds, self.rows, at, cells * self.cell, *among, draw)


_Query = tuple[float, float, float, float]
"""x, y, z and the weight of height."""


@kernel
def _squared_distance(centres: Floats, node: int, query: _Query) -> float:
    x, y, z, height_weight = query
    rise = height_weight * (centres[node, 2] - z)
    return float((centres[node, 0] - x) ** 2 + (centres[node, 1] - y) ** 2 + rise**2)


@kernel
def _nearest(centres: Floats, query: _Query) -> int:
    best, least = 0, np.inf
    for node in range(len(centres)):
        gap = _squared_distance(centres, node, query)
        if gap < least:
            best, least = node, gap
    return best


@kernel
def _rows_near(
    centres: Floats,
    bounds: Ints,
    rows: Ints,
    query: _Query,
    radius: float,
    begin: int,
    end: int,
    draw: float,
) -> Ints:
    """A busy node gives evenly spread rows, starting from `draw`, so more data costs no time."""
    reach = (np.sqrt(_squared_distance(centres, _nearest(centres, query), query)) + radius) ** 2
    found, count = np.empty(_MAX_ROWS, dtype=np.int64), 0
    for node in range(len(centres)):
        if _squared_distance(centres, node, query) <= reach:
            own = rows[bounds[node] : bounds[node + 1]]
            own = own[np.searchsorted(own, begin) : np.searchsorted(own, end)]
            taken = min(len(own), _ROWS_PER_NODE, _MAX_ROWS - count)
            for at in range(taken):
                found[count + at] = own[int((at + draw) * len(own) / taken)]
            count += taken
    return found[:count]

"""The line that a simulated player means to follow to a place."""

import heapq
from collections.abc import Mapping
from itertools import pairwise

from playprint.games.maze_arena.layout import CELL, Cell, Layout, cell_at, centre

_POINTS_A_CELL = 12


class Route:
    """The cheapest way through the cells, `side` units left of the middle but for its end."""

    def __init__(
        self, layout: Layout, start: complex, end: Cell, costs: Mapping[Cell, float], side: float
    ) -> None:
        middles = [centre(cell) for cell in _cheapest_way(layout, cell_at(start), end, costs)]
        corners = [start]
        for before, here, after in zip(middles, middles[1:], middles[2:], strict=False):
            # The step is two cells on a straight and a diagonal at a bend; both keep the side.
            step = (after - before) / CELL
            corners.append(here + side * 2j * step / abs(step) ** 2)
        self.end = middles[-1]
        self._points = [
            a + (b - a) * part / _POINTS_A_CELL
            for a, b in pairwise([*corners, self.end])
            for part in range(_POINTS_A_CELL)
        ] + [self.end]
        self._passed = 0

    def follow(self, place: complex) -> None:
        """Note how far along the route the player has come."""
        coming = self._points[self._passed : self._passed + _POINTS_A_CELL]
        distances = [abs(point - place) for point in coming]
        self._passed += distances.index(min(distances))

    def ahead(self, distance: float) -> complex:
        """The point about this much further on."""
        index = self._passed + round(distance * _POINTS_A_CELL / CELL)
        return self._points[min(index, len(self._points) - 1)]


def _cheapest_way(
    layout: Layout, start: Cell, end: Cell, costs: Mapping[Cell, float]
) -> list[Cell]:
    came_from = {start: start}
    frontier = [(0.0, start)]
    # A cell costs the same from every side, so the first way into it is the cheapest.
    while end not in came_from:
        cost, cell = heapq.heappop(frontier)
        for neighbour in layout.neighbours(cell):
            if neighbour not in came_from:
                came_from[neighbour] = cell
                heapq.heappush(frontier, (cost + costs[neighbour], neighbour))
    way = [end]
    while way[-1] != start:
        way.append(came_from[way[-1]])
    return way[::-1]

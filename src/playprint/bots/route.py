"""One bot's way to a target, which changes as the bot finds out where it cannot pass."""

import math
from typing import Self

import numpy as np

from playprint.bots.body import Body
from playprint.bots.floor import Floor
from playprint.bots.goals import Target
from playprint.bots.graph import Graph
from playprint.kernels import Ints


class Route:
    """`left` is each node's cost to the target, and `onward` its next node, or below zero.

    `ends` are the nodes at the target. `blocked` is the bot's own memory of edges that failed it,
    which outlasts the route.
    """

    def __init__(self, graph: Graph, target: Target, ends: Ints, blocked: dict[int, float]) -> None:
        self.target, self._graph, self._ends, self._blocked = target, graph, ends, blocked
        self._plan()

    @classmethod
    def over(cls, floor: Floor, target: Target, blocked: dict[int, float]) -> Self:
        return cls(floor.graph, target, floor.node[target.rows], blocked)

    def _plan(self) -> None:
        self.left, self.onward = self._graph.ways_to(np.unique(self._ends), self._blocked)
        self._best, self.stalled = math.inf, 0

    def note(self, node: int, body: Body) -> None:
        """Count the ticks, in `stalled`, since the bot was last nearer than ever."""
        if self.left[node] < self._best or body.leapt:
            self._best, self.stalled = self.left[node], 0
        else:
            self.stalled += body.passed

    def end_near(self, place: complex) -> complex:
        places = self.target.places
        return complex(places[np.abs(places - place).argmin()])

    def avoid(self, node: int, edges: int, ticks: float) -> None:
        """Make the next few edges dearer, doubly so each time, and plan again."""
        for _ in range(edges):
            if (onward := int(self.onward[node])) < 0:
                break
            edge = self._graph.edge(node, onward)
            self._blocked[edge] = min(2 * self._blocked.get(edge, 0.0) + ticks, 1e6)
            node = onward
        self._plan()

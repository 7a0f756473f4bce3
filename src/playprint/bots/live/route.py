"""Where a bot is bound, and its route there, which changes as it finds out what is blocked."""

import math
from dataclasses import dataclass

import numpy as np

from playprint.bots.live.body import Body
from playprint.bots.live.clips import Points
from playprint.bots.live.graph import Graph
from playprint.kernels import Ints


@dataclass(frozen=True, eq=False)
class Target:
    """Places of which any one will do, and for each the recorded row that is nearest to it.

    Where only the place matters, `all_rows` are all rows there, whatever their conditions.
    """

    places: Points
    rows: Ints
    all_rows: Ints | None = None


class FinishLine:
    """In a race, a bot with no goal of its own makes for the finish, and then plays freely."""

    def __init__(self, finish: Target | None, reach: float) -> None:
        self._finish, self._reach = finish, reach

    def target(self, body: Body) -> Target | None:
        if self._finish and np.abs(self._finish.places - body.place).min() < self._reach:
            self._finish = None
        return self._finish


class Route:
    """`cost_to_go` is each node's cost to the target, and `next_node` its next, or below zero.

    `ends` are the nodes at the target. `blocked` is the bot's own memory of edges that failed it,
    which outlasts the route.
    """

    def __init__(self, graph: Graph, target: Target, ends: Ints, blocked: dict[int, float]) -> None:
        self.target, self._graph, self._ends, self._blocked = target, graph, ends, blocked
        self._plan()

    def _plan(self) -> None:
        self.cost_to_go, self.next_node = self._graph.shortest_paths(
            np.unique(self._ends), self._blocked
        )
        self._best, self.stalled = math.inf, 0

    def track_progress(self, node: int, body: Body) -> None:
        """Count the ticks, in `stalled`, since the bot was last nearer than ever."""
        if self.cost_to_go[node] < self._best or body.teleported:
            self._best, self.stalled = self.cost_to_go[node], 0
        else:
            self.stalled += body.passed

    def end_near(self, place: complex) -> complex:
        places = self.target.places
        return complex(places[np.abs(places - place).argmin()])

    def avoid(self, node: int, edges: int, ticks: float) -> None:
        """Raise the cost of the next few edges, twice as much each time, and plan again."""
        for _ in range(edges):
            if (next_node := int(self.next_node[node])) < 0:
                break
            edge = self._graph.edge(node, next_node)
            self._blocked[edge] = min(2 * self._blocked.get(edge, 0.0) + ticks, 1e6)
            node = next_node
        self._plan()

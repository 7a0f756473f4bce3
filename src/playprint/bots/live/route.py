"""Where a bot is bound, and the core's routes over a graph that Python holds."""

import math
from dataclasses import dataclass

import numpy as np

from playprint.bots.live.body import Body
from playprint.bots.live.clips import Points
from playprint.bots.live.graph import Graph
from playprint.core.library import call, ffi, lib, new_arena, pointer
from playprint.kernels import Floats, Ints


@dataclass(frozen=True, eq=False)
class Target:
    """Places of which any one will do, and the recorded rows that are at them."""

    places: Points
    rows: Ints

    def place_near(self, place: complex) -> complex:
        return complex(self.places[np.abs(self.places - place).argmin()])


class Route:
    """Once planned, `cost_to_go` is each node's cost to the ends, and `next_node` its next or -1.

    The penalties are the bot's own memory of edges that failed it, and outlast each plan.
    """

    cost_to_go: Floats
    next_node: Ints

    def __init__(self, graph: Graph) -> None:
        bounds, source, cost = graph.incoming
        self._graph, self._edges = graph, (pointer(bounds), pointer(source), pointer(cost))
        self._arena = new_arena()
        self._route = ffi.new("pp_route *")
        edges = ffi.new("pp_route_graph *", (*self._edges, graph.nodes))
        lib.pp_route_init(self._route, edges, self._arena)
        call(lib.pp_arena_status, self._arena)

    @property
    def stalled(self) -> int:
        """The ticks since the bot was last nearer than ever."""
        ticks: int = self._route.stalled
        return ticks

    def plan(self, ends: Ints) -> None:
        lib.pp_route_clear(self._route)
        for end in np.unique(ends).tolist():
            lib.pp_route_add_end(self._route, end)
        self._read()

    def track_progress(self, node: int, body: Body) -> None:
        lib.pp_route_track_progress(self._route, node, body.passed, body.teleported)

    def penalty(self, edge: int) -> float:
        ticks: float = lib.pp_route_penalty_of(self._route, *self._nodes_of(edge))
        return ticks

    def penalise(self, edge: int, ticks: float) -> None:
        """Add to the cost of an edge, from the next plan on."""
        lib.pp_route_penalise(self._route, *self._nodes_of(edge), self.penalty(edge) + ticks)

    def avoid(self, node: int, edges: int, ticks: float) -> None:
        """Raise the cost of the next few edges, twice as much each time, and plan again."""
        lib.pp_route_avoid(self._route, node, edges, ticks)
        self._read()

    def _nodes_of(self, edge: int) -> tuple[int, int]:
        return int(self._graph.source[edge]), int(self._graph.target[edge])

    def _read(self) -> None:
        route, nodes = self._route, range(self._graph.nodes)
        self.cost_to_go = np.array([lib.pp_route_cost(route, node, math.inf) for node in nodes])
        self.next_node = np.array([lib.pp_route_next(route, node) for node in nodes])

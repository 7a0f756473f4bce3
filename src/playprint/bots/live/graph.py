"""A directed graph of places, and the shortest paths through it."""

import heapq
from dataclasses import dataclass
from typing import Self

import numpy as np

from playprint.kernels import Floats, Ints, kernel


@dataclass(frozen=True)
class Graph:
    """Edges are in order of source, then target. A cost is about the ticks that an edge takes.

    `bounds` says where each node's edges begin. `incoming` lists the edges in order of target, and
    `incoming_bounds` says where each node's begin in that list.
    """

    nodes: int
    source: Ints
    target: Ints
    cost: Floats
    bounds: Ints
    incoming: Ints
    incoming_bounds: Ints

    @classmethod
    def of(cls, nodes: int, source: Ints, target: Ints, cost: Floats) -> Self:
        """Of several edges between the same two nodes, the cheapest is kept."""
        order = np.lexsort((cost, target, source))
        kept = order[np.unique(source[order] * nodes + target[order], return_index=True)[1]]
        source, target, cost = source[kept], target[kept], np.maximum(cost[kept], 1e-6)
        incoming, every = np.argsort(target, kind="stable"), np.arange(nodes + 1)
        bounds, incoming_bounds = (np.searchsorted(e, every) for e in (source, target[incoming]))
        return cls(nodes, source, target, cost, bounds, incoming, incoming_bounds)

    def edge(self, source: int, target: int) -> int:
        first, last = self.bounds[source : source + 2]
        return int(first + np.searchsorted(self.target[first:last], target))

    def edges(self, source: Ints, target: Ints) -> Ints:
        """The edge for each pair of nodes, or -1 where there is none."""
        codes, wanted = self.source * self.nodes + self.target, source * self.nodes + target
        return np.where(np.isin(wanted, codes), np.searchsorted(codes, wanted), -1)

    def shortest_paths(self, ends: Ints, penalties: dict[int, float]) -> tuple[Floats, Ints]:
        """For each node, the cost to the nearest of `ends`, and the next node or a negative one.

        There must be at least one end. `penalties` are added to the costs of some edges.
        """
        cost = self.cost.copy()
        cost[list(penalties)] += list(penalties.values())
        return _dijkstra(self.incoming_bounds, self.incoming, self.source, cost, ends)


@kernel
def _dijkstra(
    bounds: Ints, incoming: Ints, source: Ints, cost: Floats, ends: Ints
) -> tuple[Floats, Ints]:
    """Backwards from the ends. Of equally near nodes, the highest is settled first."""
    cost_to_go, next_node = np.full(len(bounds) - 1, np.inf), np.full(len(bounds) - 1, -1)
    cost_to_go[ends] = 0.0
    queue = [(0.0, -ends[0])]
    for end in ends[1:]:
        heapq.heappush(queue, (0.0, -end))
    while queue:
        reached, negated = heapq.heappop(queue)
        node = -negated
        if reached > cost_to_go[node]:
            continue
        for edge in incoming[bounds[node] : bounds[node + 1]]:
            before, total = source[edge], reached + cost[edge]
            if total < cost_to_go[before]:
                cost_to_go[before], next_node[before] = total, node
                heapq.heappush(queue, (total, -before))
    return cost_to_go, next_node


def count_pairs(nodes: int, source: Ints, target: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """The distinct pairs in order, how often each occurs, and which of them each given one is."""
    codes, which, counts = np.unique(
        source.astype(np.int64) * nodes + target, return_inverse=True, return_counts=True
    )
    return codes // nodes, codes % nodes, counts, which

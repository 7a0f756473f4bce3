"""A directed graph of places, and the cheapest ways through it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from playprint.kernels import Floats, Ints


@dataclass(frozen=True)
class Graph:
    """Edges are in order of source, then target. A cost is about the ticks that an edge takes."""

    nodes: int
    source: Ints
    target: Ints
    cost: Floats

    @classmethod
    def of(cls, nodes: int, source: Ints, target: Ints, cost: Floats) -> Self:
        """Of several edges between the same two nodes, the cheapest is kept."""
        order = np.lexsort((cost, target, source))
        kept = order[np.unique(source[order] * nodes + target[order], return_index=True)[1]]
        return cls(nodes, source[kept], target[kept], np.maximum(cost[kept], 1e-6))

    @cached_property
    def bounds(self) -> Ints:
        """Where each node's edges begin."""
        return np.searchsorted(self.source, np.arange(self.nodes + 1))

    def edge(self, source: int, target: int) -> int:
        first, last = self.bounds[source : source + 2]
        return int(first + np.searchsorted(self.target[first:last], target))

    def edges(self, source: Ints, target: Ints) -> Ints:
        """The edge for each pair of nodes, or -1 where there is none."""
        codes, wanted = self.source * self.nodes + self.target, source * self.nodes + target
        return np.where(np.isin(wanted, codes), np.searchsorted(codes, wanted), -1)

    def ways_to(self, ends: Ints, penalties: dict[int, float]) -> tuple[Floats, Ints]:
        """For each node, the cost to the nearest of `ends`, and the next node or a negative one.

        `penalties` are added to the costs of some edges.
        """
        from scipy.sparse import csc_array
        from scipy.sparse.csgraph import dijkstra

        cost = self.cost.copy()
        cost[list(penalties)] += list(penalties.values())
        arrays = (cost, self.target.astype(np.int32), self.bounds.astype(np.int32))
        backwards = csc_array(arrays, shape=(self.nodes, self.nodes)).tocsr()
        left, onward, _ = dijkstra(backwards, indices=ends, min_only=True, return_predecessors=True)
        return left, onward


def count_pairs(nodes: int, source: Ints, target: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """The distinct pairs in order, how often each occurs, and which of them each given one is."""
    codes, which, counts = np.unique(
        source.astype(np.int64) * nodes + target, return_inverse=True, return_counts=True
    )
    return codes // nodes, codes % nodes, counts, which

"""A directed graph of places."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from playprint.kernels import Floats, Indices, Ints, Singles

_COSTS = (1e-6, 1e30)  # only a route's ends cost nothing, and the core adds costs in 32 bits


class IncomingEdges(NamedTuple):
    """As routes are searched: in order of target, with `bounds` for where each node's begin."""

    bounds: Ints
    source: Indices
    cost: Singles


@dataclass(frozen=True)
class Graph:
    """Edges are in order of source, then target. A cost is about the ticks that an edge takes.

    `bounds` says where each node's edges begin.
    """

    nodes: int
    source: Ints
    target: Ints
    cost: Floats
    bounds: Ints
    incoming: IncomingEdges

    @classmethod
    def of(cls, nodes: int, source: Ints, target: Ints, cost: Floats) -> Self:
        """Of several edges between the same two nodes, the cheapest is kept."""
        order = np.lexsort((cost, target, source))
        kept = order[np.unique(source[order] * nodes + target[order], return_index=True)[1]]
        source, target, cost = source[kept], target[kept], np.clip(cost[kept], *_COSTS)
        order, every = np.argsort(target, kind="stable"), np.arange(nodes + 1)
        bounds, incoming_bounds = (np.searchsorted(e, every) for e in (source, target[order]))
        incoming = (source[order].astype(np.int32), cost[order].astype(np.float32))
        return cls(nodes, source, target, cost, bounds, IncomingEdges(incoming_bounds, *incoming))

    def edge(self, source: int, target: int) -> int:
        first, last = self.bounds[source : source + 2]
        return int(first + np.searchsorted(self.target[first:last], target))

    def edges(self, source: Ints, target: Ints) -> Ints:
        """The edge for each pair of nodes, or -1 where there is none."""
        codes, wanted = self.source * self.nodes + self.target, source * self.nodes + target
        return np.where(np.isin(wanted, codes), np.searchsorted(codes, wanted), -1)


def count_pairs(nodes: int, source: Ints, target: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """The distinct pairs in order, how often each occurs, and which of them each given one is."""
    codes, which, counts = np.unique(
        source.astype(np.int64) * nodes + target, return_inverse=True, return_counts=True
    )
    return codes // nodes, codes % nodes, counts, which

"""The paper's transition graph: the ways that people took from prototype to prototype."""

from dataclasses import dataclass

import numpy as np

from playprint.bots.bayesian.codebook import Codebook
from playprint.bots.graph import Graph, count_pairs
from playprint.bots.recording import Points, Recording
from playprint.bots.territory import Territory
from playprint.kernels import Bools, Floats, Ints

# What an edge costs, over its time, if people only came the other way, and if they came down it.
_BACKWARDS, _UP_A_DROP = 3.0, 30.0
# A condition that changes by this share of its range was brought about by touching something.
_ITEM_CHANGE = 0.5
# A teleport's gate lies this many steps past the last row before it.
_INTO_TELEPORT = 3


@dataclass(frozen=True)
class _Crossings:
    """The `rows` after which the prototype changed, and `which` of the distinct pairs each is."""

    rows: Ints
    source: Ints
    target: Ints
    counts: Ints
    which: Ints


class Transitions:
    """`weights` says how much each recorded row counts.

    An edge has a `weight`, which is how often people took it, and a `gate`, a place where one of
    them did. The graph also holds each edge backwards, with no weight, for reaching goals.

    Attributes:
        places: Where each prototype is on the map.
        must_touch: The edges whose gate is an item or a teleport, so that near is not enough.
        after: For an edge, the weight of each edge that people took next.
        edge_of: For each row, the edge by which its player went on, or -1.
    """

    def __init__(self, territory: Territory, codebook: Codebook, weights: Floats) -> None:
        recording, self._floor, self._codebook = territory.recording, territory.floor, codebook
        state = codebook.prototype.astype(np.int64)
        lives = np.searchsorted(territory.starts, np.arange(len(state)), side="right")
        rows = np.flatnonzero((state[:-1] != state[1:]) & (lives[:-1] == lives[1:]))
        pairs = count_pairs(len(codebook.prototypes), state[rows], state[rows + 1])
        crossings = _Crossings(rows, *pairs)

        sums = [np.bincount(state, axis) for axis in recording.position.T]
        x, y, self._heights = np.array(sums) / np.bincount(state)
        self.places: Points = x + 1j * y
        self._make_graph(crossings, *_gates(recording, crossings))

        taken = self.graph.edges(state[rows], state[rows + 1])
        self.weight = np.bincount(taken, weights[rows], len(self.gate)).astype(np.float64)
        self.after = self._successors(taken, lives[rows], weights[rows])
        following = np.searchsorted(rows, np.arange(len(state)))
        same_life = np.r_[lives[rows], -1][following] == lives
        self.edge_of: Ints = np.where(same_life, np.r_[taken, -1][following], -1)

    def _make_graph(self, crossings: _Crossings, gates: Points, warps: Bools) -> None:
        source, target, floor = crossings.source, crossings.target, self._floor
        lengths = np.abs(gates - self.places[source]) + ~warps * np.abs(gates - self.places[target])
        cost = (lengths + floor.cell) / floor.cruise * (1 + 1 / np.sqrt(crossings.counts))
        conditions = self._codebook.prototypes[:, 3:]
        items = (np.abs(conditions[source] - conditions[target]) >= _ITEM_CHANGE).any(axis=1)
        two_way = ~warps & ~items
        dropped = self._heights[source] - self._heights[target] > floor.cell
        self.graph = graph = Graph.of(
            len(conditions),
            np.r_[source, target[two_way]],
            np.r_[target, source[two_way]],
            np.r_[cost, (cost * np.where(dropped, _UP_A_DROP, _BACKWARDS))[two_way]],
        )
        forth, back = graph.edges(source, target), graph.edges(target[two_way], source[two_way])
        self.gate = np.zeros(len(graph.cost), dtype=np.complex128)
        self.gate[back] = gates[two_way]
        self.gate[forth] = gates
        self.must_touch = np.zeros(len(graph.cost), dtype=np.bool_)
        self.must_touch[forth] = ~two_way

    def _successors(self, taken: Ints, lives: Ints, weights: Floats) -> dict[int, dict[int, float]]:
        same = lives[:-1] == lives[1:]
        firsts, seconds, _, which = count_pairs(len(self.gate), taken[:-1][same], taken[1:][same])
        sums = np.bincount(which, weights[1:][same])
        after: dict[int, dict[int, float]] = {}
        for first, second, weight in zip(firsts.tolist(), seconds.tolist(), sums, strict=True):
            after.setdefault(first, {})[second] = weight
        return after


def _gates(recording: Recording, crossings: _Crossings) -> tuple[Points, Bools]:
    """For each pair, the crossing nearest to the middle of them all, and whether it teleports."""
    rows, which, counts = crossings.rows, crossings.which, crossings.counts
    warps = recording.age[rows + 1] == 0
    past = recording.place[rows] + recording.step[rows] * np.where(warps, _INTO_TELEPORT, 1)
    middles = (np.bincount(which, past.real) + 1j * np.bincount(which, past.imag)) / counts
    order = np.lexsort((np.abs(past - middles[which]), which))
    typical = order[np.searchsorted(which[order], np.arange(len(counts)))]
    return past[typical], warps[typical]

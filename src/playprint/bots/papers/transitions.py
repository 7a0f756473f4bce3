"""The paper's transition graph: the ways that people took from prototype to prototype."""

from dataclasses import dataclass

import numpy as np

from playprint.bots.live.body import MotionScales
from playprint.bots.live.clips import ClipIndex, Points
from playprint.bots.live.graph import Graph, count_pairs
from playprint.bots.papers.codebook import Codebook
from playprint.kernels import Bools, Floats, Ints

_REVERSED = 3.0  # what an edge costs, over its time, if people only came the other way
_UP_A_DROP = 30.0  # and if they came down it
_ITEM_CHANGE = 0.5  # a condition that changes by this share of its range was changed by an item
_INTO_TELEPORT = 3  # a teleport's waypoint lies this many steps past the last row before it


@dataclass(frozen=True)
class _Crossings:
    """The `rows` after which the prototype changed, and `which` of the distinct pairs each is."""

    rows: Ints
    source: Ints
    target: Ints
    counts: Ints
    which: Ints


class Transitions:
    """An edge's `waypoint` is a place where someone took it.

    The graph also holds edges reversed, for reaching goals, but not those of items and teleports.

    Attributes:
        places: Where each prototype is on the map.
        must_touch: The edges whose waypoint is an item or a teleport, so that near is not enough.
        edge_of: For each row, the edge by which its player went on, or -1.
        crossed: For each row, the edge that leads to the next row, or -1.
        crossed_before: For each row that has such an edge, the one before it in that life, or -1.
    """

    def __init__(self, clips: ClipIndex, scales: MotionScales, codebook: Codebook) -> None:
        state = codebook.prototype.astype(np.int64)
        lives = np.searchsorted(clips.starts, np.arange(len(state)), side="right")
        rows = np.flatnonzero((state[:-1] != state[1:]) & (lives[:-1] == lives[1:]))
        pairs = count_pairs(len(codebook.prototypes), state[rows], state[rows + 1])
        crossings = _Crossings(rows, *pairs)

        sums = [np.bincount(state, axis) for axis in clips.position.T]
        x, y, self._heights = np.array(sums) / np.bincount(state)
        self.places: Points = x + 1j * y
        self._make_graph(clips, crossings, scales, codebook.prototypes[:, 3:])

        taken = self.graph.edges(state[rows], state[rows + 1])
        self.crossed, self.crossed_before = np.full((2, len(state)), -1)
        self.crossed[rows] = taken
        self.crossed_before[rows[1:]] = np.where(np.diff(lives[rows]) == 0, taken[:-1], -1)
        following = np.searchsorted(rows, np.arange(len(state)))
        same_life = np.r_[lives[rows], -1][following] == lives
        self.edge_of: Ints = np.where(same_life, np.r_[taken, -1][following], -1)

    def _make_graph(
        self, clips: ClipIndex, crossings: _Crossings, scales: MotionScales, conditions: Floats
    ) -> None:
        waypoints, teleports = _waypoints(clips, crossings)
        source, target = crossings.source, crossings.target
        lengths = np.abs(waypoints - self.places[source])
        lengths += ~teleports * np.abs(waypoints - self.places[target])
        cost = (lengths + scales.cell) / scales.run_speed * (1 + 1 / np.sqrt(crossings.counts))
        items = (np.abs(conditions[source] - conditions[target]) >= _ITEM_CHANGE).any(axis=1)
        two_way = ~teleports & ~items
        dropped = self._heights[source] - self._heights[target] > scales.cell
        self.graph = graph = Graph.of(
            len(conditions),
            np.r_[source, target[two_way]],
            np.r_[target, source[two_way]],
            np.r_[cost, (cost * np.where(dropped, _UP_A_DROP, _REVERSED))[two_way]],
        )
        forth, back = graph.edges(source, target), graph.edges(target[two_way], source[two_way])
        self.waypoint = np.zeros(len(graph.cost), dtype=np.complex128)
        self.waypoint[back] = waypoints[two_way]
        self.waypoint[forth] = waypoints
        self.must_touch = np.zeros(len(graph.cost), dtype=np.bool_)
        self.must_touch[forth] = ~two_way


def _waypoints(clips: ClipIndex, crossings: _Crossings) -> tuple[Points, Bools]:
    """For each pair, the crossing nearest to the middle of them all, and whether it teleports."""
    rows, which, counts = crossings.rows, crossings.which, crossings.counts
    teleports = clips.age[rows + 1] == 0
    past = clips.place[rows] + clips.step[rows] * np.where(teleports, _INTO_TELEPORT, 1)
    middles = (np.bincount(which, past.real) + 1j * np.bincount(which, past.imag)) / counts
    order = np.lexsort((np.abs(past - middles[which]), which))
    typical = order[np.searchsorted(which[order], np.arange(len(counts)))]
    return past[typical], teleports[typical]

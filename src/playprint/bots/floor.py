"""The floor of a map, as far as people have trodden it: small cells, and the ways between them."""

from functools import cached_property

import numpy as np

from playprint.bots.graph import Graph, count_pairs
from playprint.bots.recording import Recording
from playprint.kernels import Bools, Floats, Ints, kernel

# A cell is as wide as people run in this many seconds, which in most games is about a body.
_CELL_SECONDS = 0.07
_MOST_NODES = 20_000
# Being above or below a place counts this much more than being beside it.
HEIGHT_WEIGHT = 2.0
# What a way costs, over the time that it takes, if people only came the other way, if they fell
# down it, if it lies between two cells that touch, and if it crosses ground that nobody trod.
_BACKWARDS, _UP_A_DROP, _TOUCHING, _UNTRODDEN = 1.6, 40.0, 2.0, 12.0
_NEIGHBOURS = 10
# Cells touch if their middles are this many cells apart, and this many in height.
_TOUCH_CELLS, _LEVEL_CELLS = 1.25, 0.25
# A teleport costs as much as a run of this many cells, and a way taken once this share more.
_TELEPORT_CELLS, _SELDOM = 4, 0.5


class Floor:
    """A node is a cell that somebody has been in. `cruise` is a usual running step."""

    def __init__(self, recording: Recording, tick: float) -> None:
        self._recording = recording
        paces = np.abs(recording.step)
        moving = paces[paces > np.quantile(paces, 0.99) / 10]
        self.cruise = float(np.quantile(moving, 0.7)) if len(moving) else 1.0
        self.cell = self.cruise * max(_CELL_SECONDS / tick, 1.0)
        self.node = _cells(recording.position, self.cell)
        while self.node.max() >= _MOST_NODES:
            self.cell *= max(1.1, float(np.sqrt(self.node.max() / _MOST_NODES)))
            self.node = _cells(recording.position, self.cell)
        self.visits = np.bincount(self.node)
        sums = [np.bincount(self.node, axis) for axis in recording.position.T]
        self.centres: Floats = np.column_stack(sums) / self.visits[:, None]
        self.places = self.centres[:, 0] + 1j * self.centres[:, 1]
        self.rows = np.argsort(self.node, kind="stable")
        self.bounds = np.r_[0, np.cumsum(self.visits)]

    def nearest(self, place: complex, height: float) -> int:
        return _nearest(self.centres, place.real, place.imag, height)

    def rows_near(
        self, place: complex, height: float, cells: float, among: tuple[int, int], draw: float
    ) -> Ints:
        """Some rows in the range `among` that lie within `cells` beyond the nearest node."""
        at = (place.real, place.imag, height)
        return _rows_near(
            self.centres, self.bounds, self.rows, *at, cells * self.cell, *among, draw
        )

    @cached_property
    def warps(self) -> tuple[Ints, Ints]:
        """The last row before each teleport, and the first after it."""
        after = self._recording.offsets[:-1][self._recording.warped]
        return after - 1, after

    @cached_property
    def entrances(self) -> dict[tuple[int, int], complex]:
        """For the two nodes of each teleport, a place to run at so as to be taken by it."""
        place, step = self._recording.place, self._recording.step
        return {
            (int(self.node[before]), int(self.node[after])): complex(
                place[before] + self.cell * np.sign(step[before])
            )
            for before, after in zip(*self.warps, strict=True)
        }

    @cached_property
    def trodden(self) -> tuple[Ints, Ints, Ints, Floats]:
        """Source, target and count of each way that people took, and the share that fell."""
        node, recording = self.node, self._recording
        rows = np.flatnonzero((node[:-1] != node[1:]) & (recording.age[1:] > 0))
        source, target, counts, which = count_pairs(len(self.visits), node[rows], node[rows + 1])
        return source, target, counts, np.bincount(which, self._falling()[rows]) / counts

    @cached_property
    def graph(self) -> Graph:
        source, target, counts, fell = self.trodden
        usual = self._ticks(source, target) * (1 + _SELDOM / np.sqrt(counts))
        backwards = usual * np.where(fell > 0.5, _UP_A_DROP, _BACKWARDS)
        before, after = (self.node[rows] for rows in self.warps)
        parts = [
            (source, target, usual),
            (target, source, backwards),
            (before, after, np.full(len(before), _TELEPORT_CELLS * self.cell / self.cruise)),
            self._side_ways(),
        ]
        return Graph.of(
            len(self.visits), *(np.concatenate(each) for each in zip(*parts, strict=True))
        )

    def _ticks(self, source: Ints, target: Ints) -> Floats:
        lengths: Floats = np.linalg.norm(self.centres[source] - self.centres[target], axis=1)
        return lengths / self.cruise

    def _side_ways(self) -> tuple[Ints, Ints, Floats]:
        """Ways to the nearest nodes, which join tracks that run side by side."""
        from scipy.spatial import KDTree

        count = len(self.visits)
        near = KDTree(self.centres).query(self.centres, k=range(1, min(_NEIGHBOURS, count) + 1))[1]
        source, target = np.repeat(np.arange(count), near.shape[1] - 1), near[:, 1:].ravel()
        ticks = self._ticks(source, target)
        rise = (self.centres[target, 2] - self.centres[source, 2]) / self.cell
        touching = (ticks * self.cruise < _TOUCH_CELLS * self.cell) & (np.abs(rise) < _LEVEL_CELLS)
        dearness = np.select([touching, rise > _LEVEL_CELLS], [_TOUCHING, _UP_A_DROP], _UNTRODDEN)
        return source, target, ticks * dearness

    def _falling(self) -> Bools:
        """The rows of unbroken descents that are deeper than a cell."""
        drops = -self._recording.changes(self._recording.position[:, 2])
        descent = np.cumsum((drops <= 0) | (self._recording.age == 0))
        falling: Bools = np.bincount(descent, np.maximum(drops, 0))[descent] > self.cell
        return falling


def _cells(position: Floats, cell: float) -> Ints:
    codes = np.zeros(len(position), dtype=np.int64)
    for axis in position.T:
        index = np.unique(np.floor(axis / cell), return_inverse=True)[1]
        codes = np.unique(codes * (index.max() + 1) + index, return_inverse=True)[1]
    return codes


@kernel
def _gap(centres: Floats, node: int, x: float, y: float, z: float) -> float:
    rise = HEIGHT_WEIGHT * (centres[node, 2] - z)
    return float((centres[node, 0] - x) ** 2 + (centres[node, 1] - y) ** 2 + rise**2)


@kernel
def _nearest(centres: Floats, x: float, y: float, z: float) -> int:
    best, least = 0, np.inf
    for node in range(len(centres)):
        gap = _gap(centres, node, x, y, z)
        if gap < least:
            best, least = node, gap
    return best


_ROWS_A_NODE, _MOST_ROWS = 24, 2048


@kernel
def _rows_near(
    centres: Floats,
    bounds: Ints,
    rows: Ints,
    x: float,
    y: float,
    z: float,
    radius: float,
    begin: int,
    end: int,
    draw: float,
) -> Ints:
    """A busy node gives evenly spread rows, starting from `draw`, so more data costs no time."""
    reach = (np.sqrt(_gap(centres, _nearest(centres, x, y, z), x, y, z)) + radius) ** 2
    found, count = np.empty(_MOST_ROWS, dtype=np.int64), 0
    for node in range(len(centres)):
        if _gap(centres, node, x, y, z) <= reach:
            own = rows[bounds[node] : bounds[node + 1]]
            own = own[np.searchsorted(own, begin) : np.searchsorted(own, end)]
            taken = min(len(own), _ROWS_A_NODE, _MOST_ROWS - count)
            for at in range(taken):
                found[count + at] = own[int((at + draw) * len(own) / taken)]
            count += taken
    return found[:count]

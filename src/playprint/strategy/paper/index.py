"""The paper's offline processing: games indexed by their fitness, and observations in clusters."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from playprint.kernels import Floats, Ints, Singles, blocks, kernel
from playprint.learning.kmeans import k_means
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.strategy.cases import Cases
from playprint.strategy.columns import Columns
from playprint.strategy.paper.fitness import BEST, Fitness
from playprint.strategy.styles import Styles
from playprint.strategy.timing import STEPS, Timing

_CLUSTERS, _ROWS_A_CLUSTER, _MOST_CLUSTERED = 32, 100, 20_000
_LONGEST_INDEX = 2 * STEPS


def strategic_features(
    fitness: Fitness, columns: Columns, own: Any, theirs: Any, phase: Any
) -> Floats:
    """The paper's six: material, safety, phase, positions, economy and the count of units.

    Positions and economy are the features whose names begin so, and 0 if there are none.
    """
    apart = own - theirs
    sums = [
        apart[..., each].sum(axis=-1) for each in (*columns.positions_and_economy, columns.units)
    ]
    return np.concatenate([fitness.terms(apart), np.stack([phase, *sums], axis=-1)], axis=-1)


@storable
class Clusters:
    """Of observations, by their strategic features in units of `spreads`."""

    spreads: Floats = stored("spreads", Shape(6))
    centres: Floats = stored("centres", Shape("clusters", 6))

    @classmethod
    def fit(cls, cases: Cases, fitness: Fitness, columns: Columns, seed: int) -> Self:
        rows, sides = np.nonzero(cases.strategy >= 0)
        # An odd stride takes from both sides.
        stride = math.ceil(len(rows) / _MOST_CLUSTERED) | 1
        points = observed(cases, fitness, columns, rows[::stride], sides[::stride])
        spreads = points.std(axis=0) + 1e-9
        count = int(np.clip(len(points) // _ROWS_A_CLUSTER, 1, _CLUSTERS))
        return cls(spreads, k_means(points / spreads, count, seed)[0])

    def nearest(self, points: Floats) -> Ints:
        return _nearest(points / self.spreads, self.centres)

    def check(self) -> None:
        expect(len(self.centres) and (self.spreads > 0).all(), "clusters, and spreads above 0")


@kernel
def _nearest(points: Floats, centres: Floats) -> Ints:
    nearest = np.zeros(len(points), dtype=np.int64)
    for at in range(len(points)):
        least = np.inf
        for centre in range(len(centres)):
            gap = 0.0
            for axis in range(points.shape[1]):
                gap += (points[at, axis] - centres[centre, axis]) ** 2
            if gap < least:
                least, nearest[at] = gap, centre
    return nearest


def observed(cases: Cases, fitness: Fitness, columns: Columns, rows: Ints, sides: Any) -> Floats:
    own, theirs = cases.states[rows, sides], cases.states[rows, 1 - sides]
    return strategic_features(fitness, columns, own, theirs, cases.phase[rows, sides])


def fitness_at(cases: Cases, fitness: Fitness, rows: Any, sides: Any) -> Any:
    own, theirs = cases.states[rows, sides], cases.states[rows, 1 - sides]
    return fitness.of(own, theirs, cases.phase[rows, sides])


@dataclass(frozen=True)
class GameIndex:
    """For each case: its fitness by step, its last step, how it ended, and its opponent's style.

    The final fitness is halfway between that of the last observation and that of the outcome, as
    a side can be far ahead in a game that ends in a draw.
    """

    curves: Singles
    lasts: Ints
    final: Floats
    style: Ints

    @classmethod
    def of(cls, cases: Cases, fitness: Fitness, styles: Styles, timing: Timing) -> Self:
        game, side = cases.played
        curves = np.empty((_LONGEST_INDEX, len(game)), dtype=np.float32)
        times = np.arange(_LONGEST_INDEX)[:, None] * timing.step
        for part in blocks(len(game), 200):
            rows = cases.rows_at(game[part], times)
            curves[:, part] = fitness_at(cases, fitness, rows, side[part])
        ends, verdict = cases.lasts[game], BEST * (2 * cases.outcome[game, side] - 1)
        final = (fitness_at(cases, fitness, ends, side) + verdict) / 2
        opponents = styles.final(cases, timing, game, 1 - side)
        return cls(curves, timing.steps(cases.t[ends]), final, opponents)

    def joined(self, other: Self) -> Self:
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return type(self)(*(np.concatenate(pair, axis=-1) for pair in pairs))

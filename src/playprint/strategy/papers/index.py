"""The paper's offline processing: games indexed by their fitness, and observations in clusters."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from playprint.kernels import Floats, Ints, Singles, blocks, kernel
from playprint.learning.kmeans import k_means
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.strategy.encoding.encoder import Encoder
from playprint.strategy.live.cases import Cases
from playprint.strategy.live.styles import Styles
from playprint.strategy.live.timing import Timing
from playprint.strategy.papers.fitness import MAX_FITNESS, Fitness

_MAX_CLUSTERS = 32  # a selection measures its distance to each
_ROWS_PER_CLUSTER = 100  # so that a small case base gets fewer
_MAX_CLUSTERED = 20_000  # rows, which bounds the time of k-means


def strategic_features(
    fitness: Fitness, encoder: Encoder, own: Any, theirs: Any, phase: Any
) -> Floats:
    """The paper's six: material, safety, phase, positions, economy and the count of units.

    Positions and economy are the features whose names begin so, and 0 if there are none.
    """
    differences = own - theirs
    sums = [
        differences[..., each].sum(axis=-1)
        for each in (*encoder.positions_and_economy, encoder.units)
    ]
    return np.concatenate([fitness.terms(differences), np.stack([phase, *sums], axis=-1)], axis=-1)


@storable
class Clusters:
    """Of observations, by their strategic features in units of `scales`."""

    scales: Floats = stored("scales", Shape(6))
    centres: Floats = stored("centres", Shape("clusters", 6))

    @classmethod
    def fit(cls, cases: Cases, fitness: Fitness, encoder: Encoder, seed: int) -> Self:
        rows, sides = np.nonzero(cases.strategy >= 0)
        # An odd stride takes from both sides.
        stride = math.ceil(len(rows) / _MAX_CLUSTERED) | 1
        points = features_at(cases, fitness, encoder, rows[::stride], sides[::stride])
        scales = points.std(axis=0) + 1e-9
        count = int(np.clip(len(points) // _ROWS_PER_CLUSTER, 1, _MAX_CLUSTERS))
        return cls(scales, k_means(points / scales, count, seed)[0])

    def nearest(self, points: Floats) -> Ints:
        return _nearest(points / self.scales, self.centres)

    def check(self) -> None:
        expect(len(self.centres) and (self.scales > 0).all(), "clusters, and scales above 0")


@kernel
def _nearest(points: Floats, centres: Floats) -> Ints:
    nearest = np.zeros(len(points), dtype=np.int64)
    for at in range(len(points)):
        least = np.inf
        for centre in range(len(centres)):
            distance = 0.0
            for axis in range(points.shape[1]):
                distance += (points[at, axis] - centres[centre, axis]) ** 2
            if distance < least:
                least, nearest[at] = distance, centre
    return nearest


def features_at(cases: Cases, fitness: Fitness, encoder: Encoder, rows: Ints, sides: Any) -> Floats:
    own, theirs = cases.states[rows, sides], cases.states[rows, 1 - sides]
    return strategic_features(fitness, encoder, own, theirs, cases.phase[rows, sides])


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
    def of(cls, cases: Cases, fitness: Fitness, styles: Styles, timing: Timing, steps: int) -> Self:
        game, side = cases.played
        curves = np.empty((steps, len(game)), dtype=np.float32)
        times = np.arange(steps)[:, None] * timing.step
        for part in blocks(len(game), 200):
            rows = cases.rows_at(game[part], times)
            curves[:, part] = fitness_at(cases, fitness, rows, side[part])
        ends, by_outcome = cases.lasts[game], MAX_FITNESS * (2 * cases.outcome[game, side] - 1)
        final = (fitness_at(cases, fitness, ends, side) + by_outcome) / 2
        opponents = styles.final(cases, timing, game, 1 - side)
        return cls(curves, timing.steps(cases.t[ends]), final, opponents)

    def joined(self, other: Self) -> Self:
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return type(self)(*(np.concatenate(pair, axis=-1) for pair in pairs))

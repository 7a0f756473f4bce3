"""The shape of like strokes, where extra trees say which strokes are alike."""

import math
from typing import Self

import numpy as np

from playprint.kernels import Floats, Indices, Ints, Singles, thread_count, vector_kernel
from playprint.learning.forest import Forest
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.trajectories.auto.code import SLOW_WAVES
from playprint.trajectories.auto.loss import CHECKED_POINTS, DECODER, SOFTNESS, Misses

TREES, MIN_LEAF, SPLIT_SHARE = 48, 8, 0.5
ROUNDS = 5  # of Weiszfeld's algorithm

# Least squares, with a penalty on quick waves that keeps the shape smooth between checked points.
_ROUGHNESS = np.diag(np.tile(np.arange(1, len(DECODER) // 2 + 1) ** 4 / 1000, 2))
_ENCODER = np.linalg.solve(DECODER @ DECODER.T + _ROUGHNESS, DECODER).T


@storable
class Neighbourhoods:
    """Leaf i holds the strokes `members[starts[i] : starts[i + 1]]`."""

    forest: Forest = stored("forest")
    starts: Ints = stored("starts", Shape("bounds"))
    members: Indices = stored("members", Shape("memberships", into="examples"))
    gaps: Singles = stored("gaps", Shape("examples", 2 * CHECKED_POINTS))
    softness: float = stored("softness")

    @classmethod
    def fit(cls, inputs: Singles, misses: Misses, rng: np.random.Generator) -> Self:
        from sklearn.ensemble import ExtraTreesRegressor

        trees = ExtraTreesRegressor(
            TREES,
            min_samples_leaf=MIN_LEAF,
            max_features=SPLIT_SHARE,
            random_state=int(rng.integers(2**31)),
            n_jobs=thread_count(),
        )
        forest = Forest.from_sklearn(trees.fit(inputs, misses.step()[0][:, SLOW_WAVES]))
        leaves = forest.leaves(inputs).ravel()
        starts = np.r_[0, np.cumsum(np.bincount(leaves, minlength=forest.leaf_count))]
        members = (np.argsort(leaves, kind="stable") // TREES).astype(np.int32)
        return cls(forest, starts, members, misses.gaps, SOFTNESS * misses.typical)

    def shapes(self, inputs: Singles) -> Floats:
        """Point by point, the geometric median of the misses that share a leaf with each input."""
        leaves = self.forest.leaves(inputs)
        medians = _medians(leaves, self.starts, self.members, self.gaps, self.softness)
        shapes: Floats = medians @ _ENCODER
        return shapes

    def sizes(self) -> dict[str, int]:
        return {"bounds": self.forest.leaf_count + 1}

    def check(self) -> None:
        whole = self.starts[0] == 0 and self.starts[-1] == len(self.members)
        expect(whole and (np.diff(self.starts) > 0).all(), "a stroke in every leaf")
        expect(self.softness > 0, "a softness above zero")


@vector_kernel
def _medians(
    leaves: Indices, starts: Ints, members: Indices, gaps: Singles, softness: float
) -> Floats:
    size = CHECKED_POINTS
    medians = np.zeros((len(leaves), 2 * size))
    median, sums = np.zeros(2 * size, dtype=np.float32), np.zeros(3 * size, dtype=np.float32)
    for row in range(len(leaves)):
        median[:] = 0
        for _ in range(ROUNDS):
            sums[:] = 0
            for leaf in leaves[row]:
                share, floor = (
                    np.float32(1 / (starts[leaf + 1] - starts[leaf])),
                    np.float32(softness**2),
                )
                for member in members[starts[leaf] : starts[leaf + 1]]:
                    for point in range(size):
                        along = gaps[member, point] - median[point]
                        across = gaps[member, size + point] - median[size + point]
                        weight = share / math.sqrt(along * along + across * across + floor)
                        sums[point] += weight * along
                        sums[size + point] += weight * across
                        sums[2 * size + point] += weight
            for point in range(2 * size):
                # The plain step falls short by about this factor.
                median[point] += np.float32(1.5) * sums[point] / sums[2 * size + point % size]
        for point in range(2 * size):
            medians[row, point] = median[point]
    return medians

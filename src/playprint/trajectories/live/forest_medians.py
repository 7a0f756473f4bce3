"""The median shape of similar strokes, which are those that share the leaves of extra trees."""

import math

import numpy as np

from playprint.kernels import Floats, Indices, Ints, Singles, vector_kernel
from playprint.learning.forest import Forest
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.trajectories.live.coefficients import CHECKED_POINTS, SHAPE


@storable
class ForestMedians:
    """Leaf i holds the strokes `members[starts[i] : starts[i + 1]]`.

    A median takes `rounds` of Weiszfeld's algorithm. `to_shape` turns it into coefficients.
    """

    forest: Forest = stored("forest")
    starts: Ints = stored("starts", Shape("bounds"))
    members: Indices = stored("members", Shape("memberships", into="examples"))
    gaps: Singles = stored("gaps", Shape("examples", 2 * CHECKED_POINTS))
    softness: float = stored("softness")
    rounds: int = stored("rounds")
    step_size: float = stored("step_size")
    to_shape: Floats = stored("to_shape", Shape(SHAPE, 2 * CHECKED_POINTS))

    def shapes(self, inputs: Singles) -> Floats:
        """Point by point, the geometric median of the residuals in each input's leaves."""
        leaves = self.forest.leaves(inputs)
        medians = _medians(
            leaves, self.starts, self.members, self.gaps, self.softness, self.rounds, self.step_size
        )
        shapes: Floats = medians @ self.to_shape.T
        return shapes

    def sizes(self) -> dict[str, int]:
        return {"bounds": self.forest.leaf_count + 1}

    def check(self) -> None:
        whole = self.starts[0] == 0 and self.starts[-1] == len(self.members)
        expect(whole and (np.diff(self.starts) > 0).all(), "a stroke in every leaf")
        expect(self.softness > 0, "a softness above zero")
        expect(0 < self.rounds <= 100 and 0 < self.step_size < 2, "steps that converge")


@vector_kernel
def _medians(
    leaves: Indices,
    starts: Ints,
    members: Indices,
    gaps: Singles,
    softness: float,
    rounds: int,
    step_size: float,
) -> Floats:
    size = CHECKED_POINTS
    medians = np.zeros((len(leaves), 2 * size))
    median, sums = np.zeros(2 * size, dtype=np.float32), np.zeros(3 * size, dtype=np.float32)
    for row in range(len(leaves)):
        median[:] = 0
        for _ in range(rounds):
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
                median[point] += np.float32(step_size) * sums[point] / sums[2 * size + point % size]
        for point in range(2 * size):
            medians[row, point] = median[point]
    return medians

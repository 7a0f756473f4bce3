"""Clusters, the cost of merging two, and each one's short list of candidates to merge with.

A list comes with a bound: merging with any cluster that is not on it costs at least that much.
Ward's cost is reducible: when mutual nearest neighbours merge, the union is no cheaper for a third
cluster than the cheaper part was. So the bound outlives other clusters' merges, and a candidate
that costs no more than the bound is the true nearest neighbour.
"""

from typing import NamedTuple

import numpy as np

from playprint.kernels import Floats, Ints, kernel, vector_kernel

# Longer lists spare searches but cost more to keep up; 8, 12 and 20 timed much alike.
LIST_LENGTH = 12
NOBODY = -1


class Clusters(NamedTuple):
    """One row for each leaf. A merged cluster takes over the row of one of its parts."""

    centroids: Floats
    sizes: Floats
    owners: Ints
    """The cluster that absorbed this one, or itself while it lives."""
    candidates: Ints
    """Cheapest first, padded with NOBODY. A list that starts with NOBODY needs a search."""
    costs: Floats
    """What each candidate cost when it was listed."""
    bounds: Floats
    nearest_sizes: Floats
    """The first candidate's size when it was listed, which tells whether it has merged since."""

    @classmethod
    def of_leaves(cls, centroids: Floats, sizes: Floats) -> "Clusters":
        count = len(sizes)
        return cls(
            centroids=centroids,
            sizes=sizes,
            owners=np.arange(count, dtype=np.int64),
            candidates=np.full((count, LIST_LENGTH), NOBODY, np.int64),
            costs=np.zeros((count, LIST_LENGTH)),
            bounds=np.zeros(count),
            nearest_sizes=np.zeros(count),
        )


@vector_kernel
def merge_cost(centroids: Floats, sizes: Floats, first: int, second: int) -> float:
    """How much merging two clusters adds to the sum of squared distances from the centroids."""
    squared_distance = 0.0
    for axis in range(centroids.shape[1]):
        difference = centroids[first, axis] - centroids[second, axis]
        squared_distance += difference * difference
    return float(squared_distance * (sizes[first] * sizes[second] / (sizes[first] + sizes[second])))


@kernel
def clear(candidates: Ints, costs: Floats, cluster: int) -> None:
    for place in range(LIST_LENGTH):
        candidates[cluster, place] = NOBODY
        costs[cluster, place] = np.inf


@kernel
def offer(candidates: Ints, costs: Floats, cluster: int, other: int, cost: float) -> None:
    """Put `other` on the cluster's list if it is cheaper than the last there, which drops off."""
    place = LIST_LENGTH - 1
    if cost < costs[cluster, place]:
        while place > 0 and cost < costs[cluster, place - 1]:
            candidates[cluster, place] = candidates[cluster, place - 1]
            costs[cluster, place] = costs[cluster, place - 1]
            place -= 1
        candidates[cluster, place] = other
        costs[cluster, place] = cost

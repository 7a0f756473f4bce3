"""The record of a hierarchy's merges, and how it is cut into clusters."""

from typing import NamedTuple

import numpy as np

from playprint.kernels import Floats, Ints


class Tree(NamedTuple):
    """Merges in the order they were made. A cluster goes by the number of one of its leaves.

    No merge is lower than those that made its two parts.
    """

    leaves: int
    kept: Ints
    absorbed: Ints
    heights: Floats

    def cut(self, n_clusters: int) -> Ints:
        """Make the lowest merges until `n_clusters` are left, and return each leaf's cluster."""
        # A stable sort keeps a merge behind its parts when their heights are equal.
        lowest = np.argsort(self.heights, kind="stable")[: max(self.leaves - n_clusters, 0)]
        cluster = np.arange(self.leaves, dtype=np.int64)
        cluster[self.absorbed[lowest]] = self.kept[lowest]
        while not np.array_equal(cluster[cluster], cluster):
            cluster = cluster[cluster]
        return cluster

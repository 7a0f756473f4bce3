"""One point of decision: the past decisions there, and a forest that says which are alike."""

import numpy as np

from playprint.kernels import (
    Floats,
    Indices,
    Ints,
    Singles,
    blocks,
    in_threads,
)
from playprint.learning.forest import Forest
from playprint.strategy.live import leaf_tables


class Stage:
    """`candidates` has the features of each strategy that can be chosen.

    For each past decision there are its `leaves`, and its `candidate`, or -1 for another strategy.
    """

    def __init__(
        self, forest: Forest, candidates: Singles, leaves: Indices, candidate: Ints, prior: float
    ) -> None:
        self.forest, self.candidates = forest, candidates
        self.prior = prior
        self.leaves, self.candidate = leaves, candidate
        self.counts = self.table(np.ones(len(leaves)))

    def table(self, values: Floats) -> Singles:
        """The sums of a value of each decision, by leaf and candidate."""
        table = np.zeros((self.forest.leaf_count, len(self.candidates) + 1), dtype=np.float32)
        leaf_tables.tally(table, self.leaves, self.candidate, np.ascontiguousarray(values))
        return table

    def query(self, situations: Singles) -> Indices:
        """The leaves of each situation with each candidate."""

        def leaves(part: slice) -> Indices:
            own, count = situations[part], len(self.candidates)
            rows = np.hstack([own.repeat(count, axis=0), np.tile(self.candidates, (len(own), 1))])
            return self.forest.leaves(rows).reshape(len(own), count, -1)

        if len(situations) == 1:
            return leaves(slice(1))
        return np.concatenate(in_threads(leaves, blocks(len(situations), 256)))

    def q_values(self, queries: Indices, sums: Singles) -> Floats:
        """The Q value of each candidate in new situations, given the `table` of some targets."""
        none_left_out = (self.leaves[:0], self.candidate[:0], np.zeros(0))
        return leaf_tables.estimate(self.counts, sums, queries, *none_left_out, 0.5, self.prior)

    def uncertainty(self, queries: Indices) -> Floats:
        """From 1, where a candidate was never tried, towards 0."""
        uncertainty: Floats = 1 / np.sqrt(1 + leaf_tables.support(self.counts, queries))
        return uncertainty

    def influence(self, queries: Indices, weights: Floats, option: int) -> Floats:
        """How much each past decision counts in a weighted sum of one candidate's Q values."""
        past = (self.leaves, self.candidate, self.prior)
        return leaf_tables.influence(self.counts, queries, weights, option, *past)

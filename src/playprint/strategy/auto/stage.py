"""One point of decision: the past decisions there, and a forest that says which are alike."""

from typing import Self

import numpy as np

from playprint.kernels import (
    Bools,
    Floats,
    Indices,
    Ints,
    Singles,
    blocks,
    in_threads,
    thread_count,
)
from playprint.learning.forest import Forest
from playprint.strategy.auto import estimates

TREES, _LEAF, _FEATURES = 40, 6, 0.5


def grow(situations: Singles, strategies: Singles, targets: Floats, seed: int) -> Forest:
    """Splits on situations and strategies alike, by how the games went on."""
    from sklearn.ensemble import ExtraTreesRegressor

    trees = ExtraTreesRegressor(
        TREES,
        min_samples_leaf=_LEAF,
        max_features=_FEATURES,
        random_state=seed % 2**32,
        n_jobs=thread_count(),
    )
    return Forest.from_sklearn(trees.fit(np.hstack([situations, strategies]), targets))


class Stage:
    """`candidates` describes each strategy that can be chosen.

    For each past decision there are its `leaves`, and its `candidate`, or -1 for another strategy.
    """

    def __init__(
        self, forest: Forest, candidates: Singles, leaves: Indices, candidate: Ints
    ) -> None:
        self.forest, self.candidates = forest, candidates
        self.leaves, self.candidate = leaves, candidate
        self.counts = self.table(np.ones(len(leaves)))

    @classmethod
    def of(
        cls,
        forest: Forest,
        candidates: Singles,
        situations: Singles,
        strategies: Singles,
        candidate: Ints,
    ) -> Self:
        return cls(
            forest, candidates, forest.leaves(np.hstack([situations, strategies])), candidate
        )

    def table(self, values: Floats) -> Singles:
        table = np.zeros((self.forest.leaf_count, len(self.candidates) + 1), dtype=np.float32)
        estimates.tally(table, self.leaves, self.candidate, np.ascontiguousarray(values))
        return table

    def ask(self, situations: Singles) -> Indices:
        """The leaves of each situation with each candidate."""

        def leaves(part: slice) -> Indices:
            own, count = situations[part], len(self.candidates)
            rows = np.hstack([own.repeat(count, axis=0), np.tile(self.candidates, (len(own), 1))])
            return self.forest.leaves(rows).reshape(len(own), count, -1)

        if len(situations) == 1:
            return leaves(slice(1))
        return np.concatenate(in_threads(leaves, blocks(len(situations), 256)))

    def worth(self, asked: Indices, sums: Singles) -> Floats:
        """Of each candidate in new situations, given the table of some values."""
        nobody = (self.leaves[:0], self.candidate[:0], np.zeros(0))
        return estimates.estimate(self.counts, sums, asked, *nobody, 0.5)

    def worth_to_others(self, asked: Indices, values: Floats) -> Floats:
        """Of each candidate in the past decisions' own situations, by the other decisions alone."""
        own = (self.leaves, self.candidate, np.ascontiguousarray(values))
        return estimates.estimate(
            self.counts, self.table(values), asked, *own, float(values.mean())
        )

    def judged_by(self, some: Bools, asked: Indices, values: Floats) -> tuple[Floats, Floats]:
        """As `worth_to_others` and `doubt`, but from `some` of the decisions."""
        part = Stage(self.forest, self.candidates, self.leaves[some], self.candidate[some])
        leaves = np.where(some[:, None], self.leaves, np.int32(-1))
        own = (leaves, self.candidate, np.ascontiguousarray(values), float(values.mean()))
        return estimates.estimate(part.counts, part.table(values[some]), asked, *own), part.doubt(
            asked
        )

    def doubt(self, asked: Indices) -> Floats:
        """From 1, where a candidate was never tried, towards 0."""
        doubt: Floats = 1 / np.sqrt(1 + estimates.support(self.counts, asked))
        return doubt

    def influence(self, asked: Indices, weights: Floats, option: int) -> Floats:
        return estimates.influence(self.counts, asked, weights, option, self.leaves, self.candidate)

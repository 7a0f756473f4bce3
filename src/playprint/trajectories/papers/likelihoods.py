"""A player's departure from the generic likelihoods (Algorithm 2), kept sparse."""

from typing import Self

import numpy as np

from playprint.kernels import Floats, Ints
from playprint.storage.layout import Shape, expect, storable, stored


@storable(tag="clusters", frozen=False)
class Likelihoods:
    """The paper's P for one player: `kept` of each generic row, plus `raised` in some `cells`."""

    kept: Floats = stored("kept", Shape("state_clusters"))
    cells: Ints = stored("cells", Shape("raised_cells", into="cells"))
    raised: Floats = stored("raised", Shape("raised_cells"))

    @classmethod
    def generic(cls, state_clusters: int) -> Self:
        return cls(np.ones(state_clusters), np.zeros(0, dtype=np.int64), np.zeros(0))

    def row(self, generic: Floats, state_cluster: int) -> Floats:
        """How likely each response cluster is in a state cluster."""
        row: Floats = generic[state_cluster] * self.kept[state_cluster]
        own = self._span(state_cluster, len(row))
        row[self.cells[own] % len(row)] += self.raised[own]
        return row

    def update(self, cell: int, increment: float, response_clusters: int) -> None:
        """Raise one cell by the increment (delta), and scale its row back to its sum."""
        at = int(np.searchsorted(self.cells, cell))
        if at == len(self.cells) or self.cells[at] != cell:
            self.cells = np.concatenate([self.cells[:at], [cell], self.cells[at:]])
            self.raised = np.concatenate([self.raised[:at], [0.0], self.raised[at:]])
        self.raised[at] += increment
        state_cluster = cell // response_clusters
        self.raised[self._span(state_cluster, response_clusters)] /= 1 + increment
        self.kept[state_cluster] /= 1 + increment

    def _span(self, state_cluster: int, response_clusters: int) -> slice:
        first = state_cluster * response_clusters
        return slice(*self.cells.searchsorted((first, first + response_clusters)))

    def check(self) -> None:
        expect((np.diff(self.cells) > 0).all(), "cells in order")
        expect((self.kept >= 0).all() and (self.raised >= 0).all(), "likelihoods of at least zero")

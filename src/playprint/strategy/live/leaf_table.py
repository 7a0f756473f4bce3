"""Past decisions by the leaves that they fall in, from which the core estimates Q values."""

from typing import Any

import numpy as np

from playprint.core.library import ffi, lib, pointer
from playprint.kernels import Floats, Indices, Ints, Singles
from playprint.strategy.live.structs import doubles, indices, ints, singles, struct


class LeafTable:
    """Each decision has `leaves`, and a `candidate`, or -1 for another strategy.

    `counts` and all sums have a row for each leaf, a column for each candidate, and lastly their
    total. A candidate's mean in a leaf is shrunk towards the leaf's, which counts as `prior` games.
    Queries have the leaves of each situation with each candidate.
    """

    def __init__(
        self, leaf_count: int, candidates: int, leaves: Indices, candidate: Ints, prior: float
    ) -> None:
        self.leaves, self.candidate, self.prior = leaves, candidate, prior
        self._leaf_count, self._candidates = leaf_count, candidates
        self.counts = self.sums(np.ones(len(leaves)))

    def subset(self, chosen: Any) -> "LeafTable":
        past = (self.leaves[chosen], self.candidate[chosen])
        return LeafTable(self._leaf_count, self._candidates, *past, self.prior)

    def sums(self, values: Floats) -> Singles:
        """Of a value of each decision."""
        sums = np.zeros((self._leaf_count, self._candidates + 1), dtype=np.float32)
        self._tally(sums, self.leaves, self.candidate, values)
        return sums

    def add(self, leaves: Indices, candidate: Ints, sums: list[Singles], values: Floats) -> None:
        """Take in further decisions, with a column of `values` for each of the `sums`.

        The counts and the sums change in place, which is where the core reads them.
        """
        for table, own in zip([self.counts, *sums], [np.ones(len(leaves)), *values.T], strict=True):
            self._tally(table, leaves, candidate, own)
        self.leaves = np.concatenate([self.leaves, leaves])
        self.candidate = np.concatenate([self.candidate, candidate])

    def q_values(
        self,
        sums: Singles,
        queries: Indices,
        fallback: float,
        own: tuple[Indices, Ints, Floats] | None = None,
    ) -> Floats:
        """Each candidate's in each situation. An empty leaf is worth `fallback`.

        If the situations are past decisions, give their `own` leaves, candidates and values, and
        each is left out of its own estimate.
        """
        found, left_out = np.empty(queries.shape[:2]), _decisions(*own) if own else ffi.NULL
        asked = (indices(queries), len(queries), left_out, fallback)
        lib.pp_q_estimate(self._in_core(), singles(sums), *asked, pointer(found))
        return found

    def uncertainty(self, queries: Indices) -> Floats:
        """From 1, where a candidate was never tried, towards 0."""
        found = np.empty(queries.shape[:2])
        lib.pp_q_uncertainty(self._in_core(), indices(queries), len(queries), pointer(found))
        return found

    def influence(self, queries: Indices, weights: Floats, option: int) -> Floats:
        """How much each past decision counts in a weighted sum of one candidate's Q values."""
        found, on_leaf = np.empty(len(self.leaves)), np.zeros(self._leaf_count)
        asked = (indices(queries), doubles(weights), len(queries), option)
        past = _decisions(self.leaves, self.candidate, np.zeros(0))
        lib.pp_q_influence(self._in_core(), *asked, past, pointer(on_leaf), pointer(found))
        return found

    def _tally(self, sums: Singles, leaves: Indices, candidate: Ints, values: Floats) -> None:
        decisions = _decisions(leaves, candidate, values)
        lib.pp_q_tally(decisions, leaves.shape[1], self._candidates, pointer(sums))

    def _in_core(self) -> Any:
        sizes = {"candidates": self._candidates, "trees": self.leaves.shape[1]}
        return struct("pp_q_table", counts=pointer(self.counts), prior=self.prior, **sizes)


def without_empty_cells(counts: Singles, **sums: Singles) -> dict[str, Any]:
    """A table as a pack holds it. `tried` has a bit for each candidate with a cell in a leaf."""
    kept = counts > 0
    kept[:, -1] = True
    tried = (kept[:, :-1] @ (1 << np.arange(kept.shape[1] - 1))).astype(np.uint32).view(np.int32)
    return {"tried": tried, "counts": counts[kept]} | {key: own[kept] for key, own in sums.items()}


def _decisions(leaves: Indices, candidate: Ints, values: Floats) -> Any:
    arrays = {"leaves": indices(leaves), "candidate": ints(candidate), "values": doubles(values)}
    return struct("pp_q_decisions", count=len(leaves), **arrays)

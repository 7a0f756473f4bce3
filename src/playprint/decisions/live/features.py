"""A decision as the inputs of a network, and as small whole numbers that name its situation."""

from typing import Any

import numpy as np

from playprint.core.library import lib, pointer
from playprint.decisions.live.choice import Batch
from playprint.decisions.live.structs import struct_of
from playprint.kernels import Bools, Floats, Indices, Ints, Singles
from playprint.storage.layout import Shape, expect, storable, stored

# Some of the first of `Featurizer.codes`. Each feature's level follows, then each previous level.
ACTION: int = lib.PP_CODE_ACTION
REPEAT: int = lib.PP_CODE_REPEAT
ODDS: int = lib.PP_CODE_ODDS
FIXED_CODES: int = lib.PP_FIXED_CODES


@storable
class Featurizer:
    """Each feature has `levels`: 0 for a missing value, and then its categories or its bins.

    A number's bins are parted by `edges`, and `scores` has the normal score of each level. The
    first `named` actions have inputs of their own. With `options`, each option has its own values,
    and the features that vary within a decision are marked in `per_option`.
    """

    levels: Ints = stored("levels", Shape("features"))
    numeric: Bools = stored("numeric", Shape("features"))
    per_option: Bools = stored("per_option", Shape("features"))
    edges: Singles = stored("edges", Shape("features", "edges"))
    scores: Singles = stored("scores", Shape("features", "scores"))
    named: int = stored("named")
    options: bool = stored("options")

    @property
    def width(self) -> int:
        return int(lib.pp_featurizer_width(self._struct()))

    def inputs(self, batch: Batch) -> Singles:
        """A row for each option if they have values of their own, else one for each decision."""
        count = int(batch.counts.sum()) if self.options else len(batch.counts)
        inputs = np.zeros((count, self.width), dtype=np.float32)
        lib.pp_decisions_inputs(self._struct(), batch.struct(), pointer(inputs))
        return inputs

    def codes(self, batch: Batch, log_odds: Floats) -> Indices:
        """A row for each option. `log_odds` are the population's log probabilities of them."""
        codes = np.empty((len(log_odds), FIXED_CODES + 2 * len(self.levels)), dtype=np.int32)
        lib.pp_decisions_codes(self._struct(), batch.struct(), pointer(log_odds), pointer(codes))
        return codes

    def _struct(self) -> Any:
        arrays = self.levels, self.numeric, self.per_option, self.edges, self.scores
        sizes = len(self.levels), self.edges.shape[1], self.scores.shape[1], self.named
        return struct_of("pp_featurizer", *arrays, *sizes, self.options)

    def check(self) -> None:
        most = min(self.scores.shape[1], self.edges.shape[1] + 2)
        expect(((self.levels >= 2) & (self.levels <= most)).all(), "a score for each level")
        expect(0 <= self.named < 2**16, "a count of actions")

"""The stored strokes that answer a situation, and how they become one path."""

from typing import NamedTuple

import numpy as np

from playprint.core.library import seed_of
from playprint.kernels import Floats, Singles
from playprint.trajectories.live.variation import VariationSettings, vary


class Responses(NamedTuple):
    """`stretch` is the asked stroke's straight length over that of each stored one."""

    paths: Singles
    weights: Floats
    stretch: Floats

    def combined(self) -> Floats:
        """The weighted average, point by point."""
        paths = self._retimed()
        flat: Floats = self.weights / self.weights.sum() @ paths.reshape(len(paths), -1)
        return flat.reshape(paths.shape[1:])

    def sampled(self, settings: VariationSettings, seed: int) -> Floats:
        """One of the strokes, drawn by weight, and varied."""
        paths, rng = self._retimed(), np.random.default_rng(seed)
        first, second = paths[rng.choice(len(paths), 2, p=self.weights / self.weights.sum())]
        return vary(first, self.combined(), second, settings, seed_of(rng))

    def _retimed(self) -> Floats:
        # The papers have no time. A hand takes less than twice as long over twice the distance.
        paths = self.paths.astype(np.float64)
        paths[:, :, 0] *= np.sqrt(self.stretch)[:, None]
        return paths

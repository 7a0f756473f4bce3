"""Confidence intervals for means over rows that come in groups, such as one player's strokes."""

import numpy as np

from playprint.kernels import Floats, Ints

RESAMPLES = 2000


def mean_interval(
    values: Floats, groups: Ints, confidence: float, seed: int
) -> tuple[float, float] | tuple[None, None]:
    """The interval of the mean over rows, from resampling whole groups. One group gives none.

    A player's strokes resemble each other, so an interval over strokes would be far too narrow.
    """
    index = np.unique(groups, return_inverse=True)[1]
    sums, counts = np.bincount(index, values), np.bincount(index)
    if len(counts) < 2:
        return None, None
    rng = np.random.default_rng(seed)
    draws = (rng.integers(len(counts), size=len(counts)) for _ in range(RESAMPLES))
    means = [sums[drawn].sum() / counts[drawn].sum() for drawn in draws]
    low, high = np.quantile(means, [(1 - confidence) / 2, (1 + confidence) / 2])
    return float(low), float(high)

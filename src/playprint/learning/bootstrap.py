"""Confidence intervals for means over rows that come in groups, such as one player's strokes."""

import numpy as np

from playprint.kernels import Floats, Ints

RESAMPLES = 2000  # puts 50 beyond each end of a 95% interval
_BATCH = 100  # resamples at a time, which bounds memory where there are many groups


def mean_interval(
    values: Floats, groups: Ints, confidence: float, seed: int
) -> tuple[float, float] | tuple[None, None]:
    """The interval of the mean over rows, from resampling whole groups. One group gives none.

    A player's strokes resemble each other, so an interval over strokes would be far too narrow.
    """
    from scipy.stats import bootstrap

    index = np.unique(groups, return_inverse=True)[1]
    sums, counts = np.bincount(index, values), np.bincount(index)
    if len(counts) < 2:
        return None, None
    low, high = bootstrap(
        (sums, counts),
        lambda sums, counts, axis: sums.sum(axis) / counts.sum(axis),
        n_resamples=RESAMPLES,
        batch=_BATCH,
        paired=True,
        confidence_level=confidence,
        method="percentile",
        rng=np.random.default_rng(seed),
    ).confidence_interval
    return float(low), float(high)

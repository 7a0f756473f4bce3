"""The three traits that say how much a state cluster can teach about a player.

Bindewald, Peterson and Miller, "Clustering-Based Real-Time Player Modeling", section III-B.
"""

import numpy as np

from playprint.kernels import Bools, Floats, Ints

VARIANCE_SHARE = 461 / 500  # of its clusters pass the paper's threshold of 17
UTILITY_SHARE = 442 / 500  # pass its threshold of 3
TESTED_SHARE = 11 / 16  # For the utility, it trains on 5 games and tests on 11.

Thresholds = tuple[float | None, float | None, float | None]
"""Of population, mapping variance and modelling utility. None is derived from the values."""


def cluster_traits(
    sizes: Ints, variance: Floats, utility: Floats, thresholds: Thresholds = (None, None, None)
) -> Bools:
    """For each state cluster: is it populous, does it vary between players, has it been of use?"""
    populous = sizes > (sizes.mean() + sizes.std() if thresholds[0] is None else thresholds[0])
    varying = _above(variance, thresholds[1], VARIANCE_SHARE)
    return np.column_stack([populous, varying, _above(utility, thresholds[2], UTILITY_SHARE)])


def _above(values: Floats, threshold: float | None, share: float) -> Bools:
    passed: Bools = (
        values >= np.quantile(values, 1 - share) if threshold is None else values > threshold
    )
    return passed

"""What a classifier says of some episodes."""

from typing import NamedTuple

import numpy as np

from playprint.kernels import Bools, Floats

# An episode is unfamiliar if its best score is below that of all but this share of real examples.
UNFAMILIAR_SHARE = 0.02
SLACK = 0.9  # The threshold is lowered for episodes whose ends were cut a little off.
ALWAYS_FAMILIAR = 0.5  # Where all examples match very well, half of a perfect match will still do.


class Predictions(NamedTuple):
    """For each episode: the probability of each class, and whether it is like any of them."""

    probabilities: Floats
    familiar: Bools


def familiarity_threshold(best_scores: Floats) -> float:
    return min(SLACK * float(np.quantile(best_scores, UNFAMILIAR_SHARE)), ALWAYS_FAMILIAR)

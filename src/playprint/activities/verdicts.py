"""What a classifier says of some episodes."""

from typing import NamedTuple

import numpy as np

from playprint.kernels import Bools, Floats

# An episode is unfamiliar if it matches its best class worse than all but this share of real
# examples do, with some slack for ends that were cut a little off.
UNFAMILIAR_SHARE, SLACK = 0.02, 0.9
ALWAYS_FAMILIAR = 0.5  # Where all examples match very well, half of a perfect match will still do.


class Verdicts(NamedTuple):
    probabilities: Floats
    familiar: Bools


def familiarity_threshold(best_scores: Floats) -> float:
    return min(SLACK * float(np.quantile(best_scores, UNFAMILIAR_SHARE)), ALWAYS_FAMILIAR)

"""A player's gait: their shares of each speed, turn rate and strafe angle."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from playprint.bots.live.clips import Points
from playprint.core.library import lib, pointer
from playprint.kernels import Floats

BINS: int = lib.PP_GAIT_BINS
PAST_EDGE = 0.02  # deviations; turns come in steps, and an edge on one would split equal values


@dataclass(frozen=True, eq=False)
class StyleIndex:
    """The `edges` between each measure's bins, and the `bins` of each row."""

    edges: Floats
    bins: NDArray[np.uint8]


def measures(step: Points, turn: Floats, heading: Floats) -> Floats:
    """A row for each step. `heading` is the one after the turn."""
    found = np.empty((len(step), lib.PP_GAIT_MEASURES))
    lib.pp_gait_measures(pointer(step), pointer(turn), pointer(heading), len(step), pointer(found))
    return found

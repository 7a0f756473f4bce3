"""A stroke's descriptors: the measures in which players, and their devices, differ."""

import numpy as np

from playprint.core.library import lib
from playprint.kernels import Floats
from playprint.trajectories.live.binding import as_doubles, as_path, converted

# These come first, and are fit to be shown to a reader.
TRAITS = ("speed", "bow", "detour", "overshoot", "halfway", "unsteadiness")
DESCRIPTORS: int = lib.PP_STROKE_DESCRIPTORS
_QUANTILES: int = lib.PP_STROKE_QUANTILES
# The median time between points. Intervals come first among the quantiles, which come last.
USUAL_INTERVAL: int = DESCRIPTORS - lib.PP_STROKE_STEP_MEASURES * _QUANTILES + _QUANTILES // 2


def describe(points: Floats) -> Floats:
    """The `TRAITS`, then the stroke as a whole, its course, and statistics of its steps."""
    assert len(points) > 1
    out, scratch = np.empty(DESCRIPTORS), np.empty(lib.PP_STROKE_SCRATCH * len(points))
    lib.pp_stroke_describe(
        converted(as_path, points), len(points), as_doubles(scratch), as_doubles(out)
    )
    return out

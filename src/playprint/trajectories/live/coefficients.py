"""A stroke as a short vector of coefficients: its shape in sine waves, then how it was drawn.

The shape is the path's offset from a straight one at even speed, first along the chord and then
across it. Sines vanish at both ends, so any vector decodes to a path from the start to the goal.
"""

import math

import numpy as np

from playprint.core.library import lib
from playprint.kernels import Floats
from playprint.trajectories.live.binding import as_doubles, as_path, converted
from playprint.trajectories.live.geometry import PATH_POINTS, PROGRESS

WAVES: int = lib.PP_PATH_WAVES
SHAPE: int = lib.PP_PATH_SHAPE
DURATION: int = lib.PP_PATH_DURATION
COEFFICIENTS: int = lib.PP_PATH_COEFFICIENTS
# The low frequencies hold nearly all that can be predicted.
LOW_FREQUENCIES = np.array([*map(lib.pp_path_low_frequency, range(lib.PP_PATH_LOW_FREQUENCIES))])

SINES = math.sqrt(2) * np.sin(np.pi * np.outer(np.arange(1, WAVES + 1), PROGRESS))
SINES[:, [0, -1]] = 0
# Residuals are taken at every third point, which tells as much as all, at a third of the work.
CHECKED = slice(2, 48, 3)
CHECKED_POINTS: int = lib.PP_PATH_CHECKED_POINTS


def encode(path: Floats, points: int, duration_offset: float) -> Floats:
    """The coefficients of a path that was recorded with `points` points."""
    coefficients = np.empty(COEFFICIENTS)
    lib.pp_path_encode(converted(as_path, path), points, duration_offset, as_doubles(coefficients))
    return coefficients


def decode(coefficients: Floats, duration_offset: float) -> Floats:
    """The reverse of `encode`. Its time never runs backwards."""
    path = np.empty((PATH_POINTS, 3))
    lib.pp_path_decode(converted(as_doubles, coefficients), duration_offset, as_path(path))
    return path

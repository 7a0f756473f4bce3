"""A stroke as a short vector of coefficients: its shape in sine waves, then how it was drawn.

The shape is the path's offset from a straight one at even speed, first along the chord and then
across it. Sines vanish at both ends, so any vector decodes to a path from the start to the goal.
"""

import math

import numpy as np

from playprint.kernels import Floats, kernel
from playprint.trajectories.live.geometry import PATH_POINTS, PROGRESS

WAVES = 10  # A best guess is smooth: more waves did not lower the error on any data.
SHAPE = 2 * WAVES
TIMING_WAVES = 4
# After the shape: four logs that tell players apart, the log of the duration, and the timing.
DURATION = SHAPE + 4
COEFFICIENTS = DURATION + 1 + TIMING_WAVES
# The low frequencies hold nearly all that can be predicted.
LOW_FREQUENCIES = np.array([0, 1, 2, 3, WAVES, WAVES + 1, WAVES + 2])

SINES = math.sqrt(2) * np.sin(np.pi * np.outer(np.arange(1, WAVES + 1), PROGRESS))
SINES[:, [0, -1]] = 0
# Residuals are taken at every third point, which tells as much as all, at a third of the work.
CHECKED = slice(2, 48, 3)
CHECKED_POINTS = len(PROGRESS[CHECKED])


@kernel
def encode(path: Floats, points: int, duration_offset: float) -> Floats:
    """The coefficients of a path that was recorded with `points` points."""
    coefficients = np.zeros(COEFFICIENTS)
    duration = path[-1, 0]
    travelled = peak = 0.0
    for index in range(1, PATH_POINTS):
        step = math.hypot(path[index, 1] - path[index - 1, 1], path[index, 2] - path[index - 1, 2])
        travelled, peak = travelled + step, max(peak, step)
        lag = path[index, 0] / duration - PROGRESS[index] if duration > 0 else 0.0
        for wave in range(WAVES):
            sine = SINES[wave, index] / (PATH_POINTS - 1)
            coefficients[wave] += sine * (path[index, 1] - PROGRESS[index])
            coefficients[WAVES + wave] += sine * path[index, 2]
            if wave < TIMING_WAVES:
                coefficients[DURATION + 1 + wave] += sine * lag
    coefficients[SHAPE] = math.log(points)
    coefficients[SHAPE + 1] = math.log(travelled - 0.99)
    coefficients[SHAPE + 2] = math.log(math.hypot(path[-4, 1] - 1, path[-4, 2]) + 1e-3)
    coefficients[SHAPE + 3] = math.log(peak)
    coefficients[DURATION] = math.log(duration + duration_offset)
    return coefficients


@kernel
def decode(coefficients: Floats, duration_offset: float) -> Floats:
    """The reverse of `encode`. Its time never runs backwards."""
    path = np.zeros((PATH_POINTS, 3))
    duration = max(math.exp(coefficients[DURATION]) - duration_offset, 0.0)
    for index in range(1, PATH_POINTS):
        clock = along = PROGRESS[index]
        across = 0.0
        for wave in range(WAVES):
            along += SINES[wave, index] * coefficients[wave]
            across += SINES[wave, index] * coefficients[WAVES + wave]
            if wave < TIMING_WAVES:
                clock += SINES[wave, index] * coefficients[DURATION + 1 + wave]
        path[index, 0] = max(path[index - 1, 0] + duration / (10 * PATH_POINTS), duration * clock)
        path[index, 1], path[index, 2] = along, across
    return path


def expected_length(coefficients: Floats) -> float:
    """The distance along a path, in chords, which `decode` loses with the fine grain."""
    return math.exp(min(coefficients[SHAPE + 1], 50)) + 0.99

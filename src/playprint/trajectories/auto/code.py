"""A stroke as a short vector, its *code*: the shape in sine waves, then the manner of drawing.

The shape is the path's departure from an even, straight one, first along the way and then across.
Sines vanish at both ends, so any code decodes to a path from the start to the goal.
"""

import math

import numpy as np

from playprint.kernels import Floats, kernel
from playprint.trajectories.geometry import PATH_POINTS, PROGRESS

WAVES = 10  # A best guess is smooth: more waves did not lower the error on any data.
SHAPE = 2 * WAVES
TIMING_WAVES = 4
# The manner is four numbers that tell hands apart, the log of the duration, and the timing's waves.
DURATION = SHAPE + 4
CODE = DURATION + 1 + TIMING_WAVES
# The slow waves hold nearly all that can be predicted.
SLOW_WAVES = np.array([0, 1, 2, 3, WAVES, WAVES + 1, WAVES + 2])

SINES = math.sqrt(2) * np.sin(np.pi * np.outer(np.arange(1, WAVES + 1), PROGRESS))
SINES[:, [0, -1]] = 0
# Added to durations before the logarithm, since logs hold strokes that took no time at all.
INSTANT = 1e-4


@kernel
def encode(path: Floats, points: int) -> Floats:
    """The code of a path that was recorded with `points` points."""
    code = np.zeros(CODE)
    duration = path[-1, 0]
    travelled = peak = 0.0
    for index in range(1, PATH_POINTS):
        step = math.hypot(path[index, 1] - path[index - 1, 1], path[index, 2] - path[index - 1, 2])
        travelled, peak = travelled + step, max(peak, step)
        lag = path[index, 0] / duration - PROGRESS[index] if duration > 0 else 0.0
        for wave in range(WAVES):
            sine = SINES[wave, index] / (PATH_POINTS - 1)
            code[wave] += sine * (path[index, 1] - PROGRESS[index])
            code[WAVES + wave] += sine * path[index, 2]
            if wave < TIMING_WAVES:
                code[DURATION + 1 + wave] += sine * lag
    code[SHAPE] = math.log(points)
    code[SHAPE + 1] = math.log(travelled - 0.99)
    code[SHAPE + 2] = math.log(math.hypot(path[-4, 1] - 1, path[-4, 2]) + 1e-3)
    code[SHAPE + 3] = math.log(peak)
    code[DURATION] = math.log(duration + INSTANT)
    return code


@kernel
def decode(code: Floats) -> Floats:
    """The path of a code. Its time never runs backwards."""
    path = np.zeros((PATH_POINTS, 3))
    duration = max(math.exp(code[DURATION]) - INSTANT, 0.0)
    for index in range(1, PATH_POINTS):
        clock = along = PROGRESS[index]
        across = 0.0
        for wave in range(WAVES):
            along += SINES[wave, index] * code[wave]
            across += SINES[wave, index] * code[WAVES + wave]
            if wave < TIMING_WAVES:
                clock += SINES[wave, index] * code[DURATION + 1 + wave]
        path[index, 0] = max(path[index - 1, 0] + duration / (10 * PATH_POINTS), duration * clock)
        path[index, 1], path[index, 2] = along, across
    return path

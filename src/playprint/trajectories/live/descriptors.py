"""A stroke's descriptors: the measures in which players, and their devices, differ."""

import math

import numpy as np

from playprint.kernels import Floats, kernel
from playprint.trajectories.live.geometry import PATH_POINTS, to_path

# These come first, and are fit to be shown to a reader.
TRAITS = ("speed", "bow", "detour", "overshoot", "halfway", "unsteadiness")
_QUANTILES = np.array([0.0, 0.1, 0.25, 0.5, 0.75, 0.9, 1.0])
_PATH_INDICES = np.array([3, 8, 16, 24, 33, 41, 46])
_WHOLE = 14  # descriptors of the stroke as a whole
_STEP_STATISTICS = 22  # descriptors of its steps, beside their quantiles
DESCRIPTORS = len(TRAITS) + _WHOLE + 3 * len(_PATH_INDICES) + _STEP_STATISTICS + 5 * len(_QUANTILES)
USUAL_INTERVAL = DESCRIPTORS - 5 * len(_QUANTILES) + 3  # the median time between points
_TINY = 1e-12


def describe(points: Floats) -> Floats:
    """The `TRAITS`, then the stroke as a whole, its course, and statistics of its steps."""
    out = np.zeros(DESCRIPTORS)
    path = to_path(points)
    # The intervals, lengths, speeds, turns and jerks of the steps.
    steps = _steps(points)
    filled = _describe_course(points, path, steps, out)
    ordered = np.sort(steps, axis=1)
    _describe_steps(points, steps, ordered, out[filled:])
    return out


@kernel
def _steps(points: Floats) -> Floats:
    count = len(points) - 1
    steps = np.zeros((5, count))
    # Logs repeat timestamps, so no step counts as quicker than a quarter of the mean.
    shortest = (points[-1, 0] - points[0, 0]) / count / 4 + _TINY
    before = 0j
    for index in range(count):
        step = complex(
            points[index + 1, 1] - points[index, 1], points[index + 1, 2] - points[index, 2]
        )
        # To the microsecond, so that a large clock does not round equal intervals apart.
        interval = math.floor((points[index + 1, 0] - points[index, 0]) * 1e6 + 0.5) / 1e6
        steps[0, index], steps[1, index] = interval, abs(step)
        steps[2, index] = abs(step) / max(interval, shortest)
        if index and step != 0 and before != 0:
            turn = step * before.conjugate()
            steps[3, index] = abs(math.atan2(turn.imag, turn.real))
            steps[4, index] = abs(step - before) / (abs(step) + abs(before))
        before = step
    return steps


@kernel
def _describe_course(points: Floats, path: Floats, steps: Floats, out: Floats) -> int:
    chord = complex(points[-1, 1] - points[0, 1], points[-1, 2] - points[0, 2])
    length, heading, duration = abs(chord), chord / abs(chord), path[-1, 0] + _TINY
    bow = swing = overshoot = halfway = travelled = jerk = 0.0
    for index in range(1, PATH_POINTS):
        bow += path[index, 2] / PATH_POINTS
        swing, overshoot = max(swing, abs(path[index, 2])), max(overshoot, path[index, 1] - 1)
        if halfway == 0 and path[index, 1] >= 0.5:
            share = (path[index, 1] - 0.5) / (path[index, 1] - path[index - 1, 1])
            halfway = (path[index, 0] * (1 - share) + path[index - 1, 0] * share) / duration
    for index in range(steps.shape[1]):
        travelled += steps[1, index]
        jerk += steps[4, index] * steps[1, index]
    doubled, count = heading * heading, float(len(points))
    values = (
        *(length / duration, bow, travelled / length - 1, overshoot, halfway, jerk / travelled),
        *(length, heading.real, heading.imag, duration, count, swing),
        *(points[0, 1], points[0, 2], points[-1, 1], points[-1, 2]),
        *(bow * heading.real, bow * heading.imag, bow * doubled.real, bow * doubled.imag),
    )
    at = 0
    for value in values:
        out[at] = value
        at += 1
    for index in _PATH_INDICES:
        out[at], out[at + 1], out[at + 2] = (
            path[index, 0] / duration,
            path[index, 1],
            path[index, 2],
        )
        at += 3
    return at


@kernel
def _describe_steps(points: Floats, steps: Floats, ordered: Floats, out: Floats) -> None:
    count = steps.shape[1]
    second, last_but_one = min(1, count - 1), max(count - 2, 0)
    for row in range(3):
        out[4 * row], out[4 * row + 1] = steps[row, 0], steps[row, second]
        out[4 * row + 2], out[4 * row + 3] = steps[row, last_but_one], steps[row, -1]
    usual, duration = ordered[0, count // 2], points[-1, 0] - points[0, 0] + _TINY
    travelled = 0.0
    for index in range(count):
        interval, length = steps[0, index], steps[1, index]
        level, upright = (
            points[index, 2] == points[index + 1, 2],
            points[index, 1] == points[index + 1, 1],
        )
        travelled += length
        out[12] += (interval == 0) / count
        out[13] += (abs(interval - usual) < 0.1 * usual) / count
        out[14] += (interval > 2.1 * usual) * interval / duration
        out[15] += level / count
        out[16] += upright / count
        out[17] += (level or upright) * length
        out[18] += steps[3, index] / count
        if index > 1:
            change = steps[1, index - 1] - steps[1, index - 2]
            out[19] += ((length - steps[1, index - 1]) * change < 0) / count
        if steps[2, index] == ordered[2, -1]:
            out[20] = index / count
    out[17] /= travelled
    out[21] = ordered[2, -1] * duration / travelled
    at = _STEP_STATISTICS
    for row in range(5):
        for share in _QUANTILES:
            position = share * (count - 1)
            low = int(position)
            rise = ordered[row, min(low + 1, count - 1)] - ordered[row, low]
            out[at] = ordered[row, low] + (position - low) * rise
            at += 1

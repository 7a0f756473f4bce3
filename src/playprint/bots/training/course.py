"""A vehicle's speed, course and turns, from its positions alone.

Logged yaw is not used: many games log the drawn body, which swings out in a drift.
"""

from typing import NamedTuple

import numpy as np

from playprint.bots.live.clips import ClipIndex
from playprint.kernels import Floats


class Course(NamedTuple):
    """For each row: the length of a step, its direction, and its turn, in radians a tick."""

    speed: Floats
    direction: Floats
    turn: Floats


def measure_course(clips: ClipIndex, ticks: int) -> Course:
    """From the chords of so many ticks that lead to each row and away from it."""
    rows = np.arange(len(clips))
    before, after = rows - np.minimum(clips.age, ticks), clips.ahead(rows, ticks)
    arriving, leaving = clips.place - clips.place[before], clips.place[after] - clips.place
    speed = (np.abs(arriving) + np.abs(leaving)) / (after - before)
    turn = np.where(arriving * leaving == 0, 0.0, np.angle(leaving * arriving.conj()))
    return Course(speed, np.angle(arriving + leaving), 2 * turn / (after - before))


def moving_mean(clips: ClipIndex, values: Floats, ticks: int) -> Floats:
    """The mean over so many rows to either side, within each clip."""
    rows, sums = np.arange(len(clips)), np.r_[0.0, np.cumsum(values)]
    first, end = rows - np.minimum(clips.age, ticks), clips.ahead(rows, ticks) + 1
    means: Floats = (sums[end] - sums[first]) / (end - first)
    return means

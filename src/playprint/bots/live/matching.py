"""Motion matching: how well the recorded moments near a bot fit its own."""

import numpy as np

from playprint.angles import wrap_radians
from playprint.bots.live.body import Body, MotionScales
from playprint.bots.live.clips import ClipIndex, Points
from playprint.kernels import Bools, Floats, Ints, Singles, kernel

# The terms of a mismatch. Each is the cost of...
_POSITION = 0.12  # being a cell away
_FUTURE_POSITION = 0.12  # being a cell away after coasting
_HEADING = 4.0  # a radian of heading
_TURN = 0.5  # a fast turn
_CONDITION = 6.0  # a condition that differs by its whole range
_ENDING = 8.0  # a clip that ends at once
_IDLE = 8.0  # a clip whose player stands still
_FUTURE_SECONDS = 0.25  # of coasting, which weighs velocity against position
_LOOKAHEAD_SECONDS = 1.0  # a clip is worth joining if it lasts this long, and moves in that time


def mismatch(
    clips: ClipIndex, scales: MotionScales, height_weight: float, body: Body, rows: Ints
) -> Floats:
    return _mismatch(
        rows,
        (clips.place, clips.velocity, clips.position, clips.heading),
        (clips.turn, clips.last, clips.conditions, clips.ranges, clips.categorical),
        (body.place, body.velocity, body.height, body.heading, body.turning, body.conditions),
        (scales.cell, height_weight, scales.fast_turn, _FUTURE_SECONDS / scales.tick),
        scales.ticks(_LOOKAHEAD_SECONDS),
    )


@kernel
def condition_mismatch(
    recorded: Singles, row: int, own: Floats, ranges: Floats, categorical: Bools
) -> float:
    differences = 0.0
    for column in range(len(own)):
        if np.isfinite(own[column]):
            apart = abs(recorded[row, column] - own[column])
            differences += min(apart if categorical[column] else apart / ranges[column], 1.0) ** 2
    return float(_CONDITION * differences / np.sqrt(max(len(own), 1)))


@kernel
def _mismatch(
    rows: Ints,
    motion: tuple[Points, Points, Floats, Floats],
    more: tuple[Floats, Ints, Singles, Floats, Bools],
    body: tuple[complex, complex, float, float, float, Floats],
    scales: tuple[float, float, float, float],
    lookahead: int,
) -> Floats:
    places, velocities, positions, headings = motion
    turns, lasts, conditions, ranges, categorical = more
    place, velocity, height, heading, turning, own = body
    cell, height_weight, fast_turn, future = scales
    costs = np.empty(len(rows))
    for at, row in enumerate(rows):
        gap = (places[row] - place) / cell
        rise = height_weight * (positions[row, 2] - height) / cell
        later = gap + (velocities[row] - velocity) * future / cell
        angle = wrap_radians(headings[row] - heading)
        cost = _POSITION * (abs(gap) ** 2 + rise**2) + _FUTURE_POSITION * abs(later) ** 2
        cost += _HEADING * angle**2
        cost += _TURN * min(((turns[row] - turning) / fast_turn) ** 2, 4.0)
        cost += condition_mismatch(conditions, row, own, ranges, categorical)
        end = min(row + lookahead, lasts[row])
        cost += _ENDING * (1 - (end - row) / lookahead) ** 2
        moved = max(abs(places[end] - places[row]), abs(places[(row + end) // 2] - places[row]))
        costs[at] = cost + _IDLE * max(1 - moved / cell, 0.0)
    return costs

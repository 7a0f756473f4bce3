"""How well the recorded moments near a bot fit its own."""

import numpy as np

from playprint.bots.body import Body
from playprint.bots.floor import HEIGHT_WEIGHT
from playprint.bots.recording import Points
from playprint.bots.territory import Territory
from playprint.kernels import Bools, Floats, Ints, Singles, kernel

# The weights of a mismatch: a cell away now, a cell away after coasting, a radian of heading,
# a brisk turn, and a condition that is quite unlike.
_NOW, _SOON, _HEADING, _TURN, _CONDITION = 0.12, 0.12, 4.0, 0.5, 6.0
_SOON_SECONDS = 0.25
# A clip is worth joining if it goes on this long, and its player moves within that time.
_WORTH_SECONDS = 1.0
_ENDING, _IDLE = 8.0, 8.0


def mismatch(territory: Territory, body: Body, rows: Ints) -> Floats:
    recording, floor = territory.recording, territory.floor
    return _mismatch(
        rows,
        (recording.place, recording.velocity, recording.position, recording.heading),
        (recording.turn, recording.last, recording.conditions, recording.spreads, territory.texts),
        (body.place, body.velocity, body.height, body.heading, body.turning, body.conditions),
        (floor.cell, territory.brisk_turn, _SOON_SECONDS / territory.tick),
        territory.ticks(_WORTH_SECONDS),
    )


@kernel
def _mismatch(
    rows: Ints,
    motion: tuple[Points, Points, Floats, Floats],
    more: tuple[Floats, Ints, Singles, Floats, Bools],
    body: tuple[complex, complex, float, float, float, Floats],
    scales: tuple[float, float, float],
    worth: int,
) -> Floats:
    places, velocities, positions, headings = motion
    turns, lasts, conditions, spreads, texts = more
    place, velocity, height, heading, turning, own = body
    cell, brisk_turn, soon = scales
    costs = np.empty(len(rows))
    for at, row in enumerate(rows):
        gap = (places[row] - place) / cell
        rise = HEIGHT_WEIGHT * (positions[row, 2] - height) / cell
        later = gap + (velocities[row] - velocity) * soon / cell
        angle = (headings[row] - heading + np.pi) % (2 * np.pi) - np.pi
        cost = _NOW * (abs(gap) ** 2 + rise**2) + _SOON * abs(later) ** 2 + _HEADING * angle**2
        cost += _TURN * min(((turns[row] - turning) / brisk_turn) ** 2, 4.0)
        unlike = 0.0
        for column in range(len(own)):
            if np.isfinite(own[column]):
                apart = abs(conditions[row, column] - own[column])
                unlike += min(apart if texts[column] else apart / spreads[column], 1.0) ** 2
        cost += _CONDITION * unlike / np.sqrt(max(len(own), 1))
        end = min(row + worth, lasts[row])
        cost += _ENDING * (1 - (end - row) / worth) ** 2
        moved = max(abs(places[end] - places[row]), abs(places[(row + end) // 2] - places[row]))
        costs[at] = cost + _IDLE * max(1 - moved / cell, 0.0)
    return costs

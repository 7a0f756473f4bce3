"""Motion matching in a fight: how well the recorded moments of any fight fit a bot's own."""

import math
from typing import Any

import numpy as np

from playprint.bots.live.body import Body, MotionScales
from playprint.bots.live.clips import ClipIndex
from playprint.bots.live.combat import DIRECTIONS, FightIndex
from playprint.bots.live.matching import condition_mismatch
from playprint.bots.live.nav_graph import NavGraph
from playprint.kernels import Bools, Floats, Ints, Singles, kernel

COURSE_SECONDS = 0.4  # a moment is judged by what the player did in this time after it

# Each feature is scaled so that a difference of 1 is about as bad as any other.
_FINE_ANGLE = math.radians(6)  # below this, angles count in proportion; above it, by their ratio
_ANGLE = 2.2
_RANGE = 1.6  # for each factor of e
_ANGULAR_SPEED = 1.0  # for the opponent's and the bot's own
_FINE_RATE = 0.8  # radians a second; like `_FINE_ANGLE`
_VELOCITY = 1.3  # for a run
_PITCH = 0.05  # for each degree
_UNSEEN = 3.0  # for an opponent who is out of sight
_FIRING = 2.5  # keeps a burst going, and a pause
_AGE = 1.5  # between a new fight and one that is under way
_AGE_SECONDS = 0.7

# In units of mismatch.
_ENDING = 3.0  # for a fight that ends at once
_OFF_GROUND = 2.5  # for each cell by which a course leaves the ground that people have trodden
_MOST_OFF_CELLS = 2.5
_ON_GROUND_CELLS = 0.8  # there is still ground this far from the centre of a visited cell
_PROBE_SECONDS = (0.15, 0.35)  # of running, to the probes in each direction


def situation(
    scales: MotionScales,
    *,
    angle: Any,
    distance: Any,
    pitch_error: Any,
    bearing_rate: Any,
    turning: Any,
    velocity: Any,
    is_unseen: Any,
    was_firing: Any,
    age: Any,
) -> Singles:
    """The features of one moment, or of arrays of them. `velocity` has the opponent along x."""
    fine_rate, run = _FINE_RATE * scales.tick, velocity * (_VELOCITY / scales.run_speed)
    features = [
        _ANGLE * np.arcsinh(angle / _FINE_ANGLE),
        _RANGE * np.log(distance / scales.cell + 1),
        _PITCH * pitch_error,
        _ANGULAR_SPEED * np.arcsinh(bearing_rate / fine_rate),
        _ANGULAR_SPEED * np.arcsinh(turning / fine_rate),
        run.real,
        run.imag,
        _UNSEEN * is_unseen,
        _FIRING * was_firing,
        _AGE * np.minimum(age * scales.tick / _AGE_SECONDS, 1),
    ]
    return np.array(features, dtype=np.float32).T


def fight_mismatch(
    fights: FightIndex,
    clips: ClipIndex,
    nav: NavGraph,
    scales: MotionScales,
    body: Body,
    bearing: float,
    features: Singles,
    rows: Ints,
) -> Floats:
    """The fights were elsewhere, so those that would lead into a wall here cost more."""
    reaches = np.array(_PROBE_SECONDS) * scales.run_speed / scales.tick
    hazards = _off_ground(nav.centres, body.place, body.height, bearing, reaches, nav.cell)
    return _mismatch(
        rows,
        (fights.features, fights.last, fights.course, fights.pace),
        (fights.conditions, clips.ranges, clips.categorical),
        (features, body.conditions, hazards),
        scales.ticks(COURSE_SECONDS),
    )


@kernel
def _off_ground(
    centres: Floats, place: complex, height: float, bearing: float, reaches: Floats, cell: float
) -> Floats:
    """For each direction from the bearing, the cells by which its worst probe is off the ground."""
    ways = np.exp(1j * (bearing + np.arange(DIRECTIONS) * (2 * np.pi / DIRECTIONS)))
    gaps = np.full((DIRECTIONS, len(reaches)), ((_MOST_OFF_CELLS + _ON_GROUND_CELLS) * cell) ** 2)
    radius = reaches[-1] + (_MOST_OFF_CELLS + _ON_GROUND_CELLS) * cell
    for node in range(len(centres)):
        offset = complex(centres[node, 0], centres[node, 1]) - place
        if max(abs(offset.real), abs(offset.imag)) < radius:
            rise = centres[node, 2] - height
            for way in range(DIRECTIONS):
                for probe in range(len(reaches)):
                    gap = offset - ways[way] * reaches[probe]
                    gaps[way, probe] = min(gaps[way, probe], gap.real**2 + gap.imag**2 + rise**2)
    worst = np.array([gaps[way].max() for way in range(DIRECTIONS)])
    off: Floats = np.maximum(np.sqrt(worst) / cell - _ON_GROUND_CELLS, 0.0)
    return off


@kernel
def _mismatch(
    rows: Ints,
    recorded: tuple[Singles, Ints, Ints, Floats],
    conditions: tuple[Singles, Floats, Bools],
    own: tuple[Singles, Floats, Floats],
    lookahead: int,
) -> Floats:
    features, lasts, courses, paces = recorded
    values, ranges, categorical = conditions
    own_features, own_values, hazards = own
    costs = np.empty(len(rows))
    for at, row in enumerate(rows):
        cost = condition_mismatch(values, row, own_values, ranges, categorical)
        for column in range(len(own_features)):
            cost += (features[row, column] - own_features[column]) ** 2
        cost += _OFF_GROUND * hazards[courses[row]] * paces[row]
        costs[at] = cost + _ENDING * max(1 - (lasts[row] - row) / lookahead, 0.0) ** 2
    return costs

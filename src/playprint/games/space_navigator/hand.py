"""How a simulated hand turns an intended route into timed, imperfect pointer samples."""

import math

import numpy as np

from playprint.games.space_navigator.flight import Places, arc_lengths, clamped
from playprint.games.space_navigator.habits import Habits
from playprint.games.space_navigator.route import KNOTS
from playprint.games.space_navigator.rules import Rules

# Browsers report the pointer once a frame, on most screens 60 times a second.
SAMPLE_RATE = 60.0

# The rest is ours, chosen by looking at plotted strokes.
_FEWEST_SAMPLES = 8
_TEMPO_SPREAD = 0.12
_SPEED_PEAK_SPREAD = 0.04
# The speed at the two ends, against the peak: a finger lands and lifts while still moving.
_END_SPEED = 0.08
_TREMOR = 0.12  # as a share of `hand_noise`: the jitter of each sample
_START_MISS = 0.8  # likewise, how far off the ship the pointer comes down
_GOAL_MISS = 2.0  # and how far off the planet it lifts
_WAVES = np.arange(1, 8)
_WANDER = np.column_stack(
    [
        _START_MISS * (1 - KNOTS),
        _GOAL_MISS * KNOTS,
        np.sin(np.pi * np.outer(KNOTS, _WAVES)) / _WAVES**0.75,
    ]
).astype(np.complex128)
# Rounds the corners where a route is pressed against the edge of the field.
_ROUNDING = np.array([1, 2, 3, 2, 1]) / 9


def trace(habits: Habits, rules: Rules, route: Places, random: np.random.Generator) -> Places:
    """The pointer's place every 1 / `SAMPLE_RATE` seconds while it draws `route`."""
    line = clamped(rules, route)
    line[2:-2] = np.convolve(line, _ROUNDING, "valid")
    line += habits.hand_noise * _WANDER.dot(_noise(_WANDER.shape[1], random))
    distances = arc_lengths(line)
    length = float(distances[-1])

    # People draw long strokes faster than short ones, so time grows more slowly than length.
    seconds = math.sqrt(length * rules.width / 2) / habits.drawing_speed
    seconds *= random.lognormal(0.0, _TEMPO_SPREAD)
    count = max(_FEWEST_SAMPLES, round(seconds * SAMPLE_RATE))

    # With its peak at 0.5 this bell is the minimum-jerk profile, t^2 (1 - t)^2.
    peak = min(max(random.normal(habits.speed_peak, _SPEED_PEAK_SPREAD), 0.1), 0.9)
    time = np.arange(count) / count
    bell = (time / peak) ** (4 * peak) * ((1 - time) / (1 - peak)) ** (4 * (1 - peak))
    travelled = (bell + _END_SPEED).cumsum() - _END_SPEED
    samples = np.interp(travelled * (length / travelled[-1]), distances, line)
    return clamped(rules, samples + _TREMOR * habits.hand_noise * _noise(count, random))


def _noise(count: int, random: np.random.Generator) -> Places:
    return random.standard_normal(2 * count).view(np.complex128)

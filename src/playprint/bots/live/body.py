"""A bot's estimate of its own motion, and the scales by which motion is measured on a map."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from playprint.angles import wrap_degrees, wrap_radians
from playprint.kernels import Indices

_TELEPORT_CELLS = 6  # a step of this many cells a tick is a respawn or a teleport
_TELEPORT_TICKS = 3  # in that test, a long wait between two calls counts as this many ticks


@dataclass(frozen=True)
class MotionScales:
    """Constants are given in seconds and cells, so that none depends on a game's units.

    Attributes:
        tick: The seconds between recorded rows.
        cell: The width of a cell of the navigation graph.
        run_speed: A usual running step.
        full_command: The velocity command of someone at full speed.
        fast_turn: The radians of a fast turn in one tick.
        coast_ticks: How many times its last step the body still goes once it is let go.
        follows_heading: Whether turning changes the way that the inputs move the body.
    """

    tick: float
    cell: float
    run_speed: float
    full_command: float
    fast_turn: float
    coast_ticks: float
    follows_heading: bool

    def ticks(self, seconds: float) -> int:
        return max(round(seconds / self.tick), 1)


class Observation(NamedTuple):
    """One state of the game. The heading is in radians, and the pitch in degrees."""

    seconds: float | None
    place: complex
    height: float
    heading: float
    pitch: float
    conditions: list[float]


@dataclass(slots=True)
class Move:
    """What a policy wants for the next tick.

    Other inputs are pressed as in the recorded `row`, or as in `inputs` if there are any.
    """

    command: complex
    turn: float
    row: int
    climb: float = 0.0
    pitch_change: float = 0.0
    inputs: Indices | None = None
    curvature: float = 0.0  # of the line that a vehicle follows


class Body:
    """Time is in the model's ticks, and velocities are by the tick. Unknown conditions are NaN."""

    def __init__(self, scales: MotionScales, conditions: int) -> None:
        self._scales = scales
        self._seconds: float | None = None
        self._remainder = 0.0
        self.now, self.passed, self.teleported = 0, 0, True
        self.place, self.velocity = complex(math.inf), 0j
        self.height = self.heading = self.pitch = self.turning = 0.0
        self.conditions = np.full(conditions, np.nan)

    def pitch_to(self, pitch: float) -> float:
        """The degrees from the body's pitch to another, the short way round."""
        return wrap_degrees(float(pitch) - self.pitch)

    def observe(self, observation: Observation) -> bool:
        """Take in a state. Returns False, and changes nothing, if no tick has passed yet."""
        seconds, place, height, heading, pitch, conditions = observation
        elapsed = 1.0
        if seconds is not None and self._seconds is not None and seconds >= self._seconds:
            elapsed = (seconds - self._seconds) / self._scales.tick
            if elapsed + self._remainder < 0.5 or not elapsed:
                return False
        self._seconds, self.passed = seconds, max(round(elapsed + self._remainder), 1)
        self._remainder += elapsed - self.passed
        self.now += self.passed

        reach = _TELEPORT_CELLS * self._scales.cell * min(elapsed, _TELEPORT_TICKS)
        self.teleported = abs(place - self.place) > reach
        self.velocity = 0j if self.teleported else (place - self.place) / elapsed
        self.turning = 0.0 if self.teleported else wrap_radians(heading - self.heading) / elapsed
        self.place, self.height, self.heading, self.pitch = place, height, heading, pitch
        self.conditions[:] = conditions
        return True

"""A bot's motion as a policy in Python sees it, and the scales by which it is measured."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from playprint.angles import wrap_degrees
from playprint.core.library import ffi, lib
from playprint.kernels import Floats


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
        ticks: int = lib.pp_ticks_in(ffi.new("pp_motion_scales *", (self.tick,)), seconds)
        return ticks


class Move(NamedTuple):
    """What a policy wants for the next tick. Other inputs are pressed as in the recorded `row`."""

    command: complex
    turn: float
    row: int
    climb: float
    pitch_change: float


class Body(NamedTuple):
    """Time is in the model's ticks, and velocities are by the tick. Unknown conditions are NaN."""

    now: int
    passed: int
    teleported: bool
    place: complex
    velocity: complex
    height: float
    heading: float
    pitch: float
    conditions: Floats

    @classmethod
    def of(cls, body: Any, conditions: int) -> Self:
        """A copy of the core's `pp_body`."""
        time = (body.now, body.passed, body.teleported)
        motion = (complex(each.x, each.y) for each in (body.place, body.velocity))
        place, velocity = motion
        values = np.array(ffi.unpack(body.conditions, conditions), dtype=np.float64)
        return cls(*time, place, velocity, body.height, body.heading, body.pitch, values)

    def pitch_to(self, pitch: float) -> float:
        """The degrees from the body's pitch to another, the short way round."""
        return wrap_degrees(float(pitch) - self.pitch)

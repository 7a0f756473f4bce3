"""A player's body: a disc with inertia that slides along walls. Vectors are complex numbers."""

import cmath
import math
from dataclasses import dataclass
from typing import NamedTuple

from playprint.games.maze_arena.layout import CELL, Layout, cell_at, centre

TICK_RATE = 20
RADIUS = 16.0
TOP_SPEED = 300.0
"""Units a second. This and the radius are those of Quake II."""
TOP_TURN = 45.0
"""Degrees a tick: an about-face takes a fifth of a second."""

_GRIP = 0.3  # the share of the gap to the pushed-for velocity that one tick closes
_REST = 2.0  # units a second; friction alone would never quite stop a body
_SUBSTEPS = 3  # each far shorter than the radius, so that a body rolls smoothly round a corner


class Inputs(NamedTuple):
    """Forward and rightward push, from -1 to 1, and the anticlockwise turn in degrees."""

    forward: float
    strafe: float
    turn: float


def facing(yaw: float) -> complex:
    return cmath.rect(1.0, math.radians(yaw))


def clipped(value: float, limit: float) -> float:
    return max(-limit, min(limit, value))


@dataclass(slots=True)
class Body:
    place: complex
    yaw: float
    velocity: complex = 0j

    def advance(self, inputs: Inputs, layout: Layout) -> None:
        """Turn, then push, then move, for one tick."""
        # Twice, because the remainder of a tiny negative angle rounds up to 360.
        self.yaw = (self.yaw + clipped(inputs.turn, TOP_TURN)) % 360.0 % 360.0
        push = complex(clipped(inputs.forward, 1.0), -clipped(inputs.strafe, 1.0))
        push *= facing(self.yaw) / max(1.0, abs(push))
        self.velocity += _GRIP * (TOP_SPEED * push - self.velocity)
        if abs(self.velocity) < _REST and abs(push) < 1e-9:
            self.velocity = 0j
        for _ in range(_SUBSTEPS):
            self.place += self.velocity / (TICK_RATE * _SUBSTEPS)
            self._keep_out_of_walls(layout)

    def inputs_for(self, velocity: complex, yaw_rate: float) -> Inputs:
        """The inputs that come nearest to this motion in the next tick."""
        turn = clipped(yaw_rate / TICK_RATE, TOP_TURN)
        push = (self.velocity + (velocity - self.velocity) / _GRIP) / TOP_SPEED
        push /= facing(self.yaw + turn) * max(1.0, abs(push))
        return Inputs(push.real, -push.imag, turn)

    def _keep_out_of_walls(self, layout: Layout) -> None:
        column, row = cell = cell_at(self.place)
        offset = self.place - centre(cell)
        over_x = abs(offset.real) - (CELL / 2 - RADIUS)
        over_y = abs(offset.imag) - (CELL / 2 - RADIUS)
        if over_x <= 0 and over_y <= 0:
            return
        east, north = (1 if offset.real > 0 else -1), (1 if offset.imag > 0 else -1)
        if over_x > 0 and (column + east, row) not in layout.floor:
            self._slide(complex(-east, 0), over_x)
        if over_y > 0 and (column, row + north) not in layout.floor:
            self._slide(complex(0, -north), over_y)
        # Corners come last, so that the seam between two cells of a straight wall is not felt.
        if (column + east, row + north) not in layout.floor:
            away = self.place - centre(cell) - complex(east, north) * CELL / 2
            if abs(away) < RADIUS - 1e-9:
                self._slide(away / abs(away), RADIUS - abs(away))

    def _slide(self, normal: complex, depth: float) -> None:
        self.place += normal * depth
        self.velocity -= normal * min(0.0, (self.velocity / normal).real)

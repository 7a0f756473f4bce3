"""Doing what a recorded player did, with the small corrections that keep to their path."""

import cmath
import math

import numpy as np

from playprint.bots.body import Body, Move
from playprint.bots.recording import short_turn
from playprint.bots.territory import Territory

# How long it takes to make up most of a drift, and most of a difference in heading.
_DRIFT_SECONDS, _HEADING_SECONDS, _ONSET_SECONDS = 1.0, 0.3, 0.1
# People correct their course by looking a little aside. Beyond this many radians, they use keys.
_MOST_ASIDE = 0.45
# A hand that rests stays at rest for errors up to this many radians, and corrects the more later.
_TOLERATED, _CATCHING_UP = 0.3, 1.5
# Nobody runs the very same line twice: a roaming bot sways about it by so many cells, this slowly.
_SWAY_CELLS, _SWAY_SECONDS = 0.7, 1.5


class Follower:
    def __init__(self, territory: Territory, rng: np.random.Generator) -> None:
        self._territory, self._rng = territory, rng
        self._correction, self._sway = 0.0, 0j

    def move(self, body: Body, row: int, *, roaming: bool) -> Move:
        territory = self._territory
        recording, controls = territory.recording, territory.controls
        usual = complex(territory.drive[row])
        # Where each would come to rest. The drive moves that point directly, so nothing swings.
        drift = complex(recording.place[row]) - body.place + (self._swayed() if roaming else 0)
        drift += (complex(recording.velocity[row]) - body.velocity) * controls.coast
        drive = usual + drift / territory.ticks(_DRIFT_SECONDS)
        if abs(drive) > (limit := max(abs(usual), territory.full_drive)):
            drive *= limit / abs(drive)

        angle = short_turn(float(recording.heading[row]) - body.heading)
        if controls.follows_heading and abs(usual) > territory.full_drive / 4:
            angle += max(-_MOST_ASIDE, min(_MOST_ASIDE, cmath.phase(drive / usual)))
        wanted = angle / (territory.ticks(_HEADING_SECONDS) + 1)
        self._correction += (_CATCHING_UP * wanted - self._correction) / territory.ticks(
            _ONSET_SECONDS
        )
        if not recording.turn[row] and abs(angle) < _TOLERATED:
            self._correction = 0.0
        tilt = body.tilt_to(recording.pitch[row])
        rise = float(recording.position[row, 2]) - body.height
        return Move(
            drive=drive,
            turn=float(recording.turn[row]) + self._correction,
            row=row,
            climb=territory.climb[row] + rise / territory.ticks(_HEADING_SECONDS),
            nod=territory.nod[row] + tilt / (territory.ticks(_HEADING_SECONDS) + 1),
        )

    def _swayed(self) -> complex:
        fading = 1 / self._territory.ticks(_SWAY_SECONDS)
        self._sway += (
            math.sqrt(2 * fading) * complex(*self._rng.normal(size=2)) - fading * self._sway
        )
        return self._sway * _SWAY_CELLS * self._territory.floor.cell

"""Doing what a recorded player did, with the small corrections that keep to their path."""

import cmath
import math

import numpy as np

from playprint.angles import wrap_radians
from playprint.bots.live.body import Body, MotionScales, Move
from playprint.bots.live.clips import ClipIndex

_DRIFT_SECONDS = 1.0  # to make up most of a drift
_HEADING_SECONDS = 0.3  # to make up most of a difference in heading
_ONSET_SECONDS = 0.1  # for a correction to build up
_MAX_ASIDE = 0.45  # radians; people correct a course by looking this far aside, and then with keys
_DEAD_ZONE = 0.3  # radians of error for which a hand at rest stays at rest
_STYLED_DEAD_ZONE = 0.5  # in a player's style, of which their rests are a part
_CATCH_UP = 1.5  # the gain on corrections, which makes up for the dead zone
_SWAY_CELLS = 0.7  # nobody runs the same line twice, so a roaming bot sways this far about it
_SWAY_SECONDS = 1.5  # the time constant of that sway


class ClipFollower:
    def __init__(
        self, clips: ClipIndex, scales: MotionScales, rng: np.random.Generator, *, styled: bool
    ) -> None:
        self._clips, self._scales, self._rng = clips, scales, rng
        self._dead_zone = _STYLED_DEAD_ZONE if styled else _DEAD_ZONE
        self._correction, self._sway = 0.0, 0j

    def move(self, body: Body, row: int, *, roaming: bool) -> Move:
        clips, scales = self._clips, self._scales
        usual = complex(clips.command[row])
        # Where each would come to rest. The command moves that point directly, so nothing swings.
        drift = complex(clips.place[row]) - body.place + (self._swayed() if roaming else 0)
        drift += (complex(clips.velocity[row]) - body.velocity) * scales.coast_ticks
        command = usual + drift / scales.ticks(_DRIFT_SECONDS)
        if abs(command) > (limit := max(abs(usual), scales.full_command)):
            command *= limit / abs(command)

        angle = wrap_radians(float(clips.heading[row]) - body.heading)
        if scales.follows_heading and abs(usual) > scales.full_command / 4:
            angle += max(-_MAX_ASIDE, min(_MAX_ASIDE, cmath.phase(command / usual)))
        wanted = angle / (scales.ticks(_HEADING_SECONDS) + 1)
        self._correction += (_CATCH_UP * wanted - self._correction) / scales.ticks(_ONSET_SECONDS)
        if not clips.turn[row] and abs(angle) < self._dead_zone:
            self._correction = 0.0
        tilt = body.pitch_to(clips.pitch[row])
        rise = float(clips.position[row, 2]) - body.height
        return Move(
            command=command,
            turn=float(clips.turn[row]) + self._correction,
            row=row,
            climb=clips.climb[row] + rise / scales.ticks(_HEADING_SECONDS),
            pitch_change=clips.pitch_change[row] + tilt / (scales.ticks(_HEADING_SECONDS) + 1),
        )

    def _swayed(self) -> complex:
        fading = 1 / self._scales.ticks(_SWAY_SECONDS)
        self._sway += (
            math.sqrt(2 * fading) * complex(*self._rng.normal(size=2)) - fading * self._sway
        )
        return self._sway * _SWAY_CELLS * self._scales.cell

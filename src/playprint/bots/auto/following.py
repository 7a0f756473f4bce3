"""Doing what a recorded player did, with the small corrections that keep to their path."""

import cmath

from playprint.bots.body import Body, Move
from playprint.bots.recording import short_turn
from playprint.bots.territory import Territory

# How long it takes to make up most of a drift, and most of a difference in heading.
_DRIFT_SECONDS, _HEADING_SECONDS, _ONSET_SECONDS = 1.0, 0.3, 0.1
# People correct their course by looking a little aside. Beyond this many radians, they use keys.
_MOST_ASIDE = 0.45


class Follower:
    def __init__(self, territory: Territory) -> None:
        self._territory = territory
        self._correction = 0.0

    def move(self, body: Body, row: int) -> Move:
        territory = self._territory
        recording, controls = territory.recording, territory.controls
        usual = complex(territory.drive[row])
        # Where each would come to rest. The drive moves that point directly, so nothing swings.
        drift = complex(recording.place[row]) - body.place
        drift += (complex(recording.velocity[row]) - body.velocity) * controls.coast
        drive = usual + drift / territory.ticks(_DRIFT_SECONDS)
        if abs(drive) > (limit := max(abs(usual), territory.full_drive)):
            drive *= limit / abs(drive)

        angle = short_turn(float(recording.heading[row]) - body.heading)
        if controls.follows_heading and abs(usual) > territory.full_drive / 4:
            angle += max(-_MOST_ASIDE, min(_MOST_ASIDE, cmath.phase(drive / usual)))
        wanted = angle / (territory.ticks(_HEADING_SECONDS) + 1)
        self._correction += (wanted - self._correction) / territory.ticks(_ONSET_SECONDS)
        tilt = body.tilt_to(recording.pitch[row])
        rise = float(recording.position[row, 2]) - body.height
        return Move(
            drive=drive,
            turn=float(recording.turn[row]) + self._correction,
            row=row,
            climb=territory.climb[row] + rise / territory.ticks(_HEADING_SECONDS),
            nod=territory.nod[row] + tilt / (territory.ticks(_HEADING_SECONDS) + 1),
        )

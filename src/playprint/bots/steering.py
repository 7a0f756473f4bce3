"""Plain steering, for where no recording shows the way."""

import cmath

from playprint.bots.body import Body
from playprint.bots.recording import short_turn
from playprint.bots.territory import Territory

# How long a hand takes to close most of an angle, and to get going.
_TURN_SECONDS, _ONSET_SECONDS = 0.2, 0.07
_COURSE_SECONDS = 0.2


def turn_by(territory: Territory, body: Body, angle: float) -> float:
    """This tick's part of a turn, which builds up and dies down, no quicker than people's."""
    limit = territory.brisk_turn
    wanted = max(-limit, min(limit, angle / (territory.ticks(_TURN_SECONDS) + 1)))
    return body.turning + (wanted - body.turning) / territory.ticks(_ONSET_SECONDS)


def head_for(territory: Territory, body: Body, aim: complex) -> tuple[complex, float]:
    """The drive and the turn that take the body to a place at a run."""
    way = aim - body.place
    if not way:
        return 0j, 0.0
    ticks = territory.ticks(_COURSE_SECONDS)
    along = way / abs(way)
    sideways = (body.velocity / along).imag
    drive = along * (territory.floor.cruise - 1j * sideways * territory.controls.coast / ticks)
    drive *= min(territory.full_drive, abs(way)) / abs(drive)
    return drive, turn_by(territory, body, short_turn(cmath.phase(way) - body.heading))

"""Plain steering, for where no recording shows the way."""

import cmath

from playprint.angles import wrap_radians
from playprint.bots.live.body import Body, MotionScales

_TURN_SECONDS = 0.2  # for a hand to close most of an angle
_ONSET_SECONDS = 0.07  # for a hand to get going
_COURSE_SECONDS = 0.2  # to cancel a sideways velocity


def turn_by(scales: MotionScales, body: Body, angle: float) -> float:
    """This tick's part of a turn, which builds up and dies down, no quicker than people's."""
    limit = scales.fast_turn
    wanted = max(-limit, min(limit, angle / (scales.ticks(_TURN_SECONDS) + 1)))
    return body.turning + (wanted - body.turning) / scales.ticks(_ONSET_SECONDS)


def head_for(scales: MotionScales, body: Body, aim: complex) -> tuple[complex, float]:
    """The command and the turn that take the body to a place at a run."""
    way = aim - body.place
    if not way:
        return 0j, 0.0
    ticks = scales.ticks(_COURSE_SECONDS)
    along = way / abs(way)
    sideways = (body.velocity / along).imag
    command = along * (scales.run_speed - 1j * sideways * scales.coast_ticks / ticks)
    command *= min(scales.full_command, abs(way)) / abs(command)
    return command, turn_by(scales, body, wrap_radians(cmath.phase(way) - body.heading))

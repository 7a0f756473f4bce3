"""The recorded clips of one map, as lines for a vehicle to follow."""

from dataclasses import dataclass

from playprint.bots.live.clips import ClipIndex
from playprint.bots.live.vehicle import VehicleModel
from playprint.kernels import Floats, Ints


@dataclass(frozen=True, eq=False)
class RacingLines:
    """Each array has a value for each row of `clips`.

    Attributes:
        distance: How far has been driven before the row. It never falls, even between clips.
        speed: The length of a step, smoothed.
        course: The direction of travel, in radians.
        curvature: The radians by which the course turns in a unit of distance.
        push: The effect of the recorded pedals.
        drift: The side of the recorded drift, 1 for anticlockwise or -1, and 0 outside drifts.
        headroom: How many times faster the next bend could be taken, by people's hardest cornering.
        boost: By what share the next few seconds' top speed exceeds the driver's mean.
        form: How fast the driver was about then, from 0 for the slowest driving to 1.
        trouble: From 0 to 1, how soon the driver crashed or stopped, or the clip ends.
        one_way: Whether everybody passes a place in the same direction, as on a race track.
    """

    clips: ClipIndex
    vehicle: VehicleModel
    distance: Floats
    speed: Floats
    course: Floats
    curvature: Floats
    push: Floats
    drift: Ints
    headroom: Floats
    boost: Floats
    form: Floats
    trouble: Floats
    one_way: bool

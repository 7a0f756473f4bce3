"""The recorded clips of one map, as lines for a vehicle to follow."""

from dataclasses import dataclass

import numpy as np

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
        boost: By what share the next few seconds' top speed exceeds the driver's mean about then.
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

    def row_at(self, row: int, distance: float) -> int:
        """The row of the same clip that is last passed on the way to a `distance`."""
        found = int(np.searchsorted(self.distance, distance, side="right")) - 1
        return min(max(found, row - int(self.clips.age[row])), int(self.clips.last[row]))

    def place_at(self, row: int, distance: float) -> complex:
        """The place on the line of `row`. Beyond its ends, a line goes straight on."""
        row = self.row_at(row, distance)
        way = (distance - self.distance[row]) * np.exp(1j * self.course[row])
        return complex(self.clips.place[row] + way)

"""The recorded play of one map, with all that bots look up in it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playprint.kernels import Bools, Floats, Indices, Ints, Singles

Points = NDArray[np.complex128]
"""Places or steps in the plane, as x + iy."""


@dataclass(frozen=True, eq=False)
class ClipIndex:
    """A clip is an unbroken run of rows, one a tick. The first five arrays are the recording's.

    Attributes:
        last: The last row of each row's clip.
        age: How many rows of its clip come before each row.
        velocity: The step that led to each row.
        step: The change of place up to the next row. `turn`, `climb` and `pitch_change` are those
            of heading, height and pitch.
        command: The step that the body would settle to if each row's inputs were held.
        ranges: For each condition, its highest value less its lowest.
        categorical: Which conditions are text.
        events: For each condition, the rows at which it has just changed, as when an item is taken.
        starts: The rows at which lives began.
        teleports: The first row after each teleport.
    """

    position: Floats
    heading: Floats
    pitch: Singles
    conditions: Singles
    inputs: Indices
    place: Points
    last: Ints
    age: Ints
    velocity: Points
    step: Points
    turn: Floats
    climb: Floats
    pitch_change: Singles
    command: Points
    ranges: Floats
    categorical: Bools
    events: list[Ints]
    starts: Ints
    teleports: Ints

    def __len__(self) -> int:
        return len(self.position)

    def ahead(self, rows: Any, ticks: int) -> Ints:
        """The rows that many ticks later, or the ends of their clips."""
        later: Ints = np.minimum(rows + ticks, self.last[rows])
        return later

    def reaches(self, rows: Ints, ticks: int) -> Bools:
        """Whether each row's clip has a row that many ticks later, or earlier if negative."""
        return (self.age[rows] + ticks >= 0) & (rows + ticks <= self.last[rows])

"""Everything that people did on one map, as clips with one row a tick."""

from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from playprint.kernels import Bools, Floats, Indices, Ints, Singles
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.tables import chosen_runs

Points = NDArray[np.complex128]
"""Places or steps in the plane, as x + iy."""


def short_turn(radians: float) -> float:
    return (radians + np.pi) % (2 * np.pi) - np.pi


@storable
class Recording:
    """A row holds a state, and the inputs that led on to the next row. Clips go by player.

    `warped` marks the clips that go on from the one before, after a teleport. `heading` is in
    radians and `pitch` in degrees, both without jumps within a clip.
    """

    offsets: Ints = stored("offsets", Shape("bounds"))
    player: Indices = stored("player", Shape("clips", into="players"))
    warped: Bools = stored("warped", Shape("clips"))
    position: Floats = stored("position", Shape("rows", 3))
    heading: Floats = stored("heading", Shape("rows"))
    pitch: Singles = stored("pitch", Shape("rows"))
    conditions: Singles = stored("conditions", Shape("rows", "conditions"))
    inputs: Indices = stored("inputs", Shape("rows", "inputs"))

    def __len__(self) -> int:
        return len(self.position)

    def clips(self, chosen: Ints) -> Self:
        """A recording of some of the clips, in the order given."""
        rows, offsets = chosen_runs(self.offsets, chosen)
        by_clip = (offsets, self.player[chosen], self.warped[chosen])
        pose = (self.position[rows], self.heading[rows], self.pitch[rows])
        return type(self)(*by_clip, *pose, self.conditions[rows], self.inputs[rows])

    @cached_property
    def place(self) -> Points:
        return self.position[:, 0] + 1j * self.position[:, 1]

    @cached_property
    def last(self) -> Ints:
        """For each row, the last row of its clip."""
        return np.repeat(self.offsets[1:] - 1, np.diff(self.offsets))

    @cached_property
    def age(self) -> Ints:
        """For each row, how many rows of its clip come before it."""
        return np.arange(len(self)) - np.repeat(self.offsets[:-1], np.diff(self.offsets))

    @cached_property
    def step(self) -> Points:
        return self.changes(self.place)

    @cached_property
    def velocity(self) -> Points:
        """The step that led to each row."""
        velocity: Points = self.step[np.arange(len(self)) - (self.age > 0)]
        return velocity

    @cached_property
    def turn(self) -> Floats:
        return self.changes(self.heading)

    @cached_property
    def spreads(self) -> Floats:
        """For each condition, the difference that makes two states quite unlike."""
        spreads = np.ptp(self.conditions, axis=0).astype(np.float64)
        return np.where(spreads > 0, spreads, 1.0)

    def changes(self, values: NDArray[Any]) -> NDArray[Any]:
        """From each row to the next. The last row of a clip goes on as the one before it."""
        changes = np.diff(values, append=values[-1:])
        changes[self.offsets[1:] - 1] = changes[self.offsets[1:] - 2]
        return changes

    def ahead(self, rows: Ints, ticks: int) -> Ints:
        return np.minimum(rows + ticks, self.last[rows])

    def rows_of(self, player: int) -> tuple[int, int]:
        """Where a player's rows begin and end."""
        begin, end = self.offsets[np.searchsorted(self.player, [player, player + 1])]
        return int(begin), int(end)

    def check(self) -> None:
        offsets = self.offsets
        expect(len(offsets) == len(self.player) + 1 > 1, "bounds for each clip")
        expect(offsets[0] == 0 and offsets[-1] == len(self), "clips that cover the rows")
        expect((np.diff(offsets) > 1).all(), "clips of two rows or more")
        expect((np.diff(self.player) >= 0).all(), "clips in order of player")
        expect(not self.warped[0], "a clip before each teleport")

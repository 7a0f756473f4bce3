"""The channels of a series as one matrix of numbers, on an even clock."""

from dataclasses import field

import numpy as np

from playprint.angles import wrap_degrees
from playprint.kernels import Bools, Floats
from playprint.storage.layout import expect, storable, stored

NUMBER, ANGLE, FLAG, CATEGORY = TYPES = ("number", "angle", "flag", "category")


@storable
class Channel:
    name: str = stored("name")
    type: str = stored("type")
    categories: tuple[str, ...] = stored("categories", default=())

    def check(self) -> None:
        expect(self.type in TYPES, "a known type of channel")


@storable
class Channels:
    """A flag is 0 or 1, a category its index, and whatever is missing or unknown is NaN."""

    items: tuple[Channel, ...] = stored("items")

    names: list[str] = field(init=False)
    angles: Bools = field(init=False)
    numeric: Bools = field(init=False)

    def __post_init__(self) -> None:
        vars(self).update(
            names=[channel.name for channel in self.items],
            angles=np.array([channel.type == ANGLE for channel in self.items], dtype=bool),
            numeric=np.array([each.type in (NUMBER, ANGLE) for each in self.items], dtype=bool),
        )

    def resample(self, times: Floats, values: Floats, grid: Floats) -> Floats:
        """Numbers and angles are interpolated linearly. Flags and categories hold their value."""
        before = np.maximum(np.searchsorted(times, grid + 1e-6, side="right") - 1, 0)
        after = np.minimum(before + 1, len(times) - 1)
        gaps = times[after] - times[before]
        shares = np.maximum(grid - times[before], 0) / np.where(gaps > 0, gaps, np.inf)
        changes = self.wrapped(values[after] - values[before])
        moves = self.numeric & ~np.isnan(changes)
        resampled: Floats = values[before] + np.where(moves, changes, 0) * shares[:, None]
        return np.where(self.angles, resampled % 360, resampled) if self.angles.any() else resampled

    def wrapped(self, changes: Floats) -> Floats:
        """Changes of the channels, with those of angles between -180 and 180."""
        return np.where(self.angles, wrap_degrees(changes), changes)

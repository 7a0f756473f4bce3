"""The channels of a series as one matrix of numbers, on an even clock."""

from dataclasses import field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playprint.core.library import ffi, lib, pointer
from playprint.kernels import Bools, Floats
from playprint.storage.layout import expect, storable, stored

NUMBER, ANGLE, FLAG, CATEGORY = TYPES = ("number", "angle", "flag", "category")
_CODES = {name: getattr(lib, f"PP_CHANNEL_{name.upper()}") for name in TYPES}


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
    types: NDArray[np.uint8] = field(init=False)  # as the core numbers them
    numeric: Bools = field(init=False)

    def __post_init__(self) -> None:
        vars(self).update(
            names=[channel.name for channel in self.items],
            types=np.array([_CODES.get(each.type, 0) for each in self.items], dtype=np.uint8),
            numeric=np.array([each.type in (NUMBER, ANGLE) for each in self.items], dtype=bool),
        )

    def resample(self, times: Floats, values: Floats, grid: Floats) -> Floats:
        """Numbers and angles are interpolated linearly. Flags and categories hold their value."""
        times, values, grid = map(np.ascontiguousarray, (times, values, grid))
        rows = np.empty((len(grid), len(self.items)))
        samples = pointer(times), pointer(values), len(times)
        lib.pp_series_resample(self.struct(), *samples, pointer(grid), len(grid), pointer(rows))
        return rows

    def struct(self) -> Any:
        """For the core. It points into this record, which must outlast it."""
        return ffi.new("pp_series_channels *", (pointer(self.types), len(self.types)))

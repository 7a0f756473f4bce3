"""What the columns of tracks mean to a bot: where it is, what it carries, and what it presses."""

import math
from typing import Any, Self

import numpy as np
import polars as pl

from playprint.kernels import Floats, Indices
from playprint.learning.coded_column import CodedColumn
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.tables import Table, coded_cells, coded_column

INPUT_PREFIX = "action_"
# Keys and sticks keep every value that they have. A mouse is graded into this many.
MOST_LEVELS = 256
# Conditions are held in 32 bits, and their differences must fit too.
LARGEST_CONDITION = 1e30
# Motion is worked out from the positions, so logged velocities are no part of the state.
_RATES = ("vx", "vy", "vz", "yaw_rate", "pitch_rate")
# The usual convention for yaw stands unless the other agrees with the course by this factor and
# this margin more. Below the least agreement, people do not go where they look.
_CLEARLY, _MARGIN, _LEAST_AGREEMENT = 1.1, 0.02, 0.1


@storable
class Input:
    """An `action_*` column, and the levels at which people have pressed it."""

    column: CodedColumn = stored("column")
    levels: Floats = stored("levels", Shape("levels"))

    @classmethod
    def of(cls, cells: pl.Series) -> Self:
        column = coded_column(cells)
        numbers = coded_cells(column, cells).drop_nulls().to_numpy()
        levels = np.unique(numbers)
        if len(levels) > MOST_LEVELS and column.kind != "text":
            # Quantiles serve the small moves, which are most, and even steps the rare flicks.
            shares = np.linspace(0, 1, MOST_LEVELS // 2)
            even = levels[np.searchsorted(levels, np.interp(shares, [0, 1], levels[[0, -1]]))]
            rest = levels[np.abs(levels).argmin()]
            levels = np.unique(np.r_[np.quantile(numbers, shares, method="lower"), even, rest])
        return cls(column, levels)

    def nearest_levels(self, numbers: Floats) -> Indices:
        return np.searchsorted((self.levels[1:] + self.levels[:-1]) / 2, numbers).astype(np.int32)


@storable
class Columns:
    """The columns of one model. A *condition* is any further state, such as armour.

    The *heading* is the way that a player faces, in radians from x towards y. Games differ in
    where yaw starts and which way it runs: heading = `yaw_sign` * yaw + `yaw_zero`, in degrees.
    """

    has_z: bool = stored("has_z")
    has_yaw: bool = stored("has_yaw")
    has_pitch: bool = stored("has_pitch")
    yaw_sign: float = stored("yaw_sign")
    yaw_zero: float = stored("yaw_zero")
    conditions: tuple[CodedColumn, ...] = stored("conditions")
    inputs: tuple[Input, ...] = stored("inputs")

    @classmethod
    def of(cls, table: Table) -> Self:
        frame = table.frame
        used = [name for name in table.features if frame[name].count() and name not in table.hidden]
        pose = [n for n in ("z", "yaw", "pitch") if n in used and frame.schema[n] != pl.String]
        further = [name for name in used if name not in (*pose, *_RATES, *table.angles)]
        sign, zero = _compass(table) if "yaw" in pose else (1.0, 0.0)
        return cls(
            has_z="z" in pose,
            has_yaw="yaw" in pose,
            has_pitch="pitch" in pose,
            yaw_sign=sign,
            yaw_zero=zero,
            conditions=tuple(coded_column(frame[n]) for n in further if not _is_input(n)),
            inputs=tuple(Input.of(frame[n]) for n in further if _is_input(n)),
        )

    @property
    def pose(self) -> tuple[str, ...]:
        """The columns that every state must have."""
        optional = (("z", self.has_z), ("yaw", self.has_yaw), ("pitch", self.has_pitch))
        return ("x", "y", *(name for name, present in optional if present))

    @property
    def state(self) -> tuple[str, ...]:
        return (*self.pose, *(column.name for column in self.conditions))

    def heading(self, yaw: Any) -> Any:
        return (self.yaw_sign * yaw + self.yaw_zero) * (math.pi / 180)

    def yaw(self, heading: Any) -> Any:
        return (heading * (180 / math.pi) - self.yaw_zero) * self.yaw_sign

    def check(self) -> None:
        expect(abs(self.yaw_sign) == 1, "a yaw that runs one way or the other")


def _is_input(name: str) -> bool:
    return name.startswith(INPUT_PREFIX)


def _compass(table: Table) -> tuple[float, float]:
    """People mostly go where they look, which shows the game's convention for yaw."""
    frame = table.frame
    steps = np.diff(frame["x"].to_numpy()) + 1j * np.diff(frame["y"].to_numpy())
    yaw = np.radians(frame["yaw"].cast(pl.Float64).to_numpy()[1:])
    moving = (steps != 0) & np.isfinite(yaw)
    if not moving.any():
        return 1.0, 0.0
    ways = steps[moving] / np.abs(steps[moving])
    along, against = (np.mean(ways * np.exp(-1j * sign * yaw[moving])) for sign in (1, -1))
    clockwise = abs(against) > _CLEARLY * abs(along) + _MARGIN
    sign, agreement = (-1.0, against) if clockwise else (1.0, along)
    if abs(agreement) < _LEAST_AGREEMENT:
        return 1.0, 0.0
    return sign, 90.0 * round(float(np.angle(agreement, deg=True)) / 90)

"""What the columns of tracks mean to a bot: where it is, what it carries, and what it presses."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from playprint.errors import InputError
from playprint.kernels import Floats, Indices
from playprint.learning.coded_column import CodedColumn
from playprint.messages import listing
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.tables import FLAG_WORDS

INPUT_PREFIX = "action_"
TEAM = "team"
POSE = ("x", "y", "z", "yaw", "pitch")  # in the order of the core's `pp_pose`
LARGEST_CONDITION = 1e30  # conditions are held in 32 bits, and their differences must fit too


@storable
class InputColumn:
    """An `action_*` column, and the levels at which people have pressed it."""

    column: CodedColumn = stored("column")
    levels: Floats = stored("levels", Shape("levels"))

    def nearest_levels(self, numbers: Floats) -> Indices:
        return np.searchsorted((self.levels[1:] + self.levels[:-1]) / 2, numbers).astype(np.int32)


@storable
class Encoder:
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
    inputs: tuple[InputColumn, ...] = stored("inputs")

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

    def encode_goal(self, goal: Mapping[str, Any]) -> tuple[list[float], list[float]]:
        """Each part of `POSE` and each condition, or NaN. The goal must be under our names."""
        if unknown := [name for name in goal if name not in self.state]:
            raise InputError(
                f"the goal has {listing(unknown)}, but the state has only {listing(self.state)}"
            )
        pose = {name: _goal_number(name, goal[name]) for name in self.pose if name in goal}
        conditions = [
            _goal_condition(each, goal[each.name]) if each.name in goal else math.nan
            for each in self.conditions
        ]
        return [pose.get(name, math.nan) for name in POSE], conditions

    def check(self) -> None:
        expect(abs(self.yaw_sign) == 1, "a yaw that runs one way or the other")


def _goal_number(name: str, value: Any) -> float:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not abs(number) < LARGEST_CONDITION:
        raise InputError(f"the goal's {name} is {value!r}, not a number")
    return number


def _goal_condition(column: CodedColumn, value: Any) -> float:
    if column.kind != "text":
        value = FLAG_WORDS.get(str(value).lower(), value)
        return _goal_number(column.name, value)
    if str(value) not in column.categories:
        raise InputError(
            f"the goal's {column.name} is {value!r}, but people had {listing(column.categories)}"
        )
    return column.number(value)

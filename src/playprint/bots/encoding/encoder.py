"""What the columns of tracks mean to a bot: where it is, what it carries, and what it presses."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from playprint.bots.live.attention import Others
from playprint.bots.live.body import Move, Observation
from playprint.bots.live.goal_planner import Goal
from playprint.bots.world import Action, State
from playprint.errors import InputError
from playprint.kernels import Floats, Indices
from playprint.learning.coded_column import CodedColumn
from playprint.messages import listing, shown
from playprint.single_calls import as_category, as_seconds, under_our_names
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.tables import FLAG_WORDS

INPUT_PREFIX = "action_"
TEAM = "team"
MAX_OTHERS = 1000  # bounds the time of a tick
LARGEST_CONDITION = 1e30  # conditions are held in 32 bits, and their differences must fit too
_OTHER = '{"id": "b", "x": 64, "y": 128}'
_LARGEST_POSE = 1e100  # squares of a state's numbers are taken, and must be finite too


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

    def encode_state(
        self, state: State, mapped: Mapping[str, str], per_second: float
    ) -> Observation:
        """`mapped` has the user's names for ours, and `per_second` is the rate of their clock."""
        needed = self.pose
        if not isinstance(state, Mapping):
            raise InputError(f"the state is {state!r}, not a mapping of {listing(needed)}")
        values = under_our_names(state, mapped)
        if missing := [name for name in needed if name not in values]:
            raise InputError(f"the state has no {listing(missing)}; it has {listing(values)}")
        pose, conditions = {"z": 0.0, "yaw": 0.0, "pitch": 0.0}, []
        try:
            for name in needed:
                pose[name] = _finite(values[name])
            for column in self.conditions:
                conditions.append(column.number(values.get(name := column.name)))
            time = values.get(name := "t")
            seconds = None if time is None else _finite(as_seconds(time, per_second))
        except (TypeError, ValueError, OverflowError):
            raise InputError(f"the state's {name} is {values[name]!r}, not a number") from None
        place, heading = complex(pose["x"], pose["y"]), self.heading(pose["yaw"])
        return Observation(seconds, place, pose["z"], heading, pose["pitch"], conditions)

    def encode_others(
        self, others: object, state: State, own: Observation, mapped: Mapping[str, str]
    ) -> Others:
        """Those who are alive and not of the state's team. With no id, the index stands in."""
        if not isinstance(others, Sequence) or isinstance(others, str):
            raise InputError(f"others is {shown(others)}, not a list such as [{_OTHER}]")
        if len(others) > MAX_OTHERS:
            raise InputError(f"others has {len(others):,} entries, but the most is {MAX_OTHERS:,}")
        team, found = under_our_names(state, mapped).get(TEAM), {}
        for at, other in enumerate(others):
            if not isinstance(other, Mapping):
                raise InputError(f"others[{at}] is {shown(other)}, not a mapping such as {_OTHER}")
            values = under_our_names(other, mapped)
            alive = FLAG_WORDS.get(str(values.get("alive")).lower(), values.get("alive"))
            if alive in (False, "0") or (team is not None and _same(values.get(TEAM), team)):
                continue
            x, y = (_coordinate(values, name, at) for name in "xy")
            has_z = self.has_z and values.get("z") is not None
            # Some engines list the viewer too.
            if (place := complex(x, y)) != own.place:
                key = values.get("id", values.get("player"))
                height = _coordinate(values, "z", at) if has_z else own.height
                found[at if key is None else as_category(key)] = (place, height)
        return found

    def encode_goal(self, goal: Mapping[str, Any]) -> Goal:
        """The goal must be under our names."""
        if unknown := [name for name in goal if name not in self.state]:
            raise InputError(
                f"the goal has {listing(unknown)}, but the state has only {listing(self.state)}"
            )
        pose = {name: _goal_number(name, goal[name]) for name in self.pose if name in goal}
        axes = {at: pose[name] for at, name in enumerate("xyz") if name in pose}
        heading = self.heading(pose["yaw"]) if "yaw" in pose else None
        named = [(at, each) for at, each in enumerate(self.conditions) if each.name in goal]
        conditions = {at: _goal_condition(column, goal[column.name]) for at, column in named}
        return Goal(axes, heading, pose.get("pitch"), conditions)

    def decode_action(
        self, move: Move, velocity: complex, levels: list[int], tick: float
    ) -> Action:
        """From motion by the tick to motion by the second, and from levels to their values."""
        action: Action = {"vx": velocity.real / tick, "vy": velocity.imag / tick}
        if self.has_z:
            action["vz"] = float(move.climb) / tick
        if self.has_yaw:
            action["yaw_rate"] = self.yaw_sign * math.degrees(move.turn) / tick
        if self.has_pitch:
            action["pitch_rate"] = float(move.pitch_change) / tick
        for each, level in zip(self.inputs, levels, strict=True):
            action[each.column.name] = each.column.value(float(each.levels[level]))
        return action

    def check(self) -> None:
        expect(abs(self.yaw_sign) == 1, "a yaw that runs one way or the other")


def _finite(value: Any) -> float:
    if not abs(number := float(value)) < _LARGEST_POSE:
        raise ValueError
    return number


def _coordinate(other: Mapping[str, Any], name: str, at: int) -> float:
    if name not in other:
        raise InputError(f"others[{at}] has no {name}; it has {listing(other)}")
    try:
        return _finite(other[name])
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"the {name} of others[{at}] is {other[name]!r}, not a number") from None


def _same(one: object, other: object) -> bool:
    return one is not None and (one == other or as_category(one) == as_category(other))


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
        return float(np.float32(_goal_number(column.name, value)))
    if str(value) not in column.categories:
        raise InputError(
            f"the goal's {column.name} is {value!r}, but people had {listing(column.categories)}"
        )
    return column.number(value)

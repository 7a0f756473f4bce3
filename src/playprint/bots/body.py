"""What a bot knows of itself, from the states that the game gives it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from playprint.bots.recording import short_turn
from playprint.bots.territory import Territory
from playprint.bots.world import State
from playprint.errors import InputError
from playprint.messages import listing
from playprint.single_calls import as_seconds, under_our_names

# A step of this many cells a tick is a respawn or a teleport. A wait counts as a few ticks at most.
_LEAP_CELLS, _LEAP_TICKS = 6, 3
# Squares of a state's numbers are taken, and must be finite too.
_LARGEST = 1e100


@dataclass(slots=True)
class Move:
    """What a method wants for the next tick. Other inputs are pressed as in the recorded `row`."""

    drive: complex
    turn: float
    row: int
    climb: float = 0.0
    nod: float = 0.0


class Body:
    """Time is in the model's ticks, and velocities are by the tick. Unknown conditions are NaN."""

    def __init__(self, territory: Territory, per_second: float, mapped: Mapping[str, str]) -> None:
        self._territory, self._per_second, self._mapped = territory, per_second, mapped
        self._columns, self._pose = territory.columns, territory.columns.pose
        self._time: float | None = None
        self._owed = 0.0
        self.now, self.passed, self.leapt = 0, 0, True
        self.place, self.velocity = complex(math.inf), 0j
        self.height = self.heading = self.pitch = self.turning = 0.0
        self.conditions = np.full(len(self._columns.conditions), np.nan)

    def named(self, values: Mapping[Any, Any]) -> dict[str, Any]:
        """A state or a goal, under our names."""
        return under_our_names(values, self._mapped)

    def tilt_to(self, pitch: float) -> float:
        """The degrees from the body's pitch to another, the short way round."""
        return (float(pitch) - self.pitch + 180) % 360 - 180

    def sense(self, state: State) -> bool:
        """Take in a state. Returns False, and changes nothing, if no tick has passed yet."""
        time, pose, conditions = self._read(state)
        elapsed = 1.0
        if time is not None and self._time is not None and time >= self._time:
            elapsed = (time - self._time) / self._territory.tick
            if elapsed + self._owed < 0.5 or not elapsed:
                return False
        self._time, self.passed = time, max(round(elapsed + self._owed), 1)
        self._owed += elapsed - self.passed
        self.now += self.passed

        place = complex(pose["x"], pose["y"])
        heading = self._columns.heading(pose.get("yaw", 0.0))
        reach = _LEAP_CELLS * self._territory.floor.cell * min(elapsed, _LEAP_TICKS)
        self.leapt = abs(place - self.place) > reach
        self.velocity = 0j if self.leapt else (place - self.place) / elapsed
        self.turning = 0.0 if self.leapt else short_turn(heading - self.heading) / elapsed
        self.place, self.heading = place, heading
        self.height, self.pitch = pose.get("z", 0.0), pose.get("pitch", 0.0)
        self.conditions[:] = conditions
        return True

    def _read(self, state: State) -> tuple[float | None, dict[str, float], list[float]]:
        if not isinstance(state, Mapping):
            raise InputError(f"the state is {state!r}, not a mapping of {listing(self._pose)}")
        values = self.named(state)
        if missing := [name for name in self._pose if name not in values]:
            raise InputError(f"the state has no {listing(missing)}; it has {listing(values)}")
        pose, conditions = {}, []
        try:
            for name in self._pose:
                pose[name] = _finite(values[name])
            for column in self._columns.conditions:
                conditions.append(column.number(values.get(name := column.name)))
            time = values.get(name := "t")
            seconds = None if time is None else _finite(as_seconds(time, self._per_second))
        except (TypeError, ValueError, OverflowError):
            raise InputError(f"the state's {name} is {values[name]!r}, not a number") from None
        return seconds, pose, conditions


def _finite(value: Any) -> float:
    if not abs(number := float(value)) < _LARGEST:
        raise ValueError
    return number

"""What a bot knows of itself, from the states that the game gives it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np

from playprint.bots.recording import short_turn
from playprint.bots.territory import Territory
from playprint.bots.world import State
from playprint.errors import InputError
from playprint.tables.names import listing, standard_name

# A step of this many running steps is a respawn or a teleport.
_LEAP = 6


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

    def __init__(self, territory: Territory, per_second: float, names: Mapping[str, str]) -> None:
        self._territory, self._per_tick = territory, per_second * territory.tick
        self._columns, self._pose = territory.columns, territory.columns.pose
        self._ours = {standard_name(theirs): ours for ours, theirs in names.items()}
        self._keys: dict[str, Any] = {}
        self._given: tuple[Any, ...] = ()
        self._time: float | None = None
        self._owed = 0.0
        self.now, self.passed, self.leapt = 0, 0, True
        self.place, self.velocity = complex(math.inf), 0j
        self.height = self.heading = self.pitch = self.turning = 0.0
        self.conditions = np.full(len(self._columns.conditions), np.nan)

    def our_name(self, name: Any) -> str:
        name = standard_name(str(name))
        return self._ours.get(name, name)

    def sense(self, state: State) -> bool:
        """Take in a state. Returns False, and changes nothing, if no tick has passed yet."""
        time, pose, conditions = self._read(state)
        elapsed = 1.0
        if time is not None and self._time is not None and time >= self._time:
            elapsed = (time - self._time) / self._per_tick
            if elapsed + self._owed < 0.5 or not elapsed:
                return False
        self._time, self.passed = time, max(round(elapsed + self._owed), 1)
        self._owed += elapsed - self.passed
        self.now += self.passed

        place = complex(pose["x"], pose["y"])
        heading = self._columns.heading(pose.get("yaw", 0.0))
        self.leapt = abs(place - self.place) > _LEAP * self._territory.floor.cell * min(elapsed, 3)
        self.velocity = 0j if self.leapt else (place - self.place) / elapsed
        self.turning = 0.0 if self.leapt else short_turn(heading - self.heading) / elapsed
        self.place, self.heading = place, heading
        self.height, self.pitch = pose.get("z", 0.0), pose.get("pitch", 0.0)
        self.conditions[:] = conditions
        return True

    def _read(self, state: State) -> tuple[float | None, dict[str, float], list[float]]:
        if not isinstance(state, Mapping):
            raise InputError(f"the state is {state!r}, not a mapping of {listing(self._pose)}")
        if (given := tuple(state)) != self._given:
            keys = {self.our_name(key): key for key in given}
            if missing := [name for name in self._pose if name not in keys]:
                raise InputError(f"the state has no {listing(missing)}; it has {listing(keys)}")
            self._keys, self._given = keys, given
        keys, pose, conditions = self._keys, {}, []
        try:
            for name in self._pose:
                pose[name] = _finite(state[keys[name]])
            for column in self._columns.conditions:
                name = column.name
                conditions.append(column.number(state[keys[name]]) if name in keys else math.nan)
            name = "t"
            time = state[keys[name]] if name in keys else None
            time = time.timestamp() if isinstance(time, datetime) else time
            return None if time is None else _finite(time), pose, conditions
        except (TypeError, ValueError, OverflowError):
            raise InputError(f"the state's {name} is {state[keys[name]]!r}, not a number") from None


def _finite(value: Any) -> float:
    # Squares of such numbers are taken, and must be finite too.
    if not abs(number := float(value)) < 1e100:
        raise ValueError
    return number

"""A stand-in for the game: a body that moves as it wishes, on the floor that people trod."""

import cmath
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from playprint.bots.territory import Territory
from playprint.bots.world import Action, State
from playprint.kernels import Ints
from playprint.names import standard_name

# How far from the middle of a trodden cell there is still floor, and an item is taken, in cells.
_MARGIN, _TOUCH = 1.25, 1.0
_MOST_EVENTS = 2000


class FloorWorld:
    """Lives begin as recorded ones did. Teleports work, and conditions change where they did.

    `names` maps our column names to the user's.
    """

    def __init__(self, territory: Territory, names: Mapping[str, str]) -> None:
        self._territory, self.tick = territory, territory.tick
        # Where the user's z is our y, a state under our names would be read as theirs.
        state = territory.columns.state
        clash = any(ours != standard_name(theirs) in state for ours, theirs in names.items())
        self._names = names if clash else {}
        floor = territory.floor
        self._on_grid = floor.cell == 1 and not (floor.centres[:, :2] % 1).any()
        self._events = [rows[:: len(rows) // _MOST_EVENTS + 1] for rows in territory.events]
        self._place, self._height = 0j, 0.0
        self.reset(0)

    def reset(self, seed: int) -> State:
        row = int(np.random.default_rng(seed).choice(self._territory.starts))
        self._go_to(row)
        self._conditions = self._territory.recording.conditions[row].copy()
        return self._state()

    def step(self, action: Action) -> State:
        turn = self._territory.columns.yaw_sign * action.get("yaw_rate", 0) * self.tick
        self._heading += math.radians(turn)
        self._pitch += action.get("pitch_rate", 0) * self.tick
        step = complex(action["vx"], action["vy"]) * self.tick
        self._walk(step, action.get("vz", 0) * self.tick)
        self._take_items()
        self._take_teleports(step)
        return self._state()

    def _walk(self, step: complex, climb: float) -> None:
        """A step that would leave the floor slides along its edge."""
        floor = self._territory.floor
        place = self._place + step
        node = floor.nearest(place, self._height + climb)
        middle, margin = complex(floor.places[node]), 0 if self._on_grid else _MARGIN * floor.cell
        if abs(place - middle) > margin:
            place = middle + cmath.rect(margin, cmath.phase(place - middle))
        self._place, self._height = place, float(floor.centres[node, 2])

    def _take_items(self) -> None:
        territory = self._territory
        for column, rows in enumerate(self._events):
            values, own = territory.recording.conditions[:, column], self._conditions[column]
            # A gain is there for anyone who has less. A loss is mostly an opponent's doing.
            gains = (values[rows] > np.maximum(values[rows - 1], own)) | territory.texts[column]
            rows = rows[self._touches(rows) & (gains | (values[rows - 1] == own))]
            if len(rows):
                self._conditions[column] = values[rows].max()

    def _take_teleports(self, step: complex) -> None:
        before, after = self._territory.floor.warps
        same_way = (step * self._territory.recording.step[before].conj()).real > 0
        if (entered := self._touches(before) & same_way).any():
            self._go_to(int(after[entered][0]))

    def _touches(self, rows: Ints) -> Any:
        position = self._territory.recording.position[rows]
        here = (self._place.real, self._place.imag, self._height)
        return np.linalg.norm(position - here, axis=1) < _TOUCH * self._territory.floor.cell

    def _go_to(self, row: int) -> None:
        recording = self._territory.recording
        self._place, self._height = complex(recording.place[row]), float(recording.position[row, 2])
        self._heading, self._pitch = float(recording.heading[row]), float(recording.pitch[row])

    def _state(self) -> State:
        columns = self._territory.columns
        pose = {"x": self._place.real, "y": self._place.imag, "z": self._height}
        pose |= {"yaw": columns.yaw(self._heading) % 360, "pitch": (self._pitch + 180) % 360 - 180}
        values = zip(columns.conditions, self._conditions.tolist(), strict=True)
        state = {name: pose[name] for name in columns.pose}
        state |= {column.name: column.value(number) for column, number in values}
        return {self._names.get(name, name): value for name, value in state.items()}

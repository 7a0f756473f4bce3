"""A stand-in for the game: a body that moves as it wishes, wherever people have been."""

import cmath
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from playprint.angles import wrap_degrees
from playprint.bots.encoding.encoder import Encoder
from playprint.bots.live.clips import ClipIndex
from playprint.bots.live.core_map import CoreMap
from playprint.bots.live.nav_graph import NavGraph
from playprint.bots.world import Action, State
from playprint.kernels import Ints
from playprint.names import standard_name

_MARGIN_CELLS = 1.25  # there is still floor this far from the centre of a visited cell
_TOUCH_CELLS = 1.0  # an item or a teleport is taken within this distance
_MAX_EVENTS = 2000  # of each condition, as all are tested on every tick


class NavWorld:
    """Lives begin as recorded ones did. Teleports work, and conditions change where they did.

    `names` maps our column names to the user's.
    """

    def __init__(
        self,
        clips: ClipIndex,
        nav: NavGraph,
        core_map: CoreMap,
        encoder: Encoder,
        tick: float,
        names: Mapping[str, str],
    ) -> None:
        self._clips, self._nav, self._encoder, self.tick = clips, nav, encoder, tick
        self._core_map = core_map
        # Where the user's z is our y, a state under our names would be read as theirs.
        state = encoder.state
        clash = any(ours != standard_name(theirs) in state for ours, theirs in names.items())
        self._names = names if clash else {}
        self._on_grid = nav.cell == 1 and not (nav.centres[:, :2] % 1).any()
        self._events = [rows[:: len(rows) // _MAX_EVENTS + 1] for rows in clips.events]
        self._place, self._height = 0j, 0.0
        self.reset(0)

    def reset(self, seed: int) -> State:
        row = int(np.random.default_rng(seed).choice(self._clips.starts))
        self._go_to(row)
        self._conditions = self._clips.conditions[row].copy()
        return self._state()

    def step(self, action: Action) -> State:
        turn = self._encoder.yaw_sign * action.get("yaw_rate", 0) * self.tick
        self._heading += math.radians(turn)
        self._pitch += action.get("pitch_rate", 0) * self.tick
        step = complex(action["vx"], action["vy"]) * self.tick
        self._walk(step, action.get("vz", 0) * self.tick)
        self._take_items()
        self._take_teleports(step)
        return self._state()

    def _walk(self, step: complex, climb: float) -> None:
        """A step that would leave the floor slides along its edge."""
        nav = self._nav
        place = self._place + step
        node = self._core_map.nearest(place, self._height + climb)
        middle, margin = complex(nav.places[node]), 0 if self._on_grid else _MARGIN_CELLS * nav.cell
        if abs(place - middle) > margin:
            place = middle + cmath.rect(margin, cmath.phase(place - middle))
        self._place, self._height = place, float(nav.centres[node, 2])

    def _take_items(self) -> None:
        for column, rows in enumerate(self._events):
            values, own = self._clips.conditions[:, column], self._conditions[column]
            # A gain is there for anyone who has less. A loss is mostly an opponent's doing.
            gains = (values[rows] > np.maximum(values[rows - 1], own)) | self._clips.categorical[
                column
            ]
            rows = rows[self._touches(rows) & (gains | (values[rows - 1] == own))]
            if len(rows):
                self._conditions[column] = values[rows].max()

    def _take_teleports(self, step: complex) -> None:
        before, after = self._clips.teleports - 1, self._clips.teleports
        same_way = (step * self._clips.step[before].conj()).real > 0
        if (entered := self._touches(before) & same_way).any():
            self._go_to(int(after[entered][0]))

    def _touches(self, rows: Ints) -> Any:
        position = self._clips.position[rows]
        here = (self._place.real, self._place.imag, self._height)
        return np.linalg.norm(position - here, axis=1) < _TOUCH_CELLS * self._nav.cell

    def _go_to(self, row: int) -> None:
        clips = self._clips
        self._place, self._height = complex(clips.place[row]), float(clips.position[row, 2])
        self._heading, self._pitch = float(clips.heading[row]), float(clips.pitch[row])

    def _state(self) -> State:
        encoder = self._encoder
        pose = {"x": self._place.real, "y": self._place.imag, "z": self._height}
        pose |= {"yaw": encoder.yaw(self._heading) % 360, "pitch": wrap_degrees(self._pitch)}
        values = zip(encoder.conditions, self._conditions.tolist(), strict=True)
        state = {name: pose[name] for name in encoder.pose}
        state |= {column.name: column.value(number) for column, number in values}
        return {self._names.get(name, name): value for name, value in state.items()}

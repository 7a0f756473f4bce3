"""One bot in one play-through."""

import math
from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np

from playprint.bots.body import Body, Move
from playprint.bots.goals import Quest, Target
from playprint.bots.steering import turn_by
from playprint.bots.territory import Territory
from playprint.bots.world import Action, State
from playprint.errors import InputError
from playprint.kernels import Indices

# A bot that has hardly moved for this long tries its buttons, as a person does at a door.
_BLOCKED_SECONDS, _PRESS_SECONDS = 0.2, 0.1
# As shares of a run: slower than the first in spite of a drive above the second is being blocked.
_HARDLY, _PUSHING = 1 / 8, 1 / 2
_BUTTON_CELLS = 4
_NOD_SECONDS = 0.2


class Pilot(Protocol):
    """A method's part of a bot."""

    def move(self, body: Body, target: Target | None) -> Move: ...


class Bot:
    """Made by `BotModel.spawn`. Give `act` the state on every tick, and carry out its answer."""

    def __init__(
        self, territory: Territory, pilot: Pilot, body: Body, rng: np.random.Generator
    ) -> None:
        self._territory, self._pilot, self._body, self._rng = territory, pilot, body, rng
        self._quest: Quest | None = None
        self._arrived = False
        self._action: Action = {}
        self._pressed = territory.recording.inputs[0]
        self._wished, self._blocked = 0j, 0
        self._tried = self._pressed

    @property
    def arrived(self) -> bool:
        """Whether the last goal has been met. From then on, the bot plays freely."""
        return self._arrived

    def go_to(self, goal: Mapping[str, Any] | None) -> None:
        """Set a new goal in any state columns, such as `{"x": 640, "y": 128}`, or none."""
        if goal is not None and not isinstance(goal, Mapping):
            raise InputError(f'the goal is {goal!r}, not a mapping such as {{"x": 640, "y": 128}}')
        named = self._body.named(goal or {})
        self._quest, self._arrived = Quest(self._territory, named) if named else None, False

    def act(self, state: State) -> Action:
        """Return what to do in this state, which is a row of tracks.

        Without `t`, each call is one tick of the recordings. With it, calls may come at any rate.
        """
        if self._body.sense(state) or not self._action:
            self._action = self._as_action(self._move())
        return dict(self._action)

    def _move(self) -> Move:
        body, quest = self._body, self._quest
        target = quest.target(body) if quest else None
        move = self._pilot.move(body, target)
        if quest and not target and quest.is_met(body):
            if view := quest.view(body):
                nod = view[1] / self._territory.ticks(_NOD_SECONDS)
                return Move(0j, turn_by(self._territory, body, view[0]), move.row, nod=nod)
            self._quest, self._arrived = None, True
        return move

    def _as_action(self, move: Move) -> Action:
        territory = self._territory
        columns, inertia, tick = territory.columns, territory.controls.inertia, territory.tick
        kept = 0.0 if self._body.leapt else inertia**self._body.passed
        self._wished = kept * self._wished + (1 - (kept or inertia)) * move.drive
        action: Action = {"vx": self._wished.real / tick, "vy": self._wished.imag / tick}
        if columns.has_z:
            action["vz"] = float(move.climb) / tick
        if columns.has_yaw:
            action["yaw_rate"] = columns.yaw_sign * math.degrees(move.turn) / tick
        if columns.has_pitch:
            action["pitch_rate"] = float(move.nod) / tick
        if columns.inputs:
            for each, level in zip(columns.inputs, self._press(move), strict=True):
                action[each.column.name] = each.column.value(float(each.levels[level]))
        return action

    def _press(self, move: Move) -> list[int]:
        territory, body = self._territory, self._body
        controls, usual = territory.controls, territory.recording.inputs[move.row]
        scales = (territory.full_drive, territory.brisk_turn)
        wanted = (complex(move.drive), float(move.turn))
        self._pressed = controls.choose(wanted, body.heading, usual, self._pressed, scales)
        levels: list[int] = self._pressed.tolist()
        cruise = territory.floor.cruise
        held_up = abs(body.velocity) < _HARDLY * cruise and abs(move.drive) > _PUSHING * cruise
        self._blocked = self._blocked + 1 if held_up else 0
        if (since := self._blocked - territory.ticks(_BLOCKED_SECONDS)) >= 0:
            press, phase = divmod(since, territory.ticks(_PRESS_SECONDS))
            if not phase:
                self._tried = self._rare_inputs() if press % 2 == 0 else usual
            for button in controls.buttons:
                levels[button] = int(self._tried[button])
        return levels

    def _rare_inputs(self) -> Indices:
        """The inputs of someone near here, where each way to hold the buttons is as likely."""
        territory, body = self._territory, self._body
        rows = territory.floor.rows_near(
            body.place, body.height, _BUTTON_CELLS, territory.everyone, self._rng.random()
        )
        inputs = territory.recording.inputs[rows]
        firsts = np.unique(inputs[:, territory.controls.buttons], axis=0, return_index=True)[1]
        chosen: Indices = inputs[self._rng.choice(firsts) if territory.controls.buttons else 0]
        return chosen

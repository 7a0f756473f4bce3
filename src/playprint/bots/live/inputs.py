"""What each input does, which inputs to press for a move, and which buttons to try when blocked.

The body keeps a share of its last step, `inertia`, and makes up the rest from its velocity
*command*: the step that it would settle to if the inputs were held. Each level of each input adds
a command along the heading, a command along the map's axes, and a turn.
"""

import numpy as np

from playprint.bots.live.body import Body, MotionScales, Move
from playprint.bots.live.clips import ClipIndex
from playprint.bots.live.nav_graph import NavGraph
from playprint.bots.live.vehicle import VehicleModel
from playprint.kernels import Floats, Indices, Ints, kernel
from playprint.storage.layout import Shape, expect, storable, stored

_TRY_BUTTONS_AFTER_SECONDS = 0.2  # of being blocked, as a person does at a door
_BLOCKED_SPEED = 1 / 8  # of a run; being slower is being blocked
_BLOCKED_COMMAND = 1 / 2  # of a run; but only in spite of a command above this
_PRESS_SECONDS = 0.1  # how long each try is held, and then let go
_BUTTON_CELLS = 4  # the buttons are those of people within this distance
# In squared units of the scales. They keep a key from fluttering when two choices are as good.
_LEAVING_USUAL = 0.10  # for a level other than the recorded one
_LEAVING_LAST = 0.10  # for a level other than the last tick's
_ANY_CHANGE = 1e-4  # keeps an input that has no effect as it was recorded


@storable
class InputModel:
    """`effects` has a row for each level of each input: forward, left, x, y and turn.

    `bounds` says where each input's rows begin. `steers` and `turns` say whether the inputs explain
    the body's course and its turns. `shift` is how many ticks late they were logged, or early if
    negative; the recordings hold them in step.

    A `vehicle` has a model of its own, and no `effects`. `fault` says in words why the inputs
    cannot steer, if they cannot.
    """

    steers: bool = stored("steers")
    turns: bool = stored("turns")
    inertia: float = stored("inertia")
    bounds: Ints = stored("bounds", Shape("input_bounds"))
    effects: Floats = stored("effects", Shape("all_levels", 5))
    shift: int = stored("shift", default=0)
    vehicle: VehicleModel | None = stored("vehicle", default=None)
    fault: str = stored("fault", default="")

    @property
    def steers_by(self) -> str:
        return "inputs" if self.vehicle or (self.steers and not self.fault) else "velocity"

    def check(self) -> None:
        bounds = self.bounds
        expect(len(bounds) and bounds[0] == 0 and bounds[-1] == len(self.effects), "all levels")
        expect(0 <= self.inertia < 1, "an inertia below 1")
        expect(not self.vehicle or self.vehicle.fits(np.diff(bounds).tolist()), "known controls")


class InputSelector:
    """Chooses one bot's inputs. `buttons` are the inputs that hardly move the body, such as use."""

    def __init__(
        self,
        model: InputModel,
        buttons: list[int],
        clips: ClipIndex,
        nav: NavGraph,
        scales: MotionScales,
        rng: np.random.Generator,
    ) -> None:
        self.model, self._buttons, self._rng = model, buttons, rng
        self._clips, self._nav, self._scales = clips, nav, scales
        self._pressed = self._tried = clips.inputs[0]
        self._blocked = 0

    def press(self, body: Body, move: Move) -> list[int]:
        """The level of each input."""
        model, scales = self.model, self._scales
        usual = self._clips.inputs[move.row] if move.inputs is None else move.inputs
        if not len(usual):
            return []
        wanted = (complex(move.command), float(move.turn), body.heading)
        units = (scales.full_command, scales.fast_turn)
        self._pressed = nearest_inputs(
            model.effects, model.bounds, *wanted, usual, self._pressed, *units
        )
        levels: list[int] = self._pressed.tolist()
        slow = abs(body.velocity) < _BLOCKED_SPEED * scales.run_speed
        pushing = abs(move.command) > _BLOCKED_COMMAND * scales.run_speed
        self._blocked = self._blocked + 1 if slow and pushing else 0
        if (since := self._blocked - scales.ticks(_TRY_BUTTONS_AFTER_SECONDS)) >= 0:
            press, phase = divmod(since, scales.ticks(_PRESS_SECONDS))
            if not phase:
                self._tried = self._rare_inputs(body) if press % 2 == 0 else usual
            for button in self._buttons:
                levels[button] = int(self._tried[button])
        return levels

    def _rare_inputs(self, body: Body) -> Indices:
        """The inputs of someone near here, where each way to hold the buttons is as likely."""
        everyone, draw = (0, len(self._clips)), self._rng.random()
        rows = self._nav.rows_near(body.place, body.height, _BUTTON_CELLS, everyone, draw)
        inputs = self._clips.inputs[rows]
        firsts = np.unique(inputs[:, self._buttons], axis=0, return_index=True)[1]
        chosen: Indices = inputs[self._rng.choice(firsts) if self._buttons else 0]
        return chosen


@kernel
def nearest_inputs(
    effects: Floats,
    bounds: Ints,
    command: complex,
    turn: float,
    heading: float,
    usual: Indices,
    last: Indices,
    command_scale: float,
    turn_scale: float,
) -> Indices:
    """The levels nearest to a command and a turn, by coordinate descent from the `usual` ones."""
    chosen = usual.copy()
    facing = np.exp(1j * (heading + turn))
    pushes = (effects[:, 0] + 1j * effects[:, 1]) * facing + effects[:, 2] + 1j * effects[:, 3]
    for column in range(len(chosen)):
        command -= pushes[bounds[column] + chosen[column]]
        turn -= effects[bounds[column] + chosen[column], 4]
    for _ in range(2):
        for column in range(len(chosen)):
            first = bounds[column]
            command += pushes[first + chosen[column]]
            turn += effects[first + chosen[column], 4]
            least = np.inf
            for level in range(bounds[column + 1] - first):
                push = pushes[first + level]
                error = (command - push) / command_scale
                cost = error.real**2 + error.imag**2
                cost += ((turn - effects[first + level, 4]) / turn_scale) ** 2
                cost += _LEAVING_USUAL * abs(push - pushes[first + usual[column]]) / command_scale
                if level != usual[column]:
                    cost += _ANY_CHANGE
                    cost += _LEAVING_LAST * abs(push - pushes[first + last[column]]) / command_scale
                if cost < least:
                    least, chosen[column] = cost, level
            command -= pushes[first + chosen[column]]
            turn -= effects[first + chosen[column], 4]
    return chosen

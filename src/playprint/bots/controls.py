"""What each input does to the body, learned from the recordings, and which inputs to press.

The body keeps a share of its last step, `inertia`, and makes up the rest from its *drive*: the
step that it would settle to if the inputs were held. Each level of each input adds a drive along
the heading, a drive along the map's axes, and a turn.
"""

import math
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from playprint.bots.columns import Columns, Input
from playprint.bots.recording import Points, Recording
from playprint.kernels import Bools, Floats, Indices, Ints, kernel
from playprint.learning.blas import single_threaded_blas
from playprint.storage.layout import Shape, expect, storable, stored

_MOST_ROWS, _ENOUGH_ROWS = 20_000, 200
# An input with more levels than this is a stick or a mouse, whose effect is in proportion.
_MOST_KEY_LEVELS = 12
# Inputs steer, or turn, if they account for this share of the changes of motion.
_EXPLAINED = 0.35
# Without inputs to go by, the body is taken to need this many seconds to change its course.
_ASSUMED_COAST = 0.15
_MOST_INERTIA = 0.98
# An input with less than this share of the strongest effect is a button.
_BUTTON_EFFECT = 1 / 8
# The fit: its rounds, its ridge, and the length given to a mean step, which is about Doom's, so
# that the ridge shrinks the inputs' effects and leaves the inertia alone.
_ROUNDS, _RIDGE, _MEAN_STEP = 6, 0.01, 10.0
# Small terms are shrunk more, so that a level that is seldom pressed stays near the line.
_OFF_THE_LINE = 0.05
# A row that misses by twice this quantile of the misses counts half.
_USUAL_MISS = 0.7


@storable
class Controls:
    """`effects` has a row for each level of each input: forward, left, x, y and turn."""

    steers: bool = stored("steers")
    turns: bool = stored("turns")
    inertia: float = stored("inertia")
    bounds: Ints = stored("bounds", Shape("input_bounds"))
    effects: Floats = stored("effects", Shape("all_levels", 5))

    @classmethod
    def fit(
        cls, recording: Recording, logged: Bools, columns: Columns, tick: float
    ) -> tuple[Self, Recording]:
        """Also returns the recording with each input in the row that it led on from.

        Some games log an input with the state before it, and others with the state after. Rows
        that were not `logged`, but filled in, show nothing of what an input did.
        """
        bounds = np.cumsum([0, *(len(each.levels) for each in columns.inputs)])
        inertia, effects = math.exp(-tick / _ASSUMED_COAST), np.zeros((bounds[-1], 5))
        idle = cls(steers=False, turns=False, inertia=inertia, bounds=bounds, effects=effects)
        everywhere = np.arange(len(recording))
        rows = np.flatnonzero((recording.age > 0) & (recording.last > everywhere))
        if not columns.inputs or not len(rows):
            return idle, recording
        if len(exact := rows[logged[rows - 1] & logged[rows] & logged[rows + 1]]) >= _ENOUGH_ROWS:
            rows = exact
        rows = rows[:: -(-len(rows) // _MOST_ROWS)]
        with single_threaded_blas():
            tries = [idle._fitted(recording, columns, rows, lag) for lag in (0, 1)]
        lag = int(tries[1][1] > tries[0][1])
        inputs = recording.inputs[recording.ahead(everywhere, lag)]
        return tries[lag][0], replace(recording, inputs=inputs)

    def _fitted(
        self, recording: Recording, columns: Columns, rows: Ints, lag: int
    ) -> tuple[Self, float]:
        """The controls if inputs are logged `lag` rows late, and how much they explain."""
        pressed = recording.inputs[rows + lag] + self.bounds[:-1]
        basis = self._joint_basis(columns, pressed)
        terms = np.asarray(sum(basis[levels] for levels in pressed.T))

        # In this unit, the fit is the same whatever the game measures its world in.
        unit = (float(np.abs(recording.step[rows]).mean()) or 1.0) / _MEAN_STEP
        step, velocity = recording.step[rows] / unit, recording.velocity[rows] / unit
        along = terms * np.exp(1j * recording.heading[rows + 1])[:, None] * columns.has_yaw
        weights, left = _robust_fit(np.c_[velocity, along, terms], step)
        steering = _explained(left, _robust_fit(velocity[:, None], step)[1])
        turn = recording.turn[rows]
        turn_weights, left = _robust_fit(terms, turn)
        # On a circuit people always turn one way, which is no input's doing.
        turning = _explained(left, turn - np.median(turn))

        steers, turns = steering > _EXPLAINED, turning > _EXPLAINED
        inertia = float(np.clip(weights[0].real, 0, _MOST_INERTIA)) if steers else self.inertia
        own, world = (
            steers * basis @ part * unit / (1 - inertia) for part in np.split(weights[1:], 2)
        )
        effects = np.c_[own.real, own.imag, world.real, world.imag, turns * basis @ turn_weights]
        fitted = replace(self, steers=steers, turns=turns, inertia=inertia, effects=effects)
        return fitted, steering + turning

    def _joint_basis(self, columns: Columns, pressed: Ints) -> Floats:
        """The terms of all inputs' effects, with a row for each level."""
        from scipy.linalg import block_diag

        counts = np.bincount(pressed.ravel(), minlength=self.bounds[-1])
        spans = zip(columns.inputs, self._spans, strict=True)
        basis: Floats = block_diag(*(_basis(each, counts[a:b]) for each, (a, b) in spans))
        return basis

    @property
    def _spans(self) -> list[tuple[int, int]]:
        return list(pairwise(self.bounds.tolist()))

    @property
    def coast(self) -> float:
        """How many times its last step the body still goes once it is let go."""
        return self.inertia / (1 - self.inertia)

    def drives(self, recording: Recording) -> Points:
        """The drive of each row: by its inputs if they steer, and else by how the body moved."""
        if not self.steers:
            return (recording.step - self.inertia * recording.velocity) / (1 - self.inertia)
        own, world = (self.effects[:, at] + 1j * self.effects[:, at + 1] for at in (0, 2))
        facing = np.exp(1j * (recording.heading + recording.turn))
        drives = np.zeros(len(recording), dtype=np.complex128)
        for levels in (recording.inputs + self.bounds[:-1]).T:
            drives += own[levels] * facing + world[levels]
        return drives

    @cached_property
    def follows_heading(self) -> bool:
        """Whether turning changes the way that the inputs move the body."""
        own, world = (np.abs(self.effects[:, at : at + 2]).sum() for at in (0, 2))
        return bool(self.steers and own > world)

    @cached_property
    def buttons(self) -> list[int]:
        """The inputs that hardly move or turn the body, such as fire, jump or use."""
        reach = np.array([np.ptp(self.effects[a:b], axis=0) for a, b in self._spans]).reshape(-1, 5)
        sizes = np.c_[reach[:, :4].sum(axis=1), reach[:, 4]]
        slight = _BUTTON_EFFECT * sizes.max(axis=0, initial=0)
        return [at for at, size in enumerate(sizes) if (size <= slight).all()]

    def choose(
        self,
        wanted: tuple[complex, float],
        heading: float,
        usual: Indices,
        last: Indices,
        scales: tuple[float, float],
    ) -> Indices:
        """The levels that come nearest to a wanted drive and turn, given in units of `scales`.

        Leaving the `usual` levels costs something, and so does leaving the `last`: fingers stay.
        """
        return _choose(self.effects, self.bounds, *wanted, heading, usual, last, *scales)

    def check(self) -> None:
        bounds = self.bounds
        expect(len(bounds) and bounds[0] == 0 and bounds[-1] == len(self.effects), "all levels")
        expect(0 <= self.inertia < 1, "an inertia below 1")


def _basis(pressed: Input, counts: Ints) -> Floats:
    """The terms of one input's effect, for each level. Numbers do nothing at zero."""
    levels = pressed.levels
    common = np.eye(len(levels))[:, np.argsort(-counts, kind="stable")[:_MOST_KEY_LEVELS]]
    if pressed.column.kind == "text":
        return common
    line = levels[:, None] / (np.abs(levels).max() or 1.0)
    return line if len(levels) > _MOST_KEY_LEVELS else np.c_[line, _OFF_THE_LINE * common]


def _robust_fit(terms: np.ndarray, target: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Least squares that gives little weight to the rows where a wall or a blow had a say."""
    trust, floor = np.ones(len(target)), 1e-4 * np.abs(target).mean() + 1e-12
    for _ in range(_ROUNDS):
        weighted = terms.conj().T * trust
        ridge = _RIDGE * np.eye(terms.shape[1])
        weights = np.linalg.lstsq(weighted @ terms + ridge, weighted @ target)[0]
        left = np.abs(target - terms @ weights)
        trust = 1 / (1 + (left / (2 * np.quantile(left, _USUAL_MISS) + floor)) ** 2)
    return weights, left


def _explained(left: Floats, before: Floats) -> float:
    whole = np.sqrt(np.abs(before)).sum()
    return float(1 - np.sqrt(left).sum() / whole) if whole > 1e-9 else 0.0


# In squared units of the scales. They keep a key from fluttering when two choices are as good.
_LEAVING_USUAL, _LEAVING_LAST, _ANY_CHANGE = 0.10, 0.10, 1e-4


@kernel
def _choose(
    effects: Floats,
    bounds: Ints,
    drive: complex,
    turn: float,
    heading: float,
    usual: Indices,
    last: Indices,
    drive_scale: float,
    turn_scale: float,
) -> Indices:
    """Coordinate descent from the usual levels."""
    chosen = usual.copy()
    facing = np.exp(1j * (heading + turn))
    pushes = (effects[:, 0] + 1j * effects[:, 1]) * facing + effects[:, 2] + 1j * effects[:, 3]
    for column in range(len(chosen)):
        drive -= pushes[bounds[column] + chosen[column]]
        turn -= effects[bounds[column] + chosen[column], 4]
    for _ in range(2):
        for column in range(len(chosen)):
            first = bounds[column]
            drive += pushes[first + chosen[column]]
            turn += effects[first + chosen[column], 4]
            least = np.inf
            for level in range(bounds[column + 1] - first):
                push = pushes[first + level]
                miss = (drive - push) / drive_scale
                cost = miss.real**2 + miss.imag**2
                cost += ((turn - effects[first + level, 4]) / turn_scale) ** 2
                cost += _LEAVING_USUAL * abs(push - pushes[first + usual[column]]) / drive_scale
                if level != usual[column]:
                    cost += _ANY_CHANGE
                    cost += _LEAVING_LAST * abs(push - pushes[first + last[column]]) / drive_scale
                if cost < least:
                    least, chosen[column] = cost, level
            drive -= pushes[first + chosen[column]]
            turn -= effects[first + chosen[column], 4]
    return chosen
